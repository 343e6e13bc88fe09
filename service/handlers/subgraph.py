"""The handler of /subgraph: a bounded breadth-first search."""

from ...core.errors import NotFoundError
from ...core.relation import Origin, RelationType
from ...core.results import Direction
from ...cypher.subgraph import SubgraphReader, get_edge_rank
from ..schemas.subgraph import MAX_EDGES_PER_NODE, Subgraph, SubgraphNode, SubgraphRequest
from .context import HandlerContext


def get_subgraph(request: SubgraphRequest, context: HandlerContext) -> Subgraph:
    """Return the subgraph around `request.head`. Raise what `NodeResolver.resolve_node` raises."""
    head = context.resolver.resolve_node(request.head)
    types, origins = tuple(sorted(set(request.relation or RelationType))), tuple(sorted(set(request.origin or Origin)))
    reader = SubgraphReader(context.database, types, origins, request.min_weight, request.document_filter)
    max_edges = MAX_EDGES_PER_NODE * request.max_nodes
    distances, is_truncated = _measure_distances(reader, head.id, request, max_edges)
    nodes = reader.read_nodes(distances)
    if head.id not in nodes:
        raise NotFoundError(f"The head {head.id} is in none of the selected documents.")
    edges = reader.read_edges(nodes, "out", max_edges + 1, far_ids=nodes)
    return Subgraph(
        head=nodes[head.id],
        nodes=[SubgraphNode(**dict(nodes[id]), distance=distance) for id, distance in distances.items() if id in nodes],
        edges=edges[:max_edges],
        truncated=is_truncated or len(edges) > max_edges,
    )


def _measure_distances(
    reader: SubgraphReader, head_id: str, request: SubgraphRequest, max_edges: int
) -> tuple[dict[str, int], bool]:
    """Return the distance of each node that is reached from `head_id`, and whether a limit cut the search short."""
    directions: list[Direction] = [request.direction] if request.direction else ["out", "in"]
    distances, is_truncated = {head_id: 0}, False
    for distance in range(1, request.hops + 1):
        frontier = [node_id for node_id, known_distance in distances.items() if known_distance == distance - 1]
        edge_lists = [reader.read_edges(frontier, direction, max_edges + 1) for direction in directions]
        is_truncated |= any(len(edges) > max_edges for edges in edge_lists)
        for edge in sorted((edge for edges in edge_lists for edge in edges), key=get_edge_rank):
            for node_id in (edge.head, edge.tail):
                if node_id not in distances and len(distances) == request.max_nodes:
                    return distances, True
                distances.setdefault(node_id, distance)
    return distances, is_truncated
