"""The headline timings, through the command line and REST alone, so that another version can run beside this one."""

import json
import random
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import httpx
import psutil
from corpus_speed import SAMPLE
from deployment import COMMAND, Deployment, RunningService, get_cpu_seconds
from generated_graph import generate_graph
from measurement import Measurement, Metrics, measure_latencies
from queries import TYPES, RequestSampler, format_size, get_directories
from rest import measure_requests
from text_speed import SENTENCE, add_throughput, measure_spacy, read_first_texts, write_records

from asergraph.service.graph_api import ENDPOINTS
from asergraph.service.schemas.question_answering import AskRequest
from asergraph.service.schemas.requests import NeighborhoodRequest
from asergraph.service.schemas.topics import CausesRequest

JOB_CLIENT_COUNT = 4
MAX_JOB_SECONDS = 60  # a version that runs jobs one at a time is measured on those that it finishes in this time
MAX_WARMUP_SECONDS = 120
PEOPLE = ["the king", "the old man", "the girl", "the captain", "the doctor"]
ACTIONS = ["cry", "leave the house", "laugh", "go to London", "lose money", "run away", "fall ill", "stay at home"]
TOPICS = "death|fire|war|hunger|anger|a delay|an accident|illness|poverty|fear|flooding|divorce|failure|sleep".split(
    "|"
)


