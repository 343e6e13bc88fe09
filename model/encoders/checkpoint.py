"""Reads the tensors of a safetensors checkpoint under architecture-independent names."""

import re
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from ...core.errors import InputError

_ARCHITECTURE_PREFIX = re.compile(r"^(?:bert|roberta|deberta)\.")


class TensorFile:
    """The tensors in the safetensors file `path`. Raise InputError if the file is corrupt."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._file = safe_open(path, "numpy")
        except SafetensorError as error:
            raise InputError(f"{path}: not a valid safetensors file ({error}).") from error
        self._keys = {_normalize_key(key): key for key in self._file.keys()}  # noqa: SIM118 (not a dict)

    def __contains__(self, name: str) -> bool:
        return name in self._keys

    def load_tensor(self, name: str) -> np.ndarray:
        """Return the tensor `name` as float32. Raise InputError if it is missing or NumPy lacks its data type."""
        if name not in self._keys:
            raise InputError(f"{self._path}: the tensor {name} is missing.")
        try:
            return self._file.get_tensor(self._keys[name]).astype(np.float32, copy=False)
        except TypeError as error:
            raise InputError(f"{self._path}: cannot read {name} ({error}). Save it as float32 or float16.") from error


def _normalize_key(key: str) -> str:
    """Strip the architecture prefix, and rename the LayerNorm parameters of checkpoints converted from TensorFlow."""
    key = _ARCHITECTURE_PREFIX.sub("", key)
    return key.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
