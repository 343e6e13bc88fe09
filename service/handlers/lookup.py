"""The handlers that find nodes and read their edges and evidence."""

from ...core.errors import InputError, NotFoundError
from ...core.eventuality import group_phrases_by_role, parse_structure
from ...core.relation import INVERSE_TYPES, RelationType
from ...core.results import Citation, Eventuality
from ...cypher import lookup, provenance, search
from ...cypher.filtered_graph import read_filtered_nodes
from ...cypher.sentences import find_node_sentences
from ...model.phrase_alignment import locate_phrases
from ..errors import InvalidFieldsError
from ..schemas.reports import Evidence
from ..schemas.requests import (
    DetailRequest,
    EvidenceRequest,
    ExamplesRequest,
    FilteredRequest,
    NeighborhoodRequest,
    SearchRequest,
)
from ..schemas.responses import Dependency, Detail, Matches, Neighbourhood, SearchHit
from .context import HandlerContext


def get_detail(request: DetailRequest, context: HandlerContext) -> Detail:
    """Return the node `request.id` with its parse and edge totals. Raise `NotFoundError` if there is none."""
    node = context.resolver.resolve_node(request.id, "id")
    record = lookup.read_node_detail(context.database, node.id)
    if record is None:
        raise NotFoundError(f"The eventuality {node.id} was removed during this request.")
    words = parse_structure(node.text, record.structure)
    dependencies = [
        Dependency(head=word.head, label=word.label, dependent=index)
        for index, word in enumerate(words)
        if word.head >= 0
    ]
    parse = {"words": words, "dependencies": dependencies, "roles": group_phrases_by_role(words)}
    return Detail.model_validate(dict(node) | parse | {"outgoing": record.outgoing, "incoming": record.incoming})


def get_neighborhood(request: NeighborhoodRequest, context: HandlerContext) -> Neighbourhood:
    """Return a page of each group of edges of `request.head`. Raise what `NodeResolver.resolve_node` raises."""
    head = context.resolver.resolve_node(request.head)
    arguments = (request.limit, request.offset, request.relation, request.direction)
    groups = lookup.read_neighborhood(context.database, head.id, *arguments)
    # Co_Occurrence has the most weight and is the least informative.
    groups.sort(key=lambda group: group.relation is RelationType.CO_OCCURRENCE)
    return Neighbourhood(head=head, groups=groups)


def search_nodes(request: SearchRequest, context: HandlerContext) -> Matches:
    """Return the nodes that have all the words of `request.q`. Raise `InvalidFieldsError` if it has too many."""
    database, document_filter = context.database, request.document_filter
    arguments = (request.fetch_limit, request.offset, request.prefix, context.resolver.lemmatize_query(request.q))
    try:
        nodes, next_offset = request.build_page(search.search_nodes(database, request.q, *arguments, document_filter))
    except InputError as error:
        raise InvalidFieldsError([("q", str(error))]) from None
    ids = [node.id for node in nodes]
    filtered_nodes = read_filtered_nodes(database, ids, document_filter) if document_filter else {}
    windows = find_node_sentences(database, ids, document_filter, limit_per_node=1, context=0)
    passages = {id: window.build_passage(window.hit.start) for id, (window, *_) in windows.items()}
    hits = [SearchHit(eventuality=filtered_nodes.get(node.id, node), passage=passages.get(node.id)) for node in nodes]
    return Matches(results=hits, next_offset=next_offset)


def list_examples(request: ExamplesRequest, context: HandlerContext) -> Matches:
    """Return the page `request` of all nodes, in descending order of frequency."""
    nodes = lookup.list_frequent_nodes(context.database, request.fetch_limit, request.offset)
    return Matches(**request.build_page([SearchHit(eventuality=node) for node in nodes])._asdict())


def get_evidence(request: EvidenceRequest, context: HandlerContext) -> Evidence:
    """Return the passages that state the edge `request`. Raise what `NodeResolver.resolve_node` raises."""
    head = resolve_filtered_node(request.head, "head", request, context)
    tail = resolve_filtered_node(request.tail, "tail", request, context)
    edges = {(head.id, request.relation, tail.id): None}  # ordered, and a symmetric loop is its own inverse
    if request.inverse and request.relation in INVERSE_TYPES:
        edges[tail.id, INVERSE_TYPES[request.relation], head.id] = None
    citations: list[Citation] = []
    total, is_truncated = 0, False
    for edge in edges:
        paging = (request.fetch_limit - len(citations), max(0, request.offset - total))
        evidence = provenance.read_evidence(context.database, *edge, *paging, request.document_filter)
        citations += evidence.citations
        total, is_truncated = total + evidence.total, is_truncated or evidence.truncated
    page = request.build_page([_add_spans(citation, head, tail) for citation in citations])
    return Evidence(
        head=head, relation=request.relation, tail=tail, total=total, truncated=is_truncated, **page._asdict()
    )


def resolve_filtered_node(reference: str, field: str, request: FilteredRequest, context: HandlerContext) -> Eventuality:
    """As `NodeResolver.resolve_node`. The frequency counts only the documents of `request.where`, and may be 0."""
    node = context.resolver.resolve_node(reference, field)
    if not request.where:
        return node
    return read_filtered_nodes(context.database, [node.id], request.document_filter).get(node.id, node)


def _add_spans(citation: Citation, head: Eventuality, tail: Eventuality) -> Citation:
    head_span, tail_span = locate_phrases(citation.sentence, head.name, tail.name)
    return citation.model_copy(update={"head_span": head_span, "tail_span": tail_span})
