"""Migrates a format 1 graph to format 2 in place. Each step is idempotent, and the format is recorded last."""

import logging
from dataclasses import replace

import pyarrow as pa

from ...core.relation import RelationType
from ...cypher import writer
from ...cypher.checkpoint import GRAPH_FORMAT, SyncCheckpoint, update_checkpoint
from ...cypher.database import Neo4jDatabase
from ...cypher.node import get_weight_keys
from ...cypher.query_loader import load_query
from ...cypher.schema import RANKED_ID_BOUND
from ..ledger import Ledger, aggregation
from ..ledger.duckdb_session import DuckDBSession
from .plan import LoadPlanner
from .transactional_load import read_batches, write_plan

MAX_UPDATE_ROWS = 10  # each row may hold a full list of citations

log = logging.getLogger(__name__)


def convert_properties(database: Neo4jDatabase) -> None:
    """Rewrite the properties whose encoding changed. It must run before a load reads any edge."""
    log.info("Migrating the graph to format %d.", GRAPH_FORMAT)
    for name in ("convert_tallies", "remove_retired_names", "rank_edges"):
        query = load_query(f"migration/{name}")
        database.write(query, timeout=writer.SCAN_TIMEOUT_SECONDS, bound=RANKED_ID_BOUND, weight_keys=get_weight_keys())


def finish_migration(ledger: Ledger, database: Neo4jDatabase, checkpoint: SyncCheckpoint) -> None:
    """Add what format 1 did not store from `ledger`, whose changes `database` must all have, and record the format."""
    _merge_attachments(ledger, database, checkpoint)
    if ledger.sources.count_documents_by_extractor() and (edges := _find_truncated_edges(database)):
        for batch in aggregation.stream_evidence(ledger, edges):
            for offset in range(0, len(batch), MAX_UPDATE_ROWS):
                updates = [_build_update(**row) for row in batch.slice(offset, MAX_UPDATE_ROWS).to_pylist()]
                writer.commit_batches(database, checkpoint, checkpoint.position, updates)
    update_checkpoint(database, checkpoint.ledger_id, format=GRAPH_FORMAT)


def _merge_attachments(ledger: Ledger, database: Neo4jDatabase, checkpoint: SyncCheckpoint) -> None:
    """Create the documents, chunks and relation mentions, and link each passage to its document."""
    with DuckDBSession.open(ledger) as session:
        delta = replace(aggregation.LedgerDelta.from_all_sources(ledger), import_signs={})
        planner, directory = LoadPlanner(ledger, session, delta, None), session.directory / "plan"
        write_plan(planner, planner.plan_attachments(), directory)
        for batch in read_batches([("merge_attachments", path) for path in sorted(directory.glob("*/*/*"))]):
            writer.commit_batches(database, checkpoint, checkpoint.position, [batch])


def _find_truncated_edges(database: Neo4jDatabase) -> pa.Table:
    query = load_query("migration/find_truncated_edges", types=tuple(RelationType))
    schema = pa.schema(dict.fromkeys(["head", "type", "tail"], pa.string()))
    tables = []
    for prefix in "0123456789abcdef":
        parameters = {"prefix": prefix, "max_citations": aggregation.MAX_CITATIONS}
        records = database.read(query, timeout=writer.SCAN_TIMEOUT_SECONDS, **parameters)
        tables.append(pa.Table.from_pylist([record.data() for record in records], schema))
    return pa.concat_tables(tables)


def _build_update(head: str, type: str, tail: str, **properties: object) -> writer.WriteBatch:
    return writer.WriteBatch("update_edges", type, [{"head": head, "tail": tail, "properties": properties}])
