"""Find the eventualities that have all the given words, each with a passage, as GET /search does."""

import argparse

from .requests import add_list_options, run_request

EXAMPLES = """examples:
  asergraph search database crashed
  asergraph search hung --prefix --json"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `search` to `parser`."""
    parser.add_argument("words", metavar="WORDS", nargs="+", help="words that must all occur, in any inflection")
    parser.add_argument("--prefix", action="store_true", help="the last word may be a prefix")
    add_list_options(parser)


def run(args: argparse.Namespace) -> int:
    """Print the matches, and return the exit status."""
    from ..service.schemas.requests import SearchRequest

    args.q = " ".join(args.words)
    return run_request(SearchRequest, args)
