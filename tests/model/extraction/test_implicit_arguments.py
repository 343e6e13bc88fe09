"""Clauses that are not statements give an eventuality only as the argument of a relation."""

import pytest
from support.written_parses import extract_annotated, extract_texts, list_edges

IF_IT_HAILS = "if/IN/mark/hails it/PRP/nsubj/hails hails=hail/VBZ/advcl"
SO_WE_RAN = ", so/RB/advmod/ran we/PRP/nsubj/ran ran=run/VBD/parataxis"


@pytest.mark.parametrize(
    ("clause", "continuation", "text", "pattern"),
    [
        ("Shut/VB/root it/PRP/obj", IF_IT_HAILS, "you shut it", "s-v-o"),
        ("Do/VBP/aux not/RB/advmod drive/VB/root", IF_IT_HAILS, "you not drive", "s-v"),
        ("Leaked=leak/VBD/root oil/NN/obj", SO_WE_RAN, "leak oil", "v-o"),
        (
            "Jo/NNP/nsubj feared=fear/VBD/root that/IN/mark/bit it/PRP/nsubj/bit bit=bite/VBD/ccomp",
            SO_WE_RAN,
            "jo fear it bite",
            "s-v-c",
        ),
        (
            "Jo/NNP/nsubj doubted=doubt/VBD/root it/PRP/nsubj/held held=hold/VBD/ccomp",
            SO_WE_RAN,
            "jo doubt it hold",
            "s-v-c",
        ),
    ],
)
def test_a_clause_is_built_only_if_a_relation_needs_it(clause, continuation, text, pattern):
    assert text not in extract_texts(clause)
    result = extract_annotated(f"{clause} {continuation}")
    [relation] = [relation for relation in result.relations if relation.type != "Co_Occurrence"]
    head = result.eventualities[relation.head]
    assert (head.text, head.pattern) == (text, pattern)


def test_an_argument_in_the_previous_sentence_is_built_in_text_order():
    result = extract_annotated("Stir/VB/root it/PRP/obj . | Then/RB/advmod serve/VB/root it/PRP/obj")
    assert list_edges(result) == [("you stir it", "Precedence", "you serve it")]
    assert [eventuality.sentence for eventuality in result.eventualities] == [0, 1]


@pytest.mark.parametrize(
    "annotated",
    [
        "Shut/VB/root it/PRP/obj if/IN/mark/needed needed=need/VBN/advcl",
        "Do/VBP/aux not/RB/advmod text/VB/root and/CC/cc/drive drive/VB/conj",
        f"Can/MD/aux you/PRP/nsubj shut/VB/root it/PRP/obj {IF_IT_HAILS} ?",
    ],
)
def test_no_argument_is_left_without_a_relation(annotated):
    assert extract_texts(annotated) == []


def test_a_prevented_event_is_not_an_argument():
    prevented = "we/PRP/nsubj kept=keep/VBD/root it/PRP/obj from/IN/mark/sinking sinking=sink/VBG/advcl"
    assert extract_texts(f"{prevented} and/CC/cc/rusting rusting=rust/VBG/conj/sinking") == [
        "we keep it from sink and rust"
    ]
