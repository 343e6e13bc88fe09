"""Lazy, thread-safe access to the index's files and to the model that embedded them."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ...model.coreference.noun_association import NounAssociations, decode_vocabulary
from ...model.encoders.pretrained import Embedder
from ...model.generalization.closeness import WordSimilarity
from ...model.generalization.confidence import ConfidenceModel
from ...model.generalization.edge_table import EdgeTable
from ...model.generalization.index_directory import IndexDirectory
from ...model.generalization.meaning_index import MeaningIndex
from ...model.generalization.plausibility import PlausibilityModel
from ...model.generalization.synonyms import SimilarWordIndex
from ...model.generalization.taxonomy import Taxonomy
from ...model.generalization.vector_store import VectorStore, build_word_similarity

_EMBEDDING_CACHE_SIZE = 50_000


class IndexReader:
    """Reads the files in `directory` that go with the embedding model `model_id`, which is empty without vectors.

    Each file is loaded on first use, and again after it has been replaced. A `load_` method returns None without it.
    """

    def __init__(self, directory: IndexDirectory, model_id: str, taxonomy: Taxonomy) -> None:
        self.model_id, self.taxonomy = model_id, taxonomy
        self.vector_paths = directory.get_vector_paths(model_id)
        self.embed_text = lru_cache(_EMBEDDING_CACHE_SIZE)(self._embed_text)
        self._chains_path = directory.chains_path
        self._lock = threading.RLock()
        self._entries: dict[str, tuple[object, Any]] = {}

    def load_embedder(self) -> Embedder:
        """Return the model with exactly the weights of the index. Raise `InputError` if they are not available."""
        return self._get_entry("embedder", None, lambda: Embedder(self.model_id, threads=1))  # requests run in parallel

    def load_word_vectors(self) -> VectorStore | None:
        """Return the vectors of the most frequent words."""
        return self._load_file(self.vector_paths.words, VectorStore.open)

    def load_edge_table(self) -> EdgeTable | None:
        """Return the meanings and the edges between them."""
        return (self._load_meanings() or (None, None))[0]

    def load_confidence_model(self) -> ConfidenceModel | None:
        """Return the model that was calibrated on held-out edges, or None if the graph had too few."""
        return (self._load_meanings() or (None, None))[1]

    def load_word_similarity(self) -> WordSimilarity:
        """Return a function for the cosine of two words. Without vectors, a word is similar only to itself."""
        if word_vectors := self.load_word_vectors():
            return self._get_entry(
                "similarity", word_vectors, lambda: build_word_similarity(word_vectors, self.embed_text)
            )
        return lambda first, second: float(first == second)

    def load_noun_associations(self) -> NounAssociations | None:
        """Return the roles that nouns have in the graph."""

        def read_associations(path: Path) -> NounAssociations:
            with np.load(path) as arrays:
                return NounAssociations(arrays, self.build_word_index(decode_vocabulary(arrays)))

        return self._load_file(self._chains_path, read_associations, dependency=self.vector_paths.words)

    def build_word_index(self, words: Sequence[str]) -> SimilarWordIndex:
        """Return a nearest-neighbor index of `words`. Without vectors, each word is similar only to itself."""
        if word_vectors := self.load_word_vectors():
            return SimilarWordIndex(words, word_vectors.get_vectors(words), self.embed_text, self.taxonomy)
        return SimilarWordIndex(words, np.zeros((len(words), 1)), None, self.taxonomy)

    def compute_word_similarity(self, first: str, second: str) -> float:
        """Return the cosine of the words `first` and `second`. A word without a stored vector is embedded now."""
        return self.load_word_similarity()(first, second)

    def _load_meanings(self) -> tuple[EdgeTable, ConfidenceModel | None] | None:
        def read_meanings(path: Path) -> tuple[EdgeTable, ConfidenceModel | None]:
            with np.load(path) as arrays:
                edges = EdgeTable(MeaningIndex(arrays, self.embed_text), arrays)
                if "coefficients" not in arrays:
                    return edges, None
                plausibility = PlausibilityModel(*(arrays[name] for name in PlausibilityModel._fields))
                return edges, ConfidenceModel(edges, plausibility, arrays["coefficients"])

        return self._load_file(self.vector_paths.meanings, read_meanings)

    def _embed_text(self, text: str) -> np.ndarray:
        return self.load_embedder().embed([text])[0]

    def _load_file[Value](
        self, path: Path, read: Callable[[Path], Value], dependency: Path | None = None
    ) -> Value | None:
        with suppress(FileNotFoundError):
            file_versions = [
                _get_file_version(path),
                dependency and dependency.exists() and _get_file_version(dependency),
            ]
            return self._get_entry(path.name, file_versions, lambda: read(path))
        self._entries.pop(path.name, None)
        return None

    def _get_entry[Value](self, name: str, version: object, create: Callable[[], Value]) -> Value:
        entry = self._entries.get(name)
        if entry is None or entry[0] != version:
            with self._lock:
                entry = self._entries.get(name)
                if entry is None or entry[0] != version:
                    entry = self._entries[name] = version, create()
        return entry[1]


def _get_file_version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns
