"""The `where` filter on documents.

A document's fields are encoded as terms: strings that sort by field, then by type, then by value. A condition is a set
of ranges of terms, so Python and Cypher evaluate it by the same string comparisons.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Self

from .errors import InputError
from .metadata import MetadataValue

SOURCE_FIELD = "source"

_CONDITION = re.compile(r"\s*(.+?)\s*(>=|<=|=)(.*)", re.DOTALL)
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d{1,2})?", re.ASCII)  # "007" is text
_YEAR = re.compile(r"\d{4}")
_TIMESTAMP = re.compile(r"\d{4}-\d\d(-\d\d([T ].+)?)?", re.ASCII)
_EXPONENT_BIAS = 50_000
_DIGIT_COMPLEMENTS = str.maketrans("0123456789", "9876543210")
_UPPER_BOUND = "~"  # sorts after every character of an encoded value

type TermRange = tuple[str, str]  # inclusive


@dataclass(frozen=True, slots=True)
class DocumentFilter:
    """A conjunction of conditions on a document's metadata and source. It is false in a boolean context if empty."""

    conditions: tuple[tuple[TermRange, ...], ...] = ()  # each is met by a term in any one of its ranges

    @classmethod
    def parse(cls, conditions: Iterable[str]) -> Self:
        """Parse `conditions`, each FIELD=VALUE, FIELD>=VALUE or FIELD<=VALUE. Raise `InputError` for another form."""
        return cls(tuple(tuple(_parse_condition(condition)) for condition in conditions))

    def __bool__(self) -> bool:
        return bool(self.conditions)

    def matches(self, source: str, metadata: Mapping[str, MetadataValue]) -> bool:
        """Return True if a document of `source` with `metadata` meets every condition."""
        terms = encode_terms(source, metadata)
        return all(any(low <= term <= high for low, high in ranges for term in terms) for ranges in self.conditions)


NO_FILTER = DocumentFilter()


def encode_terms(source: str, metadata: Mapping[str, MetadataValue]) -> list[str]:
    """Return the terms of a document of `source` with `metadata`. A number or a date in a string counts as one."""
    terms = []
    for field, value in [(SOURCE_FIELD, source), *metadata.items()]:
        prefix, text = _encode_text(field), str(value).lower() if isinstance(value, bool) else str(value).strip()
        if not isinstance(value, str | bool) or _NUMBER.fullmatch(text):
            terms.append(f"{prefix}:n{_encode_number(text)}")
        elif timestamp := _normalize_timestamp(text):
            terms.append(f"{prefix}:d{timestamp}")
        else:
            terms.append(f"{prefix}:s{_encode_text(text)}")
    return terms


def _parse_condition(condition: str) -> Iterator[TermRange]:
    match = _CONDITION.fullmatch(condition)
    if not match or match[1].rstrip().endswith(("!", "<", ">")) or not match[3].strip() or match[3].startswith("="):
        raise InputError(f"{condition[:100]!r} is not FIELD=VALUE, FIELD>=VALUE or FIELD<=VALUE.")
    field, operator, value = match.groups()
    for type_code, low, high in _encode_bounds(value):
        prefix = f"{_encode_text(field)}:{type_code}"
        yield prefix + ("" if operator == "<=" else low), prefix + (_UPPER_BOUND if operator == ">=" else high)


def _encode_bounds(value: str) -> Iterator[tuple[str, str, str]]:
    """Yield each type that `value` can have, with the lowest and the highest encoded value that it denotes."""
    trimmed = value.strip()
    if is_number := _NUMBER.fullmatch(trimmed):
        yield "n", _encode_number(trimmed), _encode_number(trimmed)
    if is_number and _YEAR.fullmatch(trimmed):
        yield "d", trimmed, trimmed + _UPPER_BOUND
    elif timestamp := _normalize_timestamp(trimmed):
        is_period = len(trimmed) <= len("YYYY-MM-DD")  # a month or a day includes all of its timestamps
        yield ("d", trimmed, trimmed + _UPPER_BOUND) if is_period else ("d", timestamp, timestamp)
    elif not is_number:
        yield "s", _encode_text(trimmed), _encode_text(trimmed)


def _encode_text(text: str) -> str:
    return text.strip().encode(errors="replace").hex()


def _encode_number(text: str) -> str:
    """Return a string that sorts as the number `text` does: its sign, its biased exponent and its digits."""
    number = Decimal(text)
    if not number:
        return "1"
    magnitude = f"{number.adjusted() + _EXPONENT_BIAS:05}{''.join(map(str, number.as_tuple().digits)).rstrip('0')}"
    return f"2{magnitude}" if number > 0 else f"0{magnitude.translate(_DIGIT_COMPLEMENTS)}z"


def _normalize_timestamp(text: str) -> str | None:
    """Return the ISO month, date or timestamp `text` in UTC, which is also the default zone, or None for other text."""
    if not _TIMESTAMP.fullmatch(text):
        return None
    try:
        timestamp = datetime.fromisoformat(f"{text}-01" if len(text) == len("YYYY-MM") else text)
        timestamp = timestamp.astimezone(UTC).replace(tzinfo=None) if timestamp.tzinfo else timestamp
    except ValueError, OverflowError:
        return None
    return timestamp.isoformat(timespec="microseconds")
