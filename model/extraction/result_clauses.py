"""Recognizes result clauses that complete a degree word: "so ... that" and "such ... that"."""

from .clauses import Clause, find_enclosing_clause, is_negated
from .lexicon import EMOTIVE_ADJECTIVES, NON_FACTIVE_PREDICATES
from .tree import DependencyTree

_MAX_DEGREE_DISTANCE = 7  # words before "that"


def find_degree_word(tree: DependencyTree, clause: int) -> int | None:
    """Return the "so" or "such" that `clause` completes ("so tired that I slept", not "so glad that"), or None."""
    if tree.labels[clause] not in ("advcl", "ccomp", "parataxis"):
        return None
    if "so" not in tree.words and "such" not in tree.words:
        return None
    if tree.labels[clause] == "ccomp" and tree.lemmas[tree.heads[clause]] in NON_FACTIVE_PREDICATES:
        return None  # "she so firmly denied that he left"
    that = tree.find_complementizer(clause)
    if that is None:
        graded, subject = tree.heads[clause], tree.find_child(clause, "nsubj")
        follows = 0 < graded < clause and subject is not None and tree.find_first_word(subject) == graded + 1
        return graded - 1 if follows and tree.upos[graded] == "ADJ" and _is_resultative_so(tree, graded - 1) else None
    for word in range(max(that - _MAX_DEGREE_DISTANCE, 0), that - 1):
        if tree.words[word] == "such" and tree.words[word + 1] != "as":
            return word if tree.labels[clause] == "advcl" else None
        if tree.labels[word] == "advmod" and tree.heads[word] == word + 1 and _is_resultative_so(tree, word):
            return word
    return None


def is_degree_negated(tree: DependencyTree, clauses: dict[int, Clause], degree: int) -> bool:
    """Return True if the degree word `degree` is negated, which denies its result: "not so tired that he slept"."""
    main = find_enclosing_clause(tree, clauses, degree)
    return (degree > 0 and tree.is_negation(degree - 1)) or (main is not None and is_negated(tree, main))


def _is_resultative_so(tree: DependencyTree, word: int) -> bool:
    return tree.words[word] == "so" and tree.words[word + 1] not in EMOTIVE_ADJECTIVES
