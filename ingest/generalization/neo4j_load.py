"""Loads the concepts whose digests differ from those in Neo4j, which makes a run resumable."""

from collections.abc import Callable
from functools import partial

import pyarrow as pa
from tqdm import tqdm

from ...cypher import concept_index
from ...cypher.concept_index import NODE_BATCH_SIZE
from ...cypher.database import Neo4jDatabase
from ...cypher.derived_nodes import PropertyRows
from ..ledger.duckdb_session import DuckDBSession
from .graph_snapshot import SQL_DIRECTORY, count_rows

_MAX_PARTITION_ROWS = 500_000
_HEAD_BATCH_SIZE = 2_000

_NEW_NODES = "FROM expected ANTI JOIN loaded USING (id)"
_CHANGED_NODES = "SELECT expected.* FROM expected JOIN loaded USING (id) WHERE expected.digest <> loaded.digest"


def load_concepts(session: DuckDBSession, database: Neo4jDatabase) -> int:
    """Make the concepts in `database` those of `session`, and return how many were created, updated or deleted."""
    _read_digests(session, database)
    row_count = count_rows(session, "instances") + count_rows(session, "concept_edges")
    partition_count, changed_count = 1 + row_count // _MAX_PARTITION_ROWS, 0
    with tqdm(desc="Loading", total=2 * partition_count, leave=False, unit="part", disable=None, delay=1) as progress:
        for partition in range(partition_count):
            session.run_script("expected_concepts", SQL_DIRECTORY, partition_count=partition_count, partition=partition)
            changed_count += _write_rows(session, _NEW_NODES, partial(concept_index.create_concepts, database))
            update = partial(concept_index.update_nodes, database, "Concept")
            changed_count += _write_rows(session, _CHANGED_NODES, update)
            progress.update()
        for partition in range(partition_count):
            session.run_script("changed_edges", SQL_DIRECTORY, partition=partition)
            _write_rows(session, "FROM changed_edges", partial(concept_index.replace_edges, database), _HEAD_BATCH_SIZE)
            progress.update()
    # Deletion comes last: it removes incoming edges too, which would invalidate the edge digests of their heads.
    obsolete_nodes = "SELECT id FROM loaded ANTI JOIN concepts USING (id) ANTI JOIN variants USING (id)"
    return changed_count + _write_rows(
        session, obsolete_nodes, partial(concept_index.delete_nodes, database, "Concept")
    )


def _read_digests(session: DuckDBSession, database: Neo4jDatabase) -> None:
    session.connection.execute("CREATE OR REPLACE TABLE loaded (id VARCHAR, digest BIGINT, edge_digest BIGINT)")
    for columns in concept_index.read_digests(database, "Concept"):
        session.insert_rows("loaded", pa.table(columns))


def _write_rows(
    session: DuckDBSession, query: str, write: Callable[[PropertyRows], None], batch_size: int = NODE_BATCH_SIZE
) -> int:
    """Call `write` with each batch of the rows of `query`, and return the number of rows."""
    row_count = 0
    for batch in session.stream_batches(query, batch_size):
        write(batch.to_pylist())
        row_count += len(batch)
    return row_count
