"""Sparse edge weights, and their decomposition into independent components."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

IntArray = NDArray[np.int64]
FloatArray = NDArray[np.float64]
BoolArray = NDArray[np.bool_]

# A smaller relative gain may be rounding error, which would make two tied moves alternate indefinitely.
MIN_RELATIVE_GAIN = 1e-12


class AdjacencyRows(NamedTuple):
    """A CSR matrix. The pairs of node v are at `starts[v]:starts[v + 1]`, sorted by neighbor."""

    starts: IntArray
    neighbors: NDArray[np.int32]
    values: FloatArray

    @classmethod
    def from_matrix(cls, matrix: Any) -> Self:
        """Convert the SciPy sparse `matrix`."""
        rows = matrix.tocsr()
        return cls(rows.indptr.astype(np.int64), rows.indices.astype(np.int32), rows.data)


@dataclass(frozen=True)
class EdgeWeights:
    """Weights of node pairs.

    A pair's key is premise * node_count + hypothesis, and a graph is a sorted array of keys.
    """

    node_count: int
    keys: IntArray  # sorted
    values: FloatArray
    default: float  # of every pair that is not listed; never positive

    def get_weights(self, keys: IntArray) -> FloatArray:
        """Return the weight of each of `keys`."""
        indexes, listed = locate_keys(keys, self.keys)
        values = np.full(len(keys), self.default)
        values[listed] = self.values[indexes[listed]]
        return values

    def select(self, mask: BoolArray) -> Self:
        """Return the listed pairs for which `mask` is true."""
        return type(self)(self.node_count, self.keys[mask], self.values[mask], self.default)

    def get_positive_keys(self) -> IntArray:
        """Return the keys of the pairs with a positive weight."""
        return self.keys[self.values > 0]

    def build_positive_graph(self) -> coo_array:
        """Return the positive weights as a sparse matrix."""
        is_positive = self.values > 0
        return coo_array(
            (self.values[is_positive], np.divmod(self.keys[is_positive], self.node_count)),
            shape=(self.node_count, self.node_count),
        )

    @cached_property
    def outgoing(self) -> AdjacencyRows:
        """The listed pairs, grouped by premise."""
        starts = np.searchsorted(self.keys, np.arange(self.node_count + 1) * self.node_count)
        return AdjacencyRows(starts, (self.keys % self.node_count).astype(np.int32), self.values)

    @cached_property
    def incoming(self) -> AdjacencyRows:
        """The listed pairs, grouped by hypothesis."""
        starts, neighbors, values = self.outgoing
        return AdjacencyRows.from_matrix(
            csr_array((values, neighbors, starts), shape=(self.node_count, self.node_count)).T
        )

    @cached_property
    def positive_neighbors(self) -> AdjacencyRows:
        """The positive pairs, in either direction."""
        graph = self.build_positive_graph()
        return AdjacencyRows.from_matrix(graph + graph.T)

    @cached_property
    def component_ids(self) -> IntArray:
        """Each node's connected component under the positive weights. An optimum needs no edge between components."""
        return connected_components(self.build_positive_graph(), directed=False)[1].astype(np.int64)

    def get_components(self, keys: IntArray) -> IntArray:
        """Return the component of the premise of each of `keys`."""
        return self.component_ids[keys // self.node_count]

    def restrict_to_components(self) -> Self:
        """Return the pairs whose two nodes are in the same component."""
        return self.select(self.get_components(self.keys) == self.component_ids[self.keys % self.node_count])

    def mask_components(self, nodes: IntArray) -> BoolArray:
        """Return a mask of all nodes that share a component with one of `nodes`."""
        return np.isin(self.component_ids, self.component_ids[nodes])

    def compute_objectives(self, edges: IntArray) -> FloatArray:
        """Return the total weight of `edges` in each component."""
        return np.bincount(self.get_components(edges), self.get_weights(edges), minlength=self.node_count).astype(
            np.float64
        )

    def find_unsolved_components(self, edges: IntArray) -> BoolArray:
        """Return a mask of the components where `edges` lacks a positive pair or has a negative one.

        The graph is optimal in all other components.
        """
        positive = self.get_positive_keys()
        suboptimal = np.concatenate([positive[~locate_keys(positive, edges)[1]], edges[self.get_weights(edges) < 0]])
        return np.bincount(self.get_components(suboptimal), minlength=self.node_count) > 0


def locate_keys(keys: IntArray, sorted_keys: IntArray) -> tuple[IntArray, BoolArray]:
    """Return the insertion index of each of `keys` in `sorted_keys`, and whether it is present."""
    indexes = np.searchsorted(sorted_keys, keys)
    is_present = indexes < len(sorted_keys)
    is_present[is_present] = sorted_keys[indexes[is_present]] == keys[is_present]
    return indexes, is_present


def group_by_label(labels: IntArray, label_count: int) -> tuple[IntArray, IntArray]:
    """Return (starts, members), where `members[starts[g]:starts[g + 1]]` are the indexes at which `labels` is g.

    There are at least `label_count` groups.
    """
    starts = np.concatenate([[0], np.cumsum(np.bincount(labels, minlength=label_count))])
    return starts, np.argsort(labels, kind="stable")


def concatenate_ranges(starts: IntArray, lengths: IntArray) -> IntArray:
    """Return the concatenated integer ranges with these `starts` and `lengths`."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
