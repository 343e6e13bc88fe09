"""Completes the clauses that are not statements, so that they can be arguments of a relation."""

from copy import replace

from ...core.sentence import ROOT
from .clauses import Clause, find_enclosing_clause
from .factuality import is_in_non_factive_context
from .mood import is_question, is_reporting_clause
from .relative_clauses import can_drop_relative
from .tree import NOMINAL_UPOS, OBJECT_LABELS, RELATIVE_LABELS, DependencyTree

# As imperatives or without a subject, these are formulas and not events: "thank you", "let's see".
_FORMULAIC_VERBS = frozenset({"let", "thank", "excuse", "pardon", "bless", "damn", "suppose", "mind", "welcome"})
_ATTENTION_VERBS = frozenset({"look", "see", "listen", "say", "wait", "come", "mean", "know", "guess", "think", "hope"})
_PREVENTION_VERBS = frozenset(
    "prevent stop keep save protect bar ban block prohibit deter discourage dissuade restrain refrain abstain".split()
)
_MAIN_CLAUSE_LABELS = ("root", "parataxis", "ccomp")


def complete_clause(tree: DependencyTree, clauses: dict[int, Clause], clause: Clause) -> Clause | None:
    """Return `clause` with its implicit subject, if it has one, or None if it cannot be an argument.

    An imperative gets "you", and a participle or an infinitive gets the subject of its main clause.
    """
    if clause.has_ambiguous_scope or is_reporting_clause(tree, clause):
        return None
    if is_question(tree, clauses, clause) or is_in_non_factive_context(tree, clauses, clause.head):
        return None
    first = clause
    while first.first_conjunct and first.subject == first.first_conjunct.subject:
        first = first.first_conjunct
    label = tree.labels[first.head]
    if label in RELATIVE_LABELS:
        return clause if _is_complete_relative(tree, clauses, first) else None
    if clause.subject is not None:
        return clause
    if _is_formulaic(tree, clause) or _is_unrealized_gerund(tree, first.head):
        return None
    if label == "acl":
        return _inherit_antecedent(tree, first, clause)
    if label == "advcl" and not tree.is_finite(first.head):
        return _inherit_subject(tree, clauses, first, clause)
    if label.startswith("csubj"):
        return clause
    if label in _MAIN_CLAUSE_LABELS or first.first_conjunct:
        return _complete_main_clause(tree, first, clause)
    return None


def _is_formulaic(tree: DependencyTree, clause: Clause) -> bool:
    lemma = tree.lemmas[clause.head]
    if lemma in _ATTENTION_VERBS:
        return not tree.find_children(clause.head, ("obj", "obl", "xcomp", "advcl"))
    return lemma in _FORMULAIC_VERBS and not tree.is_infinitive(clause.head)


def _is_unrealized_gerund(tree: DependencyTree, gerund: int) -> bool:
    """Return True in "she left without paying" and "he kept himself from falling"."""
    preposition = tree.get_preposition(gerund)
    return preposition == "without" or (preposition == "from" and tree.lemmas[tree.heads[gerund]] in _PREVENTION_VERBS)


def _is_complete_relative(tree: DependencyTree, clauses: dict[int, Clause], relative: Clause) -> bool:
    """Return True if `relative` has no gap, and is not a restriction of a generic noun ("people who smoke")."""
    main = find_enclosing_clause(tree, clauses, tree.heads[relative.head])
    if not (relative.has_antecedent_subject or tree.words[tree.find_first_word(relative.head)] in ("where", "when")):
        return False
    return main is None or can_drop_relative(tree, main, relative.head)


def _inherit_antecedent(tree: DependencyTree, first: Clause, clause: Clause) -> Clause | None:
    """Give a participle the noun that it modifies: "workers demanding pay". Other adnominal verbs get no subject."""
    noun = tree.heads[first.head]
    if tree.get_preposition(first.head):
        return clause
    if tree.upos[noun] not in NOMINAL_UPOS or tree.is_negative_phrase(noun):
        return None
    return replace(clause, subject=noun, is_controlled=True, has_antecedent_subject=True)


def _inherit_subject(tree: DependencyTree, clauses: dict[int, Clause], first: Clause, clause: Clause) -> Clause | None:
    main = find_enclosing_clause(tree, clauses, tree.heads[first.head])
    main = main and complete_clause(tree, clauses, main)
    if tree.upos[clause.head] != "VERB" and not clause.verb_group:
        return None
    if tree.xpos[first.head] == "VBN" and not first.verb_group:
        return None  # "if needed" and "I like figs when dried" do not describe the subject
    if main is None or main.subject is None:
        return replace(
            clause, is_imperative=main is not None and main.is_imperative and not tree.is_passive(clause.head)
        )
    if tree.is_negative_phrase(main.subject):
        return None
    is_impersonal = tree.labels[main.subject].startswith(("expl", "csubj")) or tree.find_children(main.head, ("expl",))
    if is_impersonal or _has_other_agent(tree, main, first):
        return clause
    objects = tree.find_children(main.head, ("obj",))
    if objects and tree.get_preposition(first.head) == "for":  # "we thanked her for coming"
        return replace(clause, subject=objects[0], is_controlled=True)
    return replace(clause, subject=main.subject, is_controlled=True, has_antecedent_subject=main.has_antecedent_subject)


def _has_other_agent(tree: DependencyTree, main: Clause, adverbial: Clause) -> bool:
    """Return True if the agent of a purpose or means clause may not be the subject of `main`."""
    if tree.get_preposition(adverbial.head) != "by" and not tree.is_infinitive(adverbial.head):
        return False
    if tree.is_passive(main.head):  # "the road was closed to repair it"
        return not tree.is_passive(adverbial.head)
    objects = tree.find_children(main.head, OBJECT_LABELS) if tree.is_infinitive(adverbial.head) else []
    is_dispatch = tree.lemmas[main.head] in ("send", "dispatch", "deploy", "hire", "appoint", "enter", "bring", "give")
    # "She sent him to fetch water".
    return any(
        is_dispatch or tree.words[word] in ("me", "him", "her", "us", "you") or tree.upos[word] == "PROPN"
        for word in objects
    )


def _complete_main_clause(tree: DependencyTree, first: Clause, clause: Clause) -> Clause | None:
    verb = first.verb_group[0] if first.verb_group else first.head
    if tree.is_infinitive(first.head) or tree.upos[verb] not in ("VERB", "AUX"):
        return None
    if tree.xpos[verb] == "VB" or (tree.words[verb] == "do" and verb != first.head):
        is_parallel = tree.xpos[clause.head] in ("VB", "VBP") or tree.upos[clause.head] != "VERB" or clause is first
        return replace(clause, is_imperative=True) if is_parallel else None
    if tree.heads[first.head] != ROOT and tree.labels[first.head] != "parataxis":
        return None
    # A noun before the verb is probably a subject that the parser missed.
    nouns = (word for word in tree.children[first.head] if word < verb and tree.upos[word] in NOMINAL_UPOS)
    return clause if all(map(tree.get_preposition, nouns)) else None
