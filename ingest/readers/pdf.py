"""Extracts the text of a PDF file, as one document for each page."""

import math
import re
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from pathlib import Path
from statistics import median
from typing import IO

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_api

from ...core.document import Document, Skip
from ...core.errors import InputError
from ...core.metadata import Metadata
from ...core.streams import MAX_RECORD_CHARACTERS, TruncatedInputError, get_display_name, open_seekable
from .chunking import convert_to_superscript
from .pdf_layout import PdfLine, PdfPageText, build_page_prose
from .records import SkippedRecord, split_document

MAX_PDF_PAGES = 20_000

_MAGIC, _END_MARKER = b"%PDF-", b"%%EOF"
_MARKER_SEARCH_BYTES = 1024
_HYPHENS = "\x02\ufffe"  # PDFium replaces a hyphen and the line break after it by one of these
_LINE = re.compile(f"[^\\s{_HYPHENS}](?:[^\r\n{_HYPHENS}]*[^\\s{_HYPHENS}])?(?P<hyphen>[{_HYPHENS}])?")
_NUMBERS = re.compile(r"(?<=[^\W\d]|[.,;:)”’])\d+(?:[,–-]\d+)*|^\d+")
_SCAN_REASON = "has no text: it is a scan or an image, which needs OCR"


def read_pdf(path: Path | None) -> Iterator[Document | Skip]:
    """Yield a document with the metadata field `page` for each page of `path`, or a Skip if it is only an image.

    The page number serves as the line number. Raise TruncatedInputError if the file is truncated or has no text, and
    InputError if it is encrypted, corrupt or over a limit.
    """
    file = get_display_name(path)
    with open_seekable(path) as stream:
        _check_markers(stream, file)
        try:
            with closing(pdfium.PdfDocument(stream)) as pdf:
                pages, image_page_numbers = _read_pages(pdf, file)
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium_api.FPDF_ERR_PASSWORD, pdfium_api.FPDF_ERR_SECURITY):
                raise InputError(f"{file}: the PDF file is encrypted. Save a copy without the password.") from error
            raise InputError(f"{file}: the PDF file is corrupt ({str(error).removesuffix('.')}).") from error
    prose = build_page_prose(pages)
    if not any(page.text for page in prose):
        raise TruncatedInputError(file, 1, f"the PDF file {_SCAN_REASON}")
    for number, (text, last_page_number) in enumerate(prose, 1):
        if not text and number in image_page_numbers:
            yield SkippedRecord(file, number, f"page {number} {_SCAN_REASON}")
        else:
            metadata: Metadata = {"page": number}
            if last_page_number > number:
                metadata["last_page"] = last_page_number
            yield from split_document(None, text, number, metadata=metadata)


def _check_markers(stream: IO[bytes], file: str) -> None:
    """Raise an error unless `stream` starts and ends as a PDF file. PDFium would read a part of a truncated one."""
    prefix = stream.read(_MARKER_SEARCH_BYTES)
    if _MAGIC not in prefix and not _MAGIC.startswith(prefix):
        raise InputError(f"{file}: the file is corrupt, or of another format: it has no PDF header.")
    stream.seek(max(stream.seek(0, 2) - _MARKER_SEARCH_BYTES, 0))
    if _END_MARKER not in stream.read():
        raise TruncatedInputError(file, 1, "the PDF file is truncated" if prefix else "the file is empty")
    stream.seek(0)


def _read_pages(pdf: pdfium.PdfDocument, file: str) -> tuple[list[PdfPageText], set[int]]:
    """Return the text of each page of `pdf`, and the numbers of the pages that have an image and hardly any text."""
    if len(pdf) > MAX_PDF_PAGES:
        raise InputError(f"{file}: a PDF file of more than {MAX_PDF_PAGES:,} pages. Split it.")
    pages, image_page_numbers, character_count = [], set(), 0
    for index in range(len(pdf)):
        with closing(pdf[index]) as page, closing(page.get_textpage()) as text_page:
            character_count += text_page.count_chars()
            if character_count > MAX_RECORD_CHARACTERS:
                raise InputError(f"{file}: a PDF file of more than {MAX_RECORD_CHARACTERS:,} characters. Split it.")
            _, bottom, _, top = page.get_bbox()
            pages.append(PdfPageText(list(_read_lines(text_page, top)), max(top - bottom, 1)))
            if len(pages[-1].lines) < 4 and any(page.get_objects([pdfium_api.FPDF_PAGEOBJ_IMAGE])):
                image_page_numbers.add(index + 1)
    return pages, image_page_numbers


def _read_lines(text_page: pdfium.PdfTextPage, page_top: float) -> Iterator[PdfLine]:
    text = text_page.get_text_range()
    text_index = position = 0  # PDFium counts UTF-16 code units
    for match in _LINE.finditer(text):
        text_index += len(text[position : match.start()].encode("utf-16-le")) // 2
        position = match.start()
        yield _build_line(text_page, match[0][:-1] + "-" if match["hyphen"] else match[0], text_index, page_top)


def _build_line(text_page: pdfium.PdfTextPage, text: str, text_index: int, page_top: float) -> PdfLine:
    """Return the line `text`, which starts at `text_index`, with its raised numbers as superscript characters."""
    samples = [_locate_character(text_page, text_index + (len(text) - 1) * step // 4) for step in range(5)]
    lefts, baselines, sizes = zip(*samples, strict=True)
    baseline, font_size = median(baselines), max(sorted(sizes)[-2], 1)

    def convert_number(number: re.Match[str]) -> str:
        _, y, size = _locate_character(text_page, text_index + number.start())
        is_raised = size < 0.9 * font_size and y > baseline + 0.15 * font_size
        return is_raised and convert_to_superscript(number[0]) or number[0]

    return PdfLine(_NUMBERS.sub(convert_number, text), lefts[0], lefts[-1], page_top - baseline, font_size)


def _locate_character(text_page: pdfium.PdfTextPage, text_index: int) -> tuple[float, float, float]:
    """Return the origin and the font size, in points, of the character at `text_index`."""
    index = pdfium_api.FPDFText_GetCharIndexFromTextIndex(text_page, text_index)
    if index > 0 and pdfium_api.FPDFText_IsGenerated(text_page, index):  # a space, which has no font
        index -= 1
    x, y, matrix = c_double(), c_double(), pdfium_api.FS_MATRIX()
    pdfium_api.FPDFText_GetCharOrigin(text_page, index, x, y)
    pdfium_api.FPDFText_GetMatrix(text_page, index, matrix)
    return x.value, y.value, pdfium_api.FPDFText_GetFontSize(text_page, index) * math.hypot(matrix.c, matrix.d)
