"""The confidence of a generalized result.

A held-out edge *confirms* an answer for its head if its tail is nearer to that answer than all but CHANCE_RATE of the
relation's tails are. A logistic model predicts confirmation, and the confidence is the share of the predicted rate
that chance does not explain.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ...core.relation import RelationType
from .concepts import AnalyzedEventuality, build_embedding_text
from .edge_table import EdgeTable, Neighbors
from .plausibility import PlausibilityModel
from .polarity import is_negated

CHANCE_RATE = 0.1
MAX_CONFIDENCE = 1 - CHANCE_RATE
_RESIDUAL_DOUBT = 0.15  # without a model, each statement multiplies the remaining doubt by this


class ConfidenceModel(NamedTuple):
    """The logistic `coefficients` of an intercept, closeness, plausibility and agreement, and what computes those."""

    edges: EdgeTable
    plausibility: PlausibilityModel
    coefficients: np.ndarray

    def score_answers(
        self,
        query: AnalyzedEventuality,
        relation: RelationType,
        tails: Sequence[AnalyzedEventuality],
        closeness: Sequence[float],
    ) -> np.ndarray:
        """Return the confidence of each of `tails`, which `relation` joins to a match of `query` with `closeness`."""
        eventualities, compose_vector = (query, *tails), self.edges.meanings.compose_vector
        vectors = np.array([compose_vector(build_embedding_text(item.slotted_form.text)) for item in eventualities])
        negated = np.array([is_negated(item.lemmas) for item in eventualities])
        (neighbors,) = self.edges.get_relation_edges(relation).find_neighbors(vectors[:1], negated[:1])
        features = self.compute_features(vectors[0], relation, neighbors, vectors[1:], negated[1:], closeness)
        return (1 - CHANCE_RATE / expit(features @ self.coefficients)).clip(0)

    def compute_features(
        self,
        query_vector: np.ndarray,
        relation: RelationType,
        neighbors: Neighbors,
        tail_vectors: np.ndarray,
        is_tail_negated: np.ndarray,
        closeness: Sequence[float],
    ) -> np.ndarray:
        """Return a row for each of `tail_vectors`, with a column for each of the `coefficients`."""
        plausibility = self.plausibility.score_tails(query_vector, tail_vectors, relation)
        agreement = self.edges.get_relation_edges(relation).compute_agreement(neighbors, tail_vectors, is_tail_negated)
        return np.c_[np.ones(len(tail_vectors)), np.subtract(closeness, 1), plausibility, agreement]


def estimate_uncalibrated_confidence(closeness: float, weight: float) -> float:
    """Return the confidence, without a model, of edges of total `weight` whose best match has `closeness`."""
    return MAX_CONFIDENCE * closeness * (1 - _RESIDUAL_DOUBT**weight)
