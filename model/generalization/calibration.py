"""Fits the confidence model: answers the heads of held-out edges from the other edges, and checks their tails."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ...core.relation import RelationType
from .answer_validity import is_self_contained
from .closeness import WordSimilarity, measure_similar_match
from .concepts import SUBORDINATE_TAIL_TYPES, AnalyzedEventuality
from .confidence import CHANCE_RATE, ConfidenceModel
from .edge_table import EdgeTable, Neighbors
from .plausibility import PlausibilityModel

MIN_CALIBRATION_EDGES = 1_000  # causal and temporal ones
MAX_HELD_OUT_EDGES = 1_000  # of each of CALIBRATED_RELATIONS, and at most a tenth of them
CALIBRATED_RELATIONS = (RelationType.RESULT, RelationType.REASON, RelationType.PRECEDENCE, RelationType.SUCCESSION)

# The fit on the reference corpus. A graph with few held-out answers stays near it.
PRIOR_COEFFICIENTS = np.array([-1.85, 0.02, 2.05, 0.43])
_PRIOR_PRECISION = 4.0
_STEP_COUNT = 100
_MAX_QUERY_WORDS = 6  # a longer head seldom has a match
_MAX_CANDIDATES = 20

type NodeAnalyzer = Callable[[int], AnalyzedEventuality]


class Calibration(NamedTuple):
    """A fitted `model`, and the number of held-out answers that it was fitted to."""

    model: ConfidenceModel
    answer_count: int


def calibrate_confidence(
    table: EdgeTable, analyze_node: NodeAnalyzer, word_similarity: WordSimilarity
) -> Calibration | None:
    """Fit a model to `table`, or return None if it has too few edges. `analyze_node` takes a node's row."""
    meanings, rng = table.meanings, np.random.default_rng(0)
    rows, earlier, later = table.stored.list_ordered_pairs()
    if len(rows) < MIN_CALIBRATION_EDGES:
        return None
    word_counts, held_out = np.diff(meanings.matrix.indptr)[meanings.node_meanings], {}
    is_held_out = np.zeros(len(table.stored.edge_types), bool)
    for relation in CALIBRATED_RELATIONS:
        edges = table.get_relation_edges(relation)
        eligible = rng.permutation(np.flatnonzero(word_counts[edges.starts] <= _MAX_QUERY_WORDS))
        held_out[relation] = eligible[: min(MAX_HELD_OUT_EDGES, len(edges.rows) // 10)]
        is_held_out[edges.rows[held_out[relation]]] = True

    pairs, is_test = meanings.node_meanings[np.array([earlier, later])], is_held_out[rows]
    plausibility = PlausibilityModel.fit(meanings.get_vectors, *pairs[:, ~is_test])
    plausibility = plausibility.tune_symmetry(*map(meanings.get_vectors, pairs[:, is_test]))
    model = ConfidenceModel(table, plausibility, PRIOR_COEFFICIENTS)
    examples = np.concatenate(
        [
            np.zeros((0, len(PRIOR_COEFFICIENTS) + 1)),
            *(
                answers
                for relation, queries in held_out.items()
                for answers in _answer_held_out_edges(model, relation, queries, analyze_node, word_similarity)
            ),
        ]
    )
    return Calibration(model._replace(coefficients=_fit_coefficients(examples[:, :-1], examples[:, -1])), len(examples))


def _answer_held_out_edges(
    model: ConfidenceModel,
    relation: RelationType,
    queries: np.ndarray,
    analyze_node: NodeAnalyzer,
    word_similarity: WordSimilarity,
) -> Iterator[np.ndarray]:
    """Yield the answers for the start of each edge in `queries`: their features, and whether its end confirms them."""
    meanings, edges = model.edges.meanings, model.edges.get_relation_edges(relation)
    starts = meanings.node_meanings[edges.starts[queries]]
    vectors = meanings.get_vectors(starts)
    all_neighbors = edges.find_neighbors(vectors, meanings.is_negated[starts])
    for held_out, vector, found in zip(queries.tolist(), vectors, all_neighbors, strict=True):
        is_independent = edges.sources[found.edges] != edges.sources[held_out]
        neighbors = Neighbors(found.edges[is_independent], found.cosines[is_independent])
        query, closeness_by_end = analyze_node(int(edges.starts[held_out])), dict[int, float]()
        for edge in neighbors.edges[:_MAX_CANDIDATES].tolist():
            match, tail_may_lead = analyze_node(int(edges.starts[edge])), relation in SUBORDINATE_TAIL_TYPES
            if (closeness := measure_similar_match(query, match, word_similarity)) and is_self_contained(
                query, match, analyze_node(int(edges.ends[edge])), tail_may_lead or bool(edges.is_reversed[edge])
            ):
                closeness_by_end.setdefault(int(meanings.node_meanings[edges.ends[edge]]), closeness)
        if closeness_by_end:
            ends = np.array(list(closeness_by_end))
            tails = meanings.get_vectors(ends), meanings.is_negated[ends]
            features = model.compute_features(vector, relation, neighbors, *tails, list(closeness_by_end.values()))
            true_cosines = edges.compare_with_ends(*tails, np.array([held_out]))
            yield np.c_[features, (edges.compare_with_background(*tails) >= true_cosines).mean(1) < CHANCE_RATE]


def _fit_coefficients(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return the logistic regression of `labels` on `features`, with a Gaussian prior at PRIOR_COEFFICIENTS."""
    coefficients = PRIOR_COEFFICIENTS.copy()
    for _ in range(_STEP_COUNT):
        predictions = expit(features @ coefficients)
        gradient = features.T @ (labels - predictions) - _PRIOR_PRECISION * (coefficients - PRIOR_COEFFICIENTS)
        # The logistic variance is at most 1/4. That bound makes every step an ascent.
        hessian = features.T @ features / 4 + _PRIOR_PRECISION * np.eye(len(coefficients))
        coefficients += np.linalg.solve(hessian, gradient)
    return coefficients
