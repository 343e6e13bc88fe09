"""Splits long documents into parts, and maps an offset in a part to its input line."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...core.document import Document, Skip
from ...core.eventuality import ExtractionResult
from .sentence_boundaries import find_last_boundary

MAX_PART_CHARACTERS = 100_000

# Each matches up to the last boundary of its type.
_PARAGRAPH_BOUNDARY = re.compile(r".*\n[^\S\n]*\n", re.DOTALL)
_FALLBACK_BOUNDARIES = [re.compile(f".*{boundary}", re.DOTALL) for boundary in (r"[.!?]\s", r"\n", r"\s")]
_SUPERSCRIPTS = str.maketrans("0123456789-–−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺")
_NUMERIC_TEXT = re.compile(r"[-–−+]?\d[\d,–−\- ]*")


@dataclass(slots=True)
class MarkupDocument(Document):
    """Text extracted from markup, whose line breaks do not correspond to those of the input."""

    paragraphs: list[tuple[int, int]] = field(default_factory=list)  # (offset in `text`, input line)


def split_into_parts(
    id: str | None, chunks: Iterable[str], line: int = 1, spans_lines: bool = False
) -> Iterator[Document]:
    """Yield the concatenation of `chunks` as the parts of the document `id`, which starts at the input line `line`.

    `spans_lines` says whether a line break in the text is also one in the input.
    """
    text, offset = "", 0
    for chunk in chunks:
        text += chunk
        start = 0
        while len(text) - start > MAX_PART_CHARACTERS:
            end = _find_part_end(text, start)
            yield Document(id, text[start:end], line, offset, last=False, spans_lines=spans_lines)
            line += spans_lines and text.count("\n", start, end)
            offset += end - start
            start = end
        text = text[start:]
    yield Document(id, text, line, offset, spans_lines=spans_lines)


def _find_part_end(text: str, start: int) -> int:
    min_end, max_end = start + MAX_PART_CHARACTERS // 4, start + MAX_PART_CHARACTERS
    if match := _PARAGRAPH_BOUNDARY.match(text, min_end, max_end):
        return match.end()
    if end := find_last_boundary(text, min_end, max_end):
        return end
    matches = (boundary.match(text, min_end, max_end) for boundary in _FALLBACK_BOUNDARIES)
    return next((match.end() for match in matches if match), max_end)


def convert_to_superscript(text: str) -> str | None:
    """Return the number or list of numbers `text` in superscript characters, or None for any other text."""
    return text.translate(_SUPERSCRIPTS) if _NUMERIC_TEXT.fullmatch(text) else None


def join_paragraphs(paragraphs: Iterable[tuple[int, str]]) -> Iterator[Document]:
    """Yield the parts of the one document that consists of `paragraphs`, which are (input line, text) pairs."""
    part = MarkupDocument(None, "")
    for line, paragraph in paragraphs:
        for segment in split_into_parts(None, [paragraph, "\n\n"]):
            if part.text and len(part.text) + len(segment.text) > MAX_PART_CHARACTERS:
                part.last = False
                yield part
                part = MarkupDocument(None, "", line, part.offset + len(part.text))
            part.paragraphs.append((len(part.text), line))
            part.text += segment.text
    yield part


def get_input_line(document: Document, offset: int) -> int:
    """Return the input line of the character at `offset` in `document.text`."""
    if isinstance(document, MarkupDocument) and document.paragraphs:
        return document.paragraphs[bisect_right(document.paragraphs, offset, key=lambda entry: entry[0]) - 1][1]
    return document.line + (document.spans_lines and document.text.count("\n", 0, offset))


def get_input_file(file: str, document: Document) -> str:
    """Return the name of the file that contains `document`: `file`, or a member of that archive."""
    return f"{file}/{document.archive_member}" if document.archive_member else file


def get_extraction_skips(file: str, document: Document, extraction: ExtractionResult) -> list[Skip]:
    """Return a Skip, with its line in `file`, for each passage of `document` that `extraction` omitted."""
    file = get_input_file(file, document)
    return [Skip(file, get_input_line(document, offset), reason) for offset, reason in extraction.skipped]
