"""Extracts the prose of an HTML page from its HTML5 parse tree."""

import re
from collections.abc import Callable, Iterator
from itertools import dropwhile
from operator import attrgetter
from typing import TextIO

from turbohtml import Element, Node, Text, parse

from ...core.document import Document, Skip
from ...core.errors import InputError
from ...core.streams import MAX_RECORD_CHARACTERS, IncompleteFile
from .chunking import convert_to_superscript, join_paragraphs
from .gutenberg import mask_gutenberg_boilerplate

MAX_HTML_TAGS = 1_000_000  # the tree is held in memory

BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table td th tr ul""".split()
)
VOID_TAGS = frozenset("area base br col embed hr img input link meta param source track wbr".split())
# Without its end tag, the content of one of these is the unparsed remainder of the file.
RAW_TEXT_TAGS = frozenset("iframe noembed noframes script style template textarea title".split())
_DELETION_TAGS = frozenset(["del", "s", "strike"])
NON_PROSE_TAGS = (
    RAW_TEXT_TAGS
    | _DELETION_TAGS
    | frozenset("audio button canvas footer math nav noscript object rp rt select svg video".split())
)
_OPTIONAL_END_TAGS = frozenset("caption dd dt li option p tbody td tfoot th thead tr".split())
_CONTENT_TAGS = BLOCK_TAGS - {"li", "ol", "ul"}  # the first of these ends an unclosed menu or control
_NON_PROSE_CLASSES = frozenset(["reference", "pagenum", "mw-editsection"])
_NON_PROSE_ROLES = frozenset(["navigation", "doc-noteref", "doc-pagebreak", "noteref", "pagebreak"])
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SELF_CLOSING_TAG = re.compile(r"<([A-Za-z][\w:-]*+)(?:\s[^<>]*)?/>")
_INVISIBLE_OR_FOOTNOTE = re.compile(r"[\u00ad\u200b\ufeff]|\[\^?\d{1,3}\]")
_WHITESPACE = re.compile(r"\s\s+|[^\S ]")
_TRUNCATION_REASONS = {"eof-in-tag": "a tag", "eof-in-comment": "a comment", "eof-before-tag-name": "a tag"}


class HtmlProse:
    """The visible prose of `markup`, which comes from `file`.

    `get_line` returns an element's input line, if known. Elements that match the CSS selector `excluded` are omitted.
    Raise InputError if `markup` exceeds MAX_HTML_TAGS.
    """

    def __init__(
        self,
        markup: str,
        file: str,
        get_line: Callable[[Element], int | None] = attrgetter("source_line"),
        excluded: str | None = None,
    ) -> None:
        if markup.count("<") > MAX_HTML_TAGS:
            raise InputError(f"{file}: HTML with more than {MAX_HTML_TAGS:,} tags. Split it.")
        self.paragraphs: list[tuple[int, str]] = []  # the input line and the text of each
        self.skips: list[Skip] = []  # for unclosed markup that hides the text after it
        self._file, self._get_line = file, get_line
        self._fragments: list[str] = []
        self._line, self._start_line = 1, 0
        tree = parse(_SELF_CLOSING_TAG.sub(_expand_self_closing_tag, markup), source_locations=True)
        for element in tree.select(excluded) if excluded else ():
            element.extract()
        self._traverse(tree)
        for error in tree.errors:
            if construct := _TRUNCATION_REASONS.get(error.code):
                self.skips.append(IncompleteFile(file, error.line, f"the file is truncated inside {construct}"))

    def _traverse(self, root: Node) -> None:
        stack = [(iter(root.children), True, False)]  # the remaining children, is_block, is_preformatted
        while stack:
            children, is_block, is_preformatted = stack[-1]
            node = next(children, None)
            if node is None:
                stack.pop()
                if is_block:
                    self._end_paragraph()
            elif isinstance(node, Text):
                self._add_text(node.text, is_preformatted)
            elif isinstance(node, Element):
                self._line = self._get_line(node) or self._line
                if node.tag in BLOCK_TAGS:
                    self._end_paragraph()
                if node.tag == "br":
                    self._fragments.append("\n")
                elif not (node.tag == "code" and is_preformatted):
                    stack.append(
                        (self._select_children(node), node.tag in BLOCK_TAGS, is_preformatted or node.tag == "pre")
                    )

    def _select_children(self, element: Element) -> Iterator[Node]:
        """Return the children of `element` that may contain prose."""
        is_hidden = "hidden" in element.attrs or _HIDING_STYLE.search(element.attr("style") or "")
        if is_hidden and element.tag not in ("html", "body") or element.tag in RAW_TEXT_TAGS:
            if not _is_closed(element) and element.tag not in _OPTIONAL_END_TAGS and element.text.strip():
                reason = f"<{element.tag}> has no end tag, and hides the text after it"
                self.skips.append((Skip if is_hidden else IncompleteFile)(self._file, self._line, reason))
            return iter(())
        if _is_non_prose(element):
            if _is_closed(element):
                return iter(())
            if element.tag not in _DELETION_TAGS:
                return dropwhile(lambda child: getattr(child, "tag", None) not in _CONTENT_TAGS, element.children)
        if element.tag == "sup" and len(element) == 1 and (superscript := convert_to_superscript(element.text)):
            return iter([Text(superscript)])
        return iter(element.children)

    def _add_text(self, text: str, is_preformatted: bool) -> None:
        if not self._start_line and text.strip():
            self._start_line = self._line + text.count("\n", 0, len(text) - len(text.lstrip()))
        self._line += text.count("\n")
        if not is_preformatted:
            text = _WHITESPACE.sub(" ", text)
            if self._fragments and self._fragments[-1].endswith((" ", "\n")):
                text = text.lstrip(" ")
        if text:
            self._fragments.append(text)

    def _end_paragraph(self) -> None:
        if text := _INVISIBLE_OR_FOOTNOTE.sub("", "".join(self._fragments)).replace(" \n", "\n").strip():
            self.paragraphs.append((self._start_line, text))
        self._fragments, self._start_line = [], 0


def read_html(text: TextIO, file: str) -> Iterator[Document | Skip]:
    """Yield the parts of the page `text`, then its skips. Raise InputError for `file` if it is over the size limit."""
    markup = text.read(MAX_RECORD_CHARACTERS + 1)
    if len(markup) > MAX_RECORD_CHARACTERS:
        raise InputError(f"{file}: an HTML page of more than {MAX_RECORD_CHARACTERS:,} characters. Split it.")
    prose = HtmlProse(markup, file)
    yield from mask_gutenberg_boilerplate(join_paragraphs(prose.paragraphs))
    yield from prose.skips


def _expand_self_closing_tag(tag: re.Match[str]) -> str:
    """Return HTML for the XHTML `tag`: an HTML5 parser reads <title/> as a start tag."""
    return tag[0] if tag[1].lower() in VOID_TAGS else f"{tag[0][:-2]}></{tag[1]}>"


def _is_closed(element: Element) -> bool:
    location = element.source_location
    return location is not None and location.end_tag is not None


def _is_non_prose(element: Element) -> bool:
    if element.tag in NON_PROSE_TAGS:
        return True
    role = element.attr("role") or element.attr("epub:type")
    return role in _NON_PROSE_ROLES or element.attr("class") in _NON_PROSE_CLASSES
