"""Opens ZIP containers, which include DOCX, EPUB and XLSX files, within limits on expansion and nesting."""

import io
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Self

from ...core.errors import InputError
from ...core.streams import CHUNK_CHARACTERS, TruncatedInputError, get_display_name, open_seekable

# A file is rejected if what is read from it, nested archives included, exceeds both of these limits.
MAX_UNCHECKED_EXPANDED_BYTES = 32 << 20
MAX_ARCHIVE_EXPANSION_RATIO = 100
MAX_ARCHIVE_DEPTH = 3  # a DOCX file in a ZIP file has depth 2

# Members and tags cost more time and memory than their bytes show, so these are counted as expanded data too.
_MIN_MEMBER_BYTES = 4096
XML_ELEMENT_BYTES = 32
HTML_TAG_BYTES = 128

_ZIP_MAGIC = b"PK\x03\x04"
_OLE_MAGIC = b"\xd0\xcf\x11\xe0"  # the container of an encrypted Office file, and of .doc and .xls
_ENCRYPTED_FLAG = 0x1


class ArchiveLimitError(InputError):
    """An archive exceeds a limit, which fails the outermost file."""


class ExpansionBudget:
    """Counts the bytes expanded from `file`, whose size is `stored_bytes`."""

    def __init__(self, file: str, stored_bytes: int) -> None:
        self._file, self._stored_bytes, self._used_bytes = file, stored_bytes, 0
        self._max_bytes = max(MAX_UNCHECKED_EXPANDED_BYTES, MAX_ARCHIVE_EXPANSION_RATIO * stored_bytes)

    def consume_bytes(self, byte_count: int) -> None:
        """Add `byte_count` to the total. Raise ArchiveLimitError if that exceeds the limit."""
        self._used_bytes += byte_count
        if self._used_bytes > self._max_bytes:
            raise ArchiveLimitError(
                f"{self._file}: expands from {self._stored_bytes:,} bytes to more than {self._max_bytes:,}. The limit "
                f"is {MAX_ARCHIVE_EXPANSION_RATIO} times the file's size, or {MAX_UNCHECKED_EXPANDED_BYTES >> 20} MiB "
                "if that is more. Unpack the file, or save it in another format."
            )


class MemberPath(Path):
    """The path "archive.zip/member" for messages. Opening it returns the member's content, never a file on disk."""

    content: IO[bytes]
    archive: Archive

    @classmethod
    def from_content(cls, archive: Archive, name: str, content: IO[bytes]) -> Self:
        """Return the path of the member `name` of `archive`, which can be opened once to read `content`."""
        path = cls(f"{archive.file}/{name}")
        path.content, path.archive = content, archive
        return path

    def open(self, *args: Any, **kwargs: Any) -> Any:
        """Return `content`, whatever `args` and `kwargs` are."""
        return self.content


class Archive:
    """The ZIP container `file`, which is open as `stream` and `zip_file`. `parent` is the archive that contains it."""

    def __init__(self, file: str, stream: IO[bytes], zip_file: zipfile.ZipFile, parent: Archive | None) -> None:
        self.file, self.stream, self.zip_file = file, stream, zip_file
        self.budget: ExpansionBudget = parent.budget if parent else ExpansionBudget(file, stream.seek(0, 2))
        self.depth: int = parent.depth + 1 if parent else 1
        if self.depth > MAX_ARCHIVE_DEPTH:
            raise ArchiveLimitError(f"{file}: archives are nested more than {MAX_ARCHIVE_DEPTH} deep. Unpack them.")

    @contextmanager
    def open_member(self, member: str | zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        """Yield the content of `member`. Raise InputError if it is missing, encrypted, corrupt or over the limit."""
        try:
            info = self.zip_file.getinfo(member) if isinstance(member, str) else member
        except KeyError:
            raise InputError(f"{self.file}: the file is corrupt, or of another format: it lacks {member}.") from None
        name = f"{self.file}/{info.filename}"
        if info.flag_bits & _ENCRYPTED_FLAG:
            raise InputError(f"{name}: the file is encrypted. Unpack it with its password.")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile bounds only their output
            method = zipfile.compressor_names.get(info.compress_type, info.compress_type)  # type: ignore[attr-defined]
            raise InputError(f"{name}: the compression method {method} is not supported. Unpack the archive.")
        self.budget.consume_bytes(max(info.file_size, _MIN_MEMBER_BYTES))  # zipfile stops at the declared size
        with tempfile.SpooledTemporaryFile(1 << 20) as content:
            try:
                with self.zip_file.open(info) as compressed:
                    shutil.copyfileobj(compressed, content)
            except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError) as error:
                raise InputError(f"{name}: the file is corrupt, or cannot be unpacked ({error}).") from error
            content.seek(0)
            yield io.BufferedReader(content)  # type: ignore[type-var]

    def copy_stream(self, source: IO[bytes], target: IO[bytes]) -> None:
        """Copy `source`, which decompresses a member further, to `target` within the expansion limit."""
        while chunk := source.read(CHUNK_CHARACTERS):
            self.budget.consume_bytes(len(chunk))
            target.write(chunk)


@contextmanager
def open_archive(path: Path | None) -> Iterator[Archive]:
    """Yield the ZIP container at `path` (None is standard input).

    Raise TruncatedInputError if it is empty or truncated, and InputError if it is encrypted, corrupt or too deep.
    """
    file = get_display_name(path)
    with open_seekable(path) as stream:
        magic = stream.read(len(_ZIP_MAGIC))
        if magic == _OLE_MAGIC:
            raise InputError(f"{file}: the file is encrypted, or is a .doc or .xls file. Save it without a password.")
        try:
            zip_file = zipfile.ZipFile(stream)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
            if not _ZIP_MAGIC.startswith(magic):
                raise InputError(f"{file}: the file is corrupt, or of another format: not a ZIP container.") from error
            if "not a zip file" in str(error):  # the directory at the end is missing
                raise TruncatedInputError(file, 1, f"the file is {'truncated' if magic else 'empty'}") from error
            raise InputError(f"{file}: the file is corrupt ({error}).") from error
        with zip_file:
            yield Archive(file, stream, zip_file, path.archive if isinstance(path, MemberPath) else None)
