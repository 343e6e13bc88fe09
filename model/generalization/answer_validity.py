"""Decides whether the tail of a match's edge can be understood as an answer, outside the text that it came from."""

from ...core.lexicon import parse_word_set
from .concepts import AnalyzedEventuality
from .person_slots import SLOT_PATTERN, align_people
from .polarity import is_negated

MAX_ANSWER_WORDS = 8

_ANAPHORS = parse_word_set("this that these those here such one other another same former latter neither both")
_NEUTER_PRONOUNS = parse_word_set("it its itself")
# A clause of only these lacks its complement: "she thought", "I had to".
_UNINFORMATIVE_WORDS = parse_word_set(
    """be do have go come get make take give put say tell ask think know see look mean want try let keep call seem find
    like sure just very so too much now again really also well there thing way"""
)
_CONTENT_UPOS = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "X")


def is_self_contained(
    query: AnalyzedEventuality, match: AnalyzedEventuality, tail: AnalyzedEventuality, tail_may_lead: bool
) -> bool:
    """Return True if `tail`, which an edge joins to `match`, says something new and refers only to what `query` has.

    `tail_may_lead` is as for `align_people`. The query's own edges may be long, and bring in other people.
    """
    if tail.has_clausal_pro_form or _has_unresolved_anaphor(query, tail) or not _adds_content(query, tail):
        return False
    if query.text == match.text:
        return True
    people = match.slotted_form.people
    has_other_person = any(
        slot >= max(len(people), 1) for slot in align_people(people, tail.slotted_form.people, tail_may_lead)
    )
    lacks_subject = tail.is_parsed and not tail.is_noun_phrase and tail.find_subject() is None
    repeats_replaced_noun = bool(_list_nouns(tail) & _list_nouns(match) - _list_nouns(query))
    return not (has_other_person or lacks_subject or repeats_replaced_noun or len(tail.lemmas) > MAX_ANSWER_WORDS)


def _has_unresolved_anaphor(query: AnalyzedEventuality, tail: AnalyzedEventuality) -> bool:
    if not _ANAPHORS.isdisjoint(set(tail.lemmas) - set(query.lemmas)):
        return True
    has_antecedent = bool(_list_nouns(query)) or not _NEUTER_PRONOUNS.isdisjoint(query.lemmas)
    return not has_antecedent and any(word.lemma in _NEUTER_PRONOUNS and not _is_dummy(tail) for word in tail.words)


def _is_dummy(tail: AnalyzedEventuality) -> bool:
    """Return True if "it" in `tail` needs no antecedent, as in "it rains"."""
    return tail.lemmas[tail.root] in ("rain", "snow") or tail.find_child(tail.root, "expl") is not None


def _adds_content(query: AnalyzedEventuality, tail: AnalyzedEventuality) -> bool:
    predicate = tail.lemmas[tail.root]
    if predicate == query.lemmas[query.root] and predicate not in _UNINFORMATIVE_WORDS:
        return is_negated(tail.lemmas) != is_negated(query.lemmas)
    return any(
        (word.upos in _CONTENT_UPOS or word.label == "compound:prt")
        and word.lemma not in _UNINFORMATIVE_WORDS
        and word.lemma not in query.lemmas
        for word, lemma in zip(tail.words, tail.slotted_form.lemmas, strict=True)
        if lemma and not SLOT_PATTERN.match(lemma)
    )


def _list_nouns(eventuality: AnalyzedEventuality) -> set[str]:
    """Return the nouns and names of `eventuality` that have no person slot."""
    words = zip(eventuality.words, eventuality.slotted_form.lemmas, strict=True)
    return {
        word.lemma
        for word, lemma in words
        if word.upos in ("NOUN", "PROPN") and lemma and not SLOT_PATTERN.match(lemma)
    }
