"""The linear layer from a pair's inputs to its senses, and the calibration of their probabilities."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit, logit, softmax

from ...core.relation import RelationType
from .classifier import CONFIDENCE_DECIMALS
from .pair_encoder import ADJACENCY_COLUMN
from .pair_inputs import SPEECH_COLUMN, is_speech
from .senses import SENSES_BY_TYPE, Sense

PREDICTED_TYPES = list(SENSES_BY_TYPE)
TYPE_MEMBERSHIP = np.array([[sense in senses for senses in SENSES_BY_TYPE.values()] for sense in Sense], float)

_MIN_PROBABILITY = 1e-6
_MIN_ADJACENCY_LOGIT = 1.5  # below it, two sentences count as unrelated
# These types are exempt from that minimum, since a cause and its effect often share no word.
_CAUSAL_INDEXES = [PREDICTED_TYPES.index(name) for name in (RelationType.REASON, RelationType.RESULT)]


@dataclass(frozen=True)
class RelationHead:
    """The parameters after the pair encoder. The field names are the keys of stored arrays."""

    weights: np.ndarray  # [input column, sense]
    biases: np.ndarray  # [sense]
    calibration: np.ndarray  # a coefficient for each term of `build_calibration_terms`

    def compute_logits(self, inputs: np.ndarray) -> np.ndarray:
        """Return the logit of each `Sense` for each row of `inputs`."""
        return inputs @ self.weights + self.biases

    def predict_types(self, inputs: np.ndarray, logits: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Return for each row of `inputs` the most probable type's index in PREDICTED_TYPES, and its confidence.

        The confidence is 0 in speech and for unrelated sentences. `logits` replace those of `compute_logits`.
        """
        logits = self.compute_logits(inputs) if logits is None else logits
        type_indexes, terms = build_calibration_terms(inputs, logits)
        is_related = (inputs[:, ADJACENCY_COLUMN] > _MIN_ADJACENCY_LOGIT) | np.isin(type_indexes, _CAUSAL_INDEXES)
        is_eligible = is_related & ~is_speech(inputs[:, SPEECH_COLUMN])
        confidences = expit(terms @ self.calibration) * is_eligible
        return type_indexes, confidences.round(CONFIDENCE_DECIMALS)


def build_calibration_terms(inputs: np.ndarray, logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return for each row of `inputs` and sense `logits` the index of the top type, and the calibration's regressors.

    They are 1, that type's log odds, the log probability that the sentences are adjacent, the rate of speech markers,
    and an indicator of each type.
    """
    probabilities = softmax(logits.astype(float), axis=1) @ TYPE_MEMBERSHIP
    type_indexes = probabilities.argmax(axis=1)
    log_odds = logit(probabilities.max(axis=1).clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY))
    adjacency, speech_rates = log_expit(inputs[:, ADJACENCY_COLUMN]), inputs[:, SPEECH_COLUMN]
    indicators = np.eye(len(PREDICTED_TYPES))[type_indexes]
    return type_indexes, np.column_stack([np.ones(len(inputs)), log_odds, adjacency, speech_rates, indicators])
