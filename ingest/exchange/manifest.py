"""Recognizes the files of an export, so that `export` replaces nothing else and `ingest` does not read them as text.

Each export records the SHA-256 of its files in a hidden manifest. Exports of format 1 have no manifest, and are
recognized by their content.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from ...core.atomic_files import rename_atomically
from ...core.delimited import Row, read_table
from ...core.errors import InputError
from ...core.eventuality import compute_eventuality_id
from ...core.streams import is_compressed, open_bytes
from .aser.schema import APPLICATION_ID, SQLITE_MAGIC
from .formula_escaping import unescape_formula

MANIFEST_NAME = ".asergraph-export.json"
PARQUET_METADATA_KEY = b"asergraph"
NEO4J_CSV_NAME = r"(eventualities|passages|documents|chunks|relation-mentions|aliases|edges|ledger)-\d{4,}\.csv"

_HEADER_BYTES = 512
_FORMAT_1_RELATIONS_HEADER = b"head\ttype\ttail\tweight\torigin"
_PARQUET_NAME = re.compile(r"(eventualities|relations|aliases|entailments|triples)\.parquet")
# The name of each other exported file, and a pattern for its first bytes.
_SIGNATURES = {
    r"eventualities\.tsv": rb"id\ttext\tname\tpattern\tfrequency\tnegated\tstructure",
    r"relations\.tsv": _FORMAT_1_RELATIONS_HEADER,
    r"aliases\.tsv": rb"alias\tid\r?\n",
    r"entailments\.tsv": rb"premise\thypothesis\tscore\r?\n",
    NEO4J_CSV_NAME: rb"id,eventuality,dataset|.*:(ID|START_ID|long)",
    r"triples\.tsv": rb"head\trelation\ttail\thead_personx\t",
    r"arguments\.txt": rb"--multiline-fields=",
    r"KG\.db": re.escape(SQLITE_MAGIC) + rb"(?s:.{52})" + APPLICATION_ID.to_bytes(4),
}


def is_exported_file(path: Path) -> bool:
    """Return True if `path` has the name and header of an exported file, even if it was edited or compressed."""
    name = path.stem if is_compressed(path) else path.name
    try:
        if _PARQUET_NAME.fullmatch(name):
            return _has_export_metadata(path)
        for name_pattern, signature in _SIGNATURES.items():
            if re.fullmatch(name_pattern, name):
                return re.match(signature, _read_header(path)) is not None
    except InputError:
        pass  # the reader reports an unreadable file
    return False


class ExportManifest:
    """The files that earlier exports wrote in `directory`."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._digests: dict[str, list[str]] = {}  # a file has two digests while it is being replaced
        if (path := directory / MANIFEST_NAME).exists():
            try:
                self._digests = dict(json.loads(path.read_bytes())["sha256"])
            except (ValueError, KeyError, TypeError) as error:
                raise InputError(f"{path} is corrupt. Delete it, or export to another directory.") from error

    def check_replaceable(self, names: Iterable[str]) -> None:
        """Raise InputError if one of `names` exists in the directory and is not an unmodified exported file."""
        for name in names:
            if os.path.lexists(path := self._directory / name) and not self._is_unmodified_export(path):
                problem = "was modified after it was exported" if name in self._digests else "is not an earlier export"
                raise InputError(f"{path} {problem}, so it will not be replaced. Move it, or choose another directory.")

    def install_files(self, staging_directory: Path, name_pattern: str) -> list[Path]:
        """Move the files in `staging_directory` into the export directory, and return their new paths.

        Unmodified files of an earlier export whose names match `name_pattern` are deleted, so that they are not
        mistaken for part of this one. Raise InputError, before changing anything, as `check_replaceable` does.
        """
        new_digests = {path.name: _hash_file(path) for path in sorted(staging_directory.iterdir())}
        old_digests = {
            path.name: _hash_file(path)
            for path in self._directory.iterdir()
            if (path.name in new_digests or re.fullmatch(name_pattern, path.name)) and self._is_unmodified_export(path)
        }
        self.check_replaceable(
            name
            for name, digest in new_digests.items()
            if name not in old_digests and not _has_digest(self._directory / name, [digest])
        )
        other_digests = {name: digests for name, digests in self._digests.items() if name not in old_digests}
        self._save(
            staging_directory,
            other_digests
            | {name: [digest] for name, digest in old_digests.items()}
            | {name: [digest, old_digests.get(name, digest)] for name, digest in new_digests.items()},
        )
        for name in new_digests:
            rename_atomically(staging_directory / name, self._directory / name)
        for name in old_digests.keys() - new_digests.keys():
            (self._directory / name).unlink()
        self._save(staging_directory, other_digests | {name: [digest] for name, digest in new_digests.items()})
        return [self._directory / name for name in new_digests]

    def _save(self, staging_directory: Path, digests: dict[str, list[str]]) -> None:
        (staging_directory / MANIFEST_NAME).write_text(json.dumps({"sha256": digests}, indent=1, sort_keys=True))
        rename_atomically(staging_directory / MANIFEST_NAME, self._directory / MANIFEST_NAME)
        self._digests = digests

    def _is_unmodified_export(self, path: Path) -> bool:
        if path.name in self._digests:
            return _has_digest(path, self._digests[path.name])
        if not path.is_file() or not is_exported_file(path):
            return False
        # A user's own table can have an export's header, so an unlisted TSV file needs stronger evidence.
        if path.suffix == ".tsv":
            return path.stem in ("eventualities", "relations") and _has_format_1_tables(self._directory)
        return True


def _has_format_1_tables(directory: Path) -> bool:
    """Return True if `directory` has the two main TSV files of format 1, and every id is the hash of its text."""
    eventualities, relations = directory / "eventualities.tsv", directory / "relations.tsv"
    if not (is_exported_file(eventualities) and is_exported_file(relations)):
        return False
    return _read_header(relations).startswith(_FORMAT_1_RELATIONS_HEADER + b"\n") and all(
        isinstance(row, Row) and row.cells["id"] == compute_eventuality_id(unescape_formula(row.cells["text"]))
        for row in read_table(eventualities, ["id", "text"])
    )


def _read_header(path: Path) -> bytes:
    with open_bytes(path) as stream:
        return stream.read(_HEADER_BYTES).removeprefix(b"\xef\xbb\xbf")


def _has_export_metadata(path: Path) -> bool:
    import pyarrow as pa  # slow to import
    import pyarrow.parquet as pq

    with open_bytes(path) as stream:
        try:
            return PARQUET_METADATA_KEY in (pq.read_schema(stream).metadata or {})
        except pa.ArrowException:
            return False


def _has_digest(path: Path, digests: list[str]) -> bool:
    return path.is_file() and _hash_file(path) in digests


def _hash_file(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
