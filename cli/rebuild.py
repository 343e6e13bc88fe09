"""Load the whole graph into Neo4j again from the ledger, without parsing any text.

Use it to fill a new or emptied database, or after the graph was edited in Neo4j. Nodes and edges that asergraph did
not create are kept.
"""

import argparse
import logging

from .ingest import format_graph_size

EXAMPLES = """examples:
  asergraph rebuild
  asergraph remove private.txt && asergraph rebuild --purge
  ASERGRAPH_NEO4J_URI=bolt://localhost:7687 asergraph rebuild"""

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`."""
    parser.add_argument("--force", action="store_true", help="replace the graph of another data directory")
    parser.add_argument(
        "--purge",
        action="store_true",
        help="give the local Neo4j a new store, so that its files and logs hold no text of removed sources",
    )


def run(args: argparse.Namespace) -> int:
    """Rebuild the graph as `args` specifies, and return the exit status."""
    from ..core.settings import Settings
    from ..cypher.database import Neo4jDatabase
    from ..cypher.provenance import read_stats
    from ..ingest.derived import maintain_derived
    from ..ingest.sync import rebuild_graph

    with Neo4jDatabase(Settings.from_environment(args.data)) as database:
        with maintain_derived(database):
            rebuild_graph(database, force=args.force, purge=args.purge)
        log.info(format_graph_size(read_stats(database)))
    return 0
