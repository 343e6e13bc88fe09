"""Random score tables, and dense reference definitions that the solvers are checked against."""

from functools import cache
from itertools import product

import numpy as np
from scipy.sparse import coo_array


def generate_weights(seed, node_count, default=None):
    """Return dense weights for `seed` and `node_count`, their sparse scores at lambda 0, and the `default` score."""
    rng = np.random.default_rng(seed)
    default = rng.choice([0.0, -0.1, -1.0]) if default is None else default
    listed = (rng.random((node_count, node_count)) < rng.choice([0.3, 0.6, 1.0])) & ~np.eye(node_count, dtype=bool)
    weights = np.where(listed, rng.normal(rng.choice([-0.7, 0, 0.3]), 1, (node_count, node_count)), default)
    np.fill_diagonal(weights, 0)
    return weights, coo_array((weights[listed], np.nonzero(listed)), shape=(node_count, node_count)), default


def to_adjacency_matrix(edges, node_count):
    """Return `edges` as a reflexive adjacency matrix over `node_count` nodes. Self-loops simplify the definitions."""
    graph = np.eye(node_count, dtype=bool)
    graph[tuple(np.asarray(edges).T)] = True
    return graph


def is_transitive(graph):
    """Return whether `graph`, an adjacency matrix or a stack of them, is transitive."""
    return ((graph @ graph) <= graph).all(axis=(-1, -2))


def is_forest(graph):
    """Return whether `graph` is transitive and any two hypotheses of a node are comparable."""
    reverse = np.swapaxes(graph, -1, -2)
    return is_transitive(graph) & ((reverse @ graph) <= (graph | reverse)).all(axis=(-1, -2))


def compute_objective(graph, weights):
    """Return the total of `weights` over the edges of `graph`."""
    return (graph * weights).sum(axis=(-1, -2))


def enumerate_reattachments(graph, unit):
    """Return every transitive graph that differs from `graph` only in the edges between the synonyms `unit` and the
    rest.
    """
    rest = [node for node in range(len(graph)) if node not in unit]
    choices = np.array(list(product([False, True], repeat=2 * len(rest))), bool)
    graphs = np.repeat(graph[None], len(choices), axis=0)
    for node in unit:
        graphs[:, node, rest], graphs[:, rest, node] = choices[:, : len(rest)], choices[:, len(rest) :]
    return graphs[is_transitive(graphs)]


@cache
def enumerate_graphs(node_count, forest=False):
    """Return every transitive graph on `node_count` nodes, or with `forest` every forest-reducible one."""
    if forest:
        return enumerate_graphs(node_count)[is_forest(enumerate_graphs(node_count))]
    if node_count == 1:
        return np.ones((1, 1, 1), bool)
    return np.concatenate(
        [enumerate_reattachments(_add_node(graph), [node_count - 1]) for graph in enumerate_graphs(node_count - 1)]
    )


def _add_node(graph):
    return np.pad(graph, (0, 1)) | np.eye(len(graph) + 1, dtype=bool)
