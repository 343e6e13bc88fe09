"""The durable job queue between `POST /documents` and the worker: an SQLite file in the data directory."""

import json
import sqlite3
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from pydantic import BaseModel, Field

from ...core.data_directory import QUEUE_FILE, WORKER_LOCK_FILE, create_data_directory
from ...core.errors import AsergraphError, NotFoundError
from ...core.metadata import Metadata

FORMAT_VERSION = 2
MAX_FAILED_ATTEMPTS = 3
MAX_WORKER_CRASHES = 10  # higher, because the job is seldom the cause of a crash

# Limits on the jobs that run together. A load costs about as much as extracting 100,000 characters.
MAX_BATCH_JOBS = 512
MAX_BATCH_CHARACTERS = 1_000_000
BATCH_DIVISOR_PER_CRASH = 8  # isolates a job that crashes workers well before MAX_WORKER_CRASHES

_CHANGE_FIELDS = {"added", "replaced", "unchanged"}

# An id, a text that is None once superseded, and optionally metadata.
type QueuedDocument = tuple[str | None, str | None] | tuple[str | None, str | None, Metadata]


class QueueUnavailableError(AsergraphError):
    """The queue cannot be read or written, for example because the disk is full."""


class JobState(StrEnum):
    """The stage that a job has reached."""

    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class JobSkip(BaseModel):
    """A document, or a passage of one, that was not ingested."""

    document: int = Field(description="The document's index in the request, from 0.")
    id: str | None = None
    reason: str


class JobOutcome(BaseModel):
    """The result of a finished job."""

    words: int = 0
    added: int = Field(0, description="The number of documents that were new to the source.")
    replaced: int = Field(0, description="The number of documents that replaced other text with the same id.")
    unchanged: int = Field(0, description="The number of documents that the source already had.")
    skipped: int = 0
    skips: list[JobSkip] = Field([], description="The first 100 skips.")


class Job(JobOutcome):
    """A request to add documents, with its state."""

    id: str = Field(examples=["9f2c41d07b6e4a5c8d13e0a7b5f6c928"])
    state: JobState
    source: str = Field(examples=["diary"])
    documents: int = Field(description="The number of documents in the request.")
    progress: float = Field(description="From 0 to 1.")
    failures: int = Field(description=f"Attempts that ended in an error. At {MAX_FAILED_ATTEMPTS} the job has failed.")
    error: str | None = Field(description="Why the job failed, or why it is waiting.")
    created: datetime
    finished: datetime | None

    def __repr__(self) -> str:
        counts = f"documents={self.documents}, words={self.words}, skipped={self.skipped}"
        return f"<Job {self.id} {self.state}, {self.progress:.0%}: {self.error or counts}>"

    __str__ = __repr__


