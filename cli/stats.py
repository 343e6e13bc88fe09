"""Count what the graph holds, as GET /stats does, and say when `asergraph reextract` is due."""

import argparse

from .options import add_json_option

EXAMPLES = """examples:
  asergraph stats
  asergraph stats --data reviews --json"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`."""
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    """Print the statistics of the graph in `args.data`, and return the exit status."""
    from ..service.knowledge_graph import open_graph

    with open_graph(args.data) as knowledge_graph:
        stats = knowledge_graph.stats()
    print(stats.model_dump_json() if args.json else stats)
    return 0
