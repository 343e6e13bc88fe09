"""The paper's trained classifier: prediction and serialization."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import batched
from typing import NamedTuple, Self, override

import numpy as np
from scipy.special import expit, log_softmax, logsumexp

from ....core.relation import CATEGORIES, Origin, Relation, RelationType
from ..candidate_pairs import find_candidate_pairs
from ..classifier import CONFIDENCE_DECIMALS, ClassifierState, ExtractedText, RelationClassifier
from ..instance_builder import build_instance
from .forward import NetworkWeights, compute_logits
from .inputs import EmbeddingEncoder, InputEncoder, WordIdEncoder
from .options import BiLstmOptions
from .training_set import CLASS_IDS, NO_RELATION, stack_features

COLUMN_TYPES = list(CLASS_IDS)  # the relation type of each confidence column

_BATCH_SIZE = 512


class StoredCalibration(NamedTuple):
    """A format 1 classifier's confidence for one type and `PairContext`: max_rate * σ(slope * log odds + offset)."""

    type: str
    context: int
    held_out_count: int
    max_rate: float
    slope: float  # 0 if the type is never predicted
    offset: float


def compute_confidences(
    logits: list[np.ndarray], contexts: np.ndarray, calibrations: Sequence[StoredCalibration] = ()
) -> np.ndarray:
    """Return a column per entry of COLUMN_TYPES for the per-category `logits`; all but a category's top type are 0.

    They are the network's probabilities, unless there are `calibrations` for the pairs' `contexts`.
    """
    log_probabilities = np.hstack([log_softmax(values, axis=1)[:, NO_RELATION + 1 :] for values in logits])
    confidences = np.zeros(log_probabilities.shape) if calibrations else np.exp(log_probabilities).astype(float)
    for calibration in calibrations:
        if calibration.slope:
            rows, column = contexts == calibration.context, COLUMN_TYPES.index(RelationType(calibration.type))
            log_odds = log_probabilities[rows, column] - logsumexp(np.delete(log_probabilities[rows], column, 1), 1)
            confidences[rows, column] = calibration.max_rate * expit(calibration.slope * log_odds + calibration.offset)
    for columns in np.split(confidences, np.cumsum([len(types) for types in CATEGORIES.values()])[:-1], axis=1):
        columns *= np.arange(columns.shape[1]) == columns.argmax(axis=1, keepdims=True)
    return confidences.round(CONFIDENCE_DECIMALS)


@dataclass
class BiLstmClassifier(RelationClassifier):
    """The options, input encoder and network weights of a run. It predicts at most one type per category."""

    options: BiLstmOptions
    inputs: InputEncoder
    weights: NetworkWeights
    calibrations: list[StoredCalibration] = field(default_factory=list)

    @override
    def predict_relations(self, extracted_texts: Sequence[ExtractedText]) -> list[list[Relation]]:
        options = self.options
        relations: list[list[Relation]] = [[] for _ in extracted_texts]
        candidates = (
            (text_index, pair, build_instance(text, extraction, pair, options.hide > 0))
            for text_index, (text, extraction) in enumerate(extracted_texts)
            for pair in find_candidate_pairs(text, extraction, options.every_pair)
            if not pair.explicit_relations
        )
        for batch in batched(candidates, _BATCH_SIZE, strict=False):
            instances = [instance for _, _, instance in batch]
            logits = compute_logits(
                self.weights, self.inputs.encode(instances), stack_features(instances, options.cues)
            )
            contexts = np.array([instance.context for instance in instances])
            confidences = compute_confidences(logits, contexts, self.calibrations)
            for row, column in np.argwhere(confidences > options.threshold).tolist():
                (text_index, pair, _), confidence = batch[row], confidences[row, column].item()
                relations[text_index].append(
                    Relation(pair.first, COLUMN_TYPES[column], pair.second, Origin.BOOTSTRAP, confidence=confidence)
                )
        return relations

    @override
    def export_state(self) -> ClassifierState:
        inputs = self.inputs
        metadata = (
            {"words": inputs.words} if isinstance(inputs, WordIdEncoder) else {"encoder": inputs.embedder.model_id}
        )
        options = asdict(self.options) | {"calibrate": bool(self.calibrations)}
        return metadata | {"options": options, "calibrations": self.calibrations}, self.weights

    @classmethod
    def from_state(cls, state: ClassifierState) -> Self:
        """Build the classifier that exported `state`."""
        metadata, weights = state
        inputs = WordIdEncoder(metadata["words"]) if "words" in metadata else EmbeddingEncoder(metadata["encoder"])
        options = dict(metadata["options"])
        calibrations = map(StoredCalibration._make, metadata["calibrations"]) if options.pop("calibrate") else ()
        return cls(BiLstmOptions(**options), inputs, weights, list(calibrations))