class JobQueue:
    """The queue of the data directory `data`. Any thread or process may use it; one worker at a time runs the jobs.

    Every method raises `QueueUnavailableError` if the file cannot be used. Only `add_job` creates it.
    """

    def __init__(self, data: Path) -> None:
        self.path = data / QUEUE_FILE
        self.lock_path = data / WORKER_LOCK_FILE

    def add_job(self, source: str, documents: Sequence[QueuedDocument]) -> Job:
        """Queue `documents` for `source`. Return the job once it is on disk."""
        job_id = uuid.uuid4().hex
        with self._open_transaction(create=True) as connection:
            connection.execute("INSERT INTO payloads VALUES (?, ?)", (job_id, json.dumps(documents)))
            query = "INSERT INTO jobs (id, source, documents) VALUES (?, ?, ?) RETURNING *"
            [row] = connection.execute(query, (job_id, source, len(documents)))
        return _decode_job(row)

    def get_job(self, job_id: str) -> Job:
        """Return the job `job_id`. Raise `NotFoundError` if there is none."""
        if rows := self._execute("SELECT * FROM jobs WHERE id = ?", job_id):
            return _decode_job(rows[0])
        raise NotFoundError("There is no job with that id. Removing a source also deletes its unfinished jobs.")

    def count_jobs_by_state(self) -> dict[JobState, int]:
        """Return the number of jobs in each state."""
        counts = {row[0]: row[1] for row in self._execute("SELECT state, count(*) FROM jobs GROUP BY state")}
        return {state: counts.get(state, 0) for state in JobState}

    def get_documents(self, job: Job) -> list[QueuedDocument]:
        """Return the documents of `job`, or an empty list if it is done or has been deleted."""
        return self._read_payload(job.id)

    def claim_jobs(self, max_count: int = MAX_BATCH_JOBS) -> list[Job]:
        """Mark up to `max_count` of the oldest queued jobs as running, and return them in order of arrival.

        That order makes the newest document win. A large job, or one that has had an error, is returned alone.
        """
        if not self._execute("SELECT 1 FROM jobs WHERE state = 'queued' LIMIT 1"):  # polling takes no write lock
            return []
        query = """SELECT id, failures, crash_count, length(payloads.documents) FROM jobs LEFT JOIN payloads USING (id)
                   WHERE state = 'queued' ORDER BY number"""
        job_ids, character_count = [], 0
        with self._open_transaction() as connection:
            with closing(connection.execute(query)) as rows:
                for job_id, failure_count, crash_count, length in rows:
                    job_limit = 1 if failure_count else MAX_BATCH_JOBS // BATCH_DIVISOR_PER_CRASH**crash_count
                    max_count, character_count = min(max_count, job_limit), character_count + (length or 0)
                    if job_ids and (len(job_ids) >= max_count or character_count > MAX_BATCH_CHARACTERS):
                        break
                    job_ids.append(job_id)
            query = "UPDATE jobs SET state = 'running' WHERE id = ? RETURNING *"
            return [_decode_job(row) for job_id in job_ids for row in connection.execute(query, (job_id,)).fetchall()]

    def update_progress(self, jobs: Iterable[Job], progress: float) -> None:
        """Raise the progress of `jobs` to `progress`, and reset the crash count of each for which it is an increase."""
        query = "UPDATE jobs SET progress = ?1, crash_count = 0 WHERE id = ?2 AND progress < ?1"
        self._execute_many(query, [(progress, job.id) for job in jobs])

    def save_changes(self, outcomes: Mapping[str, JobOutcome]) -> None:
        """Store the document counts in `outcomes`, by job id, unless an earlier attempt has stored its own."""
        rows = [(outcome.model_dump_json(include=_CHANGE_FIELDS), job_id) for job_id, outcome in outcomes.items()]
        self._execute_many("UPDATE jobs SET outcome = ? WHERE id = ? AND outcome = '{}'", rows)

    def complete_jobs(self, outcomes: Mapping[str, JobOutcome]) -> None:
        """Mark jobs as done with `outcomes`, by id, keeping the counts of `save_changes`, and delete their documents.

        It is atomic, since a job that ran again after a newer one was done would overwrite that one's documents.
        """
        with self._open_transaction() as connection:
            for job_id, outcome in outcomes.items():
                query = "UPDATE jobs SET progress = 1, outcome = json_patch(?, outcome) WHERE id = ?"
                connection.execute(query, (outcome.model_dump_json(), job_id))
                connection.execute("DELETE FROM payloads WHERE id = ?", (job_id,))
                _set_final_state(connection, job_id, JobState.DONE, None)

    def requeue_jobs(self, jobs: Iterable[Job], reason: str | None = None) -> None:
        """Return the running `jobs` to the queue without counting a failure, with `reason` as their error."""
        query = "UPDATE jobs SET state = 'queued', error = ? WHERE id = ? AND state = 'running'"
        self._execute_many(query, [(reason, job.id) for job in jobs])

    def record_failure(self, job: Job, error: str) -> None:
        """Count an attempt at `job` that ended with `error`. After the last one it fails, and keeps its documents."""
        with self._open_transaction() as connection:
            query = "UPDATE jobs SET state = 'queued', failures = failures + 1, error = ? WHERE id = ?"
            connection.execute(query, (error, job.id))
            if job.failures + 1 >= MAX_FAILED_ATTEMPTS:
                _set_final_state(connection, job.id, JobState.FAILED, error)

    def recover_running_jobs(self) -> None:
        """Requeue the jobs of a crashed worker. A job fails after `MAX_WORKER_CRASHES` crashes without progress."""
        if not (rows := self._execute("SELECT id, crash_count FROM jobs WHERE state = 'running'")):
            return
        with self._open_transaction() as connection:
            for job_id, crash_count in rows:
                query = "UPDATE jobs SET state = 'queued', crash_count = crash_count + 1 WHERE id = ?"
                connection.execute(query, (job_id,))
                if crash_count + 1 >= MAX_WORKER_CRASHES:
                    error = f"The worker crashed {MAX_WORKER_CRASHES} times on this job, possibly for lack of memory."
                    _set_final_state(connection, job_id, JobState.FAILED, error)

    def retry_failed_jobs(self) -> int:
        """Requeue the failed jobs in their original order, and return their number."""
        query = """UPDATE jobs SET state = 'queued', failures = 0, crash_count = 0, finished = NULL
                   WHERE state = 'failed' RETURNING id"""
        return len(self._execute(query))

    def list_legacy_failures(self) -> list[Job]:
        """Return the jobs that failed under format 1, whose documents may have been superseded without a record."""
        return list(map(_decode_job, self._execute("SELECT * FROM jobs WHERE state = 'failed' AND is_legacy_failure")))

    def list_unfinished_sources(self) -> set[str]:
        """Return the sources that have queued, running or failed jobs."""
        return {row[0] for row in self._execute("SELECT source FROM payloads JOIN jobs USING (id)")}

    def find_unfinished_jobs(self, sources: Collection[str]) -> dict[str, str]:
        """Return the source of each unfinished job of `sources`, by job id, in order of arrival."""
        query = "SELECT id, source FROM jobs WHERE state IN ('queued', 'running', 'failed') ORDER BY number"
        return {job_id: source for job_id, source in self._execute(query) if source in sources}

    def supersede_documents(self, job_id: str, select_ids: Callable[[list[str]], set[str]]) -> None:
        """Keep only the ids of those documents of the job `job_id` that `select_ids` returns, given all its ids.

        The caller must hold the ledger's lock, under which the worker reads a job's documents.
        """
        documents = self._read_payload(job_id)
        ids = [document_id for document_id, text, *_ in documents if document_id is not None and text is not None]
        if superseded_ids := select_ids(ids):
            documents = [(document[0], None) if document[0] in superseded_ids else document for document in documents]
            self._execute("UPDATE payloads SET documents = ? WHERE id = ?", json.dumps(documents), job_id)

    def delete_jobs(self, sources: Iterable[str]) -> None:
        """Delete the unfinished jobs of `sources` with their text, and the document ids in their finished jobs."""
        if not self.path.exists():
            return
        jobs = "source IN (SELECT value FROM json_each(?))"
        parameters = (json.dumps(list(sources)),)
        with self._open_transaction() as connection:
            connection.execute(f"DELETE FROM payloads WHERE id IN (SELECT id FROM jobs WHERE {jobs})", parameters)
            connection.execute(f"DELETE FROM jobs WHERE {jobs} AND state <> 'done'", parameters)
            connection.execute(f"UPDATE jobs SET outcome = json_remove(outcome, '$.skips') WHERE {jobs}", parameters)

    def _read_payload(self, job_id: str) -> list[QueuedDocument]:
        rows = self._execute("SELECT documents FROM payloads WHERE id = ?", job_id)
        return list(map(tuple, json.loads(rows[0]["documents"]))) if rows else []

    def _execute(self, query: str, *parameters: object) -> list[sqlite3.Row]:
        if not self.path.exists():  # a read-only service may have no writable directory
            return []
        with self._open_transaction() as connection:
            return connection.execute(query, parameters).fetchall()

    def _execute_many(self, query: str, rows: Iterable[Sequence[object]]) -> None:
        with self._open_transaction() as connection:
            connection.executemany(query, rows)

    @contextmanager
    def _open_transaction(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if create:
                create_data_directory(self.path.parent)
            with closing(sqlite3.connect(self.path, timeout=30, isolation_level="IMMEDIATE")) as connection:
                connection.row_factory = sqlite3.Row
                connection.execute("PRAGMA synchronous = EXTRA")
                connection.execute("PRAGMA secure_delete = ON")  # overwrites the text of deleted payloads
                if _get_format_version(connection) != FORMAT_VERSION:
                    self._prepare_schema(connection)
                with connection:
                    yield connection
        except (sqlite3.DatabaseError, OSError) as error:
            raise QueueUnavailableError(f"Cannot use the job queue {self.path}: {error}") from error

    def _prepare_schema(self, connection: sqlite3.Connection) -> None:
        if (version := _get_format_version(connection)) > FORMAT_VERSION:
            raise QueueUnavailableError(f"{self.path} has format {version}. Upgrade asergraph to use it.")
        create_data_directory(self.path.parent)  # restricts the file, which SQLite creates world-readable
        if version == 1:
            connection.execute("VACUUM")  # format 1 left the text of finished jobs in free pages
        connection.autocommit = True  # otherwise `executescript` would commit, and release the lock
        connection.execute("BEGIN IMMEDIATE")
        if script_name := {0: "queue.sql", 1: "migrate_format_1.sql"}.get(_get_format_version(connection)):
            connection.executescript(Path(__file__).with_name(script_name).read_text("utf-8"))
            connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        connection.execute("COMMIT")
        connection.autocommit = sqlite3.LEGACY_TRANSACTION_CONTROL


def _get_format_version(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def _decode_job(row: sqlite3.Row) -> Job:
    return Job.model_validate(dict(row) | json.loads(row["outcome"]))


def _set_final_state(connection: sqlite3.Connection, job_id: str, state: JobState, error: str | None) -> None:
    query = "UPDATE jobs SET state = ?, error = ?, finished = strftime('%Y-%m-%dT%H:%M:%fZ') WHERE id = ?"
    connection.execute(query, (state, error, job_id))
