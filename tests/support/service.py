"""Runs the real service, in a thread or as a subprocess."""

import re
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import httpx
import uvicorn
from support.cli import build_command, build_environment

from asergraph.service.knowledge_graph import KnowledgeGraph
from asergraph.service.rest.app import create_app
from asergraph.service.rest.authorization import AccessPolicy
from asergraph.service.rest.server import bind_socket, get_listener_url


def wait_until(condition, timeout=120):
    """Return the first true result of `condition()`. Fail after `timeout` seconds."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"The condition was still false after {timeout} seconds"
        time.sleep(0.05)
    return result


@contextmanager
def serve_in_thread(settings, policy=None):
    """Serve the graph of `settings` on loopback, whatever `policy.host` is, and yield an HTTP client for it."""
    with (
        KnowledgeGraph(settings) as knowledge_graph,
        serve_app(create_app(knowledge_graph, policy or AccessPolicy())) as http,
    ):
        yield http


@contextmanager
def serve_app(app):
    """Run `app` on uvicorn in a thread, and yield an HTTP client for it."""
    with bind_socket("127.0.0.1", 0) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, proxy_headers=False))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=get_listener_url(listener), timeout=120, trust_env=False) as http:
                yield http
        finally:
            server.should_exit = True
            thread.join()


def get_json(http, path, **parameters):
    """Return the body of a GET of `path` with `parameters`, and assert that its status is 200."""
    response = http.get(path, params=parameters)
    assert response.status_code == 200, response.text
    return response.json()


def parse_problem(response, expected_status):
    """Return the problem details in `response`, and assert that its status is `expected_status`."""
    assert response.status_code == expected_status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == expected_status
    return response.json()


class BackgroundCommand:
    """Runs `asergraph` with `args` in the background, and writes its output to `log_path`."""

    def __init__(self, log_path, *args, settings=None, env=None):
        self.log_path = log_path
        with log_path.open("w") as file:
            self.process = subprocess.Popen(
                build_command(*args), env=build_environment(settings, env), stdout=file, stderr=file
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return self.process.wait(120)

    def wait_for_url(self):
        """Return the URL of `serve` or `demo`, once it has logged it."""

        def find_url():
            assert self.process.poll() is None, self.log_path.read_text()
            return re.search(r"Serving on (\S+),", self.log_path.read_text())

        return wait_until(find_url, 600)[1]


class TcpProxy:
    """Forwards a loopback port to the Neo4j at `uri`, so that a test can make the shared server unreachable."""

    def __init__(self, uri):
        self._target = urlsplit(uri)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self.uri = f"bolt://127.0.0.1:{self._listener.getsockname()[1]}"
        self.is_accepting = True
        threading.Thread(target=self._accept_connections, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._sockets.append(self._listener)
        self.disconnect()

    def disconnect(self):
        """Close all connections, and refuse new ones until `is_accepting` is set again."""
        self.is_accepting = False
        while self._sockets:
            _close_socket(self._sockets.pop())

    def _accept_connections(self):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                if not self.is_accepting:
                    _close_socket(client)
                    continue
                server = socket.create_connection((self._target.hostname, self._target.port))
                self._sockets += [client, server]
                for sockets in ((client, server), (server, client)):
                    threading.Thread(target=_copy_stream, args=sockets, daemon=True).start()


def _copy_stream(source, target):
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    _close_socket(target)


def _close_socket(connection):
    with suppress(OSError), connection:
        connection.shutdown(socket.SHUT_RDWR)
