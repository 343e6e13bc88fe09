"""Reads, decompresses and hashes input files in a cluster's tasks, which store the text in the inbox."""

import logging
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, chdir, closing, contextmanager
from dataclasses import replace
from functools import partial
from logging.handlers import BufferingHandler
from pathlib import Path
from sys import maxsize
from typing import NamedTuple

from ..core.document import Document, Skip
from ..model.extraction.extractor import ExtractorOptions
from .batch_extraction import TaskMapper
from .executors.process_pool import batch_documents
from .inputs import IngestInput, read_inputs
from .ledger.shards import ShardInbox
from .shard_task import compute_part_key, get_extractor_name
from .stored_batches import InboxObject, StoredBatch

MIN_TASK_BYTES = 4 * 2**20  # smaller files share a task, and so also shards

log = logging.getLogger(__name__)

type _FileVersion = tuple[int, int]  # the size and the modification time


class _ReadTask(NamedTuple):
    """Consecutive input files, as the coordinator sees them."""

    inputs: list[IngestInput]
    versions: list[_FileVersion | None]
    working_directory: Path
    extractor_name: str


class _ReadResult(NamedTuple):
    batches: list[InboxObject]  # each is a `StoredBatch`
    warnings: list[str]


def read_on_cluster(
    inputs: Sequence[IngestInput], options: ExtractorOptions, mapper: TaskMapper, inbox: ShardInbox, batch_size: int
) -> Generator[StoredBatch | list[Document | Skip]]:
    """Yield the items of `read_inputs(inputs)` in batches of `batch_size` characters, with keys under `options`.

    Files are read by the tasks of `mapper`, into `inbox`. Streams, and files that a task cannot see, are read here.
    """
    pending_groups: deque[list[IngestInput]] = deque()
    extractor_name = get_extractor_name(options, has_trees=False)

    def generate_tasks() -> Iterator[_ReadTask | None]:
        for group in _group_inputs(inputs):
            pending_groups.append(group)
            versions = list(map(_get_file_version, group))
            yield _ReadTask(group, versions, Path.cwd(), extractor_name) if all(versions) else None

    with closing(mapper(partial(_read_files, options, inbox, batch_size), generate_tasks())) as results:
        for result in results:
            group = pending_groups.popleft()
            if result is None:
                yield from batch_documents(read_inputs(group), batch_size)
                continue
            for warning in result.warnings:
                log.warning("%s", warning)
            for reference in result.batches:
                batch = reference.read(inbox)
                reference.delete(inbox)
                yield batch


def _group_inputs(inputs: Sequence[IngestInput]) -> Iterator[list[IngestInput]]:
    group, byte_count = [], 0
    for ingest_input in inputs:
        version = _get_file_version(ingest_input)
        if group and not version:
            yield group
            group = []
        group.append(ingest_input)
        byte_count += version[0] if version else MIN_TASK_BYTES
        if byte_count >= MIN_TASK_BYTES:
            yield group
            group, byte_count = [], 0
    if group:
        yield group


def _get_file_version(ingest_input: IngestInput) -> _FileVersion | None:
    """Return None if `ingest_input` is a stream, or a file that this process cannot open."""
    if not ingest_input.file:
        return None
    try:
        status = ingest_input.file.path.stat()
        ingest_input.file.path.open("rb").close()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _read_files(
    options: ExtractorOptions, inbox: ShardInbox, batch_size: int, task: _ReadTask | None
) -> _ReadResult | None:
    """Store the batches of `task` in `inbox`. Return None if this machine lacks the coordinator's files or rules."""
    if task is None or task.extractor_name != get_extractor_name(options, has_trees=False):
        return None
    with ExitStack() as stack:
        if task.working_directory.is_dir():
            stack.enter_context(chdir(task.working_directory))  # messages show the paths as the user gave them
        if list(map(_get_file_version, task.inputs)) != task.versions:
            return None
        records = stack.enter_context(_capture_log_records())
        is_named = any(ingest_input.named_source for ingest_input in task.inputs)
        batches = batch_documents(read_inputs(task.inputs), batch_size)
        references = [_store_batch(options, inbox, items, is_named) for items in batches]
        return _ReadResult(references, [record.getMessage() for record in records])


def _store_batch(
    options: ExtractorOptions, inbox: ShardInbox, items: list[Document | Skip], is_named: bool
) -> InboxObject:
    """In a named source, a document without an id is identified by its text, so the coordinator needs that."""
    keys = [compute_part_key(options, item) if isinstance(item, Document) else None for item in items]
    outlines = [
        replace(item, text=item.text if is_named and item.id is None else "", sentences=None)
        if isinstance(item, Document)
        else item
        for item in items
    ]
    return InboxObject.write(inbox, StoredBatch(outlines, keys, InboxObject.write(inbox, items)))


@contextmanager
def _capture_log_records() -> Iterator[list[logging.LogRecord]]:
    handler, logger = BufferingHandler(maxsize), logging.getLogger("asergraph")
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)
