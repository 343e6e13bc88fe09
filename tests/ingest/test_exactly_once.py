"""An ingest that is killed, interrupted, out of disk space, concurrent or on Ray gives the graph of a clean run."""

import re
import resource
import secrets
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from copy import replace
from functools import partial
from random import Random

import psutil
import pyarrow.parquet as pq
import pytest
from support.cli import build_command, build_environment
from support.ledgers import (
    build_document,
    build_sentence,
    parse_conllu,
    read_frequencies,
    read_weights,
    take_snapshot,
    write_corpus,
)
from support.service import wait_until

from asergraph.core.errors import MissingExtraError
from asergraph.cypher.database import Neo4jDatabase
from asergraph.cypher.local_server.home_directory import is_alive
from asergraph.cypher.provenance import read_stats
from asergraph.ingest.executors import process_pool
from asergraph.ingest.executors.ray_cluster import open_ray_mapper
from asergraph.ingest.pipeline import ingest_documents, ingest_files

# These programs run in the ingest's process, before its `main`.
INGEST_PRELUDE = """
import contextlib, itertools, os, pathlib, signal
from unittest.mock import patch

# A shell starts a background job with SIGINT ignored, and its children inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Small shards and transactions give a small corpus many points of failure.
patch("asergraph.ingest.pipeline.MAX_SHARD_CHARACTERS", 500).start()
patch("asergraph.ingest.sync.transactional_load.MAX_TRANSACTION_ROWS", 100).start()
"""

# The ingest suspends itself at a known point, so that the test does not race with it.
SUSPEND_AFTER_SHARDS = """
from asergraph.ingest import pipeline

def count_shards():
    return len(list(pathlib.Path(os.environ["ASERGRAPH_DATA"]).glob("ledger/shards/*.parquet")))

def map_and_suspend(*args, map_in_processes=pipeline.map_in_processes, **kwargs):
    target_count = count_shards() + {count}
    with contextlib.closing(map_in_processes(*args, **kwargs)) as results:
        for result in results:
            yield result
            if count_shards() >= target_count:
                os.kill(os.getpid(), signal.SIGSTOP)
                break
        yield from results

pipeline.map_in_processes = map_and_suspend
"""
SUSPEND_BEFORE_COMMIT = """
from asergraph.cypher.database import Neo4jDatabase

@contextlib.contextmanager
def open_transaction(*args, transaction=Neo4jDatabase.transaction, numbers=itertools.count(1), **kwargs):
    with transaction(*args, **kwargs) as opened:
        yield opened
        if next(numbers) == {number}:
            os.kill(os.getpid(), signal.SIGSTOP)

Neo4jDatabase.transaction = open_transaction
"""

