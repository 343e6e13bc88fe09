"""The access policy: which callers may read, see the corpus's sentences, and write."""

import hmac
import ipaddress
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.types import Scope

from ...core.errors import InputError
from ..graph_api import ENDPOINTS
from ..schemas.requests import FilteredRequest, GraphRequest

# Any other path requires read access for a GET, and write access otherwise.
OPEN_PATHS = {"", "/health", "/docs", "/openapi.json", "/vocabulary"}  # no graph data; without the trailing slash
OPEN_PREFIXES = ("/static/",)
PRIVATE_PREFIXES = (
    "/jobs/",
    *(endpoint.path.partition("{")[0] for endpoint in ENDPOINTS.values() if endpoint.is_private),
)
READ_ONLY_POST_PATHS = {endpoint.path for endpoint in ENDPOINTS.values() if endpoint.method == "POST"}

_SAFE_METHODS = {"GET", "HEAD", "OPTIONS"}

# Prefixes of the request headers that reverse proxies, CDNs and tunnels add.
_PROXY_HEADER_PREFIXES = (
    "forwarded",
    "via",
    "x-forwarded-",
    "x-real-ip",
    "x-client-ip",
    "x-original-",
    "x-envoy-",
    "true-client-ip",
    "cdn-loop",
    "cf-connecting-ip",
)


@lru_cache
def is_loopback(host: str) -> bool:
    """Return whether `host` is a loopback address or `localhost`."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@lru_cache
def parse_host_name(authority: str) -> str:
    """Return the lower-case host of `authority` without its port, or "" if it is malformed."""
    try:
        return urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""


@dataclass(frozen=True)
class AccessPolicy:
    """The access options of `asergraph serve`. The constructor raises `InputError` for an unsafe combination."""

    host: str = "127.0.0.1"  # the address that the server listens on
    api_key: str | None = field(default=None, repr=False)
    public_read_only: bool = False
    public_sentences: bool = False
    allowed_hosts: frozenset[str] = frozenset()
    allowed_origins: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if self.is_unrestricted and not all(map(is_loopback, (self.host, *self.allowed_hosts))):
            raise InputError(
                "Serving beyond loopback needs a key: set ASERGRAPH_API_KEY.\n"
                "Or pass --public-read-only to let anyone read the graph."
            )
        if self.public_sentences and not self.public_read_only:
            raise InputError("--public-sentences requires --public-read-only.")

    @property
    def is_unrestricted(self) -> bool:
        """Whether every caller has full access, which is safe only for direct loopback connections."""
        return self.api_key is None and not self.public_read_only

    def authorize_request(self, scope: Scope, headers: Mapping[str, str]) -> bool:
        """Return whether the response may show sentences and paths. Raise `HTTPException` to refuse the request."""
        if not self._is_allowed_host(headers.get("host", "")):
            raise HTTPException(403, "The Host header is not a name of this service. See serve --allowed-host.")
        if not self._is_allowed_origin(headers):
            raise HTTPException(403, "Web pages of another Origin may not use this service. See --allowed-origin.")
        if self.is_unrestricted:
            if indicator := self._detect_proxy(scope, headers):
                raise HTTPException(
                    403,
                    f"This service has no API key, so it refuses requests that came through a proxy ({indicator}). "
                    "Set ASERGRAPH_API_KEY, or pass --public-read-only.",
                )
            return True
        if self._has_valid_key(headers.get("authorization", "")):
            return True
        path = scope["path"]
        if scope["method"] not in _SAFE_METHODS and path.rstrip("/") not in READ_ONLY_POST_PATHS:
            raise self._build_denial("Writing")
        if path.rstrip("/") in OPEN_PATHS or path.startswith(OPEN_PREFIXES):
            return self.public_sentences
        if not self.public_read_only:
            raise self._build_denial("Reading")
        if path.startswith(PRIVATE_PREFIXES) and not self.public_sentences:
            raise self._build_denial("Seeing the corpus's sentences and sources")
        return self.public_sentences

    def authorize_document_access(self, request: GraphRequest[Any], is_trusted: bool) -> None:
        """Raise `HTTPException` if `request` has `where` or queries private documents, unless `is_trusted`."""
        if is_trusted:
            return
        is_private = ENDPOINTS[type(request)].is_private
        if isinstance(request, FilteredRequest):
            is_private = bool(request.where) or (is_private and request.reads_documents)
        if is_private:
            raise self._build_denial("Filtering or seeing the corpus's documents")

    def _is_allowed_host(self, authority: str) -> bool:
        """Prevent DNS rebinding: a page that points its own name at this machine still sends that name as Host."""
        if not self.allowed_hosts and not is_loopback(self.host):
            return True
        host_name = parse_host_name(authority)
        return is_loopback(host_name) or host_name in self.allowed_hosts

    def _is_allowed_origin(self, headers: Mapping[str, str]) -> bool:
        """Return False for a request from a page of another origin, unless it is a navigation."""
        origin, fetch_site = headers.get("origin"), headers.get("sec-fetch-site")
        if origin is None:
            return fetch_site in (None, "none", "same-origin") or headers.get("sec-fetch-mode") == "navigate"
        # Behind a proxy that rewrites Host, only Sec-Fetch-Site shows that the page is this service's own.
        matches_host = origin.partition("://")[2].lower() == headers.get("host", "").lower()
        return fetch_site == "same-origin" or matches_host or origin in self.allowed_origins

    def _detect_proxy(self, scope: Scope, headers: Mapping[str, str]) -> str | None:
        """Return what shows that the request was forwarded, or None. The last three checks need no added header."""
        for name in headers:
            if name.startswith(_PROXY_HEADER_PREFIXES):
                return f"it has the header {name[:50]}"
        if scope["http_version"] == "1.0":  # nginx's long-standing default towards an upstream server
            return "it uses HTTP/1.0"
        if ":" not in headers.get("host", "").rpartition("]")[2] and scope["server"][1] != 80:
            return "its Host header has no port"
        if headers.get("sec-fetch-site") == "same-origin":
            scheme, _, rest = (headers.get("origin") or headers.get("referer", "")).partition("://")
            authority = rest.partition("/")[0]
            is_remote_page = authority and not is_loopback(parse_host_name(authority))
            if is_remote_page and f"{scheme}://{authority}" not in self.allowed_origins:
                return "the browser addressed another host"
        return None

    def _has_valid_key(self, authorization: str) -> bool:
        scheme, _, key = authorization.partition(" ")
        is_equal = hmac.compare_digest(key.strip().encode("latin-1"), (self.api_key or "").strip().encode())
        return bool(self.api_key) and scheme.lower() == "bearer" and is_equal

    def _build_denial(self, action: str) -> HTTPException:
        if self.api_key is None:
            return HTTPException(403, f"{action} needs an API key, and this read-only service has none.")
        detail = f"{action} needs the API key, sent as the header Authorization: Bearer KEY."
        return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
