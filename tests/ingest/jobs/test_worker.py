from copy import replace

import httpx
import psutil
import pytest
from support.files import write_records
from support.ledgers import read_frequencies
from support.service import BackgroundCommand, TcpProxy, wait_until

from asergraph import Client, KnowledgeGraph
from asergraph.cypher.provenance import read_stats
from asergraph.ingest.jobs.queue import MAX_FAILED_ATTEMPTS, JobQueue
from asergraph.ingest.jobs.worker import JobWorker, ingest_texts
from asergraph.ingest.ledger import Ledger
from asergraph.ingest.pipeline import ingest_paths

RAIN = "It rained, so we stayed home."
FRENCH = "Nous sommes restés à la maison parce qu'il pleuvait beaucoup ce jour-là."


def get_rain_weight(api):
    return api.eventualities("It rains", "Result")[0].weight


def test_serve_runs_jobs_reports_skips_and_its_worker_exits_with_it(settings, tmp_path):
    with BackgroundCommand(tmp_path / "log", "serve", "--port", 0, settings=settings) as serve:
        client = Client(serve.wait_for_url())
        body = {"source": "notes", "documents": [{"id": "a", "text": RAIN}, {"id": "b", "text": FRENCH}]}
        accepted = httpx.post(f"{client.url}/documents", json=body)
        assert (accepted.status_code, accepted.headers["Location"]) == (202, f"/jobs/{accepted.json()['id']}")
        job = client.wait(accepted.json()["id"])
        assert (job.progress, job.documents, job.skipped) == (1, 2, 1)
        assert (job.skips[0].document, job.skips[0].id, job.skips[0].reason) == (1, "b", "not English")
        assert get_rain_weight(client) == 1

        (worker,) = psutil.Process(serve.process.pid).children()
        worker.kill()
        client.add("notes", {"b": "It rained, so we left."})
        client.wait(client.add("notes", {"b": RAIN}))
        assert (get_rain_weight(client), len(client.eventualities("It rains", "Result"))) == (2, 1)

        serve.process.kill()
        wait_until(lambda: not JobWorker(settings).is_running_elsewhere())


def test_a_job_survives_a_killed_worker_and_a_lost_database_and_counts_once(settings, tmp_path):
    queue = JobQueue(settings.data)
    job = queue.add_job("notes", [(str(number), f"{RAIN} I counted {number} drops.") for number in range(300)])
    with BackgroundCommand(tmp_path / "first", "worker", "--workers", 1, settings=settings) as worker:
        wait_until(lambda: queue.get_job(job.id).progress > 0)
        worker.process.kill()
    assert queue.get_job(job.id).state == "running"

    with TcpProxy(settings.neo4j_uri) as proxy:
        proxy.disconnect()
        with BackgroundCommand(
            tmp_path / "second", "worker", settings=replace(settings, neo4j_uri=proxy.uri)
        ) as worker:
            assert "Neo4j" in wait_until(lambda: queue.get_job(job.id).error)
            proxy.is_accepting = True
            wait_until(lambda: queue.get_job(job.id).finished)
            assert worker.stop() == 0
    job = queue.get_job(job.id)
    assert (job.state, job.failures, job.error) == ("done", 0, None)
    with KnowledgeGraph(settings) as knowledge_graph:
        assert (get_rain_weight(knowledge_graph), knowledge_graph.stats().documents) == (300, 300)


def test_batched_jobs_keep_their_own_outcomes_and_errors(graph, monkeypatch):
    queue = JobQueue(graph.settings.data)
    jobs = [
        queue.add_job("notes", [("1", "They wait."), ("2", "They sing.")]),
        queue.add_job("other", [("1", "They wait."), ("2", FRENCH)]),
        queue.add_job("notes", [("2", "They sing."), ("1", "They run.")]),
        queue.add_job("bootstrap", [(None, RAIN)]),  # a reserved name
        queue.add_job("notes", [("1", "They sleep.")]),
        queue.add_job("notes", []),
    ]
    monkeypatch.setattr("asergraph.ingest.jobs.worker.POLL_INTERVAL_SECONDS", 0.01)
    JobWorker(graph.settings).run(drain=True)
    jobs = [queue.get_job(job.id) for job in jobs]
    assert [(job.state, job.failures, job.added, job.replaced, job.unchanged, job.words) for job in jobs] == [
        ("done", 0, 2, 0, 0, 4),
        ("done", 0, 1, 0, 0, 2),
        ("done", 0, 0, 1, 1, 4),
        ("failed", MAX_FAILED_ATTEMPTS, 0, 0, 0, 0),
        ("done", 0, 0, 1, 0, 2),
        ("done", 0, 0, 0, 0, 0),
    ]
    assert [[skip.id for skip in job.skips] for job in jobs] == [[], ["2"], [], [], [], []]
    assert ["bootstrap" in job.error for job in jobs if job.error] == [True]
    assert read_frequencies(graph) == {"they wait": 1, "they sing": 1, "they sleep": 1}
    assert read_stats(graph)["version"].endswith("-1")  # two loads: before the failing job, and after it


def test_a_retried_job_does_not_overwrite_newer_documents(graph, tmp_path):
    worker = JobWorker(graph.settings)
    queue = worker.queue
    queue.add_job("notes", [("3", "They wait.")])
    worker.run(drain=True)
    failed_job = queue.add_job("notes", [("1", "The pig ate."), ("2", "The hen flew."), ("3", "They run.")])
    for _ in range(MAX_FAILED_ATTEMPTS):
        queue.record_failure(queue.claim_jobs(1)[0], "broken")
    queue.add_job("notes", [("1", "They sleep.")])
    queue.add_job("other", [("3", "They wait.")])
    JobWorker(graph.settings).run(drain=True)
    ingest_paths(graph, [write_records(tmp_path / "a.jsonl", (2, "They sing."))], source="notes")
    assert worker.retry_failed_jobs() == 1
    JobWorker(graph.settings).run(drain=True)
    assert read_frequencies(graph) == {"they sleep": 1, "they sing": 1, "they run": 1, "they wait": 1}
    job = queue.get_job(failed_job.id)
    assert (job.state, job.replaced, [skip.id for skip in job.skips]) == ("done", 1, ["1", "2"])


def test_jobs_that_are_interrupted_after_their_commit_still_report_their_replacements(graph, monkeypatch):
    def raise_interrupt(*_):
        raise KeyboardInterrupt

    ingest_texts(graph, "notes", [("1", "They wait.")])
    queue = JobQueue(graph.settings.data)
    job = queue.add_job("notes", [("1", "They run."), ("2", "They sing.")])
    next_job = queue.add_job("notes", [("2", "They sleep.")])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Ledger, "select_units", raise_interrupt)
        JobWorker(graph.settings).run(drain=True)
    JobWorker(graph.settings).run(drain=True)
    job = queue.get_job(job.id)
    assert (job.state, job.added, job.replaced, job.unchanged, job.words) == ("done", 1, 1, 0, 4)
    assert (queue.get_job(next_job.id).replaced, read_frequencies(graph)) == (1, {"they run": 1, "they sleep": 1})
