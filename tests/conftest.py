"""One real local Neo4j for each test process, and an empty graph on it for each test."""

from functools import partial

import pytest
import support.environment  # noqa: F401
from support.cli import run_cli

from asergraph.core.settings import Settings
from asergraph.cypher.database import Neo4jDatabase
from asergraph.cypher.local_server import configuration
from asergraph.cypher.local_server.server import LocalServer

JVM_FIXTURES = {"neo4j", "local_settings"}


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="a skipped test fails the run")
    parser.addoption("--sequence-count", type=int, default=2, help="how many random source sequences to run")
    parser.addoption("--update-snapshots", action="store_true", help="rewrite the snapshots and generated pages")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Add the automatic markers, and run the slowest files first so that the workers finish together."""
    own_jvm_files = {i.path for i in items if i.get_closest_marker("jvm") or "local_settings" in i.fixturenames}
    server_files = {item.path for item in items if "neo4j" in item.fixturenames}
    items.sort(key=lambda item: (item.path not in own_jvm_files, item.path not in server_files))
    for item in items:
        if JVM_FIXTURES.intersection(item.fixturenames):
            item.add_marker("jvm")
        if not any(item.get_closest_marker(name) for name in ("jvm", "slow")):
            item.add_marker("quick")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def neo4j(tmp_path_factory):
    server = LocalServer(Settings(data=tmp_path_factory.mktemp("shared server")))
    write_configuration = configuration.write_configuration

    def disable_replanning(home, *arguments):
        """Each test empties the graph, so Neo4j would find its plans stale, and spend most of its time planning."""
        write_configuration(home, *arguments)
        with (home.path / "conf" / "neo4j.conf").open("a") as file:
            file.write("dbms.cypher.min_replan_interval=2h\n")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(configuration, "write_configuration", disable_replanning)
        server.start()
    yield server
    server.stop()


@pytest.fixture
def settings(neo4j, tmp_path):
    """A new data directory, and the session's server with nothing in it."""
    address = neo4j.start()
    settings = Settings(data=tmp_path / "data", neo4j_uri=address.uri, neo4j_password=address.password)
    with Neo4jDatabase(settings) as graph:
        graph.write("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")
    return settings


@pytest.fixture
def graph(settings):
    with Neo4jDatabase(settings) as graph:
        yield graph


@pytest.fixture
def cli(settings):
    return partial(run_cli, settings=settings)


@pytest.fixture
def local_settings(tmp_path):
    """A new data directory that gets a server of its own."""
    settings = Settings(data=tmp_path / "own data")
    yield settings
    LocalServer(settings).stop()
