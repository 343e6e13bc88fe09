"""The entry point to all eight algorithms. Imports are deferred, so that `--help` loads no numerical library."""

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ....core.errors import InputError
from .solution import Solution

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .weights import EdgeWeights, IntArray

ALGORITHMS = ("no-trans", "exact-graph", "exact-forest", "lp-relax", "gnf", "htl-frg", "tnf", "tncf")
VARIANTS = ("restarts", "berant", "cattan")


def solve(
    scores: Any,
    lambda_: float,
    *,
    default_score: float | None = None,
    algorithm: str = "tncf",
    variant: str = "restarts",
    required: ArrayLike = (),
    forbidden: ArrayLike = (),
    time_limit: float = 600,
    progress: Callable[[str], None] | None = None,
    names: Sequence[str] | None = None,
) -> Solution:
    """Return the graph that maximizes the sum of its edges' scores, minus `lambda_` per edge.

    Args:
        scores: A square SciPy sparse array. Its stored entries, zeros included, score row entailing column.
        lambda_: The cost of an edge. A higher value gives a sparser graph.
        default_score: The score of all other pairs: at most `lambda_`, and `lambda_ - 1` unless given.
        algorithm: One of `ALGORITHMS`.
        variant: The TNCF variant: "berant" (the paper's), "cattan" (Cattan et al. 2023), or "restarts" (the paper's,
            with random restarts on small components).
        required: (premise, hypothesis) pairs that must be edges, in addition to those that score infinity.
        forbidden: Pairs that must not be edges, in addition to those that score minus infinity.
        time_limit: Seconds that GNF, LP-relax and the exact solvers may spend improving on TNCF's graph.
        progress: Called with a message for each sweep or round.
        names: The nodes' names, for error messages.

    Raises:
        InputError: An argument is invalid, or the graph exceeds a size limit.
    """
    from .problem import GraphProblem

    if algorithm not in ALGORITHMS:
        raise InputError(f"There is no algorithm {algorithm!r}. Choose one of {', '.join(ALGORITHMS)}.")
    if variant not in VARIANTS:
        raise InputError(f"There is no variant {variant!r}. Choose one of {', '.join(VARIANTS)}.")
    if not time_limit >= 0:
        raise InputError(f"The time limit must be zero or more seconds, not {time_limit}.")
    problem = GraphProblem.from_scores(scores, lambda_, default_score, required, forbidden, names)
    return problem.build_solution(
        *_run_algorithm(algorithm, variant, problem.build_weights(), time_limit, progress or (lambda _: None))
    )


def _run_algorithm(
    algorithm: str, variant: str, weights: EdgeWeights, time_limit: float, progress: Callable[[str], None]
) -> tuple[IntArray, bool, bool]:
    """Return (edges, proved optimal, timed out). Each algorithm starts from the result of a cheaper one."""
    is_exact = algorithm in ("exact-graph", "exact-forest", "lp-relax")
    if algorithm == "no-trans" or not len(weights.get_positive_keys()):
        return weights.get_positive_keys(), is_exact, False

    from .high_to_low import run_high_to_low
    from .reattach import run_tree_node_fix
    from .tncf import run_tncf

    if algorithm == "htl-frg":
        return run_high_to_low(weights, progress).list_edges(), False, False
    if algorithm == "tnf":
        return (
            run_tree_node_fix(weights, run_high_to_low(weights, progress, limit_work=True), progress).list_edges(),
            False,
            False,
        )
    forest = run_tncf(weights, variant, progress)
    if algorithm == "tncf":
        return forest.list_edges(), False, False

    deadline = time.monotonic() + time_limit
    if algorithm in ("gnf", "exact-graph"):
        from .graph_node_fix import run_graph_node_fix

        edges, timed_out = run_graph_node_fix(weights, forest, deadline, progress)
        if algorithm == "gnf":
            return edges, False, timed_out
    else:
        edges = forest.list_edges()

    from .cutting_planes import solve_cutting_planes

    return solve_cutting_planes(weights, edges, algorithm, deadline, progress)
