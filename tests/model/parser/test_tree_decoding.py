import numpy as np

from asergraph.core.conllu import find_tree_error
from asergraph.model.parser.tree_decoding import decode_tree, find_invalid_trees


def check_heads(heads):
    return find_tree_error([-1 if head == word else int(head) for word, head in enumerate(heads)])


def test_random_scores_decode_to_a_tree_and_invalid_trees_are_detected():
    rng = np.random.default_rng(0)
    valid_count = 0
    for size in rng.integers(1, 12, 500):
        scores = rng.normal(size=(size, size))
        greedy, tree = scores.argmax(1), decode_tree(scores)
        assert check_heads(tree) is None
        both = np.concatenate([tree, greedy + size])
        assert find_invalid_trees(both, np.array([0, size])).tolist() == ([1] if check_heads(greedy) else [])
        valid_count += check_heads(greedy) is None
    assert 50 < valid_count < 450


def test_cycle_is_broken_at_the_lowest_cost():
    scores = np.log([[0.9, 0.05, 0.05], [0.1, 0.01, 0.89], [0.4, 0.59, 0.01]])
    assert decode_tree(scores).tolist() == [0, 2, 0]
