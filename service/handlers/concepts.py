"""Handles GET /concepts: the concepts of an eventuality, or the instances and edges of a concept."""

import re

from ...core.errors import NotFoundError
from ...core.results import Eventuality
from ...cypher import concept_index
from ...cypher.database import Neo4jDatabase
from ...model.generalization.concepts import NAME_PLACEHOLDER, NUMBER_PLACEHOLDER, compute_concept_id
from ...model.generalization.person_slots import canonicalize_slots
from ..generalization.query import QueryEventuality, resolve_query
from ..schemas.concepts import Concept, ConceptEdge, Concepts, ConceptsRequest, Form
from ..schemas.rendering import replace_unprintable
from .context import HandlerContext

_MAX_QUOTED_LENGTH = 100


def find_concepts(request: ConceptsRequest, context: HandlerContext) -> Concepts:
    """Return the page of `request`. Raise `NotFoundError` if there is no index, or its concept does not exist."""
    index = context.index_cache.read_view(context.database)
    index.require_index()
    if request.head is None:
        return _describe_concept(context.database, request, index.is_stale)
    head = resolve_query(context.resolver, index.taxonomy, request.head, "head")
    page = request.slice_page(_list_forms(context.database, head))
    head_node = Eventuality.model_validate(head.node)
    return Concepts(head=head_node, concepts=page.results, next_offset=page.next_offset, stale=index.is_stale)


def _list_forms(database: Neo4jDatabase, head: QueryEventuality) -> list[Form]:
    forms = {compute_concept_id(form.text): form for form in head.analysis.forms}
    concepts = concept_index.find_concepts(database, forms)
    return [
        Form.model_validate(
            {"id": id, "text": form.text, "step": form.level.name.lower()}
            | {"size": concept.size if concept else 0, "frequency": concept.frequency if concept else 0}
        )
        for id, form in forms.items()
        for concept in [concepts.get(id)]
    ]


def _describe_concept(database: Neo4jDatabase, request: ConceptsRequest, is_stale: bool) -> Concepts:
    reference = request.concept or ""
    for concept_id in (compute_concept_id(_normalize_concept_text(reference)), reference):
        if page := concept_index.read_concept_page(database, concept_id, request.fetch_limit, request.offset):
            instances = request.build_page([Eventuality(**node) for node in page.instances])
            edges = request.build_page([ConceptEdge(**edge) for edge in page.edges])
            return Concepts(
                concept=Concept.model_validate(page.concept),
                instances=instances.results,
                edges=edges.results,
                next_offset=request.get_next_offset(instances, edges),
                stale=is_stale,
            )
    hint = (
        "The index is stale: run `asergraph index`." if is_stale else "Pass `head` to list an eventuality's concepts."
    )
    raise NotFoundError(
        f'"{replace_unprintable(reference[:_MAX_QUOTED_LENGTH])}" is not a concept of the graph. {hint}'
    )


def _normalize_concept_text(text: str) -> str:
    """Return `text` in a concept's letter case, with its people lettered from PersonX."""
    words = [word if word in (NAME_PLACEHOLDER, NUMBER_PLACEHOLDER) else word.lower() for word in text.split()]
    return canonicalize_slots(re.sub(r"\bperson([u-z])\b", lambda slot: f"Person{slot[1].upper()}", " ".join(words)))
