import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from asergraph.ingest.jobs.queue import (
    MAX_BATCH_CHARACTERS,
    MAX_FAILED_ATTEMPTS,
    MAX_WORKER_CRASHES,
    JobOutcome,
    JobQueue,
    QueueUnavailableError,
)

DOCUMENTS = [("1", "It rains."), (None, "Half an emoji: \ud83d")]


@pytest.fixture
def queue(tmp_path):
    return JobQueue(tmp_path / "data")


def test_jobs_are_kept_and_run_in_order(queue, tmp_path):
    first, second = queue.add_job("a", DOCUMENTS), queue.add_job("b", DOCUMENTS)
    reopened = JobQueue(tmp_path / "data")
    assert [job.id for job in reopened.claim_jobs(1)] == [first.id]
    assert reopened.get_documents(first) == DOCUMENTS
    reopened.complete_jobs({first.id: JobOutcome(words=7)})
    assert (queue.get_job(first.id).state, queue.get_job(first.id).words) == ("done", 7)
    assert [job.id for job in reopened.claim_jobs()] == [second.id]


def test_jobs_added_concurrently_to_a_new_queue_are_all_kept(queue):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: queue.add_job("a", DOCUMENTS), range(24)))
    assert queue.count_jobs_by_state()["queued"] == 24


def test_a_job_that_keeps_failing_blocks_no_other_and_can_be_retried(queue):
    failing_job, next_job = queue.add_job("a", DOCUMENTS), queue.add_job("b", DOCUMENTS)
    for _ in range(MAX_FAILED_ATTEMPTS):
        queue.record_failure(queue.claim_jobs(1)[0], "broken")
    assert (queue.get_job(failing_job.id).state, queue.get_job(failing_job.id).error) == ("failed", "broken")
    assert [job.id for job in queue.claim_jobs()] == [next_job.id]
    assert queue.retry_failed_jobs() == 1
    assert len(queue.get_documents(queue.claim_jobs(1)[0])) == 2


def test_a_job_that_crashes_workers_fails_unless_it_progresses(queue):
    job = queue.add_job("a", DOCUMENTS)
    for step in range(2 * MAX_WORKER_CRASHES):
        queue.update_progress(queue.claim_jobs(), (step + 1) / 100)
        queue.recover_running_jobs()
    assert queue.get_job(job.id).state == "queued"
    while queue.claim_jobs():
        queue.recover_running_jobs()
    assert "crashed" in queue.get_job(job.id).error


def test_small_jobs_are_claimed_together_and_a_large_one_alone(queue):
    for source, text in zip("abcde", ["x", "x", "x" * MAX_BATCH_CHARACTERS, "x", "x"], strict=True):
        queue.add_job(source, [(None, text)])
    assert ["".join(job.source for job in queue.claim_jobs()) for _ in range(4)] == ["ab", "c", "de", ""]


def test_a_job_that_crashes_workers_fails_none_of_its_batch(queue):
    crashing_job = [queue.add_job("a", DOCUMENTS) for _ in range(12)][5]
    while job_ids := [job.id for job in queue.claim_jobs()]:
        if crashing_job.id not in job_ids:
            queue.complete_jobs(dict.fromkeys(job_ids, JobOutcome()))
        queue.recover_running_jobs()
    assert (queue.get_job(crashing_job.id).state, queue.count_jobs_by_state()["done"]) == ("failed", 11)


def test_reading_creates_no_directory_and_a_later_format_is_refused(queue):
    assert (queue.claim_jobs(), queue.path.parent.exists()) == ([], False)
    queue.add_job("a", DOCUMENTS)
    sqlite3.connect(queue.path).execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(QueueUnavailableError, match="Upgrade"):
        queue.claim_jobs()
