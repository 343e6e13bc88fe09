"""The pairs of eventualities that bootstrapping trains on or may label."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, groupby, pairwise
from typing import NamedTuple

from ...core.eventuality import ExtractionResult
from ...core.relation import INVERSE_TYPES, Origin, Relation, RelationType
from ..extraction.connectives import ADVERBIALS, COORDINATORS, SUBORDINATORS
from ..extraction.lexicon import WH_WORDS
from ..extraction.rules import BLANK_LINE
from .instance import split_words

# Sentence-initial subordinators are mostly prepositions ("After the war"), so they are excluded.
_INITIAL_CONNECTIVES = (COORDINATORS.keys() | ADVERBIALS.keys() | {("because",)}) - {
    ("for",),
    ("next",),
    ("that", "is"),
}
_CLAUSE_PATTERN_PREFIXES = ("s", "there")  # the patterns that have a subject
_COMPLEMENTIZERS = WH_WORDS | {"that", "if", "because", "while", "although", "though", "unless", "whether"}


class CandidatePair(NamedTuple):
    """Two eventualities of one extraction, and the relations that connectives assert between them."""

    first: int  # eventuality indexes, in text order
    second: int
    is_inter_sentential: bool
    explicit_relations: list[Relation]  # empty for an unlabeled pair
    types: list[RelationType]  # their types, oriented from `first` to `second`


def find_candidate_pairs(text: str, extraction: ExtractionResult, all_pairs: bool = False) -> Iterator[CandidatePair]:
    """Yield the candidate pairs in the `extraction` of `text`.

    They are the adjacent eventualities of a sentence (with `all_pairs`, any two), and the main clauses of adjacent
    sentences. Noun phrases and subjectless clauses are ignored, and a pair that a causal construction joins is neither
    a seed nor unlabeled.
    """
    eventualities = extraction.eventualities
    within: dict[tuple[int, int], list[Relation]] = defaultdict(list)
    across: dict[int, list[Relation]] = defaultdict(list)
    subordinate, excluded_pairs = set(), set()
    for relation in extraction.relations:
        first, second = sorted((relation.head, relation.tail))
        if relation.origin is not Origin.CONNECTIVE:
            excluded_pairs.add((first, second))
        elif relation.type is not RelationType.CO_OCCURRENCE:
            if eventualities[first].sentence != eventualities[second].sentence:
                across[eventualities[second].sentence].append(relation)
                continue
            within[first, second].append(relation)
            phrase = tuple((relation.connective or "").split())
            if phrase in SUBORDINATORS and phrase != ("so",):
                subordinate.add(relation.tail)

    last_main, last_sentence = None, None
    clauses = (index for index, item in enumerate(eventualities) if item.pattern.startswith(_CLAUSE_PATTERN_PREFIXES))
    for sentence, members in groupby(clauses, lambda index: eventualities[index].sentence):
        indexes = list(members)
        for first, second in combinations(indexes, 2) if all_pairs else pairwise(indexes):
            # Eventualities that share a predicate ("I like tea and coffee") are not a pair.
            if eventualities[first].center != eventualities[second].center and (first, second) not in excluded_pairs:
                yield from _build_pair(first, second, False, within.get((first, second), []))
        main_clauses = _find_main_clauses(text, extraction, indexes, subordinate)
        is_adjacent = last_sentence == sentence - 1
        if (
            main_clauses
            and last_main is not None
            and is_adjacent
            and (last_main, main_clauses[0]) not in excluded_pairs
        ):
            start, end = extraction.sentences[sentence]
            explicit_relations = across.get(sentence, [])
            same_paragraph = not BLANK_LINE.search(text, extraction.sentences[sentence - 1][1], start)
            if explicit_relations or (
                same_paragraph and not measure_initial_connective(split_words(text[start : min(start + 40, end)]))
            ):
                yield from _build_pair(last_main, main_clauses[0], True, explicit_relations)
        last_main, last_sentence = main_clauses[-1] if main_clauses else None, sentence


def measure_initial_connective(words: list[str]) -> int:
    """Return the number of leading `words` that form a connective, or 0."""
    return next((length for length in (4, 3, 2, 1) if tuple(words[:length]) in _INITIAL_CONNECTIVES), 0)


def _build_pair(
    first: int, second: int, is_inter_sentential: bool, explicit_relations: list[Relation]
) -> Iterator[CandidatePair]:
    """Yield the pair in text order. A backward relation is inverted; a seed with no invertible relation is skipped."""
    oriented_types = (
        relation.type if relation.head < relation.tail else INVERSE_TYPES.get(relation.type)
        for relation in explicit_relations
    )
    types = [relation_type for relation_type in dict.fromkeys(oriented_types) if relation_type]
    if len(types) > 1:  # in "and then", the adverb determines the relation
        types = [relation_type for relation_type in types if relation_type is not RelationType.CONJUNCTION]
    if types or not explicit_relations:
        yield CandidatePair(first, second, is_inter_sentential, explicit_relations, types)


def _find_main_clauses(text: str, extraction: ExtractionResult, indexes: list[int], subordinate: set[int]) -> list[int]:
    """Return the `indexes` of a sentence that are not `subordinate` and have no complementizer or relative pronoun.

    If there is none, return the complements of "that", since extraction omits an attribution such as "We found that".
    The ledger stores no sentence parse.
    """
    start = extraction.sentences[extraction.eventualities[indexes[0]].sentence][0]
    main_clauses, complements = [], []
    for center, group in groupby(indexes, lambda index: extraction.eventualities[index].center):
        members = list(group)
        name_words = split_words(extraction.eventualities[members[0]].name)
        words = split_words(text[start : center[0]].rpartition(",")[2])
        subject_index = words.index(name_words[0]) if name_words and name_words[0] in words else len(words)
        complementizers = _COMPLEMENTIZERS.intersection(words[:subject_index]).difference(name_words)
        relativizers = _COMPLEMENTIZERS.intersection(words[subject_index:][-3:]).difference(name_words)
        members = [index for index in members if index not in subordinate and not relativizers]
        if not complementizers:
            main_clauses += members
        elif complementizers == {"that"} and subject_index < len(words):
            complements += members
        start = center[1]
    return main_clauses or complements
