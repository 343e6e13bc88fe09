"""The rule for words that a hyphen splits at the end of a line."""

import re

from ...core.lexicon import parse_word_set
from .edits import Edit
from .lexicon import FUNCTION_WORDS, is_known_word, load_word_ranks

MAX_FREQUENT_RANK = 2_000  # "be- cause" is joined although both halves are words

# The line break may have been replaced with a space. The last group is the space after the word and its punctuation.
_HYPHEN = r"-(?<=[^\W\d_]-)(?P<gap>[ \t]*\n[ \t]*| )(?P<right>[^\W\d_]{1,40})\S{0,40}(?P<space> ?)"
_LEFT_PART = r"[^\W\d_]+\Z"
_COMPOUND_PREFIXES = parse_word_set("self non anti ex well half all cross quasi")
_CLOSED_PREFIXES = parse_word_set(
    "un dis mis over under inter trans sub super hyper micro macro bio geo photo neuro electro thermo hydro poly mono"
)
_SUFFIXES = parse_word_set("ing ed er ers es ly al ness less able")
_SUSPENSION_WORDS = parse_word_set("and or to nor")  # "short- and long-term"


def join_hyphenated_words(text: str) -> list[Edit]:
    """Join the words of `text` that are split after a hyphen. A compound, such as "long-term", keeps its hyphen."""
    if "-\n" not in text and "- " not in text and "-\t" not in text:
        return []
    edits, spellings = [], None
    for match in re.finditer(_HYPHEN, text):
        hyphen, right = match.start(), match["right"]
        (left,) = re.findall(_LEFT_PART, text[max(hyphen - 40, 0) : hyphen])
        if "\n" not in match["gap"]:
            if right.islower() and _is_split_word(left.lower(), right):
                edits.append(Edit(hyphen, match.end("gap"), ""))
            continue
        if right in _SUSPENSION_WORDS and not is_known_word((left + right).lower()):
            continue
        spellings = spellings or set(re.findall(r"\w+(?:-\w+)*", text.lower()))
        edits.append(Edit(hyphen + _is_compound(left, right, spellings), match.end("gap"), ""))
        if match["space"] and text[match.end() : match.end() + 1] != "\n":
            edits.append(Edit(*match.span("space"), "\n"))  # the parser reads line lengths, so the break only moves
    return edits


def _is_compound(left: str, right: str, spellings: set[str]) -> bool:
    """Return True if the hyphen between `left` and `right` belongs to the word. `spellings` are the text's words."""
    if right.istitle() or left.isupper() and right.islower() and len(left) > 1:
        return (left + right) not in ("Mc" + right, "Mac" + right)
    left, right = left.lower(), right.lower()
    if (is_hyphenated := f"{left}-{right}" in spellings) != (left + right in spellings):
        return is_hyphenated
    if is_known_word(left + right) or left in _CLOSED_PREFIXES or right in _SUFFIXES:
        return False
    return is_known_word(right) and (left in _COMPOUND_PREFIXES or is_known_word(left))


def _is_split_word(left: str, right: str) -> bool:
    """Return True if `left` and `right` form a frequent word, or one that is more frequent than the rarer of them."""
    ranks = load_word_ranks()
    if right in FUNCTION_WORDS or right in ("me", "us") or len(left) < 2:
        return False
    left_rank, right_rank, joined_rank = (ranks.get(word, len(ranks)) for word in (left, right, left + right))
    return joined_rank < max(MAX_FREQUENT_RANK, left_rank, right_rank)
