"""Causal constructions, from raw text. An edge is written `head>type>tail`."""

import pytest
from support.written_parses import list_edges

from asergraph.core.eventuality import NOUN_PHRASE_PATTERN, parse_structure
from asergraph.model.extraction.extractor import serialize_document

VERBS = {
    "Frost causes cracks.": "frost>Result>crack",
    "A typo led to an outage.": "typo>Result>outage",
    "The merger resulted in layoffs and delays.": "merger>Result>layoff; merger>Result>delay",
    "The crash was triggered by a stale lock.": "crash>Reason>stale lock",
    "We repaired the damage caused by the storm.": "damage>Reason>storm",
    "The dispute stemmed from a loan.": "dispute>Reason>loan",
    "Engineers attributed the failure to corrosion.": "failure>Reason>corrosion",
    "Rotating the keys caused an outage.": "rotate key>Result>outage",
    "The verdict gave rise to protests.": "verdict>Result>protest",
    "The heat made him dizzy.": "heat>Result>he be dizzy",
    "The fog forced the port to close.": "fog>Result>port close",
    "The update resulted in packets being dropped.": "update>Result>packet be dropped",
    "It was a typo that caused the outage.": "typo>Result>outage",
    "Friction produces heat.": "friction>Result>heat",
    "We saw the blast that injured six miners.": "blast>Result>blast injure six miner",
}
ANAPHORS = {
    "The queue overflowed, causing the broker to restart.": "queue overflow>Result>broker restart",
    "The index was lost, making the replica useless.": "index be lost>Result>replica be useless",
    "The bus overturned, injuring six passengers.": "bus overturn>Result>injure six passenger",
    "The valve stuck, which caused a leak.": "valve stick>Result>leak",
    "The valve stuck. This led to a leak.": "valve stick>Result>leak",
    "The valve stuck, and this caused a leak.": "valve stick>Result>leak",
    "The build broke. This was due to a typo.": "build break>Reason>typo",
    "The site went down. The root cause was an expired token.": "site go down>Reason>expired token",
}
NOUNS = {
    "The cause of the crash was a loose bolt.": "crash>Reason>loose bolt",
    "Salt is a major cause of corrosion.": "salt>Result>corrosion",
    "The outage was the result of a failed migration.": "outage>Reason>failed migration",
    "The reason we left was that it rained.": "we leave>Reason>it rain",
}
ADVERBIALS = {
    "The match was postponed due to fog.": "match be postponed>Reason>fog",
    "As a result of the migration, queries slowed down.": "query slow down>Reason>migration",
    "The server did not start because of a typo.": "server not start>Reason>typo",
    "The delay was due to fog.": "delay>Reason>fog",
    "The job failed due to the disk being full.": "job fail>Reason>disk be full",
    "The king died of pneumonia.": "king die>Reason>pneumonia",
    "She got a rash from the soap.": "rash>Reason>soap",
    "He was fined for breaking the rules.": "he be fined>Reason>he break rule",
    "She opened the window to cool the room.": "she open window>Reason>she cool room",
    "The road was closed to repair the bridge.": "road be closed>Reason>repair bridge",
    "We cut prices in an effort to attract buyers.": "we cut price>Reason>attract buyer",
    "A meeting to discuss the budget is planned.": "meeting>Reason>discuss budget",
    "The staff were shocked by the decision.": "staff be shocked by decision>Reason>decision",
    "Ann and Jo won by breaking the rules.": "ann win>Reason>ann break rule; jo win>Reason>jo break rule",
    "We saved time by skipping the review.": "we save time>Reason>we skip review",
    "Nurses marched, demanding higher pay.": "nurse march>Reason>nurse demand higher pay",
}
CHAINS = {
    "A leak caused corrosion, which led to a fire.": "leak>Result>corrosion; corrosion>Result>fire",
    "High load caused the probes to fail, which triggered a restart.": (
        "high load>Result>probe fail; probe fail>Result>restart"
    ),
    "She died from an infection caused by a bite.": "she die>Reason>infection; infection>Reason>bite",
    "A leak caused corrosion. This led to a fire.": "leak>Result>corrosion; corrosion>Result>fire",
}
CORRECTIONS = {
    "The crash was not caused by the patch but by a bad disk.": "crash>Reason>bad disk",
    "We did not cancel because of rain but because of wind.": "we cancel>Reason>wind",
}


