"""Candidate pair selection, and the masking of connectives in instances."""

from dataclasses import replace

import pytest
from support.written_parses import parse_text

from asergraph.core.relation import Origin, Relation, RelationType
from asergraph.model.bootstrap.candidate_pairs import find_candidate_pairs
from asergraph.model.bootstrap.instance import PairContext
from asergraph.model.bootstrap.instance_builder import build_instance
from asergraph.model.bootstrap.sentence_pairs import build_sentence_pair
from asergraph.model.extraction import extract_from_parses

ROSE = "She/PRP/nsubj/rose rose=rise/VBD/root ."
LEFT = "she/PRP/nsubj/left left=leave/VBD/root ."


def list_pairs(annotated, all_pairs=False):
    text, sentences = parse_text(annotated)
    extraction = extract_from_parses(text, sentences)
    names = [eventuality.text for eventuality in extraction.eventualities]
    return [
        (names[pair.first], *map(str, pair.types), names[pair.second])
        for pair in find_candidate_pairs(text, extraction, all_pairs)
    ]


def build_only_instance(annotated, mask_connective=True):
    text, sentences = parse_text(annotated)
    extraction = extract_from_parses(text, sentences)
    (pair,) = find_candidate_pairs(text, extraction)
    return build_instance(text, extraction, pair, mask_connective)


def test_adjacent_sentences_are_paired_but_not_across_a_blank_line_or_another_sentence():
    assert list_pairs(f"{ROSE} | {LEFT}") == [("she rise", "she leave")]
    assert list_pairs(f"{ROSE} | Then/RB/advmod/left {LEFT}") == [("she rise", "Precedence", "she leave")]
    assert list_pairs(f"{ROSE} | And/CC/cc/left then/RB/advmod/left {LEFT}") == [
        ("she rise", "Precedence", "she leave")
    ]
    assert list_pairs(f"{ROSE} || {LEFT}") == []
    assert list_pairs(f"{ROSE} | Hello/UH/root ! | {LEFT}") == []


def test_initial_connective_without_a_relation_excludes_the_pair():
    assert list_pairs(f"{ROSE} | However/RB/dep/left {LEFT}") == []


def test_sentences_are_paired_by_their_main_clauses():
    because = "She/PRP/nsubj/rose rose=rise/VBD/root because/IN/mark/rained it/PRP/nsubj/rained"
    assert list_pairs(f"{because} rained=rain/VBD/advcl/rose . | {LEFT}") == [
        ("she rise", "Reason", "it rain"),
        ("she rise", "she leave"),
    ]
    only_a_condition = "If/IN/mark/rains it/PRP/nsubj/rains rains=rain/VBZ/advcl/fine , fine/JJ/root !"
    assert list_pairs(f"{ROSE} | {only_a_condition}") == []


def test_backward_seeds_are_inverted_or_skipped():
    fronted = "{}/IN/mark/rained it/PRP/nsubj/rained rained=rain/VBD/advcl/left , " + LEFT
    assert list_pairs(fronted.format("Because")) == [("it rain", "Result", "she leave")]
    assert list_pairs(fronted.format("If")) == []


def test_coordinated_nouns_are_not_paired():
    annotated = "I/PRP/nsubj/like like/VBP/root tea/NN/obj/like and/CC/cc/milk milk/NN/conj/tea ."
    assert list_pairs(annotated, all_pairs=True) == []


@pytest.mark.parametrize(
    "opening", ["Then/RB/advmod/left", "And/CC/cc/left then/RB/advmod/left ,", "However/RB/advmod/left ,"]
)
def test_masked_connective_yields_the_same_instance_as_no_connective(opening):
    marked = f"{ROSE} | {opening} {LEFT}"
    assert build_only_instance(marked) == build_only_instance(f"{ROSE} | She{LEFT.removeprefix('she')}")
    assert build_only_instance(marked, mask_connective=False).after[0] == opening.partition("/")[0].lower()


