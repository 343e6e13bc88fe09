"""Constraints on substituting one eventuality for another: equal polarity, and no swap of subject and object."""

from collections.abc import Callable

from ...core.eventuality import EventualityWord
from .concepts import AnalyzedEventuality
from .person_slots import PRONOUNS, SLOT_PATTERN
from .polarity import compute_polarity
from .taxonomy import PERSON

SUBJECT, OBJECT = "subject", "object"
ROLES = {"nsubj": SUBJECT, "obl:agent": SUBJECT, "obj": OBJECT, "nsubj:pass": OBJECT}

MIN_PREDICATE_SIMILARITY, MIN_NEGATED_PREDICATE_SIMILARITY = 0.5, 0.65  # cosines of word embeddings

_LIGHT_VERBS = frozenset("have get make take do go feel give".split())  # their object carries the meaning
# "Go home", "leave home" and "stay home" embed closely, but differ in the direction of motion.
_SOURCE_MARKERS = frozenset("out off from away leave depart exit escape flee".split())
_REST_VERBS = frozenset("stay remain wait linger".split())
_NOMINAL_UPOS = ("NOUN", "PROPN", "PRON", "X")
_NEGATING_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non", "mis")


def is_substitutable(query: AnalyzedEventuality, candidate: AnalyzedEventuality) -> bool:
    """Return True if `candidate` may replace `query`: equal polarity, no swapped roles and no antonyms.

    A noun phrase replaces only a noun phrase. Every match must pass this test, however it was retrieved.
    """
    return (
        query.is_noun_phrase == candidate.is_noun_phrase
        and query.has_clausal_pro_form == candidate.has_clausal_pro_form
        and compute_polarity(query.lemmas) == compute_polarity(candidate.lemmas)
        and not _has_swapped_roles(query, candidate)
        and not _has_antonyms(query, candidate)
    )


def has_similar_structure(
    query: AnalyzedEventuality, candidate: AnalyzedEventuality, word_similarity: Callable[[str, str], float]
) -> bool:
    """Return True if `query` and `candidate` agree in predicate, voice and roles, under the cosine `word_similarity`.

    A match by embedding also needs this test, because embeddings reflect the nouns but hardly their roles.
    """
    if not _has_similar_predicate(query, candidate, word_similarity):
        return False
    if any(compute_polarity(query.lemmas)) and _list_non_predicate_lemmas(query) != _list_non_predicate_lemmas(
        candidate
    ):
        return False
    if {_get_voice(query), _get_voice(candidate)} == {"active", "passive"}:
        return False
    (subject, object_), (candidate_subject, candidate_object) = (
        _find_subject_and_object(query),
        _find_subject_and_object(candidate),
    )
    if subject is None or candidate_subject is None:
        return subject is candidate_subject
    if is_person(query, subject) != is_person(candidate, candidate_subject):
        return False
    if object_ is None or candidate_object is None:
        return True
    if any(query.words[index].upos != "NOUN" for index in (subject, object_)):
        return True
    query_agent, query_patient, candidate_agent, candidate_patient = (
        query.lemmas[subject],
        query.lemmas[object_],
        candidate.lemmas[candidate_subject],
        candidate.lemmas[candidate_object],
    )
    return word_similarity(query_agent, candidate_agent) + word_similarity(
        query_patient, candidate_patient
    ) > word_similarity(query_agent, candidate_patient) + word_similarity(
        query_patient, candidate_agent
    )  # "dog chase cat", "kitten chase puppy"


def _has_similar_predicate(
    query: AnalyzedEventuality, candidate: AnalyzedEventuality, word_similarity: Callable[[str, str], float]
) -> bool:
    """Return True if the predicates are synonyms or similar. Negated predicates need a higher similarity.

    Verbs that share contexts embed closely whatever they mean, so they must also be of one semantic class.
    """
    for markers in (_SOURCE_MARKERS, _REST_VERBS):
        if markers.isdisjoint(query.lemmas) != markers.isdisjoint(candidate.lemmas):
            return False
    query_word, candidate_word = _get_content_predicate(query), _get_content_predicate(candidate)
    query_lemma, candidate_lemma = query_word.lemma, candidate_word.lemma
    get_verb_class = query.taxonomy.get_verb_class
    if query_word.upos == candidate_word.upos == "VERB":
        are_unrelated = get_verb_class(query_lemma) != get_verb_class(candidate_lemma)
    else:  # a state is no action: "be hungry", "eat"
        upos_tags = {query_word.upos, candidate_word.upos}
        are_unrelated = "VERB" in upos_tags and "passive" not in (_get_voice(query), _get_voice(candidate))
    min_similarity = (
        MIN_NEGATED_PREDICATE_SIMILARITY if any(compute_polarity(query.lemmas)) else MIN_PREDICATE_SIMILARITY
    )
    return (
        query_lemma == candidate_lemma
        or candidate_lemma in query.taxonomy.get_synonyms(query_lemma)
        or (not are_unrelated and word_similarity(query_lemma, candidate_lemma) >= min_similarity)
    )


