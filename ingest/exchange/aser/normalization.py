"""Converts ASER's eventualities to our canonical text, so that queries in plain English match them.

Only closed-class words affect the rules, so most rows share their shape with many others. The rules run once for each
shape, with `str.format` placeholders for the other words, and each row fills in the resulting template.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ....core.lexicon import ARTICLES, MASS_NOUNS, NEGATIONS, PRONOUN_FORMS, STANDARD_SPELLING
from ....core.sentence import ROOT, Sentence
from ....model.extraction.canonical_text import canonicalize_clause, order_clause
from ..rows import NormalizedEventuality
from .inflection import inflect_lemma
from .tree_conversion import AserDependency, AserToken, convert_from_aser_tree
from .tree_inference import infer_clause_tree
from .word_classes import ASER_MODALS, AUXILIARY_VERBS, CLOSED_CLASS_TAGS, EXPANDED_CONTRACTIONS, INITIAL_CONNECTIVES

MAX_ASER_WORDS = 200

# The words that a shape keeps, mapped to their standard spelling. Tree inference depends on more of them.
_RULE_WORDS = (
    *(ARTICLES | ASER_MODALS | AUXILIARY_VERBS | INITIAL_CONNECTIVES | MASS_NOUNS | NEGATIONS),
    *PRONOUN_FORMS,
    *STANDARD_SPELLING,
    *("'s", "to", "go", "few", "little"),
)
_SHAPE_WORDS = {word: word for word in _RULE_WORDS} | EXPANDED_CONTRACTIONS
_INFERENCE_SHAPE_WORDS = {word: word for word in (*CLOSED_CLASS_TAGS, "guy", "people")} | _SHAPE_WORDS
_PLACEHOLDERS = [f"{{{index}}}" for index in range(MAX_ASER_WORDS)]

_UNINFLECTED_TAGS = ("NN", "VB", "VBP", "JJ", "RB")
_TENSE_LABEL = "tense"  # not a UD label: marks the words of a periphrastic future
_ADVERB = re.compile(r"(?<!fami)(?<!\bbel)(?<!\bal)(?<!\bf)(?<!rep)(?<!pp)(?<!ita)(?<!\bug)(?<!\bsil)(?<!ove)ly$")
_A_BEFORE_VOWEL = re.compile(r"\ba (?=[aeio]|u(?!ni|s[eu])|hour|hon)")


class _EventualityTemplate(NamedTuple):
    """Format strings whose placeholders are the lemmas of a row, followed by the forms that `inflections` list."""

    text: str
    name: str
    inflections: list[tuple[int, str]]  # a word index and a Penn tag
    has_going_to: bool
    negated: bool
    structure: str

    def fill_placeholders(self, words: Sequence[str], lemmas: Sequence[str], pattern: str) -> NormalizedEventuality:
        forms = [
            inflect_lemma(words[index], tag) if words[index] == lemmas[index] or tag == "NNPS" else words[index]
            for index, tag in self.inflections
        ]
        name = self.name.format(*lemmas, *forms)
        if "a " in name:
            name = _A_BEFORE_VOWEL.sub("an ", name)
        if self.has_going_to:
            pattern = pattern.replace("s-v-", "s-", 1)
        return NormalizedEventuality(self.text.format(*lemmas, *forms), name, pattern, self.negated, self.structure)


def normalize_tree(
    words: Sequence[str],
    lemmas: Sequence[str],
    tags: Sequence[str],
    dependencies: Sequence[AserDependency],
    pattern: str,
) -> NormalizedEventuality | None:
    """Normalize an ASER 2.x eventuality from its stored `words`, their `lemmas` and `tags`, and its `pattern`.

    Return None if `dependencies` do not form a tree.
    """
    shape = _compute_shape(lemmas, _SHAPE_WORDS)
    template = _build_tree_template(shape, tuple(tags), tuple(map(tuple, dependencies)))
    return template and template.fill_placeholders(words, lemmas, pattern)


def normalize_words(
    lemmas: Sequence[str], verbs: Sequence[str], skeleton: Sequence[str], pattern: str
) -> NormalizedEventuality:
    """Normalize an eventuality without a tree, as in ASER 1.0. The result has no structure, as its tree is inferred.

    `verbs` and `skeleton` are subsequences of `lemmas`, and `pattern` is ASER's pattern code.
    """
    shape = _compute_shape(lemmas, _INFERENCE_SHAPE_WORDS)
    symbols = dict(zip(lemmas, shape, strict=True))
    if len(symbols) < len(lemmas):  # equal lemmas must have equal placeholders
        shape = tuple(map(symbols.__getitem__, lemmas))
    adverbs = [symbols[word] for word in lemmas if word[-2:] == "ly" and _ADVERB.search(word) and word not in verbs]
    template = _build_inferred_template(
        shape, pattern, tuple(map(symbols.get, verbs)), tuple(map(symbols.get, skeleton)), tuple(adverbs)
    )
    return template.fill_placeholders(lemmas, lemmas, pattern)


def _compute_shape(lemmas: Sequence[str], kept_words: dict[str, str]) -> tuple[str, ...]:
    return tuple(map(kept_words.get, lemmas, _PLACEHOLDERS, strict=False))


@lru_cache(50_000)
def _build_tree_template(
    shape: tuple[str, ...], tags: tuple[str, ...], dependencies: tuple[AserDependency, ...]
) -> _EventualityTemplate | None:
    tokens = convert_from_aser_tree(shape, tags, dependencies)
    return _build_template(tokens) if tokens else None


@lru_cache(50_000)
def _build_inferred_template(
    shape: tuple[str, ...], pattern: str, verbs: tuple[str, ...], skeleton: tuple[str, ...], adverbs: tuple[str, ...]
) -> _EventualityTemplate:
    return _build_template(infer_clause_tree(shape, pattern, verbs, skeleton, adverbs))._replace(structure="")


def _build_template(tokens: list[AserToken]) -> _EventualityTemplate:
    inflections: list[tuple[int, str]] = []

    def build_form(token: AserToken) -> str:
        if token.lemma == "be":
            return _inflect_be(token, tokens)
        if not token.lemma.startswith("{"):
            return inflect_lemma(token.lemma, token.tag)
        if token.tag in _UNINFLECTED_TAGS:
            return token.lemma
        inflections.append((int(token.lemma[1:-1]), token.tag))
        return f"{{{len(tokens) + len(inflections) - 1}}}"

    _restore_closed_class_forms(tokens)
    forms = [build_form(token) for token in tokens]
    name_words = [forms[index] for index in order_clause(*_build_clause(tokens, forms))]
    name = " ".join("I" if word == "i" else word for word in name_words).replace(" 's", "'s")
    has_going_to = _demote_going_to(tokens)
    canonical = canonicalize_clause(*_build_clause(tokens, forms))
    return _EventualityTemplate(
        canonical.text, name, inflections, has_going_to, canonical.is_negated, canonical.structure
    )


def _build_clause(tokens: list[AserToken], forms: list[str]) -> tuple[Sentence, list[int]]:
    """Return `tokens` as a sentence, and the indexes of all its words except connectives and punctuation."""
    rows = [(token.lemma, token.upos, token.tag, token.head, token.label) for token in tokens]
    lemmas, upos, tags, heads, labels = map(list, zip(*rows, strict=True))
    root = heads.index(ROOT)
    dependents = _find_first_dependents(tokens, root)
    subject = dependents.get("nsubj", dependents.get("nsubj:pass", 0))
    kept = [
        index
        for index, token in enumerate(tokens)
        if token.label not in ("punct", "discourse", _TENSE_LABEL)
        and not (token.head == root and token.label in ("cc", "mark") and token.lemma != "to")
    ]
    while kept[0] < subject and heads[kept[0]] == root and lemmas[kept[0]] in INITIAL_CONNECTIVES:
        del kept[0]
    return Sentence(forms, lemmas, upos, tags, heads, labels, [], []), kept


def _restore_closed_class_forms(tokens: list[AserToken]) -> None:
    """Restore the case of pronouns, which lemmatization removes, and resolve contractions that depend on the tag."""
    for token in tokens:
        if token.tag.startswith("PRP"):
            token.lemma = STANDARD_SPELLING.get(token.lemma, token.lemma)
        if token.lemma == "ca" and token.tag == "MD":
            token.lemma = "can"
        elif token.lemma == "'s" and token.tag.startswith("VB"):
            token.lemma = "have" if token.label == "aux" and tokens[token.head].tag != "VBG" else "be"
        elif token.lemma in PRONOUN_FORMS and token.tag.startswith("PRP"):
            object_form, possessive = PRONOUN_FORMS[token.lemma]
            role = tokens[token.head].label if token.label == "conj" else token.label
            if token.tag == "PRP$" or role == "nmod:poss":
                token.lemma = possessive
            elif not role.startswith("nsubj") or tokens[token.head].label == "xcomp":
                token.lemma = object_form


def _find_first_dependents(tokens: list[AserToken], head: int) -> dict[str, int]:
    """Return the index of the first dependent of `head` for each label."""
    return {token.label: index for index, token in reversed(list(enumerate(tokens))) if token.head == head}


def _inflect_be(token: AserToken, tokens: list[AserToken]) -> str:
    subject = next((other for other in tokens if other.label.startswith("nsubj")), token)
    if token.tag == "VBP":
        return "am" if subject.lemma == "i" else "are"
    if token.tag == "VBD" and (subject.tag.endswith("S") or subject.lemma in ("you", "we", "they")):
        return "were"
    return inflect_lemma("be", token.tag)


def _demote_going_to(tokens: list[AserToken]) -> bool:
    """Make the complement of a future "going to" the root, as it only marks tense. Return True if there was one."""
    root = next(index for index, token in enumerate(tokens) if token.head == ROOT)
    complement = _find_first_dependents(tokens, root).get("xcomp")
    is_going = tokens[root].lemma == "go" and tokens[root].tag == "VBG"
    if not is_going or complement is None or root + 1 == len(tokens) or tokens[root + 1].label != "mark":
        return False
    for token in tokens:
        if token.head in (root, ROOT):
            token.head = complement
    tokens[complement].head, tokens[complement].label = ROOT, "root"
    tokens[root].label = tokens[root + 1].label = _TENSE_LABEL
    return True
