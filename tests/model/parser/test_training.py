import math
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from support.parses import assert_valid_parses
from support.treebank import build_tiny_treebank
from torch.nn.functional import cross_entropy

from asergraph.cli.main import main
from asergraph.core.conllu import find_tree_error, read_conllu
from asergraph.model.parser import load_parser
from asergraph.model.parser.lemmas import Lemmatizer
from asergraph.model.parser.network import ParseArrays, ParserNetwork
from asergraph.model.parser.training import fitting, pipeline
from asergraph.model.parser.training.augment import augment_corpus
from asergraph.model.parser.training.data import (
    LabelInventory,
    WordTypeIndex,
    build_gold_corpus,
    build_padded_batches,
    collect_sentences,
    concatenate_corpora,
)
from asergraph.model.parser.training.export import export_network, measure_activation_ranges
from asergraph.model.parser.training.lemma_rules import learn_lemma_rules
from asergraph.model.parser.training.networks import ParserModel, PredictionHeads, TransformerConfig

DOCUMENTS = list(read_conllu(build_tiny_treebank().splitlines(), "tiny"))
INVENTORY = LabelInventory(collect_sentences(DOCUMENTS) * 5)


def collect_column(sentences, name):
    return np.concatenate([getattr(sentence, name) for sentence in sentences])


@pytest.mark.slow
def test_trained_parser_fits_its_treebank(tmp_path, monkeypatch):
    from transformers import BertConfig, BertModel, BertTokenizer

    # The clock advances one minute per step, so the number of steps does not depend on the machine.
    monkeypatch.setattr(fitting, "time", SimpleNamespace(monotonic=count(step=60).__next__))
    monkeypatch.setattr(pipeline, "TransformerConfig", lambda: TransformerConfig(layers=1))
    torch.manual_seed(0)
    subwords = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "dog", "lick", "##ed"]
    BertTokenizer(vocab={piece: i for i, piece in enumerate(subwords)}).save_pretrained(tmp_path / "teacher")
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(subwords), **shape)).save_pretrained(tmp_path / "teacher")
    trees, text = tmp_path / "trees.conllu", tmp_path / "raw.txt"
    trees.write_text(build_tiny_treebank())
    text.write_text("The _zebra_ licked a stone. We don't mind.")
    inputs = ["--treebank", trees, "--corpus", text, "--encoder", tmp_path / "teacher"]
    arguments = ["train-parser", tmp_path / "parser", *inputs, "--teacher-minutes", 30, "--student-minutes", 30]
    assert main(list(map(str, arguments))) == 0
    trained = load_parser(f"builtin:{tmp_path / 'parser'}")
    assert_valid_parses(text.read_text(), trained.parse([text.read_text()])[0])
    assert trained.name != load_parser().name
    (document,) = DOCUMENTS
    (predicted,) = trained.parse([document.text])
    for column in ("xpos", "heads", "labels"):
        accuracy = (collect_column(predicted, column) == collect_column(document.sentences, column)).mean()
        assert accuracy > 0.85, column


@torch.no_grad()
def test_loss_is_the_mean_cross_entropy_of_all_heads_without_padding():
    torch.manual_seed(0)
    outputs = PredictionHeads(width=8, arc_width=4, label_width=4, tag_count=5, label_count=6)
    states, word_mask = torch.randn(1, 4, 8), torch.tensor([[True, True, True, False]])
    gold = {"tags": [4, 0, 2, 1], "heads": [1, 1, 0, 3], "labels": [3, 5, 0, 2], "starts_sentence": [1, 0, 0, 1]}
    batch = {name: torch.tensor([values]) for name, values in gold.items()} | {"word_mask": word_mask}
    words = states[:, :3]
    logits = {
        "tags": outputs.tag(words),
        "heads": outputs.score_arcs(words, word_mask[:, :3]),
        "labels": outputs.score_labels(words, batch["heads"][:, :3]),
    }
    expected = sum(cross_entropy(values[0], batch[name][0, :3]) for name, values in logits.items())
    first, second, third = outputs.sentence_start(words).sigmoid().flatten().tolist()
    expected -= 2 * math.log(first * (1 - second) * (1 - third)) / 3
    assert outputs.compute_loss(states, batch).item() == pytest.approx(expected.item(), rel=1e-5)


