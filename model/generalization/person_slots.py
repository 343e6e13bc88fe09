"""Person mentions, their coreference, and their slots (PersonX, PersonY) in concept texts."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

SLOT_LETTERS = "XYZWVUTSRQPONMLKJIHGFEDCBA"
SLOT_PATTERN = re.compile(r"\bPerson([A-Z])\b")

PRONOUN, NAME, NOUN = "pronoun", "name", "noun"
UNKNOWN_GENDER = "either"


class Person(NamedTuple):
    """A mention of a person. The index stores the fields in this order."""

    mention_type: str  # PRONOUN, NAME or NOUN
    gender: str  # the nominative pronoun for it, or UNKNOWN_GENDER
    word: str


def _map_to_first_word(*groups: str) -> dict[str, str]:
    return {word: words[0] for words in map(str.split, groups) for word in words}


PRONOUNS = _map_to_first_word(
    "i me my myself",
    "we us our ourselves",
    "you your yourself yourselves thou thee thy",
    "he him his himself",
    "she her herself",
    "they them their themselves",
)

# Nouns that are hardly more specific than a pronoun. "Doctor" gets a slot only at the hypernym level.
GENERIC_PERSON_NOUNS = _map_to_first_word(
    "he man boy guy gentleman fellow lad father dad brother son husband uncle grandfather",
    "she woman girl lady mother mom mum sister daughter wife aunt grandmother",
    "they people",
    "either person child kid friend someone somebody",
)

_GENDERS = GENERIC_PERSON_NOUNS | _map_to_first_word(
    """he mr mr. sir lord king prince adam alan albert andrew anthony arthur ben bill billy bob brian carl charles dan
    daniel dave david dick edward eric frank fred george harry henry jack james jim jimmy joe john johnny joseph ken
    kevin luke mark martin matthew michael mike nick oliver paul peter philip ralph richard robert steve ted thomas tim
    tom tommy tony walter william""",
    """she mrs mrs. ms ms. miss madam queen princess alice amy ann anna anne barbara beth betty carol catherine clara
    debbie diana dorothy eleanor elizabeth ellen emily emma eve fanny grace hannah helen jane jennifer jenny jessica
    jill joan judy julia julie karen kate laura linda lisa lucy margaret maria martha mary meg molly nancy olivia polly
    rachel rebecca rose ruth sally sara sarah sophie sue susan tina wendy""",
)


def create_pronoun_mention(word: str) -> Person:
    """Return the mention for `word`, which must be in PRONOUNS."""
    return Person(PRONOUN, PRONOUNS[word], PRONOUNS[word])


def create_nominal_mention(mention_type: str, words: Sequence[str]) -> Person:
    """Return a mention of `mention_type` for `words`, with the gender of the first word that has a known one."""
    return Person(
        mention_type, next((_GENDERS[word] for word in words if word in _GENDERS), UNKNOWN_GENDER), "_".join(words)
    )


def can_refer_to(anaphor: Person, antecedent: Person) -> bool:
    """Return True if `anaphor` is a pronoun that agrees with `antecedent`."""
    if anaphor.mention_type != PRONOUN or antecedent.mention_type == PRONOUN:
        return False
    if anaphor.gender == "they":
        return antecedent.mention_type == NOUN  # a lemma does not mark number
    return anaphor.gender in ("he", "she") and antecedent.gender in (anaphor.gender, UNKNOWN_GENDER)


@lru_cache(100_000)
def align_people(head: tuple[Person, ...], tail: tuple[Person, ...], tail_may_lead: bool) -> tuple[int, ...]:
    """Return, for each person in `tail`, the slot of the coreferent person in `head`, or the next unused slot.

    A pronoun takes the first antecedent that agrees. A pronoun in `head` refers to `tail` only if `tail_may_lead`.
    """
    slots: dict[int, int] = {}
    match_rules = (Person.__eq__, can_refer_to, lambda new, old: tail_may_lead and can_refer_to(old, new))
    for matches in match_rules:
        for index, person in enumerate(tail):
            if index not in slots:
                free_slots = (
                    slot_index
                    for slot_index, known in enumerate(head)
                    if slot_index not in slots.values() and matches(person, known)
                )
                if (slot_index := next(free_slots, None)) is not None:
                    slots[index] = slot_index
    new_slots = iter(range(len(head), len(head) + len(tail)))
    return tuple(slots[index] if index in slots else next(new_slots) for index in range(len(tail)))


def format_slot(slot_index: int) -> str:
    """Return the name of slot `slot_index`: "PersonX" for 0, "PersonY" for 1."""
    return f"Person{SLOT_LETTERS[min(slot_index, len(SLOT_LETTERS) - 1)]}"


def renumber_slots(text: str, slots: Sequence[int]) -> str:
    """Return the concept `text` with slot i replaced by `slots[i]`."""
    return SLOT_PATTERN.sub(lambda match: format_slot(slots[SLOT_LETTERS.index(match[1])]), text)


def canonicalize_slots(text: str) -> str:
    """Return the concept `text` with its slots renumbered from PersonX in order of appearance."""
    letters = list(dict.fromkeys(SLOT_PATTERN.findall(text)))
    return SLOT_PATTERN.sub(lambda match: format_slot(letters.index(match[1])), text)
