"""GET /cypher: executes a request and returns the queries that it ran."""

import shlex
from typing import Any
from urllib.parse import parse_qsl, unquote

from pydantic import BaseModel, Field
from starlette.routing import compile_path

from ...core.results import Named
from ...cypher.browser_links import build_browser_link, get_browser_url, inline_parameters
from ...cypher.query_loader import load_query
from ...cypher.query_log import LoggedQuery, capture_queries
from ..errors import InvalidFieldsError
from ..graph_api import ENDPOINTS
from ..knowledge_graph import KnowledgeGraph
from ..schemas.requests import GraphRequest
from ..schemas.responses import WithHeadAndTail
from .parameters import describe_parameters, group_query_items, index_query_parameters

_PATH_PATTERNS = {
    endpoint: compile_path(endpoint.route_pattern)[0] for endpoint in ENDPOINTS.values() if endpoint.method == "GET"
}


class Query(BaseModel):
    """A Cypher query with its parameters."""

    text: str = Field(examples=["MATCH (n:Eventuality {id: $id}) RETURN n"])
    parameters: dict[str, Any] = Field(examples=[{"id": "47feb5cc1b58e8c411c8"}])
    runnable: str = Field(description="`text` with the values of `parameters` inlined.")
    browser: str | None = Field(description="A link that opens it in Neo4j Browser. It holds no password.")


class Explanation(BaseModel):
    """The queries behind a request."""

    queries: list[Query] = Field(description="The queries that ran, in order.")
    picture: Query | None = Field(description="A query that returns nodes and edges, for Neo4j Browser to draw.")
    password_command: str | None = Field(description="The command that prints the local server's password.")


def parse_call(call: str) -> GraphRequest[Any]:
    """Return the request for `call`, the path and query of a GET endpoint. Raise `InvalidFieldsError` if invalid."""
    path, _, query = call.partition("?")
    for endpoint, pattern in _PATH_PATTERNS.items():
        if match := pattern.match(unquote(path)):
            is_repeatable = index_query_parameters(describe_parameters(endpoint))
            fields = group_query_items(parse_qsl(query, keep_blank_values=True), is_repeatable)
            return endpoint.request_type.create(**fields, **match.groupdict())
    paths = ", ".join(endpoint.path for endpoint in _PATH_PATTERNS)
    raise InvalidFieldsError([("call", f"Its path should be one of {paths}")])


def explain_request(request: GraphRequest[Any], knowledge_graph: KnowledgeGraph, is_trusted: bool) -> Explanation:
    """Execute `request` and return its queries. Addresses and paths are included only if `is_trusted`."""
    with capture_queries() as logged_queries:
        response = ENDPOINTS[type(request)].handler(request, knowledge_graph.context)
    browser_url = get_browser_url(knowledge_graph.database, is_trusted)

    def describe_query(query: LoggedQuery) -> Query:
        runnable = inline_parameters(*query)
        link = browser_url and build_browser_link(browser_url, runnable)
        return Query(**query._asdict(), runnable=runnable, browser=link)

    visualization_query = _build_visualization_query(request, response)
    password_command = f"asergraph db status --data {shlex.quote(str(knowledge_graph.settings.data))}"
    return Explanation(
        queries=[describe_query(query) for query in logged_queries],
        picture=visualization_query and describe_query(visualization_query),
        password_command=password_command if is_trusted and knowledge_graph.database.local_server else None,
    )


def _build_visualization_query(request: GraphRequest[Any], response: Any) -> LoggedQuery | None:
    if matches := getattr(response, "matches", None):  # the head of a generalized response need not be a node
        return LoggedQuery(load_query("browser/around"), {"ids": [match.eventuality.id for match in matches]})
    if isinstance(response, WithHeadAndTail):
        name = "between" if getattr(request, "hops", 1) == 2 else "edge"
        return LoggedQuery(load_query(f"browser/{name}"), {"head": response.head.id, "tail": response.tail.id})
    if isinstance(head := getattr(response, "head", None), Named):  # that of /paths is a topic's text
        return LoggedQuery(load_query("browser/around"), {"ids": [head.id]})
    return None
