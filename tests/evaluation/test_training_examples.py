from support.statements import build_clause

from asergraph.core.relation import RelationType
from asergraph.evaluation.training_examples import EdgeEndpoint, build_example

REASON = RelationType.REASON


def build_reason_example(head_name, head, tail_name, tail):
    return build_example(
        EdgeEndpoint(head_name, build_clause(head)), REASON, EdgeEndpoint(tail_name, build_clause(tail))
    )


def test_the_shared_word_becomes_the_pronoun():
    schema, label = build_reason_example("the fox chased a hen", "fox chase hen", "The hen ran", "hen run")
    assert (schema.text, schema.candidates, label) == ("The fox chased a hen because it ran.", ["the fox", "a hen"], 1)
    assert schema.text[slice(*schema.pronoun)] == "it"


def test_people_get_names_with_which_their_verbs_agree():
    schema, label = build_reason_example("I trust you", "i trust you", "you work", "you work")
    first, second = schema.candidates
    assert (schema.text, label) == (f"{first} trusts {second} because it works.", 1)
    assert first.istitle() and second.istitle() and first != second


def test_an_edge_with_no_single_answer_or_an_obvious_one_gives_none():
    assert build_reason_example("Tom paid Ann", "Tom pay Ann", "it rained", "it rain") is None
    assert build_reason_example("he paid her", "he pay her", "she helped him", "she help him") is None
    assert build_reason_example("he left", "he leave", "he lost", "he lose") is None
    assert build_reason_example("he bought bread", "he buy bread", "he starved", "he starve") is None
