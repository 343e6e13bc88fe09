"""Rules for line layout: e-mail quoting, lists and headings."""

import re
from collections import Counter

from ...core.lexicon import parse_word_set
from .edits import SENTENCE_BREAK, Edit, contains_any, ends_sentence, get_previous_line
from .lexicon import AUXILIARIES, CONJUNCTIONS, DETERMINERS, FUNCTION_WORDS, SUBJECT_PRONOUNS

MIN_WRAP_WIDTH = 48  # a shorter line is taken to have ended on purpose
MAX_HEADING_CHARACTERS = 70

_QUOTE_PREFIX = r"(?:[ \t]{0,3}>(?![_.-][<>]|[:=]))*"

_BULLETS = "•◦‣▪▫●○■□►▶➢➤⁃\uf0b7\uf0a7"
_LIST_ITEM_HINT = r"\n[ \t\u2029]*+(?:[-*+–—·→(\d]|[A-Za-z][IVXivx]{0,3}[.)])"
_LIST_ITEM = (
    r"(?m)^[ \t\u2029]*+(?:(?P<dash>[-*+–—·→])[ \t]+|(?P<tight_dash>[-*])(?=[A-Za-z]{2}|I )"
    r"|(?P<number>\(?\d{1,3}(?:\.\d{1,2})*[.)]|\d\d?(?:(?:\.\d\d?)+| -)(?= [A-Z][a-z]))(?:[ \t]+|(?=[A-Z][a-z]))"
    r"|(?P<letter>\(?(?:[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})[.)])[ \t]+)(?:\[[ xX]\][ \t]+)?(?=[^\s*-])"
)
_INLINE_NUMBER = r"(?<!\S)\(?(\d\d?)[.)] (?=[A-Z])"
_LIST_END = r"[^\n]{0,60}\n(?=[A-Z])"
# A lead-in that ends with one of these governs its items: "You must not:".
_NON_ASSERTING_WORDS = parse_word_set("not never don't if unless whether")
_GOVERNING_WORDS = AUXILIARIES | parse_word_set("to when because")

_MARKED_HEADING = r"(?m)^(?:#{1,6} +(?P<hashed>\S[^\n]*)|=+ ?(?P<wiki>[^=\n]+)=+[ \t]*|(?:={3,}|-{3,})[ \t]*)$"
# A line that ends with a word, before a line that starts with a capital letter or a number.
_HEADING_END = r"\n(?:(?<=[\w)%]\n)|(?<=[\w)] \n))[ \t]*[\"“]?(?=([A-Z\d][\w'’]*)([^\n]{0,200}))"
_SENTENCE_OPENERS = SUBJECT_PRONOUNS | DETERMINERS | parse_word_set("there in after many most several however")
_NAME_PREFIXES = parse_word_set("mr mrs ms dr miss sir saint st lord lady aunt uncle captain new san los united")


def remove_quote_markers(text: str) -> list[Edit]:
    """Remove the ">" before quoted lines of `text`. A change of depth starts a paragraph, since the author changes."""
    if ">" not in text or not re.search(r"(?m)^[ \t]*>(?! ?\d)", text):  # "> 5 mg" is a comparison
        return []
    edits, start, previous_depth, previous_content = [], 0, 0, ""
    for line in text.split("\n"):
        prefix = re.findall(rf"\A{_QUOTE_PREFIX}", line)[0]
        depth, content = prefix.count(">"), line[len(prefix) :].strip()
        # A mail client wraps a long quoted line without repeating its markers.
        is_rewrapped = content[:1].islower() and not ends_sentence(previous_content)
        is_rewrapped &= depth > previous_depth or len(previous_content) > MIN_WRAP_WIDTH
        separator = "\n" if depth != previous_depth and previous_content and not is_rewrapped else ""
        if prefix or separator:
            edits.append(Edit(start, start + len(prefix) + line.startswith(" ", len(prefix)), separator))
        start, previous_depth, previous_content = start + len(line) + 1, depth, content
    return edits


