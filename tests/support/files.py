"""Input files for tests, and searches of the bytes that a data directory stores."""

import gzip
import json

import pyarrow.parquet as pq


def write_file(path, text):
    """Write `text` to `path`, compressed if the suffix is .gz, and return `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


def write_records(path, *records):
    """Write `records`, pairs of an id or None and a text, to `path` as JSON Lines, and return `path`."""
    return write_file(path, "".join(json.dumps({"id": key, "text": text}) + "\n" for key, text in records))


def find_files_containing(directory, word):
    """Return the relative paths under `directory` whose bytes, or decoded Parquet rows, contain `word`."""

    def contains_word(path):
        content = path.read_bytes()
        if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
            content += repr(pq.ParquetFile(path).read().to_pylist()).encode()
        return word.encode() in content

    paths = (path for path in sorted(directory.rglob("*")) if path.is_file())
    return [str(path.relative_to(directory)) for path in paths if contains_word(path)]
