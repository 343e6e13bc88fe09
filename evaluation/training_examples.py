"""Winograd-style training examples from edges (the ASER paper's section 6.1.2)."""

import random
import re
from typing import NamedTuple

import lemminflect

from ..core.relation import RelationType
from ..model.coreference.winograd_schema import Span, WinogradSchema
from ..model.generalization.compatibility import ROLES, get_referent, is_person
from ..model.generalization.concepts import AnalyzedEventuality
from ..model.generalization.person_slots import PRONOUNS

_CONNECTIVES = {
    RelationType.PRECEDENCE: " before",
    RelationType.SUCCESSION: " after",
    RelationType.SYNCHRONOUS: " when",
    RelationType.REASON: " because",
    RelationType.RESULT: ", so",
    RelationType.CONDITION: " if",
    RelationType.CONTRAST: ", but",
    RelationType.CONCESSION: " although",
    RelationType.CONJUNCTION: " and",
    RelationType.INSTANTIATION: "; for example,",
    RelationType.RESTATEMENT: "; in other words,",
    RelationType.CHOSEN_ALTERNATIVE: "; instead,",
    RelationType.ALTERNATIVE: " or",
    RelationType.EXCEPTION: " except that",
}
_SINGULAR = ("i", "you", "he", "she")
_NAMES = {"his": "Tom Peter Mark Paul Sam Frank Joe Adam Bill Eric", "her": "Ann Mary Sue Jane Emma Kate Lucy Alice"}
_THIRD_PERSON = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_INVARIANT_VERBS = "was|had|did|will|would|can|ca|wo|could|shall|should|may|might|must"
_DETERMINER = r"(?:\b(?:the|an?|this|that|my|your|his|her|its|our|their) )?"
_MASK = "\0"


class TrainingExample(NamedTuple):
    """A schema and the index of its correct candidate."""

    schema: WinogradSchema
    label: int


class EdgeEndpoint(NamedTuple):
    """The head or tail of an edge."""

    name: str  # the surface form
    analysis: AnalyzedEventuality


def build_example(head: EdgeEndpoint, relation: RelationType, tail: EdgeEndpoint) -> TrainingExample | None:
    """Return the edge `head` -`relation`-> `tail` as a sentence whose shared argument is a pronoun.

    Return None unless `head` has two people or two things and exactly one recurs in `tail`. People get names of one
    gender, so that neither animacy nor gender reveals the answer.
    """
    arguments = _find_arguments(head.analysis)
    referents = [get_referent(head.analysis, index) for index in arguments]
    if len(referents) != 2 or referents[0] == referents[1]:
        return None
    shared = [index for index in _find_arguments(tail.analysis) if get_referent(tail.analysis, index) in referents]
    if len(shared) != 1 or len(person_flags := {is_person(head.analysis, index) for index in arguments}) != 1:
        return None
    spans, mask_span = [span for index in arguments if (span := _find_span(head, index))], _find_span(tail, shared[0])
    if len(spans) != 2 or spans[0][1] > spans[1][0] or not mask_span:
        return None
    rng = random.Random(head.name + tail.name)
    possessive = rng.choice(list(_NAMES))
    names = rng.sample(_NAMES[possessive].split(), 2)
    candidates = [
        name if head.analysis.words[index].upos != "NOUN" and all(person_flags) else head.name[slice(*span)]
        for name, index, span in zip(names, arguments, spans, strict=True)
    ]
    first = _replace_arguments(head, list(zip(arguments, spans, candidates, strict=True)))
    second = _replace_arguments(tail, [(shared[0], mask_span, _MASK)])
    second = second if tail.analysis.words[0].upos == "PROPN" else _lowercase_first_letter(second)
    text = f"{first[0].upper()}{first[1:]}{_CONNECTIVES.get(relation, ';')} {second}."
    for owner in {
        word.lemma for endpoint in (head, tail) for word in endpoint.analysis.words if word.label == "nmod:poss"
    }:
        if PRONOUNS.get(owner) in referents:
            text, *candidates = (re.sub(rf"\b{owner}\b", possessive, part) for part in (text, *candidates))
    start = text.rindex(_MASK)
    schema = WinogradSchema(f"{text[:start]}it{text[start + 1 :]}", (start, start + 2), candidates)
    return TrainingExample(schema, referents.index(get_referent(tail.analysis, shared[0])))


def _lowercase_first_letter(text: str) -> str:
    """Return `text` with its first letter in lower case, unless that is the pronoun "I"."""
    return text if re.match(r"I\b", text) else text[:1].lower() + text[1:]


def _replace_arguments(endpoint: EdgeEndpoint, replacements: list[tuple[int, Span, str]]) -> str:
    text, analysis = endpoint
    for index, (start, end), words in reversed(replacements):
        needs_agreement = analysis.words[index].label.startswith("nsubj") and analysis.lemmas[index] in ("i", "you")
        rest = _inflect_third_person(text[end:], analysis.lemmas[analysis.root]) if needs_agreement else text[end:]
        text = text[:start] + words + rest
    return text


def _inflect_third_person(predicate: str, verb: str) -> str:
    def inflect_match(match: re.Match[str]) -> str:
        if match[0] == verb and verb not in _THIRD_PERSON:
            return next(iter(lemminflect.getInflection(verb, "VBZ")), verb)
        return _THIRD_PERSON.get(match[0], match[0])

    finite = "|".join([*_THIRD_PERSON, _INVARIANT_VERBS, re.escape(verb)])
    return re.sub(rf"\b(?:{finite})(?=\b|n['’]t)", inflect_match, predicate, count=1)


def _find_arguments(analysis: AnalyzedEventuality) -> list[int]:
    """Return the indexes of the subject and objects that are one word and its determiner."""
    return [
        index
        for index, word in enumerate(analysis.words)
        if word.label in ROLES or word.label in ("iobj", "obl")
        if word.upos in ("NOUN", "PROPN") or get_referent(analysis, index) in _SINGULAR
        if not word.lemma.endswith(("self", "selves"))
        if all(analysis.words[child].label in ("det", "case", "nmod:poss") for child in analysis.children[index])
    ]


def _find_span(endpoint: EdgeEndpoint, index: int) -> Span | None:
    """Return the span of the word at `index` in the name of `endpoint`, or None if it is ambiguous."""
    lemma, upos, _, _ = endpoint.analysis.words[index]
    pattern = rf"\b{re.escape(lemma)}" if upos == "PRON" else rf"{_DETERMINER}\b{re.escape(lemma)}(?:e?s)?"
    matches = list(re.finditer(rf"{pattern}\b(?!['’])", endpoint.name, re.IGNORECASE))
    return matches[0].span() if len(matches) == 1 else None
