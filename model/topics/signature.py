"""The signature of an eventuality: its normalized content words, polarity and roles, whatever its syntax.

"A bad config", "a configuration error" and "the configuration was wrong" have one signature key.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from ...core.eventuality import EventualityWord, get_subtree_indexes, parse_structure
from ...core.lexicon import NEGATIONS
from ..question_answering.lexicon import STOP_WORDS
from ..question_answering.terms import stem_word
from .lexicon import BACKGROUND_PREPOSITIONS, CONTRASTIVE_WORDS, EQUIVALENCES, FILLER_WORDS, QUANTITY_NOUNS, TIME_NOUNS

MAX_OPTIONAL_TERMS = 4  # a signature has one generalization for each subset of these
MIN_GENERAL_TERMS = 2  # "crash" alone is too vague to absorb "database crash"

_WORD_PATTERN = re.compile(r"[^\W_]{1,100}(?:[._][^\W_]{1,100})*")
_GO_OR_BE = r"(?:go|goes|going|went|gone|be|is|are|was|were|been)"
_REWRITES = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(?:can['’]?t|won['’]t|cannot)\b|n['’]t\b", " not"),
        (r"\b(?:fail(?:s|ed|ing|ure)?|unable|inability) to\b", "not"),
        (r"\b(?:r[au]n(?:s|ning)? out of|not (?:have )?enough)\b", "lack"),
        (r"\btoo (?:few|little) (?!to |for )", "lack "),
        (r"\btoo (?:much|many) (?!to |for )", "excessive "),
        (r"\b(?:lack|insufficient|no)(?: of)?(?: free)? disk space\b|\bdisk lack(?: free)? space\b", "full disk"),
        (rf"\bpower (?:cuts?|loss|{_GO_OR_BE} out)\b|\blos[set]+ (?:of )?power\b", "power outage"),
        (r"\bhard (?:drive|disk)s?\b", "disk"),
        (r"\bma[kd]es? (?:an? )?(?=(?:mistake|error)s?\b)", ""),
        (r"\b(config(?:uration)?) files?\b", r"\1"),
        (r"\b(?:severe(?= weather)|short(?= battery life))", "bad"),
        (r"\bout[ -]of[ -]memory\b", "lack memory"),
        (r"\btime[sd]?[ -]out\b", "timeout"),
        (r"\bfill(?:s|ed|ing)? up\b", "full"),
        (r"\b((?:bad|wrong|faulty|incorrect|invalid) config(?:uration)?) (?:change|push|update|file|value)s?\b", r"\1"),
        (r"\b(slow(?:s|ed)?) down\b", r"\1"),
        (rf"\b{_GO_OR_BE} (?=(?:not )?(?:up|down|offline|wrong|bad)\b)", ""),
    )
)
# For a term that `_REWRITES` introduce, a word of each phrase that it replaces.
_REWRITTEN_WORDS = {
    stem_word(word): phrase_words
    for word, phrase_words in (
        ("lack", "out enough few little"),
        ("timeout", "time"),
        ("full", "fill space"),
        ("outage", "cut loss lose out"),
        ("high", "much many"),
        ("disk", "drive"),
        ("bad", "severe short"),
    )
}
_STATE_DOWN_PATTERN = re.compile(rf"\b{_GO_OR_BE} (?:not )?down(?:$| (?:for|on|at|in|again|during)\b)")
_IGNORED_WORDS = (STOP_WORDS | FILLER_WORDS) - CONTRASTIVE_WORDS
_QUANTITY_STEMS = frozenset(map(stem_word, QUANTITY_NOUNS))
_ROLES = {"nsubj": "agent", "obl:agent": "agent", "obj": "patient", "nsubj:pass": "patient", "iobj": "recipient"}
_COMPLEMENT_LABELS = ("obj", "compound", "amod", "cop", "advmod", "nmod")
_DIRECTIONAL_PREPOSITIONS = ("from", "to", "than")

type Roles = frozenset[tuple[str, str]]  # pairs of a term and its role
type GroupKey = tuple[frozenset[str], int, Roles]


def _index_equivalences() -> dict[str, list[tuple[list[str], frozenset[str]]]]:
    replacements = defaultdict(list)
    for replacement, words, context in EQUIVALENCES:
        for word in words.split():
            entry = list(map(stem_word, replacement.split())), frozenset(map(stem_word, context))
            replacements[stem_word(word)].append(entry)
    return dict(replacements)


_REPLACEMENTS = _index_equivalences()


@dataclass(frozen=True, slots=True)
class Signature:
    """What an eventuality or a topic says. A term is the stem of a content word, or of its canonical equivalent."""

    terms: frozenset[str]
    optional_terms: frozenset[str]  # those of `terms` that only narrow it: "TLS" in "the TLS certificate expired"
    stems: frozenset[str]  # `terms`, and the stems of all its words as written, except those of its background
    negation_count: int
    roles: Roles  # empty unless it has two arguments that could be swapped

    @property
    def key(self) -> GroupKey:
        """A value that is equal for eventualities that say the same."""
        return self._build_key(self.terms)

    def list_general_keys(self) -> list[GroupKey]:
        """Return the keys that result from omitting optional terms, the most general first."""
        if self.negation_count:  # "the TLS certificate did not expire" says nothing about other certificates
            return []
        optional_terms = sorted(self.optional_terms)[:MAX_OPTIONAL_TERMS]
        sizes = range(min(len(optional_terms), len(self.terms) - MIN_GENERAL_TERMS), 0, -1)
        omissions = (omitted for size in sizes for omitted in combinations(optional_terms, size))
        return [self._build_key(self.terms.difference(omitted)) for omitted in omissions]

    def _build_key(self, terms: frozenset[str]) -> GroupKey:
        # "We lost data" has a patient only, and so it has the key of "data loss".
        roles = frozenset((term, role) for term, role in self.roles if term in terms and role != "patient")
        return terms, self.negation_count, roles


@lru_cache(100_000)
def build_signature(text: str, structure: str = "") -> Signature:
    """Return the signature of `text`: a node's text with its `structure`, or any English with an empty `structure`."""
    words = parse_structure(text, structure)
    text = text.lower()
    time_indexes = _collect_subtrees(words, _find_time_modifiers(words))
    timeless_text = " ".join(word.lemma for index, word in enumerate(words) if index not in time_indexes).lower()
    tokens = _tokenize_text(timeless_text or text)
    context = frozenset(map(stem_word, tokens))
    if _STATE_DOWN_PATTERN.search(text) and context.isdisjoint(_QUANTITY_STEMS):
        tokens = ["outage" if token == "down" else token for token in tokens]

    def convert_indexes(indexes: Iterable[int]) -> frozenset[str]:
        phrase = " ".join(words[index].lemma for index in sorted(indexes))
        return _convert_tokens(_tokenize_text(phrase), context) if phrase else frozenset()

    terms = _convert_tokens(tokens, context)
    modifier_indexes = _collect_subtrees(words, _find_optional_modifiers(words))
    required_terms = convert_indexes(set(range(len(words))) - modifier_indexes) if modifier_indexes else terms
    background_terms = convert_indexes(_collect_subtrees(words, _find_background_phrases(words)) - time_indexes)
    stems = terms.union(map(stem_word, _WORD_PATTERN.findall(text.replace("_", " ")) + _WORD_PATTERN.findall(text)))
    return Signature(
        terms=terms or frozenset([text]),
        optional_terms=(convert_indexes(modifier_indexes) & terms) - required_terms - CONTRASTIVE_WORDS,
        stems=stems - background_terms,
        negation_count=sum(token in NEGATIONS for token in tokens),
        roles=frozenset((term, role) for index, role in _find_roles(words) for term in convert_indexes([index])),
    )


