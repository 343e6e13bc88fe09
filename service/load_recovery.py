"""Finishes abandoned loads while `asergraph serve` runs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ..core.errors import AsergraphError, DatabaseUnavailableError
from ..ingest.sync import finish_abandoned_load
from .knowledge_graph import KnowledgeGraph

CHECK_INTERVAL_SECONDS = 1
RETRY_AFTER_FAILURE_SECONDS = 60

log = logging.getLogger(__name__)


@contextmanager
def recover_loads_in_background(knowledge_graph: KnowledgeGraph) -> Iterator[None]:
    """Check for an abandoned load at once, and again whenever a request to `knowledge_graph` finds one unfinished.

    It does not poll, since a query would restart a local Neo4j that the user has stopped. The thread is not joined:
    a load that is interrupted again stays recoverable.
    """
    stop_requested = threading.Event()

    def run_checks() -> None:
        while not stop_requested.is_set():
            knowledge_graph.unfinished_load_seen.clear()
            succeeded = _try_recovery(knowledge_graph)
            if not stop_requested.wait(CHECK_INTERVAL_SECONDS if succeeded else RETRY_AFTER_FAILURE_SECONDS):
                knowledge_graph.unfinished_load_seen.wait()

    threading.Thread(target=run_checks, name="load-recovery", daemon=True).start()
    try:
        yield
    finally:
        stop_requested.set()
        knowledge_graph.unfinished_load_seen.set()


def _try_recovery(knowledge_graph: KnowledgeGraph) -> bool:
    """Return False if there is an abandoned load that cannot be finished."""
    database = knowledge_graph.database
    try:
        if knowledge_graph.check_load_state() == "abandoned":
            from ..ingest.derived import maintain_derived  # imports the pipelines, which is slow

            with maintain_derived(database):
                finish_abandoned_load(database)
        else:
            finish_abandoned_load(database)  # it also migrates a graph of an older format
    except DatabaseUnavailableError:
        pass  # requests report this, and the first to find the load unfinished triggers another attempt
    except Exception as error:
        log.error("Cannot finish an interrupted load: %s", error, exc_info=not isinstance(error, AsergraphError))
        return False
    return True
