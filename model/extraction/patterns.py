"""The clause shapes that an eventuality may have, and their matcher."""

from enum import IntEnum, auto
from typing import NamedTuple


class PredicateType(IntEnum):
    """Syntactic type of a predicate or of its open complement. An `IntEnum` is hashed without a Python call."""

    VERB = auto()
    PASSIVE = auto()
    ADJECTIVE = auto()  # without "be": he felt ill
    BE_ADJECTIVE = auto()
    BE_NOUN = auto()
    BE_PREPOSITION = auto()
    THERE_BE = auto()


class ClauseShape(NamedTuple):
    """The arcs that a pattern requires. Any other subject, object or complement excludes it; modifiers are free."""

    predicate: PredicateType
    object_count: int = 0
    complement: PredicateType | None = None
    complement_object_count: int = 0
    has_preposition: bool = False


_Type = PredicateType

PATTERNS = {
    # The paper's Table 2.
    "s-v": ClauseShape(_Type.VERB),
    "s-v-o": ClauseShape(_Type.VERB, 1),
    "s-v-a": ClauseShape(_Type.VERB, 0, _Type.ADJECTIVE),
    "s-v-o-o": ClauseShape(_Type.VERB, 2),
    "s-be-a": ClauseShape(_Type.BE_ADJECTIVE),
    "s-v-be-a": ClauseShape(_Type.VERB, 0, _Type.BE_ADJECTIVE),
    "s-v-be-o": ClauseShape(_Type.VERB, 0, _Type.BE_NOUN),
    "s-v-v-o": ClauseShape(_Type.VERB, 0, _Type.VERB, 1),
    "s-v-v": ClauseShape(_Type.VERB, 0, _Type.VERB),
    "s-be-a-p-o": ClauseShape(_Type.BE_ADJECTIVE, has_preposition=True),
    "s-v-p-o": ClauseShape(_Type.VERB, has_preposition=True),
    "s-v-o-p-o": ClauseShape(_Type.VERB, 1, has_preposition=True),
    "spass-v": ClauseShape(_Type.PASSIVE),
    "spass-v-p-o": ClauseShape(_Type.PASSIVE, has_preposition=True),
    # ASER 2.0's.
    "s-be-o": ClauseShape(_Type.BE_NOUN),
    "s-v-o-v-o": ClauseShape(_Type.VERB, 1, _Type.VERB, 1),
    "s-v-o-v-o-o": ClauseShape(_Type.VERB, 1, _Type.VERB, 2),
    "s-v-o-be-a": ClauseShape(_Type.VERB, 1, _Type.BE_ADJECTIVE),
    "s-v-o-be-o": ClauseShape(_Type.VERB, 1, _Type.BE_NOUN),
    "spass-v-o": ClauseShape(_Type.PASSIVE, 1),
    "spass-v-v-o": ClauseShape(_Type.PASSIVE, 0, _Type.VERB, 1),
    "there-be-o": ClauseShape(_Type.THERE_BE),
    # Common clause shapes that neither source covers.
    "s-v-o-v": ClauseShape(_Type.VERB, 1, _Type.VERB),
    "s-v-o-a": ClauseShape(_Type.VERB, 1, _Type.ADJECTIVE),
    "s-v-v-o-o": ClauseShape(_Type.VERB, 0, _Type.VERB, 2),
    "s-be-p-o": ClauseShape(_Type.BE_PREPOSITION),
    "s-be-a-o": ClauseShape(_Type.BE_ADJECTIVE, 1),
    "s-be-a-v": ClauseShape(_Type.BE_ADJECTIVE, 0, _Type.VERB),
    "s-be-a-v-o": ClauseShape(_Type.BE_ADJECTIVE, 0, _Type.VERB, 1),
    "spass-v-v": ClauseShape(_Type.PASSIVE, 0, _Type.VERB),
    "spass-v-a": ClauseShape(_Type.PASSIVE, 0, _Type.ADJECTIVE),
    "spass-v-be-a": ClauseShape(_Type.PASSIVE, 0, _Type.BE_ADJECTIVE),
    "spass-v-be-o": ClauseShape(_Type.PASSIVE, 0, _Type.BE_NOUN),
}

COMPLEMENT_SUFFIX = "-c"  # ends the code of a clause that keeps a complement clause

_CODES = {shape: code for code, shape in PATTERNS.items()}


def match_pattern(shape: ClauseShape) -> str | None:
    """Return the pattern code of `shape`, or None. A preposition that no pattern requires counts as a modifier."""
    return _CODES.get(shape) or _CODES.get(shape._replace(has_preposition=False))


def remove_subject(pattern: str) -> str:
    """Return the code of `pattern` for a clause without a subject: "v-o" for "s-v-o", and "vpass" for "spass-v"."""
    return pattern.removeprefix("s-").replace("spass-v", "vpass")
