import pytest
from support.wordnet import WORDNET, needs_wordnet

from asergraph.core.errors import InputError
from asergraph.model.entailment.argument_types import ArgumentTyper
from asergraph.model.entailment.distant_supervision import PAIRS_PER_LABEL, generate_examples
from asergraph.model.entailment.features import PairFeaturizer
from asergraph.model.entailment.lexical_features import LEXICAL_FEATURES, RISK_FEATURES, LexicalFeaturizer
from asergraph.model.entailment.lexical_resources import LexicalResources, read_catvar, read_verbocean
from asergraph.model.entailment.predicate import Predicate, canonicalize_pair, parse_predicate


def parse_pair(premise, hypothesis):
    return canonicalize_pair(parse_predicate(premise), parse_predicate(hypothesis))


def compute_nonzero_features(resources, premise, hypothesis):
    values = LexicalFeaturizer(resources).compute_features(*parse_pair(premise, hypothesis))
    return {name: value for name, value in zip(LEXICAL_FEATURES, values, strict=True) if value}


@needs_wordnet
@pytest.mark.parametrize(
    ("premise", "hypothesis", "present", "absent"),
    [
        ("buy", "purchase", "synonym", "hypernym"),
        ("be bought in", "be purchased in", "loose_synonym", "synonym"),
        ("sip", "drink", "hyponym", "hypernym"),
        ("drink", "sip", "hypernym", "hyponym"),
        ("eat", "devour", "specialise", "hyponym"),
        ("devour", "eat", "hyponym", "specialise"),
        ("sip from", "drink from", "loose_hyponym", "hyponym"),
        ("want to drink", "want to sip", "loose_hypernym", "loose_hyponym"),
        ("fry", "roast", "cohyponym", "synonym"),
        ("snore in", "sleep in", "loose_entails", "entails"),
        ("buy", "pay", "entails", "synonym"),
        ("buy", "Y purchase X", "edit", "synonym"),
    ],
)
def test_wordnet_relations_set_the_expected_features(premise, hypothesis, present, absent):
    actual = compute_nonzero_features(LexicalResources(WORDNET), premise, hypothesis)
    assert present in actual and absent not in actual


@needs_wordnet
def test_hypernym_of_a_rare_sense_must_be_a_common_sense():
    assert "eat" in LexicalResources(WORDNET).get_hypernyms("devour")
    assert "receive" not in LexicalResources(WORDNET).get_hypernyms("kiss")


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        ("lead to", "lead", {"remove_preposition"}),
        ("work for", "work on", {"other_preposition"}),
        ("rely on", "rely upon", set()),
        ("try to sell", "vend", {"remove_attitude"}),
        ("attend", "have to go to", {"add_attitude"}),
        ("wish to buy", "want to own", set()),
        ("buy ticket for", "buy", {"remove_complement"}),
        ("buy pair of", "buy", set()),
    ],
)
def test_risky_changes_set_the_risk_features(premise, hypothesis, expected):
    assert compute_nonzero_features(LexicalResources(), premise, hypothesis).keys() & RISK_FEATURES == expected


def test_string_features_need_no_resource():
    same = {"catvar": 1, "same_order": 1, "edit": 4 / 28}
    assert compute_nonzero_features(LexicalResources(), "be a big fan of it", "be a fan of it") == same | {
        "remove_word": 1,
        "remove_adjective": 1,
    }
    assert compute_nonzero_features(LexicalResources(), "eat", "eat up").keys() == same.keys() | {
        "add_word",
        "add_preposition",
    }
    assert compute_nonzero_features(LexicalResources(), "own", "Y belong to X") == {"edit": 1}


