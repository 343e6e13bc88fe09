"""Detects that a sentence states the negation or the opposite of a question's topic."""

import re

from ...core.lexicon import NEGATIONS, parse_word_set
from ..extraction.tree import SUBJECT_LABELS, DependencyTree
from .segments import SegmentedSentence
from .terms import get_antonym_terms, list_terms
from .topic import WeightedTopic

_NEGATION = (
    rf"n['’]t\b|\b(?:{'|'.join(sorted(NEGATIONS))}|without|unable|(?:fail|refus|declin)\w* to"
    r"|(?:do|does|did|is|are|was|were|could|would|ca|wo)nt)\b(?!-| only| just)"
)
_IMPLICATIVE_VERBS = parse_word_set("cause force lead manage begin start continue able happen")
_NEGATION_PATTERN = re.compile(_NEGATION, re.IGNORECASE)
_SCOPE_PATTERN = re.compile(rf"(?:{_NEGATION})(.*?)(?=[,;]|\b(?:and|but|when|after|before|because|if)\b|$)", re.I)


def has_negation(text: str) -> bool:
    """Return True if `text` has a negative word, or a verb that negates its complement ("fail to")."""
    return bool(_NEGATION_PATTERN.search(text))


def contradicts_topic(topic: WeightedTopic, sentence: SegmentedSentence, start: int, stop: int) -> bool:
    """Return True if the words of `sentence` from `start` up to `stop` mention `topic` with the opposite polarity."""
    tree = sentence.tree
    negated_terms = {term for scope in _SCOPE_PATTERN.findall(topic.text) for term in list_terms(scope)}
    polarities: dict[str, set[bool]] = {}
    words = [word for word in range(start, stop) if topic.match_terms(sentence.word_terms[word])]
    predicates = [word for word in words if tree.upos[word] in ("VERB", "ADJ") or tree.find_child(word, "cop")]
    for word in predicates or [word for word in words if tree.find_modifiers(word, ("no", "without"))]:
        for term in topic.match_terms(sentence.word_terms[word]):
            polarities.setdefault(term, set()).add(sentence.find_negation(word) is not None)
    text = sentence.get_text(start, stop)
    if has_negation(topic.text):
        # "It was due to run" does not say that it ran.
        asserted = (word for word in predicates if not _is_unrealized(tree, word))
        asserted_terms = {term for word in asserted for term in topic.match_terms(sentence.word_terms[word])}
        return not negated_terms.isdisjoint(asserted_terms) and not _has_negated_word(sentence, start, stop, text)
    if {True} in polarities.values():
        return True
    subjects = (word for word in sentence.find_heads(start, stop) if tree.labels[word] in SUBJECT_LABELS)
    terms = {*list_terms(text), *(term for word in subjects for term in sentence.word_terms[tree.heads[word]])}
    missing_terms = topic.weights.keys() - topic.match_terms(terms).keys()
    opposites = {opposite for term in missing_terms for opposite in get_antonym_terms(term)} - topic.weights.keys()
    return not opposites.isdisjoint(terms) and not has_negation(text)


def _is_unrealized(tree: DependencyTree, word: int) -> bool:
    is_caused = tree.labels[word] == "xcomp" and tree.lemmas[tree.heads[word]] in _IMPLICATIVE_VERBS
    return (tree.is_infinitive(word) and not is_caused) or bool(tree.find_modifiers(word, ("should", "might", "would")))


def _has_negated_word(sentence: SegmentedSentence, start: int, stop: int, text: str) -> bool:
    return has_negation(text) or any(sentence.find_negation(word) is not None for word in range(start, stop))
