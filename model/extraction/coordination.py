"""Distributes a clause over its coordinated subjects, objects and complements, where that preserves the meaning."""

from itertools import product
from math import prod

from .clauses import Clause, is_negated
from .lexicon import (
    BINOMIALS,
    COLLECTIVE_INTRANSITIVE_VERBS,
    COLLECTIVE_MODIFIERS,
    COLLECTIVE_OBJECT_VERBS,
    COLLECTIVE_PREDICATES,
    MEASURE_UNITS,
)
from .tree import SUBJECT_LABELS, VERB_GROUP_LABELS, DependencyTree

MAX_CONJUNCT_COMBINATIONS = 12  # above this, coordinations are not split, so that output is linear in input

ConjunctChoice = dict[int, int]  # maps each first conjunct to the conjunct that replaces it

_ARGUMENT_LABELS = ("obj", "iobj", "obl", "obl:agent", "xcomp")


def expand_conjuncts(tree: DependencyTree, clause: Clause) -> list[ConjunctChoice]:
    """Return one choice for each combination of the distributive conjuncts in the arguments of `clause`."""
    if "conj" not in tree.labels:
        return [{}]
    slots = [clause.subject] if clause.subject is not None and not clause.has_antecedent_subject else []
    slots += tree.find_children(clause.predicate, _ARGUMENT_LABELS)
    if clause.predicate != clause.head:
        slots.append(clause.predicate)
    conjuncts_by_slot: dict[int, list[int]] = {}
    for slot in slots:
        if conjuncts := find_conjuncts(tree, slot):
            if _is_distributive(tree, clause, slot, conjuncts):
                conjuncts_by_slot[slot] = [slot, *conjuncts]
        elif tree.labels[slot] == "xcomp" and slot != clause.predicate:
            slots += tree.find_children(slot, _ARGUMENT_LABELS)
    if not conjuncts_by_slot or prod(map(len, conjuncts_by_slot.values())) > MAX_CONJUNCT_COMBINATIONS:
        return [{}]
    return [dict(zip(conjuncts_by_slot, chosen, strict=True)) for chosen in product(*conjuncts_by_slot.values())]


def find_conjuncts(tree: DependencyTree, first: int) -> list[int]:
    """Return the conjuncts that depend on `first`, excluding full clauses."""
    return [word for word in tree.children[first] if tree.labels[word] == "conj" and not is_clause(tree, word)]


def is_clause(tree: DependencyTree, word: int) -> bool:
    """Return True if `word` has its own subject or is finite."""
    return bool(tree.find_children(word, SUBJECT_LABELS)) or tree.is_finite(word)


def _is_distributive(tree: DependencyTree, clause: Clause, first: int, conjuncts: list[int]) -> bool:
    coordinator = tree.get_coordinator(conjuncts[0])
    if (tree.lemmas[first], tree.lemmas[conjuncts[0]]) in BINOMIALS or "NUM" in (
        tree.upos[first],
        tree.upos[conjuncts[0]],
    ):
        return False
    if all(tree.lemmas[word] in MEASURE_UNITS for word in (first, *conjuncts)) and coordinator == "and":
        return False
    if any(tree.words[word] in ("etc", "etc.", "so", "not", "forth", "else") for word in conjuncts):
        return False
    if coordinator in ("&", "rather", "instead", "than", "plus", "not") or _is_collective(tree, clause, first):
        return False
    if coordinator in ("or", "nor", "but"):
        return True
    # "I don't eat fish and meat" may negate only the combination.
    return first == clause.subject or not is_negated(tree, clause)


def _is_collective(tree: DependencyTree, clause: Clause, slot: int) -> bool:
    predicate = clause.predicate
    governor = predicate if slot == clause.subject else tree.heads[slot]
    if any(tree.words[word] in COLLECTIVE_MODIFIERS for word in (*tree.children[governor], *tree.children[slot])):
        return True
    if slot != clause.subject:
        return tree.lemmas[governor] in COLLECTIVE_OBJECT_VERBS
    if tree.find_child(slot, "cc:preconj") is not None:
        return False
    descendants = tree.get_subtree(predicate)
    for word in descendants:
        pair = tree.words[word - 1], tree.words[word]
        if word > slot and (pair in (("each", "other"), ("one", "another")) or pair[1] in ("together", "same")):
            return True
    if any(tree.words[word] in ("both", "all") for word in tree.children[predicate]):
        return True
    if (
        tree.xpos[predicate] == "NNS"
        and tree.find_child(predicate, "nmod:poss") is None
        and _is_collective_predicate(tree, predicate)
    ):
        return True
    return any(
        _is_collective_predicate(tree, word) for word in (predicate, *tree.find_children(predicate, ("xcomp", "amod")))
    ) or (
        tree.lemmas[predicate] in ("become", "make", "be")
        and any(_is_collective_predicate(tree, word) for word in tree.find_children(predicate, ("obj",)))
    )


def _is_collective_predicate(tree: DependencyTree, word: int) -> bool:
    lemma = tree.lemmas[word]
    if lemma not in COLLECTIVE_PREDICATES and not (
        lemma in COLLECTIVE_OBJECT_VERBS and tree.find_children(word, VERB_GROUP_LABELS)
    ):
        return False
    # "Tom and Ann met Joe" and "... agreed with Joe" name the other party.
    if lemma in COLLECTIVE_INTRANSITIVE_VERBS and tree.find_child(word, "obj") is not None:
        return False
    return not any(tree.words[tree.find_first_word(other)] == "with" for other in tree.find_children(word, ("obl",)))
