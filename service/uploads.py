"""Reads a file that is added through the library or the REST API."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ..ingest.file_documents import FileDocuments, read_file_documents
from ..ingest.readers import ReadOptions
from .schemas.uploads import MAX_LISTED_FILE_SKIPS, FileOptions, FileSkips

MAX_SUFFIX_LENGTH = 50  # in characters, so that a temporary file's name fits in 255 bytes


def read_file(path: Path, options: FileOptions) -> FileDocuments:
    """Return the documents of `path` under `options`. Raise what `read_file_documents` raises."""
    read_options = ReadOptions(**options.model_dump(exclude={"name", "source"}))
    return read_file_documents(path, options.name, read_options)


def read_upload(content: bytes, options: FileOptions) -> FileDocuments:
    """As `read_file`, for a file with `content`."""
    with TemporaryDirectory() as directory:
        path = Path(directory, f"_{options.name[-MAX_SUFFIX_LENGTH:]}")
        path.write_bytes(content)
        return read_file(path, options)


def summarize_skips(file: FileDocuments) -> FileSkips:
    """Return the response fields for the skipped records of `file`."""
    return FileSkips(file_skipped=len(file.skips), file_skips=file.skips[:MAX_LISTED_FILE_SKIPS])
