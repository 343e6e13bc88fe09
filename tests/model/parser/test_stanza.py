"""The Stanza adapter, tested with the real library on tiny models that the fixture trains."""

import json
from contextlib import chdir
from pathlib import Path

import pytest
from support.parses import assert_valid_parses
from support.treebank import build_tiny_treebank

from asergraph.core.errors import InputError
from asergraph.core.penn_tags import PENN_TAGS
from asergraph.model.parser import load_parser, stanza_parser

pytestmark = pytest.mark.slow

DATA_OPTIONS = "--train_file t.conllu --eval_file t.conllu"
SMALL_MODEL_OPTIONS = (
    "--no_pretrain --no_char --hidden_dim 16 --deep_biaff_hidden_dim 16 --num_layers 1 --max_steps 2 --eval_interval 2"
)


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    from stanza.models import lemmatizer, mwt_expander, parser, tagger, tokenizer
    from stanza.utils.datasets import conllu_to_text, contract_mwt, prepare_tokenizer_data

    text = "--txt_file t.txt --label_file t.lab --mwt_json_file t.json --dev_txt_file t.txt --dev_label_file t.lab"
    steps = "--steps 40 --eval_steps 40 --lr0 0.02 --batch_size 4 --max_seqlen 100"
    trainers = {
        "tokenize": (tokenizer, f"--lang en {text} --dev_conll_gold t.conllu --conll_file o.conllu {steps}"),
        "mwt": (
            mwt_expander,
            f"--lang en {DATA_OPTIONS} --eval_file in.conllu --gold_file t.conllu --output_file o.conllu --dict_only",
        ),
        "lemma": (lemmatizer, f"{DATA_OPTIONS} --dict_only"),
        "pos": (tagger, f"--lang en {DATA_OPTIONS} {SMALL_MODEL_OPTIONS}"),
        "depparse": (parser, f"--lang en {DATA_OPTIONS} {SMALL_MODEL_OPTIONS}"),
    }
    directory = tmp_path_factory.mktemp("stanza")
    with chdir(directory):
        Path("t.conllu").write_text(build_tiny_treebank())
        conllu_to_text.main(["t.conllu", "t.txt"])
        prepare_tokenizer_data.main(["t.txt", "t.conllu", "-o", "./t.lab", "-m", "./t.json"])
        contract_mwt.contract_mwt("t.conllu", "in.conllu")
        for name, (trainer, options) in trainers.items():
            Path("en", name).mkdir(parents=True)
            trainer.main(f"{options} --shorthand en_tiny --save_dir en/{name} --save_name tiny.pt --cpu".split())
    english = {name: {"tiny": {}} for name in trainers} | {"packages": {"default": dict.fromkeys(trainers, "tiny")}}
    (directory / "resources.json").write_text(json.dumps({"en": english}))
    return load_parser(f"stanza:{directory}")


def test_parse_returns_valid_trees_and_offsets(parser):
    texts = ["The dog licked\r\na ball . We don't jump .\r\n \r\n“Café” _time_ 👍", "", " \n", "  The cat\n\nwanted"]
    parsed = parser.parse(texts)
    for text, sentences in zip(texts, parsed, strict=True):
        assert_valid_parses(text, sentences)
        assert all(not sentence.error and set(sentence.xpos) <= PENN_TAGS for sentence in sentences)
    assert {"lick", "do", "not"} <= {lemma for sentence in parsed[0] for lemma in sentence.lemmas}
    ranges = [(sentence, first, last) for sentence in parsed[0] for first, last in sentence.multiword_tokens or ()]
    assert [sentence.forms[first : last + 1] for sentence, first, last in ranges] == [["do", "n't"]]
    assert parser.name.startswith("stanza-") and parser.name.endswith("-tiny")
    assert parser.parse([""]) == [[]]


def test_oversized_input_becomes_a_placeholder(parser, monkeypatch):
    monkeypatch.setattr(stanza_parser, "MAX_SENTENCE_WORDS", 4)
    text = f"The cat {'x' * 50_000} The dog licked a ball ."
    (sentences,) = parser.parse([text])
    assert_valid_parses(text, sentences)
    assert [bool(sentence.error) for sentence in sentences] == [False, True, True]


def test_directory_without_models_raises_input_error(tmp_path):
    with pytest.raises(InputError, match="stanza.download"):
        load_parser(f"stanza:{tmp_path}")
