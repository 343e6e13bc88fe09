"""Extracts the prose of a Word file: its body, tables, text boxes, footnotes and endnotes."""

import posixpath
from collections.abc import Iterator
from pathlib import Path

from ...core.document import Document
from .archive import Archive, open_archive
from .chunking import convert_to_superscript, join_paragraphs
from .xml_parts import XmlEnd, XmlStart, find_xml_elements, read_xml_events

# Tracked deletions, former formatting, ruby text, equations, and the copy of a text box for older versions of Word.
_OMITTED_TAGS = frozenset(["del", "moveFrom", "rPrChange", "pPr", "rt", "oMath", "Fallback"])
_CHARACTER_BY_TAG = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HIDING_TAGS = frozenset(["vanish", "strike", "dstrike"])


def read_docx(path: Path | None) -> Iterator[Document]:
    """Yield the parts of the document at `path`. A paragraph's ordinal serves as its line number.

    Raise InputError as `open_archive` and `read_xml_events` do.
    """
    with open_archive(path) as archive:
        paragraphs = (paragraph for name in _list_members(archive) for paragraph in _read_paragraphs(archive, name))
        yield from join_paragraphs(enumerate(filter(None, paragraphs), 1))


def _list_members(archive: Archive) -> list[str]:
    names, body = archive.zip_file.namelist(), "word/document.xml"
    if "_rels/.rels" in names:
        for _, relationship in find_xml_elements(archive, "_rels/.rels", "Relationship"):
            if relationship.get("Type", "").endswith("/officeDocument"):
                body = relationship.get("Target", body).lstrip("/")
    notes = [posixpath.join(posixpath.dirname(body), name) for name in ("footnotes.xml", "endnotes.xml")]
    return [body, *(name for name in notes if name in names)]


def _read_paragraphs(archive: Archive, member: str) -> Iterator[str]:
    open_paragraphs: list[list[str]] = []  # a text box nests paragraphs
    omitted_depth, is_in_text, is_hidden, is_superscript = 0, False, False, False
    for event in read_xml_events(archive, member):
        match event:
            case XmlStart(tag) if omitted_depth or tag in _OMITTED_TAGS:
                omitted_depth += 1
            case XmlEnd() if omitted_depth:
                omitted_depth -= 1
            case XmlStart("p"):
                open_paragraphs.append([])
            case XmlEnd("p"):
                yield "".join(open_paragraphs.pop()).strip()
            case XmlStart("r"):
                is_hidden = is_superscript = False
            case XmlStart("t") | XmlEnd("t"):
                is_in_text = isinstance(event, XmlStart)
            case XmlStart("vertAlign", attributes):
                is_superscript = attributes.get("val") == "superscript"
            case XmlStart(tag, attributes) if tag in _HIDING_TAGS:
                is_hidden |= attributes.get("val") not in ("0", "false", "off")
            case XmlStart(tag) if open_paragraphs and tag in _CHARACTER_BY_TAG:
                open_paragraphs[-1].append(_CHARACTER_BY_TAG[tag])
            case str() if is_in_text and open_paragraphs and not is_hidden:
                open_paragraphs[-1].append(is_superscript and convert_to_superscript(event) or event)
