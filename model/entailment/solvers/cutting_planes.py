"""Exact-graph, Exact-forest and LP-relax by cutting planes: solve, add the violated constraints, and repeat."""

import time
from collections.abc import Callable, Iterator
from enum import Enum, auto

import highspy
import numpy as np

from .violations import FOREST, TOLERANCE, TRANSITIVITY, find_violations
from .weights import EdgeWeights, FloatArray, IntArray, group_by_label, locate_keys

OPTIMALITY_GAP = 1e-7  # a graph within this distance of the bound, in units of a typical weight, is optimal


class SolveStatus(Enum):
    """How the search in one component ended."""

    PROVED = auto()
    ROUNDED = auto()
    UNFINISHED = auto()


def solve_cutting_planes(
    weights: EdgeWeights, initial_edges: IntArray, algorithm: str, deadline: float, progress: Callable[[str], None]
) -> tuple[IntArray, bool, bool]:
    """Run `algorithm` on `weights` until the monotonic time `deadline`, reporting each round to `progress`.

    Return (edges, proved optimal, timed out). `initial_edges` is a valid graph, which is kept in each component where
    it meets the bound or time runs out.
    """
    unsolved = weights.find_unsolved_components(initial_edges)
    replaced = np.zeros(weights.node_count, bool)
    solutions, statuses = [], set()
    for component, members, subproblem, incumbent in _split_components(
        weights, initial_edges, np.flatnonzero(unsolved)
    ):
        edges, status = _solve_component(subproblem, incumbent, algorithm, deadline, progress)
        solutions.append(
            members[edges // subproblem.node_count] * weights.node_count + members[edges % subproblem.node_count]
        )
        replaced[component] = True
        statuses.add(status)
        if status is SolveStatus.UNFINISHED:
            break
    edges = np.sort(np.concatenate([initial_edges[~replaced[weights.get_components(initial_edges)]], *solutions]))
    return edges, statuses <= {SolveStatus.PROVED}, SolveStatus.UNFINISHED in statuses


def _split_components(
    weights: EdgeWeights, initial_edges: IntArray, components: IntArray
) -> Iterator[tuple[int, IntArray, EdgeWeights, IntArray]]:
    """Yield (id, nodes, weights, edges) of each of `components`, smallest first, with its nodes renumbered from 0."""
    nodes, pairs, edges = (
        group_by_label(labels, weights.node_count)
        for labels in (
            weights.component_ids,
            weights.get_components(weights.keys),
            weights.get_components(initial_edges),
        )
    )
    for component in components[np.argsort(np.diff(nodes[0])[components], kind="stable")].tolist():
        members, listed, present = (
            indexes[starts[component] : starts[component + 1]] for starts, indexes in (nodes, pairs, edges)
        )
        keys, incumbent = (
            np.array([len(members), 1]) @ np.searchsorted(members, np.divmod(keys, weights.node_count))
            for keys in (weights.keys[listed], initial_edges[present])
        )
        yield component, members, EdgeWeights(len(members), keys, weights.values[listed], weights.default), incumbent


def _solve_component(
    weights: EdgeWeights, incumbent: IntArray, algorithm: str, deadline: float, progress: Callable[[str], None]
) -> tuple[IntArray, SolveStatus]:
    """Solve the LP relaxation first. It restarts from its last basis, so it finds most constraints cheaply."""
    program = _LinearProgram(weights, require_forest=algorithm == "exact-forest")
    while (remaining_seconds := deadline - time.monotonic()) > 0:
        finished = program.run(remaining_seconds, incumbent)
        if finished and program.get_bound() <= program.compute_objective(incumbent) + OPTIMALITY_GAP:
            return incumbent, SolveStatus.PROVED
        values = program.get_solution()
        if values is None:
            break
        edges = np.sort(program.keys[values > 0.5 + TOLERANCE])
        cut_count = program.add_violated_constraints(values)
        progress(f"component of {weights.node_count:,} nodes: added {cut_count:,} constraints")
        if cut_count:
            continue
        if np.abs(values - values.round()).max() <= TOLERANCE:
            if finished:
                return edges, SolveStatus.PROVED
            return max(incumbent, edges, key=program.compute_objective), SolveStatus.UNFINISHED
        if algorithm == "lp-relax":
            return edges, SolveStatus.ROUNDED
        program.is_integer = True
    return incumbent, SolveStatus.UNFINISHED


class _LinearProgram:
    """A HiGHS model. A pair gets a variable only if it has a positive weight or is in a constraint; the rest are 0."""

    def __init__(self, weights: EdgeWeights, require_forest: bool) -> None:
        self.weights, self.require_forest = weights, require_forest
        self.is_integer = False  # whether the variables must be 0 or 1
        self.keys = np.empty(0, np.int64)
        positive = weights.values[weights.values > 0]
        # HiGHS's tolerances are absolute and suit costs of about 1 or more. The median ignores prior constraints.
        self.cost_scale = min(float(np.median(positive)), 1.0)
        self.min_weight = -2 * positive.sum()  # a loss that no graph can offset
        self.highs = highspy.Highs()
        for option, value in {
            "output_flag": False,
            "threads": 1,
            "mip_rel_gap": 0.0,
            "mip_abs_gap": OPTIMALITY_GAP,
        }.items():
            self.highs.setOptionValue(option, value)
        self.highs.HandleKeyboardInterrupt = True
        self.highs.changeObjectiveSense(highspy.ObjSense.kMaximize)
        self._ensure_columns(weights.get_positive_keys())

    def compute_costs(self, keys: IntArray) -> FloatArray:
        """Return the scaled objective coefficient of each of `keys`."""
        return np.maximum(self.weights.get_weights(keys), self.min_weight) / self.cost_scale

    def compute_objective(self, edges: IntArray) -> float:
        """Return the scaled objective value of `edges`."""
        return float(self.compute_costs(edges).sum())

    def run(self, timeout_seconds: float, incumbent: IntArray) -> bool:
        """Return True if the optimum under the current constraints is reached within `timeout_seconds`."""
        if self.is_integer:
            columns = np.arange(len(self.keys), dtype=np.int32)
            self.highs.changeColsIntegrality(len(columns), columns, np.ones(len(columns), np.uint8))
            self.highs.setSolution(len(columns), columns, locate_keys(self.keys, incumbent)[1].astype(np.float64))
        # The simplex solver counts the time of earlier runs against its limit; branch and bound does not.
        self.highs.setOptionValue("time_limit", timeout_seconds + (0 if self.is_integer else self.highs.getRunTime()))
        self.highs.run()
        return self.highs.getModelStatus() == highspy.HighsModelStatus.kOptimal

    def get_bound(self) -> float:
        """Return the optimum under the current constraints, an upper bound for any valid graph."""
        return self.highs.getInfo().objective_function_value

    def get_solution(self) -> FloatArray | None:
        """Return the variable values, or None if the LP was interrupted."""
        solution = self.highs.getSolution()
        if self.is_integer and solution.value_valid:
            return np.round(solution.col_value)
        optimal = self.highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
        return np.array(solution.col_value) if optimal else None

    def add_violated_constraints(self, values: FloatArray) -> int:
        """Add the constraints that `values` violate, and return their number."""
        templates = [TRANSITIVITY, FOREST] if self.require_forest else [TRANSITIVITY]
        violated = [
            find_violations(self.weights.node_count, self.keys, values, coefficients is FOREST)
            for coefficients in templates
        ]
        for coefficients, pairs in zip(templates, violated, strict=True):
            row_count = len(pairs)
            starts = np.arange(row_count, dtype=np.int32) * len(coefficients)
            entries = self._ensure_columns(pairs.ravel()), np.tile(coefficients, row_count)
            self.highs.addRows(row_count, np.full(row_count, -np.inf), np.ones(row_count), pairs.size, starts, *entries)
        return sum(map(len, violated))

    def _ensure_columns(self, keys: IntArray) -> np.ndarray:
        """Return the column of each of `keys`, adding the missing variables."""
        new_keys = np.setdiff1d(keys, self.keys)
        columns = np.arange(len(self.keys), len(self.keys) + len(new_keys), dtype=np.int32)
        self.highs.addVars(len(new_keys), np.zeros(len(new_keys)), np.ones(len(new_keys)))
        self.highs.changeColsCost(len(new_keys), columns, self.compute_costs(new_keys))
        self.keys = np.concatenate([self.keys, new_keys])
        order = np.argsort(self.keys, kind="stable")
        return order[np.searchsorted(self.keys, keys, sorter=order)].astype(np.int32)
