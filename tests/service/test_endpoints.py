"""What derives from an endpoint's declaration, and the pool that bounds expensive requests."""

import asyncio
import threading
from annotationlib import Format, get_annotations
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from fastapi import Depends, HTTPException, Response
from support.service import get_json, parse_problem, serve_app, wait_until

from asergraph import Client, Origin, RelationType, ServiceError
from asergraph.service.graph_api import ENDPOINTS
from asergraph.service.rest import problem_details
from asergraph.service.rest.app import create_app
from asergraph.service.rest.authorization import AccessPolicy
from asergraph.service.rest.request_pool import EXPENSIVE_THREAD_COUNT, MAX_QUEUED_EXPENSIVE_REQUESTS

CHEAP_URL = "/eventualities?head=i+be+hungry&relation=Result"
EXPENSIVE_URLS = [
    f"{CHEAP_URL}&generalize=true",
    f"{CHEAP_URL}&rank=lift",
    f"{CHEAP_URL}&relation=Result&relation=Result",
    "/relations?head=i+be+hungry&tail=i+have+lunch&generalize=true",
    "/neighbourhood?head=i+be+hungry&limit=1000",
    "/cypher?call=/eventualities%3Fhead=i+be+hungry%26relation=Result%26rank=lift",
]


@pytest.mark.slow  # it imports every handler
def test_every_handler_has_the_types_that_its_endpoint_declares():
    assert len(ENDPOINTS) >= 12
    for endpoint in ENDPOINTS.values():
        annotations = list(get_annotations(endpoint.handler, format=Format.STRING).values())
        assert annotations == [endpoint.request_type.__name__, "HandlerContext", endpoint.response_type.__name__]


def test_dependencies_run_on_every_route_and_may_declare_parameters(diary_graph):
    def require_tenant(response: Response, tenant: str = ""):
        if not tenant:
            raise HTTPException(400, "tenant is required")
        response.headers["X-Tenant"] = tenant

    app = create_app(diary_graph, AccessPolicy(), [Depends(require_tenant)])
    routes = [(method, path) for path, operations in app.openapi()["paths"].items() for method in operations]
    assert {path for _, path in routes} > {endpoint.path for endpoint in ENDPOINTS.values()}
    with serve_app(app) as http:
        for method, path in routes:
            assert parse_problem(http.request(method, path), 400)["detail"] == "tenant is required"
        response = http.get(f"{CHEAP_URL}&tenant=a")
        assert (response.headers["X-Tenant"], len(response.json()["results"])) == ("a", 2)


def test_the_vocabulary_has_every_relation_type_and_origin(http):
    vocabulary = get_json(http, "/vocabulary")
    assert (list(vocabulary["relation_types"]), list(vocabulary["origins"])) == (list(RelationType), list(Origin))
    assert vocabulary["relation_types"]["Result"] == {
        "category": "Contingency",
        "inverse": "Reason",
        "outgoing_label": "leads to",
        "incoming_label": "results from",
    }


@contextmanager
def occupy_expensive_pool(app, request_count):
    """Keep `request_count` expensive tasks running or queued in the pool of `app` until the block ends."""
    is_submitted, is_released = threading.Event(), threading.Event()

    async def run_tasks():
        futures = [app.state.request_pool.submit(is_released.wait, is_expensive=True) for _ in range(request_count)]
        is_submitted.set()
        await asyncio.gather(*futures)

    with ThreadPoolExecutor(1) as executor:
        tasks = executor.submit(asyncio.run, run_tasks())
        try:
            wait_until(lambda: is_submitted.is_set() or tasks.done())
            yield
        finally:
            is_released.set()
        tasks.result()


def test_a_full_queue_rejects_expensive_requests_and_does_not_block_cheap_ones(diary_graph):
    app = create_app(diary_graph, AccessPolicy())
    with serve_app(app) as http:
        with occupy_expensive_pool(app, EXPENSIVE_THREAD_COUNT + MAX_QUEUED_EXPENSIVE_REQUESTS):
            responses = [*map(http.get, EXPENSIVE_URLS), http.post("/extract", json={"text": "It rains. " * 200})]
            for response in responses:
                assert "expensive requests" in parse_problem(response, 503)["detail"]
                assert response.headers["Retry-After"] == "5"
            assert [http.get(url).status_code for url in (CHEAP_URL, "/search?q=lunch", "/health")] == [200] * 3
            with pytest.raises(ServiceError, match="expensive requests"):
                Client(str(http.base_url), timeout=4).eventualities("i be hungry", "Result", rank="lift")
        assert http.get(f"{CHEAP_URL}&rank=lift").status_code == 200


def test_the_client_retries_a_request_that_was_rejected_as_overload(diary_graph, monkeypatch):
    monkeypatch.setitem(problem_details.RETRY_HEADERS, "Retry-After", "1")
    app = create_app(diary_graph, AccessPolicy())
    with serve_app(app) as http, Client(str(http.base_url)) as client, ThreadPoolExecutor(1) as executor:
        with occupy_expensive_pool(app, EXPENSIVE_THREAD_COUNT + MAX_QUEUED_EXPENSIVE_REQUESTS):
            future = executor.submit(client.eventualities, "i be hungry", "Result", rank="lift")
            wait_until(lambda: 'route="/eventualities",status="503"' in http.get("/metrics").text)
        assert len(future.result()) == 2