def compare_extraction(args: Namespace) -> Iterator[Measurement]:
    """Yield each version's throughput with one worker on each of `args.text`, and its ratio to spaCy's parse."""
    input_path = args.directory / "text.jsonl"
    for path in args.text:
        texts = read_first_texts(path, args.words)
        write_records(input_path, texts)
        spacy = args.spacy and measure_spacy(args.spacy, read_first_texts(path, args.words // 5))
        for version, deployment in _open_deployments(args, "no-data"):
            metrics = add_throughput(texts, deployment.measure_command("extract", input_path, "--workers", 1))
            ratio = {"times_spacy": metrics["words_per_cpu_second"] / spacy["words_per_cpu_second"]} if spacy else {}
            yield Measurement("extract, one worker", "CLI", path.name, ratio | metrics, version)


def compare_ingest(args: Namespace) -> Iterator[Measurement]:
    """Yield each version's cost of ingesting `args.corpus` into a new graph."""
    for version, deployment in _open_deployments(args, "corpus", fresh=True):
        metrics = deployment.measure_command("ingest", *args.corpus or [SAMPLE]) | deployment.measure_size()
        yield Measurement("ingest", "CLI", "corpus", metrics, version)


def compare_second_ingest(args: Namespace) -> Iterator[Measurement]:
    """Yield each version's cost of ingesting the second file of `args.second` after the first."""
    if not args.second:
        yield Measurement("second ingest", "CLI", "", {}, "not run: give --second")
        return
    for version, deployment in _open_deployments(args, "second", fresh=True):
        for feature, path in zip(("first ingest", "second ingest"), args.second, strict=True):
            yield Measurement(feature, "CLI", path.name, deployment.measure_command("ingest", path), version)


def compare_index(args: Namespace) -> Iterator[Measurement]:
    """Yield each version's cost of `index` on the graph of `args.corpus`. A second run finds it up to date."""
    for version, deployment in _open_deployments(args, "corpus"):
        _ensure_corpus(args, deployment)
        yield Measurement("index", "CLI", "corpus", deployment.measure_command("index"), version)


def compare_questions(args: Namespace) -> Iterator[Measurement]:
    """Yield the latency of /ask and /causes on the graph of `args.corpus`, also within its first file."""
    questions = [f"Why did {person} {action}?" for person in PEOPLE for action in ACTIONS]
    where = [f"source={(args.corpus or [SAMPLE])[0].resolve()}"]
    for version, deployment in _open_deployments(args, "corpus"):
        _ensure_corpus(args, deployment)
        with deployment.start_service() as service:
            if "/ask" not in httpx.get(f"{service.url}/openapi.json", trust_env=False).json()["paths"]:
                yield Measurement("ask; causes", "REST", "corpus", {}, f"{version}: not available")
                continue
            _wait_until_idle(service)
            for suffix, options in (("", {}), (", where", {"where": where})):
                workloads = {
                    "ask": [AskRequest.create(q=question, **options) for question in questions],
                    "causes": [CausesRequest.create(topic=topic, **options) for topic in TOPICS],
                }
                for name, requests in workloads.items():
                    yield Measurement(name + suffix, "REST", "corpus", measure_requests(service, requests), version)


def compare_jobs(args: Namespace) -> Iterator[Measurement]:
    """Yield each version's rate of one-sentence jobs, from the first request until the last job is done."""
    rng = random.Random(0)
    texts = [
        f"On day {day}, {rng.choice(PEOPLE)} had to {rng.choice(ACTIONS)} because we paid {day} dollars."
        for day in range(max(1, args.requests // 4))
    ]
    for version, deployment in _open_deployments(args, "jobs", fresh=True):
        deployment.measure_command("ingest", SAMPLE)
        with deployment.start_service() as service, httpx.Client(base_url=service.url, trust_env=False) as http:
            _run_jobs(http, [SENTENCE])  # loads the worker's parser, and plans the queries of a load
            _wait_until_idle(service)
            yield Measurement("small jobs", "REST", f"{len(texts)} jobs", _run_jobs(http, texts), version)


def compare_queries(args: Namespace) -> Iterator[Measurement]:
    """Yield each version's start-up time and query latencies on each graph of `args.graph`."""
    for size in args.graph:
        graph_directory, _ = get_directories(args.directory, *size)
        if not (graph_directory / "relations.parquet").exists():
            generate_graph(graph_directory, *size)
        for version, deployment in _open_deployments(args, graph_directory.name):
            if not deployment.data.exists():
                metrics = deployment.measure_command("import", graph_directory)
                yield Measurement("import, Parquet", "CLI", format_size(*size), metrics, version)
            with deployment.start_service() as service:
                for feature, metrics in _measure_queries(service, RequestSampler(graph_directory), args.requests):
                    yield Measurement(feature, "REST", format_size(*size), metrics, version)


def compare_ray(args: Namespace) -> Iterator[Measurement]:
    """Yield the CPU time for each word that each version's coordinator spends on `args.ray` before the load."""
    if not args.ray:
        yield Measurement("ingest on Ray", "CLI", "", {}, "not run: give --ray")
        return
    small_path = args.directory / "sentence.txt"
    small_path.write_text(SENTENCE)
    for version, deployment in _open_deployments(args, "ray", fresh=True):
        startup_seconds = _measure_coordinator(deployment, [small_path])
        cpu_seconds = _measure_coordinator(deployment, args.ray) - startup_seconds
        metrics = {"coordinator_cpu_us_per_word": 1e6 * cpu_seconds / deployment.read_stats()["words"]}
        yield Measurement("ingest on Ray", "CLI", args.ray[0].name, metrics, version)


def _open_deployments(args: Namespace, name: str, fresh: bool = False) -> Iterator[tuple[str, Deployment]]:
    for version, command in (({"beside": args.beside} if args.beside else {}) | {"this": COMMAND}).items():
        with Deployment(args.directory / f"{name}-{version}", fresh, command) as deployment:
            yield version, deployment


def _ensure_corpus(args: Namespace, deployment: Deployment) -> None:
    if not deployment.data.exists():
        deployment.measure_command("ingest", *args.corpus or [SAMPLE])


def _wait_until_idle(service: RunningService) -> float:
    """Return the seconds for which Neo4j stays busy, as it does while `service` warms it up."""
    start_time = time.perf_counter()
    while service.neo4j.cpu_percent(1) > 5 and time.perf_counter() - start_time < MAX_WARMUP_SECONDS:
        pass
    return time.perf_counter() - start_time


def _measure_queries(service: RunningService, sampler: RequestSampler, count: int) -> Iterator[tuple[str, Metrics]]:
    def draw_paths(request_count: int, hops: int, **options: bool) -> list:
        return [sampler.draw_path_request(hops, TYPES, "", **options) for _ in range(max(1, request_count))]

    start_time = time.perf_counter()
    measure_requests(service, draw_paths(1, 1))
    yield "serve, until it answers", {"seconds": service.start_seconds + time.perf_counter() - start_time}
    yield "one hop, at once", measure_requests(service, draw_paths(count // 20, 1))
    yield "warm-up behind the port", {"seconds": _wait_until_idle(service)}
    yield "one hop", measure_requests(service, draw_paths(count, 1))
    opener = build_opener(ProxyHandler({}))
    targets = [ENDPOINTS[type(request)].encode_request(request)[0] for request in draw_paths(count, 1)]
    yield "one hop, new connections", measure_latencies(lambda path: opener.open(service.url + path).read(), targets)
    yield "two hops, all 15 types", measure_requests(service, draw_paths(count, 2))
    yield "one hop, inverse", measure_requests(service, draw_paths(count, 1, inverse=True))
    neighborhoods = [NeighborhoodRequest.create(head=sampler.draw_by_frequency()) for _ in range(max(1, count // 4))]
    yield "neighborhood", measure_requests(service, neighborhoods)


def _run_jobs(http: httpx.Client, texts: list[str]) -> Metrics:
    def post_text(text: str) -> str:
        response = http.post("/documents", json={"source": "jobs", "documents": [{"text": text}]}, timeout=60)
        return response.raise_for_status().json()["id"]

    start_time, done_count = time.perf_counter(), 0
    with ThreadPoolExecutor(JOB_CLIENT_COUNT) as executor:
        job_ids = list(executor.map(post_text, texts))
    accept_seconds = time.perf_counter() - start_time
    while done_count < len(job_ids) and (not done_count or time.perf_counter() - start_time < MAX_JOB_SECONDS):
        job = http.get(f"/jobs/{job_ids[done_count]}").json()
        if job["state"] == "failed":
            sys.exit(f"A job failed: {json.dumps(job)}")
        if job["state"] == "done":
            done_count += 1
        else:
            time.sleep(0.05)
    seconds = time.perf_counter() - start_time
    return {"done_a_second": done_count / seconds, "accepted_a_second": len(texts) / accept_seconds, "done": done_count}


def _measure_coordinator(deployment: Deployment, paths: list[Path]) -> float:
    """Ingest `paths` on a local Ray cluster, and return the command's own CPU seconds up to its commit."""
    cpu_seconds, messages = None, []
    with deployment.start_command("ingest", *paths, "--ray", "local", stderr=subprocess.PIPE) as process:
        for line in process.stderr:
            messages.append(line.decode())
            if line.startswith(b"Read "):
                cpu_seconds = get_cpu_seconds(psutil.Process(process.pid))
    if cpu_seconds is None:
        sys.exit(f"asergraph ingest failed:\n{''.join(messages[-20:])}")
    return cpu_seconds
