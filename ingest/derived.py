"""Keeps all derived data consistent with the ledger. Every command that changes the ledger goes through here."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..core.data_directory import is_data_directory
from ..core.errors import AsergraphError, InputError, NotFoundError
from ..cypher.database import Neo4jDatabase
from .bootstrap.artifact import BootstrapArtifact
from .entailment.artifact import EntailmentArtifact
from .generalization.artifact import IndexArtifact
from .ledger import Ledger
from .lifecycle import DerivedArtifact, synchronize_artifacts
from .sync import modify_ledger


@contextmanager
def update_ledger(database: Neo4jDatabase, create: bool = True) -> Iterator[Ledger]:
    """Yield the locked ledger as `modify_ledger` does with `create`, then update `database` and all derived data."""
    with maintain_derived(database), modify_ledger(database, create) as ledger:
        yield ledger


@contextmanager
def maintain_derived(database: Neo4jDatabase) -> Iterator[None]:
    """Wrap a block that changes the ledger or rebuilds `database`, and that releases the ledger's lock itself.

    Afterwards, removed text is purged from all derived data, and whatever Neo4j lacks of that is loaded. This also
    happens if the block rejects its input, since it may have made changes first. The next call finishes a purge or a
    load that was interrupted.
    """
    IndexArtifact(database).migrate_settings()
    try:
        yield
    except InputError, NotFoundError:
        with suppress(AsergraphError):  # the block's own error is the one to report
            _synchronize_all(database)
        raise
    _synchronize_all(database)


def list_stale_artifacts(database: Neo4jDatabase, ledger: Ledger) -> list[DerivedArtifact]:
    """Return the stored artifacts that were built before the last change to `ledger`."""
    artifacts = _create_artifacts(database)
    return [artifact for artifact in artifacts if artifact.is_stored(ledger) and artifact.is_stale(ledger)]


def _synchronize_all(database: Neo4jDatabase) -> None:
    if is_data_directory(database.settings.data):
        synchronize_artifacts(_create_artifacts(database))


def _create_artifacts(database: Neo4jDatabase) -> list[DerivedArtifact]:
    return [BootstrapArtifact(database), EntailmentArtifact(database), IndexArtifact(database)]  # the slowest last
