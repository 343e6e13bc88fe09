import pytest
from support.written_parses import extract_annotated, extract_edges, extract_texts

WE_RAN = "we/PRP/nsubj ran=run/VBD/root"
IT_HAILED = "it/PRP/nsubj/hailed hailed=hail/VBD"
THAT_IS_WHY = "that/DT/nsubj/why is=be/VBZ/cop/why why/WRB/{} we/PRP/nsubj/hid hid=hide/VBD/advcl:relcl/why"


@pytest.mark.parametrize(
    ("annotated", "expected"),
    [
        (f"{WE_RAN} every/DT/det/time time/NN/obl:unmarked {IT_HAILED}/acl:relcl/time", "we run>Condition>it hail"),
        (f"the/DT/det/moment moment/NN/obl {IT_HAILED}/acl:relcl/moment , {WE_RAN}", "we run>Succession>it hail"),
        (f"{WE_RAN} . | {THAT_IS_WHY.format('root')}", "we run>Result>we hide"),
        (f"{WE_RAN} ; {THAT_IS_WHY.format('parataxis')}", "we run>Result>we hide"),
        (
            "we/PRP/nsubj had=have/VBD/aux hardly/RB/advmod left=leave/VBN/root"
            f" when/WRB/advmod/hailed {IT_HAILED}/advcl",
            "we leave>Precedence>it hail",
        ),
        (f"it/PRP/nsubj was=be/VBD/cop so/RB/advmod cold/JJ/root {IT_HAILED}/ccomp", "it be cold>Result>it hail"),
        (f"{WE_RAN} , whether/IN/mark/hailed {IT_HAILED}/ccomp", "we run>Concession>it hail"),
        (
            f"we/PRP/nsubj only/RB/advmod ran=run/VBD/root because/IN/mark/hailed {IT_HAILED}/advcl",
            "we run>Reason>it hail",
        ),
        (f"rather/RB/advmod than/IN/fixed/rather hide/NN/advcl , {WE_RAN}", "we hide>ChosenAlternative>we run"),
        (f"upon/IN/mark/waking waking=wake/VBG/advcl , {WE_RAN}", "we run>Succession>we wake"),
        (f"when/WRB/advmod/chased chased=chase/VBN/advcl , {WE_RAN}", "we run>Synchronous>we be chased"),
        (f"though/IN/mark/lame not/RB/advmod/lame lame/JJ/advcl , {WE_RAN}", "we run>Concession>we be not lame"),
        (f"{WE_RAN} , thereby/RB/advmod/winning winning=win/VBG/advcl", "we run>Result>we win"),
        (
            f"{WE_RAN} , laughing=laugh/VBG/advcl and/CC/cc/waving waving=wave/VBG/conj",
            "we laugh>Conjunction>we wave",
        ),
        (
            f"{WE_RAN} . | but/CC/cc tests=test/NNS/nsubj show/VBP/root {IT_HAILED}/ccomp",
            "we run>Contrast>it hail",
        ),
        (
            "it/PRP/expl was=be/VBD/cop hard/JJ/root to/TO/mark/see see/VB/csubj"
            f" because/IN/mark/hailed {IT_HAILED}/advcl/see",
            "it be hard to see>Reason>it hail",
        ),
        (f"{WE_RAN} . | until/IN/mark {IT_HAILED}/root", "we run>Precedence>it hail"),
    ],
)
def test_relations(annotated, expected):
    assert extract_edges(annotated) == [tuple(expected.split(">"))]


@pytest.mark.parametrize(
    ("annotated", "expected"),
    [
        (f"{WE_RAN} in/IN/advmod order/NN/fixed/in to/TO/mark/win win/VB/advcl", ["we run", "we win"]),
        (f"like/IN/mark/said I/PRP/nsubj/said said=say/VBD/advcl , {WE_RAN}", ["we run"]),
        ("it/PRP/nsubj was=be/VBD/cop hot/JJ/root , the/DT/det/grass grass/NN/conj soft/JJ/amod/grass", ["it be hot"]),
        ("she/PRP/nsubj eats=eat/VBZ/root and/CC/cc/drinks drinks=drink/NNS/conj", ["she eat", "she drink"]),
        ("she/PRP/nsubj fixed=fix/VBD/root him/PRP/obj lunch/NN/obj", ["she fix him lunch"]),
        ("I/PRP/nsubj gave=give/VBD/root Jo/NNP/obj a/DT/det/fig fig/NN/obj", ["i give jo fig"]),
        ("I/PRP/nsubj/got never/RB/advmod/got got=get/VBD/aux:pass paid=pay/VBN/root", ["i never get paid"]),
        ("nobody/PRP/nsubj ran=run/VBD/root after/IN/mark/eating eating=eat/VBG/advcl", ["nobody run"]),
        ("I/PRP/nsubj like/VBP/root figs=fig/NNS/obj when/WRB/advmod/dried dried=dry/VBN/advcl", ["i like fig"]),
        (
            f"it/PRP/nsubj was=be/VBD/cop not/RB/advmod so/RB/advmod cold/JJ/root {IT_HAILED}/ccomp",
            ["it be not so cold"],
        ),
        (f"if/IN/mark only/RB/advmod/we {WE_RAN}", ["we run"]),
        (f"if/IN/mark/needed needed=need/VBN/advcl , {WE_RAN}", ["we run"]),
        (f"{WE_RAN} , laughing=laugh/VBG/advcl", ["we run"]),
        (f"I/PRP/nsubj liked=like/VBD/root when/WRB/advmod/hailed {IT_HAILED}/advcl", ["it hail"]),
        (f"I/PRP/nsubj recall/VBP/root the/DT/det/moment moment/NN/obj {IT_HAILED}/acl:relcl/moment", []),
        ("it/PRP/expl was=be/VBD/cop Jo/NNP/root who/WP/nsubj/ran ran=run/VBD/acl:relcl/Jo", []),
        (
            "it/PRP/nsubj is=be/VBZ/aux going=go/VBG/root to/TO/mark/cut be/VB/aux:pass/cut cut/VBN/xcomp"
            " and/CC/cc/dried dried=dry/VBN/conj/cut",
            ["it be cut", "it be dried"],
        ),
    ],
)
def test_eventualities(annotated, expected):
    assert extract_texts(annotated) == expected


@pytest.mark.parametrize(
    ("clause", "name"),
    [
        ("after/IN/mark/eating not/RB/advmod/eating eating=eat/VBG/advcl", "we were not eating"),
        ("after/IN/mark/eaten having=have/VBG/aux/eaten eaten=eat/VBN/advcl", "we had eaten"),
        ("once/IN/mark/fed fed=feed/VBN/advcl", "we were fed"),
    ],
)
def test_a_participle_is_named_as_a_whole_clause(clause, name):
    assert extract_annotated(f"{clause} , {WE_RAN}").eventualities[0].name == name


def test_the_reason_is_the_act_of_claiming_and_not_the_claim():
    annotated = f"{WE_RAN} because/IN/mark/show tests=test/NNS/nsubj/show show/VBP/advcl {IT_HAILED}/ccomp/show"
    assert extract_edges(annotated) == [("we run", "Reason", "test show it hail")]
