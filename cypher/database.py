"""The wrapper through which all queries reach Neo4j."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from neo4j import READ_ACCESS, WRITE_ACCESS, Driver, GraphDatabase, Query, Record, Session, Transaction
from neo4j.api import BookmarkManager

from ..core.errors import DatabaseUnavailableError, InputError, QueryTimeoutError
from ..core.settings import Settings
from .connection import CONNECT_TIMEOUT_SECONDS, open_driver, set_response_timeout
from .errors import (
    ConnectionLostError,
    DatabasePanicError,
    ServerUnresponsiveError,
    StaleBookmarkError,
    translate_driver_errors,
)
from .local_server.configuration import DATABASE_NAME
from .local_server.server import LocalServer
from .query_loader import load_query, pin_cypher_version
from .query_log import log_query
from .schema import INDEX_TIMEOUT_SECONDS

WRITE_TIMEOUT_SECONDS = 600

log = logging.getLogger(__name__)


def require_data_directory(settings: Settings) -> None:
    """Raise `InputError` if `settings` names no server and no existing directory, so a typo creates no empty graph."""
    if not settings.neo4j_uri and not settings.data.is_dir():
        raise InputError(f"There is no graph in {settings.data}. Check --data, or create one with `asergraph ingest`.")


class WriteTransaction:
    """An open explicit transaction; see `Neo4jDatabase.transaction`."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction

    def run(self, query: str, /, **parameters: Any) -> list[Record]:
        """Run `query` with `parameters` in this transaction, and return its records."""
        return list(self._transaction.run(pin_cypher_version(query), parameters))


