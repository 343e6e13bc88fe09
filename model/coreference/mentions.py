"""Grammatical roles and frames, for the paper's exact string match."""

from dataclasses import dataclass
from functools import cached_property

from ...core.eventuality import get_subtree_indexes
from ..generalization.compatibility import OBJECT, ROLES
from ..generalization.concepts import AnalyzedEventuality

_NOMINAL_UPOS = ("NOUN", "PROPN", "PRON")


def get_role(eventuality: AnalyzedEventuality, index: int) -> str:
    """Return the role of the word at `index` in `eventuality`. An active object and a passive subject share one."""
    word = eventuality.words[index]
    role = ROLES.get(word.label) or eventuality.get_preposition(index) or word.label
    if word.label == "iobj" and eventuality.find_child(word.head, "obj") is None:
        role = OBJECT  # parsers label the object of "thank me" inconsistently
    is_predicate_argument = word.head < 0 or word.head in eventuality.predicates
    return role if is_predicate_argument else f"{role} of {get_role(eventuality, word.head)}"


def find_role_filler(eventuality: AnalyzedEventuality, role: str) -> int | None:
    """Return the index of the first nominal with `role` in `eventuality`, or None."""
    nominals = (index for index, word in enumerate(eventuality.words) if word.upos in _NOMINAL_UPOS and word.head >= 0)
    return next((index for index in nominals if get_role(eventuality, index) == role), None)


def build_frame(eventuality: AnalyzedEventuality, roles: set[str]) -> list[str]:
    """Return the lemmas of `eventuality`, with the phrase in each of `roles` replaced by "<role>".

    This is the paper's pseudo-eventuality.
    """
    lemmas = list(eventuality.lemmas)
    for role in roles:
        if (head := find_role_filler(eventuality, role)) is not None:
            for index in get_subtree_indexes(eventuality.words, head):
                lemmas[index] = ""
            lemmas[head] = f"<{role}>"
    return [lemma for lemma in lemmas if lemma]


@dataclass(frozen=True)
class Mention:
    """The word at `index` in `eventuality`."""

    eventuality: AnalyzedEventuality
    index: int

    @cached_property
    def role(self) -> str:
        """The word's grammatical role."""
        return get_role(self.eventuality, self.index)
