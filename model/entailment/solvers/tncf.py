"""The variants of TNCF. Its local optimum depends on the initial forest and on the order of the moves."""

from collections.abc import Callable

import numpy as np

from .forest import Forest
from .high_to_low import run_high_to_low
from .reattach import alternate_sweeps, run_tree_node_and_component_fix
from .reduced_forest import build_reduced_forest
from .weights import MIN_RELATIVE_GAIN, EdgeWeights

MAX_RESTART_COMPONENT_NODES = 200  # in a larger component, the gains and losses of a restart cancel out
MAX_RESTARTS = 7
MAX_RESTART_PAIRS = 1_000_000  # summed over all restarts, which bounds their time to a few seconds


def run_tncf(weights: EdgeWeights, variant: str, progress: Callable[[str], None]) -> Forest:
    """Return the forest that the TNCF `variant` finds for `weights`, reporting each sweep to `progress`."""
    if variant == "cattan":
        return alternate_sweeps(weights, build_reduced_forest(weights), np.arange(weights.node_count), progress)
    forest = run_tree_node_and_component_fix(weights, run_high_to_low(weights, progress, limit_work=True), progress)
    return forest if variant == "berant" else _improve_by_restarts(weights, forest, progress)


def _improve_by_restarts(weights: EdgeWeights, forest: Forest, progress: Callable[[str], None]) -> Forest:
    """Solve the small components again from other initial forests, and keep the best result for each."""
    component, edges = weights.component_ids, forest.list_edges()
    is_restarted = weights.find_unsolved_components(edges) & (
        np.bincount(component, minlength=weights.node_count) <= MAX_RESTART_COMPONENT_NODES
    )
    subproblem = weights.select(is_restarted[weights.get_components(weights.keys)])
    if not len(subproblem.keys):
        return forest
    nodes = np.flatnonzero(is_restarted[component])
    best = weights.compute_objectives(edges)
    rng = np.random.default_rng(0)
    for restart in range(min(MAX_RESTARTS, MAX_RESTART_PAIRS // len(subproblem.keys))):
        initial = Forest.create_edgeless(weights.node_count) if restart else build_reduced_forest(subproblem)
        order = rng.permutation(nodes) if restart else nodes
        candidate = alternate_sweeps(subproblem, initial, order, progress)
        objectives = weights.compute_objectives(candidate.list_edges())
        is_better = objectives > best * (1 + MIN_RELATIVE_GAIN)
        forest, best = forest.replace_trees(candidate, is_better[component]), np.where(is_better, objectives, best)
    return forest
