"""Segmentation of text into word arrays and passages, the network's unit of input.

A passage is one or more whole sentences. Rules split only at unambiguous boundaries, and the network predicts the rest.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter

import numpy as np

from .cache import StringCache
from .tokenizer import MAX_TOKEN_CHARACTERS, normalize_chunk, tokenize_chunk

MAX_SENTENCE_WORDS = 600

(
    _TERMINATOR,
    _PERIOD,
    _CLOSING_MARK,
    _OPENING_QUOTE,
    _CAPITALIZED,
    _NON_ABBREVIATION,
    _CLAUSE_PUNCTUATION,
    _LIST_MARKER,
) = (1 << bit for bit in range(8))
_FLAG_PATTERNS = {
    _TERMINATOR: re.compile(r"\.|[.?!]*[?!]\.*"),
    _PERIOD: re.compile(r"\."),
    _CLOSING_MARK: re.compile(r"[”')\]]"),
    _OPENING_QUOTE: re.compile(r"[“‘]"),
    _CAPITALIZED: re.compile(r"[A-Z][a-z]*"),
    _NON_ABBREVIATION: re.compile(
        r"[a-z]{4,}|it|me|us|up|on|in|to|do|go|so|is|be|you|him|her|out|too|now|all|one|day|way"
    ),
    _CLAUSE_PUNCTUATION: re.compile(r"[;:]|\.\.+"),
    _LIST_MARKER: re.compile(r"\d\d?|\[|[a-z]"),  # a list item or citation marker
}
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])
_MIN_WRAP_WIDTH = 40


def _tokenize_and_normalize(chunk: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    words = tokenize_chunk(chunk)
    return tuple(words), tuple(normalize_chunk(words))


def _compute_flags(form: str) -> int:
    is_word = len(form) > 2 and form.isalpha()
    flags = (_CAPITALIZED, _NON_ABBREVIATION) if is_word else _FLAG_PATTERNS
    return sum([flag for flag in flags if _FLAG_PATTERNS[flag].fullmatch(form)])


_chunk_cache = StringCache(_tokenize_and_normalize)
_flag_cache = StringCache(_compute_flags)


@dataclass(slots=True)
class WordArrays:
    """The words of a text as parallel arrays. `starts` and `ends` are character offsets."""

    normalized_forms: list[str]  # distinct values
    type_ids: np.ndarray  # per word, an index into `normalized_forms`
    starts: np.ndarray
    ends: np.ndarray
    line_numbers: np.ndarray  # per word

    @classmethod
    def from_offsets(
        cls, to_code_points: np.ndarray, normalized_forms: Sequence[str], starts: np.ndarray, ends: np.ndarray
    ) -> WordArrays:
        """Build the arrays for `normalized_forms`, located at `starts` and `ends` in the text `code_points`."""
        ids_by_form = {form: i for i, form in enumerate(dict.fromkeys(normalized_forms))}
        type_ids = np.fromiter(map(ids_by_form.__getitem__, normalized_forms), np.int64, len(normalized_forms))
        is_bare_carriage_return = (to_code_points == ord("\r")) & np.append(to_code_points[1:] != ord("\n"), True)
        line_ends = np.flatnonzero((to_code_points == ord("\n")) | is_bare_carriage_return | (to_code_points == 0x2028))
        paragraph_marks = np.flatnonzero(to_code_points == 0x2029)
        line_numbers = np.searchsorted(line_ends, starts) + 2 * np.searchsorted(paragraph_marks, starts)
        return cls(list(ids_by_form), type_ids, starts, ends, line_numbers)

    def match_normalized_form(self, form: str) -> np.ndarray:
        """Return a mask of the words whose normalized form is `form`."""
        return self.type_ids == (self.normalized_forms.index(form) if form in self.normalized_forms else -1)


def to_code_points(text: str) -> np.ndarray:
    """Return the Unicode code points of `text`, lone surrogates included."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def tokenize_text(text: str) -> tuple[list[str], WordArrays]:
    """Return the word forms of `text`, which cover every non-space character, and their arrays."""
    chunks = list(map(_chunk_cache.__getitem__, text.split()))
    forms = list(chain.from_iterable(map(itemgetter(0), chunks)))
    normalized_forms = list(chain.from_iterable(map(itemgetter(1), chunks)))
    codes = to_code_points(text)
    non_space_offsets = np.flatnonzero(~_IS_SPACE.take(codes, mode="clip"))
    lengths = np.fromiter(map(len, forms), np.int64, len(forms))
    cumulative_lengths = lengths.cumsum()
    return forms, WordArrays.from_offsets(
        codes,
        normalized_forms,
        non_space_offsets[cumulative_lengths - lengths],
        non_space_offsets[cumulative_lengths - 1] + 1,
    )