def list_equivalent_words(term: str) -> list[str]:
    """Return the words that can normalize to `term`, other than its own inflections."""
    replaced_words = [words for canonical, words, _ in EQUIVALENCES if term in map(stem_word, canonical.split())]
    phrase_words = _REWRITTEN_WORDS.get(term, "")
    return " ".join([*replaced_words, phrase_words]).split()


def has_content(text: str) -> bool:
    """Return whether `text` has a content word. "It happened" has none."""
    return not _IGNORED_WORDS.issuperset(_tokenize_text(text))


@lru_cache(10_000)
def _tokenize_text(text: str) -> Sequence[str]:
    text = text.lower()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return _WORD_PATTERN.findall(text)


def _convert_tokens(tokens: Iterable[str], context: frozenset[str]) -> frozenset[str]:
    """Return the terms of `tokens`. `context` has the stems of the whole eventuality."""
    terms: set[str] = set()
    for stem in (stem_word(token) for token in tokens if token not in _IGNORED_WORDS):
        entries = _REPLACEMENTS.get(stem, ())
        terms.update(next((new for new, nouns in entries if not nouns or not nouns.isdisjoint(context)), [stem]))
    return frozenset(terms)


def _collect_subtrees(words: list[EventualityWord], heads: Iterable[int]) -> set[int]:
    return {index for head in heads for index in get_subtree_indexes(words, head)}


def _get_preposition(words: list[EventualityWord], head: int) -> str:
    return " ".join(word.lemma for word in words if word.head == head and word.label == "case")


def _find_time_modifiers(words: list[EventualityWord]) -> Iterator[int]:
    for index, word in enumerate(words):
        if word.lemma in TIME_NOUNS and word.label.startswith(("obl", "nmod", "advmod", "compound")):
            yield index


def _find_background_phrases(words: list[EventualityWord]) -> Iterator[int]:
    return (word.head for word in words if word.label == "case" and word.lemma in BACKGROUND_PREPOSITIONS)


def _find_optional_modifiers(words: list[EventualityWord]) -> Iterator[int]:
    """Yield the modifiers that narrow an event. Adjectives are not among them, since they can reverse it."""
    for index, (_, upos, head, label) in enumerate(words):
        if label in ("nmod:poss", "nummod", "flat") or (label == "compound" and upos in ("NOUN", "PROPN")):
            is_last_of_root = label == "compound" and words[head].head < 0 and index == head - 1
            has_participle = any(word.head == head and (word.label, word.upos) == ("amod", "VERB") for word in words)
            if has_participle or not is_last_of_root:  # "SSL" in "an expired SSL certificate", not "a memory leak"
                yield index
        elif label in ("obl", "nmod") and _get_preposition(words, index) in ("in", "on", "at", "for", "during"):
            has_complement = any(word.head == head and word.label in _COMPLEMENT_LABELS for word in words[:index])
            if has_complement or (label == "obl" and any(word.upos == "NOUN" for word in words[:head])):
                yield index


def _find_roles(words: list[EventualityWord]) -> list[tuple[int, str]]:
    arguments = [(index, _ROLES[word.label]) for index, word in enumerate(words) if word.label in _ROLES]
    directions = [
        (word.head, word.lemma) for word in words if word.label == "case" and word.lemma in _DIRECTIONAL_PREPOSITIONS
    ]
    has_direction = len(directions) > 1 or any(role == "than" for _, role in directions)
    return (arguments if len(arguments) > 1 else []) + (directions if has_direction else [])
