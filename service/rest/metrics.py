"""Prometheus metrics. Labels hold route templates, never request parameters."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import override

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...core.errors import AsergraphError
from ...ingest.jobs.queue import JobQueue, QueueUnavailableError
from ..knowledge_graph import KnowledgeGraph

_DURATION_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.3, 1, 3, 10, 30)
_LABELED_METHODS = {"GET", "HEAD", "POST", "OPTIONS"}


class _StatusCollector(Collector):
    def __init__(self, knowledge_graph: KnowledgeGraph, job_queue: JobQueue) -> None:
        self.knowledge_graph, self.job_queue = knowledge_graph, job_queue

    @override
    def collect(self) -> Iterator[GaugeMetricFamily]:
        load_state = None
        with suppress(AsergraphError):
            load_state = self.knowledge_graph.check_load_state()
        yield GaugeMetricFamily("asergraph_database_up", "Whether Neo4j responds.", load_state is not None)
        if load_state is not None:
            yield GaugeMetricFamily("asergraph_loading", "Whether a load is unfinished.", load_state != "complete")
        with suppress(QueueUnavailableError):
            job_gauge = GaugeMetricFamily("asergraph_jobs", "Jobs in each state.", labels=["state"])
            for state, job_count in self.job_queue.count_jobs_by_state().items():
                job_gauge.add_metric([state], job_count)
            yield job_gauge


def create_registry(knowledge_graph: KnowledgeGraph, job_queue: JobQueue) -> CollectorRegistry:
    """Return a registry with the process's metrics and the state of `knowledge_graph` and `job_queue`."""
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_StatusCollector(knowledge_graph, job_queue))
    return registry


class MetricsMiddleware:
    """Records the count and the duration of requests in `registry`."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self.app = app
        labels = ["method", "route", "status"]
        counter = Counter("asergraph_requests", "Requests answered.", labels, registry=registry)
        histogram = Histogram(
            "asergraph_request_seconds", "Time to respond.", ["route"], registry=registry, buckets=_DURATION_BUCKETS
        )
        self._get_counter, self._get_histogram = cache(counter.labels), cache(histogram.labels)  # `labels` takes a lock

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        start_time, status = time.perf_counter(), 500

        async def send_and_record_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self.app(scope, receive, send_and_record_status)
        finally:
            route = getattr(scope.get("route"), "path_format", "other")
            method = scope["method"] if scope["method"] in _LABELED_METHODS else "other"
            self._get_counter(method, route, status).inc()
            self._get_histogram(route).observe(time.perf_counter() - start_time)
