"""Handles both retrievals when `generalize` is set."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any

from ...core.results import Eventuality, Linked, Reached
from ...cypher.filtered_graph import read_filtered_nodes
from ...cypher.generalization import ParsedNode, get_traversal_sum_keys
from ...cypher.retrieval import PathOptions, decode_shares
from ...model.generalization.answer_wording import NamedEventuality, word_answer
from ...model.generalization.taxonomy import Taxonomy
from ..handlers.context import HandlerContext
from ..node_resolver import NodeResolver
from ..schemas.requests import EventualitiesRequest, RelationsRequest, RetrievalRequest
from ..schemas.responses import Eventualities, Matched, Relations
from .aggregation import MatchedQuery, pool_eventualities, pool_relations
from .edge_reader import EdgeReader
from .index_cache import IndexView
from .lift import compute_sort_key, get_counted_types
from .matching import find_matches, has_any_match
from .paths import PathPool, align_slots
from .query import QueryEventuality, analyze_node, resolve_query

MAX_SIMILAR_CANDIDATES = 100


def retrieve_eventualities(
    request: EventualitiesRequest, options: PathOptions, context: HandlerContext
) -> Eventualities:
    """Return the page of `request` from the pooled edges of its head's matches.

    Raise `NotFoundError` if there is no index or nothing matches the head.
    """
    index = context.index_cache.read_view(context.database)
    index.require_index()
    reader = EdgeReader(context.database, options, request.document_filter)
    sum_keys = get_traversal_sum_keys(request.relation[:1], reader.include_inverses().options)
    head = _match_reference(context.resolver, index, request.head, "head", sum_keys)
    tails = pool_eventualities(reader, index, head, request.relation)
    total = sum(tail.pool.probability for tail in tails)
    scored_tails = [
        (tail, index.priors.compute_eventuality_lift(tail.pool.probability, tail.frequency))
        for tail in tails
        if tail.pool.confidence >= request.min_confidence
    ]
    scored_tails.sort(
        key=lambda item: (_compute_rank(request, item[0].pool, item[1]), item[0].node.id, item[0].concept or "")
    )
    page = request.slice_page(scored_tails)
    nodes = _NodeFormatter(reader, [head], [tail.pool for tail, _ in page.results])
    results = [
        Reached(
            eventuality=nodes.format_node(tail.node),
            concept=tail.concept,
            answer=_word_answer(head.query, tail.pool, index.taxonomy) if tail.concept else None,
            **_build_scores(tail.pool, total, lift, reader, nodes),
        )
        for tail, lift in page.results
    ]
    return Eventualities(
        head=nodes.format_node(head.query.node),
        relations=request.relation,
        matches=nodes.format_matches(head),
        stale=index.is_stale,
        calibrated=index.reader.load_confidence_model() is not None,
        omitted=len(tails) - len(scored_tails),
        results=results,
        next_offset=page.next_offset,
    )


def retrieve_relations(request: RelationsRequest, options: PathOptions, context: HandlerContext) -> Relations:
    """Return the page of `request` from the edges between the matches of its head and of its tail.

    Raise `NotFoundError` if there is no index or nothing matches one of them.
    """
    index, types = context.index_cache.read_view(context.database), get_counted_types(options)
    index.require_index()
    reader = EdgeReader(context.database, options, request.document_filter)

    def match_end(reference: str, field: str) -> MatchedQuery:
        sum_keys = get_traversal_sum_keys(types, options, outgoing=field == "head")
        return _match_reference(context.resolver, index, reference, field, sum_keys)

    with ThreadPoolExecutor(1) as executor:  # both mostly wait for Neo4j
        tail_future = executor.submit(copy_context().run, match_end, request.tail, "tail")
        head, tail = match_end(request.head, "head"), tail_future.result()
    pools = pool_relations(reader, index.taxonomy, head, tail, request.hops, types)
    total = sum(pool.probability for pool in pools.values())
    lifts = {
        relations: index.priors.compute_relation_lift(pool.probability, relations, types)
        for relations, pool in pools.items()
        if pool.confidence >= request.min_confidence
    }
    page = request.slice_page(sorted(lifts, key=lambda path: (_compute_rank(request, pools[path], lifts[path]), path)))
    nodes = _NodeFormatter(reader, [head, tail], [pools[path] for path in page.results])
    results = [
        Linked(relations=list(path), **_build_scores(pools[path], total, lifts[path], reader, nodes))
        for path in page.results
    ]
    return Relations(
        head=nodes.format_node(head.query.node),
        tail=nodes.format_node(tail.query.node),
        matches=nodes.format_matches(head),
        tail_matches=nodes.format_matches(tail),
        stale=index.is_stale,
        calibrated=False,
        omitted=len(pools) - len(lifts),
        results=results,
        next_offset=page.next_offset,
    )


class _NodeFormatter:
    """Formats the nodes of `queries` and `pools`, with their frequencies in the documents that `reader` selects."""

    def __init__(self, reader: EdgeReader, queries: Iterable[MatchedQuery], pools: Iterable[PathPool]) -> None:
        self._filtered_nodes: dict[str, Eventuality] = {}
        if reader.document_filter:
            ids = [id for matched in queries for id in matched.matches]
            ids += [edge.end.id for pool in pools for path in pool.select_top_paths() for edge in path.edges]
            self._filtered_nodes = read_filtered_nodes(reader.database, ids, reader.document_filter)

    def format_node(self, node: ParsedNode | Eventuality) -> Eventuality:
        """Return `node` as a response shows it."""
        return self._filtered_nodes.get(node.id) or Eventuality.model_validate(node)

    def format_matches(self, matched: MatchedQuery) -> list[Matched]:
        """Return the matches of `matched`, without those that only excluded documents have."""
        return [
            Matched(eventuality=node, how=match.how, via=match.via, closeness=match.closeness)
            for match in matched.matches.values()
            if (node := self.format_node(match.node)).frequency or not self._filtered_nodes
        ]


def _match_reference(
    resolver: NodeResolver, index: IndexView, reference: str, field: str, sum_keys: list[str]
) -> MatchedQuery:
    """Resolve and match `reference`. If only the requested edges are missing, there are no matches and no error."""
    query = resolve_query(resolver, index.taxonomy, reference, field)
    matches = find_matches(resolver.database, index, query, sum_keys, MAX_SIMILAR_CANDIDATES)
    if not matches and not has_any_match(resolver.database, index, query):
        resolver.resolve_node(reference, field)  # raises the error of an exact request, with its suggestions
    return MatchedQuery(query, matches)


def _compute_rank(request: RetrievalRequest, pool: PathPool, lift: float) -> tuple[float, ...]:
    return 0 if request.rank else -pool.confidence, *compute_sort_key(request.rank, pool.probability, lift)


def _word_answer(query: QueryEventuality, pool: PathPool, taxonomy: Taxonomy) -> str:
    path = pool.select_top_paths()[0]
    match, tail = analyze_node(path.start, taxonomy), analyze_node(path.end, taxonomy)
    slots = align_slots(match, tail.slotted_form, path.edges[0])
    if path.how == "exact" and any(slot >= len(match.slotted_form.people) for slot in slots):
        return path.end.name  # the corpus says this of the query itself, so its other people are the right ones
    asked = NamedEventuality(query.analysis, query.name)
    return word_answer(asked, match, NamedEventuality(tail, path.end.name), slots)


def _build_scores(
    pool: PathPool, total_probability: float, lift: float, reader: EdgeReader, nodes: _NodeFormatter
) -> dict[str, Any]:
    """Return the `ScoredResult` fields of `pool`. Only results on the page need them."""
    shares = [path.edges[0].shares for path in pool.paths] if len(pool.paths[0].edges) == 1 else None
    support = [
        edge.model_copy(update={"head": nodes.format_node(edge.head), "tail": nodes.format_node(edge.tail)})
        for edge in pool.build_support()
    ]
    return decode_shares(shares, reader.options.counted_origins) | {
        "confidence": pool.confidence,
        "probability": pool.probability,
        "normalized": pool.probability / total_probability,
        "lift": None if reader.document_filter else lift,  # the priors are those of the whole graph
        "support": support,
    }
