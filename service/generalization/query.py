"""Resolves the head or tail of a generalized request, which need not be in the graph."""

from dataclasses import dataclass
from functools import lru_cache

from ...core.errors import NotFoundError
from ...core.eventuality import EventualityOccurrence, compute_eventuality_id
from ...cypher import generalization
from ...cypher.generalization import ParsedNode
from ...model.generalization.concepts import AnalyzedEventuality
from ...model.generalization.taxonomy import Taxonomy
from ..node_resolver import NodeResolver

_analyze_text = lru_cache(50_000)(AnalyzedEventuality)


@dataclass(frozen=True)
class QueryEventuality:
    """The eventuality that a request names, and its concept forms."""

    node: ParsedNode  # its frequency is 0 if the graph lacks it
    analysis: AnalyzedEventuality
    name: str  # as the request words it, which may be in another tense than `node.name`


def analyze_node(node: ParsedNode, taxonomy: Taxonomy) -> AnalyzedEventuality:
    """Return the memoized analysis of `node` under `taxonomy`."""
    return _analyze_text(node.text, node.structure or "", taxonomy)


def resolve_query(resolver: NodeResolver, taxonomy: Taxonomy, reference: str, field: str) -> QueryEventuality:
    """Resolve `reference` as `resolver.resolve_node` does, except that English text need not be in the graph."""
    node = _resolve_node(resolver, reference, field)
    is_english = reference.strip() not in (node.id, node.text)
    occurrences = resolver.extract_eventualities(" ".join(reference.split())) if node.frequency and is_english else []
    name = next((occurrence.name for occurrence in occurrences if occurrence.id == node.id), node.name)
    return QueryEventuality(node, analyze_node(node, taxonomy), name)


def build_unseen_query(occurrence: EventualityOccurrence, taxonomy: Taxonomy) -> QueryEventuality:
    """Return the query for the extracted `occurrence`, without looking it up."""
    node = _build_unseen_node(occurrence)
    return QueryEventuality(node, analyze_node(node, taxonomy), node.name)


def _build_unseen_node(parsed: EventualityOccurrence) -> ParsedNode:
    return ParsedNode(parsed.id, parsed.text, parsed.name, parsed.pattern, 0, parsed.negated, parsed.structure)


def _resolve_node(resolver: NodeResolver, reference: str, field: str) -> ParsedNode:
    database, text = resolver.database, " ".join(reference.split())
    if nodes := generalization.read_nodes(database, [resolver.guess_node_id(reference, field)]):
        return nodes[0]
    match resolver.extract_eventualities(text):
        case [parsed]:
            ids = [parsed.id, compute_eventuality_id(text.lower().rstrip(".! "))]
            return next(iter(generalization.read_nodes(database, ids)), _build_unseen_node(parsed))
        case _:
            if nodes := generalization.read_nodes(database, [resolver.resolve_node(reference, field).id]):
                return nodes[0]
            raise NotFoundError(f"The {field} was removed from the graph during the request.")
