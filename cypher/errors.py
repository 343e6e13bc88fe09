"""Translation of the Neo4j driver's exceptions into asergraph's."""

from collections.abc import Iterator
from contextlib import contextmanager

from neo4j.exceptions import (
    AuthError,
    ConnectionAcquisitionTimeoutError,
    DriverError,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from ..core.errors import AsergraphError, DatabaseUnavailableError, QueryTimeoutError


class TransactionConflictError(AsergraphError):
    """The transaction was rolled back, as after a deadlock, and can be run again."""


class WriteRejectedError(TransactionConflictError, DatabaseUnavailableError):
    """The server is read-only or not the cluster's leader. The transaction was rolled back, and can be run again."""


class ConnectionLostError(DatabaseUnavailableError):
    """The connection failed. Whether a commit in progress took effect is unknown."""


class ServerUnresponsiveError(ConnectionLostError):
    """The server keeps the connection open, but did not respond before the timeout."""


class DatabasePanicError(ConnectionLostError):
    """The server responds, but has shut its database down, as it does on a full disk. It needs a restart."""


class StaleBookmarkError(DatabaseUnavailableError):
    """The server does not have the transaction that a bookmark names, as after a restore from a backup."""


@contextmanager
def translate_driver_errors(is_local: bool, timeout: float, is_configurable: bool = False) -> Iterator[None]:
    """Re-raise the driver's exceptions as `AsergraphError`s, except for errors in a query, which are bugs.

    Messages name variables but never their values, which may be secret.

    Args:
        is_local: Whether the server is the data directory's own.
        timeout: The query's timeout in seconds.
        is_configurable: Whether `timeout` is the `query_timeout` setting.
    """
    try:
        yield
    except DriverError as error:
        raise _translate_connection_error(error, is_local) from error
    except Neo4jError as error:
        if "TimedOut" in (error.code or ""):
            advice = " Request less, or raise ASERGRAPH_QUERY_TIMEOUT." if is_configurable else ""
            raise QueryTimeoutError(f"The query exceeded its timeout of {timeout:g} seconds.{advice}") from error
        if translated_error := _translate_server_error(error, is_local):
            raise translated_error from error
        raise


def _translate_connection_error(error: DriverError, is_local: bool) -> DatabaseUnavailableError:
    if _is_timeout(error):
        advice = "run `asergraph db stop`" if is_local else "check the server at ASERGRAPH_NEO4J_URI"
        return ServerUnresponsiveError(f"Neo4j did not respond before the timeout. If this persists, {advice}.")
    if not isinstance(error, ServiceUnavailable | SessionExpired):
        return DatabaseUnavailableError(f"The connection to Neo4j failed ({type(error).__name__}).")
    if is_local:
        return ConnectionLostError("The connection to the local Neo4j was lost. Try again, which restarts it.")
    return ConnectionLostError(
        "Cannot connect to Neo4j at ASERGRAPH_NEO4J_URI. Start it, or unset the variable to use a local server."
    )


def _is_timeout(error: BaseException | None) -> bool:
    """Return True if `error` or one of its causes is a socket or connection pool timeout."""
    if error is None:
        return False
    if isinstance(error, BaseExceptionGroup):
        return any(map(_is_timeout, error.exceptions))
    return isinstance(error, TimeoutError | ConnectionAcquisitionTimeoutError) or _is_timeout(error.__cause__)


def _translate_server_error(error: Neo4jError, is_local: bool) -> AsergraphError | None:
    """Return the equivalent of `error`, or None if it reports an error in a query."""
    _, classification, category, title = (error.code or "...").split(".")
    if isinstance(error, AuthError) or title == "AuthenticationRateLimit":
        if is_local:
            advice = "If it was changed, delete neo4j/password in the data directory to generate a new one."
            return DatabaseUnavailableError(f"The local Neo4j rejected its password. {advice}")
        return DatabaseUnavailableError(
            "Neo4j rejected the user or password. Check ASERGRAPH_NEO4J_USER and ASERGRAPH_NEO4J_PASSWORD."
        )
    if title == "DatabaseNotFound":
        return DatabaseUnavailableError("Neo4j has no such database. Check ASERGRAPH_NEO4J_DATABASE.")
    if title == "DeadlockDetected":
        return TransactionConflictError("The transaction deadlocked with another writer. Run the command again.")
    if title in ("NotALeader", "ForbiddenOnReadOnlyDatabase", "WriteOnReadOnlyAccessDatabase"):
        return WriteRejectedError(
            f"Neo4j does not accept writes at present ({title}). Try again. "
            "For a cluster, use the neo4j:// scheme in ASERGRAPH_NEO4J_URI."
        )
    if "Bookmark" in title:
        return StaleBookmarkError(f"Neo4j does not have an earlier transaction of this client ({title}). Try again.")
    if "OutOfMemory" in title or "MemoryLimit" in title:
        setting = "ASERGRAPH_NEO4J_MEMORY, after `asergraph db stop`" if is_local else "its heap size"
        return DatabaseUnavailableError(f"Neo4j has too little memory for this query. Raise {setting}.")
    if title in ("DatabaseUnavailable", "TransactionStartFailed", "TransactionLogError"):
        advice = "run the command again" if is_local else "restart Neo4j"
        return DatabasePanicError(f"Neo4j's database is down ({title}). Check for free disk space, and {advice}.")
    if title in ("Terminated", "LockClientStopped"):
        return ConnectionLostError("Neo4j terminated the transaction, as it does when it shuts down. Try again.")
    if error.is_retryable() or classification != "ClientError" or category == "Security":
        return DatabaseUnavailableError(f"Neo4j failed: {(error.message or title).partition('\n')[0]}")
    return None
