"""Reads the edges around a set of nodes, in the whole graph or in that of some documents."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from ..core.document_filter import DocumentFilter
from ..core.relation import Origin, RelationType
from ..core.results import Direction, Edge, Eventuality
from . import filtered_graph, generalization
from .database import Neo4jDatabase
from .node import get_share_keys, get_weight_keys, sum_hedged_weight, sum_weights_by_origin
from .query_loader import load_query


@dataclass(frozen=True, slots=True)
class SubgraphReader:
    """Reads the edges of `types` whose weight from `origins`, within `document_filter`, is at least `min_weight`."""

    database: Neo4jDatabase
    types: tuple[RelationType, ...]
    origins: tuple[Origin, ...]
    min_weight: float
    document_filter: DocumentFilter

    def read_nodes(self, node_ids: Collection[str]) -> dict[str, Eventuality]:
        """Return those of `node_ids` that occur, by id."""
        if self.document_filter:
            nodes = filtered_graph.read_filtered_nodes(self.database, list(node_ids), self.document_filter)
            return {node_id: node for node_id, node in nodes.items() if node.frequency}
        return {
            node.id: Eventuality.model_validate(node) for node in generalization.read_nodes(self.database, node_ids)
        }

    def read_edges(
        self, node_ids: Collection[str], direction: Direction, limit: int, far_ids: Collection[str] | None = None
    ) -> list[Edge]:
        """Return the `limit` heaviest edges that `node_ids` have in `direction`, to `far_ids` if that is given."""
        if self.document_filter:
            return self._read_filtered_edges(node_ids, direction, far_ids)[:limit]
        near, far = ("head", "tail") if direction == "out" else ("tail", "head")
        [(rows,)] = self.database.read(
            load_query("subgraph/read_edges", types=self.types, near=near, far=far),
            ids=list(node_ids),
            far_ids=None if far_ids is None else list(far_ids),
            weight_keys=get_weight_keys(self.origins),
            share_keys=get_share_keys(self.origins),
            min_weight=self.min_weight,
            limit=limit,
        )
        return [
            _build_edge(key, sum_weights_by_origin([shares], self.origins), sum_hedged_weight([shares], self.origins))
            for *key, shares in rows
        ]

    def _read_filtered_edges(
        self, node_ids: Collection[str], direction: Direction, far_ids: Collection[str] | None
    ) -> list[Edge]:
        shares_by_key = defaultdict(list)
        arguments = (list(node_ids), self.types, direction, self.document_filter)
        for share in filtered_graph.read_filtered_edges(self.database, *arguments):
            far_id = share.tail if direction == "out" else share.head
            if share.origin in self.origins and (far_ids is None or far_id in far_ids):
                shares_by_key[share.head, share.type, share.tail].append(share)
        edges = (
            _build_edge(key, {share.origin: share.weight for share in shares}, sum(s.hedged_weight for s in shares))
            for key, shares in shares_by_key.items()
        )
        return sorted((edge for edge in edges if edge.weight >= self.min_weight), key=get_edge_rank)


def get_edge_rank(edge: Edge) -> tuple[float, str, str, str]:
    """Return a sort key that puts the heaviest `edge` first, and breaks ties as the query does."""
    return -edge.weight, edge.head, edge.relation, edge.tail


def _build_edge(key: Sequence[Any], weights: dict[Origin, float], hedged_weight: float) -> Edge:
    (head, type, tail), weight = key, sum(weights.values())
    return Edge(head=head, relation=type, tail=tail, weight=weight, weights=weights, hedged_weight=hedged_weight)
