"""Computes the new value of each node and edge that a delta changes.

The stored values are read back from Neo4j and added as further amounts, so an update and a rebuild run the same SQL.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from ...core.errors import AsergraphError, InputError
from ...core.relation import MENTIONED_TYPES, Origin
from ...cypher import writer
from ...cypher.database import Neo4jDatabase
from ...cypher.node import get_share_keys
from ...cypher.schema import RANKED_ID_BOUND
from ..ledger import Ledger
from ..ledger.aggregation import LedgerDelta, RangeAggregator, stream_evidence
from ..ledger.duckdb_session import DuckDBSession
from .chunks import register_functions

SQL_DIRECTORY = Path(__file__).with_name("sql")
READ_BATCH_ROWS = 10_000

# The label of the nodes in each of the views `all_NAME` and `planned_NAME`, by NAME.
ATTACHMENT_LABELS = {
    "documents": "CorpusDocument",
    "chunks": "SentenceChunk",
    "passages": "Passage",
    "relation_mentions": "RelationMention",
    "aliases": "Alias",
}


class LoadPlanner:
    """Plans the load of `delta` in `session`. `database` is None if it holds no eventuality, so nothing is read."""

    def __init__(
        self, ledger: Ledger, session: DuckDBSession, delta: LedgerDelta, database: Neo4jDatabase | None
    ) -> None:
        self.stats_changes: dict[str, Counter[Any]] = defaultdict(Counter)  # by field of the statistics, then by key
        self.changes_graph = False
        self._ledger, self._session, self._database = ledger, session, database
        self._aggregator = RangeAggregator(ledger, session, delta)
        register_functions(session.connection)
        self.run_script(
            "setup",
            mention_types=[str(type) for type in MENTIONED_TYPES],
            share_keys=get_share_keys(),
            origin_suffix_pattern=f"_({'|'.join(Origin)})$",
            ranked_id_bound=RANKED_ID_BOUND,
        )

    def run_script(self, name: str, **variables: Any) -> list[tuple[Any, ...]]:
        """Run sql/`name`.sql with `variables`, and return the rows of its last statement."""
        return self._session.run_script(name, SQL_DIRECTORY, **variables).fetchall()

    def plan_ranges(self) -> Iterator[tuple[str, int]]:
        """Fill the `planned_` tables for one range of ids at a time, and yield each stage's name and range index.

        The stages are "nodes", "attachments" and "edges". Raise `InputError` if a user's node has one of the ids,
        and `AsergraphError` if the database lacks something that the delta removes.
        """
        aggregator = self._aggregator
        key_columns = {"mentions": "id", "relations": "head", "incoming_relations": "tail"}
        aggregator.partition_views(**key_columns)
        for range_index in aggregator.ranges:
            aggregator.select_range(range_index, *key_columns)
            self._plan_nodes()
            yield "nodes", range_index
        yield from self.plan_attachments()
        for range_index in aggregator.ranges:
            aggregator.select_range(range_index, "relations")
            self._plan_edges()
            yield "edges", range_index

    def plan_attachments(self) -> Iterator[tuple[str, int]]:
        """As `plan_ranges`, for the stage "attachments" alone."""
        self._aggregator.partition_views(**dict.fromkeys(ATTACHMENT_LABELS, "id"))
        for range_index in self._aggregator.ranges:
            self._aggregator.select_range(range_index, *ATTACHMENT_LABELS)
            self.run_script("plan_attachments")
            yield "attachments", range_index

    def _plan_nodes(self) -> None:
        self._session.run_script("count_mentions")
        self.run_script("count_node_sums")
        if self._database:
            for batch in self._session.stream_batches("SELECT DISTINCT id FROM node_amounts", READ_BATCH_ROWS):
                records = writer.read_nodes(self._database, batch["id"].to_pylist())
                if conflicting_ids := [record["id"] for record in records if not record["owned"]]:
                    raise InputError(
                        f"The database has an :Eventuality with the id {conflicting_ids[0]} that asergraph did not "
                        "create.\nDelete or relabel it and run the command again, or use another database."
                    )
                self._session.insert_tuples("old_nodes", records)
            self._add_stored_amounts("add_old_nodes")
        self._session.run_script("build_nodes")
        self._record_stats_changes(self.run_script("plan_nodes"))

    def _plan_edges(self) -> None:
        self.run_script("count_relations")
        if self._database:
            for batch in self._session.stream_batches("FROM possibly_stored_edges", READ_BATCH_ROWS):
                for type in batch["type"].unique().to_pylist():
                    endpoints = batch.filter(pc.field("type") == type).drop_columns("type").to_pylist()
                    self._session.insert_tuples("old_edges", writer.read_edges(self._database, type, endpoints))
        self._add_stored_amounts("add_old_edges")
        if edges_to_refill := self._session.connection.sql("FROM edges_to_refill").to_arrow_table():
            for batch in stream_evidence(self._ledger, edges_to_refill):
                self._session.insert_rows("refilled_evidence", batch)
        self._session.run_script("build_evidence")
        self._record_stats_changes(self.run_script("plan_edges"))

    def _add_stored_amounts(self, script: str) -> None:
        """Run `script`, which returns a row if any resulting amount is negative."""
        if self.run_script(script):
            raise AsergraphError("The database lacks nodes or edges that were loaded earlier. Run `asergraph rebuild`.")

    def _record_stats_changes(self, rows: list[tuple[Any, ...]]) -> None:
        self.changes_graph |= bool(rows)
        for field, key, change in rows:
            self.stats_changes[field][int(key) if field == "frequency_curve" else key] += change
