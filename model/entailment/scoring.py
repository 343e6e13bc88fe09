"""Local scores: the classifier's log odds, overridden by the prior constraints."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .classifier import LocalClassifier
from .features import FEATURE_NAMES, PairFeaturizer
from .lexical_features import RISK_FEATURES
from .predicate import PredicatePair
from .rules import CONSTRAINT_SCORE

_RISK_PENALTY = 2.0  # subtracted from the log odds per risk feature that the classifier was not trained on


@dataclass(frozen=True)
class LocalScorer:
    """Scores each pair independently, with `classifier` over the features from `featurizer`."""

    featurizer: PairFeaturizer
    classifier: LocalClassifier

    def score_pairs(
        self, pairs: Sequence[PredicatePair], context_sentences: Sequence[tuple[str, str] | None] = ()
    ) -> np.ndarray:
        """Return the log odds of each of the canonical `pairs`.

        `context_sentences` optionally has each pair as two sentences with its original arguments.
        """
        rows = self.featurizer.compute_features(pairs, context_sentences)
        untrained_columns = [
            FEATURE_NAMES.index(name) for name in RISK_FEATURES if name not in self.classifier.features
        ]
        risk_counts = rows[:, untrained_columns].sum(axis=1)
        # The given arguments show that both phrases apply.
        risk_counts[[row for row, sentence_pair in enumerate(context_sentences) if sentence_pair]] = 0
        log_odds = self.classifier.predict_log_odds(rows) - _RISK_PENALTY * risk_counts
        return apply_priors(log_odds, compute_priors(pairs, self.featurizer))


def compute_priors(pairs: Sequence[PredicatePair], featurizer: PairFeaturizer) -> np.ndarray:
    """Return 1 for each of `pairs` that a constraint of `featurizer` requires, -1 if one forbids it, else 0."""
    priors = (featurizer.lexical_featurizer.find_prior(*pair) for pair in pairs)
    return np.array([0 if prior is None else 1 if prior[1] else -1 for prior in priors])


def apply_priors(log_odds: np.ndarray, priors: np.ndarray) -> np.ndarray:
    """Return ±CONSTRAINT_SCORE where `priors` is nonzero, elsewhere `log_odds` clipped strictly within that range."""
    bound = np.nextafter(CONSTRAINT_SCORE, 0)
    return np.where(priors == 0, log_odds.clip(-bound, bound), priors * CONSTRAINT_SCORE)
