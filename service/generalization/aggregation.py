"""Eventuality retrieval and relation retrieval over the pooled edges of matched nodes."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...core.eventuality import NOUN_PHRASE_PATTERN
from ...core.relation import Origin, RelationType
from ...cypher import concept_index, generalization
from ...cypher.generalization import ParsedNode, TraversedEdge
from ...cypher.node import sum_weights_by_origin
from ...model.generalization.concepts import AnalyzedEventuality, compute_concept_id
from ...model.generalization.person_slots import canonicalize_slots
from ...model.generalization.taxonomy import Taxonomy
from .edge_reader import EdgeReader
from .index_cache import IndexView
from .matching import MatchesById
from .paths import PathPool, ScoredPath, align_slots, format_tail, pool_paths
from .query import QueryEventuality, analyze_node
from .scoring import assign_uncalibrated_confidence, score_first_hops

MAX_EXACT_EDGES = 1000  # the heaviest edges read from the query's own node
MAX_MATCH_EDGES = 20  # and from each other node
BEAM_WIDTH = 200  # the most probable nodes from which the next hop starts

type RelationPath = tuple[RelationType, ...]


class MatchedQuery(NamedTuple):
    """The head or tail of a request, and its matches."""

    query: QueryEventuality
    matches: MatchesById


class PooledTail(NamedTuple):
    """A result of generalized eventuality retrieval."""

    pool: PathPool
    node: ParsedNode  # the best supported of the pooled tails
    concept: str | None  # what the tails share; only over one hop
    frequency: float  # of all eventualities that it represents


def pool_eventualities(
    reader: EdgeReader, index: IndexView, head: MatchedQuery, relations: Sequence[RelationType]
) -> list[PooledTail]:
    """Return what `relations` reach from the matches of `head`. Only the first hop is generalized, in both directions.

    Over one hop, tails that differ only in people and modifiers form one result.
    """
    paths = _read_first_hop(reader.include_inverses(), head.matches, relations[:1])
    paths = score_first_hops(index, head.query.analysis, paths, is_last_hop=len(relations) == 1)
    if len(relations) == 1:
        return _pool_by_concept(reader, index.taxonomy, paths)
    for relation in relations[1:]:
        paths = _extend_paths(reader, paths, relation)
    pools = pool_paths((path.end.id, path) for path in paths).values()
    return [PooledTail(pool, pool.paths[0].end, None, pool.paths[0].end.frequency) for pool in pools]


def pool_relations(
    reader: EdgeReader,
    taxonomy: Taxonomy,
    head: MatchedQuery,
    tail: MatchedQuery,
    hops: int,
    types: Sequence[RelationType],
) -> dict[RelationPath, PathPool]:
    """Return the paths of `hops` edges of `types` from the matches of `head` to those of `tail`, by their relations."""
    if hops == 1:
        paths = _find_direct_paths(reader, taxonomy, head, tail, types)
    else:
        paths = _find_two_hop_paths(reader, head.matches, tail.matches, types)
    # A path from the head itself is only as exact as the match at its other end.
    paths = [path._replace(how=tail.matches[path.end.id].how) if path.how == "exact" else path for path in paths]
    pools = pool_paths((tuple(edge.relation for edge in path.edges), path) for path in paths)
    return {relations: PathPool(assign_uncalibrated_confidence(pool.paths)) for relations, pool in pools.items()}


def _read_first_hop(reader: EdgeReader, matches: MatchesById, types: Sequence[RelationType]) -> list[ScoredPath]:
    """Compute equation 1, with the weights of each match multiplied by its closeness."""
    heavy_ids = [
        id for id, match in matches.items() if match.how == "exact" and match.node.total_weight > MAX_MATCH_EDGES
    ]
    other_ids = [id for id in matches if id not in heavy_ids]
    edges = reader.read_edges(heavy_ids, types, MAX_EXACT_EDGES) + reader.read_edges(other_ids, types, MAX_MATCH_EDGES)
    totals, counted_edges = reader.sum_weights((match.node for match in matches.values()), edges), []
    for edge in edges:
        if _is_reversed_purpose(edge, matches[edge.start_id].node, reader.options.counted_origins):
            totals[edge.start_id] -= edge.weight
        else:
            counted_edges.append(edge)
    total_weight = sum(matches[id].closeness * total for id, total in totals.items())
    return [
        ScoredPath(match.closeness * edge.weight / total_weight, match.how, match.node, (edge,), match.closeness)
        for edge in (counted_edges if total_weight > 0 else ())
        for match in [matches[edge.start_id]]
    ]


def _is_reversed_purpose(edge: TraversedEdge, start: ParsedNode, origins: Sequence[Origin]) -> bool:
    """Return True for the step from "she buys milk" to "she goes out", if she only ever goes out in order to buy it."""
    is_clausal_reason = edge.is_reversed and edge.type == RelationType.REASON and start.pattern != NOUN_PHRASE_PATTERN
    return is_clausal_reason and sum_weights_by_origin([edge.shares], origins).keys() == {Origin.CONSTRUCTION}


def _extend_paths(reader: EdgeReader, paths: list[ScoredPath], relation: RelationType) -> list[ScoredPath]:
    """Follow the exact `relation` edges from the most probable ends of `paths`."""
    pools = pool_paths((path.end.id, path) for path in paths)
    beam = heapq.nlargest(BEAM_WIDTH, pools, lambda id: pools[id].probability)
    sum_keys = generalization.get_traversal_sum_keys([relation], reader.options)
    nodes = [node for node in generalization.read_nodes(reader.database, beam, sum_keys) if node.total_weight > 0]
    edges = reader.read_edges([node.id for node in nodes], [relation], MAX_MATCH_EDGES)
    totals = reader.sum_weights(nodes, edges)
    prefixes = {id: pools[id].select_top_paths()[0]._replace(probability=pools[id].probability) for id in totals}
    return [_append_edge(prefixes[edge.start_id], edge, edge.weight / totals[edge.start_id]) for edge in edges]


def _append_edge(path: ScoredPath, edge: TraversedEdge, edge_probability: float) -> ScoredPath:
    return path._replace(probability=path.probability * edge_probability, edges=(*path.edges, edge))


def _pool_by_concept(reader: EdgeReader, taxonomy: Taxonomy, paths: list[ScoredPath]) -> list[PooledTail]:
    pools = pool_paths((format_tail(path, taxonomy), path) for path in paths)
    concept_ids = {text: compute_concept_id(canonicalize_slots(text)) for text in pools}
    concepts = concept_index.find_concepts(reader.database, set(concept_ids.values()))
    results = []
    for core_text, pool in pools.items():
        concept = concepts.get(concept_ids[core_text])
        tail_frequency = sum(node.frequency for node in {path.end for path in pool.paths})
        slotted_texts = {format_tail(path, taxonomy, keep_modifiers=True) for path in pool.paths}
        shared_text = slotted_texts.pop() if len(slotted_texts) == 1 else core_text
        frequency = max(tail_frequency, concept.frequency if concept else 0)
        results.append(PooledTail(pool, pool.select_top_paths()[0].end, shared_text, frequency))
    return results


def _find_direct_paths(
    reader: EdgeReader, taxonomy: Taxonomy, head: MatchedQuery, tail: MatchedQuery, types: Sequence[RelationType]
) -> list[ScoredPath]:
    paths = []
    for edge in reader.read_edges(head.matches, types, MAX_EXACT_EDGES, tail.matches):
        head_match, tail_match = head.matches[edge.start_id], tail.matches[edge.end.id]
        edge_ends = analyze_node(head_match.node, taxonomy), analyze_node(edge.end, taxonomy)
        if _has_same_coreference((head.query.analysis, tail.query.analysis), edge_ends, edge):
            closeness = head_match.closeness * tail_match.closeness
            paths.append(ScoredPath(closeness * edge.weight, head_match.how, head_match.node, (edge,), closeness))
    total_weight = sum(path.probability for path in paths)
    return [path._replace(probability=path.probability / total_weight) for path in paths]


def _find_two_hop_paths(
    reader: EdgeReader, heads: MatchesById, tails: MatchesById, types: Sequence[RelationType]
) -> list[ScoredPath]:
    first_hops = _read_first_hop(reader, heads, types)
    second_hops: dict[str, list[tuple[float, TraversedEdge]]] = defaultdict(list)
    for edge in reader.read_edges({path.end.id for path in first_hops}, types, MAX_EXACT_EDGES, tails):
        second_hops[edge.start_id].append((tails[edge.end.id].closeness * edge.weight, edge))
    total_weights = {id: sum(weight for weight, _ in hops) for id, hops in second_hops.items()}
    return [
        _append_edge(path, edge, weight / total_weights[edge.start_id])._replace(
            closeness=path.closeness * tails[edge.end.id].closeness
        )
        for path in first_hops
        for weight, edge in second_hops.get(path.end.id, ())
    ]


def _has_same_coreference(
    query_ends: tuple[AnalyzedEventuality, AnalyzedEventuality],
    edge_ends: tuple[AnalyzedEventuality, AnalyzedEventuality],
    edge: TraversedEdge,
) -> bool:
    """Return True unless the tail's first person refers to different people of the head in the query and the edge."""
    antecedent_slots = {
        slot if slot < len(head.slotted_form.people) else None
        for head, tail in (query_ends, edge_ends)
        if head.slotted_form.people
        for slot in align_slots(head, tail.slotted_form, edge)[:1]
    }
    return len(antecedent_slots) < 2
