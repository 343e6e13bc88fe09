"""Each move of the heuristics, checked against brute force."""

import numpy as np
import pytest
from support.entailment_graphs import (
    compute_objective,
    enumerate_graphs,
    enumerate_reattachments,
    generate_weights,
    is_forest,
    is_transitive,
    to_adjacency_matrix,
)

from asergraph.model.entailment.solvers import solve
from asergraph.model.entailment.solvers.graph_node_fix import ClusterGraph
from asergraph.model.entailment.solvers.high_to_low import run_high_to_low
from asergraph.model.entailment.solvers.minimum_cut import find_maximum_closure
from asergraph.model.entailment.solvers.problem import GraphProblem
from asergraph.model.entailment.solvers.reattach import run_sweep
from asergraph.model.entailment.solvers.reduced_forest import build_reduced_forest

NODE_COUNT = 6


def ignore_progress(line):
    pass


def generate_case(seed, node_count=NODE_COUNT):
    dense, scores, default = generate_weights(seed, node_count)
    return dense, GraphProblem.from_scores(scores, 0, default, (), (), None).local


def build_unrelated_forest(seed, node_count=NODE_COUNT):
    """Return a forest fitted to other weights than those of `seed`, so that most moves improve it."""
    return run_high_to_low(generate_case(seed + 10_000, node_count)[1], ignore_progress)


def to_matrix(graph, node_count=NODE_COUNT):
    return to_adjacency_matrix(np.column_stack(np.divmod(graph.list_edges(), node_count)), node_count)


def test_the_definitions_give_the_known_counts():
    assert (len(enumerate_graphs(4)), len(enumerate_graphs(4, forest=True)), len(enumerate_graphs(5))) == (
        355,
        243,
        6942,
    )


@pytest.mark.parametrize("by_cluster", [False, True], ids=["node", "cluster"])
def test_a_reattachment_is_the_best_that_keeps_a_forest(by_cluster):
    move_count = 0
    for seed in range(100):
        (dense, weights), forest = generate_case(seed), build_unrelated_forest(seed)
        for node in range(NODE_COUNT):
            unit = np.flatnonzero(forest.cluster_id == forest.cluster_id[node]).tolist() if by_cluster else [node]
            before = to_matrix(forest)
            alternatives = enumerate_reattachments(before, unit)
            alternatives = alternatives[is_forest(alternatives)]
            forest, _ = run_sweep(weights, forest, np.array([node]), by_cluster, ignore_progress)
            after = to_matrix(forest)
            assert (alternatives == after).all(axis=(1, 2)).any(), seed
            assert compute_objective(after, dense) == pytest.approx(compute_objective(alternatives, dense).max()), seed
            move_count += (before != after).any()
    assert move_count > 120


def test_a_sweep_equals_its_moves_made_one_by_one():
    node_count = 20
    for seed in range(60):
        (dense, weights), forest = generate_case(seed, node_count), build_unrelated_forest(seed, node_count)
        # Default weights cause ties, which the two may break differently.
        if len(weights.keys) < node_count * (node_count - 1):
            continue
        swept, _ = run_sweep(weights, forest, np.arange(node_count), False, ignore_progress)
        for node in range(node_count):
            before = compute_objective(to_matrix(forest, node_count), dense)
            forest, _ = run_sweep(weights, forest, np.array([node]), False, ignore_progress)
            assert compute_objective(to_matrix(forest, node_count), dense) >= before, seed
        assert swept.list_edges().tolist() == forest.list_edges().tolist(), seed


def test_a_minimum_cut_move_is_the_best_that_keeps_transitivity():
    non_forest_count = 0
    for seed in range(100):
        dense, weights = generate_case(seed)
        graph = ClusterGraph(weights, build_unrelated_forest(seed))
        for node in [*range(NODE_COUNT), 0, 1]:
            alternatives = enumerate_reattachments(to_matrix(graph), [node])
            graph.reattach(node)
            after = to_matrix(graph)
            assert (alternatives == after).all(axis=(1, 2)).any(), seed
            assert compute_objective(after, dense) == pytest.approx(compute_objective(alternatives, dense).max()), seed
        non_forest_count += not is_forest(after)
    assert non_forest_count > 10


def test_closure_has_maximum_weight():
    sets = (np.arange(2**12)[:, None] >> np.arange(12) & 1).astype(bool)
    for seed in range(100):
        rng = np.random.default_rng(seed)
        values = rng.random(12) * np.repeat([1, -1], 6)
        tails, heads = np.nonzero(rng.random((6, 6)) < 0.35)
        heads = heads + 6
        closed = sets[(sets[:, tails] <= sets[:, heads]).all(axis=1)]
        assert find_maximum_closure(values, tails, heads).tolist() == closed[(closed @ values).argmax()].tolist(), seed


def run_reference_high_to_low(weights):
    graph = np.eye(len(weights), dtype=bool)
    pairs = sorted(zip(*np.nonzero(weights > 0), strict=True), key=lambda pair: -weights[pair])
    while True:
        before = graph
        for premise, hypothesis in pairs:
            larger = graph | np.outer(graph[:, premise], graph[hypothesis])
            if compute_objective(larger & ~graph, weights) > 0 and is_forest(larger):
                graph = larger
        if graph is before:
            return graph


@pytest.mark.parametrize("node_count", [4, 9, 22])
def test_htl_inserts_exactly_what_the_definition_allows(node_count):
    for seed in range(60):
        dense, weights = generate_case(seed, node_count)
        assert (
            to_matrix(run_high_to_low(weights, ignore_progress), node_count) == run_reference_high_to_low(dense)
        ).all(), seed


def test_htl_leaves_no_insertion_that_would_gain_even_among_large_clusters():
    for seed in range(6):
        dense, scores, default = generate_weights(seed, 70)
        graph = to_adjacency_matrix(solve(scores, 0, default_score=default, algorithm="htl-frg").edges, 70)
        for premise, hypothesis in zip(*np.nonzero((dense > 0) & ~graph), strict=True):
            larger = graph | np.outer(graph[:, premise], graph[hypothesis])
            assert compute_objective(larger & ~graph, dense) <= 0 or not is_forest(larger), seed


def test_reduced_forest_is_a_subgraph_of_the_closure_and_preserves_a_forest():
    for seed in range(60):
        dense, weights = generate_case(seed, 8)
        closure = np.linalg.matrix_power((dense > 0) | np.eye(8, dtype=bool), 8)
        reduced = to_matrix(build_reduced_forest(weights), 8)
        assert is_transitive(closure) and is_forest(reduced) and (reduced <= closure).all(), seed
        assert (reduced == closure).all() == is_forest(closure), seed
