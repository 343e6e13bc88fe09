"""The ingest pipeline: read the inputs, extract new text into shards, commit to the ledger and sync Neo4j."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from ..core.data_directory import is_data_directory
from ..core.document import Document, Skip
from ..core.errors import InputError
from ..cypher.database import Neo4jDatabase
from ..model.extraction.extractor import ExtractorOptions
from .batch_extraction import TaskMapper, extract_batches
from .derived import update_ledger
from .distributed_reading import read_on_cluster
from .executors.process_pool import batch_documents, map_in_processes
from .inputs import IngestInput, build_inputs, read_inputs
from .jobs.queue import JobQueue
from .ledger import Ledger
from .ledger.identifiers import validate_source_name
from .ledger.shards import ShardInbox
from .ledger.source_lookup import find_missing_files
from .readers import ReadOptions
from .readers.files import find_files
from .transaction import IngestReport, IngestTransaction

MAX_SHARD_CHARACTERS = 200_000


def ingest_paths(
    database: Neo4jDatabase,
    paths: Sequence[str | Path],
    options: ReadOptions | None = None,
    *,
    source: str | None = None,
    prune: bool = False,
    **arguments: Any,
) -> IngestReport:
    """Ingest `paths`, which are files, directories or "-", and report the sources under them whose files are missing.

    `prune` removes those sources. The other parameters are as for `ingest_files`. Raise `InputError` if a path
    does not exist, or if `prune` is set and no path is a directory.
    """
    directories = [Path(path).expanduser() for path in paths if str(path) != "-" and Path(path).expanduser().is_dir()]
    if prune and not directories:
        raise InputError("--prune removes the missing files under a directory, but no path is a directory.")
    files = find_files(
        paths, database.settings.data, lambda directory: prune or _is_emptied_directory(database, source, directory)
    )
    return ingest_files(database, files, options, source=source, directories=directories, prune=prune, **arguments)


def ingest_files(
    database: Neo4jDatabase,
    files: Sequence[Path | None],
    options: ReadOptions | None = None,
    *,
    source: str | None = None,
    replace: bool = False,
    **arguments: Any,
) -> IngestReport:
    """Read `files` with `options`, each as its own source or all into the named `source`. None is standard input.

    `replace` lets a file overwrite ids that another input supplied. `arguments` are as for `run_ingest`.
    Raise `InputError` if `source` is not a valid name, or if every file is unreadable or refused.
    """
    if source is not None:
        validate_source_name(source)
    inputs = build_inputs(files, options or ReadOptions(), source, replace)
    return run_ingest(database, inputs, named_source=source, **arguments)


def ingest_documents(
    database: Neo4jDatabase, source: str, documents: Iterable[Document | Skip], **arguments: Any
) -> IngestReport:
    """Add `documents` to the named `source`, replacing those with the same ids. `arguments` are as for `run_ingest`.

    `documents` is iterated with the ledger locked. Raise `InputError` if `source` is not a valid name.
    """
    validate_source_name(source)
    return run_ingest(database, [IngestInput(source, lambda: documents, source)], **arguments)


def run_ingest(
    database: Neo4jDatabase,
    inputs: Sequence[IngestInput],
    *,
    directories: Sequence[Path] = (),
    named_source: str | None = None,
    prune: bool = False,
    workers: int = 1,
    mapper: TaskMapper | None = None,
    inbox_uri: str | None = None,
    labeler: Callable[[Ledger], object] | None = None,
    on_progress: Callable[[IngestReport], object] | None = None,
    on_skip: Callable[[Skip], None] | None = None,
    on_commit: Callable[[IngestReport], None] | None = None,
) -> IngestReport:
    """Ingest `inputs` into `database`. Repeating the call after a failure extracts no finished shard again.

    `directories`, `named_source` and `prune` are as for `IngestTransaction.commit`. Shards are extracted by
    `workers` processes, or by `mapper`, whose tasks also read the files, and write to `inbox_uri`. `labeler` can add
    relations to the new documents before the sync.
    Raise `InputError` if a job or every input is unreadable or refused.
    """
    settings, queue = database.settings, JobQueue(database.settings.data)
    with update_ledger(database) as ledger:
        start_time = time.monotonic()
        earlier_jobs = _find_earlier_jobs(queue, inputs)
        transaction = IngestTransaction(ledger, inputs, on_skip)
        extractor = ExtractorOptions(settings.parser, settings.language_check)
        if mapper:
            inbox = ShardInbox.for_ledger(ledger, inbox_uri)
            batches = read_on_cluster(inputs, extractor, mapper, inbox, MAX_SHARD_CHARACTERS)
        else:
            batches = batch_documents(read_inputs(inputs), MAX_SHARD_CHARACTERS)
            mapper = partial(map_in_processes, workers=workers)
        with closing(extract_batches(ledger, batches, extractor, mapper, inbox_uri)) as extracted_batches:
            for batch in extracted_batches:
                transaction.stage_batch(batch)
                if on_progress:
                    on_progress(transaction.report)
        transaction.commit(directories, named_source, prune)
        for job_id, input_indexes in earlier_jobs.items():
            queue.supersede_documents(job_id, partial(transaction.find_staged_ids, input_indexes))
        transaction.report.elapsed_seconds = time.monotonic() - start_time
        if on_commit:
            on_commit(transaction.report)
        if labeler:
            labeler(ledger)
    return transaction.report


def _find_earlier_jobs(queue: JobQueue, inputs: Sequence[IngestInput]) -> dict[str, Sequence[int]]:
    """Return, for each other unfinished job in `queue`, the indexes of the newer `inputs` of its source, if any."""
    newer_inputs: dict[str, list[int]] = {}
    for index, ingest_input in enumerate(inputs):
        if ingest_input.named_source:
            newer_inputs.setdefault(ingest_input.named_source, []).append(index)
    input_job_ids, earlier_jobs = {ingest_input.job_id for ingest_input in inputs}, {}
    for job_id, source in queue.find_unfinished_jobs(newer_inputs).items() if newer_inputs else ():
        if job_id in input_job_ids:
            newer_inputs[source] = [index for index in newer_inputs[source] if inputs[index].job_id != job_id]
        elif newer_inputs[source]:
            earlier_jobs[job_id] = newer_inputs[source]
    return earlier_jobs


def _is_emptied_directory(database: Neo4jDatabase, source: str | None, directory: Path) -> bool:
    """Return True if `directory`, which has no readable file, had files that are still sources or part of `source`."""
    if not is_data_directory(database.settings.data):
        return False
    with Ledger.open(database.settings.data) as ledger:
        return bool(find_missing_files(ledger, [directory], source))
