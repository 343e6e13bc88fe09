"""The feature vector of a pair of predicates."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..encoders.pretrained import Embedder
from . import distributional_features, lexical_features
from .distributional_features import DistributionalFeaturizer, TupleCounts
from .lexical_features import LexicalFeaturizer
from .lexical_resources import LexicalResources
from .nli_scorer import NliScorer, verbalize_pair
from .phrases import inflect_phrase
from .predicate import PredicatePair, canonicalize_pair

FEATURE_NAMES = (
    *("nli_entails", "nli_contradicts", "nli_entailed", "nli_contradicted", "cosine"),
    *distributional_features.DISTRIBUTIONAL_FEATURES,
    *lexical_features.LEXICAL_FEATURES,
)

# The scales are fixed: standardizing by the training set would inflate a feature that is rare in it.
NLI_SCALE = 3.0
_COSINE_SCALE = 0.3
_SHERLOCK_SCALE = 10.0


class PairFeaturizer:
    """Computes features of canonical pairs from `tuples`, `lexicon`, `nli_model` and `embedding_model`.

    NLI scores are cached in `cache_directory`. It and both models default to the environment's settings.
    """

    def __init__(
        self,
        tuples: TupleCounts,
        lexicon: LexicalResources,
        nli_model: str | None = None,
        embedding_model: str | None = None,
        cache_directory: Path | None = None,
    ) -> None:
        self.tuples, self.lexicon = tuples, lexicon
        self.distributional_featurizer = DistributionalFeaturizer(tuples)
        self.lexical_featurizer = LexicalFeaturizer(lexicon)
        self.nli_scorer = NliScorer(nli_model, cache_directory)
        self.embedder = Embedder(embedding_model)
        self._vectors: dict[str, np.ndarray] = {}

    def embed_phrases(self, phrases: Sequence[str]) -> np.ndarray:
        """Return a unit vector for each of `phrases`: the mean of its embeddings in a sentence and in isolation.

        The sentence forces the verb sense, and in isolation the phrase has more weight.
        """
        missing = sorted(set(phrases) - self._vectors.keys())
        summed = self.embedder.embed([f"they {phrase} it" for phrase in missing]) + self.embedder.embed(
            [*map(inflect_phrase, missing)]
        )
        self._vectors.update(zip(missing, summed / np.linalg.norm(summed, axis=1, keepdims=True), strict=True))
        return np.array([self._vectors[phrase] for phrase in phrases]).reshape(-1, self.embedder.dimension)

    def compute_features(
        self, pairs: Sequence[PredicatePair], context_sentences: Sequence[tuple[str, str] | None] = ()
    ) -> np.ndarray:
        """Return one row per pair in `pairs`, and one column per entry of FEATURE_NAMES.

        `context_sentences` optionally has each pair as two sentences with its original arguments.
        """
        converses = [canonicalize_pair(hypothesis, premise) for premise, hypothesis in pairs]
        nli_scores = self.nli_scorer.predict_log_odds([verbalize_pair(pair) for pair in (*pairs, *converses)])
        forward, backward = np.split(nli_scores, 2)
        with_context = {
            row_index: sentence_pair for row_index, sentence_pair in enumerate(context_sentences) if sentence_pair
        }
        forward[list(with_context)] = (
            forward[list(with_context)] + self.nli_scorer.predict_log_odds(list(with_context.values()))
        ) / 2

        self.embed_phrases(
            [predicate.phrase for pair in pairs for predicate in pair if predicate.phrase not in self._vectors]
        )
        cosines = np.array([self._vectors[first.phrase] @ self._vectors[second.phrase] for first, second in pairs])
        distributional = self.distributional_featurizer.compute_features(pairs)
        distributional[:, -2:] = np.log1p(distributional[:, -2:]) / _SHERLOCK_SCALE
        row_type = np.dtype((np.float32, len(lexical_features.LEXICAL_FEATURES)))
        lexical = np.fromiter((self.lexical_featurizer.compute_features(*pair) for pair in pairs), row_type, len(pairs))
        return np.column_stack(
            [forward / NLI_SCALE, backward / NLI_SCALE, cosines / _COSINE_SCALE, distributional, lexical]
        )
