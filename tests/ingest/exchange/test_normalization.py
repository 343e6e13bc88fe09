import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asergraph.core.eventuality import group_phrases_by_role, parse_structure
from asergraph.ingest.exchange.aser.inflection import inflect_lemma, lemmatize_words
from asergraph.ingest.exchange.aser.normalization import normalize_tree, normalize_words
from asergraph.ingest.exchange.formula_escaping import escape_formula, unescape_formula

# ASER's words as lemma/tag/head/label, with * on those of the skeleton; its pattern; our text.
CASES = [
    ("*we/PRP/3/nsubj do/VBP/3/aux n't/RB/3/neg *trust/VB *he/PRP/3/dobj", "s-v-o", "we not trust him"),
    ("you/PRP$/1/nmod:poss *kite/NN/2/nsubj *tear/VBD", "s-v", "your kite tear"),
    ("*she/PRP/1/nsubj *mend/VBZ she/PRP$/3/nmod:poss *net/NN/1/dobj", "s-v-o", "she mend her net"),
    ("*he/PRP/1/nsubj *lend/VBD *they/PRP/1/iobj *money/NN/1/dobj", "s-v-o-o", "he lend them money"),
    (
        "the/DT/1/det *letter/NN/4/nsubjpass have/VBZ/4/aux be/VBN/4/auxpass *write/VBN *by/IN/6/case *i/PRP/4/nmod:by",
        "spass-v-p-o",
        "letter be written by me",
    ),
    ("*it/PRP/4/nsubj wo/MD/4/aux not/RB/4/neg *be/VB/4/cop *easy/JJ", "s-be-a", "it be not easy"),
    ("*i/PRP/3/nsubj ca/MD/3/aux not/RB/3/neg *ski/VB", "s-v", "i can not ski"),
    ("*they/PRP/2/nsubj be/VBP/2/aux *paint/VBG a/DT/4/det *fence/NN/2/dobj", "s-v-o", "they paint fence"),
    ("*we/PRP/1/nsubj *have/VBP a/DT/4/det few/JJ/4/amod *egg/NNS/1/dobj", "s-v-o", "we have a few egg"),
    ("*i/PRP/2/nsubj be/VBP/2/aux *go/VBG to/TO/4/mark *resign/VB/2/xcomp", "s-v-v", "i resign"),
    ("*i/PRP/2/nsubj have/VBP/2/aux *get/VBN a/DT/4/det *plan/NN/2/dobj", "s-v-o", "i have plan"),
    ("*he/PRP/1/nsubj *hope/VBZ to/TO/4/mark be/VB/4/auxpass *pick/VBN/1/xcomp", "s-v-v", "he hope to be picked"),
    ("then/RB/4/advmod the/DT/3/det freeze/VBN/3/amod *pipe/NN/4/nsubj *burst/VBD", "s-v", "frozen pipe burst"),
    ("*we/PRP/1/nsubj *login/VBD", "s-v", "we login"),
    ("*there/EX/1/expl *be/VBZ no/DT/3/neg *ink/NN/1/nsubj", "there-be-o", "there be no ink"),
]


def normalize_as_aser_2(row, pattern, has_surface_forms=False):
    fields = [word.lstrip("*").split("/") for word in row.split()]
    edges = [[int(word[2]), word[3], index] for index, word in enumerate(fields) if len(word) > 2]
    words, tags = [word[0] for word in fields], [word[1] for word in fields]
    return normalize_tree(words, lemmatize_words(words, tags, has_surface_forms), tags, edges, pattern)


def normalize_as_aser_1(row, pattern):
    lemmas = [(word.lstrip("*").split("/")[0], word) for word in row.split()]
    verbs, skeleton = ([lemma for lemma, word in lemmas if marker in word] for marker in ("/VB", "*"))
    return normalize_words([lemma for lemma, _ in lemmas], verbs, skeleton, pattern)


@pytest.mark.parametrize("normalize", [normalize_as_aser_2, normalize_as_aser_1])
@pytest.mark.parametrize(("row", "pattern", "text"), CASES)
def test_both_versions_give_canonical_text(normalize, row, pattern, text):
    eventuality = normalize(row, pattern)
    assert eventuality.text == text
    assert eventuality.negated == bool({"not", "no"} & set(text.split()))


