"""Rules for characters: control codes, mojibake, compatibility forms, invisible characters and emoji."""

import re
import unicodedata

from .edits import SENTENCE_BREAK, Edit, contains_any, delete_span, replace_matches
from .lexicon import FUNCTION_WORDS, SUBJECT_PRONOUNS, is_known_word

_CONTROL_SEQUENCE = r"[\x00-\x08\r\x0e-\x1b\x7f](?:(?<=\x1b)\[[\d;]*[A-Za-z]|(?<=\r)\n)?"  # with ANSI color codes
# A UTF-8 lead byte and its continuation bytes, decoded as Windows-1252 or Latin-1.
_LEAD_BYTES = "ÂÃÄÅâïð"
_MOJIBAKE = rf"(?:[{_LEAD_BYTES}][\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™]{{1,3}})+"
# C1 controls, Unicode hyphens, Latin ligatures, full-width and mathematical letters, and combining accents.
_COMPATIBILITY_FORM = (
    r"[\x80-\x9f\u2010\u2011\u017f\ufb00-\ufb06\uff01-\uff5e\U0001d400-\U0001d7ff]|[A-Za-z][\u0300-\u036f]{1,4}"
)
_SPECIAL_CHARACTER = r"[\x80-\x9f\xad\u017f\u0300-\u036f\u200b-\u2011\u2060\ufb00-\uff5e\U0001d400-\U0001d7ff]"
_SPLIT_LIGATURE = r"\b(?:([A-Za-z]{1,20})( ))?([A-Za-z]{0,20}[\ufb00-\ufb04])( )(?=([a-z]{1,20}))"
_SOFT_HYPHEN = r"\xad(?![ \t]*\n)|\xad(?=[ \t]*\n)(?P<line_end>)"
_ZERO_WIDTH = r"(?<![A-Za-z])([A-Za-z]{0,40}+)([\u200b\u200c\u2060\ufeff]+)(?=([A-Za-z]{0,40}))"

_EMOJI_CANDIDATE = r"[©®™\u231a-\u23ff\u25fd-\u27bf\u2b00-\u2b55\ufe0f\U0001f000-\U0001faff]"
_EMOJI = r"(?:[0-9#*]\ufe0f?\u20e3|[\p{Extended_Pictographic}\p{Regional_Indicator}★☆✓✗])"
_EMOJI_RUN = rf"{_EMOJI}(?:[ \u200d]?{_EMOJI}|[\p{{Emoji_Modifier}}\ufe0e\ufe0f\U000e0020-\U000e007f])*"


def remove_control_sequences(text: str) -> list[Edit]:
    """Replace control characters and ANSI codes in `text` with a space, and each line ending with a line feed."""
    if text.isprintable():
        return []
    return replace_matches(_CONTROL_SEQUENCE, text, lambda match: "\n" if match[0][0] == "\r" else " ")


def repair_mojibake(text: str) -> list[Edit]:
    """Decode the UTF-8 in `text` that was read as Windows-1252: "donâ€™t"."""
    if not contains_any(text, _LEAD_BYTES):
        return []
    return replace_matches(_MOJIBAKE, text, _decode_mojibake)


def join_split_ligatures(text: str) -> list[Edit]:
    """Remove the spaces that PDF converters put around a ligature in `text`: "ﬁ rst", "bene ﬁ t"."""
    if not contains_any(text, "ﬀﬁﬂﬃﬄ"):
        return []
    edits = []
    for match in re.finditer(_SPLIT_LIGATURE, text):
        previous, start, rest = (unicodedata.normalize("NFKC", match[group] or "").lower() for group in (1, 3, 5))
        is_own_word = previous in FUNCTION_WORDS and is_known_word(start + rest)  # "a ﬁ re" is not "afire"
        if previous and len(match[3]) == 1 and not is_own_word and is_known_word(previous + start + rest):
            edits += [Edit(*match.span(2), ""), Edit(*match.span(4), "")]
        elif not start.endswith("ff") or not is_known_word(start):  # no word ends with another ligature
            edits.append(Edit(*match.span(4), ""))
    return edits


def normalize_characters(text: str) -> list[Edit]:
    """Replace ligatures and other compatibility forms in `text`, and remove invisible characters from its words."""
    if text.isascii() or not re.search(_SPECIAL_CHARACTER, text):
        return []
    edits = replace_matches(_COMPATIBILITY_FORM, text, _normalize_form)
    edits += replace_matches(_SOFT_HYPHEN, text, lambda match: "-" if match.lastgroup else "")
    for match in re.finditer(_ZERO_WIDTH, text):
        left, right = match[1].lower(), match[3].lower()
        separates_words = left and right and not is_known_word(left + right) and all(map(is_known_word, (left, right)))
        edits.append(Edit(*match.span(2), " " if separates_words else ""))
    return edits


def remove_emoji(text: str) -> list[Edit]:
    """Remove the emoji of `text`. One that stands before the start of a sentence becomes a sentence break."""
    if text.isascii() or not re.search(_EMOJI_CANDIDATE, text):
        return []
    import regex

    edits = []
    for match in regex.finditer(_EMOJI_RUN, text):
        start, end = match.span()
        edit = delete_span(text, start, end)
        before, after = text[max(start - 20, 0) : start], text[end : end + 20]
        if match[0][0] in "❤♥" and re.search(r"(?i)\b(?:i|we) ?\Z", before) and re.match(r" ?\w", after):
            edit = Edit(start, end, " love ")
        elif match[0][0] not in "©®™" and _is_between_sentences(before, after):
            edit = edit._replace(replacement=SENTENCE_BREAK)
        edits.append(edit)
    return edits


def _decode_mojibake(match: re.Match[str]) -> str:
    import ftfy

    # ftfy judges a sequence by its neighbors: "Ã©" is mojibake after a lowercase letter.
    prefix = match.string[max(match.start() - 1, 0) : match.start()]
    prefix = prefix if prefix.isascii() else ""
    return ftfy.fix_encoding(prefix + match[0]).removeprefix(prefix)


def _normalize_form(match: re.Match[str]) -> str:
    if "\x80" <= match[0] <= "\x9f":  # Windows-1252 punctuation that was read as Latin-1
        return match[0].encode("latin-1").decode("cp1252", "ignore")
    return unicodedata.normalize("NFKC", match[0]).replace("\u2010", "-")


def _is_between_sentences(before: str, after: str) -> bool:
    previous_word, next_word = re.search(r"([A-Za-z]*)[ \t]*\Z", before), re.match(r"\s*([A-Za-z]+)", after)
    if not (previous_word and next_word) or previous_word[1].lower() in FUNCTION_WORDS - {"it", "you", "this", "her"}:
        return False
    return next_word[1].istitle() or next_word[1] in SUBJECT_PRONOUNS - {"it", "you"}
