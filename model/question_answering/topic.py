"""Weighs the terms of a question's topic, and finds their grammatical roles."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...core.sentence import Parser
from ..extraction.tree import SUBJECT_LABELS, DependencyTree
from .passages import RetrievedSentence
from .terms import get_prior_weight, get_synonym_terms, get_word_terms, list_terms

SYNONYM_CREDIT = 0.7

_PREDICATE_UPOS = frozenset({"VERB", "ADJ", "ADV", "ADP"})


class TermRoles(NamedTuple):
    """The terms that say what happens, and those that say to whom, and those of names. A noun phrase has only names."""

    predicate: frozenset[str] = frozenset()
    subject: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()


class WeightedTopic:
    """The terms of the text `topic`, weighted by their rarity in `sentences`. `similarity` is to the asked topic.

    The weights depend on no other sentence, so a filtered graph ranks like one built from the selected documents.
    """

    def __init__(self, topic: str, sentences: Sequence[RetrievedSentence], similarity: float = 1.0) -> None:
        self.text, self.similarity = topic, similarity
        terms = list_terms(topic)
        self.bigrams = set(pairwise(terms))
        # Maps a stem in a sentence to the topic's term that it matches, and the credit for it.
        self.matches = {synonym: (term, SYNONYM_CREDIT) for term in terms for synonym in get_synonym_terms(term)}
        self.matches |= {term: (term, 1.0) for term in terms}
        self.credits = {sentence: self.match_terms(sentence.terms) for sentence in sentences}
        counts = Counter(term for credits in self.credits.values() for term in credits)
        total = max(len(sentences), 20)
        weights = {term: get_prior_weight(term) * math.log(1 + total / (counts[term] + 2)) for term in terms}
        self.weights = {term: weight / sum(weights.values()) for term, weight in weights.items()}

    def match_terms(self, terms: Iterable[str]) -> dict[str, float]:
        """Return the credit for each of the topic's terms that `terms` match."""
        credits: dict[str, float] = {}
        for term, credit in filter(None, map(self.matches.get, terms)):
            credits[term] = max(credit, credits.get(term, 0.0))
        return credits

    def compute_coverage(self, credits: Mapping[str, float], terms: frozenset[str] | None = None) -> float:
        """Return the weight that `credits`, a result of `match_terms`, account for: of `terms`, or of all terms."""
        return math.fsum(self.weights[term] * credits[term] for term in credits if terms is None or term in terms)


def find_term_roles(text: str, topic: str, parser: Parser) -> TermRoles:
    """Return the roles that the terms of `topic` have in `text`, a question or a statement."""
    predicate, subject, names, terms = set(), set(), set(), frozenset(list_terms(topic))
    for tree in map(DependencyTree, parser.parse([text])[0]):
        for word, label in enumerate(tree.labels):
            if tree.upos[word] == "PROPN":
                names.update(get_word_terms(tree.words[word]))
            is_causee = label == "obj" and tree.find_child(tree.heads[word], "xcomp")  # "What made the ship sink?"
            if label in SUBJECT_LABELS or is_causee:
                subject.update(term for each in tree.get_subtree(word) for term in get_word_terms(tree.words[each]))
            elif tree.upos[word] in _PREDICATE_UPOS and label != "amod":
                predicate.update(get_word_terms(tree.words[word]))
    return TermRoles(terms & predicate, (terms & subject) - predicate, terms & names)
