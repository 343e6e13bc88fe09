"""ASER's eventuality retrieval (equations 1 and 2) and relation retrieval (3 to 5). Neo4j computes the sums."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal, NamedTuple, get_args

from ..core.errors import InputError
from ..core.relation import DISCOURSE_TYPES, INVERSE_TYPES, Origin, RelationType
from ..core.results import Direction, Eventuality, Linked, Reached
from .database import Neo4jDatabase
from .node import (
    ALL_ORIGINS,
    get_share_keys,
    get_sum_keys,
    get_weight_keys,
    sum_hedged_weight,
    sum_weights_by_origin,
)
from .query_loader import load_query

MAX_HOPS = 3
ALL_TYPES = tuple(RelationType)

# Results are ordered by their level, round(log(probability) * SCORE_PRECISION), so rounding errors break no tie.
SCORE_PRECISION = 1e10

# With an origin filter, this many ranked edges are read beyond the page, since some have weight from other origins.
EXTRA_RANKED_EDGES = 500

# A retrieval that sums the edges of several nodes or directions treats a node as a hub if the weights of its edges of
# one type and direction exceed a limit. Of a hub it reads a page of ranked edges and some more, and bounds the rest.
# These are the weight limit and that number of further edges for each attempt. The last one reads every edge.
HUB_LIMITS = ((200, 20), (5_000, 500), (sys.float_info.max, 0))

# The first step of a path reads the types of one group. A plan for each type would cost more than it saves.
FIRST_STEP_GROUPS = ((RelationType.CO_OCCURRENCE,), *(DISCOURSE_TYPES[start::3] for start in range(3)))

# Costs relative to reading one edge: looking up the edges between two nodes, and passing one edge through a join.
LOOKUP_COST = 10
JOIN_COST = 2

JoinStrategy = Literal["from_head", "from_tail", "from_both"]  # how the middle nodes of two-hop paths are found

MAX_LISTED_EDGES = 100  # of a head that has no result

type EdgeCounts = dict[Direction, dict[RelationType, int]]
type _ResultRow = dict[str, Any]


class ReachedPage(NamedTuple):
    """A page of results. If it is empty and the head has few edges, `edge_counts` has their numbers."""

    results: list[Reached]
    edge_counts: EdgeCounts | None


class _HeadRecord(NamedTuple):
    head: Eventuality | None
    rows: list[_ResultRow]
    edge_counts: EdgeCounts | None


@dataclass(frozen=True, slots=True)
class PathOptions:
    """Which edges a retrieval counts, in its numerators and its denominators."""

    origins: tuple[Origin, ...] = ()  # empty means all
    inverse: bool = False  # also count R(b, a) as INVERSE_TYPES[R](a, b)
    co_occurrence: bool = False  # include Co_Occurrence in relation retrieval

    @property
    def counted_origins(self) -> list[Origin]:
        """The selected origins, in the order of `Origin`."""
        return [origin for origin in Origin if origin in self.origins or not self.origins]


DEFAULT_PATH_OPTIONS = PathOptions()


def retrieve_eventualities(
    database: Neo4jDatabase,
    head: str,
    relations: Sequence[RelationType],
    options: PathOptions = DEFAULT_PATH_OPTIONS,
    limit: int = 10,
    offset: int = 0,
) -> list[Reached]:
    """Return a page of the eventualities that the path `relations` reaches from the id `head`, most probable first.

    Raise `InputError` unless there are 1 to `MAX_HOPS` relations.
    """
    return retrieve_eventualities_with_head(database, head, relations, options, limit, offset)[1].results


def retrieve_relations(
    database: Neo4jDatabase,
    head: str,
    tail: str,
    hops: int = 1,
    options: PathOptions = DEFAULT_PATH_OPTIONS,
    limit: int = 10,
    offset: int = 0,
) -> list[Linked]:
    """Return a page of the relation paths of length `hops` from the id `head` to the id `tail`, most probable first.

    Raise `InputError` unless `hops` is 1 or 2.
    """
    return retrieve_relations_with_endpoints(database, head, tail, hops, options, limit, offset)[2]


def retrieve_eventualities_with_head(
    database: Neo4jDatabase, head: str, relations: Sequence[RelationType], options: PathOptions, limit: int, offset: int
) -> tuple[Eventuality | None, ReachedPage]:
    """As `retrieve_eventualities`, and also return the node of `head`, or None if there is none."""
    page = {"limit": limit, "offset": offset}
    is_inverted = options.inverse and any(relation in INVERSE_TYPES for relation in relations[-1:])
    if len(relations) == 1 and not is_inverted:
        record = _read_one_hop(database, head, relations[0], "out", options, page)
    elif len(relations) == 1:
        record = _read_bounded_page(database, *_build_inverse_query(head, relations[0], options), page)
    elif not is_inverted:
        record = _read_bounded_page(database, *build_walk_query(head, relations, options, "last_step"), page)
    else:
        query, parameters = build_walk_query(head, relations, options)
        query += load_query("eventualities/rank") + load_query("eventualities/page")
        record = _read_with_head(database, query, parameters | page)
    results = [Reached(eventuality=row["node"], **scores) for row, scores in _compute_scores(record.rows, options)]
    return record.head, ReachedPage(results, record.edge_counts)


def read_heaviest_edges(
    database: Neo4jDatabase, id: str, relation: RelationType, direction: Direction, limit: int, offset: int
) -> list[dict[str, Any]]:
    """Return the far `eventuality` and the weight fields of a page of the edges of the node `id`, heaviest first."""
    record = _read_one_hop(database, id, relation, direction, DEFAULT_PATH_OPTIONS, {"limit": limit, "offset": offset})
    return [{"eventuality": row["node"], **decode_shares(row["shares"], ALL_ORIGINS)} for row in record.rows]


def retrieve_relations_with_endpoints(
    database: Neo4jDatabase,
    head: str,
    tail: str,
    hops: int,
    options: PathOptions,
    limit: int,
    offset: int,
    strategy: JoinStrategy | None = None,
) -> tuple[Eventuality | None, Eventuality | None, list[Linked]]:
    """As `retrieve_relations`, and also return the nodes of `head` and `tail`, or None for an unknown one.

    Two hops use `strategy`, which defaults to the one that reads the fewest edges.
    """
    if hops not in (1, 2):
        raise InputError(f"`hops` must be 1 or 2, not {hops}.")
    types = ALL_TYPES if options.co_occurrence else DISCOURSE_TYPES
    inverses = {type: INVERSE_TYPES[type] for type in types if options.inverse and type in INVERSE_TYPES}
    parameters = _build_parameters(options, head=head, tail=tail, limit=limit, offset=offset)
    parameters["inverses"] = {str(type): str(inverse) for type, inverse in inverses.items()}
    origins = options.counted_origins
    if hops == 1:
        query = load_query("relations/one_hop", types=types)
        parameters["share_keys"] = get_share_keys(origins)
    else:
        names = {"types": types, "arrow": "-" if options.inverse else "->"}
        strategy = strategy or _choose_strategy(database, head, tail, names)
        fragments = (strategy, "weigh_hops_inverse" if options.inverse else "weigh_hops", "two_hops")
        query = "".join(load_query(f"relations/{fragment}", **names) for fragment in fragments)
        parameters["sums"] = get_sum_keys("out", types, origins) + get_sum_keys("in", inverses, origins)
    nodes, rows, _ = _read_with_endpoints(database, query, [head, tail], parameters)
    paths = [Linked(relations=row["relations"], **scores) for row, scores in _compute_scores(rows, options)]
    return nodes.get(head), nodes.get(tail), paths


def build_walk_query(
    head: str, relations: Sequence[RelationType], options: PathOptions, last_fragment: str = "step"
) -> tuple[str, dict[str, Any]]:
    """Return the Cypher for equation 2 and its parameters. It ends with one row of `reached` and `score` for each node.

    `last_fragment` is the last of several steps, unless that is inverted.
    Raise `InputError` unless there are 1 to `MAX_HOPS` relations.
    """
    if not 1 <= len(relations) <= MAX_HOPS:
        raise InputError(f"A path must have 1 to {MAX_HOPS} relations, not {len(relations)}.")
    fragments = [load_query("eventualities/start")]
    for hop, relation in enumerate(relations):
        names: dict[str, Any] = {"hop": str(hop), "type": relation if hop else ALL_TYPES}
        if options.inverse and relation in INVERSE_TYPES:
            name, names["inverse"] = "step_inverse", INVERSE_TYPES[relation] if hop else ALL_TYPES
        elif not hop:
            name, names = "first_step", {f"group{index}": types for index, types in enumerate(FIRST_STEP_GROUPS)}
        else:
            name = last_fragment if hop == len(relations) - 1 else "step"
        fragments.append(load_query(f"eventualities/{name}", **names))
    return "".join(fragments), _build_parameters(
        options,
        head=head,
        first_types=[str(relations[0]), str(INVERSE_TYPES.get(relations[0]))],
        first_group=next(index for index, types in enumerate(FIRST_STEP_GROUPS) if relations[0] in types),
        sums=[get_sum_keys("out", [relation], options.counted_origins) for relation in relations],
    )


def _read_one_hop(
    database: Neo4jDatabase,
    id: str,
    relation: RelationType,
    direction: Direction,
    options: PathOptions,
    page: dict[str, int],
) -> _HeadRecord:
    near, far, far_node = ("head", "tail", "endNode") if direction == "out" else ("tail", "head", "startNode")
    query = load_query("eventualities/one_hop", type=relation, near=near, far=far, far_node=far_node)
    origins = options.counted_origins
    parameters = _build_parameters(
        options,
        head=id,
        sums=get_sum_keys(direction, [relation], origins),
        share_keys=get_share_keys(origins),
        ranked_limit=page["offset"] + page["limit"] + (EXTRA_RANKED_EDGES if options.origins else 0),
    )
    return _read_with_head(database, query, parameters | page)


def _build_inverse_query(head: str, relation: RelationType, options: PathOptions) -> tuple[str, dict[str, Any]]:
    inverse, origins = INVERSE_TYPES[relation], options.counted_origins
    return load_query("eventualities/one_hop_inverse", type=relation, inverse=inverse), _build_parameters(
        options,
        head=head,
        sums=get_sum_keys("out", [relation], origins),
        is_symmetric=inverse == relation,
        inverse_sums=get_sum_keys("in", [inverse], origins),
        share_keys=get_share_keys(origins),
    )


def _read_bounded_page(
    database: Neo4jDatabase, query: str, parameters: dict[str, Any], page: dict[str, int]
) -> _HeadRecord:
    """Run `query` with each of `HUB_LIMITS` in turn, until its bound proves that the page is exact."""
    parameters = parameters | page | {"lookup_cost": LOOKUP_COST, "tolerance": 10 / SCORE_PRECISION}
    for hub_weight, extra_edge_count in HUB_LIMITS:
        limits = {"hub_weight": hub_weight, "ranked_limit": page["offset"] + page["limit"] + extra_edge_count}
        record = _read_with_head(database, query, parameters | limits)
        if not record.rows:
            return record
        if _is_page_exact(page["limit"], **record.rows[0]):
            return record._replace(rows=record.rows[0]["rows"])
    raise AssertionError("The last of HUB_LIMITS must leave no hub.")


def _is_page_exact(limit: int, rows: list[_ResultRow], bound: float | None, bound_id: str) -> bool:
    """Return True if no unseen node can enter `rows`: its level is below `bound`, or its id is above `bound_id`."""
    return bound is None or (len(rows) == limit and (-rows[-1]["level"], rows[-1]["node"]["id"]) <= (-bound, bound_id))


def _choose_strategy(database: Neo4jDatabase, head: str, tail: str, names: dict[str, Any]) -> JoinStrategy:
    query = load_query("relations/choose_strategy", **names)
    records = database.read(query, head=head, tail=tail, lookup_cost=LOOKUP_COST, join_cost=JOIN_COST)
    return records[0]["strategy"] if records else "from_head"


def _build_parameters(options: PathOptions, **parameters: Any) -> dict[str, Any]:
    weight_keys = get_weight_keys(options.counted_origins) if options.origins else ["weight"]
    return parameters | {"weights": weight_keys, "all_origins": not options.origins, "precision": SCORE_PRECISION}


def _read_with_endpoints(
    database: Neo4jDatabase, query: str, endpoint_ids: list[str], parameters: dict[str, Any], column: str = ""
) -> tuple[dict[str, Eventuality], list[_ResultRow], Any]:
    """Return the nodes of `endpoint_ids`, the rows of `query`, and the value of the further `column`, if any."""
    query = f"{load_query('endpoints')}COLLECT {{\n{query}}} AS rows\nRETURN endpoints, rows\n{column}"
    ((nodes, rows, *values),) = database.read(query, endpoint_ids=endpoint_ids, **parameters)
    return {node["id"]: Eventuality(**node) for node in nodes}, rows, values[0] if values else None


def _read_with_head(database: Neo4jDatabase, query: str, parameters: dict[str, Any]) -> _HeadRecord:
    head, column = parameters["head"], load_query("eventualities/edge_types")
    parameters = parameters | {"max_listed_edges": MAX_LISTED_EDGES}
    nodes, rows, edge_types = _read_with_endpoints(database, query, [head], parameters, column)
    return _HeadRecord(nodes.get(head), rows, edge_types and _count_edge_types(edge_types))


def _count_edge_types(edge_types: dict[str, list[str]]) -> EdgeCounts:
    """A type counts only if the node has a sum for it, which a user's own edges do not give."""
    keys = set(edge_types["keys"])
    return {
        direction: {
            type: edge_types[direction].count(type)
            for type in ALL_TYPES
            if type in edge_types[direction] and not keys.isdisjoint(get_sum_keys(direction, [type]))
        }
        for direction in get_args(Direction)
    }


def _compute_scores(rows: list[_ResultRow], options: PathOptions) -> Iterator[tuple[_ResultRow, dict[str, Any]]]:
    """Yield each row with its score fields. Tied rows get identical probabilities, so the results look sorted."""
    origins = options.counted_origins
    for _, group in groupby(rows, lambda row: row["level"]):
        tied_rows = list(group)
        probability = min(tied_rows[0]["probability"], 1.0)
        normalized = min(tied_rows[0].get("normalized", probability), 1.0)
        scores = {"probability": probability, "normalized": normalized}
        for row in tied_rows:
            yield row, scores | decode_shares(row.get("shares"), origins)


def decode_shares(edges: list[list[float | None]] | None, origins: Sequence[Origin]) -> dict[str, Any]:
    """Return the weight fields of a result, from each of its `edges`' values of `get_share_keys(origins)`.

    A multi-hop result has no `edges`, and its fields are None.
    """
    if not edges:
        return {"weight": None, "weights": None}
    weights = sum_weights_by_origin(edges, origins)
    return {"weight": sum(weights.values()), "weights": weights, "hedged_weight": sum_hedged_weight(edges, origins)}
