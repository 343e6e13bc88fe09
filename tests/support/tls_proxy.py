"""A reverse proxy on loopback that terminates TLS and mounts the service under a path prefix."""

import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PATH_PREFIX = "/graph"


@contextmanager
def run_tls_proxy(upstream, certificate_directory):
    """Forward requests to the HTTP client `upstream`, as nginx does by default, and yield the proxy's base URL."""

    class ProxyHandler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def forward_request(self):
            if not self.path.startswith(f"{PATH_PREFIX}/"):
                return self.send_error(404)
            headers = [(name, value) for name, value in self.headers.items() if name.lower() != "host"]
            headers += [("X-Forwarded-Proto", "https"), ("X-Forwarded-For", self.client_address[0])]
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            response = upstream.request(
                self.command, self.path.removeprefix(PATH_PREFIX), headers=headers, content=body
            )
            self.send_response_only(response.status_code)
            for name, value in response.headers.multi_items():
                self.send_header(name, value)
            self.end_headers()
            return self.wfile.write(response.content)

        do_GET = do_POST = do_DELETE = forward_request

    with ThreadingHTTPServer(("127.0.0.1", 0), ProxyHandler) as server:
        context = _create_tls_context(certificate_directory / "proxy.pem")
        server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"https://127.0.0.1:{server.server_port}{PATH_PREFIX}/"
        finally:
            server.shutdown()


def _create_tls_context(path):
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=127.0.0.1".split()
    subprocess.run(["openssl", *options, "-keyout", path, "-out", path], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context
