"""Show or stop the local Neo4j of a data directory. Other commands start it when they need it."""

import argparse
import json
import logging
from dataclasses import asdict, fields

from .main import add_shared_options

EXAMPLES = """examples:
  asergraph db status
  asergraph db status --json
  asergraph db stop"""

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the `status` and `stop` actions to `parser`."""
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True, title="actions")
    status_parser = actions.add_parser("status", help="print whether it is running, and its URLs, user and password")
    status_parser.add_argument("--json", action="store_true", help="print JSON")
    add_shared_options(status_parser)
    add_shared_options(actions.add_parser("stop", help="stop it, even while it is starting"))


def run(args: argparse.Namespace) -> int:
    """Run the action in `args`, and return the exit status."""
    from ..core.settings import Settings
    from ..cypher.local_server.server import LocalServer, ServerAddress

    settings = Settings.from_environment(args.data)
    server = LocalServer(settings)
    if settings.neo4j_uri:
        log.info("ASERGRAPH_NEO4J_URI is set, so other commands use that server, and not this local one.")
    not_running_message = f"No local Neo4j is running for {settings.data}."
    if args.action == "stop":
        log.info("Stopped the local Neo4j." if server.stop() else not_running_message)
        return 0
    address = server.get_address()
    values = asdict(address) if address else dict.fromkeys(field.name for field in fields(ServerAddress))
    if args.json:
        print(json.dumps({"running": address is not None} | values))
    elif address:
        print("running   yes", *(f"{name:<10}{value}" for name, value in values.items()), sep="\n")
    else:
        print(not_running_message)
    return 0
