"""Orders the steps of a load so that the next command can finish one that was killed at any point.

In the catalog, `loaded` is the state that Neo4j holds, or None if it needs a full load, and `pending` is the target of
a planned load. The checkpoint in Neo4j records how much of that plan is applied. Its `loading` flag is set before the
ledger changes and cleared after Neo4j has every change, so readers are told of an unfinished load.
"""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ...core.atomic_files import delete_path, rename_atomically
from ...core.errors import AsergraphError, InputError, NotFoundError
from ...cypher import writer
from ...cypher.checkpoint import (
    GRAPH_FORMAT,
    STATUS_CACHE_SECONDS,
    SyncCheckpoint,
    claim_database,
    lock_checkpoint,
    read_checkpoint,
    release_database,
    update_checkpoint,
)
from ...cypher.database import Neo4jDatabase
from ..ledger import Ledger, LedgerBusyError
from ..ledger.aggregation import LedgerDelta
from ..ledger.catalog import LEDGER_DIRECTORY
from ..ledger.duckdb_session import DuckDBSession
from ..ledger.garbage_collection import collect_abandoned_parts, collect_garbage
from . import bulk_import, migration, transactional_load
from .plan import LoadPlanner
from .state import SyncState, build_planned_state, compute_source_stats

MIN_BULK_IMPORT_ROWS = 150_000  # fewer rows load in transactions sooner than the server restarts

log = logging.getLogger(__name__)


@contextmanager
def modify_ledger(database: Neo4jDatabase, create: bool = True) -> Iterator[Ledger]:
    """Yield the locked ledger of the data directory, then load its changes into `database`.

    With `create`, a missing ledger is created. Raise `InputError` if `database` holds another ledger's graph, or a
    state of this one that it cannot continue from.
    """
    with Ledger.open(database.settings.data, create) as ledger:
        checkpoint = _lock_matching_checkpoint(ledger, database)
        ready_time = _set_loading(ledger, database, checkpoint)
        revision = _get_revision(ledger)
        try:
            yield ledger
        except BaseException as error:
            with suppress(AsergraphError):  # `loading` then stays set, and the block's own error is reported
                if not (checkpoint and checkpoint.loading) and _get_revision(ledger) == revision:
                    _undo_set_loading(ledger, database, checkpoint)
                elif isinstance(error, InputError | NotFoundError):
                    _synchronize_graph(ledger, database, ready_time)
            raise
        _synchronize_graph(ledger, database, ready_time)


def finish_abandoned_load(database: Neo4jDatabase) -> bool:
    """Finish the load of a killed command, or migrate an older graph, and return True if there was one.

    Return False at once if another command holds the ledger's lock, or if the data directory has no ledger.
    """
    checkpoint = read_checkpoint(database)
    is_current = not checkpoint or (not checkpoint.loading and checkpoint.format == GRAPH_FORMAT)
    if is_current or not (database.settings.data / LEDGER_DIRECTORY).is_dir():
        return False
    try:
        with Ledger.open(database.settings.data, wait=False) as ledger:
            ready_time = _set_loading(ledger, database, _lock_matching_checkpoint(ledger, database))
            _synchronize_graph(ledger, database, ready_time)
    except LedgerBusyError:
        return False
    return True


def rebuild_graph(database: Neo4jDatabase, force: bool = False, purge: bool = False) -> None:
    """Load the whole ledger into `database` again. A user's own nodes and edges remain.

    With `purge`, the local server gets a new store, whose files hold no removed text. Raise `InputError` if that is
    not possible, or if `database` holds another ledger's graph and `force` is not set.
    """
    with Ledger.open(database.settings.data) as ledger:
        checkpoint = lock_checkpoint(database)
        if not force:
            _check_ledger_id(ledger, checkpoint)
        if purge:
            _check_purge_is_possible(database)
        is_own = checkpoint and checkpoint.ledger_id == ledger.get_state("id")
        ready_time = _set_loading(ledger, database, checkpoint if is_own else None, force)
        with ledger.transaction():
            ledger.set_state("loaded", None)
            ledger.set_state("pending", None)
        _synchronize_graph(ledger, database, ready_time, purge)
        collect_abandoned_parts(ledger)


def _check_purge_is_possible(database: Neo4jDatabase) -> None:
    if not database.local_server:
        raise InputError(
            "--purge replaces the store of the local Neo4j, but ASERGRAPH_NEO4J_URI is set.\n"
            "On your own server, drop and create the database, then run `asergraph rebuild`."
        )
    if writer.has_user_data(database):
        raise InputError(
            "--purge replaces the whole store, which has nodes, edges or labels that asergraph did not create.\n"
            "Save and delete those, then run the command again."
        )


def _check_ledger_id(ledger: Ledger, checkpoint: SyncCheckpoint | None) -> None:
    if checkpoint and checkpoint.ledger_id != ledger.get_state("id"):
        raise InputError(
            f"This database holds the graph of another ledger, not that of {ledger.directory.parent}.\n"
            "Use its data directory or another database, or replace that graph with `asergraph rebuild --force`."
        )


def _lock_matching_checkpoint(ledger: Ledger, database: Neo4jDatabase) -> SyncCheckpoint | None:
    """Return the checkpoint in `database`. Raise `InputError` if its ledger id or position does not match `ledger`."""
    checkpoint = lock_checkpoint(database)
    _check_ledger_id(ledger, checkpoint)
    if loaded := ledger.get_state("loaded"):
        plan_ids = {state["position"] for state in (loaded, ledger.get_state("pending")) if state}
        if not checkpoint or checkpoint.plan_id not in plan_ids:
            contents = "an older or newer state of" if checkpoint else "nothing of"
            raise InputError(
                f"This database holds {contents} the ledger in {ledger.directory.parent}.\n"
                "Check --data and ASERGRAPH_NEO4J_URI, or load the ledger into it with `asergraph rebuild`."
            )
    return checkpoint


