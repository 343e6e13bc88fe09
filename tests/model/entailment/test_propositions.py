import pytest

from asergraph.core.eventuality import EventualityWord
from asergraph.model.entailment.predicate import Predicate, parse_predicate
from asergraph.model.entailment.predicate_inventory import PredicateInventory, read_predicates
from asergraph.model.entailment.propositions import extract_propositions

TAGS = {"V": "VERB", "N": "NOUN", "P": "PRON", "A": "ADJ", "X": "AUX", "-": "PART"}


def parse_propositions(annotated):
    """Return the propositions of `annotated`, in which each word is lemma/tag/head/label."""
    words = (word.split("/") for word in annotated.split())
    return extract_propositions(
        [EventualityWord(lemma, TAGS[tag], int(head), label) for lemma, tag, head, label in words]
    )


EATS = "i/P/1/nsubj eat/V/-1/root pie/N/1/obj"
NOT_EATS = "i/P/2/nsubj not/-/2/advmod eat/V/-1/root pie/N/2/obj"
CANNOT_EAT = "i/P/3/nsubj can/X/3/aux not/-/3/advmod eat/V/-1/root pie/N/3/obj"
NOBODY_EATS = "nobody/P/1/nsubj eat/V/-1/root pie/N/1/obj"
NO_TIME = "i/P/1/nsubj have/V/-1/root no/-/3/det time/N/1/obj for/-/5/case pie/N/3/nmod"


@pytest.mark.parametrize(
    ("annotated", "expected"),
    [
        (NOT_EATS, ["i|eat|pie"]),
        ("i/P/1/nsubj give/V/-1/root it/P/1/obj up/-/1/compound:prt", ["i|give up|it"]),
        ("i/P/1/nsubj want/V/-1/root to/-/3/mark eat/V/1/xcomp pie/N/3/obj", ["i|want to eat|pie"]),
        ("pie/N/2/nsubj:pass be/X/2/aux:pass eaten/V/-1/root by/-/4/case me/P/2/obl:agent", ["pie|be eaten by|me"]),
        ("i/P/2/nsubj be/X/2/cop fond/A/-1/root of/-/4/case pie/N/2/obl", ["i|be fond of|pie"]),
        ("it/P/2/nsubj be/X/2/cop part/N/-1/root of/-/4/case pie/N/2/nmod", ["it|be part of|pie"]),
        ("it/P/4/nsubj be/X/4/cop in/-/4/case hot/A/4/amod oven/N/-1/root", ["it|be in|oven"]),
        (NO_TIME, ["i|have|time", "i|have time for|pie"]),
        ("i/P/1/nsubj eat/V/-1/root it/P/1/obj with/-/4/case fork/N/1/obl", ["i|eat|it"]),
        ("i/P/1/nsubj sleep/V/-1/root", []),
        ("i/P/1/nsubj give/V/-1/root you/P/1/iobj pie/N/1/obj", []),
        ("i/P/1/nsubj make/V/-1/root you/P/1/obj glad/A/1/xcomp", []),
        ("i/P/2/nsubj:pass be/X/2/aux:pass wait/V/-1/root for/-/4/case pie/N/2/obl", []),
        ("loss/N/-1/root of/-/2/case power/N/0/nmod", []),
        ("buy/V/-1/root milk/N/0/obj", []),
        ("", []),
    ],
)
def test_propositions_are_extracted_from_the_tree(annotated, expected):
    assert [
        f"{proposition.x.lemma}|{proposition.to_predicate().phrase}|{proposition.y.lemma}"
        for proposition in parse_propositions(annotated)
    ] == expected


@pytest.mark.parametrize(
    ("annotated", "expected"),
    [
        (EATS, 1),
        (NOT_EATS, -1),
        (CANNOT_EAT, -1),
        (NOBODY_EATS, -1),
        (NO_TIME, -1),
        ("i/P/3/nsubj no/-/2/advmod longer/-/3/advmod eat/V/-1/root pie/N/3/obj", -1),
        ("no/-/1/det one/P/2/nsubj eat/V/-1/root pie/N/2/obj", -1),
        ("few/A/1/amod cat/N/2/nsubj eat/V/-1/root pie/N/2/obj", -1),
        ("a/-/2/det few/A/2/amod cat/N/3/nsubj eat/V/-1/root pie/N/3/obj", 1),
        ("only/-/1/advmod cat/N/2/nsubj eat/V/-1/root pie/N/2/obj", 0),
        ("nobody/P/2/nsubj never/-/2/advmod eat/V/-1/root pie/N/2/obj", 0),
        (f"{EATS} with/-/5/case no/-/5/det fork/N/1/obl", 0),
    ],
)
def test_monotonicity_follows_negation_and_quantifiers(annotated, expected):
    assert parse_propositions(annotated)[-1].monotonicity == expected


@pytest.mark.parametrize(
    ("annotated", "predicate", "texts"),
    [
        (EATS, "use up", ["i use up pie", "i use pie up"]),
        (EATS, "Y be eaten by X", ["pie be eaten by me"]),
        (NOT_EATS, "be a fan of", ["i be not fan of pie", "i not be fan of pie"]),
        (CANNOT_EAT, "be fond of", ["i can not be fond of pie"]),
        (CANNOT_EAT, "Y feed X", []),
        (NOBODY_EATS, "Y feed X", []),
        (NO_TIME, "wait for", ["i not wait for pie"]),
        (f"{EATS} at/-/4/case home/N/1/obl", "consume", ["i consume pie at home"]),
    ],
)
def test_rewriting_substitutes_the_predicate(annotated, predicate, texts):
    assert (
        parse_propositions(annotated)[-1 if annotated == NO_TIME else 0].rewrite_with(parse_predicate(predicate))
        == texts
    )


def test_inventory_merges_tuples_and_listed_predicates(tmp_path):
    rows = ["arg1,pred,arg2,count", "Ann,ate,pie,2", "pie,was eaten by,ann,1", "Bo,doesn't eat,cod,1", "Bo,sells,cod,9"]
    (tmp_path / "tuples.csv").write_text("\n".join(rows))
    (tmp_path / "listed.txt").write_bytes(b"\xef\xbb\xbfY not own X\r\n\r\nX be eaten by Y\r\n")
    inventory = PredicateInventory()
    inventory.add_tuples(tmp_path / "tuples.csv")
    selected = inventory.select_predicates(1, read_predicates(tmp_path / "listed.txt"))
    assert selected == {Predicate("eat"): 3, Predicate("own"): 0, Predicate("be eaten by"): 1}
    assert inventory.count_tuples(selected) == {(Predicate("eat"), "ann", "pie"): 3, (Predicate("eat"), "bo", "cod"): 1}


def test_rewriting_uses_the_lemmas_of_a_concept_form():
    (proposition,) = parse_propositions("ann/N/1/nsubj eat/V/-1/root hot/A/3/amod pie/N/1/obj")
    assert proposition.rewrite_with(Predicate("consume"), ["PersonX", "eat", "", "pie"]) == ["PersonX consume pie"]