def test_muon_matches_the_torch_optimizer():
    torch.manual_seed(0)
    shapes = [(24, 8), (24, 8), (8, 24)]
    actual, expected = ([torch.nn.Parameter(torch.full(shape, 0.1)) for shape in shapes] for _ in range(2))
    muon = fitting.Muon(actual)
    reference = torch.optim.Muon(expected, lr=0.1, weight_decay=fitting.WEIGHT_DECAY, momentum=fitting.MOMENTUM)
    for _ in range(3):
        for matrix, reference_matrix in zip(actual, expected, strict=True):
            matrix.grad = torch.randn_like(matrix)
            reference_matrix.grad = matrix.grad.clone()
        muon.step(0.1)
        reference.step()
    torch.testing.assert_close(actual, expected, atol=0.01, rtol=0)  # the reference rounds to bfloat16


def test_plain_text_is_rejected_as_a_treebank(tmp_path, capsys):
    (tmp_path / "raw.txt").write_text("Just words.")
    assert main(["train-parser", str(tmp_path), "--treebank", str(tmp_path / "raw.txt")]) == 1
    assert "contains no dependency trees" in capsys.readouterr().err


@torch.no_grad()
def test_int8_export_agrees_with_torch(tmp_path):
    torch.manual_seed(0)
    network = ParserModel(TransformerConfig(layers=2), torch.randn(3, 8), 8, len(INVENTORY.tags), len(INVENTORY.labels))
    for name, parameter in network.named_parameters():
        parameter.normal_(std=1.0 if "distances" in name else 0.08)
    network.outputs.sentence_start.bias.fill_(-100)
    vectors, word_mask = torch.randn(4, 50, network.config.width), torch.ones(4, 50).bool()

    def predict():
        return network.outputs.predict(network.encode(vectors, word_mask), word_mask)

    names = {"tags": INVENTORY.tags, "labels": INVENTORY.labels, "vocabulary": ["a", "b", "c"]}
    export_network(network, measure_activation_ranges(network, predict), names, tmp_path)
    actual, words = ParseArrays.create_empty(200), np.arange(200)
    ParserNetwork(tmp_path).predict_into(vectors.flatten(0, 1).numpy(), words, words < 0, words.reshape(4, 50), actual)
    expected = {name: values.flatten().numpy() for name, values in predict().items()}
    assert (actual.tags == expected["tags"]).mean() > 0.9
    # Random scores produce many cycles, which only the ONNX path repairs.
    assert (actual.heads % 50 == expected["heads"]).mean() > 0.7


def test_augmentation_preserves_trees_and_batching_preserves_words():
    torch.manual_seed(0)
    type_index = WordTypeIndex()
    gold = concatenate_corpora([build_gold_corpus(DOCUMENTS, type_index, INVENTORY)] * 10)
    augmented = augment_corpus(gold, INVENTORY, type_index.compute_lowercase_ids())
    assert len(augmented["type_ids"]) < len(gold["type_ids"])
    assert type_index.ids["the"] in augmented["type_ids"]
    for offsets in augmented["head_offsets"].tensor_split(augmented["starts_sentence"].nonzero()[1:, 0]):
        assert find_tree_error([i + offset if offset else -1 for i, offset in enumerate(offsets.tolist())]) is None
    batched = torch.cat([rows[rows >= 0] for rows in build_padded_batches(augmented, 200)])
    assert sorted(batched.tolist()) == list(range(len(augmented["type_ids"])))


@pytest.mark.parametrize(
    ("form", "xpos", "lemma"),
    [("hoped", "VBD", "hope"), ("hopped", "VBD", "hop"), ("rewanted", "VBD", "rewant"), ("geese", "NNS", "goose")],
)
def test_lemma_rules_are_learned_from_wordnet_and_generalize_by_suffix(tmp_path, form, xpos, lemma):
    files = {"index.verb": "hop v\nhope v\n", "verb.exc": "hopped hop\n", "index.noun": "goose n\n"}
    for name, content in (
        files | {"noun.exc": "geese goose\n", "index.adj": "", "adj.exc": "", "cntlist.rev": ""}
    ).items():
        (tmp_path / name).write_text(content)
    assert Lemmatizer(learn_lemma_rules(collect_sentences(DOCUMENTS), tmp_path)).lemmatize(form, "VERB", xpos) == lemma
