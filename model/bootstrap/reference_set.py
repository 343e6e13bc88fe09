"""Encoded pairs with known relations, on which a head's precision is measured. They include no text."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from scipy.special import log_softmax, logit

from .head import PREDICTED_TYPES, TYPE_MEMBERSHIP, RelationHead

REFERENCE_NAME = "reference.npz"


class ReferenceScore(NamedTuple):
    """The results of a head on the reference set."""

    edge_counts: np.ndarray  # on annotated pairs, for each of PREDICTED_TYPES
    correct_counts: np.ndarray
    loss: float  # the mean cross entropy of the annotated senses
    shuffled_rate: float  # the fraction of shuffled pairs that get an edge


@dataclass(frozen=True)
class ReferenceSet:
    """Annotated pairs, and shuffled pairs of their sentences. The field names are the keys of stored arrays."""

    inputs: np.ndarray
    senses: np.ndarray  # [pair, sense]: whether it is annotated
    is_shuffled: np.ndarray
    # The pretrained head was fitted on these pairs. Adding these to its logits gives those of a head that was fitted
    # without the pair's document.
    held_out_offsets: np.ndarray

    @classmethod
    def load(cls, directory: Path) -> Self:
        """Read the reference set of the pretrained classifier in `directory`."""
        with np.load(directory / REFERENCE_NAME) as file:
            return cls(
                **{name: array.astype(float) if array.dtype == np.float16 else array for name, array in file.items()}
            )

    def score_head(self, head: RelationHead, threshold: float) -> ReferenceScore:
        """Return the results of `head`, the pretrained head or an adaptation of it, at the confidence `threshold`."""
        logits = head.compute_logits(self.inputs) + self.held_out_offsets
        type_indexes, confidences = head.predict_types(self.inputs, logits)
        is_edge, is_annotated = confidences > threshold, ~self.is_shuffled
        is_correct = check_types(self.senses, type_indexes)
        edge_counts, correct_counts = (
            np.bincount(type_indexes[rows], minlength=len(PREDICTED_TYPES))
            for rows in (is_edge & is_annotated, is_edge & is_correct)
        )
        losses = -(log_softmax(logits, axis=1) * self.senses).sum(axis=1) / self.senses.sum(axis=1)
        shuffled_rate = float(is_edge[self.is_shuffled].mean())
        return ReferenceScore(edge_counts, correct_counts, float(losses[is_annotated].mean()), shuffled_rate)

    def match_edge_count(self, head: RelationHead, pretrained: RelationHead, threshold: float) -> RelationHead:
        """Return `head`, recalibrated to give about as many annotated pairs an edge as `pretrained` at `threshold`.

        A correction changes the spread of the probabilities, which would otherwise trade recall for precision.
        """
        edge_count = self.score_head(pretrained, threshold).edge_counts.sum()
        _, confidences = head.predict_types(self.inputs, head.compute_logits(self.inputs) + self.held_out_offsets)
        cutoff = np.sort(confidences[~self.is_shuffled])[-edge_count - 1 :][:2].mean()
        if not (edge_count and threshold and 0 < cutoff < 1):
            return head
        calibration = head.calibration.copy()
        calibration[0] += logit(threshold) - logit(cutoff)
        return replace(head, calibration=calibration)


def check_types(senses: np.ndarray, type_indexes: np.ndarray) -> np.ndarray:
    """Return for each pair whether its annotated `senses` make the type in `type_indexes` true."""
    return (senses @ TYPE_MEMBERSHIP)[np.arange(len(senses)), type_indexes] > 0
