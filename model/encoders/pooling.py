"""The Sentence Transformers modules that map token states to a sentence embedding: pooling and dense layers."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.errors import InputError
from .checkpoint import TensorFile
from .model_reference import ModelReference

type Transform = Callable[[np.ndarray], np.ndarray]

# Each maps unpadded states [text, token, hidden] to [text, hidden].
_POOLING_FUNCTIONS: dict[str, Transform] = {
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.max(axis=1),
    "mean": lambda states: states.mean(axis=1),
    "mean_sqrt_len_tokens": lambda states: states.sum(axis=1) / states.shape[1] ** 0.5,
    "weightedmean": lambda states: np.average(states, axis=1, weights=np.arange(1, states.shape[1] + 1)),
    "lasttoken": lambda states: states[:, -1],
}
# Older configurations have a Boolean flag for each mode, and concatenate the enabled modes in this order.
_MODE_BY_FLAG = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
_ACTIVATIONS: dict[str, Transform] = {"Tanh": np.tanh, "Identity": lambda vectors: vectors}


def load_pooling(model: ModelReference) -> Transform:
    """Return the function from token states to unit vectors that `model` configures; mean pooling by default.

    Raise InputError for a module, pooling mode or activation that is not supported.
    """
    pooling_directory, layers = "1_Pooling", []
    modules_file = model.find_file("modules.json")
    for module in json.loads(modules_file.read_bytes()) if modules_file else ():
        match module["type"].rpartition(".")[2]:
            case "Transformer":
                pass
            case "Pooling":
                pooling_directory = module["path"]
            case "Dense":
                layers.append(_load_dense_layer(model, module["path"]))
            case "Normalize":
                layers.append(_normalize_rows)
            case module_type:
                raise InputError(f"The model {model.name} has an unsupported module, {module_type}.")
    config_file = model.find_file(f"{pooling_directory}/config.json")
    modes = _get_pooling_modes(json.loads(config_file.read_bytes()) if config_file else {})
    if unsupported := [mode for mode in modes if mode not in _POOLING_FUNCTIONS]:
        raise InputError(f"The model {model.name} has an unsupported pooling_mode, {unsupported[0]!r}.")

    def pool_states(states: np.ndarray) -> np.ndarray:
        vectors = np.concatenate([_POOLING_FUNCTIONS[mode](states) for mode in modes], axis=1)
        for layer in layers:
            vectors = layer(vectors)
        return _normalize_rows(vectors)

    return pool_states


def _get_pooling_modes(config: dict[str, Any]) -> list[str]:
    modes = config.get("pooling_mode") or [mode for flag, mode in _MODE_BY_FLAG.items() if config.get(flag)] or "mean"
    return [modes] if isinstance(modes, str) else modes


def _load_dense_layer(model: ModelReference, directory: str) -> Transform:
    config = json.loads(model.get_file(f"{directory}/config.json").read_bytes())
    activation = config.get("activation_function", "Tanh").rpartition(".")[2]
    if activation not in _ACTIVATIONS:
        raise InputError(f"The model {model.name} has an unsupported activation_function, {activation}.")
    tensors = TensorFile(model.get_file(f"{directory}/model.safetensors"))
    weight = tensors.load_tensor("linear.weight")
    bias = tensors.load_tensor("linear.bias") if "linear.bias" in tensors else 0
    return lambda vectors: _ACTIVATIONS[activation](vectors @ weight.T + bias)


def _normalize_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