def remove_hidden_words(words: WordArrays, is_hidden: np.ndarray) -> tuple[WordArrays, np.ndarray]:
    """Return `words` without those marked `is_hidden`, and for each original word the index of its host.

    A visible word is its own host, and its span is extended over the adjacent hidden words.
    """
    visible = np.flatnonzero(~is_hidden)
    chunk_ids = np.cumsum(words.starts != np.append(-1, words.ends[:-1]))
    previous = np.cumsum(~is_hidden) - 1
    host_indexes = np.where((previous >= 0) & (chunk_ids[visible[previous]] == chunk_ids), previous, previous + 1)
    group_starts = np.searchsorted(host_indexes, np.arange(len(visible) + 1))
    starts, ends = words.starts[group_starts[:-1]], words.ends[group_starts[1:] - 1]
    return WordArrays(
        words.normalized_forms, words.type_ids[visible], starts, ends, words.line_numbers[visible]
    ), host_indexes


def find_passages(words: WordArrays) -> tuple[np.ndarray, np.ndarray]:
    """Return two masks over `words`: where a passage starts, and where a line break suggests a sentence start."""
    flags = np.array([_flag_cache[form] for form in words.normalized_forms], np.uint8)[words.type_ids]
    line_gaps = np.diff(words.line_numbers, prepend=-2)
    starts_paragraph = line_gaps > 1
    follows_space = words.starts != np.roll(words.ends, 1)

    def has_flag(flag: int) -> np.ndarray:
        return flags & flag > 0

    def follows(condition: np.ndarray) -> np.ndarray:
        return np.roll(condition, 1) & ~starts_paragraph

    is_sentence_opening = has_flag(_CAPITALIZED) | has_flag(_OPENING_QUOTE) & np.roll(
        has_flag(_CAPITALIZED) & ~starts_paragraph, -1
    )
    follows_sentence_end = follows(has_flag(_TERMINATOR) & follows(has_flag(_NON_ABBREVIATION))) | follows(
        has_flag(_CLOSING_MARK) & follows(has_flag(_PERIOD))
    )
    is_oversized = find_oversized_words(words)
    starts_passage = (
        starts_paragraph
        | is_oversized
        | follows(is_oversized)
        | follows_space & follows_sentence_end & is_sentence_opening
    )
    follows_short_line, line_break_hints = _find_early_line_breaks(words, line_gaps)
    is_likely_boundary = follows(has_flag(_TERMINATOR) & ~follows(has_flag(_LIST_MARKER))) & ~(
        has_flag(_TERMINATOR | _CLOSING_MARK) | words.match_normalized_form("[")
    )
    is_likely_boundary |= follows(has_flag(_CLOSING_MARK) & follows(has_flag(_TERMINATOR))) & has_flag(_OPENING_QUOTE)
    # Longer passages are split on weaker evidence.
    for max_length, candidates in (
        (64, follows_space & is_likely_boundary),
        (128, follows_short_line),
        (MAX_SENTENCE_WORDS, is_likely_boundary | follows(has_flag(_CLAUSE_PUNCTUATION))),
    ):
        lengths = np.diff(np.flatnonzero(starts_passage), append=len(starts_passage))
        starts_passage |= candidates & np.repeat(lengths > max_length, lengths)
    return starts_passage, line_break_hints


def find_oversized_words(words: WordArrays) -> np.ndarray:
    """Return a mask of the `words` that are longer than MAX_TOKEN_CHARACTERS."""
    return words.ends - words.starts > MAX_TOKEN_CHARACTERS


def _find_early_line_breaks(words: WordArrays, line_gaps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mark the words that would fit on the previous line: at the paragraph's width, and at _MIN_WRAP_WIDTH or more."""
    line_starts = np.flatnonzero(line_gaps)
    widths = words.ends[np.append(line_starts[1:], 0) - 1] - words.starts[line_starts]
    starts_paragraph = line_gaps[line_starts] > 1
    paragraph_ids = starts_paragraph.cumsum() - 1
    max_widths = np.maximum.reduceat(widths, np.flatnonzero(starts_paragraph))[paragraph_ids]
    required_widths = np.roll(widths, 1) + (words.ends - words.starts)[line_starts]
    by_paragraph_width, by_min_width = np.zeros((2, len(line_gaps)), bool)
    for mask, width in ((by_paragraph_width, max_widths), (by_min_width, np.maximum(max_widths, _MIN_WRAP_WIDTH))):
        fits = ~starts_paragraph & (required_widths < 0.75 * width)
        # A paragraph with many short lines is not hard-wrapped, so each of its line breaks counts.
        unwrapped = np.bincount(paragraph_ids, fits) > 0.4 * np.bincount(paragraph_ids)
        mask[line_starts] = fits | ~starts_paragraph & unwrapped[paragraph_ids]
    return by_paragraph_width, by_min_width
