"""Rules for citations, references to figures and tables, and footnote numbers."""

import re

from ...core.lexicon import PREPOSITIONS, parse_word_set
from .edits import Edit, contains_any, delete_span
from .lexicon import FUNCTION_WORDS

_YEAR = r"(?:(?:1[5-9]|20)\d\d[a-z]?|n\.d\.|in press|forthcoming)"
_NUMBERS = r"\d{1,3}(?:\s?[,;–—-]\s?\d{1,3})*"
_PAGES = r"(?:(?:,?\s*pp?\.|:|,)\s*\d+(?:[–-]\d+)?)?"
_NAME = r"(?:(?:van|von|de|der|den|da|di|la|le|du)\s+)*+[A-ZÀ-ÞĀ-Ž][\w'’.-]*+"
_AUTHORS = rf"{_NAME}(?:,?\s+(?:(?:and|&|of|for)\s+)?{_NAME}){{0,7}}(?:,?\s+et\s+al\.?)?"
_NOT_DATE = r"(?!(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)(?:r?uary|ch|il|e|y|ust|t?ember|ober|t|\.)?\s+\d)"
_FLOAT = (
    r"(?i:(?:supplementa(?:ry|l)\s+|suppl?\.\s*|extended\s+data\s+)?"
    r"(?:fig(?:ure)?|tab(?:le)?|eq(?:uation|n)?|sec(?:tion|t)?|ch(?:apter|ap)?|appendix|box|panel|exhibit|refs?|§)s?\.?)"
    r"\s*(?:[A-Z]?\d[\w.–-]*+|[A-Z]\b|[IVX]+\b)(?:(?:,\s*|\s+(?:and|&)\s+)(?:[A-Z]?\d[\w.]*+|[A-Za-z]\b))*"
)
_STATISTIC = r"(?:[pPnNrtF]|OR|HR|RR|SD)\s*[<>=≤≥]\s*-?[\d.,]*\d|95%\s*CI[\s:,=]*[\d.\s,–to-]*\d"
_REFERENCE = (
    r"(?:(?i:see(?:\s+also)?|e\.g\.|cf\.|reviewed\s+in|as\s+shown\s+in|but\s+see),?\s+){0,2}"
    rf"(?:{_FLOAT}|{_NOT_DATE}{_AUTHORS},?\s+{_YEAR}(?:,\s*{_YEAR})*{_PAGES}|{_AUTHORS}(?<=al\.)"
    rf"|[Ii]bid\.?{_PAGES}|pp?\.\s*\d+(?:[–-]\d+)?|{_STATISTIC}|data\s+not\s+shown|(?<=see\s)(?:above|below))"
)
_REFERENCE_LIST = rf"\s*{_REFERENCE}(?:(?:\s*[;,]|\s+and)\s*{_REFERENCE})*\s*"
_REFERENCE_HINT = r"\d|et al|bid|[Ss]ee |Appendix|Table|n\.d\.|in press|forthcoming|not shown"
_ET_AL = r" et al\b(?:\.(?=,?\s+[a-z(\[]))?"
_PARENTHESIS = r"\(([^()]{1,400})\)"
_BRACKET = r"\[([^\[\]]{1,400})\]"
_BRACKETED_MARKER = (
    rf"(?!0){_NUMBERS}|\^[\w-]+|(?:note|nb|n) \d+|(?:citation|clarification|better source) needed|edit|sic|wh(?:o|en)\?"
    r"|(?:[^@]*[\s;])?-?@\w[^\[\]]*"  # Pandoc: [see @key, p. 3]
)
_LATEX_CITATION = r"~?\\(?:cite[a-z]*|footnote|label)\*?(?:\[[^\[\]]*\]){0,2}\{[^{}]{0,400}\}"

_SUPERSCRIPT = r"[⁰¹²³⁴-⁹†‡][⁰¹²³⁴-⁹†‡]*(?:[,˒⁻–-][⁰¹²³⁴-⁹]+)*"
_PLAIN_NUMBER = (
    r"[.,;?!](?=[\d^”\"])(?:(?<=[A-Za-z)%”\"].)|(?<=[Ii]n [12]\d{3}\.))[”\"]?"
    rf"(\^?{_NUMBERS})(?=\s+[“\"]?([A-Za-z]+)|[ \t]*(?:\n|\Z))"
)
_ABBREVIATIONS = parse_word_set(
    "no nos fig figs eq vol pp ch chap sec art ver rev ref rs ca op so tab para pt ex approx apt ext"
    " jan feb mar apr jun jul aug sep sept oct nov dec"
)
_UNITS = parse_word_set("sec min inch mile miles feet foot yard meter metre meters metres cos sin tan chi")


