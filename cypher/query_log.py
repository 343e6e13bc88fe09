"""Captures the read queries that produce a response."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple


class LoggedQuery(NamedTuple):
    """The Cypher text and the parameters of a read query."""

    text: str
    parameters: dict[str, Any]


_captured_queries: ContextVar[list[LoggedQuery] | None] = ContextVar("captured_queries", default=None)


@contextmanager
def capture_queries() -> Iterator[list[LoggedQuery]]:
    """Yield a list that collects, in order, the distinct read queries that this thread runs within the block."""
    queries: list[LoggedQuery] = []
    with _captured_queries.set(queries):
        yield queries


def log_query(text: str, parameters: dict[str, Any]) -> None:
    """Append `text` and `parameters` to the list of the enclosing `capture_queries` block, if there is one."""
    queries = _captured_queries.get()
    if queries is not None and (text, parameters) not in queries:
        queries.append(LoggedQuery(text, parameters))
