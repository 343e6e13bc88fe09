"""Trains the pair encoder on the teacher's outputs, and exports it. `pair_encoder.py` is its inference counterpart."""

import json
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import BertModel

from ...encoders.model_reference import resolve_model
from ...encoders.onnx_builder import quantize_rows
from ...encoders.tokenization import load_tokenizer
from ..pair_encoder import (
    ADJACENCY_COLUMN,
    COMPONENT_COUNT,
    CONFIG_NAME,
    ENCODER_NAME,
    ENCODING_WIDTH,
    MAX_PAIR_TOKENS,
    MAX_TOKENIZER_TOKENS,
    SCALE_SUFFIX,
    TOKENIZER_NAME,
    tokenize_pair,
)
from ..sentence_pairs import SentencePair
from .optimization import build_batches, minimize_loss
from .transfer_set import TransferPair

_WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
_MAX_QUANTIZED_EMBEDDING = 9  # under 4 bits of entropy a value
_HIDDEN_WIDTH = 256
_BATCH_SIZE, _LEARNING_RATE, _HEAD_LEARNING_RATE = 32, 1.5e-4, 1e-3
_TEMPERATURE = 2.0
_ADJACENCY_LOSS_WEIGHT = 1.5
_SHUFFLED_FRACTION = 0.2  # shuffled pairs per adjacent pair
_CONFIG_KEYS = ("model_type", "hidden_size", "num_attention_heads", "num_hidden_layers", "layer_norm_eps")


class StudentNetwork(nn.Module):
    """The first `layer_count` layers of the BERT model `base_model`, and a head on the two sentences' mean states."""

    def __init__(self, base_model: str, layer_count: int) -> None:
        super().__init__()
        self.tokenizer_path = resolve_model(base_model).get_file(TOKENIZER_NAME)
        self.bert = BertModel.from_pretrained(
            self.tokenizer_path.parent,
            num_hidden_layers=layer_count,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,  # dropout costs a fifth of a step, and few epochs do not overfit
            hidden_dropout_prob=0.0,
        )
        self.hidden = nn.Linear(3 * self.bert.config.hidden_size, _HIDDEN_WIDTH)
        self.output = nn.Linear(_HIDDEN_WIDTH, ENCODING_WIDTH)
        words = self.bert.get_parameter(_WORD_EMBEDDINGS).requires_grad_(False)
        values, scales = quantize_rows(words.numpy(), _MAX_QUANTIZED_EMBEDDING)
        words.copy_(torch.from_numpy(values * scales[:, None]))  # training adapts to the quantization error

    def forward(self, inputs: Sequence[tuple[list[int], int]]) -> Tensor:
        """Return the encodings of `inputs`, which are results of `tokenize_pair`."""
        ids = pad_sequence([torch.tensor(token_ids) for token_ids, _ in inputs], batch_first=True)
        positions = torch.arange(ids.shape[1])
        is_token = positions < torch.tensor([[len(token_ids)] for token_ids, _ in inputs])
        is_second = positions >= torch.tensor([[second_start] for _, second_start in inputs])
        states = self.bert(ids, is_token, is_second.long()).last_hidden_state
        masks = torch.stack([~is_second, is_second & is_token], 1).float()
        first, second = (masks / masks.sum(2, keepdim=True) @ states).unbind(1)
        return self.output(self.hidden(torch.cat([first, second, first * second], 1)).relu())

    def export(self, output_directory: Path) -> None:
        """Write the files of a `PairEncoder` to `output_directory`."""
        tensors = {}
        for key, tensor in self.state_dict().items():
            name, values = key.removeprefix("bert."), tensor.numpy()
            if name == _WORD_EMBEDDINGS:
                tensors[name], tensors[name + SCALE_SUFFIX] = quantize_rows(values, _MAX_QUANTIZED_EMBEDDING)
            elif values.ndim == 2 and name.startswith(("encoder.", "hidden.")):
                tensors[name], tensors[name + SCALE_SUFFIX] = quantize_rows(values)
            else:
                tensors[name] = values[:MAX_PAIR_TOKENS] if "position_embeddings" in name else values
        output_directory.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self.tokenizer_path, output_directory / TOKENIZER_NAME)
        config = {key: getattr(self.bert.config, key) for key in _CONFIG_KEYS}
        (output_directory / CONFIG_NAME).write_text(json.dumps(config) + "\n")
        np.savez_compressed(output_directory / ENCODER_NAME, allow_pickle=False, **tensors)


