"""Scores how closely an eventuality matches a topic. Negation, opposites and swapped roles never match."""

from collections.abc import Callable

from ..question_answering.terms import get_antonym_terms, stem_word
from .lexicon import OPPOSITE_PARTICLES, PROBLEM_WORDS, REMEDY_WORDS, REVERSING_WORDS
from .signature import Signature

MIN_WORD_CLOSENESS = 0.6  # of a node that has the topic's terms among very many others
MEANING_CLOSENESS = 0.6

_REVERSING_TERMS = frozenset(map(stem_word, REVERSING_WORDS))
_REMEDY_TERMS = frozenset(map(stem_word, REMEDY_WORDS))
_PROBLEM_TERMS = frozenset(map(stem_word, PROBLEM_WORDS))
_OPPOSITE_PARTICLES = {
    stem_word(word): stem_word(opposite) for pair in OPPOSITE_PARTICLES for word, opposite in (pair, pair[::-1])
}


def score_word_match(topic: Signature, node: Signature) -> float:
    """Return 0 unless `node` has every term of `topic` and is compatible. It is 1 if `node` has no other term."""
    if not (topic.terms <= node.stems and is_compatible(topic, node)):
        return 0.0
    return MIN_WORD_CLOSENESS + (1 - MIN_WORD_CLOSENESS) * min(1.0, len(topic.terms) / len(node.terms))


def score_meaning_match(topic: Signature, node: Signature, has_similar_word: Callable[[str], bool]) -> float:
    """Return `MEANING_CLOSENESS` if `node` is compatible and `has_similar_word` for each term of `topic` that it lacks.

    Embeddings of whole eventualities are not enough: "the API crashed" is near "the database crashed".
    """
    is_match = is_compatible(topic, node) and all(map(has_similar_word, topic.terms - node.stems))
    return MEANING_CLOSENESS if is_match else 0.0


def is_compatible(topic: Signature, node: Signature) -> bool:
    """Return whether `node` has the polarity and the roles of `topic`, and no opposite of one of its words."""
    added_terms, missing_stems = node.terms - topic.stems, topic.stems - node.stems
    opposites = {opposite for stem in missing_stems for opposite in get_antonym_terms(stem)}
    opposites.update(_OPPOSITE_PARTICLES[stem] for stem in missing_stems if stem in _OPPOSITE_PARTICLES)
    node_roles = dict(node.roles)
    return (
        topic.negation_count == node.negation_count
        and added_terms.isdisjoint(_REVERSING_TERMS)
        and (added_terms.isdisjoint(_REMEDY_TERMS) or topic.terms.isdisjoint(_PROBLEM_TERMS))
        and opposites.isdisjoint(node.stems - topic.stems)
        and all((term, role) in node.roles for term, role in topic.roles if term in node_roles)
    )
