"""Assembles the FastAPI app."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.params import Depends

from ...ingest.jobs.queue import JobQueue
from ..knowledge_graph import KnowledgeGraph
from .authorization import AccessPolicy
from .metrics import MetricsMiddleware, create_registry
from .middleware import SecurityMiddleware
from .parameters import SCHEMA_REF_TEMPLATE
from .problem_details import ERROR_RESPONSES, Problem, add_error_handlers
from .request_pool import RequestPool
from .routes import documents, explorer, graph, monitoring, pages

DESCRIPTION = """A knowledge graph of what happens and why: "I am hungry" -Result-> "I have lunch".

`head` and `tail` take an id, a node's `text`, or plain English. Errors are RFC 9457 problem details."""


def create_app(knowledge_graph: KnowledgeGraph, policy: AccessPolicy, dependencies: Sequence[Depends] = ()) -> FastAPI:
    """Return the app that serves `knowledge_graph` under `policy`. `dependencies` run before every route."""
    app = FastAPI(
        title="asergraph",
        version=version("asergraph"),
        description=DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        # OpenTelemetry would export request parameters, and checking for a provider slows every request.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        dependencies=dependencies,
        responses=ERROR_RESPONSES,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.knowledge_graph = knowledge_graph
    app.state.access_policy = policy
    app.state.request_pool = RequestPool()
    app.state.job_queue = JobQueue(knowledge_graph.settings.data)
    app.state.metrics_registry = create_registry(knowledge_graph, app.state.job_queue)
    graph.add_endpoint_routes(app)
    for module in (documents, explorer, monitoring, pages):
        app.include_router(module.router)
    for path, files in pages.STATIC_MOUNTS.items():
        app.mount(path, files)
    add_error_handlers(app)
    app.openapi = cache(lambda: _build_openapi_document(app))

    # The middleware that is added last is the outermost.
    app.add_middleware(SecurityMiddleware, policy=policy)
    if policy.allowed_origins:
        origins = sorted(policy.allowed_origins)
        app.add_middleware(
            CORSMiddleware, origins, allow_methods=["GET", "POST", "DELETE"], allow_headers=["Authorization"]
        )
    app.add_middleware(MetricsMiddleware, registry=app.state.metrics_registry)
    return app


def _build_openapi_document(app: FastAPI) -> dict[str, Any]:
    """Extend FastAPI's document with the error schema and the security scheme, which no route declares."""
    document = FastAPI.openapi(app)
    components = document["components"]
    problem_schema = Problem.model_json_schema(ref_template=SCHEMA_REF_TEMPLATE, mode="serialization")
    components["schemas"] = problem_schema.pop("$defs") | components["schemas"] | {"Problem": problem_schema}
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer", "description": "ASERGRAPH_API_KEY"}}
    document["security"] = [{}, {"key": []}]
    for path_item in document["paths"].values():
        for operation in path_item.values():
            for parameter in operation.get("parameters", []):
                if examples := parameter["schema"].get("examples"):
                    parameter["example"] = examples[0]  # Swagger UI prefills its form from this key
    return document
