import pytest
from support.written_parses import extract_annotated, extract_edges, extract_texts, parse_text

WE_RAN = "we/PRP/nsubj ran=run/VBD/root"


def annotate_it_hailed(label):
    return f"it/PRP/nsubj/hailed hailed=hail/VBD/{label}"


def annotate_connective(phrase, label):
    """A connective that depends on "hailed", its first word heading the rest."""
    first, *rest = phrase.split()
    return " ".join([f"{first}/RB/{label}/hailed", *(f"{word}/RB/fixed/{first}" for word in rest)])


SUBORDINATORS = {
    "Precedence": ["before", "till", "until"],
    "Succession": ["after", "once", "as soon as"],
    "Synchronous": ["when", "while", "as"],
    "Reason": ["because", "since"],
    "Result": ["so that"],
    "Condition": ["if", "as long as"],
    "Concession": ["although", "though", "even if"],
    "Alternative": ["unless"],
    "Exception": ["except"],
}
ADVERBIALS = {
    "Precedence": ["then", "afterwards"],
    "Synchronous": ["meanwhile", "meantime", "at the same time"],
    "Result": ["so", "thus", "therefore", "as a result"],
    "Contrast": ["however", "by contrast", "in contrast", "on the other hand", "on the contrary", "yet", "still"],
    "Conjunction": ["also"],
    "Instantiation": ["for example", "for instance"],
    "Restatement": ["in other words"],
    "Alternative": ["as an alternative", "otherwise"],
    "ChosenAlternative": ["instead"],
}


def list_phrases(table):
    return [(phrase, relation_type) for relation_type, phrases in table.items() for phrase in phrases]


@pytest.mark.parametrize(("phrase", "relation_type"), list_phrases(SUBORDINATORS))
def test_a_subordinate_clause_is_the_tail_in_either_position(phrase, relation_type):
    clause = f"{annotate_connective(phrase, 'mark')} {annotate_it_hailed('advcl')}"
    assert (
        extract_edges(f"{WE_RAN} {clause}")
        == extract_edges(f"{clause} , {WE_RAN}")
        == [("we run", relation_type, "it hail")]
    )


@pytest.mark.parametrize(("phrase", "relation_type"), list_phrases(ADVERBIALS))
def test_an_adverbial_joins_clauses_and_sentences_but_not_paragraphs(phrase, relation_type):
    connective = annotate_connective(phrase, "advmod")
    assert extract_edges(f"{WE_RAN} ; {connective} {annotate_it_hailed('parataxis')}") == [
        ("we run", relation_type, "it hail")
    ]
    assert extract_edges(f"{WE_RAN} . | {connective} {annotate_it_hailed('root')}") == [
        ("we run", relation_type, "it hail")
    ]
    assert extract_edges(f"{WE_RAN} . || {connective} {annotate_it_hailed('root')}") == []


@pytest.mark.parametrize(
    ("connectives", "relation_type"),
    [
        ("and/CC/cc/hailed", "Conjunction"),
        ("but/CC/cc/hailed", "Contrast"),
        ("or/CC/cc/hailed", "Alternative"),
        ("and/CC/cc/hailed yet/RB/advmod/hailed", "Contrast"),
    ],
)
def test_coordinators(connectives, relation_type):
    assert extract_edges(f"{WE_RAN} {connectives} {annotate_it_hailed('conj')}") == [
        ("we run", relation_type, "it hail")
    ]


@pytest.mark.parametrize(
    "annotated",
    [
        f"{WE_RAN} {annotate_connective('as if', 'mark')} {annotate_it_hailed('advcl')}",
        f"{WE_RAN} not/RB/advmod/hailed because/IN/mark/hailed {annotate_it_hailed('advcl')}",
        f"{WE_RAN} before/RB/advmod . | {annotate_it_hailed('root')}",
        f"{WE_RAN} . | it/PRP/nsubj was=be/VBD/cop so/RB/advmod cold/JJ/root",
        f"{WE_RAN} . | it/PRP/nsubj still/RB/advmod hails=hail/VBZ/root",
        f"{WE_RAN} . | So/RB/advmod , we/PRP/nsubj have/VBP/root news/NN/obj",
    ],
)
def test_non_connective_uses_give_no_relation(annotated):
    assert len(extract_texts(annotated)) == 2
    assert extract_edges(annotated) == []


