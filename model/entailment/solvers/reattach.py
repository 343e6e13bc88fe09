"""TNF and TNCF: detach a node, or a whole cluster, and reattach it at the optimal position in the forest."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .compiled import KernelIndex, RecordArray, allocate_records, compile_kernel
from .forest import ROOT, Forest
from .weights import MIN_RELATIVE_GAIN, BoolArray, EdgeWeights, FloatArray, IntArray, group_by_label


def run_tree_node_fix(weights: EdgeWeights, forest: Forest, progress: Callable[[str], None]) -> Forest:
    """Reattach nodes of `forest` until none improves under `weights`, reporting each sweep to `progress`."""
    return _sweep_until_converged(weights, forest, np.arange(weights.node_count), False, progress)[0]


def run_tree_node_and_component_fix(weights: EdgeWeights, forest: Forest, progress: Callable[[str], None]) -> Forest:
    """Optimize `forest` under `weights` by the paper's schedule, reporting each sweep to `progress`.

    Node sweeps run to convergence, then cluster sweeps do, and the two phases repeat.
    """
    pending = np.arange(weights.node_count)
    while len(pending):
        forest, _ = _sweep_until_converged(weights, forest, pending, False, progress)
        forest, changed = _sweep_until_converged(weights, forest, pending, True, progress)
        pending = pending[changed[pending]]
    return forest


def alternate_sweeps(weights: EdgeWeights, forest: Forest, order: IntArray, progress: Callable[[str], None]) -> Forest:
    """Alternate sweeps over the nodes in `order` and over their clusters, until `forest` converges under `weights`.

    Each sweep is reported to `progress`.
    """
    while len(order):
        forest, by_nodes = run_sweep(weights, forest, order, False, progress)
        forest, by_clusters = run_sweep(
            weights, forest, order[forest.sizes[forest.cluster_id[order]] > 1], True, progress
        )
        order = order[(by_nodes | by_clusters)[order]]
    return forest


def _sweep_until_converged(
    weights: EdgeWeights, forest: Forest, pending: IntArray, by_cluster: bool, progress: Callable[[str], None]
) -> tuple[Forest, BoolArray]:
    ever_changed = np.zeros(weights.node_count, bool)
    while len(pending):
        forest, changed = run_sweep(weights, forest, pending, by_cluster, progress)
        pending = pending[changed[pending]]
        ever_changed |= changed
    return forest, ever_changed


def run_sweep(
    weights: EdgeWeights, forest: Forest, order: IntArray, by_cluster: bool, progress: Callable[[str], None]
) -> tuple[Forest, BoolArray]:
    """Reattach each node in `order`, or with `by_cluster` its cluster, in `forest` under `weights`.

    Return the new forest and a mask of the nodes whose component changed. The sweep is reported to `progress`.
    """
    unit_ids = forest.cluster_id if by_cluster else np.arange(weights.node_count)
    units = np.flatnonzero(np.bincount(unit_ids[order])) if by_cluster else order
    cluster_count = len(forest.parent)
    clusters = allocate_records(
        cluster_count + len(units),
        parent=np.int32,
        size=np.int32,
        subtree_size=np.int32,
        last_iteration=np.int32,  # the iteration in which the following fields were last reset
        ancestor=np.int32,  # the nearest ancestor that is not empty
        listed_in=np.int64,
        listed_out=np.int64,
        score_in=np.float64,
        score_out=np.float64,
        child_gain=np.float64,
    )
    clusters["parent"][:cluster_count], clusters["size"][:cluster_count] = forest.parent, forest.sizes
    clusters["subtree_size"][:cluster_count] = forest.subtree_size
    nodes = allocate_records(weights.node_count, cluster_id=np.int32, unit=np.int32)
    nodes["cluster_id"], nodes["unit"] = forest.cluster_id, unit_ids
    starts, members = group_by_label(unit_ids, weights.node_count + 1)
    visited = np.empty(len(clusters), np.int64)
    state = nodes, clusters, cluster_count, units, starts, members, visited
    _reattach_units(*weights.incoming, *weights.outgoing, *weights.positive_neighbors, weights.default, *state)
    cluster_id, parent, subtree_size = (
        field.astype(np.int64) for field in (nodes["cluster_id"], clusters["parent"], clusters["subtree_size"])
    )
    representatives = members[starts[units]]
    moved = representatives[cluster_id[representatives] != forest.cluster_id[representatives]]
    progress(f"re-attached {len(moved):,} of {len(units):,} {'clusters' if by_cluster else 'nodes'}")
    return Forest(cluster_id, parent, subtree_size).remove_empty_clusters(), weights.mask_components(moved)


@compile_kernel
def _reattach_units(
    in_starts: IntArray,
    in_neighbors: NDArray[np.int32],
    in_values: FloatArray,
    out_starts: IntArray,
    out_neighbors: NDArray[np.int32],
    out_values: FloatArray,
    positive_starts: IntArray,
    positive_neighbors: NDArray[np.int32],
    positive_values: FloatArray,
    default: float,
    nodes: RecordArray,
    clusters: RecordArray,
    cluster_count: int,
    units: IntArray,
    starts: IntArray,
    members: IntArray,
    visited: IntArray,
) -> None:
    """Reattach each of `units`, which are nodes or clusters.

    Only clusters that have a positive weight with the unit, and their ancestors, are visited: no other can be a better
    parent or child. An emptied cluster remains until the sweep ends.
    """
    root = clusters[ROOT]
    for iteration in range(1, len(units) + 1):
        unit = units[iteration - 1]
        first, last = starts[unit], starts[unit + 1]
        unit_size = last - first
        origin = nodes[members[first]].cluster_id
        root.last_iteration, root.child_gain = iteration, 0.0

        # Detach the unit. `visited` always lists a parent before its children.
        clusters[origin].size -= unit_size
        count = _visit_ancestors(clusters, origin, iteration, visited, np.int64(0))
        for position in range(count):
            clusters[visited[position]].subtree_size -= unit_size

        positive_weight = 0.0
        for member in range(first, last):
            node = members[member]
            for entry in range(positive_starts[node], positive_starts[node + 1]):
                positive_weight += positive_values[entry]
                cluster_id = nodes[positive_neighbors[entry]].cluster_id
                if clusters[cluster_id].last_iteration != iteration:
                    count = _visit_ancestors(clusters, cluster_id, iteration, visited, count)

        for member in range(first, last):
            node = members[member]
            for entry in range(out_starts[node], out_starts[node + 1]):
                other = nodes[out_neighbors[entry]]
                cluster = clusters[other.cluster_id]
                if cluster.last_iteration == iteration and other.unit != unit:
                    cluster.score_out += out_values[entry]
                    cluster.listed_out += 1
            for entry in range(in_starts[node], in_starts[node + 1]):
                # An edge from an unvisited cluster counts for its nearest visited ancestor. Clusters on the path are
                # marked with -iteration and point to that ancestor (path compression).
                other = nodes[in_neighbors[entry]]
                index = nearest = other.cluster_id
                while abs(clusters[nearest].last_iteration) != iteration:
                    nearest = clusters[nearest].parent
                if clusters[nearest].last_iteration < 0:
                    nearest = clusters[nearest].ancestor
                while abs(clusters[index].last_iteration) != iteration:
                    clusters[index].last_iteration, clusters[index].ancestor = -iteration, nearest
                    index = clusters[index].parent
                if other.unit != unit:
                    clusters[nearest].score_in += in_values[entry]
                    clusters[nearest].listed_in += 1

        # The paper's S_out, roots first, then its S_in, leaves first.
        for position in range(count):
            cluster = clusters[visited[position]]
            parent = clusters[cluster.parent]
            cluster.score_out += parent.score_out + default * (unit_size * cluster.size - cluster.listed_out)
            cluster.ancestor = cluster.parent if parent.size else parent.ancestor
        best, target, merges = 0.0, np.int64(ROOT), False
        for position in range(count):
            index = visited[count - 1 - position]
            cluster = clusters[index]
            parent = clusters[cluster.parent]
            parent.score_in += cluster.score_in
            parent.listed_in += cluster.listed_in
            cluster.score_in += default * (unit_size * cluster.subtree_size - cluster.listed_in)
            if cluster.size:
                if cluster.score_in > 0:
                    clusters[cluster.ancestor].child_gain += cluster.score_in
                if cluster.score_out + cluster.child_gain > best:
                    best, target, merges = cluster.score_out + cluster.child_gain, index, False
                if cluster.score_out + cluster.score_in > best:
                    best, target, merges = cluster.score_out + cluster.score_in, index, True
        if root.child_gain >= best:
            best, target, merges = root.child_gain, np.int64(ROOT), False

        if best <= clusters[origin].score_in + clusters[origin].score_out + MIN_RELATIVE_GAIN * positive_weight:
            target = np.int64(origin)
        elif not merges:
            clusters[cluster_count].parent = target
            for position in range(count):
                cluster = clusters[visited[position]]
                if cluster.size and cluster.ancestor == target and cluster.score_in > 0:
                    cluster.parent = cluster_count
                    clusters[cluster_count].subtree_size += cluster.subtree_size
            target = cluster_count
            cluster_count += 1

        for member in range(first, last):
            nodes[members[member]].cluster_id = target
        clusters[target].size += unit_size
        while target != ROOT:
            clusters[target].subtree_size += unit_size
            target = np.int64(clusters[target].parent)


@compile_kernel
def _visit_ancestors(clusters: RecordArray, index: int, iteration: int, visited: IntArray, count: KernelIndex) -> int:
    """Reset cluster `index` and its ancestors unvisited in `iteration`, and append them to `visited`, top first."""
    ancestor = index
    while clusters[ancestor].last_iteration != iteration:
        ancestor = clusters[ancestor].parent
        count += 1
    position = count
    while index != ancestor:
        position -= 1
        visited[position] = index
        cluster = clusters[index]
        cluster.last_iteration, cluster.listed_in, cluster.listed_out = iteration, 0, 0
        cluster.score_in, cluster.score_out, cluster.child_gain = 0.0, 0.0, 0.0
        index = cluster.parent
    return count
