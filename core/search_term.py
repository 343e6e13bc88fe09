"""A term of a full-text search for sentences."""

from collections.abc import Sequence
from typing import NamedTuple


class SearchTerm(NamedTuple):
    """Any one of `words`. Unless it `is_sufficient`, it only raises the rank of a text that has another term."""

    words: Sequence[str]
    weight: float = 1.0
    is_sufficient: bool = True
