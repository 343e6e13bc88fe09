"""Separation: finding the constraints that a fractional or integer solution violates."""

import numpy as np

from .compiled import compile_kernel
from .weights import FloatArray, IntArray

TOLERANCE = 1e-6
MAX_CUTS_PER_ROUND = 100_000

# The coefficients of a constraint's pairs. Their weighted sum is at most 1.
TRANSITIVITY = (1.0, 1.0, -1.0)  # i -> j, j -> k, i -> k
FOREST = (1.0, 1.0, -1.0, -1.0)  # i -> j, i -> k, j -> k, k -> j


def find_violations(node_count: int, keys: IntArray, values: FloatArray, check_forest: bool) -> IntArray:
    """Return one row of edge keys per violated constraint: FOREST if `check_forest`, otherwise TRANSITIVITY.

    `values` are the variable values of the edges `keys`, in a graph of `node_count` nodes.
    """
    order = np.argsort(keys)
    order = order[values[order] > TOLERANCE]
    keys, values = keys[order], values[order]
    starts = np.searchsorted(keys, np.arange(node_count + 1) * node_count)
    neighbors = keys % node_count
    triples = np.empty((MAX_CUTS_PER_ROUND, 3), np.int64)
    if not check_forest:
        i, j, k = triples[: _find_transitivity_violations(starts, neighbors, values, np.zeros(node_count), triples)].T
        return np.column_stack([i * node_count + j, j * node_count + k, i * node_count + k])
    by_column = np.argsort(neighbors, kind="stable")
    columns = (
        np.searchsorted(neighbors[by_column], np.arange(node_count + 1)),
        keys[by_column] // node_count,
        values[by_column],
    )
    i, j, k = triples[: _find_forest_violations(starts, neighbors, values, *columns, np.zeros(node_count), triples)].T
    return np.column_stack([i * node_count + j, i * node_count + k, j * node_count + k, k * node_count + j])


@compile_kernel
def _find_transitivity_violations(
    starts: IntArray, neighbors: IntArray, values: FloatArray, direct: FloatArray, triples: IntArray
) -> int:
    count = 0
    for i in range(len(direct)):
        for first in range(starts[i], starts[i + 1]):
            direct[neighbors[first]] = values[first]
        for first in range(starts[i], starts[i + 1]):
            j = neighbors[first]
            for second in range(starts[j], starts[j + 1]):
                k = neighbors[second]
                if k != i and values[first] + values[second] - direct[k] > 1 + TOLERANCE:
                    count = _append_triple(triples, count, i, j, k)
        for first in range(starts[i], starts[i + 1]):
            direct[neighbors[first]] = 0.0
        if count == len(triples):
            break
    return count


@compile_kernel
def _find_forest_violations(
    starts: IntArray,
    neighbors: IntArray,
    values: FloatArray,
    in_starts: IntArray,
    in_neighbors: IntArray,
    in_values: FloatArray,
    linked: FloatArray,
    triples: IntArray,
) -> int:
    count = 0
    for j in range(len(linked)):
        for entry in range(starts[j], starts[j + 1]):
            linked[neighbors[entry]] = values[entry]
        for entry in range(in_starts[j], in_starts[j + 1]):
            linked[in_neighbors[entry]] += in_values[entry]
        for first in range(in_starts[j], in_starts[j + 1]):
            i = in_neighbors[first]
            for second in range(starts[i], starts[i + 1]):
                k = neighbors[second]
                if k >= j:
                    break
                if in_values[first] + values[second] - linked[k] > 1 + TOLERANCE:
                    count = _append_triple(triples, count, i, j, k)
        for entry in range(starts[j], starts[j + 1]):
            linked[neighbors[entry]] = 0.0
        for entry in range(in_starts[j], in_starts[j + 1]):
            linked[in_neighbors[entry]] = 0.0
        if count == len(triples):
            break
    return count


@compile_kernel
def _append_triple(triples: IntArray, count: int, i: int, j: int, k: int) -> int:
    if count == len(triples):
        return count
    triples[count, 0], triples[count, 1], triples[count, 2] = i, j, k
    return count + 1
