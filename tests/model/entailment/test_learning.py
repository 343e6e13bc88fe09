import sqlite3
from contextlib import closing
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from asergraph.model.entailment.classifier import find_threshold, train_classifier
from asergraph.model.entailment.features import FEATURE_NAMES
from asergraph.model.entailment.global_graph import GlobalGraphLearner
from asergraph.model.entailment.learning import assign_fold_groups
from asergraph.model.entailment.nli_scorer import NliScorer
from asergraph.model.entailment.predicate import Predicate, canonicalize_pair
from asergraph.model.entailment.rules import CONSTRAINT_SCORE, RuleGraph

PREDICATES = [Predicate(verb) for verb in ("gulp", "drink", "consume", "use", "spill")]


def test_the_classifier_recovers_true_log_odds():
    rng = np.random.default_rng(0)
    rows = np.zeros((900, len(FEATURE_NAMES)))
    rows[:, :2] = rng.normal(size=(900, 2))
    log_odds = 2 * rows[:, 0] - rows[:, 1]
    labels = rng.random(900) < expit(log_odds)
    classifier, held_out = train_classifier(rows, labels, range(900), FEATURE_NAMES[:3])
    assert np.abs(classifier.predict_log_odds(rows) - log_odds).mean() < 0.35
    assert np.abs(held_out - log_odds).mean() < 0.45


def test_the_threshold_reaches_the_precision_and_never_splits_a_tie():
    scores = np.repeat([3.0, 2.0, 1.0], 100)
    labels = np.concatenate([np.arange(100) < positive_count for positive_count in (100, 75, 40)])
    assert find_threshold(scores, labels, 0.8) == pytest.approx(2) and find_threshold(scores, labels, 0.8) < 2
    assert find_threshold(scores, labels, 0.87) == pytest.approx(3)  # 0.875 is within a standard error
    assert find_threshold(scores, ~labels, 0.8) is None


def test_a_pair_and_its_converse_share_a_fold():
    a, b, c = PREDICATES[:3]
    assert assign_fold_groups([(a, b), (a, c), (b, a), (a, b.swap_arguments())]) == [0, 1, 0, 0]


def test_an_implied_pair_is_scored_before_it_becomes_a_rule():
    a, b, c = PREDICATES[:3]

    def learn_with_implied_score(implied):
        scores = {(a, b): 5.0, (b, c): 4.0, (a, c): implied}
        graph = GlobalGraphLearner(
            PREDICATES, [(a, b), (b, c)], lambda pairs: np.array([scores.get(pair, -5) for pair in pairs])
        )
        return graph.learn_edges(0)

    assert learn_with_implied_score(-2) == {(a, b): 5, (b, c): 4, (a, c): -2}
    assert learn_with_implied_score(-CONSTRAINT_SCORE) == {(a, b): 5}


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 10**6))
def test_rules_are_transitive_and_keep_negative_priors(seed):
    rng = np.random.default_rng(seed)
    nodes = [*PREDICATES, *(predicate.swap_arguments() for predicate in PREDICATES)]
    pairs = sorted({canonicalize_pair(*pair) for pair in permutations(nodes, 2)})
    scores = {pair: -CONSTRAINT_SCORE if rng.random() < 0.1 else rng.normal(0, 2) for pair in pairs}
    candidates = [pair for pair in pairs if rng.random() < 0.6]
    edges = GlobalGraphLearner(
        PREDICATES, candidates, lambda requested: np.array([scores[pair] for pair in requested])
    ).learn_edges(0)
    assert all(score == scores[pair] > -CONSTRAINT_SCORE for pair, score in edges.items())
    rules = {rule[:2] for rule in RuleGraph(dict.fromkeys(PREDICATES, 1), edges).iter_rules()}
    assert all((a, d) in rules for a, b in rules for c, d in rules if b == c and a != d)


def test_nli_scores_are_cached_without_the_text(tmp_path):
    pairs = [("Ann sips the tea.", "Ann drinks the tea."), ("Ann loves the tea.", "Ann hates the tea.")]
    first = NliScorer(cache_directory=tmp_path).predict_log_odds(pairs)
    assert np.sign(first).tolist() == [[1, -1], [-1, 1]]
    [file] = tmp_path.iterdir()
    assert b"sips" not in file.read_bytes()
    with closing(sqlite3.connect(file)) as cache, cache:
        cache.execute("UPDATE scores SET entails = entails + 100")
    np.testing.assert_allclose(
        NliScorer(cache_directory=tmp_path).predict_log_odds(pairs[::-1]), first[::-1] + [100, 0]
    )
