"""Entailment graphs: rules such as "X devour Y" => "X eat Y", learned from the corpus (Berant et al. 2015)."""

import argparse

from . import entail_check, entail_learn, entail_solve
from .main import add_shared_options

EXAMPLES = """examples:
  asergraph entail learn
  asergraph entail check pairs.tsv
  asergraph entail solve scores.tsv --lambda 0.5"""

ACTIONS = {
    "learn": (entail_learn, "learn rules from the corpus, and load them"),
    "check": (entail_check, "score pairs of predicates, and say which are rules"),
    "solve": (entail_solve, "find the transitive graph that best fits your own scores"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add a subparser for each of `ACTIONS` to `parser`."""
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True, title="actions")
    for name, (module, summary) in ACTIONS.items():
        subparser = actions.add_parser(
            name,
            help=summary,
            description=module.__doc__,
            epilog=module.EXAMPLES,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(subparser)
        add_shared_options(subparser)


def run(args: argparse.Namespace) -> int:
    """Run the action that `args` name, and return its exit status."""
    return ACTIONS[args.action][0].run(args)
