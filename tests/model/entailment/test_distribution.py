"""The sparse implementation of the distributional features, against a dictionary-based reference."""

import math
from collections import Counter
from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from asergraph.model.entailment.distributional_features import DISTRIBUTIONAL_FEATURES, DistributionalFeaturizer
from asergraph.model.entailment.predicate import Predicate

PREDICATES = [Predicate(phrase) for phrase in ("look", "look at", "see")]
NODES = [node for item in [*PREDICATES, Predicate("unseen")] for node in (item, item.swap_arguments())]
ARGUMENTS = st.sampled_from("abcd")


def compute_reference_similarities(counts, u, v):
    rows, columns = Counter(), Counter()
    for (row, feature), count in counts.items():
        rows[row] += count
        columns[feature] += count
    pmi = {key: math.log(count * counts.total() / (rows[key[0]] * columns[key[1]])) for key, count in counts.items()}
    first, second = (
        {feature: value for (row, feature), value in pmi.items() if row == item and value > 0} for item in (u, v)
    )
    shared = first.keys() & second.keys()
    if not shared:
        return np.zeros(3)
    lin = sum(first[feature] + second[feature] for feature in shared) / (sum(first.values()) + sum(second.values()))
    cover = sum(first[feature] for feature in shared) / sum(first.values())
    return np.array([lin, cover, math.sqrt(lin * cover)])


def to_unary(node):
    return Predicate("look") if node == Predicate("look at") else node


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.dictionaries(st.tuples(st.sampled_from(PREDICATES), ARGUMENTS, ARGUMENTS), st.integers(1, 5)))
def test_scores_follow_their_definitions(tuples):
    by_pair, by_slot, by_unary = Counter(), Counter(), Counter()
    for (predicate, subject, object_), count in tuples.items():
        for node, x, y in ((predicate, subject, object_), (predicate.swap_arguments(), object_, subject)):
            by_pair[node, (x, y)] += count
            by_slot[node, x] += count
            by_unary[to_unary(node), x] += count
    pairs = list(product(NODES, NODES))
    for (u, v), actual in zip(pairs, DistributionalFeaturizer(tuples).compute_features(pairs), strict=True):
        slots = compute_reference_similarities(by_slot, u, v) * compute_reference_similarities(
            by_slot, u.swap_arguments(), v.swap_arguments()
        )
        unaries = compute_reference_similarities(by_unary, to_unary(u), to_unary(v))
        unaries *= compute_reference_similarities(by_unary, to_unary(u.swap_arguments()), to_unary(v.swap_arguments()))
        np.testing.assert_allclose(
            actual[:9], [*compute_reference_similarities(by_pair, u, v), *slots**0.5, *unaries**0.5], atol=1e-9
        )


def test_relevance_counts_the_argument_pairs_of_one_pair_of_types():
    sip, drink, spill = (Predicate(verb, types=("person", "food")) for verb in ("sip", "drink", "spill"))
    objects_by_predicate = {
        sip: "ab",
        drink: "abc",
        spill: "defghijkl",
        Predicate("own", types=("person", "animal")): "mno",
    }
    tuples = {
        (predicate, "she", object_): 1 for predicate, objects in objects_by_predicate.items() for object_ in objects
    }
    forward, unrelated = (
        dict(zip(DISTRIBUTIONAL_FEATURES, row, strict=True))
        for row in DistributionalFeaturizer(tuples).compute_features([(sip, drink), (sip, spill)])
    )
    assert forward["sr_relevance"] == 1 / (3 / 12)
    assert math.isclose(forward["sr_significance"], 2 * 2 * math.log(4))
    assert unrelated["sr_relevance"] == unrelated["sr_significance"] == 0
