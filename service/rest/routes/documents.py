"""The routes that add and delete documents."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request, Response

from ....core.errors import DatabaseUnavailableError
from ....ingest.jobs.queue import Job, JobState
from ...schemas.documents import DocumentRemoval, NewDocuments
from ...schemas.uploads import FileJob, FileOptions, JobStatus
from ...uploads import read_upload, summarize_skips
from ..parameters import read_query_parameters
from .monitoring import HEALTH_TIMEOUT_SECONDS

DATABASE_DOWN_MESSAGE = "Neo4j is down. The job continues when it responds again."

_FILE_BODY = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string"}}}}

router = APIRouter(tags=["Documents"], dependencies=[Depends(read_query_parameters)])


@router.post("/documents", status_code=202, summary="Add documents to the graph")
def add_documents(request: Request, response: Response, body: NewDocuments) -> Job:
    """The job is on disk before the response is sent. `Location` is the path to poll."""
    job: Job = request.app.state.job_queue.add_job(body.source, body.to_tuples())
    response.headers["Location"] = f"/jobs/{job.id}"
    return job


@router.post("/documents/file", status_code=202, summary="Add a file", openapi_extra={"requestBody": _FILE_BODY})
async def add_file(request: Request, response: Response, options: Annotated[FileOptions, Query()]) -> FileJob:
    """The body is a file of any format that `asergraph ingest` reads. Its documents become a job, as above."""
    state, content = request.app.state, await request.body()

    def queue_documents() -> FileJob:
        file = read_upload(content, options)
        job = state.job_queue.add_job(options.source or options.name, file.documents)
        return FileJob(**dict(job), **dict(summarize_skips(file)))

    job = await state.request_pool.submit(queue_documents, is_expensive=True)
    response.headers["Location"] = f"/jobs/{job.id}"
    return job


@router.delete("/documents", summary="Delete a document")
def delete_document(
    request: Request,
    source: Annotated[str, Query(min_length=1, examples=["diary"])],
    id: Annotated[str, Query(min_length=1, examples=["monday"])],
) -> DocumentRemoval:
    """The response follows the change to the graph, which waits for any running ingest."""
    return request.app.state.knowledge_graph.delete_document(source, id)


@router.get("/jobs/{id}", name="job", summary="Follow a job")
async def get_job(
    request: Request, id: Annotated[str, Path(examples=["9f2c41d07b6e4a5c8d13e0a7b5f6c928"])]
) -> JobStatus:
    """The job's state, and once it is done, how many documents it added, replaced and left unchanged."""
    state = request.app.state
    job = JobStatus(**dict(await state.request_pool.submit(state.job_queue.get_job, id, is_expensive=False)))
    if job.state in (JobState.QUEUED, JobState.RUNNING):
        try:
            await asyncio.wait_for(asyncio.to_thread(state.knowledge_graph.database.ping), HEALTH_TIMEOUT_SECONDS)
        except DatabaseUnavailableError, TimeoutError:
            return job.model_copy(update={"database_down": True, "error": job.error or DATABASE_DOWN_MESSAGE})
    return job
