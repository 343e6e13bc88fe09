"""The life cycle of DATA/bootstrap/. Its relations are in the ledger's shards, and come and go with their documents."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import override

import filelock

from ...core.atomic_files import delete_path
from ...core.errors import AsergraphError
from ...cypher.database import Neo4jDatabase
from ..ledger import Ledger
from ..ledger.identifiers import BOOTSTRAP_SOURCE
from ..lifecycle import DerivedArtifact
from .paths import get_bootstrap_directory, get_classifier_path

log = logging.getLogger(__name__)


class BootstrapRunningError(AsergraphError):
    """Another process is training a classifier on the same data directory."""


class BootstrapArtifact(DerivedArtifact):
    """The classifier, whose vocabulary is not the corpus's, and an unfinished run, which encodes corpus sentences."""

    name = BOOTSTRAP_SOURCE

    def __init__(self, database: Neo4jDatabase) -> None:
        super().__init__(database)
        self.classifier_path = get_classifier_path(self.data_directory)
        self.directory = get_bootstrap_directory(self.data_directory)
        self.checkpoint_directory = self.directory / "unfinished"

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Hold the training lock. Raise `BootstrapRunningError` if another process does."""
        self.directory.mkdir(exist_ok=True)
        try:
            acquired_lock = filelock.FileLock(self.directory / "lock").acquire(blocking=False)
        except filelock.Timeout:
            raise BootstrapRunningError(f"Another `asergraph bootstrap` is running on {self.data_directory}.") from None
        with acquired_lock:
            yield

    @override
    def is_stored(self, ledger: Ledger) -> bool:
        return self.classifier_path.exists() or self.checkpoint_directory.exists()

    @override
    def is_loaded(self, ledger: Ledger) -> bool:
        return True

    @override
    def load(self) -> None:
        """Do nothing: the sync loads bootstrapped relations together with all others."""

    @override
    def purge(self) -> None:
        """Delete the unfinished run, which could not be resumed on the changed ledger anyway."""
        try:
            with self.lock(), Ledger.open(self.data_directory) as ledger:
                delete_path(self.checkpoint_directory)
                self.record_purge(ledger, ledger.get_revision())
        except BootstrapRunningError:
            log.info("A running `asergraph bootstrap` has sampled the earlier text, and deletes it when it finishes.")
