"""Expands the paths of a command into the files to read."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from ...core.data_directory import DATA_ENTRIES, is_data_directory, is_ledger_directory
from ...core.errors import InputError
from ...core.streams import get_format_suffix
from ..exchange.manifest import is_exported_file
from .options import FORMATS, HIDDEN_PREFIXES, has_known_format

log = logging.getLogger(__name__)


def find_files(
    paths: Iterable[str | Path],
    excluded_directory: Path | None = None,
    may_be_empty: Callable[[Path], bool] = lambda directory: False,
) -> list[Path | None]:
    """Return each file in `paths` once, in order, with None for "-". Directories are searched recursively.

    The search omits hidden files, `excluded_directory`, and what asergraph wrote: exports and data directories.
    Raise `InputError` if a path does not exist, or if a directory has no readable file and `may_be_empty` is False.
    """
    files: list[Path | None] = []
    for argument in paths:
        path = Path(argument).expanduser()
        if str(argument) == "-":
            files.append(None)
        elif path.is_dir():
            found_files = _search_directory(path, excluded_directory)
            if not found_files and not may_be_empty(path):
                raise InputError(f"{path}: the directory has no input file of a known format ({', '.join(FORMATS)}).")
            files += found_files
        elif path.exists():
            files.append(path)
        else:
            raise InputError(f"{argument}: no such file or directory.")
    return list(dict.fromkeys(files))


def find_symlinked_files(directory: Path) -> Iterator[Path]:
    """Yield the files under `directory` that symbolic links lead to outside it. Unreadable directories are omitted."""
    resolved_directory = directory.resolve()
    for parent, names in _walk_directory(directory, None, on_error=None):
        yield from (parent / name for name in names if not (parent / name).resolve().is_relative_to(resolved_directory))


def _search_directory(top: Path, excluded_directory: Path | None) -> list[Path]:
    def raise_input_error(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}")

    @cache
    def find_data_entry(directory: Path) -> Path | None:
        """Return the ledger or other entry of a data directory that contains the resolved `directory`, if any."""
        if directory == directory.parent:
            return None
        is_entry = directory.name in DATA_ENTRIES and is_data_directory(directory.parent)
        return find_data_entry(directory.parent) or (directory if is_entry or is_ledger_directory(directory) else None)

    files, generated_paths = [], {}
    unknown_suffix_counts: Counter[str] = Counter()
    for parent, names in _walk_directory(top, excluded_directory, raise_input_error):
        for path in (parent / name for name in names):
            resolved_path, suffix = path.resolve(), get_format_suffix(path)
            if data_entry := find_data_entry(resolved_path.parent):
                generated_paths[data_entry] = None
            elif not has_known_format(path) or not path.is_file():
                unknown_suffix_counts[suffix or "no suffix"] += 1
            elif is_exported_file(resolved_path):
                generated_paths[path] = None
            else:
                files.append(path)
    if generated_paths:
        examples = ", ".join(map(str, list(generated_paths)[:3])) + (", ..." if len(generated_paths) > 3 else "")
        log.warning("%s: exports and data directories of asergraph are not read (%s).", top, examples)
    if unknown_suffix_counts:
        counts = ", ".join(f"{count} {suffix}" for suffix, count in unknown_suffix_counts.most_common(5))
        log.warning("%s: files of other formats are not read (%s).", top, counts)
    return files


def _walk_directory(
    top: Path, excluded_directory: Path | None, on_error: Callable[[OSError], None] | None
) -> Iterator[tuple[Path, list[str]]]:
    """Yield each directory under `top` once, following symbolic links, with its sorted, visible file names."""
    visited = {top.resolve(), excluded_directory and excluded_directory.resolve()}
    for parent, directory_names, file_names in os.walk(top, onerror=on_error, followlinks=True):
        visible_names = sorted((name for name in directory_names if not name.startswith(HIDDEN_PREFIXES)), reverse=True)
        names_by_target = {Path(parent, name).resolve(): name for name in visible_names}
        directory_names[:] = sorted(name for target, name in names_by_target.items() if target not in visited)
        visited.update(names_by_target)
        yield Path(parent), sorted(name for name in file_names if not name.startswith(HIDDEN_PREFIXES))
