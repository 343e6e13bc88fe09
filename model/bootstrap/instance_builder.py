"""Conversion of a candidate pair to a classifier instance, with its connective masked."""

import re

from ...core.eventuality import EventualityOccurrence, ExtractionResult
from .candidate_pairs import CandidatePair, measure_initial_connective
from .features import classify_context, compute_argument_features, compute_pair_features
from .instance import PairContext, RelationInstance, split_words

_QUOTATION_MARK = re.compile('["“”]')
_COORDINATORS = ("and", "but", "or", "so", "yet")


def build_instance(
    text: str, extraction: ExtractionResult, pair: CandidatePair, mask_connective: bool = True
) -> RelationInstance:
    """Return the instance for `pair`, which indexes the `extraction` of `text`.

    With `mask_connective`, its connective is removed, so that a seed is indistinguishable from an unlabeled pair.
    """
    first, second = extraction.eventualities[pair.first], extraction.eventualities[pair.second]
    start, end = extraction.sentences[first.sentence][0], extraction.sentences[second.sentence][1]
    names = split_words(first.name), split_words(second.name)
    forms = [text[slice(*eventuality.center)].lower() for eventuality in (first, second)]
    if pair.is_inter_sentential:
        split_offset, subject = extraction.sentences[second.sentence][0], []
    else:
        split_offset, subject = _find_clause_start(text, first, second, names[1], forms[1])

    passage = text[start:end]
    for relation in pair.explicit_relations if mask_connective else ():
        if relation.connective_span and start <= relation.connective_span[0] < end:
            span_start, span_end = (offset - start for offset in relation.connective_span)
            passage = passage[:span_start] + " " * (span_end - span_start) + passage[span_end:]
    segments = passage[: split_offset - start], passage[split_offset - start :]
    before, after = map(split_words, segments)
    if mask_connective:  # in "and then", the connective span covers only "then"
        while length := measure_initial_connective(after):
            after = after[length:]
        while before and before[-1] in _COORDINATORS and not pair.is_inter_sentential:
            before.pop()
    after = subject + after

    arguments = zip(
        (first, second), forms, names, (before, after), map(bool, map(_QUOTATION_MARK.search, segments)), strict=True
    )
    left, right = (compute_argument_features(*argument) for argument in arguments)
    context = classify_context(left, right) if pair.is_inter_sentential else PairContext.WITHIN
    return RelationInstance(
        *names, before, after, context, compute_pair_features(left, right, pair.is_inter_sentential)
    )


def _find_clause_start(
    text: str, first: EventualityOccurrence, second: EventualityOccurrence, name_words: list[str], predicate_form: str
) -> tuple[int, list[str]]:
    """Return the offset of the clause of `second`, and the words to insert if it shares the subject of `first`."""
    between = text[first.center[1] : second.center[0]]
    matches = list(re.finditer(rf"\b{re.escape(name_words[0])}\b", between, re.IGNORECASE)) if name_words else []
    if matches:
        return first.center[1] + matches[-1].start(), []
    return second.center[0], name_words[
        : name_words.index(predicate_form)
    ] if predicate_form in name_words else name_words[:1]
