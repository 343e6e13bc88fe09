"""A typed client for the REST API."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack, cast, override
from urllib.parse import quote, urlencode

import httpx
from pydantic import BaseModel

from ..core.errors import AsergraphError, DatabaseUnavailableError, InputError, QueryTimeoutError
from ..core.results import Eventuality, Named
from ..core.settings import Settings
from ..ingest.jobs.queue import Job, JobState
from .errors import (
    GraphLookupError,
    InvalidFieldsError,
    ServiceError,
    ServiceOverloadedError,
    SeveralEventualitiesError,
    UnknownEventualityError,
)
from .graph_api import ENDPOINTS, GraphApi
from .schemas.documents import DocumentRemoval, DocumentsArgument, NewDocuments
from .schemas.requests import GraphRequest
from .schemas.uploads import FileArguments, FileJob, FileOptions, JobStatus

JOB_POLL_SECONDS = 0.2

_ERROR_TYPES = {413: InputError, 422: InputError, 503: DatabaseUnavailableError, 504: QueryTimeoutError}


class Client(GraphApi):
    """A connection to `asergraph serve` at `url`. `api_key` defaults to ASERGRAPH_API_KEY.

    A request that the server rejects as overloaded is retried for up to `timeout` seconds.
    """

    def __init__(self, url: str = "http://127.0.0.1:8000", api_key: str | None = None, timeout: float = 60) -> None:
        key = api_key or Settings.from_environment().api_key
        headers = {b"Authorization": f"Bearer {key.strip()}".encode()} if key else {}
        self._http = httpx.Client(base_url=url, headers=headers, timeout=timeout)
        self.url = str(self._http.base_url.copy_with(userinfo=b""))

    def __repr__(self) -> str:
        return f"Client({self.url!r})"

    @override
    def close(self) -> None:
        self._http.close()

    @override
    def execute_request[ResponseT: BaseModel](self, request: GraphRequest[ResponseT]) -> ResponseT:
        endpoint = ENDPOINTS[type(request)]
        response_body = self._send_request(endpoint.method, *endpoint.encode_request(request))
        return cast(ResponseT, endpoint.response_type.model_validate(response_body))

    def add(self, source: str, documents: DocumentsArgument) -> Job:
        """Queue a job that ingests `documents` under `source`. They are as for `KnowledgeGraph.add`."""
        body = NewDocuments.from_argument(source, documents).model_dump_json().encode()
        return Job.model_validate(self._send_request("POST", "/documents", body))

    def add_file(self, path: str | Path, **options: Unpack[FileArguments]) -> FileJob:
        """Upload the file `path`, and queue a job that ingests it. `options` are as for `KnowledgeGraph.add_file`."""
        query = urlencode(FileOptions.create(name=Path(path).name, **options).model_dump(exclude_defaults=True))
        try:
            content = Path(path).read_bytes()
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
        response_body = self._send_request("POST", f"/documents/file?{query}", content, "application/octet-stream")
        return FileJob.model_validate(response_body)

    def delete_document(self, source: str, id: str) -> DocumentRemoval:
        """Delete the document `id` of `source`. Raise `NotFoundError` if there is none."""
        query = urlencode({"source": source, "id": id})
        return DocumentRemoval.model_validate(self._send_request("DELETE", f"/documents?{query}"))

    def job(self, job: Job | str) -> JobStatus:
        """Return the current state of `job`, given as a job or an id. Raise `NotFoundError` if it is unknown."""
        job_id = job if isinstance(job, str) else job.id
        return JobStatus.model_validate(self._send_request("GET", f"/jobs/{quote(job_id, safe='')}"))

    def wait(self, job: Job | str, timeout: float = 600) -> Job:
        """Return `job` once it is done. Raise `ServiceError` if it fails, or `TimeoutError` after `timeout` seconds."""
        deadline = time.monotonic() + timeout
        while (job := self.job(job)).state is not JobState.DONE:
            if job.state is JobState.FAILED:
                raise ServiceError(f"Job {job.id} failed: {job.error}")
            if time.monotonic() > deadline:
                raise TimeoutError(f"Job {job.id} is still {job.state}. {job.error or 'Is a worker running?'}")
            time.sleep(JOB_POLL_SECONDS)
        return job

    def healthy(self) -> bool:
        """Return whether GET /health succeeds."""
        try:
            self._send_request("GET", "/health")
        except AsergraphError:
            return False
        return True

    def _send_request(
        self, method: str, target: str, body: bytes | None = None, content_type: str = "application/json"
    ) -> Any:
        headers = {"Content-Type": content_type} if body else {}
        deadline = time.monotonic() + (self._http.timeout.read or float("inf"))
        while True:
            try:
                response = self._http.request(method, target, content=body, headers=headers)
            except httpx.TransportError as error:
                raise ServiceError(f"No response from {self.url} ({error}). Is `asergraph serve` running?") from None
            if response.is_success:
                return response.json()
            error = _parse_error(response)
            if not isinstance(error, ServiceOverloadedError):
                raise error
            retry_delay = int(response.headers["Retry-After"])
            if time.monotonic() + retry_delay > deadline:
                raise error
            time.sleep(retry_delay)


def _parse_error(response: httpx.Response) -> AsergraphError:
    status = response.status_code
    if response.headers.get("content-type") != "application/problem+json":
        return ServiceError(f"The server responded with {status} {response.reason_phrase}.", status)
    problem = response.json()
    detail = problem["detail"]
    match problem:
        case {"status": 404}:
            return _parse_lookup_error(problem)
        case {"type": ServiceOverloadedError.PROBLEM_TYPE}:
            return ServiceOverloadedError(detail, status)
        case {"eventualities": eventualities, "field": field}:
            return SeveralEventualitiesError(detail, field, [Named(**fields) for fields in eventualities])
        case {"errors": field_errors}:
            return InvalidFieldsError((error["field"], error["message"]) for error in field_errors)
    return _ERROR_TYPES[status](detail) if status in _ERROR_TYPES else ServiceError(detail, status)


def _parse_lookup_error(problem: Mapping[str, Any]) -> GraphLookupError:
    if "suggestions" in problem:
        suggestions = [Eventuality(**fields) for fields in problem["suggestions"]]
        error = UnknownEventualityError(problem["detail"], problem["field"], suggestions)
    else:
        error = GraphLookupError(problem["detail"])
    error.loading = problem.get("loading", False)
    error.outdated_documents = problem.get("outdated_documents", 0)
    return error
