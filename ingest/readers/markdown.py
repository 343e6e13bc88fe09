"""Extracts the prose of a Markdown file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TextIO

from markdown_it import MarkdownIt
from turbohtml import Element

from ...core.document import Document, Skip
from ...core.streams import read_chunks
from ...core.text import mask_spans
from .chunking import join_paragraphs, split_into_parts
from .gutenberg import mask_gutenberg_boilerplate
from .html import BLOCK_TAGS, NON_PROSE_TAGS, VOID_TAGS, HtmlProse

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n[\w\"#][^\n]*[:=].*?\n(?:\1|\.\.\.)[ \t]*(?=\n|\Z)", re.DOTALL)
_FOOTNOTE = re.compile(r"\[\^[\w-]+\]:?")
_TAG = re.compile(r"<(?P<end>/?)(?P<name>[A-Za-z][A-Za-z\d-]*+)(?:\s[^<>]*)?(?<!/)>")
# CommonMark continues an HTML block that starts with one of these up to its terminator, across blank lines.
_BLOCK_START = re.compile(r"<(?:!--|\?|(?P<name>script|pre|style|textarea)\b)", re.IGNORECASE)
_LITERAL_BRACKET = "\ufdd0"  # a noncharacter, which represents a "<" that starts no markup
_LINE_ATTRIBUTE = "data-input-line"


def read_markdown(text: TextIO, file: str) -> Iterator[Document | Skip]:
    """Yield the parts of the document `text`, then a Skip for `file` for any markup that hides text."""
    skips: list[Skip] = []
    yield from mask_gutenberg_boilerplate(join_paragraphs(_read_paragraphs(text, file, skips)))
    yield from skips


def _read_paragraphs(text: TextIO, file: str, skips: list[Skip]) -> Iterator[tuple[int, str]]:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    references, open_fence = {}, ""
    for part in split_into_parts(None, read_chunks(text), spans_lines=True):
        source = _escape_unterminated_blocks(_FOOTNOTE.sub("", part.text))
        if part.offset == 0 and (front_matter := _FRONT_MATTER.match(source)):
            source = mask_spans(source, [front_matter.span()])
        tokens = markdown.parse(open_fence + source, references)
        for token in tokens:
            if token.map:
                line = part.line + token.map[0] - bool(open_fence)
                token.attrSet(_LINE_ATTRIBUTE, line)
                if token.type == "html_block":
                    token.content = f"<hr {_LINE_ATTRIBUTE}={line}>{token.content}"
        markup = _escape_bare_tags(markdown.renderer.render(tokens, markdown.options, references))
        prose = HtmlProse(markup, file, _get_input_line)
        yield from ((line, paragraph.replace(_LITERAL_BRACKET, "<")) for line, paragraph in prose.paragraphs)
        skips += [Skip(file, skip.line, "unclosed HTML hides the text after it") for skip in prose.skips]
        last_token, open_fence = tokens[-1] if tokens else None, ""
        if last_token and last_token.type == "fence" and not source.rstrip().endswith(last_token.markup):
            open_fence = last_token.markup + "\n"  # the code block continues in the next part


def _get_input_line(element: Element) -> int | None:
    line = element.attr(_LINE_ATTRIBUTE) or ""
    return int(line) if line.isdecimal() else None


def _escape_unterminated_blocks(source: str) -> str:
    lowercase_source = source.lower()

    def escape_start(start: re.Match[str]) -> str:
        terminator = f"</{start['name'].lower()}>" if start["name"] else "?>" if start[0] == "<?" else "-->"
        return start[0] if lowercase_source.find(terminator, start.end()) >= 0 else _LITERAL_BRACKET + start[0][1:]

    return _BLOCK_START.sub(escape_start, source)


def _escape_bare_tags(markup: str) -> str:
    """Return `markup` with each start tag that lacks a required end tag as literal text: "a <select> element"."""
    open_offsets: defaultdict[str, list[int]] = defaultdict(list)
    for tag in _TAG.finditer(markup):
        name = tag["name"].lower()
        if tag["end"]:
            del open_offsets[name][-1:]
        elif name in NON_PROSE_TAGS or name not in BLOCK_TAGS and name not in VOID_TAGS:
            open_offsets[name].append(tag.start())
    bare_offsets = {offset for offsets in open_offsets.values() for offset in offsets}
    return _TAG.sub(lambda tag: _LITERAL_BRACKET + tag[0][1:] if tag.start() in bare_offsets else tag[0], markup)
