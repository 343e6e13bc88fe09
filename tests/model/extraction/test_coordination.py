import pytest
from support.written_parses import extract_annotated, extract_edges, extract_texts

HE = "He/PRP/nsubj"
DOES_NOT = f"{HE} does=do/VBZ/aux not/RB/advmod"
ANN_AND_JO = "Ann/NNP/nsubj and/CC/cc/Jo Jo/NNP/conj/Ann"
FIGS = "figs=fig/NNS/obj"
DATES = "dates=date/NNS/conj/figs"

CASES = [
    (f"{HE} eats=eat/VBZ/root {FIGS} and/CC/cc/dates {DATES}", ["he eat fig", "he eat date"]),
    (f"{DOES_NOT} eat/VB/root {FIGS} or/CC/cc/dates {DATES}", ["he not eat fig", "he not eat date"]),
    (f"{HE} has=have/VBZ/root no/DT/det/figs {FIGS} or/CC/cc/dates {DATES}", ["he have no fig", "he have no date"]),
    (
        f"{HE} eats=eat/VBZ/root neither/CC/cc:preconj/figs {FIGS} nor/CC/cc/dates {DATES}",
        ["he not eat fig", "he not eat date"],
    ),
    (f"{HE} eats=eat/VBZ/root {FIGS} , not/RB/advmod/dates {DATES}", ["he eat fig", "he not eat date"]),
    (
        f"{HE} eats=eat/VBZ/root {FIGS} rather/RB/cc/dates than/IN/fixed/rather {DATES}",
        ["he eat fig rather than date"],
    ),
    (f"{HE} mixes=mix/VBZ/root {FIGS} and/CC/cc/dates {DATES}", ["he mix fig and date"]),
    (
        f"{HE} sat=sit/VBD/root between/IN/case/Ann Ann/NNP/obl and/CC/cc/Jo Jo/NNP/conj/Ann",
        ["he sit between ann and jo"],
    ),
    (
        f"{HE} wrote=write/VBD/root to/IN/case/Ann Ann/NNP/obl and/CC/cc/Jo Jo/NNP/conj/Ann",
        ["he write to ann", "he write to jo"],
    ),
    (f"{ANN_AND_JO} sang=sing/VBD/root", ["ann sing", "jo sing"]),
    (f"{ANN_AND_JO} sang=sing/VBD/root together/RB/advmod", ["ann and jo sing together"]),
    (f"{ANN_AND_JO} quarrelled=quarrel/VBD/root", ["ann and jo quarrel"]),
    (f"{ANN_AND_JO} are=be/VBP/cop cousins=cousin/NNS/root", ["ann and jo be cousin"]),
    (f"{ANN_AND_JO} met=meet/VBD/root him/PRP/obj", ["ann meet him", "jo meet him"]),
    (f"{HE} can/MD/aux sing/VB/root and/CC/cc/dance dance/VB/conj", ["he can sing", "he can dance"]),
    (f"{HE} can/MD/aux sing/VB/root and/CC/cc/dances dances=dance/VBZ/conj", ["he can sing", "he dance"]),
    (f"{DOES_NOT} sing/VB/root but/CC/cc/dances dances=dance/VBZ/conj", ["he not sing", "he dance"]),
    (
        f"{HE} never/RB/advmod sings=sing/VBZ/root or/CC/cc/dances dances=dance/VBZ/conj",
        ["he never sing", "he never dance"],
    ),
    (
        f"{HE} neither/CC/cc:preconj sings=sing/VBZ/root nor/CC/cc/dances dances=dance/VBZ/conj",
        ["he not sing", "he not dance"],
    ),
    (f"{HE} must/MD/aux not/RB/advmod text/VB/root and/CC/cc/ride ride/VB/conj", []),
    (f"{HE} is=be/VBZ/cop not/RB/advmod ill/JJ/root but/CC/cc/lazy lazy/JJ/conj", ["he be not ill", "he be lazy"]),
    (
        f"{HE} was=be/VBD/aux:pass caught=catch/VBN/root and/CC/cc/fined fined=fine/VBN/conj",
        ["he be caught", "he be fined"],
    ),
    (f"{HE} washes=wash/VBZ/root and/CC/cc/dries dries=dry/VBZ/conj {FIGS}", ["he wash fig", "he dry fig"]),
    (
        f"{HE} not/RB/advmod only/RB/advmod sings=sing/VBZ/root but/CC/cc/hums also/RB/advmod/hums hums=hum/VBZ/conj",
        ["he sing", "he hum"],
    ),
]


@pytest.mark.parametrize(("annotated", "expected"), CASES)
def test_conjuncts(annotated, expected):
    assert extract_texts(annotated) == expected


def test_verbs_are_related_and_nouns_are_not():
    assert extract_edges(f"{HE} eats=eat/VBZ/root {FIGS} and/CC/cc/dates {DATES}") == []
    assert extract_edges(f"{HE} sings=sing/VBZ/root or/CC/cc/hums hums=hum/VBZ/conj") == [
        ("he sing", "Alternative", "he hum")
    ]
    assert extract_edges(f"{DOES_NOT} sing/VB/root or/CC/cc/hum hum/VB/conj") == [
        ("he not sing", "Conjunction", "he not hum")
    ]
    assert extract_edges(f"{HE} tries=try/VBZ/root to/TO/mark/sing sing/VB/xcomp and/CC/cc/hum hum/VB/conj/sing") == [
        ("he try to sing", "Conjunction", "he try to hum")
    ]


def test_names_of_split_clauses_are_english():
    def extract_names(annotated):
        return [eventuality.name for eventuality in extract_annotated(annotated).eventualities]

    assert extract_names(f"{ANN_AND_JO} study/VBP/root") == ["Ann studies", "Jo studies"]
    assert extract_names(f"{HE} eats=eat/VBZ/root {FIGS} , not/RB/advmod/dates {DATES}")[1] == "He does not eat dates"


def test_a_long_list_is_not_split():
    rest = " ".join(f"and/CC/cc/x{n} x{n}/NN/conj/figs" for n in range(14))
    assert len(extract_texts(f"{HE} eats=eat/VBZ/root {FIGS} {rest}")) == 1
