import pytest
from support.statements import build_statement

from asergraph.model.coreference.features import SemanticRole, extract_participants


def collect_features(annotated):
    """Return the set of features of each participant, in word order."""
    return [set(participant.features) for participant in extract_participants(build_statement(annotated))]


def test_passive_has_the_roles_of_the_active():
    active = collect_features("he/PRON/nsubj bribe/VERB/root her/PRON/obj")
    passive = "she/PRON/nsubj:pass be/AUX/aux:pass bribed/VERB/root by/ADP/case/him him/PRON/obl"
    assert collect_features(passive)[::-1] == active == [{("bribe", 0, False)}, {("bribe", 1, False)}]


@pytest.mark.parametrize(("object_", "expected"), [("", [True]), ("her/PRON/obj", [False, True])])
def test_complement_gets_the_controller_as_subject_and_inherits_negation(object_, expected):
    result = collect_features(
        f"i/PRON/nsubj not/PART/advmod want/VERB/root {object_} to/PART/mark/swim swim/VERB/xcomp"
    )
    assert [("swim", SemanticRole.SUBJECT, True) in features for features in result] == expected


def test_only_a_common_noun_is_stored_as_a_noun():
    result = extract_participants(build_statement("bill/PROPN/nsubj pay/VERB/root bill/NOUN/obj"))
    assert [participant.noun for participant in result] == [None, "bill"]


def test_noun_phrase_has_no_participants():
    assert collect_features("his/PRON/nmod:poss injury/NOUN/root") == []
    possessor, _ = collect_features("his/PRON/nmod:poss/injury injury/NOUN/nsubj heal/VERB/root")
    assert ("injury", SemanticRole.POSSESSOR, False) in possessor
