"""Handles both exact retrievals with `rank=lift`. They need no index."""

from collections import defaultdict

from ...core.relation import RelationType
from ...core.results import Linked, Reached
from ...cypher import generalization, provenance, retrieval
from ...cypher.retrieval import PathOptions, decode_shares
from ..handlers.context import HandlerContext
from ..schemas.requests import EventualitiesRequest, RelationsRequest
from ..schemas.responses import Eventualities, Relations
from .lift import PriorProbabilities, compute_sort_key, get_counted_types


def retrieve_eventualities(
    request: EventualitiesRequest, options: PathOptions, context: HandlerContext
) -> Eventualities:
    """Return the page of `request`. Neo4j ranks all results, and returns only that page."""
    database, relations = context.database, request.relation
    head, priors = context.resolver.resolve_node(request.head), PriorProbabilities(provenance.read_stats(database))
    page = request.build_page(
        generalization.retrieve_by_lift(
            database, head.id, relations, options, priors.eventuality_prior, request.fetch_limit, request.offset
        )
    )
    shares_by_id: dict[str, list[list[float | None]]] = defaultdict(list)
    if len(relations) == 1 and page.results:
        tail_ids = [result.eventuality.id for result in page.results]
        edge_limit = 2 * len(tail_ids)  # an edge and its inverse for each tail
        for edge in generalization.read_edges(database, [head.id], relations, options, edge_limit, tail_ids):
            shares_by_id[edge.end.id].append(edge.shares)
    results = []
    for node, probability, normalized in page.results:
        weights = decode_shares(shares_by_id.get(node.id), options.counted_origins)
        lift = priors.compute_eventuality_lift(probability, node.frequency)
        results.append(Reached(eventuality=node, probability=probability, normalized=normalized, lift=lift, **weights))
    return Eventualities(head=head, relations=relations, results=results, next_offset=page.next_offset)


def retrieve_relations(request: RelationsRequest, options: PathOptions, context: HandlerContext) -> Relations:
    """Return the page of `request`. All results are read, since there is at most one for each sequence of types."""
    database, types = context.database, get_counted_types(options)
    head, tail = context.resolver.resolve_node(request.head), context.resolver.resolve_node(request.tail, "tail")
    priors = PriorProbabilities(provenance.read_stats(database))
    paths = retrieval.retrieve_relations(
        database, head.id, tail.id, request.hops, options, len(RelationType) ** request.hops
    )
    scored_paths = [(path, priors.compute_relation_lift(path.probability, path.relations, types)) for path in paths]
    scored_paths.sort(key=lambda item: (compute_sort_key("lift", item[0].probability, item[1]), item[0].relations))
    page = request.slice_page(scored_paths)
    results = [Linked.model_validate(path).model_copy(update={"lift": lift}) for path, lift in page.results]
    return Relations(head=head, tail=tail, results=results, next_offset=page.next_offset)