def train_student(
    network: StudentNetwork, pairs: Sequence[TransferPair], logits: np.ndarray, states: np.ndarray, epoch_count: int
) -> None:
    """Train `network` to reproduce the teacher's `logits` and `states` for `pairs`, and to detect shuffled pairs."""
    random = np.random.default_rng(0)
    tokenize = load_tokenizer(network.tokenizer_path, MAX_TOKENIZER_TOKENS)
    inputs = [tokenize_pair(tokenize, SentencePair(pair.first, pair.second)) for pair in pairs]
    batches = []
    for _ in range(epoch_count):
        shuffled = shuffle_pairs(pairs, round(len(pairs) * _SHUFFLED_FRACTION), random)
        rows = np.append(np.arange(len(pairs)), len(inputs) + np.arange(len(shuffled)))
        inputs += [tokenize_pair(tokenize, pair) for pair in shuffled]
        batches += [rows[batch] for batch in build_batches([len(inputs[row][0]) for row in rows], _BATCH_SIZE, random)]
    probabilities = torch.from_numpy(logits / _TEMPERATURE).float().softmax(1)
    components = torch.from_numpy(_compute_principal_components(states))

    def compute_loss(batch: np.ndarray) -> Tensor:
        is_adjacent = torch.from_numpy(batch < len(pairs))
        outputs, rows = network([inputs[row] for row in batch]), batch[batch < len(pairs)]
        log_probabilities = (outputs[is_adjacent, :ADJACENCY_COLUMN] / _TEMPERATURE).log_softmax(1)
        sense_loss = functional.kl_div(log_probabilities, probabilities[rows], reduction="sum") * _TEMPERATURE**2
        component_loss = (outputs[is_adjacent, ADJACENCY_COLUMN + 1 :] - components[rows]).square().mean(1).sum()
        adjacency_loss = functional.binary_cross_entropy_with_logits(outputs[:, ADJACENCY_COLUMN], is_adjacent.float())
        return (sense_loss + component_loss) / len(batch) + _ADJACENCY_LOSS_WEIGHT * adjacency_loss

    groups = [
        {"params": [parameter for parameter in network.bert.parameters() if parameter.requires_grad]},
        {"params": [*network.hidden.parameters(), *network.output.parameters()], "lr": _HEAD_LEARNING_RATE},
    ]
    minimize_loss(groups, compute_loss, batches, _LEARNING_RATE)


def shuffle_pairs(pairs: Sequence[TransferPair], count: int, random: np.random.Generator) -> list[SentencePair]:
    """Return about `count` non-adjacent pairs of the sentences of `pairs`: from one text, or else from one corpus."""
    groups = defaultdict(list)
    for pair in pairs:
        groups[pair.corpus, pair.text].append(pair)
        groups[pair.corpus, None].append(pair)
    shuffled = []
    for number, index in enumerate(random.permutation(len(pairs))[:count]):
        pair = pairs[index]
        same_text = groups[pair.corpus, pair.text]
        group = same_text if number % 2 and len(same_text) > 3 else groups[pair.corpus, None]
        if (second := group[random.integers(len(group))].second) not in (pair.first, pair.second):
            shuffled.append(SentencePair(pair.first, second))
    return shuffled


def _compute_principal_components(states: np.ndarray) -> np.ndarray:
    """Return the first COMPONENT_COUNT principal components of `states`, scaled to a mean variance of 1."""
    centered = states - states.mean(axis=0)
    components = centered @ np.linalg.eigh(centered.T @ centered)[1][:, : -COMPONENT_COUNT - 1 : -1]
    components /= np.sqrt(components.std(axis=0) + 1e-6)  # partial whitening
    return (components / components.std()).astype(np.float32)
