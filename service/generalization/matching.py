"""Finds the eventualities that match a query: itself, then by concept, by entailment rule and by embedding."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from ...core.relation import RelationType
from ...core.results import MatchKind
from ...cypher import generalization
from ...cypher.database import Neo4jDatabase
from ...cypher.generalization import ParsedNode
from ...cypher.node import get_sum_keys
from ...model.generalization.closeness import (
    MIN_WORD_SIMILARITY,
    SYNONYM_SIMILARITY,
    measure_closeness,
    measure_similar_match,
)
from ...model.generalization.compatibility import is_substitutable
from ...model.generalization.concepts import build_embedding_text, compute_concept_id
from ...model.generalization.meaning_index import get_relation_bit
from .index_cache import IndexView
from .query import QueryEventuality, analyze_node
from .rewriting import find_proposition_rules

MIN_COSINE = 0.6  # of a candidate's vector with the query's

MAX_SCANNED_INSTANCES = 200
MAX_INSTANCES_PER_CONCEPT = 20
MAX_RULES_PER_PROPOSITION = 8
MAX_PROBED_NODES = 40  # for `has_any_match`


@dataclass(frozen=True, slots=True)
class NodeMatch:
    """A node whose edges count for the query, scaled by `closeness`."""

    node: ParsedNode
    how: MatchKind
    via: str | None  # the text of the shared concept or of the rule's predicate
    closeness: float


type MatchesById = dict[str, NodeMatch]


class _ConceptRoute(NamedTuple):
    """How the query leads to a concept."""

    how: MatchKind
    via: str
    min_similarity: float  # that it implies for the words that it replaces


def find_matches(
    database: Neo4jDatabase, index: IndexView, query: QueryEventuality, sum_keys: list[str], similar_limit: int
) -> MatchesById:
    """Return the matches of `query`, the closest first. All but the exact one have weight in their `sum_keys`.

    The vector search considers the `similar_limit` nearest nodes.
    """
    exact_nodes = generalization.read_nodes(database, [query.node.id], sum_keys)
    matches = {node.id: NodeMatch(node, "exact", None, 1.0) for node in exact_nodes}
    for match in _generate_matches(database, index, query, sum_keys, similar_limit):
        matches.setdefault(match.node.id, match)
    return dict(sorted(matches.items(), key=lambda item: (item[1].how != "exact", -item[1].closeness, item[0])))


def has_any_match(database: Neo4jDatabase, index: IndexView, query: QueryEventuality) -> bool:
    """Return True if any node matches `query`, whatever its edges."""
    return any(_generate_matches(database, index, query, ["frequency"], MAX_PROBED_NODES))


def find_similar_nodes(
    database: Neo4jDatabase, index: IndexView, text: str, min_cosine: float, sum_keys: list[str], limit: int
) -> list[ParsedNode]:
    """Return up to `limit` nodes with weight in `sum_keys` whose vectors have `min_cosine` with that of `text`."""
    if not (edges := index.reader.load_edge_table()):
        return []
    relation_mask = sum(
        get_relation_bit(relation_type, direction == "out")
        for relation_type in RelationType
        for direction in ("out", "in")
        if sum_keys == ["frequency"] or not set(get_sum_keys(direction, [relation_type])).isdisjoint(sum_keys)
    )
    ids = edges.meanings.find_nearest_nodes(text, min_cosine, relation_mask, limit)
    return [node for node in generalization.read_nodes(database, ids, sum_keys) if node.total_weight > 0] if ids else []


def _generate_matches(
    database: Neo4jDatabase, index: IndexView, query: QueryEventuality, sum_keys: list[str], similar_limit: int
) -> Iterator[NodeMatch]:
    """Yield lazily, so that the vector search runs only if the concepts' instances are exhausted."""
    word_similarity = index.reader.load_word_similarity()
    for node, route in _find_concept_instances(database, index, query, sum_keys):
        analysis = analyze_node(node, index.taxonomy)
        if route.how == "similar":
            closeness = measure_similar_match(query.analysis, analysis, word_similarity)
        else:
            closeness = measure_closeness(query.analysis, analysis, word_similarity, route.min_similarity)
        if closeness and node.negated == query.node.negated and is_substitutable(query.analysis, analysis):
            yield NodeMatch(node, route.how, route.via, closeness)
    text = build_embedding_text(query.analysis.slotted_form.text)
    for node in find_similar_nodes(database, index, text, MIN_COSINE, sum_keys, similar_limit):
        closeness = measure_similar_match(query.analysis, analyze_node(node, index.taxonomy), word_similarity)
        if closeness and node.negated == query.node.negated:
            yield NodeMatch(node, "similar", None, closeness)


def _find_concept_instances(
    database: Neo4jDatabase, index: IndexView, query: QueryEventuality, sum_keys: list[str]
) -> Iterator[tuple[ParsedNode, _ConceptRoute]]:
    routes = {form.text: _ConceptRoute("concept", form.text, MIN_WORD_SIMILARITY) for form in query.analysis.forms}
    for text, route in chain(_find_entailment_routes(database, query), _find_synonym_routes(index, query)):
        routes.setdefault(text, route)
    texts = {compute_concept_id(text): text for text in routes}
    instances = generalization.read_instances(
        database, texts, sum_keys, MAX_SCANNED_INSTANCES, MAX_INSTANCES_PER_CONCEPT
    )
    for concept_id, text in texts.items():
        for node in instances.get(concept_id, ()):
            if any(form.text == text for form in analyze_node(node, index.taxonomy).forms):  # false in a stale index
                yield node, routes[text]


def _find_entailment_routes(database: Neo4jDatabase, query: QueryEventuality) -> Iterator[tuple[str, _ConceptRoute]]:
    """Yield the text of each concept that a rule rewrites the query's forms to."""
    analysis = query.analysis
    if not analysis.is_parsed:
        return
    for proposition, sides in find_proposition_rules(database, analysis.words, query.node.id):
        rules = [
            predicate
            for side in (sides.entails, sides.entailed_by)
            for predicate in sorted(side, key=side.__getitem__, reverse=True)
            if not predicate.reversed  # the slots would no longer be in the order of the concept's text
        ]
        for form in (analysis.slotted_form, analysis.core_form):
            for predicate in rules[:MAX_RULES_PER_PROPOSITION]:
                for text in proposition.rewrite_with(predicate, form.lemmas):
                    yield text, _ConceptRoute("entailment", predicate.text, SYNONYM_SIMILARITY)


def _find_synonym_routes(index: IndexView, query: QueryEventuality) -> Iterator[tuple[str, _ConceptRoute]]:
    """Yield the core form with each synonym of its root, since embeddings represent rare words poorly."""
    root, lemmas = query.analysis.root, query.analysis.core_form.lemmas
    for synonym in sorted(index.taxonomy.get_synonyms(query.analysis.lemmas[root])):
        text = " ".join(filter(None, [*lemmas[:root], synonym, *lemmas[root + 1 :]]))
        yield text, _ConceptRoute("similar", text, SYNONYM_SIMILARITY)
