"""Benchmarks on a graph of real text: ingest, requests, learning, export and import."""

import random
import shutil
from argparse import Namespace
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from deployment import Deployment
from measurement import Measurement, measure_call
from text_speed import SENTENCE, read_first_texts
from workloads import Workload, measure_cli, measure_python, measure_rest

import asergraph
from asergraph.core.relation import DISCOURSE_TYPES
from asergraph.core.results import Eventuality
from asergraph.service.schemas import requests as q
from asergraph.service.schemas.concepts import ConceptsRequest
from asergraph.service.schemas.coreference import ResolveQuestion
from asergraph.service.schemas.entailment import EntailmentsRequest

SAMPLE = Path(asergraph.__file__).parent / "service" / "sample" / "everyday.txt"
SMALL_TEXT = "I was hungry, so I ate. She laughed because he smiled. When we arrived, they left.\n"
SCHEMA = {"sentence": "The cat ate the fish because it was hungry.", "pronoun": "it"}
PAIRS = "premise_pred\thypothesis_pred\ndevour\teat\nbuy\town\nbe born in\tvisit\n"


def measure_ingest(args: Namespace) -> Iterator[Measurement]:
    """Yield the cost of ingesting each corpus in `args`, then of adding and removing a small file."""
    small_path = args.directory / "small.txt"
    small_path.write_text(SMALL_TEXT)
    for name, files in _get_corpora(args).items():
        with Deployment(args.directory / f"{name}-data", fresh=True) as deployment:
            metrics = deployment.measure_command("ingest", *files) | deployment.measure_size()
            yield Measurement(
                "ingest", "CLI", name, {"words_a_second": metrics["words"] / metrics["seconds"]} | metrics
            )
            for repetition in ("first", "second"):  # the first also waits for Neo4j to plan its queries
                yield Measurement(
                    f"ingest three sentences, {repetition} time",
                    "CLI",
                    name,
                    deployment.measure_command("ingest", small_path),
                )
                yield Measurement(
                    f"remove them, {repetition} time", "CLI", name, deployment.measure_command("remove", small_path)
                )


def measure_requests(args: Namespace) -> Iterator[Measurement]:
    """Yield the latencies of exact requests on each corpus in `args`, through each interface."""
    for name, deployment in _iterate_deployments(args):
        sampler, text = (
            CorpusRequestSampler(deployment),
            " ".join(read_first_texts(_get_corpora(args)[name][0], 2000))[:10_000],
        )
        head, relation, tail = sampler.sample_edge()
        workloads = [
            Workload("one hop", lambda sampler=sampler: sampler.sample_path_request(1)),
            Workload("two hops", lambda sampler=sampler: sampler.sample_path_request(2)),
            Workload("one hop, 32 clients", lambda sampler=sampler: sampler.sample_path_request(1), 4, 32),
            Workload(
                "one hop, one origin", lambda sampler=sampler: sampler.sample_path_request(1, origin="connective"), 0.2
            ),
            Workload(
                "relations", lambda sampler=sampler: q.RelationsRequest.create(**sampler.sample_endpoints("id")), 0.2
            ),
            Workload("evidence", lambda sampler=sampler: sampler.sample_evidence_request(), 0.2),
            Workload("search", lambda sampler=sampler: q.SearchRequest.create(q=sampler.sample_node().name), 0.2),
            Workload("stats", q.StatsRequest, 0.1),
            Workload("extract a sentence", lambda: q.ExtractQuestion(text=SENTENCE), 0.2),
            Workload("extract 10,000 characters", lambda text=text: q.ExtractQuestion(text=text), 0.01),
        ]
        commands = {"evidence": ["query", head.id, "--relation", relation, "--tail", tail.id], "stats": ["stats"]}
        with deployment.start_service() as service, asergraph.Client(service.url) as client:
            yield from measure_rest(service, name, workloads, args.requests)
            job = measure_call(lambda: client.wait(client.add("new", SMALL_TEXT)))
            yield Measurement("add three sentences", "REST", name, {"seconds": job["seconds"]})
        yield from measure_python(deployment, name, workloads, args.requests)
        with asergraph.open_graph(deployment.data) as graph:
            yield Measurement(
                "add three sentences", "Python", name, measure_call(lambda: graph.add("new", SMALL_TEXT.lower()))
            )
        deployment.measure_command("remove", "new")
        yield from measure_cli(deployment, name, commands, args.requests)


