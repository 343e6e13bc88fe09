"""The participants of an eventuality or a sentence, each with the (word, role) features that describe it."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import lemminflect

from ...core.lexicon import NEGATIONS
from ..generalization.compatibility import get_referent
from ..generalization.concepts import AnalyzedEventuality
from ..generalization.synonyms import CONTENT_UPOS


class SemanticRole(IntEnum):
    """A participant's relation to a word. The index stores these values.

    In "Ann gave Tom money", Tom is OBJECT for "give" and OBJECT_CO_ARGUMENT for "money".
    """

    SUBJECT = 0
    OBJECT = 1
    OBLIQUE = 2
    POSSESSOR = 3
    SUBJECT_CO_ARGUMENT = 4
    OBJECT_CO_ARGUMENT = 5
    POSSESSED_CO_ARGUMENT = 6
    MODIFIED = 7  # "a hungry wolf"


CO_ARGUMENT_ROLES = (
    SemanticRole.SUBJECT_CO_ARGUMENT,
    SemanticRole.OBJECT_CO_ARGUMENT,
    SemanticRole.POSSESSED_CO_ARGUMENT,
)


_ROLES_BY_LABEL = {
    "nsubj": SemanticRole.SUBJECT,
    "obl:agent": SemanticRole.SUBJECT,
    "obl": SemanticRole.OBLIQUE,
    "nmod:poss": SemanticRole.POSSESSOR,
}
_ROLES_BY_LABEL |= dict.fromkeys(("nsubj:pass", "obj", "iobj"), SemanticRole.OBJECT)
_PERSONAL_PRONOUNS = ("i", "we", "you", "he", "she", "they", "it", "its")


class RoleFeature(NamedTuple):
    """A `word`, the participant's `role` relative to it, and whether the predication is `negated`."""

    word: str
    role: SemanticRole
    negated: bool


class Participant(NamedTuple):
    """A referent in an eventuality. The index stores the fields in this order."""

    noun: str | None  # the lemma, if it is a common noun
    features: list[RoleFeature]


def extract_participants(eventuality: AnalyzedEventuality) -> list[Participant]:
    """Return the subjects, objects, obliques and possessors of `eventuality`, excluding reflexives.

    A noun phrase has none, because it predicates nothing of them.
    """
    if eventuality.is_noun_phrase:
        return []
    return [
        build_participant(eventuality, index)
        for index, (lemma, upos, _, label) in enumerate(eventuality.words)
        if label in _ROLES_BY_LABEL and not lemma.endswith(("self", "selves"))
        if upos in ("NOUN", "PROPN") or (upos == "PRON" and get_referent(eventuality, index) in _PERSONAL_PRONOUNS)
    ]


def build_participant(eventuality: AnalyzedEventuality, index: int) -> Participant:
    """Return the participant headed by the word at `index` in `eventuality`."""
    word = eventuality.words[index]
    features = [feature for feature in _extract_features(eventuality, index) if feature.word not in NEGATIONS]
    features += [
        RoleFeature(eventuality.lemmas[child], SemanticRole.MODIFIED, False)
        for child in _find_children(eventuality, index, "amod")
    ]
    return Participant(word.lemma if word.upos == "NOUN" else None, features)


def _extract_features(eventuality: AnalyzedEventuality, index: int) -> Iterator[RoleFeature]:
    _, _, head, label = eventuality.words[index]
    if head < 0:
        return
    if label in ("conj", "appos", "flat", "compound"):
        yield from _extract_features(eventuality, head)
    elif label.startswith(("nsubj", "expl")):
        yield from _extract_subject_features(eventuality, head, index, False)
    elif label in ("nmod:poss", "nmod"):
        if eventuality.words[head].upos in CONTENT_UPOS:
            yield RoleFeature(eventuality.lemmas[head], SemanticRole.POSSESSOR, False)
        yield from (
            feature._replace(role=SemanticRole.POSSESSED_CO_ARGUMENT)
            for feature in _extract_features(eventuality, head)
            if feature.role < SemanticRole.POSSESSOR
        )
    elif label in _ROLES_BY_LABEL:
        yield from _extract_object_features(eventuality, head, index)


