"""HTL-FRG: insert edges from the highest weight to the lowest, each with its transitive closure."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .compiled import KernelIndex, RecordArray, allocate_records, compile_kernel
from .forest import ROOT, Forest
from .weights import MIN_RELATIVE_GAIN, BoolArray, EdgeWeights, FloatArray, IntArray

NO_CLUSTER = 0  # no cluster has ROOT as a child or sibling
OFF_PATH = 2**31 - 1
HASH_MULTIPLIER = 0x5851F42D4C957F2D  # a large odd number that spreads a fingerprint over all 64 bits
LARGE_INSERTION_PAIRS = 500
MIN_WORK_BUDGET, WORK_BUDGET_PER_PAIR = 100_000_000, 50  # in pairs scanned
SEARCH_COST = 8  # the cost of one row search, in pairs scanned


def run_high_to_low(weights: EdgeWeights, progress: Callable[[str], None], limit_work: bool = False) -> Forest:
    """Return the HTL-FRG forest for `weights`, reporting each pass to `progress`.

    With `limit_work`, as for an initial solution, large insertions are skipped once rejected ones exhaust a work
    budget.
    """
    starts, neighbors, values = weights.outgoing
    positive = np.flatnonzero(values > 0)
    entries = positive[np.argsort(-values[positive], kind="stable")]

    # Node v starts alone in cluster v + 1. A merged cluster keeps the number of its highest part.
    nodes = allocate_records(weights.node_count, cluster_id=np.int32, next_member=np.int32)
    nodes["next_member"] = np.arange(weights.node_count)
    nodes["cluster_id"] = nodes["next_member"] + 1
    clusters = allocate_records(
        weights.node_count + 1,
        parent=np.int32,
        size=np.int32,
        subtree_size=np.int32,
        first_child=np.int32,
        next_sibling=np.int32,
        previous_sibling=np.int32,
        offset=np.int32,  # during an evaluation: the number of path nodes below this cluster
        reach=np.int32,  # during an evaluation: the number of path nodes that this cluster would newly entail
        gain_bound=np.float64,  # the total positive weight of the missing edges into this cluster
    )
    clusters["size"][1:] = clusters["subtree_size"][1:] = 1
    clusters["offset"] = OFF_PATH
    clusters["gain_bound"][1:] = np.bincount(neighbors[positive], values[positive], minlength=weights.node_count)
    inserted = np.zeros(len(values), bool)
    rejected = np.zeros(1 << (4 * len(entries)).bit_length(), np.int64)
    path, queue, gained = (np.empty(size, np.int64) for size in (weights.node_count, weights.node_count, len(entries)))
    work_budget = max(MIN_WORK_BUDGET, WORK_BUDGET_PER_PAIR * len(values)) if limit_work else 2**62

    while len(entries):
        premises = weights.keys[entries] // weights.node_count
        state = nodes, clusters, inserted, rejected, path, queue, gained
        work_budget = _insert_edges(starts, neighbors, values, weights.default, entries, premises, work_budget, *state)
        done = inserted[entries]
        progress(f"inserted {done.sum():,} of {len(entries):,} positive pairs")
        # A component in which this pass inserted nothing is finished.
        entries = entries[~done & weights.mask_components(premises[done])[premises]]
    cluster_id, parent, subtree_size = (
        field.astype(np.int64) for field in (nodes["cluster_id"], clusters["parent"], clusters["subtree_size"])
    )
    return Forest(cluster_id, parent, subtree_size).remove_empty_clusters()


@compile_kernel
def _insert_edges(
    starts: IntArray,
    neighbors: NDArray[np.int32],
    values: FloatArray,
    default: float,
    entries: IntArray,
    premises: IntArray,
    work_budget: int,
    nodes: RecordArray,
    clusters: RecordArray,
    inserted: BoolArray,
    rejected: IntArray,
    path: IntArray,
    queue: IntArray,
    gained: IntArray,
) -> int:
    """Run one pass over `entries`, and return the remaining `work_budget`.

    An edge from cluster `low` to cluster `high` makes the subtree of `low` entail a path from `high` upward. If `high`
    is a descendant of `low`, the path ends at `low` and merges with it. Otherwise it must end at the parent of `low`,
    or `low` would have two parents. This exact forest test lets a cluster of synonyms gain a parent.
    """
    for position in range(len(entries)):
        if inserted[entries[position]]:
            continue
        low, high = nodes[premises[position]].cluster_id, nodes[neighbors[entries[position]]].cluster_id
        subtree = clusters[low]
        end, length, gain_bound, existing = high, 0, 0.0, 0
        size_limit = clusters[subtree.parent].subtree_size if subtree.parent != ROOT else OFF_PATH
        while end != low and end != ROOT and clusters[end].subtree_size < size_limit:
            cluster = clusters[end]
            length += cluster.size
            gain_bound += cluster.gain_bound
            existing += np.int64(cluster.size) * cluster.subtree_size
            end = cluster.parent
        if end != low and end != subtree.parent:
            continue

        # The positive pairs between two large clusters all propose the same insertion. The graph only grows, so these
        # counts identify an insertion that was already rejected.
        fingerprint = (
            ((np.int64(low) * HASH_MULTIPLIER + high) * HASH_MULTIPLIER + subtree.subtree_size) * HASH_MULTIPLIER
            + length
        ) * HASH_MULTIPLIER
        fingerprint = ((fingerprint + end) * HASH_MULTIPLIER + existing * (end == low)) * HASH_MULTIPLIER
        slot = (fingerprint >> 24) & (len(rejected) - 1)
        if rejected[slot] == fingerprint:
            continue
        # A large insertion is evaluated at most once per pass.
        if np.int64(subtree.subtree_size) * length > LARGE_INSERTION_PAIRS:
            attempt = ((np.int64(low) * HASH_MULTIPLIER + high) * HASH_MULTIPLIER + len(entries)) * HASH_MULTIPLIER
            attempt_slot = (attempt >> 24) & (len(rejected) - 1)
            if work_budget < 0 or rejected[attempt_slot] == attempt:
                continue
            rejected[attempt_slot] = attempt

        index, offset = high, 0
        while index != end:
            clusters[index].offset = offset
            offset += clusters[index].size
            index = clusters[index].parent

        # Sum the new edges row by row, and stop once the loss exceeds `gain_bound`.
        gain, loss, gain_count, path_length, work = 0.0, 0.0, 0, 0, 0
        queue[0], subtree.reach = low, length
        head, tail = 0, 1
        while head < tail and loss <= gain_bound:
            index = np.int32(queue[head])
            head += 1
            reach, node = clusters[index].reach, index - 1
            for _ in range(clusters[index].size):
                entry, stop, unlisted = starts[node], starts[node + 1], np.int64(reach)
                searching = stop - entry > SEARCH_COST * reach
                if searching and path_length == 0:
                    path_length = _list_path(nodes, clusters, high, end, path)
                steps = reach if searching else stop - entry
                work += steps + SEARCH_COST
                for step in range(steps):
                    if searching:
                        match = _search_row(neighbors, entry, stop, path[step], len(nodes))
                        if match < 0:
                            continue
                    else:
                        match = entry + step
                        if clusters[nodes[neighbors[match]].cluster_id].offset >= reach:
                            continue
                    unlisted -= 1
                    if values[match] > 0:
                        gain += values[match]
                        gained[gain_count] = match
                        gain_count += 1
                    else:
                        loss -= values[match]
                loss -= default * unlisted
                node = np.int64(nodes[node].next_member)
                if loss > gain_bound:
                    break
            child = clusters[index].first_child
            while child != NO_CLUSTER and loss <= gain_bound:
                cluster = clusters[child]
                cluster.reach = reach if reach < cluster.offset else cluster.offset
                if cluster.reach:
                    queue[tail] = child
                    tail += 1
                child = cluster.next_sibling

        accepted = loss <= gain_bound and gain - loss > MIN_RELATIVE_GAIN * gain
        if accepted:
            for step in range(gain_count):
                inserted[gained[step]] = True
                clusters[nodes[neighbors[gained[step]]].cluster_id].gain_bound -= values[gained[step]]
        else:
            rejected[slot] = fingerprint
            work_budget -= work
        index = high
        while index != end:
            cluster = clusters[index]
            cluster.offset, parent = OFF_PATH, cluster.parent
            if accepted and end == low:
                _merge_clusters(nodes, clusters, index, low)
            elif accepted:
                cluster.subtree_size += subtree.subtree_size
            index = parent
        if accepted and end != low:
            _set_parent(clusters, low, high)
    return work_budget


@compile_kernel
def _search_row(neighbors: NDArray[np.int32], start: int, stop: int, target: int, node_count: int) -> int:
    """Return the index of `target` in `neighbors[start:stop]`, or -1. A dense row narrows the binary search."""
    start, stop = max(start, stop - node_count + target), min(stop, start + target + 1)
    while start < stop:
        middle = (start + stop) >> 1
        if neighbors[middle] == target:
            return middle
        if neighbors[middle] < target:
            start = middle + 1
        else:
            stop = middle
    return -1


@compile_kernel
def _list_path(nodes: RecordArray, clusters: RecordArray, index: int, end: int, path: IntArray) -> int:
    count = 0
    while index != end:
        node = index - 1
        for _ in range(clusters[index].size):
            path[count] = node
            node = nodes[node].next_member
            count += 1
        index = clusters[index].parent
    return count


@compile_kernel
def _merge_clusters(nodes: RecordArray, clusters: RecordArray, index: int, target: int) -> None:
    cluster = clusters[index]
    while cluster.first_child != NO_CLUSTER:
        _set_parent(clusters, cluster.first_child, target)
    _set_parent(clusters, index, np.int32(ROOT))
    node = index - 1
    for _ in range(cluster.size):
        nodes[node].cluster_id = target
        node = nodes[node].next_member
    # Members form a circular list, and swapping two links joins two lists.
    source_member, target_member = nodes[index - 1], nodes[target - 1]
    source_member.next_member, target_member.next_member = target_member.next_member, source_member.next_member
    clusters[target].size += cluster.size
    clusters[target].gain_bound += cluster.gain_bound


@compile_kernel
def _set_parent(clusters: RecordArray, index: int, parent: KernelIndex) -> None:
    """Move cluster `index` under `parent`. The links of ROOT are written but never read."""
    cluster = clusters[index]
    if clusters[cluster.parent].first_child == index:
        clusters[cluster.parent].first_child = cluster.next_sibling
    else:
        clusters[cluster.previous_sibling].next_sibling = cluster.next_sibling
    clusters[cluster.next_sibling].previous_sibling = cluster.previous_sibling
    cluster.parent, cluster.previous_sibling, cluster.next_sibling = parent, NO_CLUSTER, clusters[parent].first_child
    clusters[cluster.next_sibling].previous_sibling = index
    clusters[parent].first_child = index
