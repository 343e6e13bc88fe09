"""Serve the graph's read-only tools to a language model, by the Model Context Protocol on standard input and output."""

import argparse

EXAMPLES = """examples:
  asergraph mcp --data /absolute/path/to/asergraph-data"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add nothing to `parser`: the command has only the shared options."""


def run(args: argparse.Namespace) -> int:
    """Serve until the client closes standard input, and return the exit status."""
    import asyncio

    from ..service.knowledge_graph import open_graph
    from ..service.mcp.server import serve_stdio

    with open_graph(args.data) as knowledge_graph:
        asyncio.run(serve_stdio(knowledge_graph))
    return 0
