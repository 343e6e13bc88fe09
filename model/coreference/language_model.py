"""Ranks the fillers of a cloze test with a masked language model on ONNX Runtime, so it needs no torch."""

import json
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import erf, log_softmax, logsumexp, softmax

from ...core.errors import InputError
from ..encoders.checkpoint import TensorFile
from ..encoders.model_reference import ModelReference, resolve_model
from ..encoders.pretrained import TokenIds, TransformerEncoder
from ..encoders.tokenization import load_tokenizer
from ..generalization import person_slots
from .cloze import Cloze, EncodedFiller, MaskedInput, encode_cloze

TEMPERATURE = 3.0  # minimizes the log loss of roberta-large on held-out WSCR
AGREEMENT_WEIGHT = 2.0
AGREEMENT_THRESHOLD, MIN_AGREEMENT = -2.0, -3.5  # log probabilities

_POSSESSIVES = ("his", "her", "its", "their")
_POSSESSIVE_INDEXES = {
    pronoun: index
    for index, forms in enumerate(
        ("he him his himself", "she her hers herself", "it its itself", "they them their theirs themselves")
    )
    for pronoun in forms.split()
}
_MAX_TOKENIZER_TOKENS = 100_000  # `encode_cloze` truncates around the pronoun instead


class _Architecture(NamedTuple):
    """The mask token of a model type, and the tensor names of its prediction head."""

    mask_token: str
    dense: str
    layer_norm: str
    bias: str


_ARCHITECTURES = {
    "roberta": _Architecture("<mask>", "lm_head.dense", "lm_head.layer_norm", "lm_head.bias"),
    "bert": _Architecture(
        "[MASK]", "cls.predictions.transform.dense", "cls.predictions.transform.LayerNorm", "cls.predictions.bias"
    ),
}
_load_lock = threading.Lock()


class ClozeEncoder:
    """The tokenizer of `model`. Raise InputError unless that is a BERT or RoBERTa masked language model."""

    def __init__(self, model: ModelReference) -> None:
        architecture = _ARCHITECTURES.get(json.loads(model.get_file("config.json").read_bytes()).get("model_type"))
        if not architecture or architecture.bias not in TensorFile(model.get_file("model.safetensors")):
            raise InputError(f"{model.name} is not a BERT or RoBERTa masked language model.")
        self.architecture = architecture
        self._tokenize = load_tokenizer(model.get_file("tokenizer.json"), _MAX_TOKENIZER_TOKENS)
        self._mask_id = self._tokenize(architecture.mask_token).ids[1]

    def encode(self, cloze: Cloze) -> list[EncodedFiller]:
        """Return the token ids of each filler of `cloze`, with its masked input."""
        return encode_cloze(cloze, lambda text: self._tokenize(text).ids, self._mask_id)


class Agreement(NamedTuple):
    """For each filler, the log probability of the pronoun's gender and number."""

    log_probabilities: np.ndarray

    @property
    def penalties(self) -> np.ndarray:
        """The shortfall of each log probability below AGREEMENT_THRESHOLD."""
        return np.maximum(0, AGREEMENT_THRESHOLD - self.log_probabilities)

    @property
    def is_allowed(self) -> np.ndarray:
        """False for each filler that clearly conflicts with the pronoun."""
        return self.log_probabilities > MIN_AGREEMENT


class ClozeModel:
    """The masked language model `model`, quantized to int8. Raise InputError if it cannot be loaded."""

    def __init__(self, model: ModelReference) -> None:
        self._cloze_encoder = ClozeEncoder(model)
        self._encoder = TransformerEncoder(model, 1, lambda states: states[:, 0])

    def predict_probabilities(self, cloze: Cloze, agreement: Agreement) -> list[float]:
        """Return the probability that each filler of `cloze` is the antecedent, given its `agreement`."""
        return softmax(self.score_fillers(cloze) / TEMPERATURE - AGREEMENT_WEIGHT * agreement.penalties).tolist()

    def score_fillers(self, cloze: Cloze) -> np.ndarray:
        """Return the mean token log probability of each filler of `cloze`."""
        return self._score_targets(self._cloze_encoder.encode(cloze))

    def check_agreement(self, fillers: Sequence[str], pronoun: str) -> Agreement:
        """Return how well each of `fillers` agrees with `pronoun`, whose gender and number a cloze test masks.

        It is read from the possessive in "Ann did her job". A noun such as "nurse" allows "he" and "she" equally,
        whatever the model's stereotype. A pronoun that is not in the third person agrees with every filler.
        """
        if (index := _POSSESSIVE_INDEXES.get(pronoun.lower())) is None:
            return Agreement(np.zeros(len(fillers)))
        probes = (Cloze(f"{filler[0].upper()}{filler[1:]} did ", list(_POSSESSIVES), " job.") for filler in fillers)
        scores = self._score_targets([target for probe in probes for target in self._cloze_encoder.encode(probe)])
        table = log_softmax(scores.reshape(len(fillers), len(_POSSESSIVES)), axis=1)
        is_neutral = np.array([not _has_gender(filler) for filler in fillers])
        table[is_neutral, :2] = logsumexp(table[is_neutral, :2], axis=1, keepdims=True)
        return Agreement(table[:, index])

    def _score_targets(self, fillers: Sequence[EncodedFiller]) -> np.ndarray:
        mask_counts = {filler.masked_input: len(filler.target_ids) for filler in fillers}
        states = np.concatenate([self._compute_states(key)[key.start :][:count] for key, count in mask_counts.items()])
        first_rows = dict(zip(mask_counts, np.cumsum([0, *mask_counts.values()]), strict=False))
        log_probabilities = self._predict_tokens(states)
        return np.array([log_probabilities[first_rows[key] + np.arange(len(ids)), ids].mean() for key, ids in fillers])

    def _compute_states(self, masked_input: MaskedInput) -> np.ndarray:
        return self._encoder.compute_states([TokenIds(list(masked_input.ids), [0] * len(masked_input.ids))])[0]

    def _predict_tokens(self, states: np.ndarray) -> np.ndarray:
        """Return the log probability of each token of the vocabulary, for each row of `states`."""
        names, load_tensor = self._cloze_encoder.architecture, self._encoder.tensors.load_tensor
        hidden = self._encoder.apply_linear(names.dense, states)
        hidden *= (1 + erf(hidden / 2**0.5)) / 2
        hidden -= hidden.mean(1, keepdims=True)
        hidden /= np.sqrt(hidden.var(1, keepdims=True) + self._encoder.config["layer_norm_eps"])
        hidden = hidden * load_tensor(f"{names.layer_norm}.weight") + load_tensor(f"{names.layer_norm}.bias")
        return log_softmax((self._encoder.embedding_tables["word"] @ hidden.T).T + load_tensor(names.bias), axis=1)


def load_cloze_model(directory: Path) -> ClozeModel:
    """Return the model in `directory`, loaded again only if its files change. Raise InputError if it is invalid."""
    with _load_lock:
        return _create_model(resolve_model(str(directory)))


_create_model = lru_cache(1)(ClozeModel)


def _has_gender(filler: str) -> bool:
    """Return True if `filler` ends in a name, or in a noun such as "sister"."""
    word = filler.split()[-1]
    return (
        word[0].isupper()
        or person_slots.create_nominal_mention(person_slots.NOUN, [word]).gender != person_slots.UNKNOWN_GENDER
    )