def remove_list_markers(text: str) -> list[Edit]:
    """Replace the bullets and numbers of the list items in `text` with sentence breaks."""
    edits = _find_inline_numbers(text) if "2. " in text or "2) " in text else []
    if contains_any(text, _BULLETS):
        edits += [Edit(*match.span(), SENTENCE_BREAK) for match in re.finditer(f"[{_BULLETS}]", text)]
    if not re.search(_LIST_ITEM_HINT, "\n" + text):
        return edits
    items = list(re.finditer(_LIST_ITEM, text))
    item_counts = Counter(item.lastgroup for item in items)
    is_in_list = is_governed = False
    for item, previous_item in zip(items, [None, *items], strict=False):
        start, end = item.span()
        previous_line = get_previous_line(text, start)
        gap = text[previous_item.end() : start] if previous_item else ""
        is_in_list = is_in_list and gap.count("\n") <= 3
        is_repeated = item_counts[item.lastgroup] > 1
        if item.lastgroup in ("letter", "tight_dash") and not is_repeated and not item[0].rstrip().endswith(")"):
            continue  # "A. Smith"
        if previous_line.endswith((" No.", " p.", " pp.", " Fig.")):
            continue
        if not (is_in_list or ends_sentence(previous_line) or is_repeated and len(previous_line) < MIN_WRAP_WIDTH):
            continue
        last_word = "".join(previous_line.rstrip(":").lower().split()[-1:])
        if not is_in_list and previous_line.endswith(":"):
            is_governed = last_word in _NON_ASSERTING_WORDS or last_word in _GOVERNING_WORDS and text[end].islower()
        elif not previous_item or gap.count("\n") > 1:
            is_governed = False
        if is_governed:
            continue
        is_in_list = True
        edits.append(Edit(start, end, SENTENCE_BREAK))
        if (line := re.compile(_LIST_END).match(text, end)) and line[0].split()[-1].lower() not in FUNCTION_WORDS:
            edits.append(Edit(line.end(), line.end(), SENTENCE_BREAK))
    return edits


def separate_headings(text: str) -> list[Edit]:
    """Insert a sentence break after each heading of `text`, and after other short lines that lack a terminator."""
    if "\n" not in text and not text.startswith("#"):
        return []
    edits = []
    if "# " in text or "==" in text or "---" in text:
        for match in re.finditer(_MARKED_HEADING, text):
            start, end = match.span(match.lastgroup) if match.lastgroup else (match.end(), match.end())
            edits += [Edit(match.start(), start, SENTENCE_BREAK), Edit(end, match.end(), SENTENCE_BREAK)]
    for match in re.finditer(_HEADING_END, text):
        line_end = match.start()
        line_start = text.rfind("\n", 0, line_end) + 1
        line = text[line_start:line_end].strip()
        width = max(len(match[1]) + len(match[2]), MIN_WRAP_WIDTH)
        if len(line) > MAX_HEADING_CHARACTERS or not _is_complete_line(line, match[1], match[2], width):
            continue
        edits.append(Edit(line_end + 1, line_end + 1, SENTENCE_BREAK))
    return edits


def _find_inline_numbers(text: str) -> list[Edit]:
    """Return the edits for the lists within a line: "Steps: 1. Pumps start 2. Valves open"."""
    edits, run = [], []
    for match in re.finditer(_INLINE_NUMBER, text):
        before = text[max(match.start() - 3, 0) : match.start()].strip()
        if match[1] == "1" and ends_sentence(before):
            run = [match]
        elif run and int(match[1]) == len(run) + 1 and "\n" not in text[run[-1].end() : match.start()]:
            run.append(match)
            edits += [Edit(*item.span(), SENTENCE_BREAK) for item in (run if len(run) == 2 else [match])]
    return edits


def _is_complete_line(line: str, next_word: str, rest: str, width: int) -> bool:
    """Return True if `line` does not run on into the next, which has `next_word` and `rest` and wraps at `width`."""
    words = line.split()
    last_word, opener = words[-1].lower(), re.split("['’]", next_word.lower())[0]
    if (
        last_word in _NAME_PREFIXES
        or last_word in FUNCTION_WORDS - {"it", "you", "her"}
        and words[-1] not in ("A", "I")
    ):
        return False
    if opener in _SENTENCE_OPENERS and next_word.istitle() and opener != "i":
        return len(line) + len(next_word) < width or line.istitle() or line.isupper()
    if len(line) + len(next_word) >= 0.75 * width or next_word.isupper() and line.isupper() and rest.isupper():
        return False
    if opener in AUXILIARIES | CONJUNCTIONS | {"of", "to", "with", "which", "who"} and not rest.endswith("?"):
        return opener in ("although", "when", "while", "if", "because", "since") and len(words) < 4  # else verse
    lowercase = {word.lower() for word in words}
    has_verb = (
        not lowercase.isdisjoint(SUBJECT_PRONOUNS | AUXILIARIES) or words[-1].islower() and last_word[-2:] == "ed"
    )
    may_split_name = len(words) > 5 and words[-1].istitle() and not line.istitle()
    return (opener == "i" or not has_verb) and not may_split_name
