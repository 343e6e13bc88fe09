"""Converts between lemmas and inflected forms by Penn tag: ASER 1.0 and 2.0 store lemmas, and 2.1 surface forms."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import lemminflect

from ....model.parser.builtin import WEIGHTS_DIRECTORY
from ....model.parser.lemmas import Lemmatizer

_UPOS_BY_TAG_PREFIX = {"VB": "VERB", "NN": "NOUN", "JJ": "ADJ", "RB": "ADV"}
_SUFFIX_BY_TAG = {"VBD": "ed", "VBN": "ed", "VBG": "ing", "VBZ": "s", "NNS": "s"}
_SUFFIX_BY_TAG |= dict.fromkeys(("JJR", "RBR"), "er") | dict.fromkeys(("JJS", "RBS"), "est")
# Overrides for which lemminflect's first choice is not the usual form.
_PREFERRED_FORMS = {("get", "VBN"): "got", ("wake", "VBN"): "woken", ("light", "VBN"): "lit", ("fish", "NNS"): "fish"}
_PREFERRED_FORMS |= {("more", "RBR"): "more", ("most", "RBS"): "most", ("many", "JJS"): "most"}

# Comparatives and superlatives keep their form in canonical text, so they need no lemma.
_LEMMATIZED_TAGS = frozenset({"VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "NNS", "NNPS", "TO"})
_AUXILIARY_FORMS = frozenset({"am", "is", "are", "was", "were", "been", "being", "ai", "'m", "'re", "'ve", "'d"})


class _LemmaAnalysis(NamedTuple):
    lemma: str  # assuming that the word is a surface form
    may_be_lemma: bool  # True for "found" and "saw", and for any word that the dictionary lacks


@lru_cache(100_000)
def inflect_lemma(lemma: str, tag: str) -> str:
    """Return the form of `lemma` for the Penn tag `tag`. A word that is already inflected is returned unchanged."""
    if tag in ("NNP", "NNPS"):
        return lemma.capitalize()
    if tag not in _SUFFIX_BY_TAG or not lemma.isalpha():
        return lemma
    if (lemma, tag) in _PREFERRED_FORMS:
        return _PREFERRED_FORMS[lemma, tag]
    known_lemmas = _look_up_lemmas(lemma, tag)
    if lemma not in known_lemmas and (known_lemmas or lemma.endswith(_SUFFIX_BY_TAG[tag])):
        return lemma
    return next(iter(lemminflect.getInflection(lemma, tag)), lemma)


@lru_cache(100_000)
def is_inflected_verb(word: str) -> bool:
    """Return True if `word` is a form of a known verb and not itself a verb lemma."""
    return word not in (_look_up_lemmas(word, "VB") or [word])


def lemmatize_words(words: Sequence[str], tags: Sequence[str], has_surface_forms: bool) -> list[str]:
    """Return the lemmas of `words`, which may be lemmas already, as the built-in parser would give them for `tags`.

    `has_surface_forms` decides the ambiguous cases: "found" tagged VBD is "find" if it is True, and "found" otherwise.
    """
    lemmas = list(words)
    for index, (word, tag) in enumerate(zip(words, tags, strict=True)):
        if tag in _LEMMATIZED_TAGS:
            lemma, may_be_lemma = _analyze_word(word, tag)
            if has_surface_forms or not may_be_lemma:
                lemmas[index] = lemma
    return lemmas


def are_surface_forms(tagged_words: Iterable[tuple[str, str]]) -> bool:
    """Return False if most of the unambiguous (word, tag) pairs in `tagged_words` lack the inflection of their tag."""
    surface_form_count = lemma_count = 0
    for word, tag in tagged_words:
        if tag not in _LEMMATIZED_TAGS or tag not in _SUFFIX_BY_TAG:
            continue
        lemma, may_be_lemma = _analyze_word(word, tag)
        is_known_lemma = word in _look_up_lemmas(word, tag)
        if inflect_lemma(word, tag) == word:
            surface_form_count += not is_known_lemma
        elif may_be_lemma and (lemma == word or not is_known_lemma):  # excludes "found", which is both
            lemma_count += 1
    return surface_form_count >= lemma_count


@lru_cache(200_000)
def _analyze_word(word: str, tag: str) -> _LemmaAnalysis:
    if tag == "TO":  # includes the "na" of "gonna"
        return _LemmaAnalysis("to", False)
    word = word.replace("’", "'")
    if word == "'s":  # only its position in the tree distinguishes "is" from "has"
        return _LemmaAnalysis(word, False)
    upos = "AUX" if word in _AUXILIARY_FORMS else _UPOS_BY_TAG_PREFIX[tag[:2]]
    lemma = _load_lemmatizer().lemmatize(word, upos, tag).lower()
    return _LemmaAnalysis(lemma, upos != "AUX" and word in (_look_up_lemmas(word, tag) or [word]))


def _look_up_lemmas(word: str, tag: str) -> Sequence[str]:
    upos = _UPOS_BY_TAG_PREFIX[tag[:2]]
    return lemminflect.getAllLemmas(word, upos).get(upos, ())


@cache
def _load_lemmatizer() -> Lemmatizer:
    return Lemmatizer.load(WEIGHTS_DIRECTORY)
