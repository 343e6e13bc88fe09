"""Simplifying never changes the meaning."""

import pytest
from support.written_parses import extract_annotated, extract_texts, parse_text

from asergraph.model.extraction import extract_from_parses

SHE = "She/PRP/nsubj"
HE_LEFT = "he/PRP/nsubj/left left=leave/VBD/ccomp"
THAT_HE_LEFT = "that/IN/mark/left he/PRP/nsubj/left left=leave/VBD"
DO_NOT = "I/PRP/nsubj do/VBP/aux not/RB/advmod"
WHO_SNORE = "who/WP/nsubj/snore snore/VBP/acl:relcl"

CANONICAL_TEXTS = [
    (f"{SHE} has=have/VBZ/aux been=be/VBN/aux knitting=knit/VBG/root", "she knit"),
    (f"{SHE} wo/MD/aux n't/RB/advmod knit/VB/root", "she not knit"),
    (f"{SHE} must/MD/aux have/VB/aux knitted=knit/VBN/root", "she must knit"),
    (f"{SHE} is=be/VBZ/aux going=go/VBG/root to/TO/mark/knit knit/VB/xcomp", "she knit"),
    (f"{SHE} has=have/VBZ/aux got=get/VBN/root to/TO/mark/knit knit/VB/xcomp", "she have to knit"),
    (f"{SHE} will/MD/aux not/RB/advmod be/VB/cop late/JJ/root", "she be not late"),
    (f"{SHE} is=be/VBZ/cop not/RB/advmod late/JJ/root", "she be not late"),
    (f"{SHE} knows=know/VBZ/root not/RB/advmod", "she not know"),
    (f"{SHE} is=be/VBZ/cop older=old/JJR/root", "she be older"),
    (f"{SHE} woke=wake/VBD/root him=he/PRP/obj up/RP/compound:prt", "she wake him up"),
    (f"{SHE} has=have/VBZ/root a/DT/det/coins few/JJ/amod/coins coins=coin/NNS/obj", "she have a few coin"),
    (f"{SHE} has=have/VBZ/root few/JJ/amod/coins coins=coin/NNS/obj", "she have few coin"),
    (f"{SHE} came=come/VBD/root with/IN/case/hat no/DT/det/hat hat/NN/obl", "she come with no hat"),
    ("Not/RB/advmod/all all/DT/det/cats cats=cat/NNS/nsubj purr/VBP/root", "not all cat purr"),
    ("Ann/NNP/nmod:poss/cat 's/POS/case/Ann cat/NN/nsubj purrs=purr/VBZ/root", "ann 's cat purr"),
    ("Well/UH/discourse , Ann/NNP/vocative , it/PRP/nsubj snows=snow/VBZ/root", "it snow"),
    ("Down/RB/advmod came=come/VBD/root the/DT/det/rain rain/NN/nsubj", "down rain come"),
    ("Not/RB/advmod/really really/RB/advmod , it/PRP/nsubj snows=snow/VBZ/root", "it snow"),
    ("Ann/NNP/nsubj , she/PRP/nsubj knits=knit/VBZ/root", "she knit"),
    (f"{SHE} knows=know/VBZ/root how/WRB/advmod/knit to/TO/mark/knit knit/VB/ccomp", "she know how to knit"),
    (f"{SHE} never/RB/advmod jokes=joke/NNS/root", "she never joke"),
    (f"{SHE} swore=swear/VBD/root not/RB/advmod to/TO/mark/tell tell/VB/xcomp", "she swear not to tell"),
    ("That/PRP/obj I/PRP/nsubj know/VBP/root", "i know that"),
    ("Lucky/JJ/root is=be/VBZ/cop the/DT/det/cat cat/NN/nsubj", "cat be lucky"),
    (f"{SHE} insisted=insist/VBD/root on/IN/mark/paying paying=pay/VBG/advcl", "she insist on pay"),
    ("It/PRP/expl is=be/VBZ/cop hard/JJ/root to/TO/mark/knit knit/VB/csubj", "it be hard to knit"),
]


@pytest.mark.parametrize(("annotated", "text"), CANONICAL_TEXTS)
def test_canonical_text(annotated, text):
    assert extract_texts(annotated) == [text]


def test_negated_flag_name_and_id():
    (negative,) = extract_annotated(f"{SHE} never/RB/advmod sold=sell/VBD/root the/DT/det/cat cat/NN/obj").eventualities
    (present,) = extract_annotated("she/PRP/nsubj never/RB/advmod sells=sell/VBZ/root cats=cat/NNS/obj").eventualities
    (positive,) = extract_annotated(f"{SHE} sold=sell/VBD/root the/DT/det/cat cat/NN/obj").eventualities
    assert (negative.negated, positive.negated) == (True, False)
    assert negative.name == "She never sold the cat"
    assert negative.id == present.id != positive.id


