"""The handlers of ASER's eventuality retrieval and relation retrieval."""

from ...cypher.filtered_retrieval import FilteredRetriever
from ...cypher.retrieval import PathOptions, retrieve_eventualities_with_head, retrieve_relations_with_endpoints
from ..generalization import exact_lift
from ..schemas.requests import EventualitiesRequest, RelationsRequest, RetrievalRequest
from ..schemas.responses import Eventualities, Relations
from .context import HandlerContext
from .empty_results import explain_empty_result
from .lookup import resolve_filtered_node


def find_eventualities(request: EventualitiesRequest, context: HandlerContext) -> Eventualities:
    """Return the eventualities reached from `request.head`. Raise what `NodeResolver.resolve_node` raises."""
    options = _build_path_options(request)
    if request.generalize:
        from ..generalization.retrieval import retrieve_eventualities  # the embedder is slow to import

        return retrieve_eventualities(request, options, context)
    if request.rank == "lift":
        return exact_lift.retrieve_eventualities(request, options, context)
    if request.where:
        head = resolve_filtered_node(request.head, "head", request, context)
        retriever = FilteredRetriever(context.database, request.document_filter, options)
        rows = retriever.retrieve_eventualities(head.id, request.relation, request.fetch_limit, request.offset)
        response = Eventualities(head=head, relations=request.relation, **request.build_page(rows)._asdict())
        return explain_empty_result(response, request, context)
    arguments = (request.relation, options, request.fetch_limit, request.offset)
    head, (rows, edge_counts) = context.resolver.resolve_and_fetch(
        request.head, "head", lambda head_id: retrieve_eventualities_with_head(context.database, head_id, *arguments)
    )
    response = Eventualities(head=head, relations=request.relation, **request.build_page(rows)._asdict())
    return explain_empty_result(response, request, context, edge_counts)


def find_relations(request: RelationsRequest, context: HandlerContext) -> Relations:
    """Return the relations from `request.head` to `request.tail`. Raise what `NodeResolver.resolve_node` raises."""
    options = _build_path_options(request)
    if request.generalize:
        from ..generalization.retrieval import retrieve_relations

        return retrieve_relations(request, options, context)
    if request.rank == "lift":
        return exact_lift.retrieve_relations(request, options, context)
    if request.where:
        head = resolve_filtered_node(request.head, "head", request, context)
        tail = resolve_filtered_node(request.tail, "tail", request, context)
        retriever = FilteredRetriever(context.database, request.document_filter, options)
        rows = retriever.retrieve_relations(head.id, tail.id, request.hops, request.fetch_limit, request.offset)
        response = Relations(head=head, tail=tail, **request.build_page(rows)._asdict())
        return explain_empty_result(response, request, context)
    database, resolver = context.database, context.resolver
    arguments = (request.hops, options, request.fetch_limit, request.offset)
    # The first candidate ids are usually right, and then one query suffices.
    head_id, tail_id = resolver.guess_node_id(request.head, "head"), resolver.guess_node_id(request.tail, "tail")
    head, tail, rows = retrieve_relations_with_endpoints(database, head_id, tail_id, *arguments)
    if not (head and tail):
        head, tail = resolver.resolve_node(request.head, "head"), resolver.resolve_node(request.tail, "tail")
        _, _, rows = retrieve_relations_with_endpoints(database, head.id, tail.id, *arguments)
    response = Relations(head=head, tail=tail, **request.build_page(rows)._asdict())
    return explain_empty_result(response, request, context)


def _build_path_options(request: RetrievalRequest) -> PathOptions:
    return PathOptions(tuple(sorted(set(request.origin))), request.inverse, request.co_occurrence)
