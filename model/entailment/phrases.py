"""English morphology of predicate phrases: tense, voice, articles and negation."""

import re
import unicodedata
from functools import lru_cache

import lemminflect

from ...core.lexicon import MODALS, PARTICLES, PREPOSITIONS

NON_TENSE_MODALS = MODALS - {"will", "shall"}  # normalization removes those two with the tense
ADPOSITIONS = PREPOSITIONS | PARTICLES

_CONTRACTIONS = [(r"\b(cannot|can't)", "can not"), (r"\bwon't", "will not"), (r" ?n't\b| nt\b", " not")]
_NEGATION = re.compile(r"\b(?:no longer|not(?! only\b| to\b| just\b)|never|no(?! more\b| less\b))(?: |$)")
_ARTICLE = re.compile(r"(?<= )(?:a|an|the) (?!few\b|little\b)")  # "a few" is not "few"
_AMBIGUOUS_PAST_FORMS = {"saw": "see", "fell": "fall"}  # also lemmas of rare verbs

_cached = lru_cache(maxsize=1 << 17)


@_cached
def get_lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """Return the lemmas of `word`, keyed by universal part of speech."""
    return lemminflect.getAllLemmas(word)


@_cached
def lemmatize_verb(word: str) -> str:
    """Return the verb lemma of `word`, or `word` itself if it is not a verb form."""
    lemmas_by_pos = get_lemmas(word)
    if not lemmas_by_pos and word.endswith(("ed", "s")):
        return next(iter(lemminflect.getLemma(word, "VERB")), "") or word
    lemmas = lemmas_by_pos.get("VERB", (word,))
    return _AMBIGUOUS_PAST_FORMS.get(word, word if word in lemmas else lemmas[0])


@_cached
def lemmatize_participle(word: str) -> str | None:
    """Return the verb whose past participle is `word`, or None."""
    guessed = (lemmatize_verb(word),) if word.endswith("ed") and not get_lemmas(word) else ()
    verbs = get_lemmas(word).get("VERB", guessed)
    return next((verb for verb in verbs if word in lemminflect.getInflection(verb, "VBN")), None)


def normalize_text(text: str) -> str:
    """Return `text` in NFKC form, with whitespace collapsed."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


@_cached
def normalize_phrase(phrase: str) -> str:
    """Return `phrase` without tense, aspect or agreement: "had been bought from" becomes "be bought from"."""
    text = normalize_text(phrase).lower().replace("’", "'")
    for pattern, expansion in _CONTRACTIONS:
        text = re.sub(pattern, expansion, text)
    words, adverbs = text.split(), []
    while len(words) > 1:
        first, rest = words[0], words[1:]
        if _is_adverb(first):
            adverbs.append(first)
        elif not _is_tense_auxiliary(first, rest):
            break
        words = rest
    if words[1:] == ["by"] and words[0].endswith(("ed", "en")) and lemmatize_participle(words[0]):
        words.insert(0, "be")
    if words and words[0] not in NON_TENSE_MODALS:
        words[0] = lemmatize_verb(words[0])
    after_be = words[:1] == ["be"]
    return " ".join(["be", *adverbs, *words[1:]] if after_be else adverbs + words)


def _is_adverb(word: str) -> bool:
    lemmas_by_pos = get_lemmas(word)
    return word in ("not", "never", "no", "longer", "still") or ("ADV" in lemmas_by_pos and "VERB" not in lemmas_by_pos)


def _is_tense_auxiliary(first: str, rest: list[str]) -> bool:
    if first in ("will", "shall"):
        return True
    auxiliary = lemmatize_verb(first)
    if auxiliary == "do":
        return rest[0] == "not"
    verb, *after = rest[1:] if rest[0] in ("not", "never") and rest[1:] else rest
    has_no_object = not after or after[0] in ADPOSITIONS  # unlike "have limited access to"
    if auxiliary == "have":
        participle = verb != lemmatize_verb(verb) and lemmatize_participle(verb) is not None
        return verb in ("been", "become", "come") or (participle and (has_no_object or first == "had"))
    progressive = verb.endswith("ing") and verb != lemmatize_verb(verb) and "ADJ" not in get_lemmas(verb)
    return auxiliary == "be" and (verb == "being" or (has_no_object and progressive))


@_cached
def remove_negation(phrase: str) -> str:
    """Return `phrase` without its main negation: "have no time for" becomes "have time for"."""
    match = _NEGATION.search(phrase)
    if not match or " to " in phrase[: match.start()]:
        return phrase
    return (phrase[: match.start()] + phrase[match.end() :]).strip() or phrase


def add_negation(phrase: str) -> str:
    """Return `phrase` with "not" inserted."""
    first, *rest = phrase.split()
    return " ".join([first, "not", *rest] if first == "be" or first in NON_TENSE_MODALS else ["not", first, *rest])


def split_preposition(phrase: str) -> tuple[str, str]:
    """Return `phrase` as (stem, final preposition), or as (phrase, "") if it has no final preposition."""
    stem, _, last = phrase.rpartition(" ")
    return (stem, last) if stem and last in ADPOSITIONS else (phrase, "")


def remove_articles(phrase: str) -> str:
    """Return `phrase` without articles, except in "a few" and "a little"."""
    return _ARTICLE.sub("", phrase)


@_cached
def to_active_voice(phrase: str) -> str | None:
    """Return the active voice of a "by" passive `phrase` ("be given up by" becomes "give up"), or None."""
    words = phrase.split()
    if len(words) < 3 or (words[0], words[-1]) != ("be", "by") or not ADPOSITIONS.issuperset(words[2:]):
        return None
    verb = lemmatize_participle(words[1])
    return verb and " ".join([verb, *words[2:-1]])


def is_passive(phrase: str) -> bool:
    """Return True if `phrase` is "be" with a past participle."""
    words = phrase.split()
    return words[0] == "be" and any(map(lemmatize_participle, words[1:3]))


@_cached
def inflect_phrase(phrase: str) -> str:
    """Return `phrase` in the third person singular present."""
    words = phrase.split()
    if words[0] == "not":
        return f"does {phrase}"
    verb_index = next((verb_index for verb_index, word in enumerate(words) if not _is_adverb(word)), 0)
    if words[verb_index] not in NON_TENSE_MODALS and words[verb_index] not in ADPOSITIONS - {"like"}:
        words[verb_index] = next(iter(lemminflect.getInflection(words[verb_index], "VBZ")), words[verb_index])
    return " ".join(words)
