"""Connections, transactions, timeouts and error translation, against the real server."""

import logging
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import replace

import psutil
import pytest
from neo4j.exceptions import CypherSyntaxError, Neo4jError

from asergraph.core.errors import DatabaseUnavailableError, InputError, QueryTimeoutError
from asergraph.core.settings import Settings
from asergraph.cypher import connection
from asergraph.cypher import database as database_module
from asergraph.cypher.database import Neo4jDatabase, require_data_directory
from asergraph.cypher.errors import ServerUnresponsiveError, TransactionConflictError, translate_driver_errors
from asergraph.cypher.query_loader import load_query
from asergraph.cypher.schema import load_index_definitions

SLOW_QUERY = "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b WITH * WHERE a + b < 0 MATCH (n) RETURN count(*)"


@contextmanager
def suspend_server(server):
    process = psutil.Process(server.get_address().pid)
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def test_concurrent_clients_create_the_schema(graph):
    for name in ("ranked_Result", "ranked_Reason", "eventuality_words"):
        graph.write(f"DROP INDEX {name}")

    def list_online_indexes(_):
        with Neo4jDatabase(graph.settings) as database:
            return {name for name, state in database.read(load_query("indexes")) if state == "ONLINE"}

    with ThreadPoolExecutor(4) as executor:
        for names in executor.map(list_online_indexes, range(4)):
            assert names >= set(load_index_definitions()) > {"ranked_Result", "eventuality_words"}


def test_a_transaction_is_atomic(graph):
    with pytest.raises(KeyError), graph.transaction() as transaction:
        transaction.run("CREATE (:Note {text: $text})", text="rolled back")
        raise KeyError
    with graph.transaction() as transaction:
        transaction.run("CREATE (:Note {text: $text})", text="a")
        transaction.run("MATCH (n:Note) SET n.text = n.text + 'b'")
    assert [text for (text,) in graph.read("MATCH (n:Note) RETURN n.text")] == ["ab"]


def test_a_deadlock_rolls_back_one_of_the_two_transactions(graph):
    graph.write("CREATE (:Note {id: 0}), (:Note {id: 1})")
    barrier = threading.Barrier(2)

    def lock_both_nodes(first_id):
        with graph.transaction() as transaction:
            transaction.run("MATCH (n:Note {id: $id}) SET n.seen = true", id=first_id)
            barrier.wait()
            transaction.run("MATCH (n:Note {id: $id}) SET n.seen = true", id=1 - first_id)

    with ThreadPoolExecutor(2) as executor:
        futures = [executor.submit(lock_both_nodes, first_id) for first_id in (0, 1)]
    assert {type(future.exception()) for future in futures} == {TransactionConflictError, type(None)}


def test_a_timeout_names_the_variable_only_if_it_applies(settings):
    with (
        Neo4jDatabase(replace(settings, query_timeout=0.2)) as database,
        pytest.raises(QueryTimeoutError, match=r"0\.2 seconds.*ASERGRAPH_QUERY_TIMEOUT"),
    ):
        database.read(SLOW_QUERY)
    with Neo4jDatabase(settings) as database, pytest.raises(QueryTimeoutError, match=r"0\.3 seconds\.$"):
        database.write(SLOW_QUERY, timeout=0.3)


def test_the_ping_before_a_write_has_the_query_timeout_and_fails_as_transient(settings, monkeypatch):
    monkeypatch.setattr(database_module, "load_query", {"ping": SLOW_QUERY}.get)  # as on an overloaded server
    with (
        Neo4jDatabase(replace(settings, query_timeout=0.2)) as database,
        pytest.raises(DatabaseUnavailableError, match=r"overloaded.*0\.2 seconds.*ASERGRAPH_QUERY_TIMEOUT"),
    ):
        database.write("CREATE (:Note)")


