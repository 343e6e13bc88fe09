"""The task that a worker process or a Ray node runs: extract parts of documents and write them as one shard."""

from functools import cache

import orjson

from ..core.document import Document
from ..core.errors import AsergraphError
from ..core.sentence import Sentence
from ..model.extraction.extractor import ExtractorOptions, get_shared_extractor
from .ledger.identifiers import create_hasher
from .ledger.shards import ShardInbox, ShardRow, build_shard_row
from .stored_batches import StoredTask

CONLLU_PARSER_NAME = "CoNLL-U"  # stands for the parser in the extractor name of input that has trees

type ShardTask = dict[str, Document]  # parts by key


@cache
def get_extractor_name(options: ExtractorOptions, has_trees: bool) -> str:
    """Return the identifier of `options` and the rules. With `has_trees`, the parser is not loaded."""
    return options.format_name(CONLLU_PARSER_NAME) if has_trees else get_shared_extractor(*options).name


def compute_part_key(options: ExtractorOptions, part: Document) -> str:
    """Return a hash of everything that determines the extraction of `part` with `options`."""
    hasher = create_hasher(get_extractor_name(options, part.sentences is not None), len(part.text))
    hasher.update(part.text.encode())
    hasher.update(_encode_trees(part) or b"")
    return hasher.hexdigest()


def extract_shard(options: ExtractorOptions, inbox: ShardInbox, task: ShardTask | StoredTask) -> str | None:
    """Extract `task` with `options`, write the shard to `inbox` and return its name, or None for an empty task.

    The call is idempotent. Raise `AsergraphError` if this process has another extractor than the coordinator.
    """
    if isinstance(task, StoredTask):
        items = task.complete_items.read(inbox) if task.indexes else []
        task = {key: items[index] for key, index in task.indexes.items()}
    if not task:
        return None
    first_key, first_part = next(iter(task.items()))
    if compute_part_key(options, first_part) != first_key:
        raise AsergraphError(
            f"Worker extractor {get_extractor_name(options, first_part.sentences is not None)!r} differs from the "
            "coordinator's. Install the same version of asergraph on every node."
        )
    extractions = get_shared_extractor(*options).extract(list(task.values()))
    rows = [
        build_shard_row(key, get_extractor_name(options, part.sentences is not None), part.text, extraction)
        | {"parse": _encode_trees(part)}
        for (key, part), extraction in zip(task.items(), extractions, strict=True)
    ]
    return inbox.write_shard(rows)


def decode_part(row: ShardRow) -> Document:
    """Return the part from which `row` was extracted, with the part's key as its id."""
    sentences = [Sentence(**fields) for fields in orjson.loads(row["parse"])] if row["parse"] else None
    return Document(row["part"], row["text"], sentences=sentences)


def _encode_trees(part: Document) -> bytes | None:
    return None if part.sentences is None else orjson.dumps(part.sentences)
