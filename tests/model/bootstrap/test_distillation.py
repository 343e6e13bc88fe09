"""`asergraph train-classifier` on tiny random models."""

import json
from itertools import product

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from asergraph.cli.main import main
from asergraph.model.bootstrap.distillation.gold_pairs import read_gold_examples, read_gold_pairs
from asergraph.model.bootstrap.distillation.student import StudentNetwork
from asergraph.model.bootstrap.distillation.teacher import CONNECTIVES, Teacher
from asergraph.model.bootstrap.head import PREDICTED_TYPES
from asergraph.model.bootstrap.pair_classifier import PairClassifier
from asergraph.model.bootstrap.pair_encoder import PairEncoder, tokenize_pair
from asergraph.model.bootstrap.pair_inputs import encode_examples
from asergraph.model.bootstrap.senses import Sense
from asergraph.model.bootstrap.sentence_pairs import SentencePair
from asergraph.model.encoders.tokenization import load_tokenizer

pytestmark = pytest.mark.slow

OBJECTS = ["box", "door", "bag", "jar"]
SENSES = {"closed": "Temporal.Asynchronous.Precedence", "needed": "Contingency.Cause.Reason"}
VOCABULARY = (
    f"<s> <pad> </s> <unk> <mask> . , She she opened the {' '.join([*OBJECTS, *SENSES, *CONNECTIVES.values()])}".split()
)
PAIRS = [
    (SentencePair(f"She opened the {first}.", f"She {verb} the {second}."), SENSES[verb])
    for first, second, verb in product(OBJECTS, OBJECTS, SENSES)
]


def save_model(directory, model_class, model_type):
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(VOCABULARY)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)])
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(model_type, vocab_size=len(VOCABULARY), initializer_range=0.2, **sizes)
    torch.manual_seed(0)
    model_class.from_config(config).save_pretrained(directory)
    tokenizer.save(str(directory / "tokenizer.json"))
    return str(directory)


def write_relations(path, genre):
    with path.open("w") as file:
        for index, ((first, second), sense) in enumerate(PAIRS):
            text = f"{first} {second}"
            spans = [[0, len(first)], [len(first) + 1, len(text)]]
            row = {"doc": f"GUM_{genre}_{index % 3}", "type": "implicit", "sense": sense, "text": text}
            print(json.dumps(row | {"sentences": spans, "arg1": spans[:1], "arg2": spans[1:]}), file=file)
    return path


def test_the_exported_student_matches_torch(tmp_path):
    network = StudentNetwork(save_model(tmp_path / "base", transformers.AutoModel, "bert"), layer_count=2)
    network.export(tmp_path / "student")
    pairs = [PAIRS[0][0], SentencePair("door " * 90, "She needed the jar , the box ."), SentencePair("", "")]
    tokenize = load_tokenizer(network.tokenizer_path, 256)
    expected = network([tokenize_pair(tokenize, pair) for pair in pairs]).detach().numpy()
    assert np.ptp(expected, axis=0).max() > 0.2
    np.testing.assert_allclose(PairEncoder(tmp_path / "student").encode(pairs), expected, atol=0.03)


def test_the_command_trains_a_classifier_and_resumes(tmp_path, caplog, capsys):
    (tmp_path / "corpus.txt").write_text("\n\n".join(" ".join(pair) + " Well." for pair, _ in PAIRS))
    relations_path, work_directory = write_relations(tmp_path / "gold.jsonl", "news"), tmp_path / "work"
    args = ["train-classifier", tmp_path / "weights", "--work", work_directory, "--relations", relations_path]
    args += ["--corpus", tmp_path / "corpus.txt", "20", "--layers", "1"]
    args += ["--teacher", save_model(tmp_path / "teacher", transformers.AutoModelForMaskedLM, "roberta")]
    args = [*map(str, args), "--student", save_model(tmp_path / "student", transformers.AutoModel, "bert")]
    assert main(args) == 0
    assert Teacher(work_directory / "teacher").label_pairs([PAIRS[0][0]])[0].shape == (1, len(Sense))
    assert read_gold_pairs(relations_path)[1].target[Sense.REASON] == 1

    classifier = PairClassifier.load_pretrained(tmp_path / "weights")
    examples = [entry.example for entry in read_gold_examples(relations_path) if not entry.is_shuffled]
    type_indexes, _ = classifier.head.predict_types(encode_examples(classifier.encoder, examples))
    assert {PREDICTED_TYPES[index] for index in type_indexes} <= {"Precedence", "Reason"}

    caplog.clear()
    assert main(args) == 0
    assert "Fitting the head" in caplog.text and "student" not in caplog.text
    assert main([*args, "--epochs", "3"]) == 1
    assert "other arguments" in capsys.readouterr().err
    write_relations(relations_path, "fiction")  # not openly licensed
    assert main(args) == 1
    assert "no relation between two sentences in the genres" in capsys.readouterr().err
