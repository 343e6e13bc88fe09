"""Conversion of local scores and prior constraints to the weights that the solvers maximize."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ....core.errors import InputError
from .solution import Conflict, Solution
from .weights import EdgeWeights, IntArray, locate_keys

# Ordinary weights are lost to rounding next to one this large, so it is treated as infinite.
INFINITE_WEIGHT = 1e12


@dataclass(frozen=True)
class GraphProblem:
    """A validated instance: local weights, and the keys of the required and forbidden edges."""

    local: EdgeWeights  # of the finite scores alone
    required: IntArray
    forbidden: IntArray

    @classmethod
    def from_scores(
        cls,
        scores: Any,
        lambda_: float,
        default_score: float | None,
        required: ArrayLike,
        forbidden: ArrayLike,
        names: Sequence[str] | None,
    ) -> Self:
        """Build a problem from the arguments of `solve`, which documents them. Raises InputError if one is invalid."""
        if not math.isfinite(lambda_):
            raise InputError(f"Lambda must be a finite number, not {lambda_}.")
        listed = _read_score_matrix(scores, names)
        node_count, keys, values = listed.node_count, listed.keys, listed.values - lambda_
        default = -1.0 if default_score is None else default_score - lambda_
        if math.isnan(default):
            raise InputError("The default score must be a number, not nan.")
        if default > 0 and len(keys) < node_count * (node_count - 1):
            raise InputError(
                f"The default score {default_score:g} is above lambda {lambda_:g}, so every unlisted pair would be "
                "a rule. Give a default score no greater than lambda."
            )
        local = EdgeWeights(node_count, keys, values, min(max(default, -INFINITE_WEIGHT), 0.0))
        return cls(
            local.select(np.abs(values) < INFINITE_WEIGHT),
            np.union1d(_encode_pairs(required, node_count), keys[values >= INFINITE_WEIGHT]),
            np.union1d(_encode_pairs(forbidden, node_count), keys[values <= -INFINITE_WEIGHT]),
        )

    def build_weights(self) -> EdgeWeights:
        """Return the weights within each component, where a prior constraint outweighs all local scores together."""
        local, node_count = self.local, self.local.node_count
        if not len(self.required) and not len(self.forbidden):
            return local.restrict_to_components()
        priors = np.union1d(self.required, self.forbidden)
        signs = np.where(locate_keys(priors, self.forbidden)[1], -1.0, 1.0)
        unconstrained = local.select(~locate_keys(local.keys, priors)[1])
        keys = np.concatenate([unconstrained.keys, priors])
        order = np.argsort(keys, kind="stable")
        weights = EdgeWeights(
            node_count, keys[order], np.concatenate([unconstrained.values, signs])[order], local.default
        )
        weights = weights.restrict_to_components()

        # Satisfying the required edges may cost every positive weight, and force every edge among their nodes.
        is_prior = locate_keys(weights.keys, priors)[1]
        group = EdgeWeights(node_count, self.required, np.ones(len(self.required)), 0.0).component_ids
        forced = group[weights.keys // node_count] == group[weights.keys % node_count]
        counted = ~is_prior & ((weights.values > 0) | forced)
        component = weights.get_components(weights.keys)
        prior_weights = 1 + np.bincount(component[counted], np.abs(weights.values[counted]), minlength=node_count)
        prior_weights = prior_weights - local.default * np.bincount(
            weights.component_ids, np.bincount(group)[group] - 1, minlength=node_count
        )
        return EdgeWeights(
            node_count, weights.keys, weights.values * np.where(is_prior, prior_weights[component], 1), local.default
        )

    def build_solution(self, edges: IntArray, proved: bool, timed_out: bool) -> Solution:
        """Return the solution for `edges`, with the flags `proved` and `timed_out` and the violated constraints."""
        missing = self.required[~locate_keys(self.required, edges)[1]]
        present = self.forbidden[locate_keys(self.forbidden, edges)[1]]
        conflicts = [
            Conflict(key // self.local.node_count, key % self.local.node_count, required)
            for keys, required in ((missing, True), (present, False))
            for key in keys.tolist()
        ]
        pairs = np.column_stack(np.divmod(edges, self.local.node_count))
        return Solution(pairs, self.local.get_weights(edges), proved, timed_out, conflicts)


def _read_score_matrix(scores: Any, names: Sequence[str] | None) -> EdgeWeights:
    """Return the off-diagonal entries of `scores`, sorted and deduplicated. `names` label the nodes in errors."""
    node_count = scores.shape[0]
    if scores.shape != (node_count, node_count):
        raise InputError(f"Scores must be a square sparse array, not one of shape {scores.shape}.")
    scores = scores.tocoo()
    distinct = scores.row != scores.col
    keys = scores.row[distinct].astype(np.int64) * node_count + scores.col[distinct]
    order = np.argsort(keys)
    keys, values = keys[order], scores.data[distinct][order].astype(np.float64)

    def format_pair(index: int) -> str:
        return " -> ".join(repr(names[node]) if names else str(node) for node in divmod(int(keys[index]), node_count))

    for index in np.flatnonzero(np.isnan(values))[:1]:
        raise InputError(f"The score of {format_pair(index)} is not a number. Give it one, or leave the pair out.")
    is_first = np.diff(keys, prepend=-1) != 0
    for index in np.flatnonzero(~is_first & (values != np.roll(values, 1)))[:1]:
        low, high = sorted(values[index - 1 : index + 1].tolist())
        raise InputError(
            f"The pair {format_pair(index)} is listed with two scores, {low} and {high}. Keep one of them."
        )
    return EdgeWeights(node_count, keys[is_first], values[is_first], 0.0)


def _encode_pairs(pairs: ArrayLike, node_count: int) -> IntArray:
    array = np.asarray(pairs, np.int64).reshape(-1, 2)
    if ((array < 0) | (array >= node_count)).any():
        raise InputError(f"A prior constraint names a node outside 0 to {node_count - 1}.")
    premises, hypotheses = array[array[:, 0] != array[:, 1]].T
    return premises * node_count + hypotheses
