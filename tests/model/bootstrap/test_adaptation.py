"""The self-training loop and its guard, on synthetic inputs of which one column reveals the sense."""

import numpy as np
import pytest

from asergraph.core.relation import RelationType
from asergraph.model.bootstrap.adaptation import UNLABELED, AdaptationSet, adapt_head, find_regression, select_step
from asergraph.model.bootstrap.head import PREDICTED_TYPES, RelationHead, build_calibration_terms
from asergraph.model.bootstrap.options import LoopOptions
from asergraph.model.bootstrap.pair_encoder import ADJACENCY_COLUMN
from asergraph.model.bootstrap.pair_inputs import SPEECH_COLUMN
from asergraph.model.bootstrap.reference_set import ReferenceSet
from asergraph.model.bootstrap.report import describe_selection
from asergraph.model.bootstrap.senses import Sense

INPUT_WIDTH = SPEECH_COLUMN + 2
REASON, RESULT = map(PREDICTED_TYPES.index, (RelationType.REASON, RelationType.RESULT))


def generate_pairs(count, seed):
    """Return inputs and which of them are Reason, not Result. The head ignores the last, most informative column."""
    rng = np.random.default_rng(seed)
    is_reason, inputs = rng.random(count) < 0.5, np.zeros((count, INPUT_WIDTH))
    signs = np.where(is_reason, 1, -1)
    inputs[:, Sense.REASON], inputs[:, Sense.RESULT] = 5 + rng.normal(0.2 * signs, 0.5), 5
    inputs[:, ADJACENCY_COLUMN] = 5
    inputs[:, -1] = rng.normal(signs, 0.3)
    return inputs, is_reason


def run_loop(seed_count, reason_label, result_label):
    inputs, is_reason = generate_pairs(400, seed=0)
    logits = inputs[:, : len(Sense)]
    calibration = np.eye(build_calibration_terms(inputs, logits)[1].shape[1])[1]  # the confidence is the probability
    head = RelationHead(np.eye(INPUT_WIDTH, len(Sense)), np.zeros(len(Sense)), calibration)
    is_shuffled = np.arange(400) == 0
    senses = np.eye(len(Sense), dtype=bool)[np.where(is_reason, Sense.REASON, Sense.RESULT)]
    inputs[is_shuffled, Sense.NONE] = 20
    reference = ReferenceSet(inputs, senses, is_shuffled, np.zeros(senses.shape))

    inputs, is_reason = generate_pairs(seed_count + 500, seed=1)
    seed_types = np.where(is_reason, reason_label, result_label)
    seed_types[seed_count:] = UNLABELED
    return list(
        adapt_head(head, AdaptationSet(inputs, seed_types), reference, LoopOptions(iterations=3, threshold=0.5))
    )


def test_informative_seeds_improve_the_head():
    steps = run_loop(1000, REASON, RESULT)
    assert select_step(steps) is steps[-1]
    assert steps[-1].score.correct_counts.sum() > 1.2 * steps[0].score.correct_counts.sum()
    assert 0 < steps[1].self_labeled_count <= steps[3].self_labeled_count
    assert steps[1].threshold < steps[2].threshold < steps[3].threshold


def test_misleading_seeds_leave_the_head_unchanged():
    steps = run_loop(1000, RESULT, REASON)
    assert steps[-1].seed_loss < steps[0].seed_loss  # the seeds alone would not reveal the damage
    assert find_regression(steps[-1], steps[0]) == "fewer correct edges"
    assert select_step(steps) is steps[0]
    assert "every iteration was worse" in describe_selection(steps)


@pytest.mark.parametrize("seed_count", [0, 99])
def test_too_few_seeds_give_only_the_pretrained_head(seed_count):
    steps = run_loop(seed_count, REASON, RESULT)
    assert [select_step(steps).number, len(steps)] == [0, 1]
