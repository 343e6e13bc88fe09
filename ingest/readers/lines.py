"""Reads line-oriented text: one document a line, and the output of WikiExtractor."""

import html
import re
from collections.abc import Iterator
from typing import TextIO

from ...core.document import Document, Skip
from ...core.metadata import select_metadata
from ...core.streams import MAX_RECORD_CHARACTERS, RECORD_TOO_LONG, read_lines
from .records import SkippedRecord, TruncatedRecord, split_document

_MIN_SENTENCE_LINES = 3
_SENTENCE_LINE = re.compile(r"[.!?][\"'”’)]*\s*$")
_ARTICLE_START = re.compile(r"<doc\s.*>")
_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?=\s+\w+="|\s*>$)')  # quotes in a title are not always escaped
_WIKI_TAG = re.compile(r"</?(?:a|b|i|br|h\d|li|ul|ol|ref|nowiki|onlyinclude|templatestyles)\b[^<>]*>|__[A-Z]+__")


def read_line_documents(text: TextIO, file: str) -> Iterator[Document | Skip]:
    """Yield a document for each line of `text` that is not blank, or a Skip for `file` if it is too long."""
    for number, line in enumerate(read_lines(text), 1):
        if line is None:
            yield SkippedRecord(file, number, RECORD_TOO_LONG)
        elif line.strip():
            yield from split_document(None, line.rstrip("\n"), number)


def has_sentence_per_line(prefix: str) -> bool:
    """Return True if `prefix`, the start of a text, is one paragraph in which every line ends a sentence."""
    lines = prefix.strip().splitlines()
    return len(lines) >= _MIN_SENTENCE_LINES and all(_SENTENCE_LINE.search(line[-20:]) for line in lines[:-1])


def read_wikiextractor(text: TextIO, file: str) -> Iterator[Document | Skip]:
    """Yield a document for each <doc> element of `text`, and a Skip for `file` for anything else."""
    attributes: dict[str, str] | None = None
    paragraphs: list[str] = []
    start_line = length = 0
    for number, line in enumerate(read_lines(text), 1):
        length += MAX_RECORD_CHARACTERS if line is None else len(line)
        line = (line or "").strip().lstrip("\ufeff")
        if _ARTICLE_START.fullmatch(line):
            if attributes is not None:
                yield SkippedRecord(file, start_line, "a <doc> without </doc>", attributes.get("id"))
            attributes = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(line)}
            paragraphs, start_line, length = [], number, 0
        elif attributes is None:
            if line and "<doc".startswith(line[:4]):
                yield TruncatedRecord(file, number, "the file is truncated inside a tag")
            elif line:
                yield Skip(file, number, "text outside a <doc> element")
        elif line == "</doc>":
            if length >= MAX_RECORD_CHARACTERS:
                yield SkippedRecord(file, start_line, RECORD_TOO_LONG, attributes.get("id"))
            else:
                yield from _convert_article(attributes, paragraphs, start_line)
            attributes = None
        elif length < MAX_RECORD_CHARACTERS and (paragraph := _WIKI_TAG.sub("", html.unescape(line)).strip()):
            paragraphs.append(paragraph)
    if attributes is not None:
        yield TruncatedRecord(file, start_line, "the file is truncated: </doc> is missing", attributes.get("id"))


def _convert_article(attributes: dict[str, str], paragraphs: list[str], line: int) -> Iterator[Document]:
    id = attributes.pop("id", None) or None
    has_title = paragraphs[:1] == [attributes.get("title")]
    return split_document(id, "\n\n".join(paragraphs[has_title:]), line, metadata=select_metadata(attributes.items()))