def _get_content_predicate(eventuality: AnalyzedEventuality) -> EventualityWord:
    last = eventuality.predicates[-1]
    argument = eventuality.find_child(last, "obj", "obl") if eventuality.lemmas[last] in _LIGHT_VERBS else None
    return eventuality.words[last if argument is None or eventuality.words[argument].upos != "NOUN" else argument]


def get_referent(eventuality: AnalyzedEventuality, index: int) -> str:
    """Return the lemma at `index` in `eventuality`, with a pronoun in its nominative form ("him" is "he")."""
    return PRONOUNS.get(eventuality.lemmas[index], eventuality.lemmas[index])


def _partition_referents(eventuality: AnalyzedEventuality) -> tuple[set[str], set[str]]:
    nominals = [index for index, word in enumerate(eventuality.words) if word.upos in _NOMINAL_UPOS and word.head >= 0]
    agents = {
        get_referent(eventuality, index) for index in nominals if ROLES.get(eventuality.words[index].label) == SUBJECT
    }
    others = {
        get_referent(eventuality, index)
        for index in nominals
        if not eventuality.words[index].label.startswith(("flat", "comp"))
    }
    return agents, others - agents


def _has_swapped_roles(query: AnalyzedEventuality, candidate: AnalyzedEventuality) -> bool:
    (agents, others), (candidate_agents, candidate_others) = (
        _partition_referents(query),
        _partition_referents(candidate),
    )
    return not (agents.isdisjoint(candidate_others) and candidate_agents.isdisjoint(others))


def _has_antonyms(query: AnalyzedEventuality, candidate: AnalyzedEventuality) -> bool:
    """Return True for pairs such as "happy" and "unhappy", or "a good day" and "a bad day"."""
    query_lemmas, candidate_lemmas = (
        {word.lemma for word in first.words if word.upos not in ("NOUN", "PROPN", "PRON") or word.head < 0}
        - set(second.lemmas)
        for first, second in ((query, candidate), (candidate, query))
    )
    if any(not candidate_lemmas.isdisjoint(query.taxonomy.get_antonyms(word)) for word in query_lemmas):
        return True
    return any(
        first == prefix + second or second == prefix + first
        for first in query_lemmas
        for second in candidate_lemmas
        for prefix in _NEGATING_PREFIXES
    )


def _list_non_predicate_lemmas(eventuality: AnalyzedEventuality) -> list[str]:
    predicate_index = eventuality.root if eventuality.words[eventuality.root].upos != "NOUN" else None
    return [lemma for index, lemma in enumerate(eventuality.slotted_form.lemmas) if lemma and index != predicate_index]


def _get_voice(eventuality: AnalyzedEventuality) -> str | None:
    if eventuality.find_child(eventuality.root, "nsubj:pass") is not None:
        return "passive"
    return "active" if eventuality.words[eventuality.root].upos == "VERB" else None


def _find_subject_and_object(eventuality: AnalyzedEventuality) -> tuple[int | None, int | None]:
    return eventuality.find_child(eventuality.root, "nsubj", "nsubj:pass"), eventuality.find_child(
        eventuality.root, "obj", "iobj", "obl"
    )


def is_person(eventuality: AnalyzedEventuality, index: int) -> bool:
    """Return True if the word at `index` in `eventuality` has a person slot or is a noun of the class person."""
    has_slot = SLOT_PATTERN.match(eventuality.slotted_form.lemmas[index])
    return bool(has_slot) or eventuality.taxonomy.get_noun_class(eventuality.lemmas[index]) == PERSON
