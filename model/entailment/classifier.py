"""The local classifier: a Gaussian-kernel SVM whose margin is calibrated to log odds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from .features import FEATURE_NAMES, NLI_SCALE

FOLD_COUNT = 5
_PENALTIES = (1.0, 10.0)
_GAMMAS = (0.01, 0.05)
_CHUNK_SIZE = 4096
_NLI_COLUMN = FEATURE_NAMES.index("nli_entails")


@dataclass(frozen=True)
class LocalClassifier:
    """An SVM over the columns named in `features`. A learning run stores these fields.

    The margin saturates on clear cases, so the calibration also uses the cross-encoder's score.
    """

    features: list[str]
    support: np.ndarray
    weights: np.ndarray
    gamma: float
    nli_weight: float
    bias: float

    @classmethod
    def create_untrained(cls) -> Self:
        """Return a classifier that outputs the cross-encoder's log odds unchanged."""
        return cls([], np.empty((0, 0)), np.empty(0), 0.0, NLI_SCALE, 0.0)

    def predict_log_odds(self, rows: np.ndarray) -> np.ndarray:
        """Return the log odds of entailment for `rows`, which has one column per entry of FEATURE_NAMES."""
        scores = self.nli_weight * rows[:, _NLI_COLUMN] + self.bias
        columns = [FEATURE_NAMES.index(name) for name in self.features]
        for start in range(0, len(rows) if columns else 0, _CHUNK_SIZE):
            distances = cdist(rows[start : start + _CHUNK_SIZE, columns], self.support, "sqeuclidean")
            scores[start : start + _CHUNK_SIZE] += np.exp(-self.gamma * distances) @ self.weights
        return scores


def train_classifier(
    rows: np.ndarray, labels: np.ndarray, groups: Sequence[int], feature_names: Sequence[str] = FEATURE_NAMES
) -> tuple[LocalClassifier, np.ndarray]:
    """Train on the columns `feature_names` of `rows`, with the two classes of `labels` weighted equally.

    Also return each row's cross-validated log odds. Rows with the same value in `groups` share a fold.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import average_precision_score
    from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
    from sklearn.svm import SVC

    nli, rows = rows[:, _NLI_COLUMN], rows[:, [FEATURE_NAMES.index(name) for name in feature_names]]
    folds = list(StratifiedGroupKFold(FOLD_COUNT, shuffle=True, random_state=0).split(rows, labels, groups))
    grid = [
        SVC(class_weight="balanced").set_params(C=penalty, gamma=gamma)
        for penalty, gamma in product(_PENALTIES, _GAMMAS)
    ]
    trials = [
        (svm, np.asarray(cross_val_predict(svm, rows, labels, cv=folds, method="decision_function"))) for svm in grid
    ]
    svm, margins = max(trials, key=lambda trial: float(average_precision_score(labels, trial[1])))
    stacked = np.column_stack([margins, nli])
    platt = LogisticRegression(class_weight="balanced").fit(stacked, labels)
    (slope, nli_weight), intercept = platt.coef_[0].tolist(), np.asarray(platt.intercept_).item()
    svm.fit(rows, labels)
    weights, bias = slope * np.asarray(svm.dual_coef_)[0], slope * svm.intercept_.item() + intercept
    classifier = LocalClassifier(list(feature_names), svm.support_vectors_, weights, float(svm.gamma), nli_weight, bias)
    return classifier, platt.decision_function(stacked)


def find_threshold(scores: np.ndarray, labels: np.ndarray, min_precision: float) -> float | None:
    """Return the lowest threshold on `scores` whose precision on `labels` exceeds `min_precision` by a standard error.

    Return None if there is no such threshold.
    """
    order = np.argsort(-scores, kind="stable")
    counts = np.arange(1, len(order) + 1)
    precisions = np.cumsum(labels[order]) / counts
    is_sufficient = precisions - np.sqrt(precisions * (1 - precisions) / counts) >= min_precision
    between_scores = np.r_[np.diff(scores[order]) < 0, True]
    cuts = np.flatnonzero(is_sufficient & between_scores)
    return float(np.nextafter(scores[order[cuts[-1]]], -np.inf)) if len(cuts) else None
