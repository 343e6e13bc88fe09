"""A bilinear model of how plausible a relation is between two vectors, even if no edge joins them.

The model is the cross-covariance of the whitened vectors of the edges' ends. It equals a sum over all edges of head
similarity times tail similarity, and is zero if the ends are independent.
"""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from ...core.relation import RelationType
from .synonyms import normalize_vectors

# The types whose head precedes their tail, and those whose tail, a subordinate clause, precedes their head.
FORWARD_TYPES = (RelationType.RESULT, RelationType.PRECEDENCE)
BACKWARD_TYPES = (RelationType.REASON, RelationType.SUCCESSION, RelationType.CONDITION, RelationType.SYNCHRONOUS)

RIDGE = 0.1  # regularizes the whitening of low-variance directions
_REVERSE_WEIGHTS = (0, 0.25, 0.5, 0.75, 1)
_ROWS_PER_CHUNK = 20_000


class PlausibilityModel(NamedTuple):
    """The vectors' mean, whitening matrix and cross-covariance from earlier to later. The index stores these fields."""

    mean: np.ndarray
    whitening: np.ndarray
    cross_covariance: np.ndarray

    @classmethod
    def fit(cls, get_vectors: Callable[[np.ndarray], np.ndarray], earlier: np.ndarray, later: np.ndarray) -> Self:
        """Fit the model to the edges from the rows `earlier` to the rows `later`, whose vectors `get_vectors` gives."""
        width, edge_count = get_vectors(earlier[:0]).shape[1], max(len(earlier), 1)
        means, moment, cross_moment = np.zeros((2, width)), np.zeros((width, width)), np.zeros((width, width))
        for start in range(0, len(earlier), _ROWS_PER_CHUNK):
            sources, targets = (get_vectors(rows[start : start + _ROWS_PER_CHUNK]) for rows in (earlier, later))
            means += np.array([sources.sum(0), targets.sum(0)]) / edge_count
            moment += (sources.T @ sources + targets.T @ targets) / (2 * edge_count)
            cross_moment += sources.T @ targets / edge_count
        mean = means.mean(0)
        variances, axes = np.linalg.eigh(moment - np.outer(mean, mean))
        whitening = axes / np.sqrt(variances.clip(0) + RIDGE * (variances.mean() or 1))
        cross_covariance = whitening.T @ (cross_moment - np.outer(*means)) @ whitening
        return cls(*(array.astype(np.float32) for array in (mean, whitening, cross_covariance)))

    def tune_symmetry(self, earlier_vectors: np.ndarray, later_vectors: np.ndarray) -> Self:
        """Return the model with the weight on reversed edges that best ranks the held-out pairs of these vectors."""

        def measure_ranking(model: PlausibilityModel) -> float:
            true_scores, *random_scores = (
                model.score_tails(earlier_vectors, np.roll(later_vectors, shift, 0), RelationType.RESULT)
                for shift in range(4)
            )
            return float(np.sum(true_scores > np.array(random_scores)))

        matrix = self.cross_covariance
        models = [self._replace(cross_covariance=matrix + weight * matrix.T) for weight in _REVERSE_WEIGHTS]
        return max(models, key=measure_ranking)

    def score_tails(self, head_vectors: np.ndarray, tail_vectors: np.ndarray, relation: RelationType) -> np.ndarray:
        """Return the cosine of each of `tail_vectors` with the tail of `relation` that is predicted for its head.

        `head_vectors` is one vector, or one for each tail.
        """
        matrix = self.cross_covariance
        if relation not in FORWARD_TYPES:
            matrix = matrix.T if relation in BACKWARD_TYPES else matrix + matrix.T
        heads, tails = ((vectors - self.mean) @ self.whitening for vectors in (head_vectors, tail_vectors))
        return (normalize_vectors(heads @ matrix) * normalize_vectors(tails)).sum(-1)
