"""Errors with structured details. The client raises the same classes as the library."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..core.errors import AsergraphError, InputError, NotFoundError
from ..core.relation import RelationType
from ..core.results import Eventuality, Named

MAX_REPORTED_ERRORS = 10
MAX_FIELD_NAME_LENGTH = 50


class GraphLookupError(NotFoundError):
    """The graph lacks what was requested. Two attributes give the reasons why that may be temporary."""

    loading = False  # a load is running or was interrupted
    outdated_documents = 0  # above 0, `asergraph reextract` is due

    def add_hint(self, hint: str) -> None:
        """Append the line `hint` to the message."""
        self.args = (f"{self}\n{hint}",)


class UnknownEventualityError(GraphLookupError):
    """The value of `field` resolves to no node. `suggestions` are the nearest nodes."""

    def __init__(self, message: str, field: str, suggestions: Sequence[Eventuality]) -> None:
        super().__init__(message)
        self.field, self.suggestions = field, list(suggestions)


class SeveralEventualitiesError(InputError):
    """The value of `field` is ambiguous between `eventualities`."""

    def __init__(self, message: str, field: str, eventualities: Sequence[Named]) -> None:
        super().__init__(message)
        self.field, self.eventualities = field, list(eventualities)


class InvalidFieldsError(InputError):
    """A request failed validation. `field_errors` are pairs of a field name and a message."""

    def __init__(self, field_errors: Iterable[tuple[str, str]]) -> None:
        self.field_errors = list(field_errors)
        super().__init__("; ".join(f"{field}: {message}" for field, message in self.field_errors))


class ServiceError(AsergraphError):
    """The client got no response, an error `status` with no class of its own, or a failed job."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class ServiceOverloadedError(ServiceError):
    """The server's queue of expensive requests is full."""

    PROBLEM_TYPE = "urn:asergraph:overloaded"


def convert_validation_errors(errors: Sequence[Mapping[str, Any]]) -> InvalidFieldsError:
    """Convert pydantic's `errors`, omitting the input values, which may be large or private."""
    return InvalidFieldsError(
        (_format_field_name(error["loc"]), _format_message(error)) for error in errors[:MAX_REPORTED_ERRORS]
    )


def _format_field_name(location: Sequence[str | int]) -> str:
    path = [str(part)[:MAX_FIELD_NAME_LENGTH] for part in location]
    while len(path) > 1 and path[-1].isdigit():  # an index into a repeated parameter
        path.pop()
    return ".".join(path[1:] if len(path) > 1 and path[0] in ("query", "path", "body") else path) or "query"


def _format_message(error: Mapping[str, Any]) -> str:
    if error["type"] in ("bool_parsing", "bool_type"):
        return "Input should be true or false"
    if error["type"] == "missing" and error["loc"][-1] == "relation":
        return f"Field required: one of {', '.join(repr(relation.value) for relation in RelationType)}"
    if error["type"] == "model_attributes_type":
        return "Input should be a JSON object, sent with Content-Type: application/json"
    return error["msg"].removeprefix("Value error, ")
