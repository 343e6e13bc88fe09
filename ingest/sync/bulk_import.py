"""Writes the whole graph as CSV files for `neo4j-admin database import`, which is much faster than transactions."""

import csv
import json
import logging
from pathlib import Path

from ...cypher import writer
from ...cypher.checkpoint import GRAPH_FORMAT
from ...cypher.database import Neo4jDatabase
from ..ledger import Ledger
from ..ledger.aggregation import LedgerDelta
from ..ledger.duckdb_session import DuckDBSession
from .plan import LoadPlanner
from .state import SyncState, build_planned_state

MAX_READ_BUFFER_MIB = 16  # a row must fit in the buffer, and the importer allocates several for each file

# The importer's option for the files named TABLE-NNNN.csv.
_TABLE_OPTIONS = {
    "eventualities": "--nodes=Eventuality:Asergraph",
    "passages": "--nodes=Passage:Asergraph",
    "documents": "--nodes=CorpusDocument:Asergraph",
    "chunks": "--nodes=SentenceChunk:Asergraph",
    "relation-mentions": "--nodes=RelationMention:Asergraph",
    "aliases": "--nodes=Alias:Asergraph",
    "ledger": "--nodes=AsergraphLedger:Asergraph",
    "edges": "--relationships",
}

log = logging.getLogger(__name__)


def write_importer_files(ledger: Ledger, directory: Path) -> SyncState:
    """Write the CSV files for the whole of `ledger` into `directory`, and return the state that they describe."""
    log.info("Aggregating the ledger.")
    directory.mkdir(parents=True, exist_ok=True)
    with DuckDBSession.open(ledger) as session:
        planner = LoadPlanner(ledger, session, LedgerDelta.from_all_sources(ledger), None)
        for stage, range_index in planner.plan_ranges():
            planner.run_script(f"write_{stage}_csv", directory=directory, suffix=f"-{range_index:04}.csv")
        state = build_planned_state(ledger, planner, None)
    _write_checkpoint_file(ledger, state, directory)
    return state


def run_importer(database: Neo4jDatabase, directory: Path) -> None:
    """Replace the store of the local server of `database` with the files in `directory`, keeping its indexes."""
    log.info("Loading Neo4j with its offline importer.")
    schema = writer.read_schema(database)
    database.import_store(*_build_arguments(directory), working_directory=directory)
    writer.restore_schema(database, schema)


def export_importer_files(ledger: Ledger, directory: Path) -> list[str]:
    """Write the CSV files for another server into `directory`, and return the importer's arguments, to be run there.

    If `ledger` has no unloaded changes, it can continue with the imported graph.
    """
    write_importer_files(ledger, directory)
    loaded = ledger.get_state("loaded")
    if loaded and not LedgerDelta.from_journal(ledger, loaded["imports"]).estimated_row_count:
        _write_checkpoint_file(ledger, loaded, directory)
    return _build_arguments(directory)


def _write_checkpoint_file(ledger: Ledger, state: SyncState, directory: Path) -> None:
    header = ["only:boolean", "ledger", "format:long", "position", "stats"]
    row = ["true", ledger.get_state("id"), GRAPH_FORMAT, state["position"], json.dumps(state["stats"])]
    with (directory / "ledger-0000.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, row])


def _build_arguments(directory: Path) -> list[str]:
    """Return the arguments of `neo4j-admin database import full`, to be run in `directory`.

    Paths are relative because the importer splits them at commas. It also requires a directory part.
    """
    file_options = [
        f"{option}=./{path.name}"
        for table, option in _TABLE_OPTIONS.items()
        for path in sorted(directory.glob(f"{table}-*.csv"))
    ]
    largest_file_mib = max(path.stat().st_size for path in directory.glob("*.csv")) >> 20
    buffer_mib = min(2 * (largest_file_mib + 1), MAX_READ_BUFFER_MIB)
    return ["--multiline-fields=true", f"--read-buffer-size={buffer_mib}m", *file_options]
