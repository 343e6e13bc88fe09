"""The paper's classifier: the NumPy forward pass, word vectors and serialization."""

import gzip
from copy import replace
from dataclasses import asdict

import numpy as np
import pytest
import torch

from asergraph.core.errors import InputError
from asergraph.core.relation import CATEGORIES, RelationType
from asergraph.model.bootstrap import classifier as classifier_module
from asergraph.model.bootstrap.bilstm.classifier import COLUMN_TYPES, BiLstmClassifier, compute_confidences
from asergraph.model.bootstrap.bilstm.forward import compute_logits
from asergraph.model.bootstrap.bilstm.inputs import WordIdEncoder
from asergraph.model.bootstrap.bilstm.network import RelationNetwork
from asergraph.model.bootstrap.bilstm.options import BiLstmOptions
from asergraph.model.bootstrap.bilstm.vectors import load_initial_vectors, read_glove
from asergraph.model.bootstrap.classifier import read_classifier_state
from asergraph.model.bootstrap.instance import PairContext

PAPER_OPTIONS = BiLstmOptions()


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize("pretrained", [True, False])
def test_numpy_forward_pass_matches_torch(shared, pretrained):
    rng = np.random.default_rng(0)
    vectors = 12 if pretrained else rng.normal(size=(30, 6)).astype(np.float32)
    network = RelationNetwork(vectors, 4, BiLstmOptions(shared=shared, lstm_width=5, hidden_width=7)).eval()
    inputs = rng.normal(size=(9, 3, 12)).astype(np.float16) if pretrained else rng.integers(33, size=(9, 61))
    features = rng.normal(size=(9, 4)).astype(np.float32)
    weights = {name: values.numpy() for name, values in network.state_dict().items()}
    expected = network(torch.from_numpy(inputs), torch.from_numpy(features))
    assert [logits.shape[1] for logits in expected] == [4, 4, 3, 7]
    for actual, expected_logits in zip(compute_logits(weights, inputs, features), expected, strict=True):
        np.testing.assert_allclose(actual, expected_logits.detach(), atol=1e-5)


def test_the_threshold_is_annealed_as_in_the_paper():
    assert [PAPER_OPTIONS.compute_annealed_threshold(k) for k in range(1, 11)] == pytest.approx(
        [0.5 + 0.5 / (1 + np.exp(-(k - 5))) for k in range(1, 11)]
    )
    assert replace(PAPER_OPTIONS, iterations=5000).compute_annealed_threshold(1) == 0.5


@pytest.mark.parametrize("calibrate", [True, False])
def test_a_format_1_classifier_applies_its_stored_calibration(calibrate):
    calibrations = [["Precedence", PairContext.STORY.value, 50, 0.8, 1.0, 0.5], ["Reason", 2, 0, 0.2, 0.0, 9.0]]
    metadata = {"options": asdict(PAPER_OPTIONS) | {"calibrate": calibrate}, "calibrations": calibrations, "words": []}
    classifier = BiLstmClassifier.from_state((metadata, {}))
    logits = [np.zeros((2, 1 + len(types))) for types in CATEGORIES.values()]
    confidences = compute_confidences(
        logits, np.array([PairContext.STORY, PairContext.ACROSS]), classifier.calibrations
    )
    odds = (1 / 4) / (2 / 4 + 3 / 4 + 2 / 3 + 6 / 7) * np.exp(0.5)  # of Precedence against the other 13 types
    expected = [0.8 * odds / (1 + odds), 0] if calibrate else [0.25, 0.25]
    assert confidences[:, COLUMN_TYPES.index(RelationType.PRECEDENCE)] == pytest.approx(expected, abs=0.001)
    assert confidences[:, COLUMN_TYPES.index(RelationType.REASON)].any() != calibrate


GLOVE = "the 0.5 -1 2\nThe 9 9 9\n. . . 1 1 1\ncafé 0 1e-2 3\n"


@pytest.mark.parametrize(
    "content",
    [GLOVE, "\ufeff" + GLOVE.replace("\n", "\r\n"), "4 3\n" + GLOVE, "My vectors, May 2020\n\n" + GLOVE + "\n"],
)
def test_glove_variants_are_parsed(tmp_path, content):
    (path := tmp_path / "glove.txt.gz").write_bytes(gzip.compress(content.encode()))
    words, vectors = read_glove(path, 10)
    assert words == ["the", "café"]
    np.testing.assert_allclose(vectors, [[0.5, -1, 2], [0, 0.01, 3]])
    assert read_glove(path, 1)[0] == ["the"]
    assert load_initial_vectors(path, 10, 2)[1].shape == (2, 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "no GloVe vectors"), ("some plain words here\n", "no GloVe vectors")]
    + [(f"the 1 2 3\n{line}\n", ":2: invalid GloVe line") for line in ("of 1 2", "of 1 2 nan", "1 2 3")],
)
def test_malformed_glove_file_raises_input_error(tmp_path, content, message):
    (path := tmp_path / "glove.txt").write_text(content)
    with pytest.raises(InputError, match=message):
        read_glove(path, 10)


def test_a_damaged_or_newer_file_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "classifier.npz"
    with path.open("wb") as file:
        BiLstmClassifier(PAPER_OPTIONS, WordIdEncoder(["the"]), {"weight": np.ones(3)}).save(file)
    assert BiLstmClassifier.from_state(read_classifier_state(path)).options == PAPER_OPTIONS
    monkeypatch.setattr(classifier_module, "CLASSIFIER_FORMAT", 0)
    with pytest.raises(InputError, match="Upgrade"):
        read_classifier_state(path)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="damaged"):
        read_classifier_state(path)
