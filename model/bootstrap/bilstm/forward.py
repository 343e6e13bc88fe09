"""The network's forward pass in NumPy, so that applying a classifier does not require torch."""

from collections.abc import Mapping

import numpy as np

from ....core.relation import CATEGORIES
from .inputs import SEGMENT_OFFSETS

NetworkWeights = Mapping[str, np.ndarray]  # keyed like the network's state dict


def compute_logits(weights: NetworkWeights, inputs: np.ndarray, pair_features: np.ndarray) -> list[np.ndarray]:
    """Return, for each category, the logits of no relation and of its types.

    `weights` is the network's state dict, `inputs` the encoded instances, and `pair_features` their feature matrix.
    """
    logits, features = [], pair_features
    for index in range(len(CATEGORIES)):
        if any(name.startswith(f"encoders.{index}.") for name in weights):
            h1, h2, hs = _apply_encoder(weights, f"encoders.{index}", inputs)
            features = np.hstack([h1, h2, h1 - h2, h1 * h2, hs, pair_features])
        hidden = np.maximum(_apply_linear(weights, f"heads.{index}.0", features), 0)
        logits.append(_apply_linear(weights, f"heads.{index}.3", hidden))
    return logits


def _apply_encoder(weights: NetworkWeights, name: str, inputs: np.ndarray) -> list[np.ndarray]:
    if inputs.ndim == 3:
        return [np.tanh(_apply_linear(weights, f"{name}.readers.{index}", inputs[:, index])) for index in range(3)]
    segments = np.split(weights[f"{name}.words.weight"][inputs.T], SEGMENT_OFFSETS)
    return [
        np.hstack([_apply_lstm(weights, lstm, "l0", segment), _apply_lstm(weights, lstm, "l0_reverse", segment[::-1])])
        for lstm, segment in ((f"{name}.readers.{index}", segment) for index, segment in enumerate(segments))
    ]


def _apply_linear(weights: NetworkWeights, name: str, inputs: np.ndarray) -> np.ndarray:
    return inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]


def _apply_lstm(weights: NetworkWeights, name: str, direction: str, sequence: np.ndarray) -> np.ndarray:
    """Return the max-pooled states of one `direction` of the LSTM `name`. `sequence` is [words, instances, width]."""
    input_weights, state_weights, input_bias, state_bias = (
        weights[f"{name}.{part}_{direction}"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    bias = (input_bias + state_bias)[:, None]
    state = cell = np.zeros((state_weights.shape[1], sequence.shape[1]), np.float32)
    pooled = state - 1
    for step_inputs in sequence:
        input_gate, forget_gate, candidate, output_gate = np.split(
            input_weights @ step_inputs.T + state_weights @ state + bias, 4
        )
        cell = _compute_sigmoid(forget_gate) * cell + _compute_sigmoid(input_gate) * np.tanh(candidate)
        state = _compute_sigmoid(output_gate) * np.tanh(cell)
        pooled = np.maximum(pooled, state)
    return pooled.T


def _compute_sigmoid(values: np.ndarray) -> np.ndarray:
    """Compute the logistic function, several times faster than SciPy's unvectorized `expit`."""
    return 0.5 * np.tanh(0.5 * values) + 0.5
