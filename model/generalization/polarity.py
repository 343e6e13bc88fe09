"""The polarity and monotonicity of an eventuality."""

from collections.abc import Sequence
from itertools import pairwise

from ...core.lexicon import IMPLICIT_NEGATIONS, NEGATIONS, PRIVATIVE_MODIFIERS, UNIVERSAL_QUANTIFIERS

# "All black cats" does not entail "all cats", nor "a fake gun" "a gun".
_NON_UPWARD_WORDS = UNIVERSAL_QUANTIFIERS | PRIVATIVE_MODIFIERS | set("most only too less least fewer except".split())


def compute_polarity(lemmas: Sequence[str]) -> tuple[int, bool]:
    """Return the number of explicit negations in `lemmas`, and whether they contain an implicit one ("fail")."""
    has_implicit_negation = any(
        word in IMPLICIT_NEGATIONS and previous != "a" for previous, word in pairwise(["", *lemmas])
    )
    return sum(word in NEGATIONS for word in lemmas), has_implicit_negation


def is_negated(lemmas: Sequence[str]) -> bool:
    """Return True if `lemmas` contain an explicit negation."""
    return not NEGATIONS.isdisjoint(lemmas)


def is_upward_monotone(lemmas: Sequence[str]) -> bool:
    """Return True if `lemmas` remain true when a modifier is removed or a noun is replaced by its hypernym."""
    if not (_NON_UPWARD_WORDS.isdisjoint(lemmas) and NEGATIONS.isdisjoint(lemmas)):
        return False
    return IMPLICIT_NEGATIONS.isdisjoint(lemmas) or not compute_polarity(lemmas)[1]