def _set_loading(
    ledger: Ledger, database: Neo4jDatabase, checkpoint: SyncCheckpoint | None, force: bool = False
) -> float:
    """Set the `loading` flag, and return the monotonic time by which every reader's cached status has expired."""
    if checkpoint:
        update_checkpoint(database, checkpoint.ledger_id, loading=True)
    else:
        claim_database(database, ledger.get_state("id"), force)
    return time.monotonic() + STATUS_CACHE_SECONDS


def _undo_set_loading(ledger: Ledger, database: Neo4jDatabase, checkpoint: SyncCheckpoint | None) -> None:
    if checkpoint:
        update_checkpoint(database, checkpoint.ledger_id, loading=None)
    else:
        release_database(database, ledger.get_state("id"))


def _get_revision(ledger: Ledger) -> tuple[int, dict[str, str]]:
    """Return a value that changes with every change to `ledger` that would alter a node or an edge."""
    return ledger.get_last_journal_entry(), ledger.sources.get_content_keys("import")


def _synchronize_graph(ledger: Ledger, database: Neo4jDatabase, ready_time: float, purge: bool = False) -> None:
    """From `ready_time`, bring `database` up to date with `ledger`, collect garbage, and clear the `loading` flag."""
    time.sleep(max(0, ready_time - time.monotonic()))
    checkpoint = _lock_matching_checkpoint(ledger, database)
    pending = ledger.get_state("pending")
    if pending and checkpoint and checkpoint.plan_id == pending["position"]:
        if checkpoint.position != pending["position"]:
            log.info("Finishing an interrupted load.")
            transactional_load.apply_plan(database, ledger.directory / "plan", checkpoint, pending)
        _record_finished_load(ledger, pending)
    needs_migration = checkpoint and checkpoint.format < GRAPH_FORMAT and ledger.get_state("loaded")
    if needs_migration:
        migration.convert_properties(database)
    _load_changes(ledger, database, purge)
    if needs_migration:
        migration.finish_migration(ledger, database, _get_loaded_checkpoint(ledger))
    collect_garbage(ledger)
    update_checkpoint(database, ledger.get_state("id"), loading=None)


def _load_changes(ledger: Ledger, database: Neo4jDatabase, purge: bool) -> None:
    loaded = ledger.get_state("loaded")
    delta = LedgerDelta.from_journal(ledger, loaded["imports"]) if loaded else LedgerDelta.from_all_sources(ledger)
    if loaded and not delta.estimated_row_count and loaded["stats"] == loaded["stats"] | compute_source_stats(ledger):
        ledger.clear_journal(ledger.get_last_journal_entry())
        return
    if purge or _should_use_importer(ledger, database, delta):
        _load_with_importer(ledger, database)
    else:
        _load_in_transactions(ledger, database, delta)


def _should_use_importer(ledger: Ledger, database: Neo4jDatabase, delta: LedgerDelta) -> bool:
    """Return True if `delta` is large, is no smaller than the resulting graph, and the store can be replaced."""
    return (
        database.local_server is not None
        and delta.estimated_row_count >= MIN_BULK_IMPORT_ROWS
        and delta.estimated_row_count >= LedgerDelta.from_all_sources(ledger).estimated_row_count
        and not writer.has_user_data(database)
    )


def _load_in_transactions(ledger: Ledger, database: Neo4jDatabase, delta: LedgerDelta) -> None:
    if loaded := ledger.get_state("loaded"):
        checkpoint = _get_loaded_checkpoint(ledger)
    else:
        checkpoint = claim_database(database, ledger.get_state("id"))
        writer.wipe_graph(database)
    staging_directory, plan_directory = ledger.get_temporary_path(), ledger.directory / "plan"
    with DuckDBSession.open(ledger) as session:
        planner = LoadPlanner(ledger, session, delta, database if writer.has_eventualities(database) else None)
        transactional_load.write_plan(planner, planner.plan_ranges(), staging_directory)
        pending = build_planned_state(ledger, planner, loaded)
    delete_path(plan_directory)
    rename_atomically(staging_directory, plan_directory)
    ledger.set_state("pending", pending)
    transactional_load.apply_plan(database, plan_directory, checkpoint, pending)
    _record_finished_load(ledger, pending)


def _load_with_importer(ledger: Ledger, database: Neo4jDatabase) -> None:
    ledger.set_state("loaded", None)
    directory = ledger.get_temporary_path()
    pending = bulk_import.write_importer_files(ledger, directory)
    if writer.has_user_data(database):
        raise InputError("Another client wrote to the database during the load. Run the command again.")
    ledger.set_state("pending", pending)
    bulk_import.run_importer(database, directory)
    _record_finished_load(ledger, pending)


def _get_loaded_checkpoint(ledger: Ledger) -> SyncCheckpoint:
    return SyncCheckpoint(ledger.get_state("id"), ledger.get_state("loaded")["position"])


def _record_finished_load(ledger: Ledger, state: SyncState) -> None:
    with ledger.transaction():
        ledger.set_state("loaded", state)
        ledger.set_state("pending", None)
        ledger.clear_journal(state["journal"])
    delete_path(ledger.directory / "plan")
