"""Build a graph from model-written incident reports, reviews and everyday sentences, print a few answers, and serve it.

The demo has its own data directory and local Neo4j. It ignores --data, ASERGRAPH_DATA and ASERGRAPH_NEO4J_URI.
"""

import argparse
import logging
import shlex
from contextlib import ExitStack

from .serve import add_address_options

EXAMPLES = """examples:
  asergraph demo
  asergraph demo --port 8080"""

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `demo` to `parser`."""
    add_address_options(parser)
    parser.add_argument("--no-serve", action="store_true", help="exit after printing the query results")


def run(args: argparse.Namespace) -> int:
    """Build and query the sample graph, serve it unless `args.no_serve`, and return the exit status."""
    from ..core.signals import exit_on_sigterm
    from ..ingest.generalization.pipeline import IndexOptions, update_index
    from ..service.knowledge_graph import KnowledgeGraph
    from ..service.rest.authorization import AccessPolicy
    from ..service.rest.server import bind_socket, get_listener_url, run_server
    from .sample_graph import (
        SAMPLE_SOURCE,
        add_sample_records,
        create_demo_settings,
        load_sample_documents,
        run_example_queries,
    )

    settings = create_demo_settings()
    policy = AccessPolicy(args.host, settings.api_key)
    exit_on_sigterm()
    with ExitStack() as stack:
        listener = None if args.no_serve else stack.enter_context(bind_socket(args.host, args.port))
        log.info("Ingesting the sample into the demo's data directory, %s.", settings.data)
        with KnowledgeGraph(settings.model_copy(update={"reader_model": "none"})) as graph:  # no download
            assert graph.database.local_server
            stack.callback(graph.database.local_server.stop)  # a plain `asergraph db stop` would not find it
            graph.add(SAMPLE_SOURCE, load_sample_documents())
            add_sample_records(graph)
            update_index(graph.database, IndexOptions(max_vectors=0))  # concepts only, which need no download
            print(graph.stats().title(), *run_example_queries(graph), sep="\n\n", end="\n\n", flush=True)
        log.info('Try: asergraph ask "Why did the API go down?" --data %s', shlex.quote(str(settings.data)))
        if listener:
            log.info("Or:  curl '%s/eventualities?head=I+am+hungry&relation=Result'", get_listener_url(listener))
            run_server(settings, policy, listener)
    return 0
