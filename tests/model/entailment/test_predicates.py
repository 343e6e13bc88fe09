import pytest

from asergraph.core.errors import InputError
from asergraph.model.entailment.nli_scorer import verbalize_pair
from asergraph.model.entailment.pairs import read_examples
from asergraph.model.entailment.predicate import canonicalize_pair, parse_predicate
from asergraph.model.entailment.rules import CONSTRAINT_SCORE, RuleGraph


def parse_pair(premise, hypothesis):
    return canonicalize_pair(parse_predicate(premise), parse_predicate(hypothesis))


@pytest.mark.parametrize(
    ("original", "text"),
    [
        ("be part of", "X be part of Y"),
        ("  X is  Part of Y.", "X be part of Y"),
        ("y devours x", "Y devour X"),
        ("devour@R@", "Y devour X"),
        ("devour\t1", "Y devour X"),
        ("devour\t0", "X devour Y"),
        ("X gave Y up", "X give up Y"),
        ("X:person ate Y:food", "X:person eat Y:food"),
        ("had been painted by", "X be painted by Y"),
        ("painted by", "X be painted by Y"),
        ("are looking for", "X look for Y"),
        ("will have eaten", "X eat Y"),
        ("doesn't like", "X not like Y"),
        ("won't be near", "X be not near Y"),
        ("cannot lift", "X can not lift Y"),
        ("also sells", "X also sell Y"),
        ("do harm to", "X do harm to Y"),
        ("have limited access to", "X have limited access to Y"),
        ("be willing to", "X be willing to Y"),
    ],
)
def test_predicate_variants_are_normalized(original, text):
    assert parse_predicate(original).text == text
    assert parse_predicate(text).text == text


@pytest.mark.parametrize("original", ["", "X sleep", "X put Y on the table", "X:person eat Y", "eat " * 100])
def test_malformed_predicate_raises_input_error(original):
    with pytest.raises(InputError):
        parse_predicate(original)


def test_canonical_form_ignores_only_voice_and_articles():
    key = {text: parse_predicate(text).key for text in ("Y be given up by X", "be a fan of", "have a few", "be by")}
    assert list(key.values()) == ["X give up Y", "X be fan of Y", "X have a few Y", "X be by Y"]
    assert parse_predicate("Y:food be eaten by X:person").to_canonical().text == "X:person eat Y:food"


@pytest.mark.parametrize(
    ("phrase", "affirmed"),
    [("never eat", "eat"), ("have no time for", "have time for"), ("no longer own", "own"), ("try not to see", None)],
)
def test_only_the_main_negation_is_removed(phrase, affirmed):
    assert parse_predicate(phrase).to_affirmative().phrase == (affirmed or phrase)


def test_pairs_are_verbalized_for_the_cross_encoder():
    assert verbalize_pair(parse_pair("be carried by", "Y not touch X")) == (
        "John carries the thing.",
        "John does not touch the thing.",
    )
    assert verbalize_pair(parse_pair("X:person beat Y:person", "Y:person lose to X:person")) == (
        "The person beats the other person.",
        "The other person loses to the person.",
    )


def test_rule_graph_covers_variants_reversals_and_contrapositives():
    graph = RuleGraph(
        {parse_predicate(phrase): 1 for phrase in ("devour", "eat", "be eaten by")}, {parse_pair("devour", "eat"): 2}
    )
    rules = {(premise.text, hypothesis.text): score for premise, hypothesis, score in graph.iter_rules()}
    assert len(rules) == 8
    assert rules["X devour Y", "Y be eaten by X"] == rules["Y devour X", "Y eat X"] == 2
    assert rules["X be eaten by Y", "Y eat X"] == CONSTRAINT_SCORE
    expected = {
        ("X was devoured by Y", "Y eats X"): True,
        ("devour", "Y eat X"): False,
        ("eat", "devour"): False,
        ("not eat", "not devour"): True,
        ("not devour", "not eat"): False,
        ("devour", "not eat"): False,
        ("drink", "drink"): False,
    }
    assert graph.contains_pairs([tuple(map(parse_predicate, texts)) for texts in expected]) == list(expected.values())


@pytest.mark.parametrize(
    "table",
    [
        "premise_pred,premise_rev,hypothesis_pred,hypothesis_rev,args_swapped\nown,0,belong to,1,1\n",
        "premise_pred,premise_rev,hypothesis_pred,hypothesis_rev\nown,1,belong to,0\n",
        "premise_pred,hypothesis_pred,args_swapped\nowned,belongs to,1\n",
        "premise_pred,hypothesis_pred\nX own Y,Y belong to X\n",
        "premise_pred,hypothesis_pred\nY own X,X belong to Y\n",
        "premise_arg1,premise_pred,premise_arg2,hypothesis_arg1,hypothesis_pred,hypothesis_arg2\n"
        "Ann,owns,a mill,The mill,belongs to,Ann\n",
    ],
)
def test_every_notation_for_swapped_arguments_is_read(tmp_path, table):
    (tmp_path / "pairs.csv").write_text(table)
    [example] = read_examples(tmp_path / "pairs.csv", labeled=False)
    assert (canonicalize_pair(*example.pair), example.id) == (parse_pair("X own Y", "Y belong to X"), "1")


def test_invalid_label_is_reported_with_its_line(tmp_path):
    (tmp_path / "pairs.tsv").write_text("premise_pred\thypothesis_pred\tlabel\nown\thave\t1\nown\tsell\tmaybe\n")
    with pytest.raises(InputError, match="pairs.tsv:3: label must be 0 or 1"):
        read_examples(tmp_path / "pairs.tsv", labeled=True)
