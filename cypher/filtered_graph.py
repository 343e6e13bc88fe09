"""Reads the nodes and edges of the graph that only the documents of a filter would give. It excludes imports."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..core.document_filter import DocumentFilter
from ..core.errors import InputError
from ..core.relation import Origin, RelationType
from ..core.results import Direction, Eventuality
from .database import Neo4jDatabase
from .documents import build_document_clause, load_filtered_query
from .provenance import TRUNCATED_EVIDENCE_ERROR, parse_citation_code

_AMOUNTS_PER_WEIGHT = 1e6  # a citation's confidence has six decimal places, so sums in millionths are exact

type _EdgeKey = tuple[str, RelationType, str, Origin]


class FilteredEdge(NamedTuple):
    """The weight from one origin of the edge between the ids `head` and `tail`."""

    head: str
    type: RelationType
    tail: str
    origin: Origin
    weight: float
    hedged_weight: float


def read_filtered_edges(
    database: Neo4jDatabase,
    node_ids: Iterable[str],
    types: Sequence[RelationType],
    direction: Direction,
    document_filter: DocumentFilter,
) -> list[FilteredEdge]:
    """Return the sorted edges of `types` out of or into `node_ids`, weighted by the documents of `document_filter`.

    Raise `InputError` if an edge does not list all of its citations.
    """
    is_outgoing = direction == "out"
    records = database.read(
        load_filtered_query("filtered/read_edges", types=tuple(types), arrow="->" if is_outgoing else "-"),
        node_ids=list(dict.fromkeys(node_ids)),
        is_outgoing=is_outgoing,
        conditions=document_filter.conditions,
    )
    amounts, hedged_amounts = Counter[_EdgeKey](), Counter[_EdgeKey]()
    for head, type, tail, truncated, amounts_by_code in records:
        if truncated:
            raise InputError(TRUNCATED_EVIDENCE_ERROR)
        for code, amount in amounts_by_code:
            origin, hedged = parse_citation_code(code)
            key = (head, RelationType(type), tail, origin)
            amounts[key] += amount
            hedged_amounts[key] += amount if hedged else 0
    return [
        FilteredEdge(*key, amount / _AMOUNTS_PER_WEIGHT, hedged_amounts[key] / _AMOUNTS_PER_WEIGHT)
        for key, amount in sorted((+amounts).items())
    ]


def read_filtered_nodes(
    database: Neo4jDatabase, node_ids: Iterable[str], document_filter: DocumentFilter
) -> dict[str, Eventuality]:
    """Return the nodes `node_ids` by id, each with its frequency in the documents of `document_filter`, even if 0."""
    records = database.read(
        load_filtered_query("filtered/read_nodes"),
        node_ids=[id for id in dict.fromkeys(node_ids) if id.isalnum()],
        document_clause=build_document_clause(database, document_filter),
        conditions=document_filter.conditions,
    )
    return {node["id"]: Eventuality(**node) for (node,) in records}
