"""List what a topic causes, grouped and counted by document, with sentences, as GET /effects does."""

import argparse

from .requests import add_list_options, run_request

EXAMPLES = """examples:
  asergraph effects "expired certificate"
  asergraph effects --limit 20"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `effects` to `parser`."""
    parser.add_argument("topic", metavar="TOPIC", nargs="?", help="a few words or a statement (default: the corpus)")
    add_list_options(parser)


def run(args: argparse.Namespace) -> int:
    """Print the effects, and return the exit status."""
    from ..service.schemas.topics import EffectsRequest

    return run_request(EffectsRequest, args)