COMPLEMENTS = [
    (f"{SHE} thinks=think/VBZ/root {HE_LEFT}", ["he leave"]),
    (f"{SHE} doubts=doubt/VBZ/root {HE_LEFT}", []),
    (f"{SHE} never/RB/advmod said=say/VBD/root {HE_LEFT}", []),
    (f"{DO_NOT} know/VB/root if/IN/mark/left he/PRP/nsubj/left left=leave/VBD/advcl", []),
    ("It/PRP/nsubj looks=look/VBZ/root like/IN/mark/left he/PRP/nsubj/left left=leave/VBD/advcl", ["he leave"]),
    (f"Nobody/NN/nsubj said=say/VBD/root {HE_LEFT}", []),
    (f"{SHE} checked=check/VBD/root whether/IN/mark/left {HE_LEFT}", []),
    (f"{SHE} refuses=refuse/VBZ/root to/TO/mark/believe believe/VB/xcomp {HE_LEFT}/believe", []),
    (f"{DO_NOT} think/VB/root she/PRP/nsubj/said said=say/VBD/ccomp {HE_LEFT}/said", []),
    ("It/PRP/expl is=be/VBZ/cop false/JJ/root that/IN/mark/left he/PRP/nsubj/left left=leave/VBD/csubj", []),
    ("It/PRP/nsubj snows=snow/VBZ/root , I/PRP/nsubj/think think/VBP/parataxis", ["it snow"]),
    (f'" {HE_LEFT} , " said=say/VBD/root Ann/NNP/nsubj', ["he leave"]),
    (f"{SHE} was=be/VBD/cop not/RB/advmod so/RB/advmod rude/JJ/root {THAT_HE_LEFT}/advcl", ["she be not so rude"]),
    (f"Nobody/NN/nsubj was=be/VBD/cop so/RB/advmod rude/JJ/root {THAT_HE_LEFT}/advcl", ["nobody be so rude"]),
    (f"{DO_NOT} sing/VB/root so/RB/advmod/badly badly/RB/advmod {THAT_HE_LEFT}/advcl/badly", ["i not sing so badly"]),
    (f"{SHE} so/RB/advmod/firmly firmly/RB/advmod denied=deny/VBD/root {THAT_HE_LEFT}/ccomp", []),
    (f"It/PRP/expl/was was=be/VBD/cop not/RB/advmod {THAT_HE_LEFT}/root", []),
    (f"It/PRP/expl was=be/VBD/cop just/RB/advmod {THAT_HE_LEFT}/root", ["he leave"]),
]

MOODS = [
    ("Does=do/VBZ/aux she/PRP/nsubj knit/VB/root ?", []),
    ("does=do/VBZ/aux she/PRP/nsubj knit/VB/root", []),
    (f"{SHE} knits=knit/VBZ/root ?", []),
    ("Who/WP/nsubj knits=knit/VBZ/root", []),
    ("Feed=feed/VB/root the/DT/det/cat cat/NN/obj", []),
    ("You/PRP/nsubj be/VB/cop quiet/JJ/root !", []),
    (f"{SHE} does=do/VBZ/root .", []),
    ("Never/RB/advmod did=do/VBD/aux she/PRP/nsubj knit/VB/root", ["never she knit"]),
    (
        "I/PRP/nsubj knit/VBP/root , but/CC/cc/sew do/VBP/aux/sew you/PRP/nsubj/sew sew/VB/conj ?",
        ["i knit"],
    ),
]

RELATIVES = [
    (f"Men=man/NNS/nsubj {WHO_SNORE}/Men sleep/VBP/root badly/RB/advmod", []),
    (f"I/PRP/nsubj hate/VBP/root men=man/NNS/obj {WHO_SNORE}/men", []),
    (f"{DO_NOT} know/VB/root men=man/NNS/obj {WHO_SNORE}/men", []),
    (f"I/PRP/nsubj woke=wake/VBD/root all/DT/det/men men=man/NNS/obj {WHO_SNORE}/men", []),
    (f"I/PRP/nsubj woke=wake/VBD/root two/CD/nummod/men men=man/NNS/obj {WHO_SNORE}/men", ["i wake two man"]),
    (f"Pugs=pug/NNS/nsubj , {WHO_SNORE}/Pugs , are=be/VBP/cop small/JJ/root", ["pug be small"]),
    (
        "I/PRP/nsubj take/VBP/root any/DT/det/room room/NN/obj facing=face/VBG/acl/room south/RB/advmod/facing",
        ["i take any room face south"],
    ),
]


@pytest.mark.parametrize(("annotated", "expected"), COMPLEMENTS + MOODS + RELATIVES)
def test_only_asserted_clauses_are_extracted(annotated, expected):
    assert extract_texts(annotated) == expected


def test_a_low_confidence_parse_gives_no_eventuality():
    dots = ". " * 7
    text, sentences = parse_text(f"{SHE} knits=knit/VBZ/root socks/NNS/obj {dots} | {SHE} sews=sew/VBZ/root . {dots}")
    for sentence in sentences:
        sentence.confidences = [0.9, 0.9] + [0.1] * 8
    assert [eventuality.text for eventuality in extract_from_parses(text, sentences).eventualities] == ["she sew"]


def test_a_placeholder_tree_is_skipped_and_reported():
    text, sentences = parse_text(f"{SHE} knits=knit/VBZ/root | {SHE} sews=sew/VBZ/root")
    sentences[0].error = "endless sentence"
    result = extract_from_parses(text, sentences)
    assert [eventuality.text for eventuality in result.eventualities] == ["she sew"]
    assert result.skipped == [(0, "endless sentence")]
