"""Reads the causal relations that documents state. Result(a, b) and Reason(b, a) both state that a causes b."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..core.document_filter import NO_FILTER, DocumentFilter
from ..core.relation import Origin, RelationType
from .database import Neo4jDatabase
from .documents import load_filtered_query
from .query_loader import load_query

type CausalRole = Literal["cause", "effect"]


class ParsedNode(NamedTuple):
    """A node with its dependency structure, which is None if an import gave none."""

    id: str
    text: str
    name: str
    pattern: str
    negated: bool
    structure: str | None


type NodeCache = dict[str, ParsedNode]  # by id. Reading nodes is most of the cost of reading statements.


@dataclass(frozen=True, slots=True)
class CausalStatement:
    """One occurrence of a causal relation in a document."""

    cause: ParsedNode
    effect: ParsedNode
    relation: RelationType
    origin: Origin
    confidence: float
    hedged: bool
    document_key: str
    passage_id: str  # for `read_passages`


@dataclass(frozen=True, slots=True)
class CausalNode:
    """A cause or an effect, with the distinct documents in which it has that role."""

    eventuality: ParsedNode
    document_keys: list[str]


def read_parsed_nodes(database: Neo4jDatabase, node_ids: Iterable[str], cache: NodeCache | None = None) -> NodeCache:
    """Return `cache`, or a new one, with each of `node_ids` that exists. Those that it already has are not read."""
    cache = {} if cache is None else cache
    if missing_ids := sorted(set(node_ids) - cache.keys()):
        [(rows,)] = database.read(load_query("causality/read_nodes"), ids=missing_ids)
        cache |= {row[0]: ParsedNode(*row) for row in rows}
    return cache


def read_causal_statements(
    database: Neo4jDatabase,
    node_ids: Iterable[str],
    role: CausalRole,
    document_filter: DocumentFilter = NO_FILTER,
    limit_per_node: int = 1000,
    cache: NodeCache | None = None,
) -> list[CausalStatement]:
    """Return the statements in the documents of `document_filter` in which one of `node_ids` has `role`.

    Each node gives its first `limit_per_node`, in a deterministic order. `cache` is as for `read_parsed_nodes`.
    """
    [(rows,)] = database.read(
        load_filtered_query("causality/read_statements", role=role),
        node_ids=list(dict.fromkeys(node_ids)),
        conditions=document_filter.conditions,
        limit=limit_per_node,
    )
    nodes = read_parsed_nodes(database, (node_id for row in rows for node_id in row[:2]), cache)
    return [
        CausalStatement(nodes[cause], nodes[effect], RelationType(type), Origin(origin), *fields)
        for cause, effect, type, origin, *fields in rows
        if cause in nodes and effect in nodes  # a concurrent load may have deleted one
    ]


def rank_causal_nodes(
    database: Neo4jDatabase, role: CausalRole, document_filter: DocumentFilter = NO_FILTER, limit: int = 2000
) -> list[CausalNode]:
    """Return the `limit` nodes that have `role` in the most documents of `document_filter`. Ties are in id order."""
    fragments = ("scan", "select_documents", "rank") if document_filter else ("scan", "rank")
    query = "".join(load_filtered_query(f"causality/{fragment}", role=role) for fragment in fragments)
    [(rows,)] = database.read(query, conditions=document_filter.conditions, limit=limit)
    nodes = read_parsed_nodes(database, (node_id for node_id, _ in rows))
    return [CausalNode(nodes[node_id], sorted(document_keys)) for node_id, document_keys in rows if node_id in nodes]
