import numpy as np

from asergraph.core.relation import RelationType
from asergraph.model.generalization.plausibility import PlausibilityModel

CLUSTER_COUNT, CLUSTER_SIZE = 4, 300


def test_model_predicts_the_target_cluster_of_dissimilar_vectors():
    rng = np.random.default_rng(0)
    centers = np.eye(CLUSTER_COUNT, 16)
    vectors = np.repeat(centers, CLUSTER_SIZE, 0) + rng.normal(0, 0.1, (CLUSTER_COUNT * CLUSTER_SIZE, 16))
    earlier = np.arange(CLUSTER_COUNT * CLUSTER_SIZE)
    later = np.roll(earlier, -CLUSTER_SIZE)  # each cluster points to the next

    model = PlausibilityModel.fit(vectors.__getitem__, earlier, later)
    assert model.score_tails(centers[1], centers, RelationType.RESULT).argmax() == 2
    assert model.score_tails(centers[1], centers, RelationType.REASON).argmax() == 0
    shuffled = PlausibilityModel.fit(vectors.__getitem__, earlier, rng.permutation(later))
    assert abs(shuffled.cross_covariance).max() < abs(model.cross_covariance).max() / 5


def test_scores_are_zero_without_edges():
    empty, vectors = np.zeros(0, int), np.eye(3)
    model = PlausibilityModel.fit(vectors.__getitem__, empty, empty)
    assert not model.score_tails(vectors[0], vectors, RelationType.RESULT).any()
