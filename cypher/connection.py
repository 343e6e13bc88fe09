"""Opens a driver, checks the server's version, and bounds the time that a session waits for a response."""

import logging
import re
from math import inf
from typing import Any

from neo4j import Driver, GraphDatabase, NotificationMinimumSeverity, Session
from neo4j.exceptions import ConfigurationError

from ..core.errors import DatabaseUnavailableError, InputError
from .schema import INDEX_TIMEOUT_SECONDS, ensure_schema

MIN_SERVER_VERSION = (5, 26)
CONNECT_TIMEOUT_SECONDS = 5
TIMEOUT_GRACE_SECONDS = 5  # lets the server report a query's timeout before the client closes the connection

# The driver logs each lost connection as an error, and also raises it.
logging.getLogger("neo4j").setLevel(logging.CRITICAL)


def open_driver(uri: str, user: str, password: str | None, database: str, timeout: float) -> Driver:
    """Return a driver for `uri` after creating the schema in `database`. `timeout` bounds each Bolt handshake.

    Raises:
        InputError: `uri` is malformed.
        DatabaseUnavailableError: The server is older than `MIN_SERVER_VERSION`.
    """
    try:
        driver = GraphDatabase.driver(
            uri,
            auth=(user, password) if password else None,
            connection_timeout=CONNECT_TIMEOUT_SECONDS,
            connection_acquisition_timeout=timeout + TIMEOUT_GRACE_SECONDS,
            notifications_min_severity=NotificationMinimumSeverity.OFF,
            telemetry_disabled=True,
        )
    except ConfigurationError, ValueError:
        raise InputError(
            "ASERGRAPH_NEO4J_URI must have the form bolt://HOST:7687 or neo4j+s://HOST, without a user or password."
        ) from None
    try:
        _check_server_version(driver.get_server_info().agent)
        with driver.session(database=database) as session:
            set_response_timeout(session, INDEX_TIMEOUT_SECONDS)
            ensure_schema(session)
    except BaseException:
        driver.close()
        raise
    return driver


def set_response_timeout(session: Session, timeout: float) -> None:
    """Make `session` fail if the server sends nothing for `timeout` seconds plus `TIMEOUT_GRACE_SECONDS`.

    A query's timeout is enforced by the server, so a frozen server never reports it. The driver has no public option
    for its socket's read timeout, and takes the server's keep-alive hint (120 seconds by default). This function
    lowers that value on each connection that `session` acquires.
    """
    private_session: Any = session
    acquire_connection = private_session._connect

    def acquire_with_timeout(*args: Any, **kwargs: Any) -> None:
        acquire_connection(*args, **kwargs)
        connection = private_session._connection
        keep_alive_timeout = connection.connection_hints.get("connection.recv_timeout_seconds", inf)
        connection.socket.set_read_timeout(min(timeout + TIMEOUT_GRACE_SECONDS, keep_alive_timeout))

    private_session._connect = acquire_with_timeout


def _check_server_version(agent: str) -> None:
    version = tuple(int(number) for number in re.findall(r"\d+", agent.partition("/")[2])[:2])
    if version < MIN_SERVER_VERSION:
        minimum = ".".join(map(str, MIN_SERVER_VERSION))
        raise DatabaseUnavailableError(f"The server is {agent}, and asergraph needs Neo4j {minimum} or later.")
