"""Reads the files in a ZIP archive."""

import logging
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ...core.document import Document, Skip
from ...core.errors import InputError
from ...core.streams import IncompleteFile, TruncatedInputError, get_format_suffix, is_compressed, open_bytes
from .archive import Archive, ArchiveLimitError, MemberPath, open_archive
from .options import HIDDEN_PREFIXES, has_known_format

log = logging.getLogger(__name__)

type ReadFunction = Callable[[Path], Iterator[Document | Skip]]


def read_zip(path: Path | None, read_file: ReadFunction) -> Iterator[Document | Skip]:
    """Yield the items that `read_file` gives for each member of `path` that has a known format.

    An empty or unreadable member gives an IncompleteFile, and the others are read. Raise InputError if the archive
    exceeds a limit or has no readable member.
    """
    with open_archive(path) as archive:
        errors: list[InputError] = []
        has_documents = False
        for member in _select_members(archive):
            open_part = None
            try:
                for item in _read_member(archive, member, read_file):
                    if isinstance(item, Document):
                        _label_document(item, member.filename)
                        has_documents, open_part = True, None if item.last else item
                    yield item
            except ArchiveLimitError:
                raise
            except InputError as error:
                errors.append(error)
                if open_part:  # otherwise the next member would continue this document
                    end = open_part.offset + len(open_part.text)
                    yield replace(open_part, text="", offset=end, last=True, sentences=open_part.sentences and [])
        if errors and not has_documents and not isinstance(errors[0], TruncatedInputError):
            raise errors[0]
        for error in errors:
            yield IncompleteFile(archive.file, 1, str(error).removeprefix(f"{archive.file}/").removesuffix("."))


def _select_members(archive: Archive) -> list[zipfile.ZipInfo]:
    members, unknown_suffix_counts = [], Counter[str]()
    for member in archive.zip_file.infolist():
        parts = [part for part in PurePosixPath(member.filename).parts if part != ".."]
        if not parts or member.is_dir() or any(part.startswith(HIDDEN_PREFIXES) for part in parts):
            continue
        if has_known_format(Path(member.filename)):
            members.append(member)
        else:
            unknown_suffix_counts[get_format_suffix(Path(member.filename)) or "no suffix"] += 1
    if unknown_suffix_counts:
        counts = ", ".join(f"{count} {suffix}" for suffix, count in unknown_suffix_counts.most_common(5))
        log.warning("%s: files of other formats are not read (%s).", archive.file, counts)
    return members


def _read_member(archive: Archive, member: zipfile.ZipInfo, read_file: ReadFunction) -> Iterator[Document | Skip]:
    with ExitStack() as stack:
        path = MemberPath.from_content(archive, member.filename, stack.enter_context(archive.open_member(member)))
        if not member.file_size:
            yield IncompleteFile(str(path), 1, "the file is empty")
            return
        if is_compressed(path):
            expanded = stack.enter_context(tempfile.TemporaryFile())
            with open_bytes(path) as stream:
                archive.copy_stream(stream, expanded)
            expanded.seek(0)
            path = MemberPath.from_content(archive, member.filename.removesuffix(path.suffix), expanded)
        yield from read_file(path)


def _label_document(part: Document, member_name: str) -> None:
    """Record `member_name` in the metadata of `part`, and use it as the id of a whole file's prose."""
    inner_name = part.archive_member  # in a nested archive
    part.archive_member = f"{member_name}/{inner_name}" if inner_name else member_name
    if part.id == inner_name and not part.is_record:
        part.id = part.archive_member
    part.metadata = (part.metadata or {}) | {"member": part.archive_member}
