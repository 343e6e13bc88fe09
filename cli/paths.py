"""List chains of causes and effects, with a sentence for each hop, as GET /paths does."""

import argparse

from .requests import add_list_options, run_request

EXAMPLES = """examples:
  asergraph paths "full disk"
  asergraph paths "full disk" "data loss" --max-hops 4"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `paths` to `parser`."""
    parser.add_argument("head", metavar="HEAD", help="the first cause, in a few words")
    parser.add_argument("tail", metavar="TAIL", nargs="?", help="the last effect (default: any)")
    parser.add_argument("--max-hops", metavar="N", type=int, help="the greatest chain length, up to 5 (default: 3)")
    add_list_options(parser)


def run(args: argparse.Namespace) -> int:
    """Print the chains, and return the exit status."""
    from ..service.schemas.topics import PathsRequest

    return run_request(PathsRequest, args)
