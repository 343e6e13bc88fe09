"""Rule-based lemmatization: per tag group, the longest known suffix of a word selects an edit."""

import json
from functools import partial
from pathlib import Path

from .cache import StringCache

WORD_START = "^"  # a suffix with this prefix matches only a whole word

LemmaRules = dict[str, dict[str, str]]  # tag group -> suffix -> edit; "3y" removes 3 characters and appends "y"

_CHARACTER_NORMALIZATION = str.maketrans("’‘´ʼ`", "'" * 5, "\u00ad")
_UNINFLECTED_UPOS = ("PUNCT", "SYM", "NUM", "X")


def get_rule_group(upos: str, xpos: str) -> str:
    """Return the rule group of `upos` and `xpos`. Closed classes get their own: 's and 'd differ as auxiliaries."""
    return f"{upos} {xpos}" if upos in ("AUX", "PRON", "PART", "DET") else xpos


def to_lookup_form(form: str) -> str:
    """Return `form` in lowercase, with ASCII apostrophes, no soft hyphens, and a final "in'" expanded to "ing"."""
    word = form.translate(_CHARACTER_NORMALIZATION).lower()
    return word[:-1] + "g" if word.endswith("in'") else word


def find_edit(rules: dict[str, str], word: str) -> str:
    """Return the edit for the longest suffix of `word` in `rules`, or the identity edit "0"."""
    marked = WORD_START + word[-30:]
    for start in range(len(marked)):
        if (edit := rules.get(marked[start:])) is not None:
            return edit
    return "0"


class Lemmatizer:
    """Applies the learned `rules` to word forms."""

    def __init__(self, rules: LemmaRules) -> None:
        self._rules = rules

    @classmethod
    def load(cls, directory: Path) -> Lemmatizer:
        """Load the rules from lemmas.json in `directory`."""
        return cls(json.loads((directory / "lemmas.json").read_bytes()))

    def create_tag_cache(self, upos: str, xpos: str) -> StringCache[str]:
        """Return a cache that maps a form tagged `upos` and `xpos` to its lemma."""
        return StringCache(partial(self.lemmatize, upos=upos, xpos=xpos), 400_000)

    def lemmatize(self, form: str, upos: str, xpos: str) -> str:
        """Return the lemma of `form`, given its universal tag `upos` and Penn tag `xpos`."""
        if upos in _UNINFLECTED_UPOS or xpos in ("NNP", "ADD"):
            return form
        word = to_lookup_form(form)
        edit = find_edit(self._rules.get(get_rule_group(upos, xpos), {}), word)
        stem = form if upos == "PROPN" else word
        lemma = stem[: max(len(stem) - int(edit[0]), 0)] + edit[1:] or form
        return "I" if lemma == "i" and upos == "PRON" else lemma
