"""Tokenization by the conventions of the English UD treebanks, one whitespace-delimited chunk at a time."""

import re
import unicodedata
from collections.abc import Sequence

MAX_TOKEN_CHARACTERS = 2_000
HIDDEN_FORM = "_"  # the normalized form of invisible characters and _italics_ markers, which the network skips

# Unambiguous abbreviations, then those that are abbreviations only when capitalized.
_ABBREVIATIONS = (
    "mr|mrs|messrs|mme|mlle|dr|drs|prof|st|sts|jr|sr|esq|capt|lt|lieut|sgt|mt|ft|inc|corp|ltd|bros|dept|ave|blvd|rd"
    "|vs|v|etc|ect|cf|viz|approx|ext|pp|vol|ph\\.d|jan|feb|apr|aug|sept|oct|nov|dec"
)
_CASED_ABBREVIATIONS = "Ms|Co|Col|Gen|Gov|Sen|Rep|Rev|Hon|Maj|Pres|Fig|Sep|Jun|Jul|Tel|[A-HJ-Z]"
_PREFIXES = (
    "e|anti|co|counter|cross|de|ex|inter|intra|mid|mini|mis|multi|neo|non"
    "|post|pre|pro|pseudo|re|semi|sub|tri|ultra|un|vice"
)
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u00ad])"
_ALPHANUMERIC = r"(?:[^\W_]|[\u0300-\u036f\u00ad])"
_WORD_END = rf"(?!{_ALPHANUMERIC})"
_UNITS = "k|m|mm|cm|km|kg|g|mg|gb|mb|lbs?|oz|ft|mph|am|pm|a\\.m\\.|p\\.m\\.|hrs?|mins?|yrs?|bn|x|days?|years?|months?"

