"""Compares our ONNX graphs with the transformers library, on small random models of each architecture."""

import json

import numpy as np
import pytest
import torch
import transformers
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from asergraph.core.errors import InputError
from asergraph.model.encoders.pretrained import CrossEncoder, Embedder

pytestmark = pytest.mark.slow

VOCABULARY = "[UNK] [PAD] [CLS] [SEP] cats dogs chase fear mice often never".split()
PAIRS = [
    ("cats chase mice", "mice fear cats"),
    ("mice chase cats", "mice fear cats"),
    ("dogs often chase cats", "dogs never fear mice"),
    ("dogs", "cats"),
]
TEXTS = [premise for premise, _ in PAIRS]
DEBERTA_CONFIG = {
    "relative_attention": True,
    "position_buckets": 256,
    "norm_rel_ebd": "layer_norm",
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
    "pooler_hidden_size": 32,
}


def save_model(directory, model_type, labels=("contradiction", "entailment", "neutral")):
    """Save a random classifier in `directory`, and return a function that runs it with transformers."""
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(VOCABULARY)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    second_segment = "$B:1 [SEP]:1" if model_type == "bert" else "$B [SEP]"
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]", f"[CLS] $A [SEP] {second_segment}", [("[CLS]", 2), ("[SEP]", 3)]
    )
    tokenizer.save(str(directory / "tokenizer.json"))
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
    options = sizes | (DEBERTA_CONFIG if model_type == "deberta-v2" else {}) | {"id2label": dict(enumerate(labels))}
    config = transformers.AutoConfig.for_model(
        model_type, vocab_size=16, pad_token_id=1, initializer_range=0.2, **options
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForSequenceClassification.from_config(config).eval().requires_grad_(False)
    model.save_pretrained(directory)

    def run_reference(*texts):
        encoding = tokenizer.encode(*texts)
        inputs = {"input_ids": torch.tensor([encoding.ids]), "token_type_ids": torch.tensor([encoding.type_ids])}
        return model(**inputs, output_hidden_states=True)

    return run_reference


def write_json(path, value):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(value))


def assert_embeddings(directory, run_reference, pool_states):
    """Assert that the embedder in `directory` equals `pool_states` of the reference states [token, hidden]."""
    expected = torch.stack([pool_states(run_reference(text).hidden_states[-1][0]) for text in TEXTS])
    embedder = Embedder(str(directory))
    assert embedder.dimension == expected.shape[1]
    np.testing.assert_allclose(embedder.embed(TEXTS), expected / expected.norm(dim=1)[:, None], atol=0.04)


@pytest.mark.parametrize("model_type", ["bert", "roberta", "deberta-v2"])
def test_outputs_match_transformers(tmp_path, model_type):
    run_reference = save_model(tmp_path, model_type)
    expected = np.array([run_reference(*pair).logits.log_softmax(1)[0, [1, 2, 0]].numpy() for pair in PAIRS])
    assert np.ptp(expected, axis=0).max() > 0.3
    np.testing.assert_allclose(CrossEncoder(str(tmp_path)).predict_log_probabilities(PAIRS), expected, atol=0.12)
    assert_embeddings(tmp_path, run_reference, lambda states: states.mean(0))


@pytest.mark.parametrize(
    ("config", "pool_states"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda states: states[0]),
        ({"pooling_mode": "lasttoken"}, lambda states: states[-1]),
        ({"pooling_mode": "weightedmean"}, lambda states: torch.arange(1.0, len(states) + 1) @ states),
        (
            {"pooling_mode_mean_sqrt_len_tokens": True, "pooling_mode_max_tokens": True},
            lambda states: torch.cat([states.amax(0), states.sum(0) / len(states) ** 0.5]),
        ),
    ],
)
def test_pooling_config_is_applied(tmp_path, config, pool_states):
    run_reference = save_model(tmp_path, "bert")
    write_json(tmp_path / "1_Pooling/config.json", config)
    assert_embeddings(tmp_path, run_reference, pool_states)


def test_dense_module_is_applied_and_unknown_module_is_rejected(tmp_path):
    run_reference = save_model(tmp_path, "bert")
    dense = torch.nn.Linear(32, 16).requires_grad_(False)
    modules = [{"type": "sentence_transformers.models.Dense", "path": "2_Dense"}]
    write_json(tmp_path / "modules.json", modules)
    write_json(tmp_path / "2_Dense/config.json", {"activation_function": "torch.nn.modules.activation.Tanh"})
    tensors = {"linear.weight": dense.weight.numpy(), "linear.bias": dense.bias.numpy()}
    save_file(tensors, tmp_path / "2_Dense/model.safetensors")
    assert_embeddings(tmp_path, run_reference, lambda states: dense(states.mean(0)).tanh())
    write_json(tmp_path / "modules.json", [{"type": "sentence_transformers.models.LSTM", "path": "1_LSTM"}])
    with pytest.raises(InputError, match="unsupported module, LSTM"):
        Embedder(str(tmp_path))


def test_layer_norm_gamma_and_beta_are_loaded(tmp_path):
    save_model(tmp_path, "bert")
    original = Embedder(str(tmp_path))
    path = tmp_path / "model.safetensors"
    renamed = {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): tensor
        for name, tensor in load_file(path).items()
    }
    assert "bert.embeddings.LayerNorm.gamma" in renamed
    path.unlink()
    save_file(renamed, path)
    np.testing.assert_array_equal(Embedder(str(tmp_path)).embed(TEXTS), original.embed(TEXTS))
    with pytest.raises(InputError, match="have changed"):
        Embedder(original.model_id)


def test_output_is_independent_of_batch_and_input_may_be_long_or_empty(tmp_path):
    save_model(tmp_path, "deberta-v2")
    encoder = CrossEncoder(str(tmp_path), threads=2)
    pairs = [*PAIRS, ("cats " * 500, "dogs")]
    unbatched = np.concatenate([encoder.predict_log_probabilities([pair]) for pair in pairs])
    np.testing.assert_allclose(encoder.predict_log_probabilities(pairs), unbatched, atol=1e-5)
    assert encoder.predict_log_probabilities([]).shape == (0, 3)


def test_unsuitable_directory_is_reported(tmp_path):
    with pytest.raises(InputError, match="has no config.json"):
        Embedder(str(tmp_path))
    save_model(tmp_path, "bert", labels=("good", "bad"))
    with pytest.raises(InputError, match="not an NLI model"):
        CrossEncoder(str(tmp_path))
    save_file({"unrelated": np.zeros(1)}, tmp_path / "model.safetensors")
    with pytest.raises(InputError, match="the tensor embeddings.word_embeddings.weight is missing"):
        Embedder(str(tmp_path))
