"""The rule for labels before a colon: the speakers of a transcript, and the sections of an abstract or a form."""

import re

from ...core.lexicon import NEGATIONS, parse_word_set
from .edits import SENTENCE_BREAK, Edit, ends_sentence, get_previous_line
from .lexicon import FUNCTION_WORDS

MAX_LABEL_CHARACTERS = 80

_COLON = r":(?=\s|[A-Z][a-z ])"
_TIME = r"[\[(]?(?:[\d/.-]{6,10},? )?\d\d?:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[APap][Mm])?[\])]?"
_WORD = r"(?:(?i:mrs?|ms|dr|prof|sen|rep|gov)\.|[A-Z]\.|[#@]?\w[\w'’]*+)"
_LABEL = (
    r"(?m)(?:(?P<line_start>^)|(?<=\u2029)|(?<=[.!?] )|(?<=[.!?][\"”] ))[ \t\u2029]*"
    rf"(?:{_TIME}[ -]*)?(?P<words>{_WORD}(?:(?:,? |[/-]| & ){_WORD}){{0,4}})"
    rf"(?: ?{_TIME}| ?[(\[][^()\[\]\n]{{1,30}}[)\]])? ?\Z"
)
# These labels deny or doubt what follows, or relate it to the previous sentence.
_MEANINGFUL_WORDS = NEGATIONS | parse_word_set(
    """
    myth myths false fake wrong incorrect untrue lie rumor rumour misconception fiction hoax claim hypothesis suppose
    imagine imagined denied doubted claimed dreamed wondered however therefore thus consequently instead otherwise
    meanwhile
    """
)
_CLAUSE_WORDS = (FUNCTION_WORDS - {"and", "of"}) | parse_word_set(
    """
    said says say wrote writes told tells thought thinks think asks asked adds added replied answered cried continued
    read reads means
    """
)


def remove_labels(text: str) -> list[Edit]:
    """Replace each label of `text`, such as "Speaker 1:" or "RESULTS:", with a sentence break."""
    if ":" not in text:
        return []
    edits: list[Edit] = []
    known_labels = set()
    for colon in re.finditer(_COLON, text):
        label = re.compile(_LABEL).search(text, max(colon.start() - MAX_LABEL_CHARACTERS, 0), colon.start())
        if not label or not _is_label(words := re.findall(r"\w+", label["words"])):
            continue
        start, end = label.start(), colon.end()
        if label["line_start"] is None:
            if not words[0][0].isupper() and text[label.start("words") - 1] != SENTENCE_BREAK:
                continue
        elif not (label["words"] in known_labels or label["words"].isupper() or _follows_turn(text, start, edits)):
            continue
        known_labels.add(label["words"])
        if any(word.islower() and word not in ("and", "of") for word in words[1:]):
            edits.append(Edit(end, end, SENTENCE_BREAK))  # "Prices rise:" may be a statement, so it is parsed
        else:
            edits.append(Edit(start, end + (text[end] == "\n" and text[end + 1 : end + 2] != "\n"), SENTENCE_BREAK))
    return edits


def _is_label(words: list[str]) -> bool:
    lowercase = [word.lower() for word in words]
    if not _MEANINGFUL_WORDS.isdisjoint(lowercase) or all(map(str.isdigit, words)):
        return False
    if len(words) == 1:
        return lowercase[0] in ("a", "i", "you", "he", "she", "will", "may") or lowercase[0] not in _CLAUSE_WORDS
    if words[0] in ("THE", "The") and not any(map(str.islower, words)):  # "THE COURT:"
        words = words[1:]
    return not any(word.lower() in _CLAUSE_WORDS and word not in ("A", "Will", "May") for word in words)


def _follows_turn(text: str, line_start: int, edits: list[Edit]) -> bool:
    """Return True if the line at `line_start` does not continue a hard-wrapped sentence. `edits` are earlier labels."""
    previous_line = get_previous_line(text, line_start)
    if ends_sentence(previous_line):
        return True
    is_labeled = bool(edits) and text.count("\n", edits[-1].start, line_start) == 1
    return (is_labeled or len(previous_line) < 40) and not previous_line.endswith((",", " to", " of", " the", " said"))
