"""Chooses which scored answers to return, and the passage that each cites."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .candidates import AnswerCandidate
from .confidence import ScoredAnswer
from .locations import AnswerLocation
from .passages import RetrievedSentence

MAX_PASSAGE_LENGTH = 600  # in characters, for two sentences
MIN_LIKELY_CONFIDENCE = 0.2
MIN_SAME_SENTENCE_RATIO = 0.7  # of the confidence of the best answer that cites a sentence, for another from it
MIN_UNPADDED_CONFIDENCE = 0.6  # a stated answer this confident cites no sentence that its topic does not need
LOCATION_TEMPERATURE = 1.5
MIN_FALLBACK_PROBABILITY = 0.01  # that a passage has the answer, for it to follow the likely answers
MIN_CONFIDENCE = 0.001

type Passage = tuple[RetrievedSentence, ...]  # one sentence, or two adjacent ones


class CitedAnswer(NamedTuple):
    """A candidate, its confidence and its passage."""

    candidate: AnswerCandidate
    confidence: float
    passage: Passage


def cite_answers(scored: Sequence[ScoredAnswer], locations: Sequence[AnswerLocation]) -> Iterator[CitedAnswer]:
    """Yield the first and the likely ones of `scored`, and then fallbacks in case those are wrong.

    Each fallback cites the passage that adds the most probability of having the answer, according to `locations`.
    """
    uncited = _compute_sentence_probabilities(locations)
    citing_confidences: dict[RetrievedSentence, float] = {}
    confidence = 1.0

    def cite_passage(candidate: AnswerCandidate, passage: Passage) -> CitedAnswer:
        for sentence in passage:
            citing_confidences.setdefault(sentence, confidence)
            uncited[sentence] = 0
        return CitedAnswer(candidate, confidence, passage)

    for answer in scored:
        candidate = answer.candidate
        if citing_confidences and answer.confidence < MIN_LIKELY_CONFIDENCE:
            break
        if answer.confidence >= MIN_SAME_SENTENCE_RATIO * citing_confidences.get(candidate.sentence.source, 0):
            confidence = max(answer.confidence, MIN_CONFIDENCE)
            is_padded = not candidate.is_stated or confidence < MIN_UNPADDED_CONFIDENCE
            yield cite_passage(candidate, _select_passage(candidate, uncited, is_padded))
    while fallbacks := [answer for answer in scored if answer.candidate.sentence.source not in citing_confidences]:
        passages = [_select_passage(answer.candidate, uncited, is_padded=True) for answer in fallbacks]
        gains = [sum(uncited[sentence] for sentence in passage) for passage in passages]
        best = gains.index(max(gains))
        if gains[best] < MIN_FALLBACK_PROBABILITY:
            break
        confidence = max(min(confidence, fallbacks[best].confidence), MIN_CONFIDENCE)
        yield cite_passage(fallbacks[best].candidate, passages[best])


def _compute_sentence_probabilities(locations: Sequence[AnswerLocation]) -> dict[RetrievedSentence, float]:
    masses = [math.exp((location.score - locations[0].score) / LOCATION_TEMPERATURE) for location in locations]
    probabilities, total = defaultdict(float), sum(masses)
    for location, mass in zip(locations, masses, strict=True):
        probabilities[location.sentence] += mass / total
    return probabilities


def _select_passage(
    candidate: AnswerCandidate, probabilities: Mapping[RetrievedSentence, float], is_padded: bool
) -> Passage:
    """Return the answer's sentence, with the neighbor that has the topic or, if `is_padded`, the more probable one."""
    sentence, mention = candidate.sentence.source, candidate.mention
    distance, topic = mention.distances[candidate.sentence], mention.match.topic
    missing_terms = topic.weights.keys() - topic.credits[sentence].keys()
    if distance:
        neighbors = [sentence.previous if distance > 0 else sentence.next]
    elif sentence.previous and not missing_terms.isdisjoint(sentence.previous.terms):
        neighbors = [sentence.previous, sentence.next] if is_padded else [sentence.previous]
    else:
        neighbors = [sentence.next, sentence.previous] if is_padded else []
    fitting = (each for each in neighbors if each and len(each.text) + len(sentence.text) < MAX_PASSAGE_LENGTH)
    if (neighbor := max(fitting, key=probabilities.__getitem__, default=None)) is None:
        return (sentence,)
    return (neighbor, sentence) if neighbor is sentence.previous else (sentence, neighbor)
