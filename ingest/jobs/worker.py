"""Runs the jobs that `POST /documents` queued. Ingest is idempotent, so an interrupted job can run again."""

import errno
import logging
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import filelock

from ...core.data_directory import create_data_directory, is_data_directory
from ...core.errors import AsergraphError, DatabaseUnavailableError
from ...core.settings import Settings
from ...core.signals import exit_on_sigterm
from .queue import MAX_BATCH_JOBS, Job, JobOutcome, JobQueue, QueuedDocument, QueueUnavailableError

if TYPE_CHECKING:
    from ...cypher.database import Neo4jDatabase

POLL_INTERVAL_SECONDS = 0.2
RETRY_DELAY_SECONDS = 3  # after a transient error or a crash
STOP_TIMEOUT_SECONDS = 10
MIN_FREE_DISK_BYTES = 32 * 2**20

log = logging.getLogger("asergraph.worker")


class JobWorker:
    """Runs the jobs of `settings.data`, extracting with `process_count` processes. Waiting jobs share one load.

    One worker is active on a data directory at a time. Others wait, and take over when it exits.
    """

    def __init__(self, settings: Settings, process_count: int = 1) -> None:
        self.settings, self.process_count = settings, process_count
        self.queue = JobQueue(settings.data)
        self._lock = filelock.FileLock(self.queue.lock_path)
        self._max_batch_jobs = MAX_BATCH_JOBS

    def is_running_elsewhere(self) -> bool:
        """Return True if another worker is active on this data directory."""
        if not self.queue.lock_path.exists():
            return False
        try:
            with self._lock.acquire(blocking=False):
                return False
        except filelock.Timeout:
            return True

    def run(self, drain: bool = False) -> None:
        """Run jobs until interrupted or, with `drain`, until the queue is empty."""
        create_data_directory(self.settings.data)
        if self.is_running_elsewhere():
            log.info("Another worker is running on %s. This one waits as a standby.", self.settings.data)
        with self._lock.acquire(poll_interval=POLL_INTERVAL_SECONDS):
            try:
                while self._run_next_jobs() or not drain:
                    pass
            finally:
                if "_database" in vars(self):
                    self._database.close()

    def retry_failed_jobs(self) -> int:
        """Requeue the failed jobs and return their number. They do not overwrite documents that arrived later."""
        if (jobs := self.queue.list_legacy_failures()) and is_data_directory(self.settings.data):
            from ..ledger import Ledger

            # Format 1 did not record which documents are newer than a job, so any existing one may be.
            with Ledger.open(self.settings.data) as ledger:
                for job in jobs:
                    has_document = partial(ledger.sources.has_document, job.source)
                    self.queue.supersede_documents(job.id, lambda ids, test=has_document: set(filter(test, ids)))
        return self.queue.retry_failed_jobs()

    @cached_property
    def _database(self) -> Neo4jDatabase:
        from ...cypher.database import Neo4jDatabase  # deferred, so that an idle worker uses little memory

        return Neo4jDatabase(self.settings)

    def _run_next_jobs(self) -> bool:
        """Return False if the queue was empty."""
        try:
            self.queue.recover_running_jobs()
            if jobs := self.queue.claim_jobs(self._max_batch_jobs):
                self._run_jobs(jobs)
            else:
                time.sleep(POLL_INTERVAL_SECONDS)
            return bool(jobs)
        except QueueUnavailableError as error:
            log.warning("%s", error)
            time.sleep(RETRY_DELAY_SECONDS)
            return True

    def _run_jobs(self, jobs: list[Job]) -> None:
        try:
            from .batch import ingest_jobs  # deferred, so that an idle worker uses little memory

            outcomes = ingest_jobs(self._database, self.queue, jobs, self.process_count)
        except KeyboardInterrupt, SystemExit:
            self.queue.requeue_jobs(jobs)
            raise
        except Exception as error:
            self._handle_error(jobs, error)
        else:
            self.queue.complete_jobs(outcomes)
            self._max_batch_jobs = min(2 * self._max_batch_jobs, MAX_BATCH_JOBS)
            for job_id, outcome in outcomes.items():
                log.info("Job %s is done: %d words, %d skipped.", job_id, outcome.words, outcome.skipped)

    def _handle_error(self, jobs: list[Job], error: Exception) -> None:
        message = str(error) if isinstance(error, AsergraphError) else f"{type(error).__name__}: {error}"
        job = jobs[0]
        if _is_transient_error(error, self.settings.data):
            if message != job.error:
                log.warning("Job %s is waiting: %s", job.id, message)
            self.queue.requeue_jobs(jobs, message)
            time.sleep(RETRY_DELAY_SECONDS)
        elif len(jobs) > 1:  # bisect the batch, so that only the job that causes the error counts a failure
            log.debug("A batch of %d jobs failed: %s", len(jobs), message)
            self.queue.requeue_jobs(jobs)
            self._max_batch_jobs = len(jobs) // 2
        else:
            log.warning("Job %s: %s", job.id, message, exc_info=log.isEnabledFor(logging.DEBUG))
            self.queue.record_failure(job, message)
            self._max_batch_jobs = MAX_BATCH_JOBS
            time.sleep(POLL_INTERVAL_SECONDS)


def ingest_texts(database: Neo4jDatabase, source: str, documents: Sequence[QueuedDocument]) -> JobOutcome:
    """Add `documents` to the named `source` as a job would, but without the queue.

    Raise `InputError` if `source` is not a valid name.
    """
    from ..pipeline import ingest_documents  # these are slow to import
    from .batch import JobReader

    reader = JobReader(source, lambda: documents)
    return reader.build_outcome(ingest_documents(database, source, reader.read_parts()))


def _is_transient_error(error: Exception, data: Path) -> bool:
    """Return True if `error` would affect every job (disk full, Neo4j unavailable), so no failure is counted."""
    if isinstance(error, DatabaseUnavailableError | QueueUnavailableError):
        return True
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    return shutil.disk_usage(data).free < MIN_FREE_DISK_BYTES  # SQLite and DuckDB report no errno


@contextmanager
def run_worker_process(settings: Settings) -> Iterator[None]:
    """Run a worker with `settings` in a child process during the block, and restart it if it exits.

    The child has its own GIL, and exits when this process does.
    """
    stop_event = threading.Event()

    def supervise_worker() -> None:
        while not stop_event.is_set():
            command = [sys.executable, "-P", "-m", __name__]
            with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, start_new_session=True) as process:
                assert process.stdin
                with suppress(BrokenPipeError):
                    process.stdin.write(pickle.dumps((settings, log.getEffectiveLevel())))
                while process.poll() is None and not stop_event.wait(1):
                    pass
            if not stop_event.is_set():
                log.warning("The worker exited with status %d. Restarting it.", process.returncode)
                stop_event.wait(RETRY_DELAY_SECONDS)

    thread = threading.Thread(target=supervise_worker, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop_event.set()
        thread.join()


def _run_child_process() -> None:
    """Run a worker until standard input closes, which means that the parent has stopped or was killed."""
    settings, log_level = pickle.load(sys.stdin.buffer)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("asergraph").setLevel(log_level)
    exit_on_sigterm()

    def watch_parent() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(STOP_TIMEOUT_SECONDS)
        os._exit(1)

    threading.Thread(target=watch_parent, daemon=True).start()
    JobWorker(settings).run()


if __name__ == "__main__":
    _run_child_process()
