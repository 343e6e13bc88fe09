"""An initial solution for TNCF: the transitive closure of the positive pairs, pruned to a forest."""

from graphlib import TopologicalSorter

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from ....core.errors import InputError
from .forest import ROOT, Forest
from .weights import EdgeWeights, group_by_label

MAX_COMPONENT_NODES = 50_000  # each cluster stores one bit per cluster of its component


def build_reduced_forest(weights: EdgeWeights) -> Forest:
    """Return the forest for `weights` in which each cluster keeps its largest parent, with ties broken by weight.

    Raises InputError if a component has more than MAX_COMPONENT_NODES nodes.
    """
    if (largest := np.bincount(weights.component_ids).max()) > MAX_COMPONENT_NODES:
        raise InputError(
            f"A component has {largest:,} nodes, and this variant's limit is {MAX_COMPONENT_NODES:,}. Change --variant."
        )
    cluster_count, cluster_ids = connected_components(weights.build_positive_graph(), connection="strong")
    sizes = np.bincount(cluster_ids)
    pairs = tuple(cluster_ids[side] for side in np.divmod(weights.keys, weights.node_count))
    excess_weights = csr_array((weights.values - weights.default, pairs), shape=(cluster_count, cluster_count))
    linked = (weights.values > 0) & (pairs[0] != pairs[1])
    links = (
        coo_array((linked[linked], (pairs[0][linked], pairs[1][linked])), shape=(cluster_count, cluster_count))
        .tocsr()
        .tocoo()
    )
    successors: dict[int, dict[int, tuple[int, float]]] = {cluster: {} for cluster in range(cluster_count)}
    if links.nnz:
        priorities = zip(sizes[links.col].tolist(), excess_weights[links.row, links.col].tolist(), strict=True)
        for lower, higher, priority in zip(links.row.tolist(), links.col.tolist(), priorities, strict=True):
            successors[lower][higher] = priority

    component = np.empty(cluster_count, np.int64)
    component[cluster_ids] = weights.component_ids
    starts, members = group_by_label(component, weights.node_count)
    bit = (np.argsort(members) - starts[component]).tolist()
    ancestors = [0] * cluster_count
    parent = np.full(cluster_count + 1, ROOT)
    order = list(TopologicalSorter(successors).static_order())
    for cluster in order:
        for higher in successors[cluster]:
            ancestors[cluster] |= ancestors[higher]
        parents = [higher for higher in successors[cluster] if not ancestors[cluster] >> bit[higher] & 1]
        for higher in parents:
            ancestors[cluster] |= 1 << bit[higher]
        if parents:
            parent[cluster + 1] = max(parents, key=successors[cluster].__getitem__) + 1

    subtree_sizes = np.concatenate([[0], sizes])
    for cluster in reversed(order):
        subtree_sizes[parent[cluster + 1]] += subtree_sizes[cluster + 1]
    return Forest(cluster_ids.astype(np.int64) + 1, parent, subtree_sizes)
