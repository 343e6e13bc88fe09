"""Explains an exact retrieval that has no result."""

from collections import Counter
from typing import Any, get_args

from ...core.document_filter import DocumentFilter
from ...core.relation import RelationType
from ...core.results import Direction
from ...cypher import filtered_graph, lookup
from ...cypher.database import Neo4jDatabase
from ...cypher.retrieval import EdgeCounts
from ..schemas.requests import RetrievalRequest
from ..schemas.responses import AvailableRelation, RetrievalResponse
from .context import HandlerContext


def explain_empty_result[ResponseT: RetrievalResponse[Any]](
    response: ResponseT, request: RetrievalRequest, context: HandlerContext, edge_counts: EdgeCounts | None = None
) -> ResponseT:
    """Return `response`, with `available_relations` if it is an empty first page. `edge_counts` saves a query."""
    if response.results or request.offset:
        return response
    edge_counts = edge_counts or _count_edges(context.database, response.head.id, request.document_filter)
    relations = [
        AvailableRelation(relation=relation, direction=direction, edges=edge_count)
        for direction, counts in edge_counts.items()
        for relation in RelationType
        if (edge_count := counts.get(relation))
    ]
    return response.model_copy(update={"available_relations": relations})


def _count_edges(database: Neo4jDatabase, node_id: str, document_filter: DocumentFilter) -> EdgeCounts:
    counts: EdgeCounts = {}
    if document_filter:
        for direction in get_args(Direction):
            shares = filtered_graph.read_filtered_edges(
                database, [node_id], list(RelationType), direction, document_filter
            )
            counts[direction] = Counter(type for _, type, _ in {(edge.head, edge.type, edge.tail) for edge in shares})
    elif detail := lookup.read_node_detail(database, node_id):
        counts["out"] = {relation: total.edges for relation, total in detail.outgoing.items()}
        counts["in"] = {relation: total.edges for relation, total in detail.incoming.items()}
    return counts