def _extract_subject_features(
    eventuality: AnalyzedEventuality, predicate: int, index: int, negated: bool
) -> Iterator[RoleFeature]:
    """Yield the features of a subject, following subject control: in "Ann wants to eat", Ann is the eater."""
    lemma, upos, _, label = eventuality.words[predicate]
    negated ^= _is_negated(eventuality, predicate)
    if upos == "VERB" and (
        eventuality.find_child(predicate, "aux:pass", "cop") is not None
        or (label == "xcomp" and _lemmatize_participle(lemma) != lemma)
    ):
        yield RoleFeature(_lemmatize_participle(lemma), SemanticRole.OBJECT, negated)
    elif upos in CONTENT_UPOS:
        yield RoleFeature(lemma, SemanticRole.SUBJECT, negated)
    yield from _extract_co_argument_features(eventuality, predicate, index, SemanticRole.SUBJECT_CO_ARGUMENT, negated)
    if eventuality.find_child(predicate, "obj", "iobj") is None:
        for complement in _find_children(eventuality, predicate, "xcomp"):
            yield from _extract_subject_features(eventuality, complement, index, negated)


def _extract_object_features(eventuality: AnalyzedEventuality, predicate: int, index: int) -> Iterator[RoleFeature]:
    (lemma, upos, _, _), role = eventuality.words[predicate], _ROLES_BY_LABEL[eventuality.words[index].label]
    negated, governor = _is_negated(eventuality, predicate), predicate
    while eventuality.words[governor].label == "xcomp":
        governor = eventuality.words[governor].head
        negated ^= _is_negated(eventuality, governor)
    if upos == "VERB" and eventuality.find_child(predicate, "aux:pass") is not None:
        lemma, role = (
            _lemmatize_participle(lemma),
            SemanticRole.SUBJECT if eventuality.get_preposition(index) == "by" else role,
        )
    if upos in CONTENT_UPOS:
        yield RoleFeature(lemma, role, negated)
    co_argument_role = (
        SemanticRole.SUBJECT_CO_ARGUMENT if role is SemanticRole.SUBJECT else SemanticRole.OBJECT_CO_ARGUMENT
    )
    yield from _extract_co_argument_features(eventuality, predicate, index, co_argument_role, negated)
    if role is SemanticRole.OBJECT:
        for complement in _find_children(eventuality, predicate, "xcomp"):
            yield from _extract_subject_features(eventuality, complement, index, negated)


def _extract_co_argument_features(
    eventuality: AnalyzedEventuality, predicate: int, index: int, role: SemanticRole, negated: bool
) -> Iterator[RoleFeature]:
    for co_argument in _find_children(eventuality, predicate, "obj", "obl", "advmod", "amod", "nsubj"):
        if co_argument != index:
            for word in (
                eventuality.words[word_index]
                for word_index in (co_argument, *_find_children(eventuality, co_argument, "amod"))
            ):
                if word.upos in CONTENT_UPOS:
                    yield RoleFeature(word.lemma, role, negated)


def _is_negated(eventuality: AnalyzedEventuality, predicate: int) -> bool:
    if NEGATIONS.isdisjoint(eventuality.lemmas):
        return False
    phrases = _find_children(eventuality, predicate, "obj", "nsubj", "advmod")
    dependents = (index for head in (predicate, *phrases) for index in eventuality.children[head])
    return any(eventuality.lemmas[index] in NEGATIONS for index in dependents)


def _find_children(eventuality: AnalyzedEventuality, head: int, *labels: str) -> list[int]:
    return [index for index in eventuality.children[head] if eventuality.words[index].label in labels]


@lru_cache(50_000)
def _lemmatize_participle(participle: str) -> str:
    """Return the lemma of `participle`. Eventuality text has "arrest" in the active and "arrested" in the passive."""
    return lemminflect.getAllLemmas(participle, "VERB").get("VERB", [participle])[0]
