"""Ingests several jobs with one commit and one load. The outcomes are those of running them one after another."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ...core.document import Document, Skip
from ...cypher.database import Neo4jDatabase
from ..inputs import IngestInput
from ..ledger.identifiers import validate_source_name
from ..pipeline import run_ingest
from ..readers import split_document
from ..transaction import IngestReport, InputReport
from .queue import Job, JobOutcome, JobQueue, JobSkip, QueuedDocument

EXTRACTION_PROGRESS_SHARE = 0.9  # the rest of a job's progress is the sync to Neo4j


class JobReader:
    """Reads the documents for `source` that `load_documents` returns."""

    def __init__(self, source: str, load_documents: Callable[[], Sequence[QueuedDocument]]) -> None:
        self._source, self._load_documents = source, load_documents
        self._documents: Sequence[QueuedDocument] = []
        self.read_share = 0.0  # of their text

    def read_parts(self) -> Iterator[Document | Skip]:
        """Yield the documents' parts. Iterate under the ledger's lock, so that no removed text is read."""
        self._documents = self._load_documents()
        total_length = sum(len(document[1] or "") for document in self._documents) or 1
        for line, (document_id, text, *metadata) in enumerate(self._documents, 1):
            if text is None:
                yield Skip(self._source, line, "a newer document has this id, or it was deleted")
                continue
            for part in split_document(document_id, text, line):
                self.read_share += len(part.text) / total_length
                part.metadata = metadata[0] if metadata else None
                yield part

    def build_outcome(self, report: InputReport) -> JobOutcome:
        """Return the outcome that `report`, which is about these documents, describes."""
        return JobOutcome(
            words=report.word_count,
            added=report.changes.added,
            replaced=report.changes.replaced,
            unchanged=report.changes.unchanged,
            skipped=report.skip_count,
            skips=[
                JobSkip(document=skip.line - 1, id=self._documents[skip.line - 1][0], reason=skip.reason)
                for skip in report.skips
            ],
        )


def ingest_jobs(
    database: Neo4jDatabase, queue: JobQueue, jobs: Sequence[Job], process_count: int
) -> dict[str, JobOutcome]:
    """Ingest the running `jobs` of `queue` into `database` with `process_count` processes. Return each outcome by id.

    Raise `InputError`, and change nothing, if any of them is invalid.
    """
    for job in jobs:
        validate_source_name(job.source)
    readers = {job.id: JobReader(job.source, partial(queue.get_documents, job)) for job in jobs}

    def update_progress(_: IngestReport) -> None:
        read_share = sum(reader.read_share for reader in readers.values()) / len(readers)
        queue.update_progress(jobs, round(EXTRACTION_PROGRESS_SHARE * read_share, 3))

    def build_outcomes(report: IngestReport) -> dict[str, JobOutcome]:
        return {job_id: reader.build_outcome(report.job_reports[job_id]) for job_id, reader in readers.items()}

    report = run_ingest(
        database,
        [IngestInput(job.source, readers[job.id].read_parts, job.source, job_id=job.id) for job in jobs],
        workers=process_count,
        on_progress=update_progress,
        on_commit=lambda report: queue.save_changes(build_outcomes(report)),
    )
    return build_outcomes(report)
