"""Measures the import of a generated graph, and the latency of queries on it."""

import math
import random
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb
import generated_aser
import numpy as np
import pyarrow.parquet as pq
from deployment import Deployment
from generated_graph import generate_graph
from measurement import Measurement, measure_latencies
from workloads import Workload, measure_cli, measure_python, measure_rest

import asergraph
from asergraph.core.relation import DISCOURSE_TYPES, RelationType
from asergraph.service.schemas import requests

CLIENT_COUNT = 32
TYPES = list(RelationType)
TWO_HOPS_SQL = Path(__file__).with_name("two_hops.sql")


def measure_parquet_import(args: Namespace) -> Iterator[Measurement]:
    """Yield the cost of importing each graph of `args.graph` from Parquet."""
    for node_count, edge_count in args.graph:
        graph_directory, data = get_directories(args.directory, node_count, edge_count)
        if not (graph_directory / "relations.parquet").exists():
            generate_graph(graph_directory, node_count, edge_count)
        with Deployment(data, fresh=True) as deployment:
            yield Measurement(
                "import, Parquet",
                "CLI",
                format_size(node_count, edge_count),
                deployment.measure_command("import", graph_directory) | deployment.measure_size(),
            )


def measure_aser_import(args: Namespace) -> Iterator[Measurement]:
    """Yield the cost of importing each graph of `args.graph` from a KG.db."""
    for node_count, edge_count in args.graph:
        path = args.directory / f"KG-{node_count}-{edge_count}.db"
        if not path.exists():
            generated_aser.generate(path, node_count, edge_count)
        with Deployment(args.directory / "aser-data", fresh=True) as deployment:
            yield Measurement(
                "import, KG.db",
                "CLI",
                format_size(node_count, edge_count),
                deployment.measure_command("import", path) | deployment.measure_size(),
            )


