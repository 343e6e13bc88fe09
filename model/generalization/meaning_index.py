"""The vectors of meanings, composed from those of their words, and exact nearest-neighbor search over them.

A meaning's vector is the normalized sum of its words' embeddings, each weighted by its smoothed inverse frequency. So
the encoder runs once per word and not once per meaning, and a search is two matrix-vector products.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from ...core.relation import RelationType
from .synonyms import normalize_vectors

MAX_DIMENSION = 192
FREQUENCY_SMOOTHING = 2e-3  # a word with this share of all tokens has half the weight of a rare one
_MIN_PROJECTED_WORDS = 2_000  # fewer words determine neither frequencies, nor a mean, nor principal axes
_MAX_AXIS_WORDS = 10_000
_ROWS_PER_CHUNK = 50_000
_FUNCTION_WORDS = frozenset("i you my your it some be to".split())


class WordSpace(NamedTuple):
    """The projection of the encoder's vectors, and the projected words. The index stores these fields."""

    word_mean: np.ndarray
    word_axes: np.ndarray
    word_vectors: np.ndarray  # weighted, one row per word

    @classmethod
    def fit(cls, words: Sequence[str], counts: np.ndarray, embeddings: np.ndarray) -> Self:
        """Fit the space to `words`, most frequent first, with their `counts` and `embeddings` (zeros if missing)."""
        has_vector, width = embeddings.any(1), embeddings.shape[1]
        mean, axes = np.zeros(width, np.float32), np.eye(width, dtype=np.float32)
        if has_vector.sum() >= _MIN_PROJECTED_WORDS:
            shares = counts / counts.sum()
            mean = np.average(embeddings, 0, counts**0.75 * has_vector).astype(np.float32)
            frequent = embeddings[has_vector][:_MAX_AXIS_WORDS] - mean
            axes = np.linalg.eigh(frequent.T @ frequent)[1][:, : -MAX_DIMENSION - 1 : -1]
        else:
            shares = np.where([word in _FUNCTION_WORDS for word in words], 10 * FREQUENCY_SMOOTHING, 0)
        weights = has_vector * FREQUENCY_SMOOTHING / (FREQUENCY_SMOOTHING + shares)
        return cls(mean, axes, ((embeddings - mean) @ axes * weights[:, None]).astype(np.float16))


def get_relation_bit(relation_type: RelationType, is_outgoing: bool) -> int:
    """Return the bit of a node's `node_relations` that is set if it has such an edge."""
    return 1 << 2 * list(RelationType).index(relation_type) + is_outgoing


class MeaningIndex:
    """The stored `arrays`: the fields of `WordSpace`, each meaning's words, and each node's meaning and relations.

    Nodes are ordered by descending salience. `embed_word` returns the encoder's vector of a word that has none stored.
    """

    def __init__(self, arrays: Mapping[str, np.ndarray], embed_word: Callable[[str], np.ndarray] | None) -> None:
        space = WordSpace(*(arrays[name] for name in WordSpace._fields))
        self._space = space._replace(word_vectors=space.word_vectors.astype(np.float32))
        self._word_rows = {word: row for row, word in enumerate(arrays["words"].tobytes().decode().split(" "))}
        self._embed_word = embed_word
        self._node_ids, self._node_relations = arrays["node_ids"], arrays["node_relations"]
        self.node_meanings, self.is_negated = arrays["node_meanings"], arrays["is_negated"]
        offsets = arrays["word_offsets"]
        values = np.repeat(arrays["inverse_norms"], np.diff(offsets))
        shape = len(offsets) - 1, len(space.word_vectors)
        self.matrix = csr_array((values, arrays["word_rows"], offsets), shape=shape)

    @property
    def word_vectors(self) -> np.ndarray:
        """The weighted word vectors. `matrix @ word_vectors` has the unit vector of each meaning."""
        return self._space.word_vectors

    def project(self, embeddings: np.ndarray) -> np.ndarray:
        """Return the encoder's `embeddings` as unit vectors of this space."""
        return normalize_vectors((embeddings - self._space.word_mean) @ self._space.word_axes)

    def compose_vector(self, text: str) -> np.ndarray:
        """Return the unit vector of `text`, which has the form that `build_embedding_text` gives."""
        zero_vector = np.zeros_like(self._space.word_axes[0])
        return normalize_vectors(np.sum([zero_vector, *map(self._get_word_vector, text.split())], axis=0))

    def get_vectors(self, meanings: np.ndarray) -> np.ndarray:
        """Return the unit vectors of the rows `meanings`."""
        return self.matrix[meanings] @ self.word_vectors

    def find_nearest_nodes(self, text: str, min_cosine: float, relation_mask: int, limit: int) -> list[str]:
        """Return the ids of the `limit` nodes nearest to `text` that have `min_cosine` and a bit of `relation_mask`."""
        cosines = (self.matrix @ (self.word_vectors @ self.compose_vector(text)))[self.node_meanings]
        nodes = np.flatnonzero(cosines >= min_cosine)
        nodes = nodes[self._node_relations[nodes] & relation_mask > 0]
        nodes = nodes[np.argsort(-cosines[nodes], kind="stable")[:limit]]
        return [id.tobytes().hex() for id in self._node_ids[nodes]]

    def _get_word_vector(self, word: str) -> np.ndarray:
        if (row := self._word_rows.get(word)) is not None and self.word_vectors[row].any():
            return self.word_vectors[row]
        if not self._embed_word or word in _FUNCTION_WORDS:
            return np.zeros_like(self._space.word_axes[0])
        return (self._embed_word(word) - self._space.word_mean) @ self._space.word_axes


def compute_inverse_norms(word_offsets: np.ndarray, word_rows: np.ndarray, word_vectors: np.ndarray) -> np.ndarray:
    """Return the factor that normalizes each meaning, whose words are `word_rows` between two `word_offsets`."""
    shape, vectors = (len(word_offsets) - 1, len(word_vectors)), word_vectors.astype(np.float32)
    counts = csr_array((np.ones(len(word_rows), np.float32), word_rows, word_offsets), shape=shape)
    norms = np.zeros(shape[0], np.float32)
    for start in range(0, len(norms), _ROWS_PER_CHUNK):
        sums = counts[start : start + _ROWS_PER_CHUNK] @ vectors
        norms[start : start + len(sums)] = np.sqrt(np.einsum("ij,ij->i", sums, sums))
    return 1 / norms.clip(1e-6)
