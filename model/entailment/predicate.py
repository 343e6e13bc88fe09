"""Binary predicates with an X and a Y slot."""

import re
from typing import NamedTuple

from ...core.errors import InputError
from ...core.lexicon import PARTICLES
from . import phrases

UNTYPED = ("", "")
MAX_PREDICATE_CHARACTERS = 200

_PARTICLE = "|".join(sorted(PARTICLES))
_SLOTTED_PREDICATE = re.compile(rf"([xy])(?::(\w+))? (.+?) (?!\1)[xy](?::(\w+))?(?: ({_PARTICLE}))?\.?", re.IGNORECASE)
_REVERSAL_MARK = re.compile(r"\s*(?:(@R@|\t1)|\t0)$")  # from Berant's released graphs, or a flag column


class Predicate(NamedTuple):
    """`X eat Y`, or when reversed `Y eat X`. `types` are those of the subject and the object."""

    phrase: str
    reversed: bool = False
    types: tuple[str, str] = UNTYPED

    @property
    def text(self) -> str:
        """The phrase with its slots and their types, such as "X:person eat Y:food"."""
        slots = zip("YX" if self.reversed else "XY", self.types, strict=True)
        subject, object_ = (f"{slot}:{slot_type}" if slot_type else slot for slot, slot_type in slots)
        return f"{subject} {self.phrase} {object_}"

    @property
    def key(self) -> str:
        """The untyped text of the canonical form."""
        return self.to_canonical()._replace(types=UNTYPED).text

    @property
    def slot_types(self) -> tuple[str, str]:
        """The types of X and Y."""
        return (self.types[1], self.types[0]) if self.reversed else self.types

    @property
    def negated(self) -> bool:
        """True if the phrase contains a main negation."""
        return phrases.remove_negation(self.phrase) != self.phrase

    def to_affirmative(self) -> Predicate:
        """Return this predicate without its negation."""
        return self._replace(phrase=phrases.remove_negation(self.phrase))

    def to_negative(self) -> Predicate:
        """Return this affirmative predicate with a negation."""
        return self._replace(phrase=phrases.add_negation(self.phrase))

    def swap_arguments(self) -> Predicate:
        """Return this predicate with X and Y exchanged."""
        return self._replace(reversed=not self.reversed)

    def to_unreversed(self) -> Predicate:
        """Return this predicate with X as its subject."""
        return self._replace(reversed=False)

    def to_canonical(self) -> Predicate:
        """Return the form shared by all predicates that differ from this one only in voice or articles."""
        phrase = phrases.remove_articles(self.phrase)
        if active_phrase := phrases.to_active_voice(phrase):
            return Predicate(active_phrase, not self.reversed, (self.types[1], self.types[0]))
        return self._replace(phrase=phrase)


PredicatePair = tuple[Predicate, Predicate]


def canonicalize_pair(premise: Predicate, hypothesis: Predicate) -> PredicatePair:
    """Return the equivalent rule between the canonical forms of `premise` and `hypothesis`.

    X becomes the premise's subject, and "not A entails not B" becomes "B entails A".
    """
    if premise.negated and hypothesis.negated:
        premise, hypothesis = hypothesis.to_affirmative(), premise.to_affirmative()
    premise, hypothesis = premise.to_canonical(), hypothesis.to_canonical()
    return (premise.swap_arguments(), hypothesis.swap_arguments()) if premise.reversed else (premise, hypothesis)


def build_predicate(phrase: str, reversed_: bool = False, types: tuple[str, str] = UNTYPED) -> Predicate:
    """Return the predicate for `phrase`, in any tense and without slots, with `reversed_` and `types`.

    Raises InputError if `phrase` is empty or longer than MAX_PREDICATE_CHARACTERS.
    """
    if len(phrase) > MAX_PREDICATE_CHARACTERS:
        raise InputError(
            f"A predicate may have at most {MAX_PREDICATE_CHARACTERS} characters, and this has {len(phrase):,}."
        )
    if not phrase.strip():
        raise InputError('The predicate is empty. Write one like "X be part of Y".')
    return Predicate(phrases.normalize_phrase(phrase), reversed_, types)


def parse_predicate(text: str) -> Predicate:
    """Parse `text`, such as "be part of", "Y is part of X", "X give Y up" or "X:person eat Y:food".

    Raises InputError if it is empty or too long, or if its slots are malformed.
    """
    text = text.strip()
    if len(text) > MAX_PREDICATE_CHARACTERS:
        return build_predicate(text)
    mark = _REVERSAL_MARK.search(text)
    text = " ".join(text[: mark.start() if mark else None].split())
    if slotted := _SLOTTED_PREDICATE.fullmatch(text):
        slot, subject, phrase, object_, particle = (part.lower() for part in slotted.groups(""))
        if bool(subject) != bool(object_):
            raise InputError(f'Give both slots of {text!r} a type, as in "X:person eat Y:food", or neither.')
        return build_predicate(f"{phrase} {particle}", slot == "y", (subject, object_))
    if re.match(r"[XY](:\w+)? ", text):
        raise InputError(f'{text!r} must start with one slot and end with the other, like "X be part of Y".')
    return build_predicate(text.removesuffix(" Y"), bool(mark and mark[1]))