@pytest.mark.parametrize(
    ("verbocean", "catvar"),
    [
        ("# notice\nsmash [stronger-than] dent :: 11.2\nhit [similar] dent :: 9\n", "own_V%63#owner_N%63\ndent_V%3\n"),
        ("verb1\trelation\tverb2\nsmash\tstronger-than\tdent\n", "cluster\tword\n0\town\n0\towner\n1\tdent\n"),
    ],
)
def test_verbocean_and_catvar_are_read_in_native_and_table_format(tmp_path, verbocean, catvar):
    (tmp_path / "verbocean").write_text(verbocean)
    (tmp_path / "catvar").write_text(catvar)
    resources = LexicalResources(None, read_verbocean(tmp_path / "verbocean"), read_catvar(tmp_path / "catvar"))
    assert resources.stronger == {("smash", "dent")}
    assert "stronger" in compute_nonzero_features(resources, "smash", "dent")
    assert "loose_weaker" in compute_nonzero_features(resources, "try to dent", "try to smash")
    assert "catvar" in compute_nonzero_features(resources, "own", "be the owner of")
    assert "catvar" not in compute_nonzero_features(resources, "own", "dent")
    for read, other in ((read_catvar, "verbocean"), (read_verbocean, "catvar")):
        with pytest.raises(InputError, match="Expected a"):
            read(tmp_path / other)


@pytest.mark.parametrize(
    ("premise", "hypothesis", "prior"),
    [
        ("be a fan of", "be fan of", ("determiner or passive", True)),
        ("paint", "Y be painted by X", ("determiner or passive", True)),
        ("manage to lift", "lift", ("positive implication", True)),
        ("lift", "manage to lift", None),
        ("want to lift", "lift", ("uncertainty implication", False)),
        ("stop lift", "lift", ("uncertainty implication", False)),
        ("lift", "never lift", ("negation", False)),
        ("have no use for", "have a use for", ("negation", False)),
        ("lift", "Y lift X", ("transitive opposite", False)),
        ("be scared of", "scare", ("transitive opposite", False)),
        ("be scared of", "Y scare X", None),
        ("marry", "Y marry X", ("symmetric", True)),
        ("may lift", "lift", None),
        ("X:person may lift Y:artifact", "X:person lift Y:artifact", ("modal", True)),
    ],
)
def test_syntactic_priors_apply_without_wordnet(premise, hypothesis, prior):
    assert LexicalFeaturizer(LexicalResources()).find_prior(*parse_pair(premise, hypothesis)) == prior


@needs_wordnet
@pytest.mark.parametrize(
    ("premise", "hypothesis", "prior"),
    [
        ("win", "lose", ("antonym", False)),
        ("be good for", "be bad for", ("antonym", False)),
        ("buy dog for", "buy cat for", ("cousin", False)),
        ("consume", "sip", ("indirect hypernym", False)),
        ("sip", "consume", None),
        ("buy", "purchase", None),
    ],
)
def test_wordnet_relations_yield_negative_priors(premise, hypothesis, prior):
    assert LexicalFeaturizer(LexicalResources(WORDNET)).find_prior(*parse_pair(premise, hypothesis)) == prior


@needs_wordnet
@pytest.mark.slow
def test_generated_pairs_are_balanced_and_start_from_the_given_predicates():
    embed_phrases = PairFeaturizer({}, LexicalResources()).embed_phrases
    sip, drink = (Predicate(verb, types=("person", "food")) for verb in ("sip", "drink"))
    examples = generate_examples([sip, drink], WORDNET, embed_phrases)
    positives, negatives = ({example.pair for example in examples if example.label is label} for label in (True, False))
    assert PAIRS_PER_LABEL / 2 < sum(example.label for example in examples) == len(examples) / 2
    assert (sip, drink) in positives and positives.isdisjoint(negatives)
    assert examples == generate_examples([drink, sip], WORDNET, embed_phrases)


@needs_wordnet
def test_arguments_are_typed_by_supersense():
    typer = ArgumentTyper(WORDNET)
    arguments = ["she", "it", "ripe apples", "the teacher of maths", "blorf"]
    assert [typer.get_type(argument) for argument in arguments] == ["person", "entity", "food", "person", "entity"]
    assert [typer.get_type(name, True) for name in ("bill", "paris")] == ["person", "location"]
