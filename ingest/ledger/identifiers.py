"""Source names, content keys and text hashes."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from ...core.errors import InputError
from ...core.streams import open_bytes

BOOTSTRAP_SOURCE = "bootstrap"
ENTAILMENT_SOURCE = "entailment"
MAX_SOURCE_NAME_LENGTH = 200

_ESCAPED_SURROGATE = re.compile(r"\\u(dc[89a-f][0-9a-f])")


def validate_source_name(name: str) -> None:
    """Raise `InputError` if `name` is not printable, is too long, or could be mistaken for a file or a run."""
    if not name.strip() or len(name) > MAX_SOURCE_NAME_LENGTH or not name.isprintable():
        raise InputError(f"A source name must have 1 to {MAX_SOURCE_NAME_LENGTH} printable characters.")
    if Path(name).is_absolute():
        raise InputError(f"The source name {name!r} is an absolute path. Such names are reserved for files.")
    if name in (BOOTSTRAP_SOURCE, ENTAILMENT_SOURCE):
        raise InputError(f"The source name {name!r} is reserved for learned relations. Choose another.")


def escape_name(name: str | Path) -> str:
    """Return `name` with backslash escapes for the bytes that are not UTF-8, so that SQLite can store it."""
    return str(name).encode(errors="backslashreplace").decode()


def unescape_path(name: str) -> Path:
    """Return the path that `escape_name` turned into `name`."""
    return Path(_ESCAPED_SURROGATE.sub(lambda match: chr(int(match[1], 16)), name))


def get_source_name(path: Path) -> str:
    """Return the source name of the file or directory `path`: its absolute path with symbolic links resolved."""
    return escape_name(path.resolve())


def is_missing_source(name: str, path: str | None = None) -> bool:
    """Return True if `path`, which defaults to `name`, no longer leads to the file of the source `name`.

    A path that cannot be examined, for example without permission, is not missing.
    """
    try:
        return escape_name(unescape_path(path or name).resolve(strict=True)) != name
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)


def create_hasher(*fields: object) -> hashlib.blake2b:
    """Return a 128-bit hasher that has already consumed `fields`."""
    return hashlib.blake2b(ascii(fields).encode(), digest_size=16)


def hash_text(text: str) -> str:
    """Return a hash of `text` that does not depend on the parser or the rules."""
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def hash_files(paths: Iterable[Path], *options: object) -> str:
    """Return the content key of the decompressed bytes of `paths`, read with `options`.

    Raise `InputError` if a file cannot be opened or decompressed.
    """
    digests = []
    for path in paths:
        with open_bytes(path) as stream:
            digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return create_hasher(digests, *options).hexdigest()
