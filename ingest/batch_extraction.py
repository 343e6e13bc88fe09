"""Extracts the parts that the ledger does not have yet, in parallel, and commits their shards."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from ..core.document import Document, Skip
from ..model.extraction.extractor import ExtractorOptions
from .ledger import Ledger
from .ledger.garbage_collection import record_inbox_use
from .ledger.shards import ShardInbox
from .shard_task import ShardTask, compute_part_key, extract_shard
from .stored_batches import InboxObject, StoredBatch, StoredTask

# Applies a function to each task and yields the results in order.
type TaskMapper = Callable[[Callable[[Any], Any], Iterable[Any]], Generator[Any]]


class KeyedPart(NamedTuple):
    """A part whose extraction is in the ledger."""

    part: Document
    key: str
    is_new: bool  # False if the ledger or an earlier part already had the key


def extract_batches(
    ledger: Ledger,
    batches: Iterable[list[Document | Skip] | StoredBatch],
    options: ExtractorOptions,
    mapper: TaskMapper,
    inbox_uri: str | None = None,
) -> Generator[list[KeyedPart | Skip]]:
    """Yield each of `batches`, in order, once `ledger` has the extraction of all its parts with `options`.

    `mapper` runs the tasks, which write to `inbox_uri` or else into the ledger's directory. Shards that an interrupted
    call left there are committed first, so their parts are not extracted again. Stored batches are deleted.
    """
    inbox = ShardInbox.for_ledger(ledger, inbox_uri)
    if inbox_uri:
        record_inbox_use(ledger, inbox_uri, is_in_use=True)
    inbox.recover_pending_shards(ledger)
    pending_batches: deque[tuple[list[KeyedPart | Skip], InboxObject | None]] = deque()
    pending_keys: set[str] = set()

    def assign_key(item: Document | Skip, known_key: str | None = None) -> KeyedPart | Skip:
        if isinstance(item, Skip):
            return item
        key = known_key or compute_part_key(options, item)
        is_new = key not in pending_keys and not ledger.has_part(key)
        if is_new:
            pending_keys.add(key)
        return KeyedPart(item, key, is_new)

    def generate_tasks() -> Iterator[ShardTask | StoredTask]:
        for batch in batches:
            if isinstance(batch, StoredBatch):
                items = list(map(assign_key, batch.items, batch.keys, strict=True))
                pending_batches.append((items, batch.complete_items))
                yield StoredTask(batch.complete_items, {part.key: index for index, part in _find_new_parts(items)})
            else:
                items = list(map(assign_key, batch))
                pending_batches.append((items, None))
                yield {part.key: part.part for _, part in _find_new_parts(items)}

    with closing(mapper(partial(extract_shard, options, inbox), generate_tasks())) as shards:
        for shard in shards:
            if shard:
                inbox.commit_shard(ledger, shard)
            items, complete_items = pending_batches.popleft()
            pending_keys.difference_update(part.key for _, part in _find_new_parts(items))
            if complete_items:
                if any(_needs_line_numbers(ledger, item) for item in items):
                    items = list(map(_restore_part, items, complete_items.read(inbox), strict=True))
                complete_items.delete(inbox)
            yield items
    inbox.recover_pending_shards(ledger)  # deletes the batches of tasks that were retried
    if inbox_uri:
        record_inbox_use(ledger, inbox_uri, is_in_use=False)


def _find_new_parts(items: list[KeyedPart | Skip]) -> list[tuple[int, KeyedPart]]:
    return [(index, item) for index, item in enumerate(items) if isinstance(item, KeyedPart) and item.is_new]


def _needs_line_numbers(ledger: Ledger, item: KeyedPart | Skip) -> bool:
    """Return True if `item` has skipped passages, whose input lines follow from its text."""
    return isinstance(item, KeyedPart) and item.part.spans_lines and bool(ledger.get_part_summary(item.key).skipped)


def _restore_part(item: KeyedPart | Skip, complete_item: Document | Skip) -> KeyedPart | Skip:
    return item._replace(part=complete_item) if isinstance(item, KeyedPart) else item
