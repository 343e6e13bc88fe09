"""The sync checkpoint: the :AsergraphLedger node, which records whose graph this is and how much of it is loaded."""

import math
import time
from typing import Any, NamedTuple

from neo4j import Record

from ..core.errors import InputError
from .database import Neo4jDatabase
from .query_loader import load_query

GRAPH_FORMAT = 2

# During a load, a position is "PLAN_ID:APPLIED_ROW_COUNT". The separator alone is the position of an unloaded graph.
PROGRESS_SEPARATOR = ":"

# Readers cache "not loading" for this long, so a writer waits this long between setting `loading` and its first change.
STATUS_CACHE_SECONDS = 0.05


class SyncCheckpoint(NamedTuple):
    """The properties of the checkpoint node, without its statistics."""

    ledger_id: str
    position: str
    format: int = GRAPH_FORMAT
    loading: bool = True  # a command is changing the ledger or the graph, or was killed while doing so

    @property
    def plan_id(self) -> str:
        """The id of the last plan that was applied, wholly or in part."""
        return self.position.partition(PROGRESS_SEPARATOR)[0]


class LoadStatus(NamedTuple):
    """What a reader needs to know of the checkpoint."""

    loading: bool
    position: str
    format: int = GRAPH_FORMAT


class LoadMonitor:
    """Tells a reader of `database` whether its queries overlapped a load. Thread-safe."""

    def __init__(self, database: Neo4jDatabase) -> None:
        self._database = database
        self._cache = (-math.inf, LoadStatus(False, ""))  # an expiry time and a status

    def get_status(self) -> LoadStatus:
        """Return the current status. An idle graph costs at most one query every `STATUS_CACHE_SECONDS`."""
        now = time.monotonic()
        expiry, status = self._cache
        if now >= expiry:
            checkpoint = read_checkpoint(self._database)
            status = LoadStatus(False, "")
            if checkpoint:
                status = LoadStatus(checkpoint.loading, checkpoint.position, checkpoint.format)
            self._cache = (now if status.loading else now + STATUS_CACHE_SECONDS, status)
        return status

    def has_load_since(self, earlier: LoadStatus) -> bool:
        """Return True if a load was unfinished at any time since `get_status` returned `earlier`."""
        return earlier.loading or self.get_status() != earlier


def parse_checkpoint(record: Record) -> SyncCheckpoint:
    """Convert a query's `record`. Raise `InputError` if its format is newer than `GRAPH_FORMAT`."""
    if record["format"] > GRAPH_FORMAT:
        raise InputError(
            f"The graph in this database has format {record['format']}, and this version reads up to {GRAPH_FORMAT}. "
            "Upgrade asergraph."
        )
    loading = record["loading"] or PROGRESS_SEPARATOR in record["position"]  # format 1 has no `loading` property
    return SyncCheckpoint(record["ledger_id"], record["position"], record["format"], loading)


def read_checkpoint(database: Neo4jDatabase) -> SyncCheckpoint | None:
    """Return the checkpoint in `database`, or None if no ledger has claimed it. Raises as `parse_checkpoint`."""
    records = database.read(load_query("provenance/read_checkpoint"), with_stats=False)
    return parse_checkpoint(records[0]) if records else None


def lock_checkpoint(database: Neo4jDatabase) -> SyncCheckpoint | None:
    """As `read_checkpoint`, but in a write transaction, which follows every earlier commit to `database`."""
    records = database.write(load_query("load/lock_checkpoint"))
    return parse_checkpoint(records[0]) if records else None


def claim_database(database: Neo4jDatabase, ledger_id: str, force: bool = False) -> SyncCheckpoint:
    """Reset the checkpoint to an unloaded graph of `ledger_id`, with `loading` set, and return it.

    Raise `InputError` if `database` belongs to another ledger, unless `force`.
    """
    checkpoint = SyncCheckpoint(ledger_id, PROGRESS_SEPARATOR)
    if not database.write(load_query("load/claim_database"), force=force, **checkpoint._asdict()):
        raise InputError("Another data directory has just started to use this database.")
    return checkpoint


def release_database(database: Neo4jDatabase, ledger_id: str) -> None:
    """Delete the checkpoint of `ledger_id`, so that any ledger can claim `database`."""
    database.write(load_query("load/release_database"), ledger_id=ledger_id)


def update_checkpoint(database: Neo4jDatabase, ledger_id: str, **properties: Any) -> None:
    """Set `properties` on the checkpoint in `database`, if it is that of `ledger_id`."""
    database.write(load_query("load/update_checkpoint"), ledger_id=ledger_id, properties=properties)
