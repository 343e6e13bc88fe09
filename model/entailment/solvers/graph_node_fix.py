"""GNF (Graph-Node-Fix): reattach one node at a time optimally, in a transitive graph that need not be a forest."""

import time
from collections.abc import Callable, Iterable
from itertools import chain, count

import numpy as np

from .forest import ROOT, Forest
from .minimum_cut import find_maximum_closure
from .weights import MIN_RELATIVE_GAIN, AdjacencyRows, EdgeWeights, IntArray, concatenate_ranges, group_by_label


def run_graph_node_fix(
    weights: EdgeWeights, forest: Forest, deadline: float, progress: Callable[[str], None]
) -> tuple[IntArray, bool]:
    """Improve `forest` under `weights` until the monotonic time `deadline`, reporting each sweep to `progress`.

    Return (edges, timed out).
    """
    edges = forest.list_edges()
    is_pending = weights.find_unsolved_components(edges)[weights.component_ids]
    if not is_pending.any():
        return edges, False
    graph = ClusterGraph(weights, forest)
    while is_pending.any():
        moved = []
        for node in np.flatnonzero(is_pending).tolist():
            if time.monotonic() >= deadline:
                return graph.list_edges(), True
            if graph.reattach(node):
                moved.append(node)
        progress(f"re-attached {len(moved):,} of {is_pending.sum():,} nodes by minimum cuts")
        is_pending = weights.mask_components(np.array(moved, np.int64))
    return graph.list_edges(), False


