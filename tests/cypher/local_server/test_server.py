"""The local server's life cycle. A start takes seconds, so some tests follow one server through several events."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from copy import replace
from unittest.mock import patch

import httpx
import psutil
import pytest
from support.cli import build_environment, run_cli
from support.service import wait_until

from asergraph.core.errors import AsergraphError, DatabaseUnavailableError
from asergraph.cypher.database import Neo4jDatabase
from asergraph.cypher.local_server import server as server_module
from asergraph.cypher.local_server.home_directory import is_alive
from asergraph.cypher.local_server.server import LocalServer

START_PROGRAM = """import logging, os
from asergraph.core.settings import Settings
from asergraph.cypher.local_server.server import LocalServer
assert not hasattr(os, "fork")
logging.basicConfig(level=logging.INFO)
print(LocalServer(Settings()).start().pid)"""

DISABLED_SETTINGS = [
    "client.allow_telemetry",
    "dbms.fleet_manager.enabled",
    "dbms.usage_report.enabled",
    "server.bolt.telemetry.enabled",
    "server.fleet_discovery.enabled",
]


def is_available(database):
    try:
        database.ping()
    except DatabaseUnavailableError:
        return False
    return True


def read_notes(database):
    return sorted(text for (text,) in database.read("MATCH (n:Note) RETURN n.text"))


def get_bolt_port(address):
    return int(address.uri.rpartition(":")[2])


def test_the_server_is_private_and_serves_browser(neo4j):
    status = json.loads(run_cli("db", "status", "--json", "--data", neo4j.home.path.parent).stdout)
    assert status["running"] and status["uri"].startswith("bolt://127.0.0.1:")
    process = psutil.Process(status["pid"])
    bound_addresses = [connection.laddr.ip for connection in process.net_connections("inet") if not connection.raddr]
    assert bound_addresses == ["127.0.0.1"] * 2  # Bolt and HTTP, and no UDP socket for discovery
    assert status["password"] not in str([process.cmdline(), process.environ(), process.parent().cmdline()])
    assert neo4j.home.password_file.stat().st_mode & 0o777 == 0o600
    assert "Neo4j Browser" in httpx.get(status["browser"]).text
    query_url = httpx.URL(status["browser"]).join("/db/neo4j/query/v2")
    request = {"statement": "SHOW SETTINGS $names YIELD name, value", "parameters": {"names": DISABLED_SETTINGS}}
    assert httpx.post(query_url, json=request).status_code == 401
    response = httpx.post(query_url, json=request, auth=(status["user"], status["password"]), timeout=60)
    assert dict(response.json()["data"]["values"]) == dict.fromkeys(DISABLED_SETTINGS, "false")


def test_one_server_is_shared_without_fork_restarted_after_a_kill_or_a_full_disk_and_stopped(local_settings, tmp_path):
    server = LocalServer(local_settings)
    partial_database = server.home.store / "databases" / "neo4j"  # what a kill during the first start leaves
    server.home.store.mkdir(parents=True)
    server.home.drop_incomplete_databases()
    partial_database.mkdir(parents=True)
    (partial_database / "neostore").write_text("truncated")
    (tmp_path / "sitecustomize.py").write_text("import os; del os.fork")  # as on Windows
    python_path = os.pathsep.join([str(tmp_path), *sys.path])
    options = {"env": build_environment(local_settings, {"PYTHONPATH": python_path}), "text": True}
    command = [sys.executable, "-P", "-c", START_PROGRAM]
    clients = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) for _ in range(2)]
    pids, messages = zip(*(client.communicate(timeout=300) for client in clients), strict=True)
    assert "".join(messages).count("Starting a local Neo4j") == 1, messages
    first_address = server.get_address()
    assert [int(pid) for pid in pids] == [first_address.pid] * 2

    with Neo4jDatabase(replace(local_settings, query_timeout=5), wait=False) as database:
        database.write("CREATE (:Note {text: 'first'})")
        killed_process = psutil.Process(first_address.pid)
        with patch.object(server_module, "MIN_FREE_DISK_BYTES", 2**70):  # on a full disk, `stop` kills the server
            assert server.stop()
        assert "Started" in server.home.read_console_log() and "Stopping" not in server.home.read_console_log()
        wait_until(lambda: not killed_process.is_running())
        with socket.create_server(("127.0.0.1", get_bolt_port(first_address))):
            with pytest.raises(DatabaseUnavailableError, match="restarting"):
                read_notes(database)
            wait_until(lambda: is_available(database))
        assert database.read("MATCH (n:Note) RETURN n.text", timeout=60)[0][0] == "first"
        assert get_bolt_port(server.get_address()) != get_bolt_port(first_address)

        psutil.Process(server.get_address().pid).rlimit(psutil.RLIMIT_FSIZE, (1, 1))  # writes fail as on a full disk
        with pytest.raises(DatabaseUnavailableError, match="free disk space"):
            database.write("CREATE (:Note {text: 'failed'})")

    # A full disk also truncates the log. With this logging configuration, the server writes no "Started." line.
    (server.home.path / "conf" / "user-logs.xml").write_text(
        "<Configuration><Loggers><Root/></Loggers></Configuration>"
    )
    with Neo4jDatabase(local_settings) as database:
        database.write("CREATE (:Note {text: 'second'})")
        assert read_notes(database) == ["first", "second"]
    assert "Started" not in server.home.read_console_log()

    process = psutil.Process(server.get_address().pid)
    supervisor = process.parent()
    assert run_cli("db", "stop", settings=local_settings).returncode == 0
    assert not is_alive(process)
    wait_until(lambda: not is_alive(supervisor))
    status = json.loads(run_cli("db", "status", "--json", settings=local_settings).stdout)
    assert status == {"running": False} | dict.fromkeys(["pid", "uri", "browser", "user", "password"])


def test_db_stop_interrupts_a_start_that_hangs(local_settings):
    server = LocalServer(local_settings)
    with ThreadPoolExecutor(1) as executor:
        start = executor.submit(LocalServer(local_settings).start)
        process = wait_until(server.home.find_process)
        process.suspend()
        try:
            assert "Stopped" in run_cli("db", "stop", settings=local_settings, timeout=60).stderr
        finally:
            if is_alive(process):
                process.kill()
        with pytest.raises(DatabaseUnavailableError, match="stopped while it was starting"):
            start.result()
    assert server.home.find_process() is None


def test_a_start_without_disk_space_fails_before_the_launch(local_settings, monkeypatch):
    monkeypatch.setattr(server_module, "MIN_FREE_DISK_BYTES", 2**70)
    server = LocalServer(local_settings)
    with pytest.raises(DatabaseUnavailableError, match="MiB free"):
        server.start()
    assert server.home.read_launch_record() is None


def test_an_import_survives_a_move_and_a_lost_password_and_an_idle_server_stops(local_settings):
    original_settings = replace(local_settings, data=local_settings.data.with_name("café 100% #1"))
    nodes_file = original_settings.data.with_name("nodes.csv")
    nodes_file.write_text("text:ID,:LABEL\nimported,Note\n")
    with Neo4jDatabase(original_settings) as database:
        old_log = database.local_server.home.log_directory / "debug.log.1"
        old_log.parent.mkdir(parents=True)
        old_log.touch()
        database.import_store("--nodes=./nodes.csv", working_directory=nodes_file.parent)
        assert not old_log.exists()
        with pytest.raises(AsergraphError, match="importer failed"):
            database.import_store(f"--nodes={nodes_file}.missing")
        assert read_notes(database) == ["imported"]
        original_process = psutil.Process(database.local_server.get_address().pid)

    copied_directory = shutil.copytree(original_settings.data, original_settings.data.with_name("copy"))
    copied_server = LocalServer(replace(local_settings, data=copied_directory))
    assert copied_server.get_address() is None and not copied_server.stop() and is_alive(original_process)

    original_settings.data.rename(local_settings.data)
    wait_until(lambda: not is_alive(original_process))
    server = LocalServer(replace(local_settings, neo4j_idle_minutes=1 / 60))
    server.home.password_file.unlink()
    with Neo4jDatabase(local_settings) as database:
        assert read_notes(database) == ["imported"]

    process = psutil.Process(server.get_address().pid)
    supervisor = process.parent()
    supervisor.kill()
    wait_until(lambda: not is_alive(supervisor))
    with socket.create_connection(("127.0.0.1", get_bolt_port(server.get_address()))):
        assert server.start().pid == process.pid  # this starts a new supervisor
        time.sleep(2.5)
        assert server.get_address()
    wait_until(lambda: not is_alive(process))


def test_a_failed_start_reports_its_cause(local_settings):
    with pytest.raises(DatabaseUnavailableError, match=r"did not start: .*NoSuchOption.*\n.*console\.log"):
        LocalServer(replace(local_settings, neo4j_java_options="-XX:+NoSuchOption")).start()
