"""No node or edge asserts what the text denies."""

import pytest
from support.written_parses import list_edges


@pytest.mark.parametrize(
    "frame",
    [
        "The audit failed to show",
        "The audit was unable to confirm",
        "The auditors ruled out",
        "The auditors have yet to show",
        "The auditors tried to prove",
        "It is too early to conclude",
    ],
)
def test_an_unestablished_complement_gives_no_eventuality(extract_text, frame):
    assert "clerk steal money" not in list_texts(extract_text(f"{frame} that the clerk stole the money."))


@pytest.mark.parametrize("frame", ["The audit showed", "The auditors managed to prove", "It is hard to believe"])
def test_an_established_complement_gives_its_eventuality(extract_text, frame):
    assert "clerk steal money" in list_texts(extract_text(f"{frame} that the clerk stole the money."))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He didn't move because he was bored, but because he got a job.", "he move>Reason>he get job"),
        ("He moved not because he was bored but because he got a job.", "he move>Reason>he get job"),
        ("He didn't move because he was broke.", "he not move>Reason>he be broke"),
        ("She quit, a colleague reported, because she was bored.", "she quit>Reason>she be bored"),
        ('"I left early," she said, "because I felt sick."', "i leave early>Reason>i feel sick"),
        ("He left because she thought that he lied.", "he leave>Reason>she think he lie"),
        ('"We left," she said, "because it rained."', "we leave>Reason>it rain"),
        ('"We lost," said the coach, "because we played badly."', "we lose>Reason>we play badly"),
        ("They will sail only if the wind drops.", "they sail>Condition>wind drop"),
        ("The house is quiet since the children left.", "house be quiet>Succession>child leave"),
        ("Since the shop was closed, we went home.", "we go home>Reason>shop be closed"),
    ],
)
def test_a_relation_has_the_arguments_and_the_type_that_the_text_asserts(extract_text, text, expected):
    assert list_edges(extract_text(text)) == [tuple(expected.split(">"))]


def test_an_insufficient_reason_gives_no_edge(extract_text):
    assert list_edges(extract_text("You should not quit just because the work is hard.")) == []


def test_just_as_gives_no_reason(extract_text):
    result = extract_text("Just as bees need flowers, flowers are dependent on bees.")
    assert (len(result.eventualities), list_edges(result)) == (2, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The line was down for 3 days and 4 hours.", "line be down for 3 day and 4 hour"),
        ("It caused the engine to stall.", "it cause engine to stall"),
        ("I didn't come here to argue.", "i not come here to argue"),
    ],
)
def test_a_phrase_is_kept_if_dropping_it_changes_the_meaning(extract_text, text, expected):
    assert list_texts(extract_text(text)) == [expected]


def list_texts(result):
    return [eventuality.text for eventuality in result.eventualities]
