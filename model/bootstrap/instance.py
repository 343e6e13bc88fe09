"""The classifier's input: two eventualities and their surrounding text."""

import re
from dataclasses import dataclass
from enum import IntEnum

_WORD = re.compile(r"[^\W_]+(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|[^\W_]+")


def split_words(text: str) -> list[str]:
    """Return the lowercase words of `text`. Case and punctuation would reveal where a connective was removed."""
    return _WORD.findall(text.lower().replace("’", "'"))


class PairContext(IntEnum):
    """Classes of pairs with different prior rates. All except WITHIN span two adjacent sentences."""

    WITHIN = 0  # in the same sentence
    ACROSS = 1  # neither STORY nor DATED
    STORY = 2  # two past events with the same subject
    DATED = 3  # both past, and the second has a later date


@dataclass(slots=True)
class RelationInstance:
    """The paper's (E1, E2, s), with the eventualities in text order."""

    first: list[str]
    second: list[str]
    before: list[str]  # the text before the second eventuality's clause or sentence
    after: list[str]  # the remaining text
    context: PairContext
    features: list[float]
