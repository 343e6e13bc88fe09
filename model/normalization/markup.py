"""Rules for markup that was left in plain text: HTML, BBCode, Markdown and backslash escapes."""

import re

from ...core.lexicon import parse_word_set
from .edits import PARAGRAPH_BREAK, SENTENCE_BREAK, Edit, delete_span, replace_matches

# "&amp;#39;" was escaped twice, and " #39;" is what remains of "&#39;" when ampersands are replaced with spaces.
_ENTITY = r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,31});|(?<=\w) (#39);"
_ESCAPE = r"(?:\\r)?\\n(?:(?:\\r)?\\n)*|(?<=\w)\\(?='\w)|\\(?=\")"

_BLOCK_TAGS = parse_word_set(
    "p div hr ul ol dl table tr blockquote quote pre h1 h2 h3 h4 h5 h6 section article body html list"
)
_ITEM_TAGS = parse_word_set("li dt dd td th")
_INLINE_TAGS = parse_word_set(
    """
    a abbr b big center cite code color em font i img ins mark nobr q size small span spoiler strong sub sup tbody thead
    tt u url wbr del s strike
    """
)
_TAG = (
    r"<(?P<slash>/?)(?P<name>[A-Za-z][A-Za-z\d]{0,9})(?P<attributes>\s+[\w:-]+\s*=[^<>]{0,2000})?\s*/?>"
    r"|\[(?P<bb_slash>/?)(?P<bb_name>[A-Za-z]{1,7})(?:=[^\[\]\n]{1,500})?\]"
)
# Elements whose content is not prose, or is retracted, or is a footnote number.
_DROPPED_ELEMENT = (
    r"(?is)<!--(?:(?!<!--).)*?-->|<(script|style|del|s|strike|ref)(?:\s[^<>]*)?>(?:(?!<\1\b).)*?</\1>"
    r"|(?<=[a-z]{3}|..[.,;)])<sup>[\d\s,–\[\]-]+</sup>"
)

_LINK = r"(!?)\[([^\[\]\n]{0,300})\]\((?:https?://|www\.|[/#.])(?:[^()\s]|\([^()\s]*\))*(?: \"[^\"\n]*\")?\)"
_EMPHASIS = r"(?<![\w*])(\*{1,3})(?=[^\W_])([^*\n]{1,300})(?<=[^\s*])\1(?![\w*])"
_STRIKETHROUGH = r"(?<!~)~~(?=\w)[^~\n]{1,300}(?<=\S)~~(?!~)"


def decode_entities(text: str) -> list[Edit]:
    """Decode the HTML character references in `text` that end with a semicolon."""
    if ";" not in text or "&" not in text and "#39;" not in text:
        return []
    return replace_matches(_ENTITY, text, _decode_entity)


def decode_backslash_escapes(text: str) -> list[Edit]:
    """Decode the escaped quotes in `text`, and the escaped line breaks that are not part of a path or a command."""
    if "\\" not in text:
        return []
    return replace_matches(_ESCAPE, text, _decode_escape)


def remove_tags(text: str) -> list[Edit]:
    """Remove HTML and BBCode tags from `text`. A bare inline tag with no end tag is a mention, and stays."""
    if "<" not in text and "[/" not in text:
        return []
    dropped_ends = dict(match.span() for match in re.finditer(_DROPPED_ELEMENT, text))
    edits = [delete_span(text, start, end) for start, end in dropped_ends.items()]
    tags = [(match, (match["name"] or match["bb_name"]).lower()) for match in re.finditer(_TAG, text)]
    closed_names = {name for match, name in tags if match["slash"] or match["bb_slash"]}
    for match, name in tags:
        start, end = match.span()
        if start in dropped_ends or match["bb_name"] and name not in closed_names:
            continue
        if name == "br":
            following = text[end : end + 3]
            line_break = "" if following.startswith("\n") else "\n"
            edits.append(Edit(start, end, line_break + SENTENCE_BREAK * following.lstrip()[:1].isupper()))
        elif name in _ITEM_TAGS:
            edits.append(Edit(start, end, SENTENCE_BREAK))
        elif name in _BLOCK_TAGS and (name in closed_names or name in ("p", "hr") or match["attributes"]):
            edits.append(Edit(start, end, PARAGRAPH_BREAK))
        elif name in _INLINE_TAGS and (name in closed_names or match["attributes"]):
            edits.append(Edit(start, end, ""))
    return edits


def remove_markdown(text: str) -> list[Edit]:
    """Remove Markdown's link targets, images, emphasis asterisks and strikethrough from `text`."""
    edits = []
    if "](" in text:
        for link in re.finditer(_LINK, text):
            edits += [delete_span(text, *link.span())] if link[1] else _remove_delimiters(link)
    if "*" in text:
        for emphasis in re.finditer(_EMPHASIS, text):
            edits += _remove_delimiters(emphasis)
    if "~~" in text:
        edits += [delete_span(text, *match.span()) for match in re.finditer(_STRIKETHROUGH, text)]
    return edits


def _remove_delimiters(match: re.Match[str]) -> list[Edit]:
    """Return the edits that keep only group 2 of `match`."""
    return [Edit(match.start(), match.start(2), ""), Edit(match.end(2), match.end(), "")]


def _decode_entity(match: re.Match[str]) -> str:
    from html import entities, unescape

    name = match[1] or match[2]
    return unescape(f"&{name};") if name[0] == "#" else entities.html5.get(f"{name};", match[0])


def _decode_escape(match: re.Match[str]) -> str:
    line_count = match[0].count("n")
    start, end = match.span()
    previous, following = match.string[start - 1 : start], match.string[end : end + 1]
    if line_count == 1 and previous not in (".", "!", "?", ",") and not following.isupper():
        return match[0]
    return "\n" * line_count
