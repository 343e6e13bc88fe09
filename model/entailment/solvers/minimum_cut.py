"""The maximum-weight closure of a bipartite graph, by one minimum cut (Dinic's algorithm)."""

import numpy as np

from .compiled import compile_kernel
from .weights import BoolArray, FloatArray, IntArray


def find_maximum_closure(values: FloatArray, tails: IntArray, heads: IntArray) -> BoolArray:
    """Return the mask of the vertex set of maximum total `values` that has `heads[i]` whenever it has `tails[i]`.

    Every arc must lead from a vertex of positive value to one of negative value.
    """
    # Arc a has infinite capacity, and arc a + len(tails) is its residual arc.
    ends = np.concatenate([tails, heads])
    arcs = np.argsort(ends, kind="stable")
    starts = np.searchsorted(ends[arcs], np.arange(len(values) + 1))
    capacity = np.repeat([np.inf, 0.0], len(tails))
    level, cursor, queue = np.empty((3, len(values)), np.int64)
    _push_maximum_flow(values.copy(), starts, arcs, np.concatenate([heads, tails]), capacity, level, cursor, queue)
    return level >= 0


@compile_kernel
def _push_maximum_flow(
    supply: FloatArray,
    starts: IntArray,
    arcs: IntArray,
    heads: IntArray,
    capacity: FloatArray,
    level: IntArray,
    cursor: IntArray,
    queue: IntArray,
) -> None:
    """Route positive `supply` to negative `supply`.

    Afterward `level` is -1 for vertices that no remaining supply reaches.
    """
    arc_count = len(arcs) // 2
    while True:
        head, tail, reached = 0, 0, False
        for vertex in range(len(supply)):
            level[vertex], cursor[vertex] = -1, starts[vertex]
            if supply[vertex] > 0:
                level[vertex], queue[tail] = 0, vertex
                tail += 1
        while head < tail:
            vertex = queue[head]
            head += 1
            reached |= supply[vertex] < 0
            for position in range(starts[vertex], starts[vertex + 1]):
                arc = arcs[position]
                if capacity[arc] > 0 and level[heads[arc]] < 0:
                    level[heads[arc]], queue[tail] = level[vertex] + 1, heads[arc]
                    tail += 1
        if not reached:
            return

        path = queue  # vertices, each left by the arc at its cursor
        for source in range(len(supply)):
            depth, path[0] = 0, source
            while depth >= 0 and supply[source] > 0:
                vertex = path[depth]
                if supply[vertex] < 0:
                    amount = min(supply[source], -supply[vertex])
                    for step in range(depth):
                        amount = min(amount, capacity[arcs[cursor[path[step]]]])
                    for step in range(depth):
                        arc = arcs[cursor[path[step]]]
                        capacity[arc] -= amount
                        capacity[arc + arc_count if arc < arc_count else arc - arc_count] += amount
                    supply[source] -= amount
                    supply[vertex] += amount
                    depth = 0
                elif cursor[vertex] == starts[vertex + 1]:
                    level[vertex] = -1
                    depth -= 1
                elif capacity[arcs[cursor[vertex]]] > 0 and level[heads[arcs[cursor[vertex]]]] == depth + 1:
                    depth += 1
                    path[depth] = heads[arcs[cursor[vertex]]]
                else:
                    cursor[vertex] += 1
