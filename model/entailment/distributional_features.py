"""Distributional similarity: the extent to which two predicates occur with the same arguments."""

from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array
from scipy.special import rel_entr

from .phrases import split_preposition
from .predicate import Predicate, PredicatePair

# The count of each (predicate, subject, object). Predicates are canonical and unreversed.
TupleCounts = Mapping[tuple[Predicate, str, str], float]

DISTRIBUTIONAL_FEATURES = (
    *("lin_pair", "cover_pair", "binc_pair"),
    *("dirt", "cover_slot", "binc_slot"),
    *("lin_unary", "cover_unary", "binc_unary"),
    *("sr_relevance", "sr_significance"),
)

_CHUNK_CELLS = 4_000_000
_MAX_PREDICATES_PER_ARGUMENT_PAIR = 40  # a more common argument pair, such as (he, it), is uninformative


class DistributionalFeaturizer:
    """Sparse PMI vectors of the predicates in `tuples`.

    Row 2i is predicate i, and row 2i + 1 its reversal. The last two rows represent unseen predicates.
    """

    def __init__(self, tuples: TupleCounts) -> None:
        self._predicate_ids: dict[Predicate, int] = {}
        rows = np.array(
            [2 * self._predicate_ids.setdefault(key[0], len(self._predicate_ids)) for key in tuples], np.int64
        )
        rows, counts = np.r_[rows, rows + 1], np.tile(np.fromiter(tuples.values(), float), 2)
        row_count = 2 * len(self._predicate_ids) + 2
        x = _assign_ids([key[1] for key in tuples] + [key[2] for key in tuples])
        y = np.roll(x, len(tuples))
        argument_pairs = np.unique(x * len(x) + y, return_inverse=True)[1]

        nodes = [node for predicate in self._predicate_ids for node in (predicate, predicate.swap_arguments())]
        self._unary_rows = _assign_ids([*map(_get_unary_key, nodes), None, None])
        self._occurrences = _binarize(_build_count_matrix(rows, argument_pairs, counts, row_count))
        self._pair_pmi = _compute_positive_pmi(_build_count_matrix(rows, argument_pairs, counts, row_count))
        self._slot_pmi = _compute_positive_pmi(
            _build_count_matrix(rows, x, counts, row_count)
        )  # a node's Y slot is its reversal's X slot
        self._unary_pmi = _compute_positive_pmi(_build_count_matrix(self._unary_rows[rows], x, counts, row_count))

        type_ids = _assign_ids([*(node.slot_types for node in nodes), None, None])
        self._argument_pair_counts = _binarize(
            _build_count_matrix(type_ids[rows], argument_pairs, counts, row_count)
        ).sum(axis=1)[type_ids]

    def compute_features(self, pairs: Sequence[PredicatePair]) -> np.ndarray:
        """Return one row per (premise, hypothesis) in `pairs`, and one column per entry of DISTRIBUTIONAL_FEATURES."""
        u, v = (self._get_rows(pair[side] for pair in pairs) for side in (0, 1))
        unary = self._unary_rows
        by_slot = _compute_similarities(self._slot_pmi, u, v) * _compute_similarities(self._slot_pmi, u ^ 1, v ^ 1)
        by_unary = _compute_similarities(self._unary_pmi, unary[u], unary[v])
        by_unary *= _compute_similarities(self._unary_pmi, unary[u ^ 1], unary[v ^ 1])
        return np.hstack(
            [
                _compute_similarities(self._pair_pmi, u, v),
                by_slot**0.5,
                by_unary**0.5,
                self._compute_sherlock_scores(u, v),
            ]
        )

    def compute_overlaps(self, premises: Sequence[Predicate], others: Sequence[Predicate]) -> csr_array:
        """Return the cosine, over informative argument pairs, of each of `premises` with each of `others`."""
        informative = self._pair_pmi @ diags_array(
            (self._occurrences.sum(axis=0) <= _MAX_PREDICATES_PER_ARGUMENT_PAIR).astype(float)
        )
        normalized = csr_array(
            diags_array(_divide_or_zero(1.0, np.sqrt(self._pair_pmi.power(2).sum(axis=1)))) @ informative
        )
        return csr_array(normalized[self._get_rows(premises)] @ normalized[self._get_rows(others)].T)

    def _get_rows(self, predicates: Iterable[Predicate]) -> np.ndarray:
        unseen_id = len(self._predicate_ids)
        return np.array(
            [
                2 * self._predicate_ids.get(predicate.to_unreversed(), unseen_id) + predicate.reversed
                for predicate in predicates
            ],
            np.int64,
        )

    def _compute_sherlock_scores(self, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        """Return the statistical relevance and significance of rows `u` for rows `v` (Schoenmackers et al. 2010)."""
        sizes = self._occurrences.sum(axis=1)
        conditional, marginal = (
            _divide_or_zero(_sum_shared_weights(self._occurrences, u, v)[0], sizes[u]),
            _divide_or_zero(sizes[v], self._argument_pair_counts[v]),
        )
        clipped = marginal.clip(1e-12, 1 - 1e-12)
        significance = 2 * sizes[u] * (rel_entr(conditional, clipped) + rel_entr(1 - conditional, 1 - clipped))
        return np.column_stack(
            [_divide_or_zero(conditional, marginal), np.where(conditional > marginal, significance, 0)]
        )


def _get_unary_key(node: Predicate) -> Hashable:
    """Return the key of the X slot of `node`. It ignores the type of Y and, for a subject, the final preposition."""
    stem = split_preposition(node.phrase)[0]
    return node.phrase if node.reversed or stem == "be" else stem, node.reversed, node.slot_types[0]


def _assign_ids(items: Iterable[Hashable]) -> np.ndarray:
    ids: dict[Hashable, int] = {}
    return np.array([ids.setdefault(item, len(ids)) for item in items], np.int64)


def _build_count_matrix(rows: np.ndarray, columns: np.ndarray, counts: np.ndarray, row_count: int) -> csr_array:
    return csr_array(coo_array((counts, (rows, columns)), shape=(row_count, columns.max(initial=0) + 1)))


def _binarize(counts: csr_array) -> csr_array:
    return csr_array((np.ones(counts.nnz), counts.indices, counts.indptr), shape=counts.shape)


def _compute_positive_pmi(counts: csr_array) -> csr_array:
    cells = counts.tocoo()
    expected = counts.sum(axis=1)[cells.row] * counts.sum(axis=0)[cells.col] / max(counts.sum(), 1e-12)
    cells.data = np.log(cells.data / expected).clip(0)
    cells.eliminate_zeros()
    return csr_array(cells)


def _sum_shared_weights(vectors: csr_array, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """Return, for each pair of rows in `u` and `v`, the total weight of each on the features that they share."""
    lengths = np.diff(vectors.indptr)
    chunk_ids = np.cumsum(lengths[u] + lengths[v]) // _CHUNK_CELLS
    shared = np.zeros((2, len(u)))
    for chunk in np.split(np.arange(len(u)), np.flatnonzero(np.diff(chunk_ids)) + 1):
        first, second = vectors[u[chunk]], vectors[v[chunk]]
        shared[:, chunk] = (first * _binarize(second)).sum(axis=1), (second * _binarize(first)).sum(axis=1)
    return shared


def _compute_similarities(vectors: csr_array, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """Return the Lin, Cover and BInc similarities of rows `u` and `v` of `vectors`."""
    totals = vectors.sum(axis=1)
    shared_u, shared_v = _sum_shared_weights(vectors, u, v)
    lin, cover = _divide_or_zero(shared_u + shared_v, totals[u] + totals[v]), _divide_or_zero(shared_u, totals[u])
    return np.column_stack([lin, cover, np.sqrt(lin * cover)])


def _divide_or_zero(numerator: np.ndarray | float, denominator: np.ndarray) -> np.ndarray:
    return np.divide(numerator, denominator, out=np.zeros(len(denominator)), where=denominator > 0)
