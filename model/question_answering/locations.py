"""Ranks where an answer may be: in a sentence that matches the topic, or near it. It parses no sentence."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from .cues import ROLES_BY_INTENT
from .passages import CONTEXT_SENTENCES, RetrievedSentence
from .polarity import has_negation
from .question import FEATURE_GROUPS, Intent
from .topic import TermRoles, WeightedTopic
from .weights import Features, compute_score

MAX_MATCHES = 30
# The credit for a term that is not in the sentence, but in the one at this distance or elsewhere in the document.
CONTEXT_CREDITS = {-2: 0.35, -1: 0.55, 1: 0.4, 2: 0.25}
DOCUMENT_CREDIT = 0.25

_PRONOUN_PATTERN = re.compile(r"\b(?:he|she|it|they|him|her|them|his|its|their|i|me|my|we|you)\b", re.IGNORECASE)

type Credits = Mapping[str, float]


class TopicMatch(NamedTuple):
    """A sentence that mentions a topic."""

    sentence: RetrievedSentence
    topic: WeightedTopic
    coverage: float  # the share of the topic that the sentence and its context mention, from 0 to 1
    features: Features
    score: float


class AnswerLocation(NamedTuple):
    """The sentence at `distance` from a match. `score` is the logit that it answers, and includes the match's."""

    match: TopicMatch
    distance: int
    sentence: RetrievedSentence
    features: Features  # without those of the match
    score: float


def rank_matches(topic: WeightedTopic, roles: TermRoles, sentences: Sequence[RetrievedSentence]) -> list[TopicMatch]:
    """Return the `MAX_MATCHES` of `sentences` that best cover `topic`, whose terms have `roles`, the best first."""
    document_credits: dict[Hashable, dict[str, float]] = defaultdict(dict)
    for sentence in sentences:
        credits = document_credits[sentence.document]
        credits |= {term: max(credit, credits.get(term, 0.0)) for term, credit in topic.credits[sentence].items()}
    coverages = {
        sentence: _compute_context_coverage(topic, sentence, document_credits[sentence.document])
        for sentence in sentences
        if topic.credits[sentence]
    }
    matches = []
    for sentence in sorted(coverages, key=lambda each: (-coverages[each], each.sort_key))[:MAX_MATCHES]:
        features = _describe_match(topic, roles, sentence, document_credits[sentence.document])
        matches.append(TopicMatch(sentence, topic, coverages[sentence], features, compute_score("location", features)))
    return sorted(matches, key=lambda match: -match.score)


def iter_locations(match: TopicMatch, intent: Intent) -> Iterator[AnswerLocation]:
    """Yield the sentence of `match` and its neighbors, as locations of the answer to a question with `intent`."""
    topic = match.topic
    for distance in range(-CONTEXT_SENTENCES, CONTEXT_SENTENCES + 1):
        if sentence := match.sentence.get_neighbor(distance):
            features = {
                f"{FEATURE_GROUPS[intent]}:distance={distance}": 1.0,
                "answer_length": math.log1p(sum(term not in topic.matches for term in sentence.terms)) / 3,
                "answer_coverage": topic.compute_coverage(topic.credits[sentence]) if distance else 0.0,
            }
            if sign := _find_edge_sign(match.sentence, sentence, intent):
                features[f"edge={sign:g}"] = 1.0
            yield AnswerLocation(match, distance, sentence, features, match.score + compute_score("location", features))


def _compute_context_coverage(topic: WeightedTopic, sentence: RetrievedSentence, document_credits: Credits) -> float:
    credits = dict.fromkeys(document_credits, DOCUMENT_CREDIT)
    for distance, factor in (*CONTEXT_CREDITS.items(), (0, 1.0)):
        if neighbor := sentence.get_neighbor(distance):
            for term, credit in topic.credits[neighbor].items():
                credits[term] = max(credits[term], factor * credit)
    return topic.similarity * topic.compute_coverage(credits)


def _describe_match(
    topic: WeightedTopic, roles: TermRoles, sentence: RetrievedSentence, document_credits: Credits
) -> Features:
    credits = topic.credits[sentence]

    def compute_gain(other_credits: Credits, terms: frozenset[str] | None = None) -> float:
        gains = {term: max(credit - credits.get(term, 0.0), 0.0) for term, credit in other_credits.items()}
        return topic.compute_coverage(gains, terms)

    def merge_credits(*distances: int) -> Credits:
        neighbors = filter(None, map(sentence.get_neighbor, distances))
        return topic.match_terms(term for neighbor in neighbors for term in neighbor.terms)

    def compute_share(terms: frozenset[str], term_credits: Credits) -> float:
        total = topic.compute_coverage(dict.fromkeys(terms, 1.0))
        return topic.compute_coverage(term_credits, terms) / total if terms else 1.0

    has_pronoun, is_negated = bool(_PRONOUN_PATTERN.search(sentence.text)), has_negation(sentence.text)
    bigrams = topic.bigrams.intersection(pairwise(sentence.terms))
    context_credits = merge_credits(-2, -1, 0, 1, 2)
    features = {
        "coverage": topic.compute_coverage(credits),
        "term_share": math.fsum(credits.values()) / len(topic.weights),
        "previous_gain": compute_gain(merge_credits(-1)),
        "context_gain": compute_gain(context_credits),
        "document_term_share": math.fsum(document_credits.values()) / len(topic.weights),
        "predicate_share": compute_share(roles.predicate, credits),
        "context_predicate_share": compute_share(roles.predicate, context_credits),
        "context_subject_share": compute_share(roles.subject, context_credits),
        "document_subject_share": compute_share(roles.subject, document_credits),
        "pronoun_gain": has_pronoun * compute_gain(document_credits, roles.subject),
        "bigram_weight": math.fsum(min(topic.weights[first], topic.weights[second]) for first, second in bigrams),
    }
    return {name: topic.similarity * value for name, value in features.items()} | {
        "length": math.log1p(len(sentence.terms)) / 3,
        "missing_name": 1 - compute_share(roles.names, document_credits),
        "missing_term": float(len(document_credits) < len(topic.weights)),
        "shared_negation": float(is_negated and has_negation(topic.text)),
    }


def _find_edge_sign(topic_sentence: RetrievedSentence, answer_sentence: RetrievedSentence, intent: Intent) -> float:
    """Return the sign of the strongest edge that leads from `topic_sentence` to `answer_sentence`, or 0."""
    signs = ROLES_BY_INTENT[intent].edge_signs
    outgoing = (signs.get(edge.type, 0) for edge in topic_sentence.edges if answer_sentence.has_offset(edge.tail))
    incoming = (-signs.get(edge.type, 0) for edge in answer_sentence.edges if topic_sentence.has_offset(edge.tail))
    return max([0, *outgoing, *incoming])
