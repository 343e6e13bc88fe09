"""Finds sources by name, path or directory, including those reached through symbolic links."""

import os
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path

from ...core.errors import NotFoundError
from .catalog import Ledger
from .identifiers import escape_name, get_source_name, is_missing_source


def get_path_aliases(path: Path) -> set[str]:
    """Return the absolute form of `path`, and its location in each directory whose symbolic link it passes through."""
    absolute_path = Path(os.path.abspath(path))  # noqa: PTH100, because Path.absolute keeps ".."
    links = [link for link in (absolute_path, *absolute_path.parents) if link.is_symlink()]
    aliases = (link.parent.resolve() / absolute_path.relative_to(link.parent) for link in links)
    return {escape_name(alias) for alias in (absolute_path, *aliases)}


def record_source_paths(ledger: Ledger, source: str, paths: Iterable[str]) -> None:
    """Record that the file of `source` was reached by `paths`, unless it is not a source of `ledger`."""
    query = "INSERT OR IGNORE INTO source_paths SELECT name, ? FROM sources WHERE name = ?"
    ledger.catalog.executemany(query, [(path, source) for path in paths])


def add_pending_sources(ledger: Ledger, names: Iterable[str]) -> None:
    """Record that an ingest or removal of `names` has started, so that `remove` accepts them after an interruption."""
    with ledger.transaction() as catalog:
        catalog.executemany("INSERT OR IGNORE INTO pending_sources VALUES (?)", [(name,) for name in names])


def clear_pending_sources(ledger: Ledger, names: Iterable[str]) -> None:
    """Record that the ingest or removal of `names` has finished."""
    with ledger.transaction() as catalog:
        catalog.executemany("DELETE FROM pending_sources WHERE name = ?", [(name,) for name in names])


def is_pending_source(ledger: Ledger, name: str) -> bool:
    """Return True if an ingest or removal of `name` has started and not finished."""
    return bool(ledger.query_value("SELECT 1 FROM pending_sources WHERE name = ?", name))


def find_sources_under(ledger: Ledger, directory: Path, include_pending: bool = False) -> list[str]:
    """Return the sources in `directory` or linked from it, in order; with `include_pending`, pending names too."""
    query = "SELECT name, name FROM sources UNION SELECT source, path FROM source_paths"
    if include_pending:
        query += " UNION SELECT name, name FROM pending_sources"
    directories = get_path_aliases(directory) | {get_source_name(directory)}
    return sorted({name for name, path in ledger.catalog.execute(query) if _is_inside(path, directories)})


def is_missing_file(ledger: Ledger, source: str) -> bool:
    """Return True if `source` is a file source and none of the paths by which it was ingested leads to it any more."""
    query = "SELECT path FROM source_paths JOIN sources ON name = source WHERE source = ? AND kind = 'file'"
    paths = ledger.query_column(query, source)
    return bool(paths) and all(is_missing_source(source, path) for path in paths)


def find_missing_files(ledger: Ledger, directories: Sequence[Path], named_source: str | None) -> list[str]:
    """Return the missing files under `directories` that are sources, or that were read into `named_source`."""
    if not directories:
        return []
    if named_source:
        names = [get_source_name(directory) for directory in directories]
        paths = ledger.query_column("SELECT path FROM source_files WHERE source = ? ORDER BY path", named_source)
        return [path for path in paths if _is_inside(path, names) and is_missing_source(path)]
    sources = {source for directory in directories for source in find_sources_under(ledger, directory)}
    return sorted(source for source in sources if is_missing_file(ledger, source))


def find_duplicate_sources(ledger: Ledger, source: str) -> list[str]:
    """Return the other sources that have the same content as `source`."""
    query = "SELECT name FROM sources WHERE content = ? AND name <> ?"
    return ledger.query_column(query, ledger.sources.get_content_key(source), source)


def build_not_found_error(ledger: Ledger, argument: str) -> NotFoundError:
    """Return the error that `argument` is not a source of `ledger`, with the most similar names."""
    directories = [get_source_name(Path(argument).expanduser())] if argument else []
    files = ledger.catalog.execute("SELECT source, path FROM source_files").fetchall()
    if named_source := next((source for source, path in files if _is_inside(path, directories)), None):
        return NotFoundError(f"{argument} is not a source. It was ingested into the source {named_source!r}.")
    names = [source.name for source in ledger.sources.list_sources()]
    similar = [name for name in names if Path(name).name == Path(argument).name] or get_close_matches(argument, names)
    hint = f"Did you mean {' or '.join(similar[:3])}?" if similar else "`asergraph remove --list` lists all sources."
    return NotFoundError(f"{argument} is not a source. {hint}")


def _is_inside(path: str, directories: Iterable[str]) -> bool:
    """Return True if the absolute `path` is one of the absolute `directories`, or is below one."""
    return any(path == directory or path.startswith(directory.rstrip(os.sep) + os.sep) for directory in directories)
