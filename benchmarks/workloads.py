"""Runs the same workloads through REST, the library and the command line."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from deployment import Deployment, RunningService
from measurement import Measurement, measure_latencies, summarize_latencies
from rest import measure_requests

import asergraph
from asergraph.service.schemas.requests import GraphRequest

MAX_COMMAND_RUNS = 3


class Workload(NamedTuple):
    """One kind of request, which gives one row of a report."""

    feature: str
    sample_request: Callable[[], GraphRequest[Any]]
    request_fraction: float = 1  # of the benchmark's request count; lower for slow or minor endpoints
    client_count: int = 1

    def sample_requests(self, request_count: int) -> list[GraphRequest[Any]]:
        """Return `request_fraction` times `request_count` requests, and at least one."""
        return [self.sample_request() for _ in range(max(1, round(self.request_fraction * request_count)))]


def measure_rest(
    service: RunningService, graph_name: str, workloads: Sequence[Workload], request_count: int
) -> Iterator[Measurement]:
    """Run `workloads` against `service` in order. There is no warm-up, so the first row shows cold-start latency."""
    yield Measurement("serve, with Neo4j's start", "CLI", graph_name, {"seconds": service.start_seconds})
    for workload in workloads:
        figures = measure_requests(service, workload.sample_requests(request_count), workload.client_count)
        yield Measurement(workload.feature, "REST", graph_name, figures)
    processes = {"python_mb": service.process, "java_mb": service.neo4j}
    memory_figures = {name: process.memory_info().rss >> 20 for name, process in processes.items()}
    yield Measurement("serve, afterwards", "CLI", graph_name, memory_figures)


def measure_python(
    deployment: Deployment, graph_name: str, workloads: Sequence[Workload], request_count: int
) -> Iterator[Measurement]:
    """Run the single-client `workloads` through the library, with a tenth of `request_count` requests."""
    with asergraph.open_graph(deployment.data) as knowledge_graph:

        def execute_request(request: GraphRequest[Any]) -> None:
            with suppress(asergraph.UnknownEventualityError, asergraph.SeveralEventualitiesError):
                knowledge_graph.execute_request(request)

        knowledge_graph.extract("It rains.")
        knowledge_graph.database.connect()
        for workload in workloads:
            if workload.client_count == 1:
                requests = workload.sample_requests(request_count // 10)
                yield Measurement(workload.feature, "Python", graph_name, measure_latencies(execute_request, requests))


def measure_cli(
    deployment: Deployment, graph_name: str, commands: dict[str, list[str]], request_count: int
) -> Iterator[Measurement]:
    """Time `commands`, the arguments for each feature, as new processes while Neo4j is running."""
    run_count = min(MAX_COMMAND_RUNS, max(1, request_count // 100))
    for feature, args in commands.items():
        yield Measurement(
            feature,
            "CLI",
            graph_name,
            summarize_latencies([deployment.measure_command(*args)["seconds"] for _ in range(run_count)]),
        )
