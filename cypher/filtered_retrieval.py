"""Equations 1 to 5 over the documents of a filter. No stored sum applies, so they are computed here from the edges."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from ..core.document_filter import DocumentFilter
from ..core.relation import DISCOURSE_TYPES, INVERSE_TYPES, RelationType
from ..core.results import Direction, Linked, Reached
from .database import Neo4jDatabase
from .filtered_graph import FilteredEdge, read_filtered_edges, read_filtered_nodes
from .retrieval import ALL_TYPES, SCORE_PRECISION, PathOptions

_REVERSE_DIRECTIONS: dict[Direction, Direction] = {"out": "in", "in": "out"}


class FilteredRetriever:
    """Both retrievals on the graph that the documents of `document_filter` would give, under `options`.

    The methods raise `InputError` as `read_filtered_edges` does.
    """

    def __init__(self, database: Neo4jDatabase, document_filter: DocumentFilter, options: PathOptions) -> None:
        self._database, self._document_filter, self._options = database, document_filter, options

    def retrieve_eventualities(
        self, head: str, relations: Sequence[RelationType], limit: int, offset: int
    ) -> list[Reached]:
        """As `retrieval.retrieve_eventualities`."""
        probabilities: dict[str, float] = {head: 1.0}
        edges: list[FilteredEdge] = []
        for relation in relations:
            edges = self._read_edges(list(probabilities), [relation], "out")
            totals = _sum_by_key((edge.head, edge.weight) for edge in edges)
            probabilities = _sum_by_key(
                (edge.tail, probabilities[edge.head] * edge.weight / totals[edge.head]) for edge in edges
            )
        page = _rank_results(probabilities)[offset : offset + limit]
        nodes = read_filtered_nodes(self._database, [id for id, _ in page], self._document_filter)
        edges_by_tail = defaultdict(list)
        for edge in edges if len(relations) == 1 else ():
            edges_by_tail[edge.tail].append(edge)
        return [
            Reached(eventuality=nodes[id], **scores, **_summarize_weights(edges_by_tail[id]))
            for id, scores in page
            if id in nodes  # a concurrent load may have deleted it
        ]

    def retrieve_relations(self, head: str, tail: str, hops: int, limit: int, offset: int) -> list[Linked]:
        """As `retrieval.retrieve_relations`."""
        types = ALL_TYPES if self._options.co_occurrence else DISCOURSE_TYPES
        first_edges = self._read_edges([head], types, "out")
        direct_edges = [edge for edge in first_edges if edge.tail == tail and hops == 1]
        probabilities: dict[tuple[RelationType, ...], float]
        if hops == 1:
            total = sum(edge.weight for edge in direct_edges)
            probabilities = _sum_by_key(((edge.type,), edge.weight / total) for edge in direct_edges)
        else:
            second_edges = defaultdict(list)
            for edge in self._read_edges([tail], types, "in"):
                second_edges[edge.head].append(edge)
            head_total = sum(edge.weight for edge in first_edges)
            totals = {middle: sum(edge.weight for edge in edges) for middle, edges in second_edges.items()}
            probabilities = _sum_by_key(
                ((first.type, second.type), first.weight / head_total * second.weight / totals[first.tail])
                for first in first_edges
                for second in second_edges.get(first.tail, ())
            )
        return [
            Linked(relations=list(path), **scores, **_summarize_weights([e for e in direct_edges if e.type == path[0]]))
            for path, scores in _rank_results(probabilities)[offset : offset + limit]
        ]

    def _read_edges(self, ids: list[str], types: Sequence[RelationType], direction: Direction) -> list[FilteredEdge]:
        """Return the edges that count under the options. An inverse edge is reversed, and a self-loop counts once."""
        edges = read_filtered_edges(self._database, ids, types, direction, self._document_filter)
        if self._options.inverse and (inverses := [INVERSE_TYPES[type] for type in types if type in INVERSE_TYPES]):
            reverse_direction = _REVERSE_DIRECTIONS[direction]
            for edge in read_filtered_edges(self._database, ids, inverses, reverse_direction, self._document_filter):
                reversed_edge = edge._replace(head=edge.tail, type=INVERSE_TYPES[edge.type], tail=edge.head)
                if reversed_edge != edge:
                    edges.append(reversed_edge)
        origins = self._options.counted_origins
        return [edge for edge in edges if edge.origin in origins]


def _sum_by_key[Key](pairs: Iterable[tuple[Key, float]]) -> dict[Key, float]:
    sums: dict[Key, float] = defaultdict(float)
    for key, value in pairs:
        sums[key] += value
    return dict(sums)


def _rank_results[Key](probabilities: Mapping[Key, float]) -> list[tuple[Key, dict[str, Any]]]:
    """Return each key with its score fields, ordered and tied as in `retrieval`."""
    total = sum(probabilities.values())
    levels = sorted((-round(math.log(value) * SCORE_PRECISION), key) for key, value in probabilities.items())
    results = []
    for _, group in groupby(levels, lambda entry: entry[0]):
        keys = [key for _, key in group]
        scores = {"probability": min(probabilities[keys[0]], 1.0), "normalized": probabilities[keys[0]] / total}
        results += [(key, scores) for key in keys]
    return results


def _summarize_weights(edges: Sequence[FilteredEdge]) -> dict[str, Any]:
    if not edges:
        return {"weight": None, "weights": None}
    weights = _sum_by_key((edge.origin, edge.weight) for edge in edges)
    return {"weight": sum(weights.values()), "weights": weights, "hedged_weight": sum(e.hedged_weight for e in edges)}
