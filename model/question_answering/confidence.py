"""Estimates the probability that an answer is right. Unlike the ranker's, it is not a share of the candidates."""

import math
from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from .candidates import AnswerCandidate
from .ranking import Distribution, select_answers
from .weights import Features, ModelName, compute_score

MIN_FULL_COVERAGE = 0.8

_RELEVANCE_MATCH_FEATURES = (
    "document_term_share",
    "context_subject_share",
    "document_subject_share",
    "missing_name",
    "missing_term",
)


class ScoredAnswer(NamedTuple):
    """A candidate, with the features of two logistic models."""

    candidate: AnswerCandidate
    features: dict[ModelName, Features]
    relevance: float  # the probability that passages like its own answer the question at all
    confidence: float  # `relevance` times the probability that it is then right


def score_answers(distribution: Distribution, reader_margin: float | None) -> list[ScoredAnswer]:
    """Return the best candidates of `distribution` that do not overlap, by descending confidence.

    `reader_margin` is the second result of `apply_reader`, or None without a reader.
    """
    masses: dict[Hashable, float] = defaultdict(float)  # by document, since several may hold a right answer
    for candidate, probability in distribution.items():
        masses[candidate.sentence.source.document] += probability
    scored = []
    for candidate, expected_f1 in select_answers(distribution):
        mass, shared_features = masses[candidate.sentence.source.document], _describe_link(candidate, reader_margin)
        features: dict[ModelName, Features] = {
            "relevance": shared_features | _describe_relevance(candidate),
            "correctness": shared_features
            | {
                "share_in_document": _compute_log_ratio(expected_f1, mass),
                "unstated_ambiguity": 0 if candidate.is_stated else math.log(max(masses.values())),
                "predicate_share": candidate.mention.match.features["predicate_share"],
                "document_share": _compute_log_ratio(mass, max(masses.values())) * _get_exclusivity(candidate),
            },
        }
        relevance, correctness = (1 / (1 + math.exp(-compute_score(*item))) for item in features.items())
        scored.append(ScoredAnswer(candidate, features, relevance, relevance * correctness))
    return sorted(scored, key=lambda answer: -answer.confidence)


def _get_exclusivity(candidate: AnswerCandidate) -> float:
    """Return how much a likelier document counts against `candidate`. Many can state a cause of the same topic."""
    if not candidate.is_stated:
        return 1.0
    return 0.05 if candidate.mention.match.coverage >= MIN_FULL_COVERAGE else 0.5


def _describe_link(candidate: AnswerCandidate, reader_margin: float | None) -> Features:
    features = candidate.mention.features | {
        "bias": 1,
        "context_coverage": candidate.mention.match.coverage,
        "is_stated": candidate.is_stated,
        "is_in_neighbor": candidate.sentence is not candidate.mention.sentence and not candidate.is_stated,
        "link_score": max(min(compute_score("span", candidate.features | {"location": 0}), 5), -5) / 5,
    }
    if reader_margin is not None:
        features |= {"is_read": 1, "reader_margin": max(min(reader_margin, 10), -10) / 5}
    return features


def _describe_relevance(candidate: AnswerCandidate) -> Features:
    match = candidate.mention.match
    matched_term_count = match.features["term_share"] * len(match.topic.weights)
    features = {name: match.features[name] for name in _RELEVANCE_MATCH_FEATURES}
    return features | {"matched_terms": math.log1p(min(matched_term_count, 6))}


def _compute_log_ratio(numerator: float, denominator: float) -> float:
    return math.log((numerator + 1e-12) / (denominator + 1e-9))