_TOKEN = re.compile(
    rf"""
      (?:https?://|www\.|mailto:)[^<>"]*[^<>".,;:!?)\]']
    | \w[\w.+'-]{{0,64}}@\w[\w.-]*\w
    | \w[\w.-]{{0,64}}\.(?:com|org|net|edu|gov|doc|xls|pdf|html?|jpg|gif|txt|ppt){_WORD_END}(?:/[\w/.-]*\w)?
    | [a-z]{{2,}}(?:\.[a-z]{{2,}}){{2,}}(?![\w.]) | \.(?:doc|xls|pdf|com){_WORD_END}
    | (?:[:;=]-?(?:[()]+|(?-i:[DPp])|/)|<3|\^_*\^|-_+-){_WORD_END}
    | (?<![^\W_])(?:(?:[a-z]\.){{2,}}(?:[a-z]{_WORD_END})?|(?:{_ABBREVIATIONS}|(?-i:{_CASED_ABBREVIATIONS}))\.(?!\.))
    | (?:b/c|w/o|n/a|c/o|to-(?:day|morrow|night)|good-bye?){_WORD_END} | w/
    | (?:\d{{3}}[-/.])?\d{{3}}[-.]\d{{4}}(?!\d) | \d{{5}}-\d{{4}}(?!\d) | \d-\d{{4}}(?!\d)
    | \d{{1,4}}[/-]\d\d?[/-]\d{{2,4}}(?!\d) | \d\d?/\d{{1,4}}(?!\d)
    | \d+(?:[.,:]\d+)*(?=(?:{_UNITS}){_WORD_END})
    | (?:\d+(?:[.,:]\d+)+|(?<![\w.])\.\d+) | \d+'s{_WORD_END} | (?<!\w)'\d\ds?{_WORD_END}
    | (?<![^\W_])'(?:em|tis|twas|til|s|m|d|ll|re|ve){_WORD_END}(?!') | (?<=\.)'s{_WORD_END}
    | (?!(?:aga|cous|rema|certa|capta|mounta|beg|with|pla|ra|pa|tra|sk)in')[a-z]{{2,}}in'{_WORD_END}
    | (?-i:[A-Z]{{1,2}}&[A-Z]{{1,2}}){_WORD_END}
    | (?:(?:{_PREFIXES})-(?={_LETTER}))?{_ALPHANUMERIC}+(?:(?:'|(?<=[^\W_])_(?=[^\W_]))+{_ALPHANUMERIC}+)*
    | [.?!]*[?!][.?!]* | \.+ | [-=]{{2,}}>? | ''
    | (?P<repeated>[-_*=+~<>$#/,—])(?P=repeated)*
    | .[\ufe0f\U0001f3fb-\U0001f3ff]*(?:\u200d.\ufe0f?)*
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Most chunks are one word and at most one mark, which need no further rule. No abbreviation has 7 letters.
_PLAIN_CHUNK = re.compile(r"([A-Za-z]+)([,;:!?]|(?<=[A-Za-z]{7})\.|)")
_CLITIC = re.compile(r"(?<=.)(?:n't|'(?:s|m|d|ll|re|ve))$", re.IGNORECASE)
_FUSED_WORDS = (
    "can|not gon|na wan|na got|ta out|ta lem|me gim|me du|n|no 't|is 't|was y'|all d'|you a|lot i|m i|ve you|re you|ve "
    "they|re they|ve that|s what|s there|s he|s she|s do|nt does|nt did|nt ca|nt wo|nt is|nt are|nt was|nt were|nt "
    "have|nt has|nt had|nt would|nt could|nt should|nt ai|nt"
)
_FUSED_PART_LENGTHS = {word.replace("|", ""): [len(part) for part in word.split("|")] for word in _FUSED_WORDS.split()}
_APOSTROPHES = str.maketrans("’‘´ʼ`", "'" * 5)
_PUNCTUATION_VARIANTS = {
    "—": "--",
    "–": "--",
    "―": "--",
    "——": "--",
    "…": "...",
    "``": "“",
    "''": "”",
    "«": "“",
    "»": "”",
}


def tokenize_chunk(chunk: str) -> list[str]:
    """Return the words of `chunk`, which has no whitespace. Their concatenation equals `chunk`."""
    if len(chunk) > MAX_TOKEN_CHARACTERS:
        return [chunk]
    if (plain := _PLAIN_CHUNK.fullmatch(chunk)) and plain[1].lower() not in _FUSED_PART_LENGTHS:
        return [plain[1], plain[2]] if plain[2] else [chunk]
    words, start = [], 0
    for match in _TOKEN.finditer(chunk.translate(_APOSTROPHES)):
        for length in _compute_word_lengths(match[0]):
            words.append(chunk[start : (start := start + length)])
    return words


def normalize_chunk(words: Sequence[str]) -> list[str]:
    """Return the network's input form of each of `words`, which make up one chunk.

    Typographic variants are unified, and each quotation mark becomes an opening or a closing one.
    """
    forms = []
    for i, word in enumerate(words):
        if word.isalnum() and word.isascii():
            forms.append(word)
            continue
        form = _PUNCTUATION_VARIANTS.get(word) or word.translate(_APOSTROPHES)
        if not form.isascii():
            form = unicodedata.normalize("NFKC", form).replace("\u00ad", "") or form
        if form in ('"', "“", "”", "'"):
            is_opening = _is_opening_quote(words, i)
            form = ("‘" if is_opening else "'") if form == "'" else "“" if is_opening else "”"
        elif form == "-" and not 0 < i < len(words) - 1:
            form = "–"
        elif form == "__" or unicodedata.category(form[0]) in ("Cf", "Cc"):
            form = HIDDEN_FORM
        forms.append(form)
    return forms if forms.count(HIDDEN_FORM) < len(forms) else ["___"] * len(forms)


def _is_opening_quote(words: Sequence[str], index: int) -> bool:
    if index + 1 == len(words):
        return False
    precedes_word = any(word[-1].isalnum() or word[0].isalnum() for word in words[index + 1 : index + 4])
    return precedes_word and (index == 0 or not words[index - 1][-1].isalnum() and words[index - 1][-1] not in ".,?!")


def _compute_word_lengths(token: str) -> list[int]:
    if "'" not in token:
        return _FUSED_PART_LENGTHS.get(token.lower()) or [len(token)]
    clitic_lengths = []
    while token.lower() not in _FUSED_PART_LENGTHS and (clitic := _CLITIC.search(token, max(len(token) - 3, 0))):
        clitic_lengths.append(len(clitic[0]))
        token = token[: clitic.start()]
    return _FUSED_PART_LENGTHS.get(token.lower(), [len(token)]) + clitic_lengths[::-1]