def test_shared_subject_is_restored():
    shared = "She/PRP/nsubj/rose rose=rise/VBD/root and/CC/cc/left then/RB/advmod/left left=leave/VBD/conj/rose ."
    spliced = "She/PRP/nsubj/rose rose=rise/VBD/root , she/PRP/nsubj/left left=leave/VBD/parataxis/rose ."
    assert build_only_instance(shared) == build_only_instance(spliced)
    assert (build_only_instance(shared).before, build_only_instance(shared).after) == (["she", "rose"], ["she", "left"])


@pytest.mark.parametrize(
    ("second", "context"),
    [
        (LEFT, PairContext.STORY),
        ("She/PRP/nsubj/leaves leaves=leave/VBZ/root .", PairContext.ACROSS),
        ("She/PRP/nsubj/leave had=have/VBD/aux/leave leave/VBN/root .", PairContext.ACROSS),
        ("She/PRP/nsubj/leave did=do/VBD/aux/leave not/RB/advmod/leave leave/VB/root .", PairContext.ACROSS),
        ("Prices=price/NNS/nsubj/fell fell=fall/VBD/root .", PairContext.ACROSS),
        ("Prices=price/NNS/nsubj/fell fell=fall/VBD/root in/IN/case/1931 1931/CD/obl/fell .", PairContext.DATED),
        ("Prices=price/NNS/nsubj/fell fell=fall/VBD/root in/IN/case/1921 1921/CD/obl/fell .", PairContext.ACROSS),
        ("She/PRP/nsubj/fell fell=fall/VBD/root in/IN/case/1921 1921/CD/obl/fell .", PairContext.ACROSS),
    ],
)
def test_pair_context_depends_on_tense_subject_and_dates(second, context):
    first = "She/PRP/nsubj/won won=win/VBD/root in/IN/case/1929 1929/CD/obl/won ."
    assert build_only_instance(f"{first} | {second}").context is context


@pytest.mark.parametrize("all_pairs", [False, True])
@pytest.mark.parametrize("pattern", ["n", "v-o", "vpass"])
def test_eventualities_without_a_subject_are_ignored(pattern, all_pairs):
    text, sentences = parse_text(f"{ROSE} | {LEFT}")
    extraction = extract_from_parses(text, sentences)
    extraction.eventualities.insert(1, replace(extraction.eventualities[0], pattern=pattern, center=(0, 3)))
    assert [(pair.first, pair.second) for pair in find_candidate_pairs(text, extraction, all_pairs)] == [(0, 2)]


@pytest.mark.parametrize(
    "annotated",
    [f"{ROSE} | {LEFT}", "She/PRP/nsubj/rose rose=rise/VBD/root , she/PRP/nsubj/left left=leave/VBD/parataxis/rose ."],
)
def test_pair_joined_by_a_construction_is_neither_seed_nor_unlabeled(annotated):
    text, sentences = parse_text(annotated)
    extraction = extract_from_parses(text, sentences)
    assert len(list(find_candidate_pairs(text, extraction))) == 1
    extraction.relations.append(Relation(0, RelationType.RESULT, 1, Origin.CONSTRUCTION))
    assert list(find_candidate_pairs(text, extraction)) == []


@pytest.mark.parametrize(
    "second",
    [
        LEFT,
        f"Then/RB/advmod/left {LEFT}",
        f"And/CC/cc/left then/RB/advmod/left , {LEFT}",
        f"But/CC/cc/left {LEFT}",
        "she/PRP/nsubj/left , however/RB/advmod/left , left=leave/VBD/root .",
    ],
)
def test_the_sentences_of_a_seed_have_no_trace_of_its_connective(second):
    text, sentences = parse_text(f"{ROSE} | {second}")
    extraction = extract_from_parses(text, sentences)
    (pair,) = find_candidate_pairs(text, extraction)
    assert [sentence.replace(" .", ".") for sentence in build_sentence_pair(text, extraction, pair)] == [
        "She rose.",
        "she left.",
    ]
