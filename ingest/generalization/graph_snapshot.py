"""A copy of the ledger's eventualities and edges, so that indexing does not hold the ledger's lock."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.relation import DISCOURSE_TYPES, RelationType
from ...model.generalization.concepts import SUBORDINATE_TAIL_TYPES
from ...model.generalization.index_directory import IndexDirectory
from ..ledger import Ledger, aggregation
from ..ledger.catalog import LedgerRevision
from ..ledger.duckdb_session import BATCH_ROWS, DuckDBSession, escape_glob_paths

SQL_DIRECTORY = Path(__file__).with_name("sql")

# How much an edge of each type counts when instances and meanings are ranked. Causes are requested most often, and the
# numerous Conjunction edges are the least informative.
_DEFAULT_SALIENCE = 0.3
_SALIENCE = {
    RelationType.REASON: 1.0,
    RelationType.RESULT: 1.0,
    RelationType.PRECEDENCE: 0.6,
    RelationType.SUCCESSION: 0.6,
    RelationType.CONDITION: 0.6,
    RelationType.CONJUNCTION: 0.15,
}

_NODE_SCHEMA = pa.schema(
    dict.fromkeys(("id", "text", "pattern", "structure"), pa.string()) | {"frequency": pa.float64()}
)
_EDGE_SCHEMA = pa.schema(
    dict.fromkeys(("head", "type", "tail", "origin"), pa.string()) | {"weight": pa.float64(), "source": pa.uint64()}
)


@dataclass(frozen=True)
class GraphSnapshot:
    """Temporary files of an index directory, which last as long as its lock is held."""

    node_path: Path
    edge_path: Path
    graph_version: str
    revision: LedgerRevision


def take_snapshot(ledger: Ledger, directory: IndexDirectory) -> GraphSnapshot:
    """Copy the totals of `ledger` into the locked `directory`."""

    def write_table(schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> Path:
        selected_batches = (batch.select(schema.names).cast(schema) for batch in batches)
        return write_temporary_table(directory, schema, selected_batches)

    node_path = write_table(_NODE_SCHEMA, aggregation.stream_eventualities(ledger))
    edge_path = write_table(_EDGE_SCHEMA, _stream_statements(ledger))
    return GraphSnapshot(node_path, edge_path, ledger.graph_version, ledger.get_revision())


def _stream_statements(ledger: Ledger) -> Iterator[pa.RecordBatch]:
    with DuckDBSession.open(ledger) as session:
        aggregation.RangeAggregator(ledger, session, aggregation.LedgerDelta.from_all_sources(ledger))
        session.run_script("statements", SQL_DIRECTORY)
        yield from session.connection.sql("FROM statements").to_arrow_reader(BATCH_ROWS)


@contextmanager
def open_snapshot(snapshot: GraphSnapshot, directory: IndexDirectory) -> Iterator[DuckDBSession]:
    """Yield a session in which `snapshot` is the tables `nodes`, `edges`, `relation_types` and `node_salience`."""
    relation_types = [
        {
            "type": str(relation_type),
            "number": number,
            "is_discourse": relation_type in DISCOURSE_TYPES,
            "salience": _SALIENCE.get(relation_type, _DEFAULT_SALIENCE),
            "tail_may_lead": relation_type in SUBORDINATE_TAIL_TYPES,
        }
        for number, relation_type in enumerate(RelationType)
    ]
    with DuckDBSession.open(directory) as session:
        session.run_script(
            "setup",
            SQL_DIRECTORY,
            salt=snapshot.graph_version.partition("-")[0],
            node_files=escape_glob_paths([snapshot.node_path]),
            edge_files=escape_glob_paths([snapshot.edge_path]),
        )
        session.insert_rows("relation_types", pa.Table.from_pylist(relation_types))
        session.run_script("node_salience", SQL_DIRECTORY)
        yield session


def write_temporary_table(directory: IndexDirectory, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> Path:
    """Write `batches` to a temporary Parquet file of `directory`, and return its path."""
    path = directory.get_temporary_path()
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch)
    return path


def count_rows(session: DuckDBSession, table: str) -> int:
    """Return the number of rows of `table`, a name or a parenthesized query."""
    return session.connection.sql(f"SELECT count(*) FROM {table}").fetchall()[0][0]
