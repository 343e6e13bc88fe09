"""A matched causal construction, and the references to its two arguments."""

from enum import Enum, auto
from typing import NamedTuple

from ..tree import NOMINAL_UPOS, DependencyTree
from .constructions import CausalRole, Condition
from .noun_phrases import find_semantic_heads


class ReferenceType(Enum):
    """How the eventualities of an argument are obtained from its head word."""

    NOUN_PHRASE = auto()
    CLAUSE = auto()
    RESULT_CLAUSE = auto()  # a clause whose subject only refers to the cause: ", killing ten"
    PREDICATION = auto()  # a non-finite predicate with a subject from another clause: "caused it to stop"
    ANAPHOR = auto()  # the clause before the one that contains the word: "this caused"


class ArgumentReference(NamedTuple):
    """An argument that `word` heads. `subject` is the subject of a predication."""

    type: ReferenceType
    word: int
    subject: int | None = None


class ConstructionMatch(NamedTuple):
    """One occurrence of a construction. `head` is the grammatical head or subject, and has the role `head_role`."""

    head: ArgumentReference
    head_role: CausalRole
    tail: ArgumentReference
    trigger: tuple[int, ...]  # the trigger's words, in sentence order
    predicate: int  # the word whose negation, mood and modality apply to the causal claim
    explains_negation: bool = False  # "it did not start due to a fault" states a cause, unlike "I didn't come to fight"

    @property
    def is_adverbial(self) -> bool:
        """True if the cause is an adverbial of the clause of the effect."""
        return self.head.type is ReferenceType.CLAUSE and self.head.word == self.predicate


def build_reference(tree: DependencyTree, word: int) -> ArgumentReference:
    """Return the reference to the phrase of `word`: a clause if it is verbal, and otherwise a noun phrase."""
    if tree.labels[word] in ("advcl", "csubj", "csubj:pass", "ccomp", "acl") and (
        tree.upos[word] not in NOMINAL_UPOS or tree.find_child(word, "cop") is not None
    ):
        return ArgumentReference(ReferenceType.CLAUSE, word)
    for clause in tree.find_children(word, ("acl",)):
        if tree.lemmas[word] == "fact" and tree.is_finite(clause):
            return ArgumentReference(ReferenceType.CLAUSE, clause)
        if tree.words[word + 1 : word + 2] in (
            ["being"],
            ["not"],
            ["becoming"],
            ["getting"],
            ["failing"],
            ["going"],
        ) and word + 1 in (
            clause,
            *tree.children[clause],
        ):
            return ArgumentReference(ReferenceType.PREDICATION, clause, word)  # "due to the disk being full"
    return ArgumentReference(ReferenceType.NOUN_PHRASE, word)


def is_demonstrative(tree: DependencyTree, word: int) -> bool:
    """Return True if `word` is a "this" or "that" which stands alone and can refer to a clause."""
    return tree.words[word] in ("this", "that") and tree.xpos[word] != "WDT"


def satisfies_condition(
    tree: DependencyTree, condition: Condition, cause: ArgumentReference, effect: ArgumentReference
) -> bool:
    """Return True if `condition` holds for some semantic head of `cause` and some semantic head of `effect`."""
    causes, effects = [
        find_semantic_heads(tree, each.word) if each.type is ReferenceType.NOUN_PHRASE else [each.word]
        for each in (cause, effect)
    ]
    return any(condition(tree, cause_word, effect_word) for cause_word in causes for effect_word in effects)