class Neo4jDatabase:
    """The database at `settings.neo4j_uri`, or else the data directory's local server. Thread-safe; connects lazily.

    A local server that has exited is restarted by the next call. That call waits for the restart, or with
    `wait=False` raises `DatabaseUnavailableError` at once, as all calls do until the server is up.
    """

    def __init__(self, settings: Settings, wait: bool = True) -> None:
        self.settings = settings
        self.local_server = None if settings.neo4j_uri else LocalServer(settings)
        self._database_name = DATABASE_NAME if self.local_server else settings.neo4j_database
        self._wait = wait
        self._driver: Driver | None = None
        self._is_connection_lost = False
        self._connect_lock = threading.Lock()
        self._reconnect_lock = threading.Lock()
        self._reconnection: Future[Driver] | None = None
        self._bookmark_manager = self._create_bookmark_manager()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def connect(self) -> Driver:
        """Return the driver, after starting the local server and creating the schema if necessary.

        Raises:
            DatabaseUnavailableError: The server cannot be started or reached, or is too old.
        """
        if (driver := self._driver) and not self._is_connection_lost:
            return driver
        with self._connect_lock:
            if self._driver is None or self._is_connection_lost:
                self._is_connection_lost = True
                stale_driver, self._driver = self._driver, self._open_driver()
                self._is_connection_lost = False
                if stale_driver:
                    stale_driver.close()
            return self._driver

    def close(self) -> None:
        """Close the connections. The next call reconnects."""
        driver, self._driver = self._driver, None
        if driver:
            driver.close()

    def ping(self) -> None:
        """Raise `DatabaseUnavailableError` unless the server runs a trivial query within the query timeout."""
        try:
            self._run_read(load_query("ping"), None, {})
        except QueryTimeoutError as error:
            raise DatabaseUnavailableError(
                f"Neo4j is overloaded: a trivial query took over {self.settings.query_timeout:g} seconds. "
                "Try again, or raise ASERGRAPH_QUERY_TIMEOUT."
            ) from error

    def read(self, query: str, /, timeout: float | None = None, **parameters: Any) -> list[Record]:
        """Run the read-only `query` with `parameters`, and return its records. It sees this object's earlier writes.

        Raises:
            QueryTimeoutError: It ran for over `timeout` seconds, by default `settings.query_timeout`.
            DatabaseUnavailableError: The server is down or unresponsive.
        """
        log_query(query, parameters)
        return self._run_read(query, timeout, parameters)

    def write(self, query: str, /, timeout: float = WRITE_TIMEOUT_SECONDS, **parameters: Any) -> list[Record]:
        """Run `query` with `parameters` in an auto-commit transaction that is never retried. Raises as `read` does."""
        self.ping()  # replaces a stale connection, on which the write would fail with an unknown outcome
        return self._run_query(WRITE_ACCESS, query, timeout, parameters)

    @contextmanager
    def transaction(self, timeout: float = WRITE_TIMEOUT_SECONDS) -> Iterator[WriteTransaction]:
        """Yield a transaction of at most `timeout` seconds that commits when the block exits. It is never retried.

        Raises:
            TransactionConflictError: It was rolled back, and can be run again. Also raises as `read` does.
        """
        self.ping()
        with (
            self._open_session(WRITE_ACCESS, timeout) as session,
            session.begin_transaction(timeout=timeout) as transaction,
        ):
            yield WriteTransaction(transaction)

    def import_store(self, *arguments: str, working_directory: Path | None = None) -> None:
        """Call `LocalServer.import_store` with `arguments` and `working_directory`, and reconnect.

        Raises:
            InputError: The server is not local.
        """
        if not self.local_server:
            raise InputError("The bulk importer works only on the local Neo4j, and ASERGRAPH_NEO4J_URI is set.")
        self.local_server.import_store(*arguments, working_directory=working_directory)
        self.close()
        self.connect()

    def _run_read(self, query: str, timeout: float | None, parameters: dict[str, Any]) -> list[Record]:
        """Retry once if a pooled connection was stale, since the server may have restarted after the last call."""
        was_connected = self._driver and not self._is_connection_lost
        try:
            return self._run_query(READ_ACCESS, query, timeout, parameters)
        except ConnectionLostError as error:
            # If the local server has exited, the unresponsive peer is another program that took its port.
            is_frozen = isinstance(error, ServerUnresponsiveError) and not self._has_local_server_exited()
            if is_frozen or not was_connected:
                raise
        return self._run_query(READ_ACCESS, query, timeout, parameters)

    def _has_local_server_exited(self) -> bool:
        return self.local_server is not None and self.local_server.home.find_process() is None

    def _run_query(self, mode: str, query: str, timeout: float | None, parameters: dict[str, Any]) -> list[Record]:
        with self._open_session(mode, timeout) as session:
            timed_query = Query(pin_cypher_version(query), timeout=timeout or self.settings.query_timeout)
            return list(session.run(timed_query, parameters))

    @contextmanager
    def _open_session(self, mode: str, timeout: float | None) -> Iterator[Session]:
        if self._is_connection_lost and not self._wait:
            self._reconnect_in_background()
        driver, effective_timeout = self.connect(), timeout or self.settings.query_timeout
        try:
            with (
                translate_driver_errors(bool(self.local_server), effective_timeout, is_configurable=not timeout),
                driver.session(
                    database=self._database_name,
                    default_access_mode=mode,
                    fetch_size=-1,
                    bookmark_manager=self._bookmark_manager,
                ) as session,
            ):
                set_response_timeout(session, effective_timeout)
                yield session
        except ConnectionLostError:
            self._is_connection_lost |= driver is self._driver
            raise
        except StaleBookmarkError:
            self._bookmark_manager = self._create_bookmark_manager()
            raise

    def _create_bookmark_manager(self) -> BookmarkManager | None:
        """Only a routing scheme can send a read to a cluster member that lags behind the leader."""
        is_routed = (self.settings.neo4j_uri or "").lower().startswith("neo4j")
        return GraphDatabase.bookmark_manager() if is_routed else None

    def _open_driver(self) -> Driver:
        settings, server = self.settings, self.local_server
        if not server:
            return self._open_driver_at(settings.neo4j_uri or "", settings.neo4j_user, settings.neo4j_password)
        if self._driver and not settings.data.is_dir():
            raise DatabaseUnavailableError("The data directory has been moved or deleted.")
        address = server.start()
        try:
            return self._open_driver_at(address.uri, address.user, address.password)
        except ServerUnresponsiveError:
            raise
        except DatabasePanicError:
            server.kill(address)
        except ConnectionLostError:
            log.debug("The local Neo4j exited during the connection attempt.")
        address = server.start()
        return self._open_driver_at(address.uri, address.user, address.password)

    def _open_driver_at(self, uri: str, user: str, password: str | None) -> Driver:
        with translate_driver_errors(bool(self.local_server), INDEX_TIMEOUT_SECONDS):
            return open_driver(uri, user, password, self._database_name, self.settings.query_timeout)

    def _reconnect_in_background(self) -> None:
        """Wait briefly for a reconnection that all callers share. It continues after they have timed out."""
        with self._reconnect_lock:
            if self._reconnection is None or self._reconnection.done():
                self._reconnection = Future()
                threading.Thread(target=self._reconnect, args=[self._reconnection], daemon=True).start()
            reconnection = self._reconnection
        is_starting = self.local_server and not self.local_server.get_address()
        try:
            reconnection.result(0 if is_starting else CONNECT_TIMEOUT_SECONDS)
        except TimeoutError:
            raise DatabaseUnavailableError("Neo4j is restarting or down. Try again in a few seconds.") from None

    def _reconnect(self, reconnection: Future[Driver]) -> None:
        try:
            reconnection.set_result(self.connect())
        except Exception as error:
            if self.local_server:  # the message may contain paths, so it goes only to the log
                log.warning("%s", error)
                error = DatabaseUnavailableError("The local Neo4j could not be restarted.")
            reconnection.set_exception(error)
