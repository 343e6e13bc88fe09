"""End-to-end tests of `solve`."""

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse import coo_array
from support.entailment_graphs import (
    compute_objective,
    enumerate_graphs,
    generate_weights,
    is_forest,
    is_transitive,
    to_adjacency_matrix,
)

from asergraph.core.errors import InputError
from asergraph.model.entailment.solvers import ALGORITHMS, VARIANTS, Conflict, solve

FOREST_ALGORITHMS = ("htl-frg", "tnf", "tncf", "exact-forest")
TRANSITIVE_ALGORITHMS = (*FOREST_ALGORITHMS, "gnf", "exact-graph")


def build_scores(node_count, *triples):
    premises, hypotheses, scores = zip(*triples, strict=True)
    return coo_array((np.array(scores, float), (premises, hypotheses)), shape=(node_count, node_count))


@pytest.mark.parametrize("algorithm", ["exact-graph", "exact-forest"])
def test_exact_solvers_equal_brute_force(algorithm):
    for seed in range(100):
        dense, scores, default = generate_weights(seed, 5)
        solution = solve(scores, 0, default_score=default, algorithm=algorithm)
        best = compute_objective(enumerate_graphs(5, forest=algorithm in FOREST_ALGORITHMS), dense).max()
        assert solution.proved and not solution.timed_out, seed
        assert solution.objective == pytest.approx(best), seed


def test_graphs_are_valid_and_each_algorithm_improves_on_its_initial_solution():
    gains = np.zeros(6)
    for seed in range(30):
        dense, scores, default = generate_weights(seed, 9)
        objectives = {}
        for algorithm in TRANSITIVE_ALGORITHMS:
            solution = solve(scores, 0, default_score=default, algorithm=algorithm)
            graph = to_adjacency_matrix(solution.edges, 9)
            assert (is_forest if algorithm in FOREST_ALGORITHMS else is_transitive)(graph), (seed, algorithm)
            assert solution.objective == pytest.approx(compute_objective(graph, dense)), (seed, algorithm)
            assert solution.proved == algorithm.startswith("exact"), (seed, algorithm)
            objectives[algorithm] = solution.objective
        steps = [
            *np.diff([objectives[name] for name in ("htl-frg", "tnf", "tncf", "exact-forest", "exact-graph")]),
            *np.diff([objectives[name] for name in ("tncf", "gnf", "exact-graph")]),
        ]
        assert min(steps) > -1e-9, seed
        gains += steps
    assert (gains > 0.01).all()


@pytest.mark.parametrize("variant", VARIANTS)
def test_tncf_gives_the_same_forest_whatever_the_order_of_the_scores(variant):
    for seed in range(10):
        _, scores, default = generate_weights(seed, 40)
        order = np.random.default_rng(seed).permutation(scores.nnz)
        shuffled = coo_array((scores.data[order], (scores.row[order], scores.col[order])), shape=scores.shape)
        first, second = (
            solve(matrix, 0, default_score=default, variant=variant).edges for matrix in (scores, shuffled)
        )
        assert is_forest(to_adjacency_matrix(first, 40)) and first.tolist() == second.tolist(), seed


def test_lp_relax_rounds_the_optimum_of_the_full_lp():
    node_count, fractional_count = 8, 0
    triples = [triple for triple in np.ndindex(node_count, node_count, node_count) if len(set(triple)) == 3]
    constraints = np.zeros((len(triples), node_count, node_count))
    for row, (i, j, k) in enumerate(triples):
        constraints[row, [i, j, i], [j, k, k]] = 1, 1, -1
    for seed in range(40):
        dense, scores, default = generate_weights(seed, node_count, default=-0.37)
        full = linprog(-dense.ravel(), constraints.reshape(len(triples), -1), np.ones(len(triples)), bounds=(0, 1))
        solution = solve(scores, 0, default_score=default, algorithm="lp-relax")
        rounded = (full.x.reshape(node_count, node_count) > 0.501) | np.eye(node_count, dtype=bool)
        assert (to_adjacency_matrix(solution.edges, node_count) == rounded).all(), seed
        assert solution.proved == np.allclose(full.x, full.x.round()), seed
        fractional_count += not solution.proved
    assert fractional_count


def test_no_trans_keeps_the_scores_above_lambda():
    solution = solve(build_scores(3, (0, 1, 0.9), (1, 2, 0.7), (2, 0, 0.5), (0, 2, 0.1)), 0.5, algorithm="no-trans")
    assert solution.edges.tolist() == [[0, 1], [1, 2]]
    assert solution.weights == pytest.approx([0.4, 0.2])


@pytest.mark.parametrize("algorithm", TRANSITIVE_ALGORITHMS)
def test_implied_edges_cost_the_default_score(algorithm):
    scores = build_scores(3, (0, 1, 3), (1, 2, 2.5))
    assert solve(scores, 1, algorithm=algorithm).edges.tolist() == [[0, 1], [0, 2], [1, 2]]
    for default in (-1, -np.inf):
        assert solve(scores, 1, default_score=default, algorithm=algorithm).edges.tolist() == [[0, 1]]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_million_nodes_need_no_dense_matrix(algorithm):
    last = 999_999
    solution = solve(build_scores(last + 1, (last, 7, 2), (7, last, 2), (3, 4, -1)), 0, algorithm=algorithm)
    assert solution.edges.tolist() == [[7, last], [last, 7]]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("node_count", [0, 1, 3])
def test_no_scores_give_no_edges(algorithm, node_count):
    solution = solve(coo_array((node_count, node_count)), 0, algorithm=algorithm)
    assert (solution.edges.shape, solution.objective) == ((0, 2), 0)


