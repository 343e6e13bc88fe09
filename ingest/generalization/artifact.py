"""The life cycle of the index, which is stored in DATA/index/."""

import logging
from dataclasses import asdict, replace
from typing import override

from ...core.atomic_files import delete_path
from ...cypher import concept_index
from ...cypher.concept_index import INDEX_FORMAT, IndexMetadata
from ...cypher.database import Neo4jDatabase
from ...model.generalization.index_directory import IndexDirectory, IndexRecipe
from ..ledger import Ledger
from ..lifecycle import DerivedArtifact
from ..sync import modify_ledger

log = logging.getLogger(__name__)


class IndexArtifact(DerivedArtifact):
    """The concepts, vectors and coreference arrays of the last `asergraph index`."""

    name = "index"

    def __init__(self, database: Neo4jDatabase) -> None:
        super().__init__(database)
        self.directory = IndexDirectory(self.data_directory)

    def read_manifest(self) -> IndexMetadata | None:
        """Return the settings of the last build, or None. Raise `InputError` if they have a later format."""
        manifest = self.directory.read_manifest()
        return IndexMetadata(**manifest) if manifest else None

    def migrate_settings(self) -> None:
        """Copy the settings of a format 1 index to the manifest. They are only in Neo4j, which a rebuild empties."""
        needs_manifest = self.directory.chains_path.exists() and not self.directory.manifest_path.exists()
        if needs_manifest and (metadata := concept_index.read_metadata(self.database)):
            self.directory.write_manifest(asdict(replace(metadata, version="")))

    @override
    def is_stored(self, ledger: Ledger) -> bool:
        return self.directory.has_files()

    @override
    def is_loaded(self, ledger: Ledger) -> bool:
        return self._is_loaded()

    @override
    def is_stale(self, ledger: Ledger) -> bool:
        """Compare graph versions, since the index also covers bootstrapped edges, which change no revision."""
        metadata = concept_index.read_metadata(self.database)
        return metadata is None or metadata.version != ledger.graph_version

    @override
    def load(self) -> None:
        with self.directory.lock():
            if not self._is_loaded():
                self._refresh("Loading the index from its files.")

    @override
    def purge(self) -> None:
        with self.directory.lock():
            with Ledger.open(self.data_directory) as ledger:
                needs_purge = self.needs_purge(ledger)  # False if the build that held the lock has seen the removal
            if needs_purge:
                self._refresh("Purging removed text from the index.")

    def remove(self) -> None:
        """Delete the index and its settings, from the data directory and from Neo4j."""
        with modify_ledger(self.database, create=False):
            pass  # refuses another ledger's database
        with self.directory.lock():
            self.directory.delete_corpus_files()
            self.directory.delete_probase()
            delete_path(self.directory.manifest_path)
            concept_index.delete_index(self.database)

    def _is_loaded(self) -> bool:
        metadata = concept_index.read_metadata(self.database)
        if self._read_loadable_manifest() is None:
            return metadata is None
        return metadata is not None and metadata.format == INDEX_FORMAT

    def _read_loadable_manifest(self) -> IndexMetadata | None:
        manifest = self.read_manifest()
        has_forms = manifest and self.directory.get_forms_path(IndexRecipe.parse(manifest.recipe)).exists()
        return manifest if has_forms else None

    def _refresh(self, message: str) -> None:
        """Recompute the index from its stored forms and vectors and the ledger's present totals."""
        from .graph_snapshot import take_snapshot  # these import SciPy and ONNX Runtime, which is slow
        from .index_writer import refresh_index

        with modify_ledger(self.database, create=False) as ledger:  # refuses another ledger's database
            revision = ledger.get_revision()
        if manifest := self._read_loadable_manifest():
            log.info(message)
            with Ledger.open(self.data_directory) as ledger:
                snapshot = take_snapshot(ledger, self.directory)
            refresh_index(self.database, self.directory, snapshot, manifest)
            revision = snapshot.revision
        else:  # the files were deleted, or the first build was interrupted before it had loaded the concepts
            concept_index.delete_index(self.database)
            self.directory.delete_corpus_files()
        with Ledger.open(self.data_directory) as ledger:
            self.record_purge(ledger, revision)
