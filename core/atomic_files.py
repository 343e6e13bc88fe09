"""Atomic, durable file writes: a reader sees the old content or the new, also after a power failure."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

TEMPORARY_SUFFIX = "partial"  # marks a file that may be incomplete


@contextmanager
def write_atomically(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces `path` when the block ends. If the block raises, `path` is unchanged.

    With `private`, only the owner can read the file, from its creation on.
    """
    temporary_path = path.with_name(f"{path.name}.{secrets.token_hex(4)}.{TEMPORARY_SUFFIX}")
    try:
        temporary_path.touch(0o600 if private else 0o666, exist_ok=False)
        with temporary_path.open("wb") as file:
            yield file
        rename_atomically(temporary_path, path)
    finally:
        temporary_path.unlink(missing_ok=True)


def rename_atomically(source: Path, target: Path) -> None:
    """Flush the finished file or directory `source` to disk and rename it to `target`, on the same file system."""
    for path in [*source.rglob("*"), source] if source.is_dir() else [source]:
        fsync_path(path)
    target.parent.mkdir(exist_ok=True)
    source.replace(target)
    fsync_path(target.parent)


def rename_tables_atomically(source: Path, target: Path) -> None:
    """Give the temporary files in the directory `source` the suffix `.parquet`, then rename it to `target`."""
    for path in list(source.glob(f"*.{TEMPORARY_SUFFIX}")):
        path.rename(path.with_suffix(".parquet"))
    rename_atomically(source, target)


def fsync_path(path: Path) -> None:
    """Flush the file or directory `path` to disk."""
    if path.is_dir() and os.name == "nt":  # Windows cannot open a directory
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def delete_path(path: Path) -> None:
    """Delete the file or directory tree `path`, if it exists."""
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