@pytest.mark.parametrize("scale", [1e-9, 1e9])
@pytest.mark.parametrize("algorithm", ["tncf", "exact-graph", "exact-forest"])
def test_the_scale_of_the_scores_does_not_matter(algorithm, scale):
    for seed in range(8):
        _, scores, default = generate_weights(seed, 8, default=-0.37)
        plain, scaled = (
            solve(scores * factor, 0, default_score=default * factor, algorithm=algorithm) for factor in (1, scale)
        )
        assert scaled.objective / scale == pytest.approx(plain.objective), seed


@pytest.mark.parametrize("seconds", [0, 0.3])
@pytest.mark.parametrize("algorithm", ["exact-graph", "exact-forest"])
def test_graph_is_valid_and_unproved_after_a_timeout(algorithm, seconds):
    scores = coo_array(np.random.default_rng(0).normal(size=(60, 60)))
    solution = solve(scores, 0, algorithm=algorithm, time_limit=seconds)
    assert solution.timed_out and not solution.proved
    assert (is_forest if algorithm in FOREST_ALGORITHMS else is_transitive)(to_adjacency_matrix(solution.edges, 60))
    assert solution.objective >= solve(scores, 0).objective


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_prior_constraints_outweigh_any_score(algorithm):
    scores = build_scores(4, (0, 1, -1e6), (2, 3, 1e6), (3, 2, 0.5))
    solution = solve(scores, 0, algorithm=algorithm, required=[(0, 1)], forbidden=[(2, 3)])
    assert (solution.edges.tolist(), solution.conflicts) == ([[0, 1], [3, 2]], [])
    assert solution.weights.tolist() == [-1e6, 0.5]


@pytest.mark.parametrize("algorithm", ["exact-graph", "exact-forest"])
def test_exact_solvers_minimize_violations_and_then_maximize_the_objective(algorithm):
    graphs, total_violations = enumerate_graphs(5, forest=algorithm in FOREST_ALGORITHMS), 0
    for seed in range(80):
        dense, scores, default = generate_weights(seed, 5)
        pairs = np.random.default_rng(seed).permutation(np.argwhere(~np.eye(5, dtype=bool)))
        required, forbidden = pairs[:4], pairs[4:8]
        dense[tuple(pairs[:8].T)] = 0
        violations = (~graphs[:, *required.T]).sum(axis=1) + graphs[:, *forbidden.T].sum(axis=1)
        solution = solve(scores, 0, default_score=default, algorithm=algorithm, required=required, forbidden=forbidden)
        assert len(solution.conflicts) == violations.min(), seed
        best = compute_objective(graphs[violations == violations.min()], dense).max()
        assert compute_objective(to_adjacency_matrix(solution.edges, 5), dense) == pytest.approx(best), seed
        total_violations += violations.min()
    assert total_violations > 10


@pytest.mark.parametrize("algorithm", TRANSITIVE_ALGORITHMS)
def test_constraints_that_conflict_by_transitivity_are_reported(algorithm):
    solution = solve(build_scores(3, (0, 1, np.inf), (1, 2, np.inf), (0, 2, -np.inf)), 0, algorithm=algorithm)
    assert solution.conflicts in ([Conflict(0, 1, True)], [Conflict(1, 2, True)])
    assert len(solution.edges) == 1


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_pair_both_required_and_forbidden_is_left_out(algorithm):
    solution = solve(build_scores(2, (0, 1, 5)), 0, algorithm=algorithm, required=[(0, 1)], forbidden=[(0, 1)])
    assert (solution.edges.tolist(), solution.conflicts) == ([], [Conflict(0, 1, True)])


def test_self_pairs_are_ignored_and_a_repeated_pair_counts_once():
    solution = solve(build_scores(2, (0, 0, 9), (0, 1, 2), (0, 1, 2)), 0)
    assert (solution.edges.tolist(), solution.objective) == ([[0, 1]], 2)


def test_the_default_score_may_be_anything_when_every_pair_is_listed():
    assert solve(build_scores(2, (0, 1, 0), (1, 0, -2)), -1, default_score=5).edges.tolist() == [[0, 1]]


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        (build_scores(2, (0, 1, np.nan)), {}, "0 -> 1 is not a number"),
        (build_scores(2, (0, 1, 1), (0, 1, 2)), {"names": ["a", "b"]}, "'a' -> 'b' is listed with two scores"),
        (build_scores(2, (0, 1, 1)), {"default_score": 0.1}, "above lambda"),
        (build_scores(2, (0, 1, 1)), {"default_score": np.nan}, "must be a number"),
        (build_scores(2, (0, 1, 1)), {"lambda_": np.inf}, "finite"),
        (build_scores(2, (0, 1, 1)), {"required": [(0, 2)]}, "outside 0 to 1"),
        (build_scores(2, (0, 1, 1)), {"algorithm": "best"}, "no algorithm"),
        (build_scores(2, (0, 1, 1)), {"variant": "best"}, "no variant"),
        (build_scores(2, (0, 1, 1)), {"time_limit": -1}, "time limit"),
        (coo_array((2, 3)), {}, "square"),
    ],
)
def test_invalid_argument_raises_input_error(scores, options, message):
    with pytest.raises(InputError, match=message):
        solve(scores, **{"lambda_": 0} | options)


def test_a_graph_too_large_to_list_is_refused():
    spokes = np.arange(1, 12_000)
    pairs = np.concatenate([spokes, 0 * spokes]), np.concatenate([0 * spokes, spokes])
    with pytest.raises(InputError, match="143,988,000 edges"):
        solve(coo_array((np.ones(2 * len(spokes)), pairs)), 0, default_score=0, algorithm="htl-frg")
