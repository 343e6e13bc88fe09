"""Finds sentence boundaries that no discourse relation crosses, where a text can be split without losing one."""

import re
from functools import cache

_BOUNDARY = re.compile(r"(?:[a-z]{3}|\b[a-z]{2}|[\d)])[.!?][\"'”’)]*\s+(?=[\"“‘]?[A-Z])")
_MAX_SENTENCE_CHARACTERS = 2000


def find_last_boundary(text: str, start: int, end: int) -> int | None:
    """Return the offset of the last sentence in `text[start:end]` that does not refer to the one before it, if any."""
    offsets = [boundary.end() for boundary in _BOUNDARY.finditer(text, start, end)]
    opening, anywhere = _compile_link_patterns()
    independent_offsets = (offset for offset in reversed(offsets) if not opening.match(text, offset))
    fallback = None
    for offset in independent_offsets:
        next_boundary = _BOUNDARY.search(text, offset, offset + _MAX_SENTENCE_CHARACTERS)
        if next_boundary and not anywhere.search(text, offset, next_boundary.end()):
            return offset
        fallback = fallback or offset
    return fallback


def find_first_boundary(text: str, is_sentence_start: bool) -> int:
    """Return the offset of the first sentence in `text` that does not open with a link, or the length of `text`.

    `is_sentence_start` says whether a sentence starts at offset 0.
    """
    offsets = [0] * is_sentence_start + [boundary.end() for boundary in _BOUNDARY.finditer(text)]
    return next((offset for offset in offsets if not _compile_link_patterns()[0].match(text, offset)), len(text))


def may_refer_back(sentence: str) -> bool:
    """Return True if `sentence` has a connective or an anaphor that may link it to the previous sentence."""
    opening, anywhere = _compile_link_patterns()
    return bool(opening.match(sentence) or anywhere.search(sentence))


@cache
def _compile_link_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Return the patterns of a link at the start of a sentence, and of a possible link anywhere in one."""
    from ...model.extraction.connectives import ADVERBIALS, COORDINATORS, SUBORDINATORS  # slow to import

    adverbials, coordinators, subordinators = (
        "|".join(r"\s*".join(map(re.escape, phrase)) for phrase in table)
        for table in (ADVERBIALS, COORDINATORS, SUBORDINATORS)
    )
    opening = rf"\W*(?:{adverbials}|{coordinators}|this|that|which|(?:{subordinators})\b[^,.!?]*[.!?])(?!\w)"
    anywhere = rf"\b(?:{adverbials}|this|these|those|it|why|reason|cause|result|consequence)(?!\w)"
    return re.compile(opening, re.IGNORECASE), re.compile(anywhere, re.IGNORECASE)