@pytest.mark.parametrize(
    ("annotated", "expected"),
    [
        (
            f"we/PRP/nsubj have/VBP/aux hidden=hide/VBN/root since/IN/mark/hailed {annotate_it_hailed('advcl')}",
            [("we hide", "Succession", "it hail")],
        ),
        (
            f"{WE_RAN} as/IN/mark/late we/PRP/nsubj/late were=be/VBD/cop/late late/JJ/advcl",
            [("we run", "Reason", "we be late")],
        ),
        (
            "I/PRP/nsubj run/VBP/root , while/IN/mark/swims Jo/NNP/nsubj/swims swims=swim/VBZ/advcl",
            [("i run", "Contrast", "jo swim")],
        ),
        (
            f"{WE_RAN} instead/RB/mark/hiding of/IN/fixed/instead hiding=hide/VBG/advcl",
            [("we hide", "ChosenAlternative", "we run")],
        ),
        (f"{WE_RAN} , so/RB/advmod/hailed {annotate_it_hailed('advcl')}", [("we run", "Result", "it hail")]),
        (
            f"{WE_RAN} , so/RB/advmod/cried she/PRP/nsubj/cried cried=cry/VBD/parataxis",
            [("we run", "Result", "she cry")],
        ),
        (
            f"{WE_RAN} . | Jo/NNP/nsubj chose=choose/VBD/root to/TO/mark/hide hide/VB/xcomp instead/RB/advmod/hide",
            [("we run", "ChosenAlternative", "jo choose to hide")],
        ),
        (
            f"{WE_RAN} and/CC/cc/hailed then/RB/advmod/hailed {annotate_it_hailed('conj')}",
            [("we run", "Precedence", "it hail"), ("we run", "Conjunction", "it hail")],
        ),
        (
            f"{WE_RAN} but/CC/cc/hailed then/RB/advmod/hailed {annotate_it_hailed('conj')}",
            [("we run", "Contrast", "it hail"), ("we run", "Precedence", "it hail")],
        ),
        (f"After/IN/mark/eating eating=eat/VBG/advcl , {WE_RAN}", [("we run", "Succession", "we eat")]),
        (
            "Had=have/VBD/aux/hailed it/PRP/nsubj/hailed hailed=hail/VBN/advcl , we/PRP/nsubj would/MD/aux run/VB/root",
            [("we would run", "Condition", "it hail")],
        ),
        (
            f"it/PRP/nsubj was=be/VBD/cop so/RB/advmod cold/JJ/root that/IN/mark/hailed {annotate_it_hailed('ccomp')}",
            [("it be so cold", "Result", "it hail")],
        ),
        (
            f"{WE_RAN} because/IN/mark/hailed {annotate_it_hailed('advcl')} and/CC/cc/blew blew=blow/VBD/conj/hailed",
            [("we run", "Reason", "it hail"), ("we run", "Reason", "it blow"), ("it hail", "Conjunction", "it blow")],
        ),
        (
            f"Jo/NNP/nsubj said=say/VBD/root we/PRP/nsubj/ran ran=run/VBD/ccomp"
            f" as/IN/mark/hailed {annotate_it_hailed('advcl')}/ran",
            [("we run", "Synchronous", "it hail")],
        ),
        (
            "I/PRP/nsubj saw=see/VBD/root Jo/NNP/obj , who/WP/nsubj/ran ran=run/VBD/acl:relcl/Jo"
            f" because/IN/mark/hailed {annotate_it_hailed('advcl')}/ran",
            [("jo run", "Reason", "it hail")],
        ),
    ],
)
def test_sense_and_arguments(annotated, expected):
    assert extract_edges(annotated) == expected


def test_co_occurrence_runs_forward_within_a_sentence():
    annotated = f"Because/IN/mark/hailed {annotate_it_hailed('advcl')} {WE_RAN} . | we/PRP/nsubj hid=hide/VBD/root"
    reason, co_occurrence = extract_annotated(annotated).relations
    assert (co_occurrence.head, co_occurrence.type, co_occurrence.tail) == (0, "Co_Occurrence", 1)
    assert reason.connective == "because"
    assert parse_text(annotated)[0][slice(*reason.connective_span)] == "Because"
