"""Edits of a text, and the map from offsets in the edited text to offsets in the source.

A rule takes a text and returns its edits. Rules test for a substring before they search, and keep their patterns as
strings for `re` to compile on first use, so clean text pays for neither the search nor the compilation.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

SENTENCE_BREAK = "\u2029"  # ends a sentence for the parser; unlike a blank line, it lets a relation cross
PARAGRAPH_BREAK = "\n\n"


class Edit(NamedTuple):
    """The replacement of the characters from `start` to `end`."""

    start: int
    end: int
    replacement: str


class _OffsetMap(NamedTuple):
    edits: list[Edit]
    output_starts: list[int]  # the offset of each replacement in the edited text

    def locate_character(self, offset: int) -> tuple[int, int]:
        """Return the input span that produced the output character at `offset`."""
        index = bisect_right(self.output_starts, offset) - 1
        if index >= 0:
            start, end, replacement = self.edits[index]
            distance = offset - self.output_starts[index] - len(replacement)
            if distance < 0:
                return start, end
            offset = end + distance
        return offset, offset + 1


class NormalizedText:
    """A `text` that records its edits, so that its spans can be mapped to the source."""

    __slots__ = ("text", "_offset_maps")

    def __init__(self, text: str) -> None:
        self.text = text
        self._offset_maps: list[_OffsetMap] = []

    @property
    def is_edited(self) -> bool:
        """False if `text` is the source itself."""
        return bool(self._offset_maps)

    def apply_edits(self, edits: Iterable[Edit]) -> None:
        """Apply `edits`, which may be in any order. One that overlaps an earlier one in the text is ignored."""
        offset_map, pieces, position, length = _OffsetMap([], []), [], 0, 0
        for edit in sorted(edits):
            if edit.start >= position:
                length += edit.start - position
                offset_map.edits.append(edit)
                offset_map.output_starts.append(length)
                pieces += [self.text[position : edit.start], edit.replacement]
                position, length = edit.end, length + len(edit.replacement)
        self.text = "".join([*pieces, self.text[position:]])
        self._offset_maps.append(offset_map)

    def to_source_span(self, start: int, end: int) -> tuple[int, int]:
        """Return the span of the source that produced the non-empty span from `start` to `end` of `text`."""
        for offset_map in reversed(self._offset_maps):
            start, end = offset_map.locate_character(start)[0], offset_map.locate_character(end - 1)[1]
        return start, end


def contains_any(text: str, characters: str) -> bool:
    """Return True if `text` has one of the non-ASCII `characters`. On long text this is faster than a pattern."""
    return not text.isascii() and any(map(text.__contains__, characters))


def replace_matches(pattern: str, text: str, replace: Callable[[re.Match[str]], str]) -> list[Edit]:
    """Return an edit for each match of `pattern` in `text` for which `replace` returns another string."""
    return [
        Edit(*match.span(), replacement)
        for match in re.finditer(pattern, text)
        if (replacement := replace(match)) != match[0]
    ]


def delete_span(text: str, start: int, end: int) -> Edit:
    """Return the edit that deletes `text[start:end]` and the spaces before it, and joins no two words or lines."""
    while start and text[start - 1] in " \t\u00a0":
        start -= 1
    is_line_start = text[start - 1 : start] in ("", "\n")
    if text[end : end + 1] == "\n" and is_line_start:
        return Edit(start, end + 1, "")  # an empty line would end the paragraph
    if "\n" in text[start:end] and not is_line_start:
        return Edit(start, end, "\n" if text[end : end + 1] == " " else " ")
    return Edit(start, end, " " if text[end : end + 1].isalnum() else "")


def get_previous_line(text: str, line_start: int) -> str:
    """Return the stripped line before the one at `line_start` in `text`, or "" for the first line."""
    return text[text.rfind("\n", 0, line_start - 1) + 1 : line_start].strip() if line_start else ""


def ends_sentence(line: str) -> bool:
    """Return True if the stripped `line` is empty, or ends with a terminator or a colon."""
    return not line or line.rstrip("\"'”’)]").endswith((".", "!", "?", "…", ":"))
