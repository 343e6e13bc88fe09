"""Disambiguates subordinators by the tense and aspect of their two clauses."""

from ...core.relation import RelationType
from .clauses import Clause
from .connectives import SUBORDINATORS, Phrase
from .lexicon import REPORTING_VERBS, STATIVE_VERBS
from .tree import DependencyTree

_Type = RelationType
_MANNER_VERBS = frozenset(
    "do be happen please like wish want note show mention announce describe state recall discuss".split()
)
# After "since" they name the start of a period.
_INCEPTIVE_PREDICATES = frozenset(
    "begin start bear born found launch child kid boy girl baby teenager young little".split()
)


def resolve_subordinator_sense(
    tree: DependencyTree, phrase: Phrase, clause: Clause, main: Clause | None
) -> RelationType | None:
    """Return the relation type of the subordinator `phrase`, which attaches `clause` to `main`, or None."""
    if main is not None:
        if phrase == ("since",):
            return _resolve_since(tree, clause, main)
        if phrase[0] == "whether" and tree.labels[clause.head] == "advcl":
            return _resolve_whether(tree, clause)
        if phrase in (("while",), ("whilst",)):
            return _resolve_while(tree, clause, main)
        if phrase == ("just", "as"):  # an instant or a comparison, never a cause
            is_event = is_past(tree, clause) and not is_stative(tree, clause)
            return _Type.SYNCHRONOUS if is_event and _resolve_as(tree, clause, main) else None
        if phrase == ("as",):
            return _resolve_as(tree, clause, main)
    return SUBORDINATORS[phrase]


def is_past(tree: DependencyTree, clause: Clause) -> bool:
    """Return True if the first verb of `clause` is in the past tense."""
    return tree.xpos[clause.verb_group[0] if clause.verb_group else clause.head] == "VBD"


def _get_auxiliaries(tree: DependencyTree, clause: Clause) -> set[str]:
    return {"modal" if tree.xpos[word] == "MD" else tree.lemmas[word] for word in clause.verb_group}


def is_stative(tree: DependencyTree, clause: Clause) -> bool:
    """Return True if `clause` describes a state rather than an event."""
    return (
        tree.upos[clause.head] != "VERB"
        or tree.lemmas[clause.head] in STATIVE_VERBS
        or not _get_auxiliaries(tree, clause).isdisjoint(("modal", "have"))
        or bool(tree.find_negations(clause.head))
    )


def _resolve_since(tree: DependencyTree, clause: Clause, main: Clause) -> RelationType:
    """Return Succession if `main` describes the period since an event ("I have not slept since he left"), or Reason."""
    perfect = "have" in _get_auxiliaries(tree, main)
    is_duration = tree.lemmas[main.head] in ("year", "month", "week", "day", "hour", "long", "time", "while", "age")
    is_past_event = is_past(tree, clause) and not tree.find_negations(clause.head) or not tree.is_finite(clause.head)
    if is_duration or (is_past_event and perfect) or not tree.is_finite(clause.head):
        return _Type.SUCCESSION
    if not is_past_event or "modal" in _get_auxiliaries(tree, main) | _get_auxiliaries(tree, clause):
        return _Type.REASON
    if tree.lemmas[clause.head] in _INCEPTIVE_PREDICATES or tree.find_modifiers(clause.head, ("last", "first")):
        return _Type.SUCCESSION
    return _Type.REASON if is_past(tree, main) or is_stative(tree, clause) else _Type.SUCCESSION


def _resolve_whether(tree: DependencyTree, clause: Clause) -> RelationType | None:
    """Return Concession for a detached clause: "we sail, whether it rains or not"."""
    is_detached = clause.head < tree.heads[clause.head] or tree.follows_punctuation(clause.head)
    return _Type.CONCESSION if is_detached and tree.words[tree.find_first_word(clause.head)] == "whether" else None


def _resolve_while(tree: DependencyTree, clause: Clause, main: Clause) -> RelationType:
    if tree.xpos[clause.head] == "VBG" or not tree.is_finite(clause.head):
        return _Type.SYNCHRONOUS
    if clause.head < main.head:
        return _Type.SYNCHRONOUS if is_past(tree, clause) and is_past(tree, main) else _Type.CONCESSION
    if _has_pronoun_subject(tree, clause) and not tree.follows_punctuation(clause.head):
        return _Type.SYNCHRONOUS
    return (
        _Type.SYNCHRONOUS
        if is_past(tree, clause) and not is_stative(tree, clause) and _is_active(tree, clause)
        else _Type.CONTRAST
    )


def _has_pronoun_subject(tree: DependencyTree, clause: Clause) -> bool:
    return clause.subject is not None and tree.xpos[clause.subject] == "PRP"


def _is_active(tree: DependencyTree, clause: Clause) -> bool:
    return tree.find_child(clause.head, "aux:pass") is None


def _resolve_as(tree: DependencyTree, clause: Clause, main: Clause) -> RelationType | None:
    lemma = tree.lemmas[clause.head]
    complete = bool(tree.find_children(clause.head, ("obj", "xcomp", "ccomp")))
    manner = lemma in REPORTING_VERBS or lemma in _MANNER_VERBS
    if tree.upos[clause.head] == "AUX" or lemma == tree.lemmas[main.head] != "be":
        return None  # "as he does", "he lives as his father lived"
    if manner and not complete and tree.find_child(clause.head, "expl") is None:
        return None  # "as you know"
    if tree.xpos[clause.head] == "VBG":
        return _Type.SYNCHRONOUS
    explains_state = clause.head > main.head and (
        tree.upos[main.head] != "VERB" or bool(tree.find_negations(main.head))
    )
    if is_stative(tree, clause) or explains_state or not (is_past(tree, clause) or _is_active(tree, clause)):
        return _Type.REASON
    return _Type.SYNCHRONOUS
