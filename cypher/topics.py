"""Finds the causes or effects that have given words."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..core.relation import RelationType
from .causality import CausalRole, ParsedNode
from .database import Neo4jDatabase
from .node import get_sum_keys
from .query_loader import load_query

MIN_PREFIX_LENGTH = 4


class WordAlternatives(NamedTuple):
    """A condition that a node meets if it has one of `words`, or a word that starts with `stem`."""

    stem: str
    words: Collection[str]


def get_causal_sum_keys(role: CausalRole) -> list[str]:
    """Return the properties of which a node has at least one if it has `role` in a causal edge."""
    outgoing, incoming = RelationType.RESULT, RelationType.REASON
    if role == "effect":
        outgoing, incoming = incoming, outgoing
    return get_sum_keys("out", [outgoing]) + get_sum_keys("in", [incoming])


def find_causal_nodes(
    database: Neo4jDatabase, conditions: Iterable[WordAlternatives], role: CausalRole, limit: int, scan_limit: int
) -> tuple[list[ParsedNode], bool]:
    """Return up to `limit` nodes that have `role` and meet all `conditions`, and whether there may be more.

    Only the first `scan_limit` search hits, the shortest, are considered. The words and stems must have no
    Lucene syntax characters.
    """
    clauses = [
        " ".join([*(f'"{word}"' for word in sorted({stem, *words})), f"{stem}*" * (len(stem) >= MIN_PREFIX_LENGTH)])
        for stem, words in conditions
    ]
    [(hit_count, nodes)] = database.read(
        load_query("topics/find_nodes"),
        lucene_query=" ".join(f"+({clause})" for clause in clauses),
        sum_keys=get_causal_sum_keys(role),
        scan_limit=scan_limit,
        limit=limit + 1,
    )
    return [ParsedNode(*node) for node in nodes[:limit]], len(nodes) > limit or hit_count == scan_limit