RAY_CLUSTER_PROGRAM = """import sys
from asergraph.ingest.executors.ray_cluster import open_ray_mapper
with open_ray_mapper("local", 1):
    import ray
    from ray.util.client.server.server import serve
    client_server = serve("127.0.0.1", int(sys.argv[1]))
    print(ray.get_runtime_context().gcs_address, flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus.conllu", Random(0), documents=100, sentences=10, names=20)


@pytest.fixture
def expected_snapshot(graph, corpus, tmp_path):
    """The graph of an uninterrupted ingest. The database is empty again afterwards."""
    with Neo4jDatabase(replace(graph.settings, data=tmp_path / "clean")) as database:
        ingest_files(database, [corpus])
    snapshot = take_snapshot(graph)
    graph.write("MATCH (n) DETACH DELETE n")
    return snapshot


def start_ingest(settings, *args, hook="", env=None, **options):
    *python, main_program = build_command()
    return psutil.Popen(
        [*python, INGEST_PRELUDE + hook + main_program, "ingest", *map(str, args)],
        env=build_environment(settings, env),
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def run_ingest(settings, *args, **options):
    """Run an ingest to its end, and return the number of words that it parsed."""
    ingest = start_ingest(settings, *args, **options)
    stderr = ingest.communicate()[1]
    assert ingest.returncode == 0, stderr
    return int(re.search(r"([\d,]+) of them new", stderr)[1].replace(",", ""))


def wait_while_running(ingest, condition):
    wait_until(lambda: ingest.poll() is not None or condition())
    assert ingest.returncode is None, f"the ingest exited early: {ingest.communicate()[1]}"


def wait_until_suspended(ingest):
    wait_while_running(ingest, lambda: ingest.status() == psutil.STATUS_STOPPED)


def wait_for_exit(processes):
    wait_until(lambda: not any(map(is_alive, processes)), timeout=30)


def list_shards(settings):
    return list(settings.data.glob("ledger/shards/*.parquet"))


def count_words(shard_files):
    return sum(sum(pq.read_table(file)["words"].to_pylist()) for file in shard_files)


def test_kills_of_the_ingest_its_workers_and_neo4j(neo4j, settings, graph, corpus, expected_snapshot):
    rng = Random(1)
    for target, expected_status in {"ingest": -signal.SIGKILL, "workers": 1, "interrupt": 130}.items():
        hook = SUSPEND_AFTER_SHARDS.format(count=rng.randint(1, 4))
        ingest = start_ingest(settings, corpus, "--workers", 2, hook=hook)
        wait_until_suspended(ingest)
        children = ingest.children()
        # Not every child is a worker: tqdm's lock starts multiprocessing's resource tracker.
        workers = [child for child in children if child.cmdline()[-1:] == [process_pool.__name__]]
        if target == "workers":
            for worker in workers:
                worker.kill()
        else:
            ingest.send_signal(signal.SIGKILL if target == "ingest" else signal.SIGINT)
        ingest.resume()
        assert "Traceback" not in ingest.communicate()[1]
        assert len(workers) == 2
        assert ingest.returncode == expected_status
        wait_for_exit(children)
    assert count_words(settings.data.rglob("*.parquet")) > 0
    assert read_frequencies(graph) == {}
    for target in ("ingest", "neo4j", "ingest"):
        hook = SUSPEND_BEFORE_COMMIT.format(number=rng.randint(2, 4))
        ingest = start_ingest(settings, corpus, "--workers", 1, hook=hook)
        wait_until_suspended(ingest)
        process = ingest if target == "ingest" else psutil.Process(neo4j.get_address().pid)
        process.kill()
        wait_for_exit([process])
        if target == "neo4j":
            ingest.resume()
        stderr = ingest.communicate()[1]
        assert ingest.returncode == (1 if target == "neo4j" else -signal.SIGKILL)
        assert "Traceback" not in stderr
        assert neo4j.start().uri == settings.neo4j_uri
        assert read_stats(graph)["loading"]
    assert run_ingest(settings, corpus) == 0
    assert take_snapshot(graph) == expected_snapshot


def test_a_full_disk_is_reported_and_no_finished_shard_is_parsed_again(settings, graph, corpus, expected_snapshot):
    for max_file_size in (3_000, 100_000):
        limit_file_size = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (max_file_size, max_file_size))
        ingest = start_ingest(settings, corpus, "--workers", 1, preexec_fn=limit_file_size)
        stderr = ingest.communicate()[1]
        assert ingest.returncode == 1 and "--debug" not in stderr, stderr
    parsed_word_count = count_words(list_shards(settings))
    assert parsed_word_count > 0
    assert run_ingest(settings, corpus, "--workers", 1) <= expected_snapshot["stats"]["words"] - parsed_word_count
    assert take_snapshot(graph) == expected_snapshot


def test_concurrent_writers_are_all_counted(graph):
    def ingest_source(source_number):
        sentence = build_sentence("they sing", "they wait")
        conllu = "".join(build_document(f"d{number}", sentence) for number in range(100))
        ingest_documents(graph, f"writer {source_number}", parse_conllu(conllu))

    with ThreadPoolExecutor(4) as executor:
        list(executor.map(ingest_source, range(4)))
    assert read_frequencies(graph) == {"they sing": 400, "they wait": 400}
    assert read_weights(graph)["they sing", "Reason", "they wait"] == 400


def test_ray_gives_the_same_graph_after_a_worker_is_killed(settings, graph, corpus, expected_snapshot, tmp_path):
    pytest.importorskip("ray")
    storage = tmp_path / "storage"
    ingest = start_ingest(settings, corpus, "--ray", "local", "--workers", 2, "--ray-storage", storage.as_uri())
    wait_while_running(ingest, lambda: list_shards(settings))
    ingest.suspend()
    ray_processes = ingest.children(recursive=True)
    try:
        connections = [connection for process in [ingest, *ray_processes] for connection in process.net_connections()]
        workers = [each for each in ray_processes if each.cmdline()[0].startswith(("ray::IDLE", "ray::_run_task"))]
        for worker in workers:
            worker.kill()
    finally:
        ingest.resume()
        stderr = ingest.communicate()[1]
    assert ingest.returncode == 0, stderr
    listen_addresses = {connection.laddr.ip for connection in connections if connection.status == psutil.CONN_LISTEN}
    assert workers and listen_addresses and listen_addresses <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    assert take_snapshot(graph) == expected_snapshot
    assert storage.is_dir() and not list(storage.glob("*/*.parquet"))
    wait_for_exit(ray_processes)


def test_a_running_ray_cluster_is_joined_directly_or_by_its_client(settings, graph, corpus, expected_snapshot):
    pytest.importorskip("ray")
    env = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        client_port = listener.getsockname()[1]
    command = [*build_command()[:-1], RAY_CLUSTER_PROGRAM, str(client_port)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=build_environment(env=env), **pipes) as cluster:
        gcs_address = cluster.stdout.readline().strip()
        assert gcs_address.startswith("127.0.0.1:")
        for name, address in {"direct": gcs_address, "client": f"ray://127.0.0.1:{client_port}"}.items():
            graph.write("MATCH (n) DETACH DELETE n")
            assert run_ingest(replace(settings, data=settings.data.with_name(name)), corpus, "--ray", address, env=env)
            assert take_snapshot(graph) == expected_snapshot


def test_the_ray_client_names_its_missing_dependency(monkeypatch):
    pytest.importorskip("ray")
    monkeypatch.setitem(sys.modules, "grpc", None)
    with pytest.raises(MissingExtraError, match=r"grpc.*\[ray\]"), open_ray_mapper("ray://127.0.0.1", 1):
        pass
