"""Eventualities: small dependency graphs around one predicate."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from .relation import Relation

ID_BYTES = 10  # the probability of a collision among a billion nodes is below one in a million
NOUN_PHRASE_PATTERN = "n"  # the pattern of a noun phrase that is a cause or an effect


def compute_eventuality_id(text: str) -> str:
    """Return the node id of the canonical text `text`."""
    return blake2b(text.encode(), digest_size=ID_BYTES).hexdigest()


@dataclass(slots=True)
class EventualityOccurrence:
    """One occurrence of an eventuality in a text."""

    id: str
    text: str  # "i not like café"
    name: str  # "I don't like the café"
    pattern: str  # "s-v-o"
    negated: bool
    structure: str  # for each word of `text`, UPOS/head/label: "PRON/2/nsubj PART/2/advmod VERB/-1/root NOUN/2/obj"
    center: tuple[int, int]  # the character span of the predicate, or of the head of a noun phrase
    sentence: int  # index into the extraction's sentences


@dataclass(slots=True)
class ExtractionResult:
    """The eventualities and relations of one text. Spans are character offsets into that text."""

    eventualities: list[EventualityOccurrence]  # in the order of their centers
    relations: list[Relation]
    sentences: list[tuple[int, int]]
    word_count: int
    skipped: list[tuple[int, str]]  # the offset of each skipped passage, and the reason


class EventualityWord(NamedTuple):
    """One word of an eventuality's dependency graph."""

    lemma: str
    upos: str
    head: int  # -1 for the predicate
    label: str


def parse_structure(text: str, structure: str) -> list[EventualityWord]:
    """Return the dependency graph that `text` and `structure` encode. It is empty if `structure` is."""
    if not structure:
        return []
    parts = (part.split("/") for part in structure.split(" "))
    return [
        EventualityWord(lemma, upos, int(head), label)
        for lemma, (upos, head, label) in zip(text.split(" "), parts, strict=True)
    ]


def get_subtree_indexes(words: list[EventualityWord], head: int) -> list[int]:
    """Return the sorted indexes of `head` and its descendants in `words`."""
    subtree = [head]
    for index in subtree:
        subtree += [dependent for dependent, word in enumerate(words) if word.head == index]
    return sorted(subtree)


_ROLES = {"nsubj": "subject", "obj": "object", "iobj": "recipient", "xcomp": "complement", "obl": "obliques"}


def group_phrases_by_role(words: list[EventualityWord]) -> dict[str, list[str]]:
    """Return the predicate of `words` and the phrases that depend on it, by grammatical role."""
    roles: dict[str, list[str]] = {}
    for index, word in enumerate(words):
        if word.head < 0:
            roles["predicate"] = [word.lemma]
        elif words[word.head].head < 0 and (role := _ROLES.get(word.label.partition(":")[0])):
            roles.setdefault(role, []).append(" ".join(words[i].lemma for i in get_subtree_indexes(words, index)))
    return roles
