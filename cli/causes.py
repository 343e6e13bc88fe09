"""List what causes a topic, grouped and counted by document, with sentences, as GET /causes does."""

import argparse

from .requests import add_list_options, run_request

EXAMPLES = """examples:
  asergraph causes "data loss"
  asergraph causes --where team=web --json"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `causes` to `parser`."""
    parser.add_argument("topic", metavar="TOPIC", nargs="?", help="a few words or a statement (default: the corpus)")
    add_list_options(parser)


def run(args: argparse.Namespace) -> int:
    """Print the causes, and return the exit status."""
    from ..service.schemas.topics import CausesRequest

    return run_request(CausesRequest, args)
