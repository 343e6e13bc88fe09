"""Nearest-neighbor search over the graph's vocabulary."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from .taxonomy import Taxonomy

CONTENT_UPOS = frozenset({"NOUN", "VERB", "ADJ", "ADV"})


class SimilarWordIndex:
    """Finds the `words` nearest to a query word, excluding its antonyms in `taxonomy`.

    `vectors` has one row per word, all zeros if it has no embedding. If `embed` is None, a word matches only itself.
    """

    def __init__(
        self, words: Sequence[str], vectors: np.ndarray, embed: Callable[[str], np.ndarray] | None, taxonomy: Taxonomy
    ) -> None:
        self.word_ids = {word: word_id for word_id, word in enumerate(words)}
        self._embed, self._taxonomy = embed, taxonomy
        self._embedded_ids = np.flatnonzero(vectors.any(1))
        self._mean = vectors.sum(0) / max(len(self._embedded_ids), 1)  # the component that all single words share
        self._vectors = normalize_vectors(vectors[self._embedded_ids] - self._mean)
        self.find_nearest = lru_cache(20_000)(self._find_nearest)

    def _find_nearest(self, word: str, count: int) -> dict[int, float]:
        """Map the ids of the `count` words nearest to `word` to their cosines.

        Antonyms embed closely, and are removed.
        """
        neighbors: dict[int, float] = {}
        if self._embed and len(self._embedded_ids):
            cosines = self._vectors @ normalize_vectors(self._embed(word) - self._mean)
            nearest = np.argpartition(-cosines, min(count, len(cosines)) - 1)[:count]
            neighbors = dict(zip(self._embedded_ids[nearest].tolist(), cosines[nearest].tolist(), strict=True))
            for antonym in self._taxonomy.get_antonyms(word):
                neighbors.pop(self.word_ids.get(antonym, -1), None)
        return neighbors | ({self.word_ids[word]: 1.0} if word in self.word_ids else {})


def normalize_vectors(vectors: np.ndarray) -> np.ndarray:
    """Scale `vectors` to unit length along the last axis."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
