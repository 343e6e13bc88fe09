"""Find the transitive graph that best fits a table of local entailment scores.

Reads the columns premise, hypothesis and score, and prints every edge as premise and hypothesis. An edge's weight is
its score minus lambda, and the sum of the weights is maximised. A score of inf requires an edge; -inf forbids it.
"""

import argparse
import logging
import re
import sys
from pathlib import Path

from ..model.entailment.solvers import ALGORITHMS, VARIANTS, Solution, solve
from .options import add_encoding_option

EXAMPLES = """examples:
  asergraph entail solve scores.tsv --lambda 0.5 > rules.tsv
  asergraph entail solve scores.tsv --algorithm exact-forest --lambda 0.5 --time-limit 60"""

MAX_REPORTED_CONFLICTS = 20

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    parser.add_argument("scores", metavar="SCORES.tsv", help="the table, or - for standard input")
    parser.add_argument(
        "--algorithm",
        type=str.lower,
        choices=ALGORITHMS,
        default="tncf",
        metavar="A",
        help="one of %(choices)s (default: %(default)s)",
    )
    parser.add_argument(
        "--variant",
        choices=VARIANTS,
        default="restarts",
        help="the tncf variant: berant with restarts on small components (default), berant, or cattan",
    )
    parser.add_argument(
        "--lambda", dest="lambda_", type=float, default=0.0, metavar="L", help="the cost of an edge (default: 0)"
    )
    parser.add_argument(
        "--default-score", type=float, metavar="S", help="the score of unlisted pairs, at most L (default: L - 1)"
    )
    parser.add_argument(
        "--time-limit",
        type=float,
        default=600,
        metavar="SECONDS",
        help="after this, the exact solvers, lp-relax and gnf print their best graph (default: %(default)s)",
    )
    add_encoding_option(parser)
    # argparse would otherwise parse -1e4 and -inf as options.
    parser._negative_number_matcher = re.compile(r"-(\.?\d|inf)")


def run(args: argparse.Namespace) -> int:
    """Solve the score table that `args` names, and return the exit status. Raises InputError for invalid input."""
    from ..model.entailment.solvers.score_table import read_scores, write_edges

    names, scores = read_scores(None if args.scores == "-" else Path(args.scores), args.encoding)
    solution = solve(
        scores,
        args.lambda_,
        default_score=args.default_score,
        algorithm=args.algorithm,
        variant=args.variant,
        time_limit=args.time_limit,
        progress=log.debug,
        names=names,
    )
    write_edges(sys.stdout, names, solution.edges)
    _log_summary(solution, names, args)
    return 0


def _log_summary(solution: Solution, names: list[str], args: argparse.Namespace) -> None:
    for premise, hypothesis, required in solution.conflicts[:MAX_REPORTED_CONFLICTS]:
        outcome = "required but left out" if required else "forbidden but included"
        log.warning("Constraints conflict: %r -> %r is %s.", names[premise], names[hypothesis], outcome)
    if len(solution.conflicts) > MAX_REPORTED_CONFLICTS:
        log.warning("%d constraints are violated in total.", len(solution.conflicts))
    summary = f"{len(solution.edges):,} edges among {len(names):,} predicates, objective {solution.objective:.6f}"
    if solution.proved:
        summary += ", proved optimal"
    elif solution.timed_out:
        summary += f", not proved optimal: stopped at the --time-limit of {args.time_limit:g} s"
    log.info("%s: %s.", args.algorithm, summary)
