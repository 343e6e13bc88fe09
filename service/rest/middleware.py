"""The ASGI middleware that every request passes before its body is read."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .authorization import READ_ONLY_POST_PATHS, AccessPolicy
from .problem_details import build_problem_response

MAX_DOCUMENTS_BODY_BYTES = 32 * 2**20
MAX_READ_ONLY_BODY_BYTES = 2 * 2**20

_SECURITY_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"x-frame-options", b"SAMEORIGIN")]


class SecurityMiddleware:
    """Enforces `policy` and the body size limit, sets `request.state.is_trusted`, and adjusts response headers."""

    def __init__(self, app: ASGIApp, policy: AccessPolicy) -> None:
        self.app, self.policy = app, policy

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        # Faster to search than Starlette's `Headers`. As there, the first of a repeated header wins.
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in reversed(scope["headers"])}
        max_bytes = MAX_READ_ONLY_BODY_BYTES if scope["path"] in READ_ONLY_POST_PATHS else MAX_DOCUMENTS_BODY_BYTES
        received_bytes = 0

        async def receive_within_limit() -> Message:
            nonlocal received_bytes
            message = await receive()
            received_bytes += len(message.get("body", b""))
            _check_body_size(received_bytes, max_bytes)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_SECURITY_HEADERS]
                if message["status"] == 307:
                    response_headers = MutableHeaders(scope=message)
                    response_headers["location"] = _make_relative(response_headers["location"], scope["raw_path"])
            await send(message)

        try:
            scope.setdefault("state", {})["is_trusted"] = self.policy.authorize_request(scope, headers)
            _check_body_size(int(headers.get("content-length", 0)), max_bytes)
        except HTTPException as error:
            response = build_problem_response(error.status_code, error.detail, error.headers)
            return await response(scope, receive, send_with_headers)
        return await self.app(scope, receive_within_limit, send_with_headers)


def _check_body_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise HTTPException(413, f"The body is over the limit of {max_bytes >> 20} MiB. Send it in several requests.")


def _make_relative(location: str, request_path: bytes) -> str:
    """Convert the absolute URL of Starlette's trailing-slash redirect to a reference relative to `request_path`.

    Behind a proxy, only the client knows the real scheme, host and path prefix.
    """
    url = urlsplit(location)
    root = "../" * (request_path.count(b"/") - 1) or "./"
    return root + url.path.removeprefix("/") + (f"?{url.query}" if url.query else "")
