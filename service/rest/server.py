"""Runs the app on uvicorn, together with a job worker and the recovery of abandoned loads."""

import errno
import gc
import logging
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import uvicorn
from fastapi import FastAPI

from ...core.errors import AsergraphError, DatabaseUnavailableError, InputError
from ...core.settings import Settings
from ...core.signals import exit_on_sigterm
from ...cypher.database import Neo4jDatabase
from ...cypher.warmup import warm_up_in_background
from ...ingest.jobs.worker import run_worker_process
from ..knowledge_graph import KnowledgeGraph
from ..load_recovery import recover_loads_in_background
from .app import create_app
from .authorization import AccessPolicy

SHUTDOWN_TIMEOUT_SECONDS = 15  # for the requests in flight

log = logging.getLogger(__name__)


def bind_socket(host: str, port: int) -> socket.socket:
    """Return a socket that listens on `host` and `port`. Raise `InputError` if the port is in use or not allowed."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Stop what uses it, or choose another with --port.") from None
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "the host name is unknown"
        raise InputError(f"Cannot listen on {host}, port {port}: {reason}. Check --host and --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def get_listener_url(listener: socket.socket) -> str:
    """Return the base URL at which `listener` accepts connections."""
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run_server(settings: Settings, policy: AccessPolicy, listener: socket.socket, worker: bool = True) -> None:
    """Serve on `listener` until SIGTERM or Ctrl-C, with a job worker process if `worker` is true.

    On shutdown, requests in flight are completed and a running job is requeued.
    """
    exit_on_sigterm()
    with KnowledgeGraph(settings, wait=False) as knowledge_graph:
        with ThreadPoolExecutor(1) as executor:  # while Neo4j starts
            prepared_app = executor.submit(_prepare_app, knowledge_graph, policy)
            is_connected = _try_connect(knowledge_graph.database)
        app = prepared_app.result()
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=SHUTDOWN_TIMEOUT_SECONDS,
        )
        gc.freeze()  # a full collection over all imported objects would stall requests
        with (
            run_worker_process(settings) if worker else nullcontext(),
            recover_loads_in_background(knowledge_graph),
            warm_up_in_background(knowledge_graph.database, app.state.request_pool.is_idle)
            if is_connected
            else nullcontext(),
        ):
            log.info("Serving on %s, with the API's docs at /docs. Ctrl-C stops it.", get_listener_url(listener))
            uvicorn.Server(config).run([listener])


def _prepare_app(knowledge_graph: KnowledgeGraph, policy: AccessPolicy) -> FastAPI:
    """Return the app, with the parser and the OpenAPI document loaded, which the first request would wait for."""
    try:
        knowledge_graph.context.resolver.extract_eventualities("It rains.")
    except AsergraphError as error:
        log.warning("The parser did not load, so only ids and node texts can be looked up: %s", error)
    app = create_app(knowledge_graph, policy)
    app.openapi()
    return app


def _try_connect(database: Neo4jDatabase) -> bool:
    """Return False if the user's own Neo4j is unreachable. A local one that does not start is an error."""
    try:
        database.connect()
    except DatabaseUnavailableError as error:
        if database.local_server:
            raise
        log.warning("%s\nThe service responds with 503 until Neo4j can be reached.", error)
        return False
    return True
