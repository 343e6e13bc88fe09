"""Reads one file of any supported format as the documents of a job."""

import re
import threading
from collections import Counter
from dataclasses import dataclass, field, fields
from pathlib import Path

from ..core.document import Document, Skip
from ..core.errors import InputError
from ..core.metadata import Metadata
from .readers import IncompleteFile, ReadOptions, read_documents

MAX_FILE_CHARACTERS = 32_000_000
MAX_FILE_DOCUMENTS = 100_000

_OPTION_FLAG_PATTERN = re.compile(f"--({'|'.join(option.name.replace('_', '-') for option in fields(ReadOptions))})")

_reader_lock = threading.Lock()  # PDFium is not thread-safe


@dataclass
class FileDocuments:
    """The id, text and metadata of each document of a file, and a message for each record that was skipped."""

    documents: list[tuple[str | None, str, Metadata]] = field(default_factory=list)
    skips: list[str] = field(default_factory=list)


def read_file_documents(path: Path, name: str, options: ReadOptions) -> FileDocuments:
    """Read `path` with `options`. `name` stands for it in messages, and is the id of a file that is one document.

    A record without an id gets `NAME#ORDINAL`. Raise `InputError` if the file is unreadable or truncated, has no text,
    or exceeds `MAX_FILE_CHARACTERS` or `MAX_FILE_DOCUMENTS`.
    """
    try:
        with _reader_lock:
            return _collect_documents(path, name, options)
    except InputError as error:
        message = _OPTION_FLAG_PATTERN.sub(lambda flag: f"`{flag[1].replace('-', '_')}`", str(error))
        raise InputError(message.replace(str(path), name)) from None


def _collect_documents(path: Path, name: str, options: ReadOptions) -> FileDocuments:
    result, ordinals = FileDocuments(), Counter[str]()
    texts: list[str] = []
    character_count = 0
    for item in read_documents(path, options):
        if isinstance(item, IncompleteFile):
            raise InputError(f"{item.file}: {item.reason}. Nothing was added.")
        if isinstance(item, Skip):
            result.skips.append(str(item).replace(str(path), name))
        else:
            texts.append(item.text)
            character_count += len(item.text)
            if item.last:
                document_id = _assign_id(item, name, ordinals)
                if (text := "".join(texts)).strip():
                    result.documents.append((document_id, text, item.metadata or {}))
                texts = []
        if character_count > MAX_FILE_CHARACTERS or ordinals.total() + len(result.skips) > MAX_FILE_DOCUMENTS:
            raise InputError(
                f"{path}: the file has over {MAX_FILE_CHARACTERS:,} characters or {MAX_FILE_DOCUMENTS:,} documents. "
                "Read it with `asergraph ingest`, which has no such limit."
            )
    if not result.documents:
        raise InputError(" ".join([f"{path}: the file has no text.", *result.skips[:1]]))
    return result


def _assign_id(last_part: Document, file_name: str, ordinals: Counter[str]) -> str:
    name = last_part.archive_member or file_name
    ordinals[name] += 1
    if last_part.id is not None:
        return last_part.id
    return f"{name}#{ordinals[name]}" if last_part.is_record or ordinals[name] > 1 else name
