"""Global learning: from local scores to a transitive graph."""

import logging
from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import coo_array

from .predicate import Predicate, PredicatePair, canonicalize_pair
from .rules import CONSTRAINT_SCORE
from .solvers import solve

logger = logging.getLogger(__name__)

_MAX_ROUNDS = 3
_UNSCORED_WEIGHT = -1.0  # the weight of an unscored pair while it may still become a rule
_EXCLUDED_WEIGHT = -1e3
_MAX_IMPLIED_FRACTION = 0.15  # implied pairs scored per round, as a fraction of the candidates


class GlobalGraphLearner:
    """Learns a graph over the canonical `predicates`, starting from `candidates` scored by `score_pairs`.

    Pairs that transitivity implies are scored in later rounds, so every rule has its own score.
    """

    def __init__(
        self,
        predicates: Sequence[Predicate],
        candidates: Sequence[PredicatePair],
        score_pairs: Callable[[Sequence[PredicatePair]], np.ndarray],
    ) -> None:
        # Node n ^ 1 is the reversal of node n.
        self._nodes = [node for predicate in predicates for node in (predicate, predicate.swap_arguments())]
        self._node_ids = {node: node_id for node_id, node in enumerate(self._nodes)}
        self._score_pairs = score_pairs
        self.scores: dict[PredicatePair, float] = {}
        self._add_scores(candidates)
        self._max_implied_pairs = max(int(_MAX_IMPLIED_FRACTION * len(candidates)), 500)

    def learn_edges(self, lambda_: float, algorithm: str = "tncf") -> dict[PredicatePair, float]:
        """Return the edges, with their scores, that `algorithm` selects at the edge cost `lambda_`."""
        for _ in range(_MAX_ROUNDS):
            edges = self._solve(lambda_, algorithm, _UNSCORED_WEIGHT)
            implied = sorted(pair for pair in edges if pair not in self.scores)[: self._max_implied_pairs]
            if not implied:
                break
            logger.info(f"Scoring {len(implied):,} pairs that transitivity implies")
            self._add_scores(
                sorted(
                    {*implied, *(canonicalize_pair(second, first) for first, second in implied)} - self.scores.keys()
                )
            )
        return self.solve_scored_pairs(lambda_, algorithm)

    def solve_scored_pairs(self, lambda_: float, algorithm: str = "tncf") -> dict[PredicatePair, float]:
        """Return the edges that `algorithm` selects at `lambda_` among the pairs scored so far.

        An edge is kept only if the edge between both reversals is selected too. The intersection of two transitive
        graphs is transitive.
        """
        edges = self._solve(lambda_, algorithm, _EXCLUDED_WEIGHT)
        kept = {
            pair: self.scores.get(pair, lambda_) for pair, direction_counts in edges.items() if direction_counts == 2
        }
        violated = [
            pair for pair, score_pairs in self.scores.items() if score_pairs == CONSTRAINT_SCORE and pair not in kept
        ]
        for premise, hypothesis in violated[:5]:
            logger.debug(f'The prior "{premise.text}" => "{hypothesis.text}" conflicts with others and was dropped.')
        if violated:
            logger.info(f"{len(violated):,} prior constraints conflict with others. --debug shows some.")
        return kept

    def _add_scores(self, pairs: Sequence[PredicatePair]) -> None:
        self.scores.update(zip(pairs, self._score_pairs(pairs).tolist(), strict=True))

    def _solve(self, lambda_: float, algorithm: str, unscored_weight: float) -> dict[PredicatePair, int]:
        """Map each selected edge, with X as its premise's subject, to how many of it and its reversal were selected."""
        cells = np.array([[self._node_ids[node] for node in pair] for pair in self.scores], np.int64).reshape(-1, 2)
        cells = np.stack([cells, cells ^ 1], axis=1).reshape(-1, 2)
        scores = np.repeat(np.fromiter(self.scores.values(), float), 2)
        solution = solve(
            coo_array((scores, tuple(cells.T)), shape=(len(self._nodes),) * 2),
            lambda_,
            default_score=lambda_ + unscored_weight,
            algorithm=algorithm,
            required=cells[scores == CONSTRAINT_SCORE],
            forbidden=cells[scores == -CONSTRAINT_SCORE],
        )
        if solution.timed_out:
            logger.warning(f"{algorithm} reached its time limit, so the graph may not be optimal.")
        forward = solution.edges ^ (solution.edges[:, :1] & 1)
        edges, direction_counts = np.unique(forward, axis=0, return_counts=True)
        return {
            (self._nodes[i], self._nodes[j]): count
            for (i, j), count in zip(edges.tolist(), direction_counts.tolist(), strict=True)
        }