@pytest.mark.parametrize(("text", "expected"), (VERBS | ANAPHORS | NOUNS | ADVERBIALS | CHAINS | CORRECTIONS).items())
def test_a_construction_gives_its_edges(extract_text, text, expected):
    result = extract_text(text)
    assert sorted(list_edges(result)) == sorted(tuple(edge.split(">")) for edge in expected.split("; "))
    assert {relation.origin for relation in result.relations if relation.type != "Co_Occurrence"} == {"construction"}


@pytest.mark.parametrize(
    "text",
    [
        "The patch did not cause the outage.",
        "The patch caused no damage.",
        "Nothing caused the outage.",
        "The patch is unlikely to cause an outage.",
        "Did the patch cause the outage?",
        "We doubt that the patch caused the outage.",
        "We checked whether the patch caused the outage.",
        "There is no evidence that the patch caused the outage.",
        "The patch was applied without causing downtime.",
        "Backups prevent data loss.",
        "The stairs lead to the cellar.",
        "She led the team to victory.",
        "The factory produces bicycles.",
        "I got a letter from the bank.",
        "The train is due to leave at noon.",
        "Many thanks to the reviewers.",
        "He was jailed for a year.",
        "She urged him to rest.",
        "It took an hour to finish the report.",
        "I didn't come here to argue.",
        "We had lunch after the meeting.",
    ],
)
def test_a_denied_or_non_causal_use_gives_no_edge(extract_text, text):
    assert list_edges(extract_text(text)) == []


@pytest.mark.parametrize(
    ("text", "is_hedged"),
    [
        ("The bug caused data loss.", False),
        ("We could not start because of the bug.", False),
        ("The bug may cause data loss.", True),
        ("The bug probably caused data loss.", True),
        ("We believe that the bug caused data loss.", True),
        ("The bug appears to have caused data loss.", True),
        ("The crash was likely due to a bug.", True),
        ("A possible cause of the crash is a bug.", True),
    ],
)
def test_a_hedged_cause_is_flagged(extract_text, text, is_hedged):
    record = serialize_document(None, [(0, extract_text(text))])
    [relation] = [relation for relation in record["relations"] if relation["origin"] == "construction"]
    assert relation.get("hedged", False) is is_hedged


@pytest.mark.parametrize(
    ("text", "expected_types"),
    [
        ("The driver died after the truck overturned.", {"Succession", "Reason"}),
        ("The outage began when a router crashed.", {"Synchronous", "Reason"}),
        ("She laughed when she read it.", {"Synchronous"}),
        ("He died when he was ninety.", {"Synchronous"}),
        ("We swam after we ate.", {"Succession"}),
    ],
)
def test_a_temporal_connective_is_also_causal_only_for_a_harm_or_a_reaction(extract_text, text, expected_types):
    assert {relation_type for _, relation_type, _ in list_edges(extract_text(text))} == expected_types


def test_noun_phrases_omit_dates_and_parentheses(extract_text):
    texts = ["A traffic spike caused the outage.", "A traffic spike (see Figure 2) caused the outage on 12 May 2021."]
    for text in texts:
        assert list_edges(extract_text(text)) == [("traffic spike", "Result", "outage")]


def test_a_noun_phrase_is_centered_on_its_head_and_does_not_co_occur(extract_text):
    text = "The outage was caused by a loose cable."
    result = extract_text(text)
    [relation] = result.relations
    cause = result.eventualities[relation.tail]
    assert (cause.pattern, cause.name, text[slice(*cause.center)]) == (NOUN_PHRASE_PATTERN, "a loose cable", "cable")
    assert [word.label for word in parse_structure(cause.text, cause.structure)] == ["amod", "root"]
    assert relation.connective == text[slice(*relation.connective_span)] == "caused by"
    assert "outage be caused by loose cable" in [eventuality.text for eventuality in result.eventualities]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The valve stuck. This led to a leak.", ["valve stick", "leak"]),
        ("The valve stuck.\n\nThis led to a leak.", ["valve stick", "this lead to leak"]),
    ],
)
def test_an_anaphoric_clause_is_a_node_only_if_it_is_unresolved(extract_text, text, expected):
    assert [eventuality.text for eventuality in extract_text(text).eventualities] == expected


def test_a_predication_is_named_as_a_finite_clause(extract_text):
    names = [eventuality.name for eventuality in extract_text("The fog forced them to stop.").eventualities]
    assert names == ["The fog", "The fog forced them to stop", "they stop"]
