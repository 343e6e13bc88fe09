"""Queries about one node: finding it, its edge totals and its neighbors."""

from collections.abc import Collection
from dataclasses import dataclass

from ..core.eventuality import compute_eventuality_id
from ..core.relation import RelationType
from ..core.results import Direction, Eventuality, Group, Neighbour, Total
from .database import Neo4jDatabase
from .node import get_sum_keys
from .query_loader import load_query
from .retrieval import read_heaviest_edges


@dataclass(frozen=True, slots=True)
class NodeDetail:
    """A node with its parse, and the totals of each relation type that it has."""

    eventuality: Eventuality
    structure: str
    outgoing: dict[RelationType, Total]
    incoming: dict[RelationType, Total]


def find_node(database: Neo4jDatabase, *ids_or_texts: str) -> Eventuality | None:
    """Return the node of the first of `ids_or_texts` that is a node's id or text, or None."""
    ids = [id for reference in ids_or_texts for id in (reference, compute_eventuality_id(reference))]
    records = database.read(load_query("lookup/find"), ids=ids)
    return Eventuality(**records[0]["node"]) if records else None


def list_frequent_nodes(database: Neo4jDatabase, limit: int, offset: int) -> list[Eventuality]:
    """Return a page of all eventualities, by descending frequency and then by id."""
    records = database.read(load_query("lookup/frequent_nodes"), limit=limit, offset=offset)
    return [Eventuality(**record["node"]) for record in records]


def read_node_detail(database: Neo4jDatabase, id: str) -> NodeDetail | None:
    """Return the detail of the node with this `id`, or None if there is none."""
    # Neo4j reads a count from its stored degrees only if the query names the relationship type.
    degree_fragments = "".join(load_query("lookup/degrees", type=type) for type in RelationType)
    records = database.read(f"{load_query('lookup/detail')}{degree_fragments}AS degrees", id=id)
    if not records:
        return None
    properties, degrees = records[0]
    out_degrees, in_degrees = zip(*degrees, strict=True)

    def build_totals(direction: Direction, edge_counts: tuple[int, ...]) -> dict[RelationType, Total]:
        return {
            type: Total(edges=edge_count, weight=weight)
            for type, edge_count in zip(RelationType, edge_counts, strict=True)
            if (weight := sum(properties.get(key, 0.0) for key in get_sum_keys(direction, [type])))
        }

    outgoing, incoming = build_totals("out", out_degrees), build_totals("in", in_degrees)
    return NodeDetail(Eventuality.model_validate(properties), properties.get("structure", ""), outgoing, incoming)


def read_neighborhood(
    database: Neo4jDatabase,
    id: str,
    limit: int = 5,
    offset: int = 0,
    relations: Collection[RelationType] = (),
    direction: Direction | None = None,
) -> list[Group]:
    """Return a page of the node's neighbors for each type and direction, by descending total weight.

    `relations` and `direction`, if given, restrict the groups.
    """
    detail = read_node_detail(database, id)
    if detail is None:
        return []
    totals: dict[Direction, dict[RelationType, Total]] = {"out": detail.outgoing, "in": detail.incoming}
    groups = [
        _read_group(database, id, relation, side, total, limit, offset)
        for side, totals_by_type in totals.items()
        for relation, total in totals_by_type.items()
        if direction in (None, side) and (relation in relations or not relations)
    ]
    return sorted(groups, key=lambda group: -group.total.weight)


def _read_group(
    database: Neo4jDatabase,
    id: str,
    relation: RelationType,
    direction: Direction,
    total: Total,
    limit: int,
    offset: int,
) -> Group:
    rows = read_heaviest_edges(database, id, relation, direction, limit, offset)
    neighbors = [Neighbour.model_validate(row | {"probability": row["weight"] / total.weight}) for row in rows]
    return Group(relation=relation, direction=direction, total=total, neighbours=neighbors)
