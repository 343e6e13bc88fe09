"""The queries of a load: batched writes, the reads that plan them, and the wipe that precedes a full load."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from neo4j import Record

from ..core.errors import AsergraphError
from ..core.relation import RelationType
from .checkpoint import SyncCheckpoint
from .database import Neo4jDatabase, WriteTransaction
from .errors import TransactionConflictError
from .node import get_share_keys, get_sum_keys, get_weight_keys
from .query_loader import load_query

SCAN_TIMEOUT_SECONDS = 24 * 3600
MAX_COMMIT_ATTEMPTS = 5
MIN_ROWS_FOR_TYPED_QUERY = 50  # smaller batches share one query text, since planning costs more than running them

OWNED_LABELS = [
    "Eventuality",
    "CorpusDocument",
    "SentenceChunk",
    "Passage",
    "RelationMention",
    "Alias",
    "Concept",
    "Meaning",
    "Predicate",
]

_ALL_TYPES = tuple(RelationType)
_SUM_KEYS = get_sum_keys("out", _ALL_TYPES) + get_sum_keys("in", _ALL_TYPES)
_OWNERSHIP = {"owned_labels": OWNED_LABELS, "relation_types": list(_ALL_TYPES), "weight_keys": get_weight_keys()}

# The files of queries/load that make up each action that needs more than the file of its own name.
_FRAGMENTS = {
    "read_edges": ("match_edges", "read_edges"),
    "update_edges": ("match_edges", "update_edges"),
    "delete_edges": ("match_edges", "delete_edges"),
    "delete_nodes": ("delete_nodes", "retire_or_delete"),
    "find_user_edge": ("match_all_edges", "find_user_edge"),
    "wipe_edges": ("match_all_edges", "wipe_edges"),
    "wipe_nodes": ("wipe_nodes", "retire_or_delete", "in_transactions"),
}


class WriteBatch(NamedTuple):
    """The rows for one query."""

    action: str  # a file of queries/load
    type: str  # a node label or a relationship type
    rows: list[dict[str, Any]]


def commit_batches(
    database: Neo4jDatabase,
    checkpoint: SyncCheckpoint,
    position: str,
    batches: Sequence[WriteBatch],
    stats: str | None = None,
    wait_for_checkpoint: Callable[[], object] | None = None,
) -> None:
    """Write `batches` and advance `checkpoint` to `position` in one transaction, so that each is applied once.

    `stats` is JSON that replaces the stored statistics. With `wait_for_checkpoint`, the batches are written first, and
    that call returns once another transaction has committed `checkpoint`. Raise `AsergraphError` if it has moved.
    """
    advance = {"ledger_id": checkpoint.ledger_id, "old_position": checkpoint.position, "new_position": position}

    def advance_checkpoint(transaction: WriteTransaction) -> None:
        if not transaction.run(load_query("load/advance_checkpoint"), stats=stats, **advance):
            raise AsergraphError("The sync checkpoint changed during the load. Run `asergraph rebuild`.")

    for attempt in range(1, MAX_COMMIT_ATTEMPTS + 1):
        try:
            with database.transaction() as transaction:
                if not wait_for_checkpoint:
                    advance_checkpoint(transaction)
                for batch in batches:
                    transaction.run(_build_batch_query(batch), type=batch.type, rows=batch.rows, **_OWNERSHIP)
                if wait_for_checkpoint:
                    wait_for_checkpoint()
                    advance_checkpoint(transaction)
            return
        except TransactionConflictError:
            if attempt == MAX_COMMIT_ATTEMPTS:
                raise


def wipe_graph(database: Neo4jDatabase) -> None:
    """Delete everything that asergraph created in `database` but the checkpoint. A user's nodes and edges remain."""
    for action in ("wipe_metadata", "wipe_edges", "wipe_nodes"):
        database.write(_build_query(action), timeout=SCAN_TIMEOUT_SECONDS, **_OWNERSHIP)


def has_eventualities(database: Neo4jDatabase) -> bool:
    """Return True if `database` has any eventuality, including a user's or a retired one."""
    return database.read(_build_query("has_eventualities"), timeout=SCAN_TIMEOUT_SECONDS)[0][0]


def has_user_data(database: Neo4jDatabase) -> bool:
    """Return True if `database` has a node, an edge or a label that asergraph did not create."""
    return any(
        database.read(_build_query(action), timeout=SCAN_TIMEOUT_SECONDS, **_OWNERSHIP)
        for action in ("find_user_node", "find_user_edge")
    )


def read_schema(database: Neo4jDatabase) -> dict[str, str]:
    """Return the statement that creates each index and constraint of `database`, by name."""
    actions = ("list_constraints", "list_indexes")
    return {name: statement for action in actions for name, statement in database.read(_build_query(action))}


def restore_schema(database: Neo4jDatabase, schema: dict[str, str]) -> None:
    """Create the indexes and constraints of `schema`, a result of `read_schema`, that `database` lacks."""
    for name in schema.keys() - read_schema(database).keys():
        database.write(schema[name])


def read_nodes(database: Neo4jDatabase, ids: Iterable[str]) -> list[Record]:
    """Return the stored state of the eventualities, active or retired, that have one of `ids`."""
    return database.read(_build_query("read_nodes"), timeout=SCAN_TIMEOUT_SECONDS, ids=list(ids), sum_keys=_SUM_KEYS)


def read_edges(database: Neo4jDatabase, type: str, endpoints: list[dict[str, str]]) -> list[Record]:
    """Return the stored state of the edges of `type` between `endpoints`, which are maps of `head` and `tail` ids."""
    query = _build_batch_query(WriteBatch("read_edges", type, endpoints))
    parameters = {"type": type, "rows": endpoints, "share_keys": get_share_keys(), **_OWNERSHIP}
    return database.read(query, timeout=SCAN_TIMEOUT_SECONDS, **parameters)


def _build_batch_query(batch: WriteBatch) -> str:
    is_small_edge_batch = batch.type in _ALL_TYPES and len(batch.rows) < MIN_ROWS_FOR_TYPED_QUERY
    return _build_query(batch.action, type=_ALL_TYPES if is_small_edge_batch else batch.type)


def _build_query(action: str, **names: str | tuple[str, ...]) -> str:
    return "".join(load_query(f"load/{fragment}", **names) for fragment in _FRAGMENTS.get(action, (action,)))
