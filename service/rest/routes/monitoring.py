"""The health check and the metrics. They ignore unknown parameters, which monitoring tools may add."""

import asyncio
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import BaseModel

from ....core.errors import DatabaseUnavailableError
from ....core.results import define_flag_field
from ..problem_details import RETRY_HEADERS, build_problem_response

HEALTH_TIMEOUT_SECONDS = 4
ABANDONED_LOAD_MESSAGE = (
    "A load was interrupted, so the graph may be incomplete. "
    "If the service's log says that it cannot finish the load, run `asergraph rebuild`."
)

router = APIRouter(tags=["Operations"])


class Health(BaseModel):
    """The state of a service that can answer requests."""

    status: Literal["ok", "loading"] = "ok"
    loading: bool = define_flag_field("Present only if true: a load is running, so results may be incomplete.")


@router.get("/health", name="health", summary="Whether the database answers", response_model=Health)
async def check_health(request: Request) -> Health | Response:
    """200, or 503 if Neo4j is down or a load was interrupted and is not being finished. It needs no key."""
    try:
        # Not in the request pool, whose threads may all be busy.
        check = asyncio.to_thread(request.app.state.knowledge_graph.check_load_state)
        load_state = await asyncio.wait_for(check, HEALTH_TIMEOUT_SECONDS)
    except TimeoutError:
        raise DatabaseUnavailableError(f"Neo4j did not respond within {HEALTH_TIMEOUT_SECONDS} seconds.") from None
    if load_state == "abandoned":
        return build_problem_response(503, ABANDONED_LOAD_MESSAGE, RETRY_HEADERS, loading=True)
    return Health(status="loading", loading=True) if load_state == "running" else Health()


@router.get("/metrics", name="metrics", summary="Prometheus metrics", response_class=PlainTextResponse)
def get_metrics(request: Request) -> Response:
    """Request counts and durations, job counts, and the state of the database, in Prometheus's text format."""
    return Response(generate_latest(request.app.state.metrics_registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
