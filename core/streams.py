"""Opens files and standard input, decompresses and decodes them, and translates failures to InputError."""

import bz2
import codecs
import gzip
import io
import lzma
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from .document import Skip
from .errors import InputError

MAX_RECORD_CHARACTERS = 32_000_000  # ten times the length of War and Peace
RECORD_TOO_LONG = f"a record of more than {MAX_RECORD_CHARACTERS:,} characters"
TRUNCATED_RECORD = "the file ends inside this record. If it is not truncated, correct the record and add a line break"
CHUNK_CHARACTERS = 1 << 16

_PEEK_BYTES = 4096
_DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
}


class IncompleteFile(Skip):
    """The last item of a file that is empty or truncated, and so must not replace an earlier version of itself."""

    __slots__ = ()


class TruncatedInputError(InputError):
    """The input ends inside a structure: an archive, a character, a JSON value or a Parquet file."""

    def __init__(self, file: str, line: int, reason: str) -> None:
        super().__init__(file, line, reason)
        self.skip = IncompleteFile(file, line, reason)

    def __str__(self) -> str:
        return f"{self.skip}."


def get_display_name(path: Path | None) -> str:
    """Return the name of `path` for messages. None is standard input."""
    return "<stdin>" if path is None else str(path)


def is_compressed(path: Path) -> bool:
    """Return True if the suffix of `path` is that of a supported compression format."""
    return path.suffix.lower() in _DECOMPRESSORS


def get_format_suffix(path: Path) -> str:
    """Return the lowercase suffix that identifies the format of `path`: ".txt" for "BOOK.TXT.gz"."""
    return (path.with_suffix("") if is_compressed(path) else path).suffix.lower()


def format_encoding_error(encoding: str) -> str:
    """Return the message for input that is not valid in `encoding`."""
    return f"not {encoding} text. Name its encoding with --encoding, such as cp1252 or utf-16"


@contextmanager
def open_bytes(path: Path | None) -> Iterator[io.BufferedReader]:
    """Yield the decompressed bytes of `path`, or standard input if it is None.

    Raise TruncatedInputError if an archive ends early, and InputError if it is corrupt or cannot be opened.
    """
    with ExitStack() as stack:
        try:
            stream: Any = sys.stdin.buffer if path is None else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
        if path and is_compressed(path):
            stream = stack.enter_context(_DECOMPRESSORS[path.suffix.lower()](stream))
        try:
            yield stream
        except EOFError as error:
            raise TruncatedInputError(get_display_name(path), 1, "the archive is truncated") from error
        except (OSError, lzma.LZMAError, zlib.error, zstd.ZstdError) as error:
            if getattr(error, "errno", None):  # an operating system error; decompressors set no errno
                raise
            raise InputError(f"{get_display_name(path)}: the file is corrupt ({error}).") from error


@contextmanager
def open_seekable(path: Path | None) -> Iterator[IO[bytes]]:
    """Yield `open_bytes(path)`, or a temporary copy of it if it is compressed or a pipe."""
    with open_bytes(path) as stream:
        if path and not is_compressed(path) and stream.seekable():
            yield stream
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            yield copy


@contextmanager
def open_text(
    path: Path | None, encoding: str = "utf-8", newline: str | None = None, errors: str = "strict"
) -> Iterator[io.TextIOWrapper]:
    """Yield `open_bytes(path)` decoded as `encoding`, without a byte-order mark.

    `newline` and `errors` are as for `open`. Raise TruncatedInputError if the input ends inside a character, and
    InputError for any other decoding error.
    """
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, codec, errors, newline)
        try:
            # UTF-16 can be valid UTF-8, with a NUL beside each letter.
            if peek_text(text).count("\0", 0, 64) > 3:
                raise UnicodeError
            yield text
        except UnicodeError as error:
            file, message = get_display_name(path), format_encoding_error(encoding)
            if getattr(error, "reason", None) in ("unexpected end of data", "truncated data"):
                raise TruncatedInputError(file, 1, f"truncated inside a character, or {message}") from error
            raise InputError(f"{file}: {message}.") from error
        finally:
            text.detach()  # otherwise the wrapper would close standard input


def peek_text(text: io.TextIOWrapper) -> str:
    """Return the first characters of the unread stream `text` without consuming them."""
    stream: Any = text.buffer
    return stream.peek(_PEEK_BYTES)[:_PEEK_BYTES].decode(text.encoding, "ignore")


def read_chunks(text: TextIO) -> Iterator[str]:
    """Yield `text` in chunks of CHUNK_CHARACTERS."""
    return iter(lambda: text.read(CHUNK_CHARACTERS), "")


def read_lines(text: TextIO, on_discard: Callable[[str], object] = lambda chunk: None) -> Iterator[str | None]:
    """Yield each line of `text` with its terminator, or None for a line of MAX_RECORD_CHARACTERS or more.

    `on_discard` receives each chunk of such a line before None is yielded.
    """
    while line := text.readline(MAX_RECORD_CHARACTERS):
        if len(line) < MAX_RECORD_CHARACTERS:
            yield line
            continue
        on_discard(line)
        while line and not line.endswith(("\n", "\r")):
            on_discard(line := text.readline(CHUNK_CHARACTERS))
        yield None
