"""Extracts the prose of an EPUB book in reading order."""

import codecs
import posixpath
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from ...core.document import Document, Skip
from ...core.errors import InputError
from ...core.streams import MAX_RECORD_CHARACTERS
from .archive import HTML_TAG_BYTES, Archive, open_archive
from .chunking import join_paragraphs
from .gutenberg import mask_gutenberg_boilerplate
from .html import HtmlProse
from .xml_parts import find_xml_elements

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"  # also lists obfuscated fonts


def read_epub(path: Path | None) -> Iterator[Document | Skip]:
    """Yield the parts of the book at `path`, then its skips. A chapter's ordinal serves as its line number.

    Raise InputError if the book is encrypted, corrupt or over a limit.
    """
    skips: list[Skip] = []
    with open_archive(path) as archive:
        yield from mask_gutenberg_boilerplate(join_paragraphs(_read_paragraphs(archive, skips)))
    yield from skips


def _read_paragraphs(archive: Archive, skips: list[Skip]) -> Iterator[tuple[int, str]]:
    for ordinal, name in enumerate(_list_chapters(archive), 1):
        with archive.open_member(name) as content:
            data = content.read()
        if len(data) > MAX_RECORD_CHARACTERS:
            raise InputError(f"{archive.file}/{name}: a chapter of more than {MAX_RECORD_CHARACTERS:,} bytes.")
        archive.budget.consume_bytes(HTML_TAG_BYTES * data.count(b"<"))
        try:  # the two encodings that EPUB allows
            markup = data.decode("utf-16" if data[:2] in (codecs.BOM_LE, codecs.BOM_BE) else "utf-8-sig")
        except UnicodeError as error:
            raise InputError(f"{archive.file}/{name}: the file is corrupt: not UTF-8 or UTF-16 text.") from error
        prose = HtmlProse(markup, f"{archive.file}/{name}")
        yield from ((ordinal, paragraph) for _, paragraph in prose.paragraphs)
        skips += prose.skips


def _list_chapters(archive: Archive) -> list[str]:
    roots = [attributes.get("full-path", "") for _, attributes in find_xml_elements(archive, _CONTAINER, "rootfile")]
    if not roots:
        raise InputError(f"{archive.file}: the file is corrupt: {_CONTAINER} names no package.")
    name_by_id, spine = {}, {}
    for tag, attributes in find_xml_elements(archive, roots[0], "item", "itemref"):
        if tag == "itemref":
            spine[attributes.get("idref")] = None
        else:
            name = posixpath.normpath(posixpath.join(posixpath.dirname(roots[0]), unquote(attributes.get("href", ""))))
            is_image = attributes.get("media-type", "").startswith("image/")
            name_by_id[attributes.get("id")] = None if is_image else name
    if missing_ids := spine.keys() - name_by_id.keys():
        raise InputError(f"{archive.file}: the file is corrupt: its manifest lacks the chapter {missing_ids.pop()!r}.")
    chapters = [name for id in spine if (name := name_by_id[id])]
    if _ENCRYPTION in archive.zip_file.namelist():
        references = find_xml_elements(archive, _ENCRYPTION, "CipherReference")
        if {unquote(attributes.get("URI", "")) for _, attributes in references}.intersection(chapters):
            raise InputError(f"{archive.file}: the book is encrypted (DRM).")
    return chapters
