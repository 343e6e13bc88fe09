"""Locates two related phrases, such as a cause and its effect, in a passage that words them in any inflection."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .question_answering.lexicon import STOP_WORDS
from .question_answering.terms import stem_word

CONTENT_WORD_SCORE = 1.0
STOP_WORD_SCORE = 0.35
EXTRA_WORD_PENALTY = 0.15  # for each word of a span that the phrase lacks
MAX_EXTRA_WORDS = 12
MIN_COVERAGE = 0.4  # the share of a phrase's score that its span must reach

type Span = tuple[int, int]

_WORD_PATTERN = re.compile(r"[^\W_]+(?:[.,]\d+)*%?")
_SENTENCE_BREAK_PATTERN = re.compile(r"""(?:[!?;]|(?<![A-Z])(?<!\b[DM][rs])(?<!\bMrs)\.)["'”’)]*\s""")
_FUNCTION_WORD_STEMS = {
    form: forms[0]
    for forms in map(str.split, ("be am is are was were been m re", "have has had", "do does did", "the a an"))
    for form in forms
}


class _Word(NamedTuple):
    stem: str
    score: float
    span: Span


class _Alignment(NamedTuple):
    score: float
    indexes: range  # of the passage's words; empty if the phrase was not found


def locate_phrases(passage: str, first_phrase: str, second_phrase: str) -> tuple[Span | None, Span | None]:
    """Return the disjoint character spans of `passage` that best match the two phrases, or None for one it lacks."""
    words = _split_words(passage)
    sentence_starts = {
        index
        for index in range(1, len(words))
        if _SENTENCE_BREAK_PATTERN.search(passage, words[index - 1].span[1], words[index].span[0])
    }
    phrases = _split_words(first_phrase), _split_words(second_phrase)

    def align_in_order(earlier: Sequence[_Word], later: Sequence[_Word]) -> list[_Alignment]:
        alignment = _align_phrase(words, earlier, sentence_starts, range(0))
        return [alignment, _align_phrase(words, later, sentence_starts, alignment.indexes)]

    options = align_in_order(*phrases), align_in_order(*phrases[::-1])[::-1]
    first, second = (
        (words[indexes[0]].span[0], words[indexes[-1]].span[1]) if indexes else None
        for _, indexes in max(options, key=lambda option: sum(alignment.score for alignment in option))
    )
    return first, second


def _split_words(text: str) -> list[_Word]:
    words = []
    for match in _WORD_PATTERN.finditer(text):
        word = match[0].lower()
        score = STOP_WORD_SCORE if word in STOP_WORDS else CONTENT_WORD_SCORE
        words.append(_Word(_FUNCTION_WORD_STEMS.get(word) or stem_word(word), score, match.span()))
    return words


def _align_phrase(
    words: Sequence[_Word], phrase: Sequence[_Word], sentence_starts: set[int], excluded: range
) -> _Alignment:
    """Return the best run of `words` for `phrase` that lies in one sentence and outside the indexes `excluded`."""
    best, stems = _Alignment(0, range(0)), [word.stem for word in phrase]
    for start in (index for index, word in enumerate(words) if word.stem in stems):
        unmatched_stems, score = stems.copy(), 0.0
        for index in range(start, min(len(words), start + len(stems) + MAX_EXTRA_WORDS)):
            if not unmatched_stems or index in excluded or (index > start and index in sentence_starts):
                break
            if words[index].stem not in unmatched_stems:
                score -= EXTRA_WORD_PENALTY
                continue
            unmatched_stems.remove(words[index].stem)
            score += words[index].score
            if score > best.score:
                best = _Alignment(score, range(start, index + 1))
    return best if best.score >= MIN_COVERAGE * sum(word.score for word in phrase) else _Alignment(0, range(0))
