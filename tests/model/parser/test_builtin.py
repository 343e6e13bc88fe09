import random
import subprocess
import sys
import textwrap

import numpy as np
import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.cli import run_cli
from support.parses import assert_valid_parses

from asergraph.core.conllu import read_conllu
from asergraph.core.errors import InputError
from asergraph.model.parser import load_parser, load_word_embeddings
from asergraph.model.parser.builtin import WEIGHTS_DIRECTORY

STORY = (
    "The ferry was delayed by fog, so Mr. Abbot, who had never liked boats, walked back to the inn. "
    '"I shan\'t go today," he told the landlady. She gave up arguing and put the kettle on.'
)


def parse_text(text):
    return load_parser().parse([text])[0]


def parse_trees(text):
    return [(sentence.xpos, sentence.heads, sentence.labels) for sentence in parse_text(text)]


def parse_arcs(text):
    return {
        f"{label}({sentence.lemmas[head] if head >= 0 else ''}, {lemma})"
        for sentence in parse_text(text)
        for lemma, head, label in zip(sentence.lemmas, sentence.heads, sentence.labels, strict=True)
    }


def test_narrative_gets_expected_sentences_and_arcs():
    assert [sentence.forms[0] for sentence in parse_text(STORY)] == ["The", '"', "She"]
    expected = {"nsubj:pass(delay, ferry)", "obl:agent(delay, fog)", "acl:relcl(Abbot, like)", "compound:prt(give, up)"}
    assert expected <= parse_arcs(STORY)


@pytest.mark.parametrize(
    ("query", "arc"),
    [
        ("i am hungry", "nsubj(hungry, I)"),
        ("I sleep", "nsubj(sleep, I)"),
        ("the dog barks", "nsubj(bark, dog)"),
        ("dogs bark", "nsubj(bark, dog)"),
        ("she cant swim", "aux(swim, can)"),
    ],
)
def test_short_queries_get_expected_arcs(query, arc):
    assert arc in parse_arcs(query)


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("He overslept and won't wash the dishes", "he oversleep and will not wash the dish"),
        ("She’s eaten but he’s sleeping", "she have eat but he be sleep"),
        ("I'd go if they'd asked me", "I would go if they have ask I"),
        ("The geese unfriended Paris", "the goose unfriend Paris"),
    ],
)
def test_contracted_and_irregular_forms_are_lemmatized(text, lemmas):
    assert [lemma for sentence in parse_text(text) for lemma in sentence.lemmas] == lemmas.split()


def test_parse_is_invariant_to_wrapping_and_curly_quotes():
    curly = STORY.replace('"I', "“I").replace('"', "”").replace("'", "’")
    assert parse_trees(textwrap.fill(curly, 50).replace("\n", "\r\n")) == parse_trees(STORY)


def test_italics_markers_only_add_punctuation():
    marked = parse_arcs(STORY.replace("never liked", "_never liked_").replace("The", "_The_"))
    assert {arc for arc in marked if not arc.endswith(" _)")} == parse_arcs(STORY)


@pytest.mark.parametrize("blank", ["\n\n", "\r\n\r\n", "\n \t\n", "\r\r", "\u2029"])
def test_a_blank_line_ends_a_sentence(blank):
    assert [sentence.forms for sentence in parse_text(f"I saw the{blank}red door")] == [
        ["I", "saw", "the"],
        ["red", "door"],
    ]


def test_unpunctuated_lines_are_sentences():
    lines = ["i missed the bus this morning and had to walk all the way", "we were late", "the boss was angry"] * 60
    sentences = parse_text("\n".join(lines))
    assert not any(sentence.error for sentence in sentences)
    assert len(sentences) >= 170


def test_a_parse_does_not_depend_on_the_other_texts():
    rng, words = random.Random(0), STORY.split()
    texts = [" ".join(rng.choices(words, k=rng.choice([1, 2, 3, 7, 8, 30]))) for _ in range(400)]
    texts += [STORY, "", STORY, ". It", "“", "Yes"]
    assert load_parser().parse(texts) == [parse_text(text) for text in texts]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from([*"_.'\"-\n\r \u200b", "It", "n't", "ran"]) | st.characters()).map("".join)))
def test_arbitrary_text_yields_valid_trees(texts):
    for text, sentences in zip(texts, load_parser().parse(texts), strict=True):
        assert_valid_parses(text, sentences)
        assert all(
            (head < 0) == (label == "root")
            for sentence in sentences
            for head, label in zip(sentence.heads, sentence.labels, strict=True)
        )


def test_a_long_real_sentence_is_parsed():
    clauses = [
        f"the {subject} carried a basket of apples to the market" for subject in ("farmer", "girl", "miller") * 9
    ]
    sentences = parse_text(", and ".join(clauses).capitalize() + ".")
    assert not any(sentence.error for sentence in sentences)
    assert (
        sum(sentence.labels.count("nsubj") for sentence in sentences)
        == sum(sentence.labels.count("obj") for sentence in sentences)
        == 27
    )


@pytest.mark.parametrize(
    "oversized_text",
    ["And so on " + "and on " * 20_000 + "again.", "x" * 1_000_000],
    ids=["long_sentence", "long_token"],
)
def test_oversized_input_becomes_a_placeholder_and_adjacent_sentences_are_parsed(oversized_text):
    text = f"We went home. {oversized_text} They stayed."
    before, middle, after = sentences = parse_text(text)
    assert_valid_parses(text, sentences)
    assert middle.error
    assert (before.lemmas, after.lemmas) == (["we", "go", "home", "."], ["they", "stay", "."])


def test_confidence_is_lower_on_ungrammatical_input():
    (grammatical,), ungrammatical = parse_text("The cat drank the milk."), parse_text("of drank the and milk very the")
    assert min(grammatical.confidences) > 0.9 > min(min(sentence.confidences) for sentence in ungrammatical)


def test_weights_cannot_overflow_without_vnni():
    constants = [
        constant for file in WEIGHTS_DIRECTORY.glob("*.onnx") for constant in onnx.load(file).graph.initializer
    ]
    weights = [
        onnx.numpy_helper.to_array(constant) for constant in constants if constant.data_type == onnx.TensorProto.INT8
    ]
    assert 2 * 255 * max(int(np.abs(matrix).max()) for matrix in weights) < 2**15


def test_similar_words_have_closer_embeddings():
    words, vectors = load_word_embeddings()
    dog, cat, law = (vectors[words.index(word)] for word in ("dog", "cat", "law"))
    assert np.linalg.norm(dog - cat) < np.linalg.norm(dog - law)


def test_parsing_does_not_import_training_libraries():
    code = (
        "import sys; from asergraph.model.parser import load_parser; load_parser().parse(['Hi']); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    assert not {"torch", "transformers", "numba", "scipy", "onnx"} & set(modules)


@pytest.mark.parametrize(
    ("name", "message"), [("spacy", "builtin, stanza"), ("builtin:missing directory", "does not exist")]
)
def test_invalid_parser_name_raises_input_error(name, message):
    with pytest.raises(InputError, match=message):
        load_parser(name)


def test_parse_command_prints_conllu_and_reports_oversized_tokens(tmp_path):
    path = tmp_path / "story.txt"
    path.write_text(f"{STORY}\n\n{'x' * 3000}", encoding="utf-8")
    result = run_cli("parse", path)
    (document,) = read_conllu(result.stdout.splitlines(), "output")
    assert document.text == path.read_text(encoding="utf-8")
    assert [sentence.heads for sentence in document.sentences] == [
        sentence.heads for sentence in parse_text(document.text)
    ]
    assert "story.txt:3: more than 2,000 characters" in result.stderr
