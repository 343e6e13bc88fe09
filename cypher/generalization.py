"""The reads of generalized retrieval: the eventualities that may match a query, and their current edges."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..core.relation import INVERSE_TYPES, SYMMETRIC_TYPES, RelationType
from ..core.results import Eventuality
from .database import Neo4jDatabase
from .node import get_share_keys, get_sum_keys, get_weight_keys
from .query_loader import load_query
from .retrieval import PathOptions, build_walk_query


@dataclass(frozen=True, slots=True)
class ParsedNode:
    """An eventuality with its dependency structure, which an import may lack."""

    id: str
    text: str
    name: str
    pattern: str
    frequency: float
    negated: bool
    structure: str | None
    total_weight: float = 0.0  # the sum of the properties `sum_keys` with which it was read


@dataclass(frozen=True, slots=True)
class TraversedEdge:
    """An edge, traversed from the node `start_id` to `end`."""

    start_id: str
    type: RelationType  # as it is stored
    is_reversed: bool  # it is stored from `end` to `start_id`
    weight: float  # from the counted origins
    shares: list[float | None]  # its values of `get_share_keys` for those origins
    end: ParsedNode

    @property
    def relation(self) -> RelationType:
        """The relation in the direction of traversal."""
        return INVERSE_TYPES[self.type] if self.is_reversed else self.type


class EventualityPrior(NamedTuple):
    """The parameters of the prior probability `frequency / occurrence_count + smoothing`."""

    occurrence_count: float
    smoothing: float


class ReachedNode(NamedTuple):
    """A result of exact eventuality retrieval."""

    eventuality: Eventuality
    probability: float
    normalized: float


def get_traversal_sum_keys(types: Sequence[RelationType], options: PathOptions, outgoing: bool = True) -> list[str]:
    """Return the node properties whose sum is the weight of the `outgoing` (or else incoming) relations `types`."""
    forward, backward = ("out", "in") if outgoing else ("in", "out")
    origins = options.counted_origins
    return get_sum_keys(forward, types, origins) + get_sum_keys(backward, get_inverse_types(types, options), origins)


def read_nodes(database: Neo4jDatabase, ids: Iterable[str], sum_keys: Sequence[str] = ()) -> list[ParsedNode]:
    """Return the nodes that exist among `ids`, in that order, each with the total of its `sum_keys`."""
    records = database.read(load_query("generalization/read_nodes"), ids=list(ids), sum_keys=list(sum_keys))
    return [ParsedNode(**node) for (node,) in records]


def read_instances(
    database: Neo4jDatabase, concept_ids: Iterable[str], sum_keys: list[str], scan_limit: int, limit: int
) -> dict[str, list[ParsedNode]]:
    """Return, for each of `concept_ids` that exists, `limit` of its first `scan_limit` instances with `sum_keys`."""
    query = load_query("generalization/read_instances")
    records = database.read(query, ids=list(concept_ids), sum_keys=sum_keys, scan_limit=scan_limit, limit=limit)
    return {concept_id: [ParsedNode(**node) for node in nodes] for concept_id, nodes in records}


def read_edges(
    database: Neo4jDatabase,
    start_ids: Collection[str],
    types: Sequence[RelationType],
    options: PathOptions,
    limit: int,
    end_ids: Collection[str] | None = None,
) -> list[TraversedEdge]:
    """Return the `limit` heaviest edges of `types` from each of `start_ids`, to one of `end_ids` if that is given."""
    if not start_ids:
        return []
    inverse_types = get_inverse_types(types, options)
    records = database.read(
        load_query("generalization/read_edges", types=tuple(types), inverses=inverse_types or tuple(types)),
        start_ids=list(start_ids),
        end_ids=None if end_ids is None else list(end_ids),
        include_inverses=bool(inverse_types),
        symmetric_types=list(map(str, SYMMETRIC_TYPES)),
        weight_keys=get_weight_keys(options.counted_origins),
        share_keys=get_share_keys(options.counted_origins),
        limit=limit,
    )
    return [_decode_edge(start_id, *edge) for start_id, edges in records for edge in edges]


def find_edges_by_words(
    database: Neo4jDatabase,
    start_words: Sequence[str],
    relation_type: RelationType,
    is_reversed: bool,
    end_words: Sequence[str],
    limit: int,
) -> list[tuple[ParsedNode, TraversedEdge]]:
    """Return up to `limit` edges, with their start nodes, from a node with all `start_words` to one with `end_words`.

    The edges have `relation_type`, and are stored in the opposite direction if `is_reversed`.
    """
    if not start_words:
        return []
    records = database.read(
        load_query("generalization/find_edges_by_words", type=relation_type),
        start_query=" AND ".join(f'text:"{re.sub(r'["\\]', " ", word)}"' for word in start_words),
        is_reversed=is_reversed,
        end_words=[f" {word} " for word in end_words],
        weight_keys=get_weight_keys(),
        share_keys=get_share_keys(),
        limit=limit,
    )
    return [(ParsedNode(**start), _decode_edge(start["id"], *edge)) for start, edge in records]


def retrieve_by_lift(
    database: Neo4jDatabase,
    head_id: str,
    relations: Sequence[RelationType],
    options: PathOptions,
    prior: EventualityPrior,
    limit: int,
    offset: int,
) -> list[ReachedNode]:
    """Return a page of the nodes that `relations` reach from `head_id`, by descending probability over `prior`."""
    query, parameters = build_walk_query(head_id, relations, options)
    parameters |= prior._asdict() | {"limit": limit, "offset": offset}
    records = database.read(query + load_query("generalization/page_by_lift"), **parameters)
    return [
        ReachedNode(Eventuality(**node), min(probability, 1.0), min(normalized, 1.0))
        for node, probability, normalized in records
    ]


def get_inverse_types(types: Sequence[RelationType], options: PathOptions) -> tuple[RelationType, ...]:
    """Return the types that `options` has traversed backwards in place of `types`."""
    return tuple(INVERSE_TYPES[type] for type in types if options.inverse and type in INVERSE_TYPES)


def _decode_edge(
    start_id: str, type: str, is_reversed: bool, weight: float, shares: list[float | None], end: dict[str, Any]
) -> TraversedEdge:
    return TraversedEdge(start_id, RelationType(type), is_reversed, weight, shares, ParsedNode(**end))
