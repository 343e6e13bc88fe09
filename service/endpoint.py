"""The declaration of an endpoint, from which the library, the client, the REST route and GET /cypher derive."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from string import Formatter
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import quote, urlencode

from pydantic import BaseModel

from .schemas.requests import GraphRequest

if TYPE_CHECKING:
    from .handlers.context import HandlerContext

HttpMethod = Literal["GET", "POST"]


@dataclass(frozen=True)
class Endpoint:
    """A read-only operation. GET takes the request's fields from the path and the query, and POST from a JSON body."""

    name: str  # the Python method, and the OpenAPI operationId
    method: HttpMethod
    path: str
    request_type: type[GraphRequest[Any]]
    response_type: type[BaseModel]
    handler_name: str
    tag: str
    summary: str
    is_private: bool

    @cached_property
    def handler(self) -> Callable[[Any, HandlerContext], Any]:
        """The handler, imported on first use: some load models, and the client needs none of them."""
        return pkgutil.resolve_name(f"{__package__}.handlers.{self.handler_name}")

    @cached_property
    def path_fields(self) -> tuple[str, ...]:
        """The request fields that `path` has placeholders for."""
        return tuple(name for _, name, _, _ in Formatter().parse(self.path) if name)

    @cached_property
    def route_pattern(self) -> str:
        """`path` in Starlette's syntax, where a placeholder also matches slashes."""
        return self.path.replace("}", ":path}")

    def encode_request(self, request: GraphRequest[Any]) -> tuple[str, bytes | None]:
        """Return the path and query of the HTTP request for `request`, and its JSON body if it has one."""
        if self.method == "POST":
            return self.path, request.model_dump_json(exclude_defaults=True).encode()
        fields = request.model_dump(mode="json", exclude_defaults=True)
        path = self.path.format_map({name: quote(fields.pop(name), safe="") for name in self.path_fields})
        return f"{path}?{urlencode(fields, doseq=True)}" if fields else path, None


def declare_endpoint[Method: Callable[..., BaseModel]](
    method: HttpMethod,
    path: str,
    request_type: type[GraphRequest[Any]],
    handler: str,
    *,
    tag: str,
    summary: str,
    is_private: bool = False,
) -> Callable[[Method], Method]:
    """Return a decorator that attaches an `Endpoint` to a method of `GraphApi`.

    The method's name is the operationId, and its return annotation is the response model. `handler` is
    `module:function` within `service.handlers`. `tag` and `summary` label the endpoint in the OpenAPI document.
    Set `is_private` if the response shows the corpus's sentences or paths, which `--public-read-only` withholds.
    """

    def attach_endpoint(function: Method) -> Method:
        response_type = function.__annotations__["return"]
        vars(function)["endpoint"] = Endpoint(
            function.__name__, method, path, request_type, response_type, handler, tag, summary, is_private
        )
        return function

    return attach_endpoint


def collect_endpoints(api_class: type) -> dict[type[GraphRequest[Any]], Endpoint]:
    """Return the endpoints that the methods of `api_class` declare, in order, by request type."""
    endpoints = [member.endpoint for member in vars(api_class).values() if hasattr(member, "endpoint")]
    return {endpoint.request_type: endpoint for endpoint in endpoints}