def test_a_frozen_server_fails_calls_after_the_query_timeout(neo4j, settings, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_GRACE_SECONDS", 0.5)
    with Neo4jDatabase(replace(settings, query_timeout=1)) as database, ThreadPoolExecutor(1) as executor:
        database.connect()
        with suspend_server(neo4j):
            # The first call has a pooled connection, and the second opens one. The driver alone waits 120 and 60 s.
            for call in (database.read, database.write):
                assert type(executor.submit(call, "RETURN 1").exception(timeout=30)) is ServerUnresponsiveError
        assert database.read("RETURN 1", timeout=30)[0][0] == 1


@pytest.mark.parametrize("code", ["Cluster.NotALeader", "General.ForbiddenOnReadOnlyDatabase"])
def test_a_write_that_a_cluster_member_rejects_is_transient_and_retryable(code):
    # Only the Enterprise edition has clusters, so this builds the driver's exception from the server's error code.
    driver_error = Neo4jError._hydrate_neo4j(code=f"Neo.ClientError.{code}", message="No write operations are allowed.")
    assert driver_error.is_retryable()
    with pytest.raises(DatabaseUnavailableError, match="accept writes") as raised, translate_driver_errors(False, 1):
        raise driver_error
    assert isinstance(raised.value, TransactionConflictError)


def test_a_routed_read_passes_the_bookmark_of_the_last_write(settings, caplog):
    caplog.set_level(logging.DEBUG, "neo4j.io")
    with Neo4jDatabase(replace(settings, neo4j_uri=settings.neo4j_uri.replace("bolt", "neo4j"))) as database:
        database.write("CREATE (:Note)")
        bookmark = re.findall(r"'bookmark': ('[^']+')", caplog.text)[-1]
        assert database.read("MATCH (n:Note) RETURN count(n)")[0][0] == 1
    (read_request,) = [message for message in caplog.messages if "RUN" in message and "count(n)" in message]
    assert bookmark in read_request


def test_queries_are_cypher_5_whatever_the_default_language(graph):
    graph.connect().execute_query("ALTER DATABASE neo4j SET DEFAULT LANGUAGE CYPHER 25", database_="system")
    try:
        cypher_5_query = "WITH 1 AS a$b RETURN a$b"  # Cypher 25 has no `$` in identifiers
        with pytest.raises(CypherSyntaxError):
            graph.connect().execute_query(cypher_5_query)
        assert graph.read(cypher_5_query)[0][0] == graph.write(cypher_5_query)[0][0] == 1
        with graph.transaction() as transaction:
            assert transaction.run(cypher_5_query)[0][0] == 1
    finally:
        graph.connect().execute_query("ALTER DATABASE neo4j SET DEFAULT LANGUAGE CYPHER 5", database_="system")


def test_errors_name_the_wrong_variable_but_not_its_value(settings):
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        for overrides, variable in [
            ({"neo4j_uri": f"bolt://127.0.0.1:{closed_port.getsockname()[1]}"}, "URI"),
            ({"neo4j_uri": settings.neo4j_uri.replace("//", "//neo4j:hunter2@")}, "URI"),
            ({"neo4j_uri": "hunter2"}, "URI"),
            ({"neo4j_user": "nobody", "neo4j_password": "hunter2"}, "PASSWORD"),
            ({"neo4j_password": None}, "PASSWORD"),
            ({"neo4j_database": "other"}, "DATABASE"),
        ]:
            with pytest.raises((DatabaseUnavailableError, InputError), match=f"ASERGRAPH_NEO4J_{variable}") as raised:
                Neo4jDatabase(replace(settings, **overrides)).ping()
            assert "hunter2" not in str(raised.value)


def test_a_server_below_the_minimum_version_is_rejected(settings, monkeypatch):
    monkeypatch.setattr(connection, "MIN_SERVER_VERSION", (2099, 1))
    with pytest.raises(DatabaseUnavailableError, match=r"Neo4j/2026\..*2099\.1 or later"):
        Neo4jDatabase(settings).connect()


def test_a_query_placeholder_accepts_only_identifiers():
    with pytest.raises(ValueError, match="not a valid identifier"):
        load_query("rank_indexes", type="Result]-() DETACH DELETE tail //")


def test_reading_needs_a_data_directory_or_a_server(tmp_path):
    require_data_directory(Settings(data=tmp_path))
    require_data_directory(Settings(data=tmp_path / "typo", neo4j_uri="bolt://127.0.0.1"))
    with pytest.raises(InputError, match="no graph in"):
        require_data_directory(Settings(data=tmp_path / "typo"))
