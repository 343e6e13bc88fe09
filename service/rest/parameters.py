"""Describes and parses the parameters of GET endpoints, and rejects unknown or repeated ones.

The request model validates all its fields in one call. FastAPI's own parsing of a `Query()` model validates field by
field, which takes about as long as Neo4j does to answer a one-hop query.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from fastapi import FastAPI, Request

from ..endpoint import Endpoint
from ..errors import MAX_FIELD_NAME_LENGTH, InvalidFieldsError

SCHEMA_REF_TEMPLATE = "#/components/schemas/{model}"

OpenApiParameter = dict[str, Any]


@cache
def describe_parameters(endpoint: Endpoint) -> list[OpenApiParameter]:
    """Return the OpenAPI parameter objects for the request fields of the GET `endpoint`."""
    model_schema = endpoint.request_type.model_json_schema(ref_template=SCHEMA_REF_TEMPLATE)
    return [
        {
            "name": name,
            "in": "path" if name in endpoint.path_fields else "query",
            "required": name in model_schema.get("required", ()),
            "schema": {key: value for key, value in schema.items() if value is not None},
        }
        | ({"description": schema["description"]} if "description" in schema else {})
        for name, schema in model_schema["properties"].items()
    ]


def index_query_parameters(parameters: Iterable[OpenApiParameter]) -> dict[str, bool]:
    """Map the name of each query parameter in `parameters` to whether it may be repeated."""
    return {
        parameter["name"]: parameter["schema"].get("type") == "array"
        for parameter in parameters
        if parameter["in"] == "query"
    }


def group_query_items(items: Iterable[tuple[str, str]], is_repeatable: Mapping[str, bool]) -> dict[str, Any]:
    """Return the value, or the list of values, of each name in `items`.

    Raise `InvalidFieldsError` for a name that `is_repeatable` lacks or that is wrongly repeated. Ignoring it would
    silently answer a different request.
    """
    values: dict[str, Any] = {}
    for name, value in items:
        if name not in is_repeatable:
            message = f"Unknown parameter. Allowed: {', '.join(is_repeatable) or 'none'}"
            raise InvalidFieldsError([(name[:MAX_FIELD_NAME_LENGTH], message)])
        if is_repeatable[name]:
            values.setdefault(name, []).append(value)
        elif name in values:
            raise InvalidFieldsError([(name, "It may be given only once")])
        else:
            values[name] = value
    return values


async def read_query_parameters(request: Request) -> dict[str, Any]:
    """Apply `group_query_items` to `request`, allowing what its route and the route's dependencies declare."""
    method = "get" if request.method == "HEAD" else request.method.lower()
    is_repeatable = _index_route_parameters(request.app, request.scope["route"].path_format, method)
    return group_query_items(request.query_params.multi_items(), is_repeatable)


@cache
def _index_route_parameters(app: FastAPI, path: str, method: str) -> dict[str, bool]:
    return index_query_parameters(app.openapi()["paths"][path][method].get("parameters", []))
