"""The life cycle of data derived from the ledger: build, load, stale, purge and remove.

An artifact is stored in the data directory, and Neo4j holds a copy. Its pipeline builds it and records the ledger
revision that it read. It is stale once that revision has passed, and needs a purge once text has been removed since.
Removal deletes the stored form, after which a load deletes the copy.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from ..cypher.database import Neo4jDatabase
from .ledger import Ledger
from .ledger.catalog import LedgerRevision


class BuildRecord(NamedTuple):
    """The ledger counters that an artifact reflects. None if an earlier release built it."""

    change_count: int | None = None  # when it was built
    removal_count: int | None = None  # when it was built or last purged


class DerivedArtifact(ABC):
    """One kind of derived data of the data directory that `database` belongs to.

    `purge` and `load` lock the ledger themselves, so their caller must not hold its lock. Both are idempotent.
    """

    name: ClassVar[str]

    def __init__(self, database: Neo4jDatabase) -> None:
        self.database = database
        self.data_directory = database.settings.data

    @abstractmethod
    def is_stored(self, ledger: Ledger) -> bool:
        """Return True if the data directory holds any of this artifact, finished or not."""

    @abstractmethod
    def is_loaded(self, ledger: Ledger) -> bool:
        """Return True if Neo4j agrees with what is stored, which includes neither having any."""

    @abstractmethod
    def load(self) -> None:
        """Make Neo4j agree with what is stored, without a model and without repeating the build."""

    @abstractmethod
    def purge(self) -> None:
        """Delete what only removed documents contributed, keep the rest, and call `record_purge`."""

    def is_stale(self, ledger: Ledger) -> bool:
        """Return True if `ledger` has changed since this artifact was built."""
        return self._read_record(ledger).change_count != ledger.get_revision().change_count

    def needs_purge(self, ledger: Ledger) -> bool:
        """Return True if this artifact may hold text that has left `ledger`."""
        is_behind = self._read_record(ledger).removal_count != ledger.get_revision().removal_count
        return is_behind and self.is_stored(ledger)

    def record_build(self, ledger: Ledger, revision: LedgerRevision) -> None:
        """Record in `ledger` that this artifact was built from `revision`."""
        ledger.set_state(self._state_key, BuildRecord(*revision))

    def record_purge(self, ledger: Ledger, revision: LedgerRevision) -> None:
        """Record in `ledger` that this artifact holds no text that was removed up to `revision`."""
        ledger.set_state(self._state_key, self._read_record(ledger)._replace(removal_count=revision.removal_count))

    @property
    def _state_key(self) -> str:
        return f"derived {self.name}"

    def _read_record(self, ledger: Ledger) -> BuildRecord:
        return BuildRecord(*ledger.get_state(self._state_key) or ())


def synchronize_artifacts(artifacts: Sequence[DerivedArtifact]) -> None:
    """Purge and load those of `artifacts` that need it. They share one data directory, whose ledger is not locked."""
    with Ledger.open(artifacts[0].data_directory) as ledger:
        unpurged = [artifact for artifact in artifacts if artifact.needs_purge(ledger)]
        unloaded = [artifact for artifact in artifacts if not artifact.is_loaded(ledger)]
    for artifact in artifacts:
        if artifact in unpurged:
            artifact.purge()
        if artifact in unpurged or artifact in unloaded:
            artifact.load()
