"""Turns candidates into a probability distribution, with an extractive reader if there is one, and selects answers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from .candidates import AnswerCandidate, TopicMention
from .segments import MAX_ANSWER_WORDS, SegmentedSentence
from .weights import compute_score

if TYPE_CHECKING:
    from ..encoders.pretrained import SpanScores

LOCATION_SHARE = 0.2
MAX_READER_WORDS = 70  # the reader's cost is linear in them
MAX_READER_SPANS = 12
MAX_COMPARED_CANDIDATES = 150
# The reader's logits are added to the ranker's scores with these factors.
READER_FACTOR, RANKER_FACTOR = 0.8, 0.7
READER_SHARE = 0.9  # of the probability of the sentences that it reads


class SpanReader(Protocol):
    """What `ExtractiveReader` provides."""

    def score_spans(self, question: str, words: Sequence[str]) -> SpanScores | None:
        """Return the logits of the context `words` for `question`, or None if they are too long."""
        ...


class SelectedAnswer(NamedTuple):
    """A candidate, and its expected token F1 against the true answer under the distribution."""

    candidate: AnswerCandidate
    expected_f1: float


type Distribution = dict[AnswerCandidate, float]


def compute_distribution(candidates: Sequence[AnswerCandidate]) -> Distribution:
    """Return the ranker's probability of each of `candidates`, of which there must be at least one."""
    return _apply_softmax({candidate: compute_score("span", candidate.features) for candidate in candidates})


def smooth_distribution(distribution: Distribution) -> Distribution:
    """Return `distribution` with `LOCATION_SHARE` of its mass moved between sentences, by their location scores alone.

    The span ranker and the reader are sharper, and leave too little for the right sentence when they are wrong.
    """
    masses: dict[tuple[TopicMention, SegmentedSentence], float] = defaultdict(float)
    for candidate, probability in distribution.items():
        masses[candidate.mention, candidate.sentence] += probability
    priors = _apply_softmax({(mention, sentence): mention.location_scores[sentence] for mention, sentence in masses})
    factors = {key: 1 - LOCATION_SHARE + LOCATION_SHARE * priors[key] / masses[key] for key in masses}
    return {each: probability * factors[each.mention, each.sentence] for each, probability in distribution.items()}


def apply_reader(distribution: Distribution, question: str, reader: SpanReader) -> tuple[Distribution, float | None]:
    """Return `distribution` as updated by one pass of `reader` over its most probable sentences.

    Also return the logit margin of the reader's best span over no answer, or None if the reader gave no span.
    """
    mentions = _select_context(distribution)
    words, word_indexes = [], {}
    for sentence in mentions:
        word_indexes[sentence] = indexes = _index_whitespace_words(sentence, len(words))
        words += sentence.get_text(0, sentence.word_count).split()[: indexes[-1] + 1 - indexes[0]]
        if len(words) <= indexes[-1]:
            return distribution, None
    scores = reader.score_spans(question, words)
    if scores is None:
        return distribution, None
    candidates = [candidate for candidate in distribution if candidate.sentence in mentions]
    known_spans = {(candidate.sentence, candidate.start, candidate.stop) for candidate in candidates}
    for sentence, start, stop in _list_best_spans(scores, word_indexes):
        if (span := sentence.trim_span(start, stop)) and (sentence, *span) not in known_spans:
            known_spans.add((sentence, *span))
            candidates += filter(None, [mentions[sentence].build_candidate(sentence, *span)])

    def get_logit(candidate: AnswerCandidate) -> float:
        indexes = word_indexes[candidate.sentence]
        cue = candidate.sentence.find_cue_before(candidate.start)
        first_word = cue.start if cue else candidate.start  # the reader often starts at "because"
        start_logit = scores.starts[indexes[first_word] : indexes[candidate.start] + 1].max()
        return float(start_logit + scores.ends[indexes[candidate.stop - 1]])

    logits = {candidate: get_logit(candidate) for candidate in candidates}
    if not logits:
        return distribution, None
    combined = _apply_softmax(
        {
            each: READER_FACTOR * logit + RANKER_FACTOR * compute_score("span", each.features)
            for each, logit in logits.items()
        }
    )
    read_mass = sum(distribution.get(candidate, 0.0) for candidate in combined)
    updated = distribution | {
        candidate: (1 - READER_SHARE) * distribution.get(candidate, 0.0) + READER_SHARE * read_mass * probability
        for candidate, probability in combined.items()
    }
    return updated, max(logits.values()) - scores.no_answer