def measure_exchange(args: Namespace) -> Iterator[Measurement]:
    """Yield the cost of rebuild, export and import on each corpus in `args`."""
    for name, deployment in _iterate_deployments(args):
        yield Measurement("rebuild", "CLI", name, deployment.measure_command("rebuild"))
        for format in ("tsv", "parquet", "aser"):
            files = args.directory / "exported"
            shutil.rmtree(files, ignore_errors=True)
            yield Measurement(
                f"export, {format}", "CLI", name, deployment.measure_command("export", files, "--format", format)
            )
            with Deployment(args.directory / "imported-data", fresh=True) as copy:
                yield Measurement(
                    f"import, {format}, with Neo4j's start", "CLI", name, copy.measure_command("import", files)
                )


def measure_learning(args: Namespace) -> Iterator[Measurement]:
    """Yield the cost of each learning command on each corpus in `args`, and of the requests that it enables."""
    pairs_path = args.directory / "pairs.tsv"
    pairs_path.write_text(PAIRS)
    for name, deployment in _iterate_deployments(args):
        for command in (["bootstrap"], ["entail", "learn"], ["index"]):
            yield Measurement(" ".join(command), "CLI", name, deployment.measure_command(*command))
        yield Measurement(
            "entail check, three pairs", "CLI", name, deployment.measure_command("entail", "check", pairs_path)
        )
        sampler = CorpusRequestSampler(deployment)
        workloads = [
            Workload(
                "one hop, generalized", lambda sampler=sampler: sampler.sample_path_request(1, generalize=True), 0.1
            ),
            Workload(
                "relations, generalized",
                lambda sampler=sampler: q.RelationsRequest.create(**sampler.sample_endpoints("name"), generalize=True),
                0.1,
            ),
            Workload("concepts", lambda sampler=sampler: ConceptsRequest.create(head=sampler.sample_node().id), 0.1),
            Workload(
                "entailments", lambda sampler=sampler: EntailmentsRequest.create(head=sampler.sample_node().id), 0.1
            ),
            Workload("resolve", lambda: ResolveQuestion.create(**SCHEMA, candidates=["the cat", "the fish"]), 0.02),
        ]
        with deployment.start_service() as service:
            yield from measure_rest(service, name, workloads, args.requests)
        yield from measure_python(deployment, name, workloads, args.requests)


def _get_corpora(args: Namespace) -> dict[str, list[Path]]:
    return {"sample": [SAMPLE]} | ({"corpus": args.corpus} if args.corpus else {})


def _iterate_deployments(args: Namespace) -> Iterator[tuple[str, Deployment]]:
    for name, files in _get_corpora(args).items():
        with Deployment(args.directory / f"{name}-data") as deployment:
            if not deployment.data.exists():
                deployment.measure_command("ingest", *files)
            yield name, deployment


class CorpusRequestSampler:
    """Seeded requests about the frequent nodes of `deployment`, and about their edges."""

    def __init__(self, deployment: Deployment) -> None:
        self._rng = random.Random(0)
        with asergraph.open_graph(deployment.data) as graph:
            hits = (result for word in ("i", "he", "she", "we", "it") for result in graph.search(word, limit=1000))
            self._nodes = [result.eventuality for result in hits]
            neighborhoods = (graph.neighbourhood(self.sample_node(), direction="out") for _ in range(50))
            self._edges = cycle([edge[:3] for result in neighborhoods for edge in result.edges()])

    def sample_node(self) -> Eventuality:
        """Return a random node, weighted by frequency."""
        return self._rng.choices(self._nodes, [node.frequency for node in self._nodes])[0]

    def sample_edge(self) -> tuple[Eventuality, str, Eventuality]:
        """Return the next sampled edge as head, relation type and tail."""
        return next(self._edges)

    def sample_endpoints(self, field: str) -> dict[str, str]:
        """Return the attribute `field` of the head and the tail of the next edge."""
        head, _, tail = self.sample_edge()
        return {"head": getattr(head, field), "tail": getattr(tail, field)}

    def sample_path_request(self, hops: int, **options: object) -> q.EventualitiesRequest:
        """Return a request with `options` for `hops` random relation types from a random node."""
        relations = self._rng.choices(DISCOURSE_TYPES, k=hops)
        return q.EventualitiesRequest.create(head=self.sample_node(), relation=relations, **options)

    def sample_evidence_request(self) -> q.EvidenceRequest:
        """Return the evidence request of the next edge."""
        head, relation, tail = self.sample_edge()
        return q.EvidenceRequest.create(head=head, relation=relation, tail=tail)
