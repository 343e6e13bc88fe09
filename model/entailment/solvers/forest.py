"""A forest-reducible graph, represented by its reduced forest."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ....core.errors import InputError
from .weights import BoolArray, IntArray, concatenate_ranges, group_by_label

ROOT = 0
MAX_EDGES = 100_000_000


@dataclass(frozen=True)
class Forest:
    """Nodes that entail one another form a cluster, which entails its parent cluster.

    The cluster ROOT has no nodes and is the parent of every tree, so that a new tree is not a special case.
    """

    cluster_id: IntArray  # each node's cluster
    parent: IntArray
    subtree_size: IntArray  # the number of nodes in each cluster's subtree, including its own

    @classmethod
    def create_edgeless(cls, node_count: int) -> Self:
        """Return a forest in which each of `node_count` nodes is a tree of its own."""
        return cls(np.arange(1, node_count + 1), np.full(node_count + 1, ROOT), np.ones(node_count + 1, np.int64))

    @property
    def sizes(self) -> IntArray:
        """The number of nodes in each cluster."""
        return np.bincount(self.cluster_id, minlength=len(self.parent))

    def remove_empty_clusters(self) -> Self:
        """Return the forest without empty clusters. Their children attach to the nearest remaining ancestor."""
        kept = self.sizes > 0
        kept[ROOT] = True
        nearest = np.where(kept, np.arange(len(kept)), self.parent)
        while not kept[nearest].all():
            nearest = nearest[nearest]
        new_ids = np.cumsum(kept) - 1
        return type(self)(new_ids[self.cluster_id], new_ids[nearest[self.parent[kept]]], self.subtree_size[kept])

    def replace_trees(self, other: Self, node_mask: BoolArray) -> Self:
        """Return the forest with the nodes in `node_mask` arranged as in `other`. They must be whole trees in both."""
        offset = len(self.parent)
        cluster_id = np.where(node_mask, other.cluster_id + offset, self.cluster_id)
        parent = np.concatenate([self.parent, np.where(other.parent == ROOT, ROOT, other.parent + offset)])
        return type(self)(
            cluster_id, parent, np.concatenate([self.subtree_size, other.subtree_size])
        ).remove_empty_clusters()

    def list_edges(self) -> IntArray:
        """Return the sorted keys of the transitive closure. Raises InputError if there are more than MAX_EDGES."""
        node_count, sizes = len(self.cluster_id), self.sizes
        edge_count = int(sizes @ (self.subtree_size - 1))
        if edge_count > MAX_EDGES:
            raise InputError(
                f"The graph would have {edge_count:,} edges, and the limit is {MAX_EDGES:,}. "
                "Raise lambda or lower the default score."
            )
        starts, members = group_by_label(self.cluster_id, len(self.parent))
        levels = []
        premises, clusters = np.arange(node_count), self.cluster_id
        while len(premises):
            tails = members[concatenate_ranges(starts[clusters], sizes[clusters])]
            heads = np.repeat(premises, sizes[clusters])
            levels.append((heads * node_count + tails)[heads != tails])
            clusters = self.parent[clusters]
            premises, clusters = premises[clusters != ROOT], clusters[clusters != ROOT]
        return np.sort(np.concatenate(levels))
