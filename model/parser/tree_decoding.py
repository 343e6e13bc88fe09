"""Dependency tree decoding from head scores. In this module a root is its own head."""

import numpy as np


def find_invalid_trees(heads: np.ndarray, sentence_starts: np.ndarray) -> np.ndarray:
    """Return the indexes of the sentences that have a cycle or not exactly one root.

    `heads` is the concatenation of all sentences, which begin at the indexes `sentence_starts`.
    """
    is_root = heads == np.arange(len(heads))
    ancestors = heads
    for _ in range(int(np.diff(sentence_starts, append=len(heads)).max()).bit_length()):
        ancestors = ancestors[ancestors]
    root_counts = np.add.reduceat(is_root, sentence_starts, dtype=np.int64)
    return np.flatnonzero((root_counts != 1) | np.logical_or.reduceat(~is_root[ancestors], sentence_starts))


def decode_tree(scores: np.ndarray) -> np.ndarray:
    """Return the heads of a tree for the log probabilities `scores[word, head]`.

    The decoder is greedy: it takes the most probable root, then breaks each cycle at the lowest cost.
    """
    word_count = len(scores)
    root = scores.diagonal().argmax()
    scores = scores.copy()
    np.fill_diagonal(scores, -np.inf)
    heads = scores.argmax(1)
    heads[root] = root
    while True:
        ancestors = heads
        for _ in range(word_count.bit_length()):
            ancestors = ancestors[ancestors]
        # After pointer doubling, each word's ancestor is the root or a node on a cycle.
        cycle = np.unique(ancestors[ancestors != root])
        if not len(cycle):
            return heads
        attached = np.flatnonzero(ancestors == root)
        gains = scores[cycle[:, None], attached] - scores[cycle, heads[cycle], None]
        word, head = divmod(int(gains.argmax()), len(attached))
        heads[cycle[word]] = attached[head]
