"""Separates statements from questions, imperatives, relative clauses and non-factive complements."""

from .clauses import Clause, find_enclosing_clause
from .factuality import is_in_non_factive_context
from .lexicon import PARENTHETICAL_VERBS
from .relative_clauses import can_drop_relative
from .tree import SUBJECT_LABELS, DependencyTree

_ADNOMINAL_LABELS = frozenset({"acl", "acl:relcl", "advcl:relcl"})
_CLAUSE_FINAL_PUNCTUATION = frozenset({".", "!", ";", ":", "...", "…", "“", "”", '"'})
_ADDRESSEES = frozenset({"you", "somebody", "someone", "everybody", "everyone", "nobody"})
_INVERSION_TRIGGERS = frozenset(
    {"nor", "neither", "never", "not", "only", "no", "hardly", "scarcely", "seldom", "rarely", "little"}
)


def is_statement(tree: DependencyTree, clauses: dict[int, Clause], clause: Clause) -> bool:
    """Return True if `clause`, one of `clauses`, has a subject and is asserted or supposed."""
    if (
        clause.subject is None
        or clause.has_ambiguous_scope
        or _is_imperative(tree, clause)
        or is_reporting_clause(tree, clause)
    ):
        return False
    first = clause
    while first.first_conjunct and (
        first.subject == first.first_conjunct.subject or not tree.follows_punctuation(first.head)
    ):
        first = first.first_conjunct
    if tree.labels[first.head] in _ADNOMINAL_LABELS and not _is_linked_relative(tree, clauses, first):
        return False
    if not (
        clause.is_controlled or tree.is_finite(first.head) or tree.is_finite(clause.head) or _has_bare_verb(tree, first)
    ):
        return False
    return not is_question(tree, clauses, clause) and not is_in_non_factive_context(tree, clauses, clause.head)


def _is_linked_relative(tree: DependencyTree, clauses: dict[int, Clause], clause: Clause) -> bool:
    """Return True for a relative clause that is a connective's argument: "Ann, who left because she was tired"."""
    main = find_enclosing_clause(tree, clauses, tree.heads[clause.head])
    leading = tree.words[tree.find_first_word(clause.head)]
    if main is None or not (clause.has_antecedent_subject or leading in ("where", "when")):
        return False
    linked = any(
        tree.find_first_word(word) in tree.connective_words and word in clauses and clauses[word].subject is not None
        for word in tree.find_children(clause.head, ("conj", "advcl"))
    )
    return linked and can_drop_relative(tree, main, clause.head)


def is_inverted(tree: DependencyTree, clause: Clause) -> bool:
    """Return True if an auxiliary of `clause` precedes its subject, as in "had I known"."""
    if clause.subject is None or clause.is_controlled or tree.labels[clause.subject].startswith("csubj"):
        return False
    return bool(clause.verb_group) and clause.verb_group[0] < clause.subject < clause.head


def is_question(tree: DependencyTree, clauses: dict[int, Clause], clause: Clause) -> bool:
    """Return True if `clause` is part of a question, by its punctuation or its word order."""
    for word in tree.words[clause.head + 1 :] if tree.has_question_mark else ():
        if "?" in word and not word.strip("?!."):
            if not _ends_before_question(tree, clauses, clause):
                return True
            break
        if word in _CLAUSE_FINAL_PUNCTUATION:
            break
    # Informal text omits the question mark.
    ancestor: Clause | None = clause
    while ancestor:
        if _has_question_order(tree, ancestor):
            return True
        if tree.labels[ancestor.head] == "parataxis" or (
            ancestor.first_conjunct and ancestor.subject == _find_own_subject(tree, ancestor)
        ):
            return False
        ancestor = find_enclosing_clause(tree, clauses, tree.heads[ancestor.head])
    return False


def _find_own_subject(tree: DependencyTree, clause: Clause) -> int | None:
    return next(iter(tree.find_children(clause.head, SUBJECT_LABELS)), None)


def _ends_before_question(tree: DependencyTree, clauses: dict[int, Clause], clause: Clause) -> bool:
    """Return True in "I like tea, but do you drink it?". A tag question such as "aren't you?" has no main verb."""
    while tree.labels[clause.head] not in ("root", "parataxis") and (
        ancestor := find_enclosing_clause(tree, clauses, tree.heads[clause.head])
    ):
        if _has_question_order(tree, clause):
            return False
        clause = ancestor
    following = (
        clauses.get(word) for word in tree.find_children(clause.head, ("conj", "parataxis")) if word > clause.head
    )
    return any(other and _has_question_order(tree, other) for other in following)


def _has_question_order(tree: DependencyTree, clause: Clause) -> bool:
    if clause.subject is None:
        return False
    there = tree.find_child(clause.head, "expl")
    if there is not None and tree.words[there] == "there":
        return there > min([clause.head, *clause.verb_group]) and tree.labels[clause.head] != "advcl"
    if not is_inverted(tree, clause) or tree.labels[clause.head] == "advcl":
        return False
    if tree.find_first_word(clause.subject) > clause.verb_group[0] + 2:
        return False
    leading = tree.words[tree.find_first_word(clause.head) : clause.verb_group[0]]
    return _INVERSION_TRIGGERS.isdisjoint(leading)


def _has_bare_verb(tree: DependencyTree, clause: Clause) -> bool:
    """Return True for a base-form verb without "to": a subjunctive, or a mistagged present tense."""
    return tree.xpos[clause.head] == "VB" and not any(tree.words[word] == "to" for word in tree.children[clause.head])


def _is_imperative(tree: DependencyTree, clause: Clause) -> bool:
    if clause.subject is None or tree.labels[clause.head] == "advcl":
        return False
    verb = clause.verb_group[0] if clause.verb_group else clause.head
    return tree.xpos[verb] == "VB" and tree.words[clause.subject] in _ADDRESSEES and not clause.first_conjunct


def is_reporting_clause(tree: DependencyTree, clause: Clause) -> bool:
    """Return True for a parenthetical reporting `clause`, such as "she said" or "you know"."""
    head = clause.head
    if tree.lemmas[head] not in PARENTHETICAL_VERBS or tree.find_children(head, ("obj", "xcomp", "obl")):
        return False
    if tree.labels[head] == "advcl":
        return tree.words[tree.find_first_word(head)] in ("as", "like")
    parenthetical = head if tree.labels[head] == "parataxis" else tree.find_child(head, "parataxis")
    return parenthetical is not None and tree.find_first_word(parenthetical) not in tree.connective_words
