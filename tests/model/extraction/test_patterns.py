import pytest
from support.written_parses import extract_annotated

from asergraph.core.eventuality import group_phrases_by_role, parse_structure
from asergraph.model.extraction.patterns import PATTERNS

WE = "We/PRP/nsubj"
HOPE = f"{WE} hope/VBP/root"
URGE = f"{WE} urge/VBP/root him/PRP/iobj"
TOLD = "He/PRP/nsubj:pass was=be/VBD/aux:pass told=tell/VBN/root"
READY = f"{WE} are=be/VBP/cop ready/JJ/root"
TO_REST = "to/TO/mark/rest rest/VB/xcomp"
TO_SELL_IT = "to/TO/mark/sell sell/VB/xcomp it/PRP/obj/sell"
TO_SELL_HER_IT = "to/TO/mark/sell sell/VB/xcomp her/PRP/iobj/sell it/PRP/obj/sell"
TO_BE_CALM = "to/TO/mark/calm be/VB/cop/calm calm/JJ/xcomp"
TO_BE_CAPTAIN = "to/TO/mark/captain be/VB/cop/captain captain/NN/xcomp"
AT_SEA = "at/IN/case/sea sea/NN/obl"

EXAMPLES = {
    "s-v": (f"{WE} sailed=sail/VBD/root", "we sail"),
    "s-v-o": (f"{WE} caught=catch/VBD/root a/DT/det/cod cod/NN/obj", "we catch cod"),
    "s-v-a": (f"{WE} grew=grow/VBD/root cold/JJ/xcomp", "we grow cold"),
    "s-v-o-o": (f"{WE} sold=sell/VBD/root her/PRP/iobj nets=net/NNS/obj", "we sell her net"),
    "s-be-a": (READY, "we be ready"),
    "s-v-be-a": (f"{HOPE} {TO_BE_CALM}", "we hope to be calm"),
    "s-v-be-o": (f"{HOPE} {TO_BE_CAPTAIN}", "we hope to be captain"),
    "s-v-v-o": (f"{HOPE} {TO_SELL_IT}", "we hope to sell it"),
    "s-v-v": (f"{HOPE} {TO_REST}", "we hope to rest"),
    "s-be-a-p-o": (f"{READY} {AT_SEA}", "we be ready at sea"),
    "s-v-p-o": (f"{WE} live/VBP/root {AT_SEA}", "we live at sea"),
    "s-v-o-p-o": (f"{WE} lost=lose/VBD/root it/PRP/obj {AT_SEA}", "we lose it at sea"),
    "spass-v": (TOLD, "he be told"),
    "spass-v-p-o": (f"{TOLD} {AT_SEA}", "he be told at sea"),
    "s-be-o": (f"{WE} are=be/VBP/cop sailors=sailor/NNS/root", "we be sailor"),
    "s-v-o-v-o": (f"{URGE} {TO_SELL_IT}", "we urge him to sell it"),
    "s-v-o-v-o-o": (f"{URGE} {TO_SELL_HER_IT}", "we urge him to sell her it"),
    "s-v-o-be-a": (f"{URGE} {TO_BE_CALM}", "we urge him to be calm"),
    "s-v-o-be-o": (f"{URGE} {TO_BE_CAPTAIN}", "we urge him to be captain"),
    "spass-v-o": (f"{TOLD} lies=lie/NNS/obj", "he be told lie"),
    "spass-v-v-o": (f"{TOLD} {TO_SELL_IT}", "he be told to sell it"),
    "there-be-o": ("There/EX/expl was=be/VBD/root a/DT/det/storm storm/NN/nsubj", "there be storm"),
    "s-v-o-v": (f"{URGE} {TO_REST}", "we urge him to rest"),
    "s-v-o-a": (f"{WE} kept=keep/VBD/root it/PRP/obj dry/JJ/xcomp", "we keep it dry"),
    "s-v-v-o-o": (f"{HOPE} {TO_SELL_HER_IT}", "we hope to sell her it"),
    "s-be-p-o": (f"{WE} are=be/VBP/cop at/IN/case sea/NN/root", "we be at sea"),
    "s-be-a-o": ("It/PRP/nsubj is=be/VBZ/cop worth/JJ/root gold/NN/obj", "it be worth gold"),
    "s-be-a-v": (f"{READY} {TO_REST}", "we be ready to rest"),
    "s-be-a-v-o": (f"{READY} {TO_SELL_IT}", "we be ready to sell it"),
    "spass-v-v": (f"{TOLD} {TO_REST}", "he be told to rest"),
    "spass-v-a": ("It/PRP/nsubj:pass was=be/VBD/aux:pass kept=keep/VBN/root dry/JJ/xcomp", "it be kept dry"),
    "spass-v-be-a": (f"{TOLD} {TO_BE_CALM}", "he be told to be calm"),
    "spass-v-be-o": (f"{TOLD} {TO_BE_CAPTAIN}", "he be told to be captain"),
}


@pytest.mark.parametrize("code", PATTERNS)
def test_each_pattern_matches_its_example(code):
    annotated, text = EXAMPLES[code]
    assert [(eventuality.pattern, eventuality.text) for eventuality in extract_annotated(annotated).eventualities] == [
        (code, text)
    ]


def test_roles_can_be_read_from_the_structure():
    (eventuality,) = extract_annotated(
        f"{WE} sold=sell/VBD/root her/PRP/iobj old/JJ/amod/nets nets=net/NNS/obj {AT_SEA}"
    ).eventualities
    assert group_phrases_by_role(parse_structure(eventuality.text, eventuality.structure)) == {
        "subject": ["we"],
        "predicate": ["sell"],
        "recipient": ["her"],
        "object": ["old net"],
        "obliques": ["at sea"],
    }
    assert eventuality.center == (3, 7)
