"""Builds the eventuality of a noun phrase that is a cause or an effect."""

from collections.abc import Container

from ....core.eventuality import NOUN_PHRASE_PATTERN, EventualityOccurrence
from ....core.sentence import ROOT
from ..canonical_text import build_canonical_text
from ..coordination import MAX_CONJUNCT_COMBINATIONS, find_conjuncts
from ..display_name import join_forms
from ..eventualities import build_occurrence
from ..lexicon import BINOMIALS, LIGHT_NOUNS, WH_WORDS
from ..token_selection import TokenSelection
from ..tree import RELATIVE_LABELS, DependencyTree
from .lexicon import TRANSPARENT_NOUNS, is_time_expression

MAX_NOUN_PHRASE_WORDS = 16
_MAX_PARTICIPLE_WORDS = 6
_MODIFIER_LABELS = frozenset(
    {"det", "det:predet", "amod", "compound", "nummod", "flat", "nmod", "nmod:poss", "nmod:desc", "acl", "case"}
)
_DROPPED_LABELS = RELATIVE_LABELS | {
    "punct",
    "appos",
    "parataxis",
    "discourse",
    "dep",
    "list",
    "nmod:unmarked",
    "advcl",
}
_EXAMPLE_PREPOSITIONS = ("such", "like", "including")


def find_semantic_heads(tree: DependencyTree, noun: int) -> list[int]:
    """Return the nouns that the phrase of `noun` denotes: its conjuncts and examples, below any quantity noun."""
    heads, pending = [], [noun]
    for word in pending:
        phrases = tree.find_children(word, ("nmod",))
        partitives = [other for other in phrases if tree.get_preposition(other) == "of"]
        is_transparent = tree.lemmas[word] in TRANSPARENT_NOUNS or tree.upos[word] == "NUM"
        if is_transparent and partitives and not _has_comparative(tree, word):
            pending.append(partitives[0])
        else:
            heads.append(word)
        pending += [other for other in find_conjuncts(tree, word) if _is_separate_conjunct(tree, word, other)]
        pending += [other for other in phrases if tree.get_preposition(other) in _EXAMPLE_PREPOSITIONS]
    return heads[:MAX_CONJUNCT_COMBINATIONS]


def _has_comparative(tree: DependencyTree, noun: int) -> bool:
    """Return True in "the increased number of requests", where the quantity is the event."""
    modifiers = tree.find_children(noun, ("amod",))
    return any(
        tree.xpos[word] in ("JJR", "VBN", "VBG") or tree.words[word] in ("high", "low", "small", "excessive")
        for word in modifiers
    )


def _is_separate_conjunct(tree: DependencyTree, first: int, conjunct: int) -> bool:
    if (tree.lemmas[first], tree.lemmas[conjunct]) in BINOMIALS or tree.find_child(conjunct, "cop") is not None:
        return False
    return tree.upos[conjunct] in ("NOUN", "PROPN") or (
        tree.xpos[conjunct] == "VBG" and len(tree.children[conjunct]) < 3
    )


def build_noun_phrase(
    tree: DependencyTree, noun: int, excluded: Container[int], sentence_index: int
) -> EventualityOccurrence | None:
    """Return the eventuality of the phrase of `noun` without the subtrees of `excluded`, or None if it has no content.

    Dates, parentheses and relative clauses are dropped, so that mentions in different documents share a node.
    """
    if (
        tree.upos[noun] not in ("NOUN", "PROPN", "VERB")
        or tree.words[noun] in WH_WORDS
        or is_time_expression(tree, noun)
    ):
        return None
    arcs = {noun: (ROOT, "root")}
    pending = [word for word in tree.children[noun] if _is_head_modifier(tree, noun, word)]
    for word in pending:
        if word not in excluded and _is_kept(tree, word):
            arcs[word] = tree.heads[word], tree.labels[word]
            pending += tree.children[word]
    if len(arcs) > MAX_NOUN_PHRASE_WORDS:  # keep the words up to the head, and a short "of" phrase
        arcs = _drop_postmodifiers(tree, noun, arcs)
    if tree.lemmas[noun] in LIGHT_NOUNS and not any(word > noun for word in arcs):
        return None
    ordered = sorted(arcs)
    canonical = build_canonical_text(tree, TokenSelection(noun, None, arcs), ordered)
    name = join_forms(tree, ordered, {word: tree.sentence.forms[word] for word in ordered})
    return build_occurrence(tree, canonical, name, NOUN_PHRASE_PATTERN, noun, sentence_index)


def _is_head_modifier(tree: DependencyTree, noun: int, word: int) -> bool:
    """Return True if `word` belongs to the noun phrase, and not to a clause whose predicate is `noun`."""
    label = tree.labels[word]
    if label == "conj":
        return (tree.lemmas[noun], tree.lemmas[word]) in BINOMIALS
    if label == "obj":
        return word > noun
    is_before_copula = any(word < copula for copula in tree.find_children(noun, ("cop",)))
    if label == "case":
        return tree.words[word + 1 : word + 2] == ["-"]  # "out-of-memory errors"
    return label in _MODIFIER_LABELS and not is_before_copula


def _is_kept(tree: DependencyTree, word: int) -> bool:
    label = tree.labels[word]
    if label in _DROPPED_LABELS or word in tree.connective_words:
        return False
    if word < tree.heads[word] or label in ("flat", "fixed", "case"):
        return True
    if label == "conj":
        return not tree.is_finite(word)
    if (
        tree.follows_punctuation(word)
        or tree.words[word - 1] in ("[", "(")
        or tree.get_preposition(word) in _EXAMPLE_PREPOSITIONS
    ):
        return False
    if label == "acl" and not tree.get_preposition(word):
        return len(tree.get_subtree(word)) <= _MAX_PARTICIPLE_WORDS
    is_date = is_time_expression(tree, word) and (tree.get_preposition(word) != "of" or tree.upos[word] != "NOUN")
    return not (is_date and label.startswith(("nmod", "obl")))


def _drop_postmodifiers(
    tree: DependencyTree, noun: int, arcs: dict[int, tuple[int, str]]
) -> dict[int, tuple[int, str]]:
    """Return `arcs` with the first phrase after `noun` as its only postmodifier, itself without postmodifiers."""
    complement = min((word for word, (head, _) in arcs.items() if head == noun and word > noun), default=noun)
    kept = {noun: arcs[noun]}
    for word, arc in arcs.items():  # heads precede their dependents
        if word <= complement and arc[0] in kept:
            kept[word] = arc
    return kept