def select_answers(distribution: Distribution) -> Iterator[SelectedAnswer]:
    """Yield candidates that do not overlap, by descending expected F1 (minimum Bayes risk decoding)."""
    by_sentence: dict[SegmentedSentence, list[AnswerCandidate]] = defaultdict(list)
    for candidate in sorted(distribution, key=distribution.__getitem__, reverse=True)[:MAX_COMPARED_CANDIDATES]:
        by_sentence[candidate.sentence].append(candidate)
    ranked = []
    for candidates in by_sentence.values():
        starts, stops = np.array([(candidate.start, candidate.stop) for candidate in candidates]).T
        overlaps = np.maximum(np.minimum.outer(stops, stops) - np.maximum.outer(starts, starts), 0)
        f1_scores = 2 * overlaps / np.add.outer(stops - starts, stops - starts)
        expected = f1_scores @ np.array([distribution[candidate] for candidate in candidates])
        is_available = np.ones(len(candidates), bool)
        while is_available.any():
            best = int(np.argmax(np.where(is_available, expected.round(9), -1)))
            ranked.append(SelectedAnswer(candidates[best], float(expected[best])))
            is_available &= overlaps[best] == 0
            expected = f1_scores @ (is_available * np.array([distribution[candidate] for candidate in candidates]))
    yield from sorted(ranked, key=lambda answer: -answer.expected_f1)


def _apply_softmax[Key](scores: dict[Key, float]) -> dict[Key, float]:
    values = np.fromiter(scores.values(), float)
    exponentials = np.exp(values - values.max())
    return dict(zip(scores, (exponentials / exponentials.sum()).tolist(), strict=True))


def _select_context(distribution: Distribution) -> dict[SegmentedSentence, TopicMention]:
    """Return the sentences for the reader, in reading order, each with the mention that it most probably answers."""
    masses: dict[tuple[TopicMention, SegmentedSentence], float] = defaultdict(float)
    for candidate, probability in distribution.items():
        masses[candidate.mention, candidate.sentence] += probability
    context: dict[SegmentedSentence, TopicMention] = {}
    for mention, sentence in sorted(masses, key=masses.__getitem__, reverse=True):
        extended = {mention.sentence: mention, sentence: mention} | context
        if not context or sum(len(each.source.text.split()) for each in extended) <= MAX_READER_WORDS:
            context |= extended
    documents = list(dict.fromkeys(sentence.source.document for sentence in context))
    return dict(
        sorted(context.items(), key=lambda item: (documents.index(item[0].source.document), item[0].source.start))
    )


def _index_whitespace_words(sentence: SegmentedSentence, first_index: int) -> list[int]:
    """Return, for each word of `sentence`, the index of the whitespace-separated word that contains it."""
    is_spaced = (start > end for start, end in zip(sentence.starts[1:], sentence.ends, strict=False))
    return list(accumulate(is_spaced, initial=first_index))


def _list_best_spans(
    scores: SpanScores, word_indexes: Mapping[SegmentedSentence, list[int]]
) -> list[tuple[SegmentedSentence, int, int]]:
    spans = []
    for sentence, indexes in word_indexes.items():
        first, stop = indexes[0], indexes[-1] + 1
        logits = np.add.outer(scores.starts[first:stop], scores.ends[first:stop])
        starts, ends = np.nonzero(np.tril(np.triu(np.ones_like(logits, bool)), MAX_ANSWER_WORDS))
        for best in np.argsort(-logits[starts, ends], kind="stable")[:MAX_READER_SPANS]:
            span = np.searchsorted(indexes, [first + starts[best], first + ends[best] + 1]).tolist()
            spans.append((float(logits[starts[best], ends[best]]), sentence, *span))
    return [span[1:] for span in sorted(spans, key=lambda span: -span[0])[:MAX_READER_SPANS]]
