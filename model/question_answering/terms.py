"""Stems and weighs the words of questions and sentences, without a parser."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from ...core.search_term import SearchTerm
from .lexicon import ANTONYM_GROUPS, IRREGULAR_FORMS, LIGHT_WORDS, STOP_WORDS, SYNONYM_GROUPS, VERB_PARTICLES

MAX_QUERY_WORDS = 32
SYNONYM_WEIGHT = 0.5
MAX_WORD_LENGTH = 100

_WORD_PATTERN = re.compile(rf"[^\W_]{{1,{MAX_WORD_LENGTH}}}")
_COMPOUND_PATTERN = re.compile(r"[^\W_]+(?:[._][^\W_]+)+")  # one token for Lucene: "max_connections", "4.2"
_CONTRACTED_MODAL_PATTERN = re.compile(r"\bwon['’]t\b")
_INFLECTION_PATTERN = re.compile(r"(?<=[^aeiou])ie[sd]$|(?<=...)(?:ing|(?<!e)ed|(?<=..ee)d|(?<![sui])s)$")
_DERIVATION_PATTERN = re.compile(r"(?<=.{4})(?:ation|ate?|(?<=[st])ion|ment|ness|ful|ly|al|ure)$")
_FINAL_LETTER_PATTERN = re.compile(r"(?<=...)[eiy]$|(?<=..([b-df-hj-np-tv-z]))\1e?$")


def _split_groups(text: str) -> list[str]:
    return [group for group in re.split(r"[;\n]", text) if group.strip()]


_FORMS_BY_WORD = {form: forms for forms in map(str.split, _split_groups(IRREGULAR_FORMS)) for form in forms}


@lru_cache(200_000)
def stem_word(word: str) -> str:
    """Return the stem of the lowercase `word`, which its inflections and regular derivations share."""
    if word in _FORMS_BY_WORD:
        stem = _FORMS_BY_WORD[word][0]
    else:
        stem = _INFLECTION_PATTERN.sub(lambda suffix: "y" if suffix[0].startswith("ie") else "", word)
    return _FINAL_LETTER_PATTERN.sub("", _DERIVATION_PATTERN.sub("", stem))


def _index_by_stem(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Map the stem of each word in the first string of a pair to the words in the second."""
    related = defaultdict(list)
    for keys, values in pairs:
        for stem in map(stem_word, keys.split()):
            related[stem] += [value for value in values.split() if stem_word(value) != stem]
    return dict(related)


_SYNONYMS = _index_by_stem((group, group) for group in _split_groups(SYNONYM_GROUPS))
_ANTONYM_SIDES = [group.split("/") for group in _split_groups(ANTONYM_GROUPS)]
_ANTONYMS = _index_by_stem(pair for left, right in _ANTONYM_SIDES for pair in ((left, right), (right, left)))
_LIGHT_TERMS = frozenset(map(stem_word, LIGHT_WORDS))


def list_content_words(text: str) -> list[str]:
    """Return the lowercase words of `text` that are not stop words."""
    words = _WORD_PATTERN.findall(_CONTRACTED_MODAL_PATTERN.sub("", text.lower()))
    return [word for word in words if word not in STOP_WORDS]


def list_terms(text: str) -> list[str]:
    """Return the stems of the content words of `text`, in order."""
    return list(map(stem_word, list_content_words(text)))


@lru_cache(200_000)
def get_word_terms(word: str) -> tuple[str, ...]:
    """Return `list_terms` of one of the parser's words, which has several if it is hyphenated."""
    return tuple(list_terms(word))


def list_word_forms(word: str) -> list[str]:
    """Return the lowercase `word` and its irregular forms."""
    return _FORMS_BY_WORD.get(word, [word])


def list_search_terms(text: str) -> list[SearchTerm]:
    """Return a term for each of the first `MAX_QUERY_WORDS` content words of `text`, and one for its synonyms."""
    compounds = [word for word in _COMPOUND_PATTERN.findall(text.lower()) if len(word) <= MAX_WORD_LENGTH]
    words = list(dict.fromkeys(list_content_words(text) + compounds))[:MAX_QUERY_WORDS]
    terms = [SearchTerm(list_word_forms(word), get_prior_weight(stem_word(word))) for word in words]
    for word in words:
        if synonyms := _SYNONYMS.get(stem_word(word)):
            terms.append(SearchTerm([form for each in synonyms for form in list_word_forms(each)], SYNONYM_WEIGHT))
    return terms


def get_synonym_terms(term: str) -> frozenset[str]:
    """Return the stems of the synonyms of the stem `term`."""
    return frozenset(map(stem_word, _SYNONYMS.get(term, ())))


def get_canonical_term(term: str) -> str:
    """Return one stem that the stem `term` shares with its synonyms."""
    return min(get_synonym_terms(term) | {term})


def get_antonym_terms(term: str) -> frozenset[str]:
    """Return the stems of the opposites of the stem `term`, including those with a negative prefix."""
    prefixed = {f"un{term}", term.removeprefix("un")} - {term} if len(term) > 3 else set()
    return frozenset(map(stem_word, _ANTONYMS.get(term, ()))) | prefixed


def get_prior_weight(term: str) -> float:
    """Return how much the stem `term` says about an event, regardless of the corpus: at most 1."""
    return 0.4 if term in _LIGHT_TERMS else 0.7 if term in VERB_PARTICLES else 1.0
