"""Answers a question from retrieved sentences: finds candidates, ranks them, and groups those that say the same."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from .candidates import AnswerCandidate, TopicMention
from .citations import Passage, cite_answers
from .confidence import ScoredAnswer, score_answers
from .cues import CueType
from .locations import AnswerLocation
from .mentions import MentionSearch, find_mentions
from .passages import RetrievedSentence
from .polarity import has_negation
from .question import Intent, Question
from .ranking import SpanReader, apply_reader, compute_distribution, smooth_distribution
from .terms import get_canonical_term, list_terms
from .topic import WeightedTopic

MAX_CONFIDENCE = 0.97
MIN_RELEVANCE = 0.15  # of the best answer; below it, there is none
MAX_CONTRADICTION_LEAD = 3  # in logits: a contradiction that matches so much better leaves no answer
MIN_UNREAD_CONFIDENCE = 0.8  # an answer this confident is not worth the reader's time
MIN_CAUSE_COVERAGE = 0.6  # of the proposed cause, for WHETHER

type AnswerMethod = Literal["edge", "generalized", "passage"]


@dataclass(slots=True)
class FoundAnswer:
    """An answer with its passages, the best first. `is_hedged` is true if each states it only as a possibility."""

    text: str
    method: AnswerMethod
    confidence: float
    is_hedged: bool
    passages: list[Passage]

    @property
    def document_count(self) -> int:
        """The number of documents among the passages."""
        return len({passage[0].document for passage in self.passages})


@dataclass(slots=True)
class AnswerSearch:
    """The answers for `intent`, by descending confidence, or the `reason` why there is none."""

    intent: Intent
    answers: list[FoundAnswer] = field(default_factory=list)
    reason: str | None = None
    denials: list[Passage] = field(default_factory=list)  # for WHETHER: passages that deny the proposed cause


def find_answers(
    question: Question,
    sentences: Sequence[RetrievedSentence],
    reader: SpanReader | None = None,
    paraphrases: Sequence[tuple[str, float]] = (),
) -> AnswerSearch:
    """Answer `question` from `sentences`, with `reader` if it is given. `paraphrases` is as for `find_mentions`."""
    if not question.terms:
        return AnswerSearch(question.intent, reason="The question names no topic.")
    mentions, contradictions, locations = found = find_mentions(question, sentences, paraphrases)
    if question.intent is Intent.WHETHER:
        return _verify_cause(question, sentences, found)
    if contradictions and (
        not mentions or contradictions[0].match.score > mentions[0].match.score + MAX_CONTRADICTION_LEAD
    ):
        reason = f'The passages that match "{question.topic}" state its negation or its opposite.'
        return AnswerSearch(question.intent, reason=reason)
    if not mentions:
        return AnswerSearch(question.intent, reason=f'No passage mentions "{question.topic}".')
    if question.is_bare and not _has_direct_edge(mentions, 1) and _has_direct_edge(mentions, -1):
        return find_answers(replace(question, intent=Intent.EFFECTS, is_bare=False), sentences, None, paraphrases)
    scored = score_candidates(question, found.list_candidates(), reader)
    if not scored or scored[0].relevance < MIN_RELEVANCE:
        reason = f'Passages mention "{question.topic}", but none of them answers the question.'
        return AnswerSearch(question.intent, reason=reason)
    return AnswerSearch(question.intent, _group_answers(scored, locations))


def score_candidates(
    question: Question, candidates: Sequence[AnswerCandidate], reader: SpanReader | None
) -> list[ScoredAnswer]:
    """Return the best of `candidates`. `reader` is run only if it may change the answer to `question`."""
    if not candidates:
        return []
    distribution = compute_distribution(candidates)
    scored = score_answers(smooth_distribution(distribution), None)
    if reader and scored[0].confidence < MIN_UNREAD_CONFIDENCE:
        reader_question = f"What caused {question.topic}?" if question.is_bare else question.text
        distribution, margin = apply_reader(distribution, reader_question, reader)
        scored = score_answers(smooth_distribution(distribution), margin)
    return scored


def _has_direct_edge(mentions: Iterable[TopicMention], sign: int) -> bool:
    return any(edge.sign == sign for mention in mentions for edge in mention.edges)


def _verify_cause(question: Question, sentences: Sequence[RetrievedSentence], found: MentionSearch) -> AnswerSearch:
    """Return the stated causes of the topic that match `question.proposed_cause`, and the passages that deny it."""
    mentions, contradictions, locations = found
    cause = WeightedTopic(question.proposed_cause, sentences)

    def mentions_cause(text: str) -> bool:
        return cause.compute_coverage(cause.match_terms(list_terms(text))) >= MIN_CAUSE_COVERAGE

    candidates = [
        candidate
        for mention in mentions
        for candidate in mention.iter_candidates(min_likely_score=-math.inf)
        if candidate.is_stated
        and mentions_cause(candidate.text)
        and has_negation(candidate.text) == has_negation(cause.text)
    ]
    search = AnswerSearch(question.intent, _group_answers(score_candidates(question, candidates, None), locations))
    affirming = {candidate.sentence for candidate in candidates}
    for sentence in (mention.sentence for mention in mentions + contradictions):
        is_denial = any(cue.is_denied and cue.type is not CueType.DENIAL for cue in sentence.cues)
        if is_denial and sentence not in affirming and mentions_cause(sentence.source.text):
            search.denials.append((sentence.source,))
    if not search.answers:
        statement = f'that "{question.proposed_cause}" causes "{question.topic}"'
        search.reason = f"A passage denies {statement}." if search.denials else f"No passage states {statement}."
    return search


def _group_answers(scored: Sequence[ScoredAnswer], locations: Sequence[AnswerLocation]) -> list[FoundAnswer]:
    groups: dict[tuple[bool, frozenset[str]], FoundAnswer] = {}
    for candidate, confidence, passage in cite_answers(scored, locations):
        key = has_negation(candidate.text), frozenset(map(get_canonical_term, list_terms(candidate.text)))
        is_hedged = bool(candidate.edge and candidate.edge.is_hedged)
        if key not in groups:
            groups[key] = FoundAnswer(candidate.text, _get_method(candidate), confidence, is_hedged, [passage])
        elif passage not in (group := groups[key]).passages:
            if all(other[0].document != passage[0].document for other in group.passages):
                group.confidence += (MAX_CONFIDENCE - group.confidence) * confidence / 2
            group.is_hedged &= is_hedged
            group.passages.append(passage)
    return sorted(groups.values(), key=lambda answer: -answer.confidence)


def _get_method(candidate: AnswerCandidate) -> AnswerMethod:
    if candidate.edge is None:
        return "passage"
    return "edge" if candidate.mention.match.topic.similarity == 1 else "generalized"
