"""The index's copy of the discourse edges, and the agreement among the edges near a query."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from ...core.relation import INVERSE_TYPES, RelationType
from .meaning_index import MeaningIndex
from .plausibility import BACKWARD_TYPES, FORWARD_TYPES

MIN_NEIGHBOR_COSINE = 0.5
MAX_NEIGHBORS = 400

# Of 12 combinations, these gave the highest likelihood to held-out edges of the reference corpus.
HEAD_KERNEL_WIDTH = 0.25  # a neighbor's weight falls by a factor of e for each such decrease of its cosine
MIN_TAIL_COSINE = 0.3  # two tails agree by the linear excess of their cosine over this
AGREEMENT_SMOOTHING = 0.05

_BACKGROUND_SIZE = 1_000
_QUERY_BATCH_SIZE = 64


class StoredEdges(NamedTuple):
    """One row for each edge and each source, a page of text that states it. The index stores these fields."""

    edge_heads: np.ndarray  # node rows of the `MeaningIndex`
    edge_tails: np.ndarray
    edge_types: np.ndarray  # positions in RelationType
    edge_sources: np.ndarray
    is_purpose: np.ndarray  # "A in order to B": B is the reason for A, but A is no result of B

    def select_types(self, *relation_types: RelationType) -> np.ndarray:
        """Return the rows of `relation_types`, without purposes."""
        numbers = [list(RelationType).index(relation_type) for relation_type in relation_types]
        return np.flatnonzero(np.isin(self.edge_types, numbers) & ~self.is_purpose)

    def orient_edges(self, forward_rows: np.ndarray, backward_rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the start and end nodes of the edges `forward_rows`, and then of `backward_rows` reversed."""
        starts = np.r_[self.edge_heads[forward_rows], self.edge_tails[backward_rows]]
        return starts, np.r_[self.edge_tails[forward_rows], self.edge_heads[backward_rows]]

    def list_ordered_pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the row, the earlier node and the later node of each causal or temporal edge."""
        rows = self.select_types(*FORWARD_TYPES), self.select_types(*BACKWARD_TYPES)
        return np.concatenate(rows), *self.orient_edges(*rows)


class Neighbors(NamedTuple):
    """The edges of one relation whose start is near a query, nearest first."""

    edges: np.ndarray  # positions in the arrays of a `RelationEdges`
    cosines: np.ndarray


class RelationEdges:
    """The edges of `stored` that read as `relation`, directly or as its inverse, between the nodes of `meanings`."""

    def __init__(self, meanings: MeaningIndex, stored: StoredEdges, relation: RelationType) -> None:
        direct_rows = np.flatnonzero(stored.edge_types == list(RelationType).index(relation))
        inverse_rows = stored.select_types(*filter(None, [INVERSE_TYPES.get(relation)]))
        self.rows = np.r_[direct_rows, inverse_rows]
        self.is_reversed = np.arange(len(self.rows)) >= len(direct_rows)
        self.starts, self.ends = stored.orient_edges(direct_rows, inverse_rows)
        self.sources = stored.edge_sources[self.rows]
        self._meanings, self._end_meanings = meanings, meanings.node_meanings[self.ends]
        self._start_matrix = meanings.matrix[meanings.node_meanings[self.starts]]
        self._is_start_negated = meanings.is_negated[meanings.node_meanings[self.starts]]
        self._background = np.random.default_rng(0).permutation(self._end_meanings)[:_BACKGROUND_SIZE]
        self._background_vectors = meanings.get_vectors(self._background)

    def find_neighbors(self, query_vectors: np.ndarray, is_negated: np.ndarray) -> Iterator[Neighbors]:
        """Yield the neighbors of each of `query_vectors` that have its polarity in `is_negated`."""
        for start in range(0, len(query_vectors), _QUERY_BATCH_SIZE):
            word_scores = self._meanings.word_vectors @ query_vectors[start : start + _QUERY_BATCH_SIZE].T
            cosines = self._start_matrix @ word_scores
            near_edges, columns = np.nonzero(cosines > MIN_NEIGHBOR_COSINE)
            for column in range(cosines.shape[1]):
                edges = near_edges[columns == column]
                edges = edges[self._is_start_negated[edges] == is_negated[start + column]]
                edges = edges[np.argsort(-cosines[edges, column], kind="stable")[:MAX_NEIGHBORS]]
                yield Neighbors(edges, cosines[edges, column])

    def compare_with_ends(self, tail_vectors: np.ndarray, is_negated: np.ndarray, edges: np.ndarray) -> np.ndarray:
        """Return the cosine of each of `tail_vectors` with the end of each of `edges`; 0 across polarity."""
        ends = self._end_meanings[edges]
        has_same_polarity = is_negated[:, None] == self._meanings.is_negated[ends]
        return tail_vectors @ self._meanings.get_vectors(ends).T * has_same_polarity

    def compare_with_background(self, tail_vectors: np.ndarray, is_negated: np.ndarray) -> np.ndarray:
        """As `compare_with_ends`, for a fixed random sample of the edges."""
        has_same_polarity = is_negated[:, None] == self._meanings.is_negated[self._background]
        return tail_vectors @ self._background_vectors.T * has_same_polarity

    def compute_agreement(self, neighbors: Neighbors, tail_vectors: np.ndarray, is_negated: np.ndarray) -> np.ndarray:
        """Return the log lift of each of `tail_vectors` among the ends of `neighbors`, over its rate among all ends.

        Each source counts once, and the strongest not at all, since that is the statement that proposed the tail.
        """
        if not len(neighbors.edges):
            return np.zeros(len(tail_vectors))
        order = np.argsort(self.sources[neighbors.edges], kind="stable")
        edges, weights = neighbors.edges[order], np.exp((neighbors.cosines[order] - 1) / HEAD_KERNEL_WIDTH)
        _, source_starts = np.unique(self.sources[edges], return_index=True)
        votes = _apply_tail_kernel(self.compare_with_ends(tail_vectors, is_negated, edges)) * weights
        votes = np.maximum.reduceat(votes, source_starts, axis=1)
        prior = _apply_tail_kernel(self.compare_with_background(tail_vectors, is_negated)).mean(1)
        expected = prior * np.maximum.reduceat(weights, source_starts).sum()
        return np.log((votes.sum(1) - votes.max(1) + AGREEMENT_SMOOTHING) / (expected + AGREEMENT_SMOOTHING))


class EdgeTable:
    """The `StoredEdges` in `arrays`, between the nodes of `meanings`."""

    def __init__(self, meanings: MeaningIndex, arrays: Mapping[str, np.ndarray]) -> None:
        self.meanings = meanings
        self.stored = StoredEdges(*(arrays[name] for name in StoredEdges._fields))
        self.get_relation_edges = cache(lambda relation: RelationEdges(meanings, self.stored, relation))


def _apply_tail_kernel(cosines: np.ndarray) -> np.ndarray:
    return (cosines - MIN_TAIL_COSINE).clip(0) / (1 - MIN_TAIL_COSINE)
