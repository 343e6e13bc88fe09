"""Derives a route from each endpoint of `graph_api`."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import Depends, FastAPI, Request

from ...endpoint import Endpoint
from ...graph_api import ENDPOINTS
from ...schemas.requests import GraphRequest
from ...schemas.responses import GraphResponse
from ..parameters import describe_parameters, read_query_parameters

RouteFunction = Callable[..., Awaitable[Any]]


def add_endpoint_routes(app: FastAPI) -> None:
    """Add a route to `app` for each of `ENDPOINTS`."""
    for endpoint in ENDPOINTS.values():
        is_get = endpoint.method == "GET"
        parameters = describe_parameters(endpoint) if is_get else []
        app.add_api_route(
            endpoint.route_pattern,
            _create_get_function(endpoint) if is_get else _create_post_function(endpoint),
            methods=[endpoint.method],
            name=endpoint.name,
            tags=[endpoint.tag],
            summary=endpoint.summary,
            description=inspect.getdoc(endpoint.request_type),
            response_model=endpoint.response_type,
            dependencies=[] if is_get else [Depends(read_query_parameters)],
            openapi_extra={"parameters": parameters} if parameters else None,
        )


def _create_get_function(endpoint: Endpoint) -> RouteFunction:
    field_names = endpoint.request_type.model_fields.keys()

    async def handle_get(request: Request) -> Any:
        parameters = await read_query_parameters(request) | request.path_params
        fields = {
            name: value for name, value in parameters.items() if name in field_names
        }  # the rest are dependencies'
        return await _execute_request(request, endpoint.request_type.create(**fields))

    return handle_get


def _create_post_function(endpoint: Endpoint) -> RouteFunction:
    async def handle_post(request: Request, body: Any) -> Any:
        return await _execute_request(request, body)

    handle_post.__annotations__ = {"request": Request, "body": endpoint.request_type}  # FastAPI reads the model here
    return handle_post


async def _execute_request(request: Request, graph_request: GraphRequest[Any]) -> Any:
    state = request.app.state
    state.access_policy.authorize_document_access(graph_request, request.state.is_trusted)
    execute = state.knowledge_graph.execute_request
    response = await state.request_pool.submit(execute, graph_request, is_expensive=graph_request.is_expensive)
    if isinstance(response, GraphResponse) and not request.state.is_trusted:
        return response.redact_private_fields()
    return response