def remove_parenthetical_citations(text: str) -> list[Edit]:
    """Remove "(Lind et al., 2020)", "(see Fig. 2)", "(p < 0.05)" and the "et al. (2020)" after a name from `text`."""
    edits = [Edit(*match.span(), "") for match in re.finditer(_ET_AL, text)] if " et al" in text else []
    if "(" not in text:
        return edits
    for match in re.finditer(_PARENTHESIS, text):
        start, end = match.span()
        if not re.search(_REFERENCE_HINT, match[1]):
            continue
        previous = _get_previous_word(text, start)
        if re.fullmatch(_NUMBERS, match[1]):  # "(3)" also numbers the items of a list
            is_citation = previous.isalpha() and text[end : end + 1] in (".", ",", ";") and text[start - 1] == " "
        elif re.fullmatch(_YEAR + rf"(?:,\s*{_YEAR})*" + _PAGES, match[1]):
            is_citation = previous[:1].isupper() or previous == "al."
        else:
            is_citation = bool(re.fullmatch(_REFERENCE_LIST, match[1]))
        if is_citation and previous not in PREPOSITIONS:
            edits.append(delete_span(text, start, end))
    return edits


def remove_bracketed_citations(text: str) -> list[Edit]:
    """Remove "[12]", "[citation needed]", "[Lind 2020]", Pandoc's "[@key]" and LaTeX's citations from `text`."""
    edits = []
    if "\\" in text:
        edits += [delete_span(text, *match.span()) for match in re.finditer(_LATEX_CITATION, text)]
    if "[" not in text:
        return edits
    for match in re.finditer(_BRACKET, text):
        start, end = match.span()
        is_footnote_letter = len(match[1]) == 1 and match[1].islower() and text[start - 1 : start] in (".", ",", "]")
        if not (
            is_footnote_letter
            or re.fullmatch(_BRACKETED_MARKER, match[1])
            or re.search(_REFERENCE_HINT, match[1])
            and re.fullmatch(_REFERENCE_LIST, match[1])
        ):
            continue
        if edits and 0 <= start - edits[-1].end <= 2 and text[edits[-1].end : start].strip() in ("", ",", "-", "–"):
            edits.append(delete_span(text, edits.pop().start, end))  # "[1], [2]"
        elif _get_previous_word(text, start).lower() not in PREPOSITIONS:  # "as shown in [3]" needs its object
            edits.append(delete_span(text, start, end))
    return edits


def remove_footnote_numbers(text: str) -> list[Edit]:
    """Remove the numbers of "birds.¹²" and "birds.12" from `text`. Exponents, isotopes and "Fig.3" stay."""
    edits = []
    if contains_any(text, "⁰¹²³⁴⁵⁶⁷⁸⁹†‡"):
        for match in re.finditer(_SUPERSCRIPT, text):
            start, end = match.span()
            word = _get_previous_word(text, start) if text[start - 1 : start].strip() else ""
            follows_word = len(word) > 2 and (
                word.isalpha() and word not in _UNITS or word.isdigit() and len(word) == 4
            )
            follows_mark = word.endswith((".", ",", ";", ":", "?", "!", "”", '"', "%"))
            if follows_mark or follows_word and text[end : end + 1] not in ("⁺", "⁻"):
                edits.append(delete_span(text, start, end))
    for match in re.finditer(_PLAIN_NUMBER, text):
        word, next_word = _get_previous_word(text, match.start()), match[2] or ""
        if word.lower().lstrip("(") in _ABBREVIATIONS or len(word) < 2 or re.search(r"[./_]", word):
            continue
        continues_sentence = next_word in FUNCTION_WORDS and next_word not in ("of", "to", "or")
        if continues_sentence if match[0][0] in ",;" else not next_word[:1].islower():
            edits.append(Edit(*match.span(1), ""))
    return edits


def _get_previous_word(text: str, offset: int) -> str:
    """Return the last run of non-space characters before `offset` in `text`."""
    return "".join(text[max(offset - 40, 0) : offset].split()[-1:])
