"""The concept forms of an eventuality: with person slots, then without modifiers, then with a noun's hypernym."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from ...core.eventuality import EventualityWord, compute_eventuality_id, parse_structure
from ...core.relation import RelationType
from . import person_slots
from .person_slots import GENERIC_PERSON_NOUNS, PRONOUNS, Person
from .polarity import is_upward_monotone
from .taxonomy import PERSON, Taxonomy

VERSION = 4  # increment when an eventuality's forms or participants would change

NAME_PLACEHOLDER, NUMBER_PLACEHOLDER = "NAME", "NUMBER"
MAX_ABSTRACTED_NOUNS = 2

# The tail is a subordinate clause, which may precede the head: "Because Ann was hungry, she ate."
SUBORDINATE_TAIL_TYPES = frozenset(
    map(RelationType, ("Reason", "Condition", "Concession", "Succession", "Synchronous"))
)

_MODIFIER_LABELS = frozenset(
    "amod advmod det det:predet nummod nmod:poss appos acl obl:tmod obl:npmod obl:unmarked nmod:unmarked".split()
)
_VERB_COMPLEMENT_ADVERBS = frozenset(
    """home back away out up down off in on over around round along across by through behind forward forth ahead aside
    apart asleep awake well badly better worse ill""".split()
)
# They give a noun phrase its direction: the effects of "low demand" are not those of "demand".
_SCALAR_ADJECTIVES = frozenset(
    """high higher low lower poor bad good better worse weak insufficient inadequate excessive excess limited negative
    positive more much many little slow missing faulty wrong incorrect""".split()
)
# After these, a final "so" or "not" stands for a clause: "I am afraid so" reports no fear.
_CLAUSE_TAKING_PREDICATES = frozenset(
    "afraid fear think hope believe suppose guess imagine expect assume suspect presume reckon trust say tell".split()
)
_CLAUSE_LABELS = ("nsubj", "nsubj:pass", "csubj", "expl", "cop", "aux", "aux:pass")
_RESTRICTIVE_LABELS = frozenset({"amod", "det", "nummod", "compound", "nmod", "acl"})
_ARGUMENT_LABELS = ("obj", "nsubj", "nsubj:pass", "iobj", "obl", "obl:agent")
_LOCATIVE_PREPOSITIONS = frozenset("in into on near through across inside throughout during since until".split())
_FOOD_VERBS = frozenset("eat cook taste bake fry roast boil grill devour chew swallow drink order serve".split())
_MOTION_VERBS = frozenset("go come move travel fly drive return arrive sail walk live stay".split())


class AbstractionLevel(IntEnum):
    """The last transformation applied to a form. The index stores these values."""

    SLOTS = 0
    MODIFIERS = 1
    HYPERNYM = 2


class ConceptForm(NamedTuple):
    """One abstraction of an eventuality."""

    text: str  # "PersonX give PersonY book"
    level: AbstractionLevel
    people: tuple[Person, ...]  # the referents of PersonX, PersonY and so on
    lemmas: list[str]  # the replacement of each word of the eventuality; "" if it is removed


def compute_concept_id(text: str) -> str:
    """Return the id of the concept `text`. It differs from the id of an eventuality with the same text."""
    return compute_eventuality_id(f"concept:{text}")


def build_embedding_text(concept_text: str) -> str:
    """Return the text to embed for `concept_text`, with pronouns in place of slots and placeholders.

    Names would dominate the embedding, and "PersonX" is not in the model's vocabulary.
    """
    text = concept_text.replace("PersonX 's", "my").replace("PersonX", "i")
    text = person_slots.SLOT_PATTERN.sub("you", text).replace("you 's", "your")
    return text.replace(NAME_PLACEHOLDER, "it").replace(NUMBER_PLACEHOLDER, "some")


class AnalyzedEventuality:
    """An eventuality's dependency tree, from its `text` and `structure`, and its concept forms under `taxonomy`.

    With an empty `structure`, as in an import without parses, only pronouns are abstracted.
    """

    def __init__(self, text: str, structure: str, taxonomy: Taxonomy) -> None:
        self.text, self.taxonomy = text, taxonomy
        self.lemmas = text.split(" ")
        self.is_parsed = bool(structure)
        self.words = parse_structure(text, structure) or _infer_words(self.lemmas)
        self.root = 0
        self.children: list[list[int]] = [[] for _ in self.words]
        for index, word in enumerate(self.words):
            if word.head < 0:
                self.root = index
            else:
                self.children[word.head].append(index)

    @cached_property
    def is_noun_phrase(self) -> bool:
        """True if the root is nominal and has no subject or copula, as in "heavy rain"."""
        is_nominal = self.is_parsed and self.words[self.root].upos in ("NOUN", "PROPN", "PRON", "NUM")
        return is_nominal and self.find_child(self.root, *_CLAUSE_LABELS) is None

    @cached_property
    def has_clausal_pro_form(self) -> bool:
        """True if the last word stands for a complement clause, as in "I am afraid so" and "I hope not"."""
        return self.lemmas[-1] in ("so", "not") and not _CLAUSE_TAKING_PREDICATES.isdisjoint(self.lemmas[-3:-1])

    @cached_property
    def slotted_form(self) -> ConceptForm:
        """The form with slots for people, and placeholders for other names and for numbers."""
        return self._build_form(AbstractionLevel.SLOTS, self.lemmas)

    @cached_property
    def forms(self) -> list[ConceptForm]:
        """The distinct forms, from the most specific to the most abstract."""
        forms_by_text = {self.slotted_form.text: self.slotted_form}
        if self.is_parsed and is_upward_monotone(self.lemmas) and not self.has_clausal_pro_form:
            kept_lemmas = self.remove_modifiers()
            core = (
                self.slotted_form
                if kept_lemmas == self.lemmas
                else self._build_form(AbstractionLevel.MODIFIERS, kept_lemmas)
            )
            for form in (core, *self._generate_hypernym_forms(kept_lemmas, core)):
                forms_by_text.setdefault(form.text, form)
        return list(forms_by_text.values())

    @property
    def core_form(self) -> ConceptForm:
        """The most abstract form that keeps the original nouns."""
        return [form for form in self.forms if form.level < AbstractionLevel.HYPERNYM][-1]

    @cached_property
    def predicates(self) -> list[int]:
        """The indexes of the root and its open complements: "want" and "eat" in "i want to eat"."""
        chain = [self.root]
        while (complement := self.find_child(chain[-1], "xcomp")) is not None:
            chain.append(complement)
        return chain

    def find_child(self, head: int, *labels: str) -> int | None:
        """Return the index of the first dependent of `head` with one of `labels`, or None."""
        return next((index for index in self.children[head] if self.words[index].label in labels), None)

    def find_subject(self) -> int | None:
        """Return the index of the root's subject, which may be an expletive, or None."""
        return self.find_child(self.root, "nsubj", "nsubj:pass", "expl")

    def get_preposition(self, head: int) -> str:
        """Return the case markers of the word at index `head`, joined by spaces."""
        return " ".join(self.lemmas[index] for index in self.children[head] if self.words[index].label == "case")

    def remove_modifiers(self) -> list[str]:
        """Return the lemmas, with "" for each modifier and for the words that depend on one."""
        kept_lemmas, dropped = (
            list(self.lemmas),
            [index for index in range(len(self.words)) if self._is_modifier(index)],
        )
        for index in dropped:
            kept_lemmas[index] = ""
            dropped += [child for child in self.children[index] if kept_lemmas[child]]
        return kept_lemmas

    def _is_modifier(self, index: int) -> bool:
        lemma, upos, head, label = self.words[index]
        if head == self.root and label in ("amod", "nmod") and self.is_noun_phrase:
            # A complement ("rise in prices") or a participle ("falling prices") identifies the event.
            return label == "amod" and upos != "VERB" and lemma not in _SCALAR_ADJECTIVES
        if label == "advmod":
            return lemma not in _VERB_COMPLEMENT_ADVERBS
        if label == "amod":
            return head != self.root  # the adjective carries the meaning of "he is a kind man"
        if label == "nmod":
            return self.get_preposition(index) != "of"  # "a cup of tea"
        if label == "obl":  # without an object, the first oblique is a complement: "look at", "go to"
            is_complement = (
                self.find_child(head, "xcomp", "obl", "cop") == index and self.find_child(head, "obj", "iobj") is None
            )
            return not is_complement or self.taxonomy.get_noun_class(lemma) == "time"
        return label in _MODIFIER_LABELS

    def _generate_hypernym_forms(self, kept_lemmas: list[str], core: ConceptForm) -> Iterator[ConceptForm]:
        nouns = [
            index
            for index, word in enumerate(self.words)
            if word.upos == "NOUN" and word.label in _ARGUMENT_LABELS and core.lemmas[index] == word.lemma
            if not any(
                kept_lemmas[child] for child in self.children[index] if self.words[child].label == "nmod"
            )  # "a cup of tea"
        ]
        noun_count = 0
        for index in sorted(nouns, key=lambda index: _ARGUMENT_LABELS.index(self.words[index].label)):
            compounds = [child for child in self.children[index] if self.words[child].label == "compound"]
            # "ice cream" is not a kind of cream.
            compound_noun = " ".join(self.lemmas[part] for part in (*compounds, index))
            prefer_food = self.words[index].label == "obj" and self.lemmas[self.words[index].head] in _FOOD_VERBS
            hypernyms = self.taxonomy.get_hypernyms(compound_noun, prefer_food)
            if hypernyms and (noun_count := noun_count + 1) > MAX_ABSTRACTED_NOUNS:
                return
            for hypernym in hypernyms:
                lemmas = list(kept_lemmas if hypernym == PERSON else core.lemmas)
                for part in compounds:
                    lemmas[part] = ""
                if hypernym == PERSON:
                    yield self._build_form(AbstractionLevel.HYPERNYM, lemmas, index)
                else:
                    lemmas[index] = hypernym
                    yield ConceptForm(" ".join(filter(None, lemmas)), AbstractionLevel.HYPERNYM, core.people, lemmas)

    def _build_form(
        self, level: AbstractionLevel, kept_lemmas: list[str], abstracted_person: int | None = None
    ) -> ConceptForm:
        lemmas, known_people = list(kept_lemmas), list[Person]()
        for index, (lemma, upos, head, label) in enumerate(self.words):
            if not kept_lemmas[index] or self._is_in_head_name(index):
                continue
            person = None
            if upos == "PRON" and lemma in PRONOUNS:
                person = person_slots.create_pronoun_mention(lemma)
            elif upos in ("PROPN", "NUM") and head >= 0 and self.words[head].upos == upos and _is_name_part(label):
                lemmas[index] = ""
            elif upos == "PROPN":
                parts = sorted(
                    [index, *(child for child in self.children[index] if _is_name_part(self.words[child].label))]
                )
                name = [self.lemmas[part] for part in parts]
                lemmas[index] = NAME_PLACEHOLDER
                person = (
                    person_slots.create_nominal_mention(person_slots.NAME, name)
                    if self._is_person_name(index, " ".join(name))
                    else None
                )
            elif upos == "NUM" and (lemma != "one" or label == "nummod"):
                lemmas[index] = NUMBER_PLACEHOLDER
            elif index == abstracted_person or (
                lemma in GENERIC_PERSON_NOUNS and self._is_bare_person(index, kept_lemmas)
            ):
                person = person_slots.create_nominal_mention(person_slots.NOUN, [lemma])
            if person:
                is_possessive = label == "nmod:poss" and person.mention_type == person_slots.PRONOUN
                lemmas[index] = (
                    person_slots.format_slot(self._assign_slot(person, index, known_people)) + " 's" * is_possessive
                )
        return ConceptForm(" ".join(filter(None, lemmas)), level, tuple(known_people), lemmas)

    def _is_in_head_name(self, index: int) -> bool:
        """Return True for the words of a name or number that heads a noun phrase, which are not replaced."""
        if not self.is_noun_phrase or self.words[self.root].upos not in ("PROPN", "NUM"):
            return False
        while index != self.root and _is_name_part(self.words[index].label):
            index = self.words[index].head
        return index == self.root

    def _assign_slot(self, person: Person, index: int, known_people: list[Person]) -> int:
        """Return the slot of `person`, appending to `known_people` if it is new.

        "He hit him" has two people, and "Ann lost her hat" has one.
        """
        lemma, _, _, label = self.words[index]
        is_bound = label == "nmod:poss" or lemma.endswith(("self", "selves"))
        is_disjoint = not is_bound and label in ("obj", "iobj") and person.gender in ("he", "she", "they")
        if person in known_people and not (is_disjoint and person.mention_type == person_slots.PRONOUN):
            return known_people.index(person)
        for slot_index, known in enumerate(known_people):
            if is_bound and person_slots.can_refer_to(person, known):
                return slot_index
        known_people.append(person)
        return len(known_people) - 1

    def _is_person_name(self, index: int, name: str) -> bool:
        _, _, head, label = self.words[index]
        if head < 0 or label in ("compound", "amod") or label.endswith(("tmod", "npmod", "unmarked")):
            return False
        if label in ("obl", "nmod") and (
            self.get_preposition(index) in _LOCATIVE_PREPOSITIONS or self.lemmas[head] in _MOTION_VERBS
        ):
            return self.get_preposition(index) == "with"
        return person_slots.create_nominal_mention(
            person_slots.NAME, name.split()
        ).gender != person_slots.UNKNOWN_GENDER or not self.taxonomy.is_non_person_name(name)

    def _is_bare_person(self, index: int, kept_lemmas: list[str]) -> bool:
        word = self.words[index]
        if word.label not in (*_ARGUMENT_LABELS, "nmod:poss") or word.upos not in ("NOUN", "PRON"):
            return False
        if any(
            kept_lemmas[child] and self.words[child].label in (*_RESTRICTIVE_LABELS, "nmod:poss")
            for child in self.children[index]
        ):
            return False
        return word.label.startswith("nsubj") or is_upward_monotone(self.lemmas)  # "I don't like children" is generic


def _is_name_part(label: str) -> bool:
    return label.startswith(("flat", "compound", "nmod:desc"))


def _infer_words(lemmas: list[str]) -> list[EventualityWord]:
    """Infer a flat tree from word order: the subject first, then the predicate, and the object last."""
    root = min(1, len(lemmas) - 1)
    labels = {len(lemmas) - 1: "obj", 0: "nsubj", root: "root"}
    return [
        EventualityWord(
            lemma, "PRON" if lemma in PRONOUNS else "X", -1 if index == root else root, labels.get(index, "dep")
        )
        for index, lemma in enumerate(lemmas)
    ]
