"""Fits the head and its calibration to annotated pairs, which the student has not been trained on."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from ..head import RelationHead, build_calibration_terms
from ..pair_inputs import SPEECH_COLUMN, is_speech
from ..reference_set import ReferenceSet, check_types
from ..senses import Sense
from ..softmax_regression import fit_correction
from .gold_pairs import is_open

_FOLD_COUNT = 10
_PENALTY, _BIAS_PENALTY = 1500.0, 1.0
_SHUFFLED_WEIGHT = 0.1  # of a shuffled pair in the calibration, relative to an annotated one
_TYPE_TERM_SCALE = 0.6  # scaling a regressor down shrinks its coefficient more strongly
_SHARED_TERM_COUNT = 4


def fit_head(
    inputs: np.ndarray, senses: np.ndarray, is_shuffled: np.ndarray, documents: Sequence[str]
) -> tuple[RelationHead, ReferenceSet]:
    """Return the head and the reference set for the pairs with `inputs`, `senses`, `is_shuffled` and `documents`.

    Only the open genres train the senses' weights and enter the reference set. The calibration is fitted to held-out
    predictions: those for the other genres, and cross-validated ones with each document in one fold.
    """
    is_reference = np.array(list(map(is_open, documents)))
    is_trained = is_reference & ~is_shuffled
    weights, biases = _fit_senses(inputs[is_trained], senses[is_trained])
    logits = inputs @ weights + biases
    held_out_logits = logits.copy()
    for other_rows, rows in GroupKFold(min(_FOLD_COUNT, len(set(documents)))).split(inputs, groups=documents):
        rows, training_rows = rows[is_reference[rows]], other_rows[is_trained[other_rows]]
        fold_weights, fold_biases = _fit_senses(inputs[training_rows], senses[training_rows])
        held_out_logits[rows] = inputs[rows] @ fold_weights + fold_biases

    type_indexes, terms = build_calibration_terms(inputs, held_out_logits)
    scales = np.where(np.arange(terms.shape[1]) < _SHARED_TERM_COUNT, 1, _TYPE_TERM_SCALE)
    regression = LogisticRegression(fit_intercept=False)
    example_weights = np.where(is_shuffled, _SHUFFLED_WEIGHT, 1) * ~is_speech(inputs[:, SPEECH_COLUMN])
    regression.fit(terms * scales, check_types(senses, type_indexes), example_weights)
    arrays = inputs.astype(np.float16), senses, is_shuffled, (held_out_logits - logits).astype(np.float16)
    reference = ReferenceSet(*(array[is_reference] for array in arrays))
    return RelationHead(weights, biases, regression.coef_[0] * scales), reference


def _fit_senses(inputs: np.ndarray, senses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the weights and biases that correct the student's logits, the first columns of `inputs`, to `senses`."""
    means, deviations = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.2)  # a rare feature is not amplified
    features = np.column_stack([(inputs - means) / deviations, np.ones(len(inputs))])
    identity = np.eye(inputs.shape[1], len(Sense))
    penalties = np.append(np.full(inputs.shape[1], _PENALTY), _BIAS_PENALTY)
    correction = fit_correction(features, inputs @ identity, senses / senses.sum(axis=1, keepdims=True), penalties)
    weights = correction[:-1] / deviations[:, None]
    return identity + weights, correction[-1] - means @ weights
