"""The state of the index as one request sees it, and the cache of loaded files that requests share."""

import threading
from dataclasses import dataclass

from ...core.errors import NotFoundError
from ...core.settings import Settings
from ...cypher import concept_index, provenance
from ...cypher.database import Neo4jDatabase
from ...model.generalization.index_directory import IndexDirectory
from ...model.generalization.taxonomy import Taxonomy
from ...model.wordnet import find_wordnet
from .index_reader import IndexReader
from .lift import PriorProbabilities


@dataclass(frozen=True)
class IndexView:
    """The index at the start of a request."""

    exists: bool
    is_stale: bool  # it is missing or incomplete, or the graph has changed since it was built
    taxonomy: Taxonomy
    priors: PriorProbabilities
    reader: IndexReader

    def require_index(self) -> None:
        """Raise `NotFoundError` unless the index exists."""
        if not self.exists:
            raise NotFoundError("The graph has no concepts yet. Run `asergraph index`.")


class IndexCache:
    """Keeps the loaded files of the index in `settings.data`, for all requests to one graph."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._directory = IndexDirectory(settings.data)
        self._lock = threading.Lock()
        self._reader: IndexReader | None = None

    def read_view(self, database: Neo4jDatabase) -> IndexView:
        """Return the present state of the index of `database`. Raise `InputError` if it has a later format."""
        metadata, stats = concept_index.read_metadata(database), provenance.read_stats(database)
        is_current = metadata and metadata.version == stats["version"] and self._directory.chains_path.exists()
        model_id = metadata.model if metadata else ""
        with self._lock:
            taxonomy = self._directory.load_taxonomy(find_wordnet(self._settings))
            if not (self._reader and self._reader.model_id == model_id and self._reader.taxonomy is taxonomy):
                self._reader = IndexReader(self._directory, model_id, taxonomy)
            reader = self._reader
        lacks_vectors = bool(model_id) and not reader.vector_paths.meanings.exists()
        is_stale = not is_current or lacks_vectors or stats["loading"]
        return IndexView(metadata is not None, is_stale, taxonomy, PriorProbabilities(stats), reader)
