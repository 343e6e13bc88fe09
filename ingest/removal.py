"""Removes sources or documents, and deletes their text from the ledger, the job queue, Neo4j and all derived data."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError, NotFoundError
from ..cypher.database import Neo4jDatabase
from .derived import update_ledger
from .jobs.queue import JobQueue
from .ledger import Ledger
from .ledger.garbage_collection import request_full_collection
from .ledger.identifiers import escape_name, get_source_name, unescape_path
from .ledger.source_lookup import (
    add_pending_sources,
    build_not_found_error,
    clear_pending_sources,
    find_duplicate_sources,
    find_sources_under,
    is_pending_source,
)
from .readers.files import find_symlinked_files

log = logging.getLogger(__name__)


class RemovalReport(NamedTuple):
    """What `remove_sources` removed."""

    sources: list[str]
    document_count: int


def remove_sources(
    database: Neo4jDatabase, arguments: Sequence[str | Path], confirm: Callable[[list[str]], bool] | None = None
) -> RemovalReport:
    """Remove the sources that `arguments` select by name, path or directory. Repeat the call after an interruption.

    If a directory selects sources, `confirm` first receives all selected names. Raise `InputError` if it returns
    False, and `NotFoundError` if an argument selects nothing. In both cases nothing is removed.
    """
    data, queue = database.settings.data, JobQueue(database.settings.data)
    job_sources = queue.list_unfinished_sources()
    with Ledger.open(data, create=bool(job_sources)) as ledger:
        names, directories = _select_sources(ledger, arguments, job_sources)
        existing_names = [name for name in names if ledger.sources.has_source(name) or name in job_sources]
    if directories and existing_names and confirm and not confirm(existing_names):
        raise InputError("Nothing was removed.")
    pending_names = [*names, *directories]
    with update_ledger(database, create=False) as ledger:
        duplicates = {duplicate for name in names for duplicate in find_duplicate_sources(ledger, name)}
        add_pending_sources(ledger, pending_names)
        queue.delete_jobs(names)
        with ledger.transaction():
            document_count = ledger.sources.remove_sources(names)
            request_full_collection(ledger)
    for duplicate in sorted(duplicates.difference(names)):
        log.warning("%s has the same content as a removed source, so that text stays in the graph.", duplicate)
    with Ledger.open(data) as ledger:
        clear_pending_sources(ledger, pending_names)
    return RemovalReport(existing_names or names, document_count)


def remove_document(database: Neo4jDatabase, source: str, document_id: str) -> int:
    """Remove the document `document_id` of `source`, a name or a path, also from unfinished jobs.

    Return the number of documents that had that id. Raise `NotFoundError` if there is none.
    """
    name, document_id = escape_name(source), escape_name(document_id)
    queue, queued_count = JobQueue(database.settings.data), 0

    def select_queued_ids(document_ids: list[str]) -> set[str]:
        nonlocal queued_count
        queued_count += document_id in document_ids
        return {document_id}.intersection(document_ids)

    has_jobs = name in queue.list_unfinished_sources()
    with update_ledger(database, create=has_jobs) as ledger:
        if not has_jobs and not ledger.sources.has_source(name):
            if "\0" in name or not ledger.sources.has_source(
                path_name := get_source_name(unescape_path(name).expanduser())
            ):
                raise build_not_found_error(ledger, name)
            name = path_name
        for job_id in queue.find_unfinished_jobs({name}):
            queue.supersede_documents(job_id, select_queued_ids)
        with ledger.transaction():
            document_count = ledger.sources.remove_document(name, document_id)
            if not document_count and not queued_count:
                raise NotFoundError(f"The source {name!r} has no document with the id {document_id[:100]!r}.")
            request_full_collection(ledger)
    return document_count or queued_count


def _select_sources(
    ledger: Ledger, arguments: Sequence[str | Path], job_sources: set[str]
) -> tuple[list[str], list[str]]:
    """Return the selected names, and the directories among `arguments` that selected some."""
    names: list[str] = []
    directories = []
    for argument in map(escape_name, arguments):
        path = unescape_path(argument).expanduser()
        is_unfinished = argument in job_sources or (not path.is_absolute() and is_pending_source(ledger, argument))
        if ledger.sources.has_source(argument) or is_unfinished:
            names.append(argument)
        elif argument and ledger.sources.has_source(get_source_name(path)):
            names.append(get_source_name(path))
        elif argument and (found_names := _find_directory_sources(ledger, path)):
            names += found_names
            directories.append(get_source_name(path))
        else:
            raise build_not_found_error(ledger, argument)
    return list(dict.fromkeys(names)), directories


def _find_directory_sources(ledger: Ledger, directory: Path) -> list[str]:
    # The catalog knows the links that were followed at ingest; the search adds those that format 1 did not record.
    linked_names = filter(ledger.sources.has_source, map(get_source_name, find_symlinked_files(directory)))
    return sorted({*find_sources_under(ledger, directory, include_pending=True), *linked_names})
