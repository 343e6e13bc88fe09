"""`asergraph train-resolver`, and the saved model on ONNX Runtime, with tiny random models."""

import json

import numpy as np
import pytest
import transformers
from support.language_model import SCHEMAS, save_random_model, set_output_bias

from asergraph.cli.main import main
from asergraph.core.errors import InputError
from asergraph.evaluation.datasets import WinogradItem
from asergraph.evaluation.resolver_training import REPORT_FILE, build_clozes, split_clozes, train_resolver
from asergraph.model.coreference import fine_tuning
from asergraph.model.coreference.cloze import Cloze
from asergraph.model.coreference.fine_tuning import ClozeTrainer
from asergraph.model.coreference.language_model import load_cloze_model

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def clozes():
    return build_clozes([WinogradItem(**schema).to_example() for schema in SCHEMAS], "builtin")


@pytest.fixture(scope="module")
def base_model(tmp_path_factory):
    return save_random_model(tmp_path_factory.mktemp("base"))


def predict_labels(directory, clozes):
    return [load_cloze_model(directory).score_fillers(cloze).argmax() for cloze, _ in clozes]


def test_the_command_saves_a_model_that_learned_its_schemas(tmp_path, monkeypatch, base_model, clozes):
    (path := tmp_path / "schemas.jsonl").write_text("\n".join(map(json.dumps, SCHEMAS)))
    monkeypatch.setattr(fine_tuning, "LEARNING_RATE", 0.01)
    arguments = ["train-resolver", path, "--model", base_model, "--epochs", 15, "--data", tmp_path / "data"]
    assert main(list(map(str, arguments))) == 0
    training, _ = split_clozes(clozes)
    labels, directory = [label for _, label in training], tmp_path / "data" / "resolver"
    assert predict_labels(base_model, training) != labels
    assert predict_labels(directory, training) == labels
    history = json.loads((directory / REPORT_FILE).read_text())["held_out_by_epoch"]
    assert (len(history), history[-1]["total"], history[-1]["example_count"]) == (16, 2, 22)


@pytest.mark.parametrize("model_type", ["bert", "roberta"])
def test_onnx_scores_match_those_of_training(tmp_path, clozes, model_type):
    trainer = ClozeTrainer(str(save_random_model(tmp_path, model_type)))
    long_cloze = Cloze("the fox chased " * 300, ["the hen", "the wild dog"], " strayed" * 300)
    samples = [long_cloze, *(cloze for cloze, _ in clozes[::5])]
    actual = [load_cloze_model(tmp_path).score_fillers(cloze) for cloze in samples]
    np.testing.assert_allclose(actual, trainer.score_fillers(samples), atol=0.15)


def test_a_common_noun_has_no_gender_stereotype(tmp_path):
    set_output_bias(save_random_model(tmp_path), "her", 20)
    agreement = load_cloze_model(tmp_path).check_agreement(["the nurse", "my sister", "Ann"], "he")
    assert agreement.is_allowed.tolist() == [True, False, False]


def test_twins_are_held_out_together(clozes):
    training, held_out = split_clozes(clozes)
    assert [label for _, label in held_out] == [0, 1]
    assert {cloze.prefix for cloze, _ in training}.isdisjoint(cloze.prefix for cloze, _ in held_out)


def test_training_stops_at_the_timeout(base_model, clozes):
    assert list(ClozeTrainer(str(base_model)).train(clozes, 100, timeout=1e-9)) == []


def test_only_a_complete_model_replaces_an_earlier_one(tmp_path, base_model, clozes):
    directory = tmp_path / "resolver"
    train_resolver(clozes[:2], str(base_model), 1, directory)
    first_model = load_cloze_model(directory)
    with pytest.raises(InputError, match="does not exist"):
        train_resolver(clozes, str(tmp_path / "absent"), 1, directory)
    assert load_cloze_model(directory) is first_model
    train_resolver(clozes, str(base_model), 1, directory)
    assert load_cloze_model(directory) is not first_model
    assert list(tmp_path.iterdir()) == [directory]


def test_a_directory_with_other_files_is_not_replaced(base_model, clozes):
    with pytest.raises(InputError, match="holds files that this command did not write"):
        train_resolver(clozes, str(base_model), 1, base_model)
    assert (base_model / "model.safetensors").exists()


def test_a_model_without_a_prediction_head_is_rejected(tmp_path):
    transformers.AutoModel.from_pretrained(save_random_model(tmp_path)).save_pretrained(tmp_path / "encoder")
    with pytest.raises(InputError, match="not a BERT or RoBERTa masked language model"):
        ClozeTrainer(str(tmp_path / "encoder"))