def measure_queries(args: Namespace) -> Iterator[Measurement]:
    """Yield query latencies on each graph of `args.graph`, through REST, Python and the CLI."""
    for node_count, edge_count in args.graph:
        (graph_directory, data), name = (
            get_directories(args.directory, node_count, edge_count),
            format_size(node_count, edge_count),
        )
        if not data.exists():
            yield from measure_parquet_import(Namespace(directory=args.directory, graph=[(node_count, edge_count)]))
        sampler = RequestSampler(graph_directory)
        workloads = _build_workloads(sampler)
        commands = {
            "query, one hop": ["query", sampler.hub_id, "--relation", "Result"],
            "query, two hops, by English": [
                "query",
                sampler.draw_uniformly("name"),
                "--relation",
                "Result",
                "--relation",
                "Reason",
            ],
        }
        with Deployment(data) as deployment:
            with deployment.start_service() as service:
                yield from measure_rest(service, name, workloads, args.requests)
            yield from measure_python(deployment, name, workloads, args.requests)
            yield from measure_cli(deployment, name, commands, args.requests)
            sampled_requests = [sampler.draw_path_request(2, TYPES) for _ in range(max(1, args.requests // 10))]
            yield _compare_with_sql(deployment, graph_directory, name, sampled_requests)


def get_directories(directory: Path, node_count: int, edge_count: int) -> tuple[Path, Path]:
    """Return where, in `directory`, the graph of `node_count` and `edge_count` has its files and its data directory."""
    return directory / f"generated-{node_count}-{edge_count}", directory / f"generated-{node_count}-{edge_count}-data"


def format_size(node_count: int, edge_count: int) -> str:
    """Return the name of the graph of `node_count` and `edge_count` in a report."""
    return f"{node_count:,} x {edge_count:,}"


class RequestSampler:
    """Draws seeded requests about the generated graph in `graph_directory`."""

    def __init__(self, graph_directory: Path) -> None:
        self.nodes = pq.read_table(graph_directory / "eventualities.parquet", columns=["id", "name", "frequency"])
        self.hub_id: str = self.nodes["id"][-1].as_py()
        self.rng = random.Random(0)
        self._cumulative_frequencies = np.cumsum(self.nodes["frequency"].to_numpy())

    def draw_by_frequency(self, column: str = "id") -> str:
        """Return `column` of a node that is drawn in proportion to its frequency."""
        rank = np.searchsorted(self._cumulative_frequencies, self.rng.random() * self._cumulative_frequencies[-1])
        return self.nodes[column][rank].as_py()

    def draw_uniformly(self, column: str) -> str:
        """Return `column` of a uniformly drawn node."""
        return self.nodes[column][self.rng.randrange(len(self.nodes))].as_py()

    def draw_path_request(
        self, hops: int, types: Sequence[RelationType], head: str = "", **options: Any
    ) -> requests.EventualitiesRequest:
        """Return a request for `hops` relations drawn from `types`, from `head` or else a drawn node."""
        relations = self.rng.choices(types, k=hops)
        return requests.EventualitiesRequest(head=head or self.draw_by_frequency(), relation=relations, **options)

    def draw_pair_request(self, hops: int) -> requests.RelationsRequest:
        """Return a request for the paths of length `hops` between two drawn nodes."""
        return requests.RelationsRequest.create(head=self.draw_by_frequency(), tail=self.draw_by_frequency(), hops=hops)


def _build_workloads(sampler: RequestSampler) -> list[Workload]:
    def draw_words() -> str:
        return " ".join(sampler.rng.sample(sampler.draw_by_frequency("name").split(), 2))

    return [
        Workload("one hop", lambda: sampler.draw_path_request(1, TYPES)),
        Workload(
            "one hop, the hub of ties", lambda: sampler.draw_path_request(1, [RelationType.RESULT], sampler.hub_id), 0.2
        ),
        Workload("relations, one hop", lambda: sampler.draw_pair_request(1)),
        Workload("two hops, 14 discourse types", lambda: sampler.draw_path_request(2, DISCOURSE_TYPES)),
        Workload("two hops, all 15 types", lambda: sampler.draw_path_request(2, TYPES)),
        Workload("relations, two hops", lambda: sampler.draw_pair_request(2)),
        Workload(f"one hop, {CLIENT_COUNT} clients", lambda: sampler.draw_path_request(1, TYPES), 4, CLIENT_COUNT),
        # Drawn uniformly, because the service caches the parses of repeated heads.
        Workload(
            "one hop, any head, by id", lambda: sampler.draw_path_request(1, TYPES, sampler.draw_uniformly("id")), 0.5
        ),
        Workload(
            "one hop, any head, by English",
            lambda: sampler.draw_path_request(1, TYPES, sampler.draw_uniformly("name")),
            0.5,
        ),
        Workload("one hop, inverse", lambda: sampler.draw_path_request(1, TYPES, inverse=True), 0.5),
        Workload("a node with its totals", lambda: requests.DetailRequest(id=sampler.draw_by_frequency()), 0.2),
        Workload("neighbourhood", lambda: requests.NeighborhoodRequest.create(head=sampler.draw_by_frequency()), 0.1),
        Workload("search", lambda: requests.SearchRequest.create(q=draw_words(), prefix=True), 0.05),
        Workload("examples", requests.ExamplesRequest.create, 0.005),
    ]


def _compare_with_sql(
    deployment: Deployment, graph_directory: Path, name: str, sampled_requests: list[requests.EventualitiesRequest]
) -> Measurement:
    """Time the same two-hop requests in DuckDB, and exit if any of its results differs."""
    expected: list[list[tuple[str, float]]] = []
    with duckdb.connect() as sql:
        sql.execute(
            "CREATE TABLE edges AS FROM read_parquet(?) ORDER BY type, head", [f"{graph_directory}/relations.parquet"]
        )
        text = TWO_HOPS_SQL.read_text()
        latency_summary = measure_latencies(
            lambda request: expected.append(sql.execute(text, [request.head, *request.relation]).fetchall()),
            sampled_requests,
        )
    with asergraph.open_graph(deployment.data) as knowledge:
        for request, rows in zip(sampled_requests, expected, strict=True):
            results = knowledge.execute_request(request).results
            if [result.eventuality.id for result in results] != [id for id, _ in rows] or not all(
                math.isclose(result.probability, probability)
                for result, (_, probability) in zip(results, rows, strict=True)
            ):
                raise SystemExit(f"SQL and asergraph return different results for {request}.")
    return Measurement(
        "two hops, all 15 types",
        "peer",
        name,
        latency_summary,
        f"DuckDB in memory; answers that agree: {len(expected)} of {len(sampled_requests)}",
    )
