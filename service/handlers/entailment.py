"""Handles GET /entailments: what a predicate or an eventuality entails, and what entails it."""

from collections.abc import Mapping
from typing import NamedTuple

from ...core.errors import NotFoundError
from ...core.eventuality import compute_eventuality_id, parse_structure
from ...core.results import Eventuality
from ...cypher import entailment, generalization, provenance
from ...cypher.database import Neo4jDatabase
from ...model.entailment.predicate import UNTYPED, Predicate, parse_predicate
from ..generalization.rewriting import convert_predicate, find_proposition_rules, merge_rules
from ..schemas.entailment import Entailment, Entailments, EntailmentsRequest
from .context import HandlerContext

type _EntailmentLists = tuple[list[Entailment], list[Entailment]]  # `entails` and `entailed_by`


class _Rewriting(NamedTuple):
    texts: list[str]  # the possible texts of the head with the predicate, the most likely first
    predicate: str
    score: float


def find_entailments(request: EntailmentsRequest, context: HandlerContext) -> Entailments:
    """Return the page of `request`. Raise `NotFoundError` if the graph lacks its predicate or head."""
    database = context.database
    metadata, stats = entailment.read_metadata(database), provenance.read_stats(database)
    head = predicate_text = None
    if request.head is not None:
        head = context.resolver.resolve_node(request.head)
        lists = _find_for_eventuality(database, head, request.unseen)
    else:
        predicate = parse_predicate(request.predicate or "")
        if metadata is None:
            raise NotFoundError("The graph has no entailment rules yet. Run `asergraph entail learn`.")
        predicate_text = _format_predicate(predicate.to_affirmative(), predicate.negated)
        lists = _find_for_predicate(database, predicate)
    entails, entailed_by = (request.slice_page(sorted(results, key=_get_sort_key)) for results in lists)
    return Entailments(
        predicate=predicate_text,
        head=head,
        entails=entails.results,
        entailed_by=entailed_by.results,
        next_offset=request.get_next_offset(entails, entailed_by),
        stale=metadata is None or metadata.version != stats["version"] or stats["loading"],
    )


def _find_for_predicate(database: Neo4jDatabase, predicate: Predicate) -> _EntailmentLists:
    affirmative = predicate.to_affirmative()
    variants = [
        variant
        for variant in entailment.read_rules(database, affirmative.key)
        if predicate.types == UNTYPED or convert_predicate(variant.predicate).slot_types == predicate.slot_types
    ]
    if not variants:
        suggestions = entailment.suggest_predicates(database, affirmative.phrase.split())
        hint = f" The nearest are: {'; '.join(suggestions)}." if suggestions else ""
        raise NotFoundError(f'"{affirmative.text}" is not a predicate of the graph.{hint}')
    sides = merge_rules(affirmative, variants)
    entails, entailed_by = (
        [
            Entailment(predicate=_format_predicate(other, predicate.negated), score=score)
            for other, score in side.items()
        ]
        for side in (sides.swap_sides() if predicate.negated else sides)
    )
    return entails, entailed_by


def _find_for_eventuality(database: Neo4jDatabase, head: Eventuality, include_unseen: bool) -> _EntailmentLists:
    """Rewrite the text of `head` with each rule, which also covers eventualities ingested after learning."""
    structure = next((node.structure for node in generalization.read_nodes(database, [head.id])), None)
    rewritings_by_side: tuple[list[_Rewriting], list[_Rewriting]] = ([], [])
    for proposition, sides in find_proposition_rules(database, parse_structure(head.text, structure or ""), head.id):
        for rewritings, side in zip(rewritings_by_side, sides, strict=True):
            rewritings += [
                _Rewriting(
                    proposition.rewrite_with(other), _format_predicate(other, proposition.monotonicity < 0), score
                )
                for other, score in side.items()
            ]
    texts = {text for rewritings in rewritings_by_side for rewriting in rewritings for text in rewriting.texts}
    nodes = generalization.read_nodes(database, map(compute_eventuality_id, texts))
    nodes_by_text = {node.text: Eventuality.model_validate(node) for node in nodes}
    entails, entailed_by = (
        _select_rewritings(rewritings, head, nodes_by_text, include_unseen) for rewritings in rewritings_by_side
    )
    return entails, entailed_by


def _select_rewritings(
    rewritings: list[_Rewriting], head: Eventuality, nodes_by_text: Mapping[str, Eventuality], include_unseen: bool
) -> list[Entailment]:
    """Return the highest-scoring rewriting to each text other than the head's."""
    results: dict[str, Entailment] = {}
    for texts, predicate, score in sorted(rewritings, key=lambda rewriting: (-rewriting.score, rewriting.predicate)):
        known_texts = [text for text in texts if text in nodes_by_text]
        for text in known_texts or (texts[:1] if include_unseen else []):
            if text != head.text and text not in results:
                results[text] = Entailment(
                    predicate=predicate, score=score, text=text, eventuality=nodes_by_text.get(text)
                )
    return list(results.values())


def _get_sort_key(result: Entailment) -> tuple[float, str, str]:
    return -result.score, result.eventuality.id if result.eventuality else "", result.predicate


def _format_predicate(predicate: Predicate, is_negated: bool) -> str:
    return (predicate.to_negative() if is_negated else predicate).text
