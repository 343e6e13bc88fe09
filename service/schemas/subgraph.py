"""The request and the response of /subgraph."""

from typing import TYPE_CHECKING, Annotated, override

from pydantic import BeforeValidator, Field

from ...core.relation import Origin, RelationType
from ...core.results import Direction, Edge, Eventuality
from .rendering import TableRow
from .requests import FilteredRequest, GraphRequest, HeadRequest, wrap_in_list
from .responses import GraphResponse, WithHead

if TYPE_CHECKING:
    import networkx

MAX_SUBGRAPH_HOPS = 5
MAX_SUBGRAPH_NODES = 10_000
MAX_EDGES_PER_NODE = 10  # the limit on edges is this multiple of `max_nodes`

TRUNCATION_WARNING = "The subgraph is truncated. Raise max_nodes, or select fewer hops or relations."


class SubgraphNode(Eventuality):
    """A node of a subgraph."""

    distance: int = Field(description="The number of hops from the head.")


class Subgraph(GraphResponse, WithHead):
    """The nodes near `head`, and the edges among them."""

    nodes: list[SubgraphNode] = Field(description="By distance, starting with the head.")
    edges: list[Edge] = Field(description="In descending order of weight.")
    truncated: bool = Field(description="A limit was reached. Nearer nodes and heavier edges were kept.")

    @override
    def title(self) -> str:
        return f"Around {self.head}: {len(self.nodes):,} nodes, {len(self.edges):,} edges"

    @override
    def rows(self) -> list[TableRow]:
        names = {node.id: node.name for node in self.nodes}
        return [
            {"head": names[edge.head], "relation": edge.relation.value, "tail": names[edge.tail]}
            | {"weight": edge.weight, "head_id": edge.head, "tail_id": edge.tail}
            for edge in self.edges
        ]

    @override
    def list_warnings(self) -> list[str]:
        return super().list_warnings() + [TRUNCATION_WARNING] * self.truncated

    def to_networkx(self) -> networkx.MultiDiGraph:
        """Return a graph whose nodes are ids, with a node's fields, and whose edge keys are relation types."""
        import networkx

        graph = networkx.MultiDiGraph(head=self.head.id, truncated=self.truncated)
        graph.add_nodes_from((node.id, node.model_dump(exclude={"id"})) for node in self.nodes)
        for edge in self.edges:
            graph.add_edge(edge.head, edge.tail, edge.relation.value, relation=edge.relation.value, weight=edge.weight)
        return graph


class SubgraphRequest(FilteredRequest, HeadRequest, GraphRequest[Subgraph]):
    """The nodes within `hops` edges of `head`, and all the edges among them. The filters apply to both."""

    hops: int = Field(2, ge=1, le=MAX_SUBGRAPH_HOPS, description="The greatest distance from `head`.")
    relation: Annotated[list[RelationType], BeforeValidator(wrap_in_list)] = Field([], description="Only these types.")
    origin: Annotated[list[Origin], BeforeValidator(wrap_in_list)] = Field([], description="Only these origins.")
    min_weight: float = Field(0, ge=0, allow_inf_nan=False, description="Only edges of at least this weight.")
    direction: Direction | None = Field(None, description="Follow edges only forward (`out`) or backward (`in`).")
    max_nodes: int = Field(
        500, ge=1, le=MAX_SUBGRAPH_NODES, description=f"The limit on edges is {MAX_EDGES_PER_NODE} times this."
    )

    @property
    @override
    def reads_documents(self) -> bool:
        return bool(self.where)

    @property
    @override
    def is_expensive(self) -> bool:
        return True