def test_names_are_inflected_and_roles_are_preserved():
    assert [normalize_as_aser_2(*case[:2]).name for case in CASES[:5]] == [
        "we do not trust him",
        "your kite tore",
        "she mends her net",
        "he lent them money",
        "the letter has been written by me",
    ]
    assert normalize_as_aser_1("*i *be/VB a *owl", "s-be-o").name == "I am an owl"
    eventuality = normalize_as_aser_2(*CASES[4][:2])
    roles = group_phrases_by_role(parse_structure(eventuality.text, eventuality.structure))
    assert roles == {"subject": ["letter"], "predicate": ["written"], "obliques": ["by me"]}


# ASER 2.1 stores lowercase tokens. Each case is its words as above, our text, and our name.
@pytest.mark.parametrize(
    ("row", "text", "name"),
    [
        ("he/PRP/1/nsubj found/VBD the/DT/3/det keys/NNS/1/dobj", "he find key", "he found the keys"),
        ("she/PRP/1/nsubj saw/VBD him/PRP/1/dobj", "she see him", "she saw him"),
        ("my/PRP$/1/nmod:poss feet/NNS/3/nsubj were/VBD/3/cop colder/JJR", "my foot be colder", "my feet were colder"),
        ("i/PRP/2/nsubj 'm/VBP/2/cop hungry/JJ", "i be hungry", "I am hungry"),
        ("we/PRP/3/nsubj did/VBD/3/aux n't/RB/3/neg go/VB", "we not go", "we did not go"),
        ("dogs/NNS/2/nsubj are/VBP/2/aux barking/VBG", "dog bark", "dogs are barking"),
        ("it/PRP/2/nsubjpass was/VBD/2/auxpass found/VBN", "it be found", "it was found"),
        ("he/PRP/2/nsubj 's/VBZ/2/aux left/VBN", "he leave", "he has left"),
        ("they/PRP/2/nsubj 'd/VBD/2/aux eaten/VBN", "they eat", "they had eaten"),
        ("she/PRP/1/nsubj has/VBZ children/NNS/1/dobj", "she have child", "she has children"),
        ("i/PRP/2/nsubj was/VBD/2/aux gon/VBG na/TO/4/mark leave/VB/2/xcomp", "i leave", "I was going to leave"),
    ],
)
def test_surface_forms_are_lemmatized_by_tag(row, text, name):
    eventuality = normalize_as_aser_2(row, "s-v", has_surface_forms=True)
    assert (eventuality.text, eventuality.name) == (text, name)


def test_cyclic_dependencies_are_rejected():
    assert (
        normalize_tree(["ice", "melt"], ["ice", "melt"], ["NN", "VBZ"], [[1, "nsubj", 0], [0, "dep", 1]], "s-v") is None
    )


WORDS = st.sampled_from("i you he be do have go get will not to the a and so there of 's {0} { cat up".split())


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(WORDS, min_size=1, max_size=7), st.lists(WORDS), st.sampled_from(["s-v", "spass-v", "s-be-a"]))
def test_any_words_give_some_text(words, verbs, pattern):
    assert normalize_words(words, verbs, words[::2], pattern).text


@pytest.mark.parametrize(
    ("lemma", "participle"),
    [pair.split(":") for pair in "stop:stopped open:opened carry:carried admit:admitted fix:fixed bake:baked".split()]
    + [pair.split(":") for pair in "rebuild:rebuilt found:founded need:needed paid:paid baked:baked".split()],
)
def test_participles(lemma, participle):
    assert inflect_lemma(lemma, "VBN") == participle


@settings(derandomize=True)
@given(st.text("'=+-@ \t\rx", max_size=5))
def test_escaped_cell_is_not_a_formula_and_round_trips(text):
    cell = escape_formula(text)
    assert not cell.lstrip(" ").startswith(("=", "+", "-", "@")) and not cell.startswith(("\t", "\r"))
    assert unescape_formula(cell) == text
