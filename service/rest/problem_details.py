"""Converts errors to RFC 9457 problem details."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from ...core.errors import AsergraphError, DatabaseUnavailableError, InputError, NotFoundError, QueryTimeoutError
from ...core.results import Eventuality, Named
from ..errors import (
    GraphLookupError,
    InvalidFieldsError,
    ServiceOverloadedError,
    SeveralEventualitiesError,
    UnknownEventualityError,
    convert_validation_errors,
)

MEDIA_TYPE = "application/problem+json"
RETRY_HEADERS = {"Retry-After": "5"}


class Fault(BaseModel):
    """A field that failed validation."""

    field: str = Field(examples=["hops"])
    message: str = Field(examples=["Input should be less than or equal to 2"])


class Problem(BaseModel):
    """The body of every error response."""

    type: str = "about:blank"
    title: str = Field(examples=["Unprocessable Entity"])
    status: int = Field(examples=[422])
    detail: str = Field(examples=["hops: Input should be less than or equal to 2"])
    errors: list[Fault] | None = Field(None, description="The fields that failed validation.")
    field: str | None = Field(None, description="The field whose eventuality is unknown or ambiguous.")
    suggestions: list[Eventuality] | None = Field(None, description="With a 404: the nearest known eventualities.")
    eventualities: list[Named] | None = Field(None, description="With a 422: the eventualities that the text holds.")
    loading: bool | None = Field(None, description="Present only if true: a load is running or was interrupted.")
    outdated_documents: int | None = Field(None, description="With a 404: present if `asergraph reextract` is due.")


ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"description": description, "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}}
    for status, description in {
        "4XX": "Not allowed (401, 403), not known (404), or too large (413).",
        422: "A field is not valid, or holds several eventualities.",
        503: "The database is down, or too many expensive requests are queued. Retry after `Retry-After` seconds.",
        504: "The query timed out.",
    }.items()
}


def build_problem_response(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **members: Any
) -> Response:
    """Return an error response. `members` are further fields of `Problem`."""
    problem = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, **members)
    # Pydantic's encoder rejects a lone surrogate, which `detail` may quote.
    return Response(json.dumps(problem.model_dump(exclude_none=True)), status, headers, MEDIA_TYPE)


def add_error_handlers(app: FastAPI) -> None:
    """Make `app` respond to every exception with problem details."""

    async def handle_error(request: Request, error: Exception) -> Response:
        return _convert_error(error, getattr(request.state, "is_trusted", False))

    for error_type in (RequestValidationError, HTTPException, AsergraphError, Exception):
        app.add_exception_handler(error_type, handle_error)


def _convert_error(error: Exception, is_trusted: bool) -> Response:
    match error:
        case RequestValidationError():
            return _convert_error(convert_validation_errors(error.errors()), is_trusted)
        case HTTPException():
            return build_problem_response(error.status_code, error.detail, error.headers)
        case InvalidFieldsError():
            faults = [Fault(field=field, message=message) for field, message in error.field_errors]
            return build_problem_response(422, str(error), errors=faults)
        case SeveralEventualitiesError():
            return build_problem_response(422, str(error), field=error.field, eventualities=error.eventualities)
        case NotFoundError():
            return build_problem_response(404, str(error), **_get_lookup_members(error))
        case QueryTimeoutError():
            return build_problem_response(504, str(error))
        case ServiceOverloadedError():
            return build_problem_response(503, str(error), RETRY_HEADERS, type=error.PROBLEM_TYPE)
        case InputError() if is_trusted:
            return build_problem_response(422, str(error))
        case AsergraphError() if is_trusted:
            return build_problem_response(503, str(error), RETRY_HEADERS)
        # The remaining messages may name the server's directories and addresses.
        case DatabaseUnavailableError():
            return build_problem_response(503, "The database is not available.", RETRY_HEADERS)
        case AsergraphError():
            return build_problem_response(503, "The service cannot answer this now.", RETRY_HEADERS)
    return build_problem_response(500, "Internal error. The service's log has the details.")


def _get_lookup_members(error: NotFoundError) -> dict[str, Any]:
    members: dict[str, Any] = {}
    if isinstance(error, GraphLookupError):
        members |= {"loading": error.loading or None, "outdated_documents": error.outdated_documents or None}
    if isinstance(error, UnknownEventualityError):
        members |= {"field": error.field, "suggestions": error.suggestions}
    return members
