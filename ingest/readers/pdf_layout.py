"""Reconstructs paragraphs from the positioned lines of a PDF file, without running heads and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from .chunking import convert_to_superscript
from .sentence_boundaries import find_first_boundary

_MARGIN_FRACTION = 0.08  # of the page's height
_MAX_EDGE_LINES = 3  # examined at the top and at the bottom of a page
_MAX_REPEAT_DISTANCE = 2  # in pages: left and right pages have different running heads
_MIN_PARAGRAPH_SPACING = 1.2  # relative to the usual line spacing
_SIZE_TOLERANCE = 0.1
_MIN_FULL_LINE_LENGTH = 60  # in characters; a shorter line that fills its column may be a title

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:page |p\. ?)?(?:\d{1,5}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))(?: ?(?:of|/) ?\d+)?[-–—\]) ]*",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?][\"'”’)\]]*[⁰¹²³⁴-⁹,⁻]*$")
_OPEN_CLAUSE = re.compile(r"(?:(?:^| )[a-z]+|[a-z][,-])$")
_LIST_ITEM = re.compile(r"[•◦▪‣●■\uf0b7]|(?:[-–*]|\(?\d{1,2}[.)]) +[A-Z]")
_DOT_LEADER = ". . . . . ."  # in a table of contents
_DIGITS = re.compile(r"\d+")


class PdfLine(NamedTuple):
    """A line of text. Coordinates are in points, and `baseline` is measured from the top of the page."""

    text: str
    left: float
    right: float
    baseline: float
    font_size: float


class PdfPageText(NamedTuple):
    """The lines of a page in content order, and its height in points."""

    lines: list[PdfLine]
    height: float


@dataclass(slots=True)
class _Paragraph:
    text: str
    first_line: PdfLine
    last_line: PdfLine


class PageProse(NamedTuple):
    """The paragraphs of a page. Its last sentences end on the page `last_page_number`."""

    text: str
    last_page_number: int


def build_page_prose(pages: Sequence[PdfPageText]) -> list[PageProse]:
    """Return the prose of each of `pages`. A sentence that continues on the next page is completed on its first."""
    pages = [page._replace(lines=_merge_line_fragments(page.lines)) for page in pages]
    spacing = _measure_line_spacing(pages)
    paragraphs_by_page: list[list[_Paragraph]] = []
    last_page_numbers = list(range(1, len(pages) + 1))
    previous_index = None  # of the page whose last paragraph may continue
    for index, lines in enumerate(_remove_running_lines(pages, spacing)):
        paragraphs_by_page.append(paragraphs := _group_lines(lines, spacing))
        if lines and previous_index is not None and _move_continuation(paragraphs_by_page[previous_index], paragraphs):
            last_page_numbers[previous_index] = index + 1
        if paragraphs or not lines:
            previous_index = index if paragraphs else None
    texts = ("\n\n".join(paragraph.text for paragraph in paragraphs) for paragraphs in paragraphs_by_page)
    return list(map(PageProse, texts, last_page_numbers, strict=True))


def _merge_line_fragments(fragments: list[PdfLine]) -> list[PdfLine]:
    """Return `fragments` with those of one row joined. A superscript or subscript divides a row."""
    lines: list[PdfLine] = []
    for fragment in fragments:
        line = lines[-1] if lines else fragment
        font_size, gap = max(line.font_size, fragment.font_size), fragment.left - line.right
        if lines and abs(fragment.baseline - line.baseline) < 0.6 * font_size and -font_size < gap < 3 * font_size:
            is_raised = fragment.baseline < line.baseline and not _have_same_size(line, fragment)
            text = line.text + (is_raised and convert_to_superscript(fragment.text) or f" {fragment.text}")
            main = max(line, fragment, key=lambda candidate: len(candidate.text))
            lines[-1] = main._replace(text=text, left=line.left, right=fragment.right)
        else:
            lines.append(fragment)
    return lines


def _measure_line_spacing(pages: Sequence[PdfPageText]) -> float:
    """Return the usual distance between the baselines within a sentence, relative to the font size."""
    ratio_counts = Counter(
        ratio
        for page in pages
        for upper, lower in pairwise(page.lines)
        if lower.text[0].islower()
        and not _SENTENCE_END.search(upper.text[-8:])
        and 0.8 < (ratio := round((lower.baseline - upper.baseline) / upper.font_size, 1)) < 3
    )
    return ratio_counts.most_common(1)[0][0] if ratio_counts else 1.4


def _remove_running_lines(pages: Sequence[PdfPageText], spacing: float) -> Iterator[list[PdfLine]]:
    """Yield the lines of each of `pages`, except page numbers and edge lines that repeat on nearby pages."""
    candidates = [set(_find_edge_lines(page, spacing)) for page in pages]
    keys = [{_get_repeat_key(line) for line in lines} for lines in candidates]
    running_lines: list[set[PdfLine]] = []
    page_indexes_by_position: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    for index, lines in enumerate(candidates):
        nearby = keys[max(index - _MAX_REPEAT_DISTANCE, 0) : index] + keys[index + 1 : index + 1 + _MAX_REPEAT_DISTANCE]
        nearby_keys = set().union(*nearby)
        running_lines.append(
            {line for line in lines if _PAGE_NUMBER.fullmatch(line.text) or _get_repeat_key(line) in nearby_keys}
        )
        for line in running_lines[-1]:
            page_indexes_by_position[_get_position(line)].add(index)
    # The head of a short chapter does not repeat, but has the position of the others.
    positions = {key for key, indexes in page_indexes_by_position.items() if len(indexes) > max(2, len(pages) / 3)}
    for page, lines, omitted in zip(pages, candidates, running_lines, strict=True):
        omitted |= {line for line in lines if _get_position(line) in positions}
        yield [line for line in page.lines if line not in omitted]


def _find_edge_lines(page: PdfPageText, spacing: float) -> Iterator[PdfLine]:
    """Yield the lines near the top or bottom of `page` that are set apart from its body."""
    ordered = sorted(page.lines, key=lambda line: line.baseline)
    for lines, edge in ((ordered, 0), (ordered[::-1], page.height)):
        group_start = 0
        for index, line in enumerate(lines[:_MAX_EDGE_LINES]):
            distance = abs(line.baseline - edge) / page.height
            gap = abs(lines[index + 1].baseline - line.baseline) if index + 1 < len(lines) else page.height
            if distance > 0.25:
                break
            is_page_number = distance < _MARGIN_FRACTION and _PAGE_NUMBER.fullmatch(line.text)
            if gap > 1.4 * spacing * line.font_size or is_page_number:
                for member in lines[group_start : index + 1]:
                    if distance < _MARGIN_FRACTION or not member.text.endswith((".", "!", "?")):
                        yield member
                group_start = index + 1
                if distance >= _MARGIN_FRACTION:
                    break


def _get_repeat_key(line: PdfLine) -> tuple[str, tuple[int, int]]:
    return _DIGITS.sub("", line.text).strip().casefold(), _get_position(line)


def _get_position(line: PdfLine) -> tuple[int, int]:
    return round(line.baseline / 2), round(line.font_size)


def _group_lines(lines: list[PdfLine], spacing: float) -> list[_Paragraph]:
    groups: list[list[PdfLine]] = []
    for index, line in enumerate(lines):
        width = max(other.right - other.left for other in lines[max(index - 4, 0) : index + 3])
        if groups and not _starts_paragraph(groups[-1][-1], line, spacing, width):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_Paragraph(_join_lines([line.text for line in group]), group[0], group[-1]) for group in groups]


def _starts_paragraph(previous: PdfLine, line: PdfLine, spacing: float, column_width: float) -> bool:
    follows_sentence = _SENTENCE_END.search(previous.text[-8:]) is not None
    is_full_line = previous.right - previous.left > 0.85 * column_width and len(previous.text) > _MIN_FULL_LINE_LENGTH
    continues_sentence = not follows_sentence and (line.text[0].islower() or is_full_line)
    distance = (line.baseline - previous.baseline) / line.font_size
    if _LIST_ITEM.match(line.text) or _DOT_LEADER in previous.text:
        return True
    if not (continues_sentence or _have_same_size(previous, line)):
        return True
    if distance > _MIN_PARAGRAPH_SPACING * spacing:
        return True
    if follows_sentence:  # a first-line indent; a larger offset is the next column
        return 0.8 < (line.left - previous.left) / line.font_size < 5
    # A heading, or a row of a table.
    return not continues_sentence and previous.right - previous.left < column_width / 2 and _is_title(previous.text)


def _is_title(text: str) -> bool:
    return text[-1] not in ",-" and not (text[0].islower() and text[-1].isalpha())


def _have_same_size(first: PdfLine, second: PdfLine) -> bool:
    return abs(first.font_size - second.font_size) <= _SIZE_TOLERANCE * first.font_size


def _join_lines(texts: list[str]) -> str:
    """Join `texts` with spaces. A line break after a hyphen is kept, for the normalization that precedes parsing."""
    return "".join(text + ("\n" if text.endswith("-") else " ") for text in texts).rstrip()


def _move_continuation(previous: list[_Paragraph], paragraphs: list[_Paragraph]) -> bool:
    """Move the start of `paragraphs` to `previous`, and return True, if it completes or refers to its last sentence."""
    first = paragraphs[0]
    min_size = (1 - _SIZE_TOLERANCE) * first.first_line.font_size
    # Footnotes, in a smaller font, interrupt the paragraph.
    last = next((paragraph for paragraph in reversed(previous) if paragraph.last_line.font_size >= min_size), None)
    if not last or not _have_same_size(last.last_line, first.first_line) or _LIST_ITEM.match(first.text):
        return False
    last_text = last.last_line.text
    follows_sentence = _SENTENCE_END.search(last_text[-8:]) is not None
    may_be_wrapped = len(last_text) >= _MIN_FULL_LINE_LENGTH or _OPEN_CLAUSE.search(last_text)
    if not (follows_sentence or may_be_wrapped or first.text[0].islower()):
        return False  # a heading, a formula or a row of a table
    end = find_first_boundary(first.text, is_sentence_start=follows_sentence)
    if end:
        last.text, last.last_line = _join_lines([last.text, first.text[:end]]), first.last_line
        first.text = first.text[end:]
        if not first.text:
            del paragraphs[0]
    return end > 0
