"""The paper's loop of seeds, self-labeling and annealing, applied to the head of the pretrained classifier."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax, softmax

from .head import TYPE_MEMBERSHIP, RelationHead
from .options import LoopOptions
from .reference_set import ReferenceScore, ReferenceSet
from .softmax_regression import fit_correction

UNLABELED = -1
HELD_OUT_INTERVAL = 4  # one seed in this many is held out
MIN_SEEDS = 100  # with fewer, the held-out seeds cannot tell an improvement from noise

_PENALTY = 2000.0  # L2, on standardized inputs: the correction is small unless many examples agree on it
_SELF_LABEL_WEIGHT = 0.1  # the share of a self-label in its pair's target; the rest is the pretrained prediction


class AdaptationSet(NamedTuple):
    """A sample of a corpus's pairs."""

    inputs: np.ndarray
    seed_types: np.ndarray  # the index in PREDICTED_TYPES of the removed connective's type, or UNLABELED


class AdaptationStep(NamedTuple):
    """The head after one iteration, and its measurements. Iteration 0 is the pretrained head."""

    number: int
    head: RelationHead
    threshold: float  # that of self-labeling
    self_labeled_count: int  # cumulative
    edge_rate: float  # the fraction of the sample's unlabeled pairs that get an edge
    seed_loss: float  # the mean cross entropy of the held-out seeds, or NaN if there are too few seeds
    score: ReferenceScore


def adapt_head(
    head: RelationHead, sample: AdaptationSet, reference: ReferenceSet, options: LoopOptions
) -> Iterator[AdaptationStep]:
    """Yield the pretrained `head`, then its adaptation to `sample` after each iteration, with scores on `reference`.

    An iteration fits a linear correction to the seeds, to the self-labels, and to the pretrained predictions for the
    unlabeled pairs, which replace the paper's negative examples. There is none if `sample` has under MIN_SEEDS seeds.
    """
    unlabeled, seeds = sample.inputs[sample.seed_types == UNLABELED], sample.inputs[sample.seed_types != UNLABELED]
    seed_targets = _build_targets(head, seeds, sample.seed_types[sample.seed_types != UNLABELED])
    is_held_out = np.arange(len(seeds)) % HELD_OUT_INTERVAL == 0
    self_labels = np.full(len(unlabeled), UNLABELED)

    def measure_head(number: int, candidate: RelationHead, threshold: float, seed_loss: float) -> AdaptationStep:
        edge_rate = (candidate.predict_types(unlabeled)[1] > options.threshold).sum() / max(len(unlabeled), 1)
        score = reference.score_head(candidate, options.threshold)
        labeled_count = int((self_labels != UNLABELED).sum())
        return AdaptationStep(number, candidate, threshold, labeled_count, float(edge_rate), seed_loss, score)

    if len(seeds) < MIN_SEEDS or not len(unlabeled):
        yield measure_head(0, head, np.nan, np.nan)
        return

    # Connectives mark the senses at other rates than they occur without one, so the seeds have biases of their own.
    training_seeds, training_targets = seeds[~is_held_out], seed_targets[~is_held_out]
    constant = np.ones((len(training_seeds), 1))
    seed_biases = fit_correction(constant, head.compute_logits(training_seeds), training_targets, np.ones(1))[0]

    def compute_seed_loss(candidate: RelationHead) -> float:
        log_probabilities = log_softmax(candidate.compute_logits(seeds[is_held_out]) + seed_biases, axis=1)
        return float(-(log_probabilities * seed_targets[is_held_out]).sum(axis=1).mean())

    yield measure_head(0, head, np.nan, compute_seed_loss(head))
    inputs = np.vstack([training_seeds, unlabeled])
    means, deviations = unlabeled.mean(axis=0), np.vstack([inputs, reference.inputs]).std(axis=0) + 1e-6
    features, penalties = (inputs - means) / deviations, np.full(inputs.shape[1], _PENALTY)
    logits = np.vstack([head.compute_logits(training_seeds) + seed_biases, head.compute_logits(unlabeled)])
    targets = softmax(head.compute_logits(unlabeled), axis=1)
    for number in range(1, options.iterations + 1):
        weights = (
            fit_correction(features, logits, np.vstack([training_targets, targets]), penalties) / deviations[:, None]
        )
        candidate = replace(head, weights=head.weights + weights, biases=head.biases - means @ weights)
        candidate = reference.match_edge_count(candidate, head, options.threshold)
        threshold, (type_indexes, confidences) = (
            options.compute_annealed_threshold(number),
            candidate.predict_types(unlabeled),
        )
        rows = (confidences > threshold) & (self_labels == UNLABELED)
        self_labels[rows] = type_indexes[rows]
        targets[rows] += _SELF_LABEL_WEIGHT * (_build_targets(head, unlabeled[rows], self_labels[rows]) - targets[rows])
        yield measure_head(number, candidate, threshold, compute_seed_loss(candidate))


def find_regression(step: AdaptationStep, pretrained: AdaptationStep) -> str | None:
    """Return the first measure by which `step` is worse than the `pretrained` one, or None if there is none."""
    score, baseline = step.score, pretrained.score
    correct_count, baseline_count = score.correct_counts.sum(), baseline.correct_counts.sum()
    regressions = {
        "higher seed loss": step.seed_loss > pretrained.seed_loss,
        "fewer correct edges": correct_count < baseline_count,
        "lower precision": correct_count * baseline.edge_counts.sum() < baseline_count * score.edge_counts.sum(),
        "higher reference loss": score.loss > baseline.loss,
        "more shuffled edges": score.shuffled_rate > baseline.shuffled_rate,
    }
    return next((name for name, is_worse in regressions.items() if is_worse), None)


def select_step(steps: Sequence[AdaptationStep]) -> AdaptationStep:
    """Return the last of `steps` that is by no measure worse than the first, which is the pretrained head."""
    return next(step for step in reversed(steps) if not find_regression(step, steps[0]))


def _build_targets(head: RelationHead, inputs: np.ndarray, type_indexes: np.ndarray) -> np.ndarray:
    """Return the distribution of `head` for each row of `inputs` over the senses of its type in `type_indexes`."""
    return softmax(np.where(TYPE_MEMBERSHIP.T[type_indexes], head.compute_logits(inputs), -np.inf), axis=1)