class ClusterGraph:
    """A transitive graph over clusters of synonyms, initialized from `forest` and optimized for `weights`.

    A cluster is its own ancestor and descendant.
    """

    def __init__(self, weights: EdgeWeights, forest: Forest) -> None:
        self.weights = weights
        self.cluster_id = forest.cluster_id.copy()
        self.size: dict[int, int] = {cluster: size for cluster, size in enumerate(forest.sizes.tolist()) if size}
        self.ancestors: dict[int, set[int]] = {cluster: set() for cluster in self.size}
        self.descendants: dict[int, set[int]] = {cluster: set() for cluster in self.size}
        self._new_cluster_ids = count(len(forest.parent))
        parent = forest.parent.tolist()
        for cluster in self.size:
            ancestor = cluster
            while ancestor != ROOT:
                self.ancestors[cluster].add(ancestor)
                self.descendants[ancestor].add(cluster)
                ancestor = parent[ancestor]

    def reattach(self, node: int) -> bool:
        """Give `node` its optimal edges, and return True if they changed."""
        origin = int(self.cluster_id[node])
        self.size[origin] -= 1
        score_in = _ClusterScores(self, self.weights.incoming, node)
        score_out = _ClusterScores(self, self.weights.outgoing, node)
        premises, hypotheses = self._find_best_edges(score_in, score_out)
        gain = score_in.sum_scores(premises) + score_out.sum_scores(hypotheses)
        gain -= score_in.sum_scores(self.descendants[origin]) + score_out.sum_scores(self.ancestors[origin])
        if gain <= MIN_RELATIVE_GAIN * (score_in.positive_weight + score_out.positive_weight):
            self.size[origin] += 1
            return False

        if not self.size[origin]:
            self._remove_cluster(origin)
            premises.discard(origin)
            hypotheses.discard(origin)
        synonyms = premises & hypotheses
        target = synonyms.pop() if synonyms else self._add_cluster(premises, hypotheses)
        self.cluster_id[node] = target
        self.size[target] += 1
        return True

    def _find_best_edges(self, score_in: _ClusterScores, score_out: _ClusterScores) -> tuple[set[int], set[int]]:
        """Return the clusters that should entail the node, and those that it should entail.

        A premise implies its descendants, a hypothesis implies its ancestors, and each premise must already entail each
        hypothesis. With "not a hypothesis" as the variable, each constraint is an implication, so the optimum is a
        maximum-weight closure. By transitivity, only clusters with a positive score need arcs.
        """
        positive_in, positive_out = score_in.positive_clusters, score_out.positive_clusters
        forced_in = {cluster for cluster in _merge_sets(self.descendants, positive_in) if score_in[cluster] < 0}
        forced_out = {cluster for cluster in _merge_sets(self.ancestors, positive_out) if score_out[cluster] < 0}
        # Vertex c means "c is a premise", and vertex -c means "c is not a hypothesis".
        arcs = [(cluster, forced_in & self.descendants[cluster], 1) for cluster in positive_in]
        arcs += [(cluster, positive_out - self.ancestors[cluster], -1) for cluster in positive_in]
        arcs += [(-cluster, positive_out & self.descendants[cluster], -1) for cluster in forced_out]
        arcs = [arc for arc in arcs if arc[1]]
        if arcs:
            value = {cluster: score_in[cluster] for cluster in positive_in | forced_in}
            value |= {-cluster: -score_out[cluster] for cluster in positive_out | forced_out}
            vertices = np.array(sorted(value))
            tails, heads, signs = zip(*arcs, strict=True)
            lengths = [len(clusters) for clusters in heads]
            closed = find_maximum_closure(
                np.array([value[vertex] for vertex in vertices.tolist()]),
                np.repeat(np.searchsorted(vertices, tails), lengths),
                np.searchsorted(vertices, np.fromiter(chain(*heads), np.int64) * np.repeat(signs, lengths)),
            )
            positive_in = positive_in.intersection(vertices[closed].tolist())
            positive_out = positive_out.difference((-vertices[closed]).tolist())
        return _merge_sets(self.descendants, positive_in), _merge_sets(self.ancestors, positive_out)

    def _remove_cluster(self, cluster: int) -> None:
        for lower in self.descendants[cluster] - {cluster}:
            self.ancestors[lower].remove(cluster)
        for higher in self.ancestors[cluster]:
            self.descendants[higher].remove(cluster)
        del self.size[cluster], self.ancestors[cluster], self.descendants[cluster]

    def _add_cluster(self, descendants: set[int], ancestors: set[int]) -> int:
        cluster = next(self._new_cluster_ids)
        for lower in descendants:
            self.ancestors[lower].add(cluster)
        for higher in ancestors:
            self.descendants[higher].add(cluster)
        self.size[cluster], self.descendants[cluster], self.ancestors[cluster] = (
            0,
            descendants | {cluster},
            ancestors | {cluster},
        )
        return cluster

    def list_edges(self) -> IntArray:
        """Return the sorted keys of all edges."""
        node_count = self.weights.node_count
        starts, members = group_by_label(self.cluster_id, max(self.size) + 1)
        ancestors = [self.ancestors[cluster] for cluster in self.cluster_id.tolist()]
        clusters = np.fromiter(chain.from_iterable(ancestors), np.int64)
        sizes = np.diff(starts)[clusters]
        premises = np.repeat(np.repeat(np.arange(node_count), [len(cluster_ids) for cluster_ids in ancestors]), sizes)
        hypotheses = members[concatenate_ranges(starts[clusters], sizes)]
        return np.sort((premises * node_count + hypotheses)[premises != hypotheses])


class _ClusterScores(dict[int, float]):
    """The total weight of one node's edges from, or to, all nodes of each cluster."""

    def __init__(self, graph: ClusterGraph, rows: AdjacencyRows, node: int) -> None:
        self.size, self.default = graph.size, graph.weights.default
        row = slice(rows.starts[node], rows.starts[node + 1])
        listed: dict[int, list[float]] = {}
        for cluster, value in zip(
            graph.cluster_id[rows.neighbors[row]].tolist(), rows.values[row].tolist(), strict=True
        ):
            listed.setdefault(cluster, []).append(value)
        super().__init__(
            (cluster, sum(values) + self.default * (self.size[cluster] - len(values)))
            for cluster, values in listed.items()
        )
        self.positive_clusters = {cluster for cluster, value in self.items() if value > 0}
        self.positive_weight = float(rows.values[row].clip(min=0).sum())

    def __missing__(self, cluster: int) -> float:
        return self.default * self.size[cluster]

    def sum_scores(self, clusters: Iterable[int]) -> float:
        """Return the total score of `clusters`."""
        return sum(map(self.__getitem__, clusters))


def _merge_sets(sets: dict[int, set[int]], clusters: set[int]) -> set[int]:
    union: set[int] = set()
    for cluster in clusters:
        if cluster not in union:  # otherwise its whole set is already included
            union |= sets[cluster]
    return union
