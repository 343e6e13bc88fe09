"""Serve the REST API and the explorer, and run the jobs that POST /documents queues.

On loopback it needs no key. Beyond loopback, or behind a proxy, it needs ASERGRAPH_API_KEY or --public-read-only.
"""

import argparse
import logging

from .options import add_parser_option

EXAMPLES = """examples:
  asergraph serve
  asergraph serve --data reviews --port 8080
  asergraph serve --host 0.0.0.0 --public-read-only"""

log = logging.getLogger(__name__)


def add_address_options(parser: argparse.ArgumentParser) -> None:
    """Add --host and --port to `parser`."""
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    port_help = "the port to listen on; 0 selects a free one (default: 8000)"
    parser.add_argument("--port", type=_parse_port, default=8000, help=port_help)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`."""
    add_address_options(parser)
    parser.add_argument("--no-worker", action="store_true", help="leave the jobs to `asergraph worker`")
    add_parser_option(parser)
    access = parser.add_argument_group("access")
    access.add_argument("--public-read-only", action="store_true", help="let anyone read; writing needs the key")
    access.add_argument(
        "--public-sentences",
        action="store_true",
        help="with --public-read-only: also show the corpus's sentences and the paths of files",
    )
    access.add_argument(
        "--allowed-host",
        metavar="NAME",
        action="append",
        default=[],
        help="accept only requests for this host name, or for loopback; may be repeated",
    )
    access.add_argument(
        "--allowed-origin",
        metavar="URL",
        action="append",
        default=[],
        help="let web pages of this origin, such as http://localhost:3000, call the API; may be repeated",
    )


def run(args: argparse.Namespace) -> int:
    """Serve with the options in `args` until SIGTERM or Ctrl-C, and return the exit status."""
    from ..core.settings import Settings
    from ..service.rest.authorization import AccessPolicy, parse_host_name
    from ..service.rest.server import bind_socket, run_server

    settings = Settings.from_environment(args.data, args.parser)
    policy = AccessPolicy(
        args.host,
        settings.api_key,
        args.public_read_only,
        args.public_sentences,
        frozenset(map(parse_host_name, args.allowed_host)),
        frozenset(origin.lower().rstrip("/") for origin in args.allowed_origin),
    )
    with bind_socket(args.host, args.port) as listener:  # first, so that a busy port is reported before slow work
        if settings.neo4j_uri is None and not settings.data.exists():
            log.warning("%s does not exist, so the graph is new and empty. --data selects another.", settings.data)
        accepts_jobs = policy.is_unrestricted or settings.api_key is not None
        run_server(settings, policy, listener, worker=accepts_jobs and not args.no_worker)
    return 0


def _parse_port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
