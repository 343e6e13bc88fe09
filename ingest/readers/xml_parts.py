"""Streams the XML members of DOCX, EPUB and XLSX files, with limits on nesting and without entity expansion."""

import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat

from ...core.errors import InputError
from .archive import XML_ELEMENT_BYTES, Archive, ArchiveLimitError

MAX_XML_DEPTH = 256

_CHUNK_BYTES = 1 << 18


class XmlStart(NamedTuple):
    """A start tag. Names have no namespace."""

    tag: str
    attributes: dict[str, str]


class XmlEnd(NamedTuple):
    """An end tag."""

    tag: str


type XmlEvent = XmlStart | XmlEnd | str


def read_xml_events(archive: Archive, member: str | zipfile.ZipInfo) -> Iterator[XmlEvent]:
    """Yield the tags and text of `member` of `archive`.

    Raise InputError if it is malformed, declares an entity or exceeds MAX_XML_DEPTH.
    """
    name = f"{archive.file}/{member if isinstance(member, str) else member.filename}"
    events: list[XmlEvent] = []
    depth = 0

    def start_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        archive.budget.consume_bytes(XML_ELEMENT_BYTES)
        if depth > MAX_XML_DEPTH:
            raise ArchiveLimitError(f"{name}: XML elements are nested more than {MAX_XML_DEPTH} deep.")
        local_attributes = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        events.append(XmlStart(tag.rpartition(":")[2], local_attributes))

    def end_element(tag: str) -> None:
        nonlocal depth
        depth -= 1
        events.append(XmlEnd(tag.rpartition(":")[2]))

    def reject_entity(*declaration: object) -> None:
        raise ArchiveLimitError(f"{name}: XML entity declarations are not supported.")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start_element, end_element
    parser.CharacterDataHandler, parser.EntityDeclHandler = events.append, reject_entity
    with archive.open_member(member) as content:
        try:
            while chunk := content.read(_CHUNK_BYTES):
                parser.Parse(chunk)
                yield from events
                events.clear()
            parser.Parse(b"", True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise InputError(f"{name}: the file is corrupt ({error}).") from error
    yield from events


def find_xml_elements(archive: Archive, member: str, *tags: str) -> Iterator[XmlStart]:
    """Yield the start tags in `member` of `archive` that have one of `tags`. Raise as `read_xml_events` does."""
    return (event for event in read_xml_events(archive, member) if isinstance(event, XmlStart) and event.tag in tags)
