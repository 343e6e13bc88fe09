"""The text of a pair of adjacent sentences, as the pair encoder reads it."""

import re
from typing import NamedTuple

from ...core.eventuality import ExtractionResult
from .candidate_pairs import CandidatePair

_MAX_SENTENCE_CHARACTERS = 600  # far more than the encoder reads; bounds the cost of tokenization
_LEADING_CONNECTIVE_REMAINDER = re.compile(r"""^(["“‘'(]*)[\s,]*(?:(?:and|but)\b[\s,]*)?""", re.IGNORECASE)


class SentencePair(NamedTuple):
    """Two sentences, with normalized whitespace."""

    first: str
    second: str


def build_sentence_pair(text: str, extraction: ExtractionResult, pair: CandidatePair) -> SentencePair:
    """Return the sentences of `pair`, which indexes the `extraction` of `text`. A seed's connective is removed."""
    first, second = (extraction.sentences[extraction.eventualities[index].sentence] for index in pair[:2])
    second_text = text[slice(*second)]
    for relation in pair.explicit_relations:
        if relation.connective_span and relation.connective_span[0] >= second[0]:
            start, end = (offset - second[0] for offset in relation.connective_span)
            before, after = second_text[:start].rstrip(", "), second_text[end:].lstrip(", ")
            second_text = before.ljust(len(second_text) - len(after)) + after  # preserves the other spans
    if pair.explicit_relations:
        second_text = _LEADING_CONNECTIVE_REMAINDER.sub(r"\1", second_text)
    return SentencePair(_normalize_sentence(text[slice(*first)]), _normalize_sentence(second_text))


def _normalize_sentence(sentence: str) -> str:
    if len(sentence) > _MAX_SENTENCE_CHARACTERS:
        sentence = f"{sentence[: _MAX_SENTENCE_CHARACTERS // 2]} {sentence[-_MAX_SENTENCE_CHARACTERS // 2 :]}"
    return " ".join(sentence.encode(errors="replace").decode().replace("_", "").split())


def truncate_token_ids(first: list[int], second: list[int], max_tokens: int) -> tuple[list[int], list[int]]:
    """Return at most `max_tokens` of each of `first` and `second`. `first` keeps its end, which adjoins `second`."""
    if len(first) > max_tokens:
        first = first[: max_tokens - max_tokens // 4] + first[-(max_tokens // 4) :]
    return first, second[:max_tokens]
