"""What an earlier release stored opens completely. Never regenerate an archive: add one when a format changes.

- format-1.tar.gz is a ledger with a named source, an import and entailment rules.
- format-1-directory.tar.xz is a whole data directory without its logs. Its Neo4j 5.26 was killed, so the store needs
  recovery. Its documents are generated or model-written.
"""

import os
import subprocess
import tarfile
from contextlib import suppress
from copy import replace
from pathlib import Path

import pytest
from support.cli import run_cli
from support.service import wait_until

from asergraph.cli.diagnostics import run_checks
from asergraph.core.errors import DatabaseUnavailableError
from asergraph.cypher.database import Neo4jDatabase
from asergraph.cypher.local_server import configuration, install
from asergraph.cypher.local_server.home_directory import HomeDirectory
from asergraph.cypher.query_log import capture_queries
from asergraph.service.knowledge_graph import KnowledgeGraph

STORED_DIRECTORY = Path(__file__).with_name("stored")

NEO4J_5_CONFIGURATION = """server.default_listen_address=127.0.0.1
server.bolt.listen_address=127.0.0.1:{bolt_port}
server.http.enabled=false
dbms.usage_report.enabled=false
client.allow_telemetry=false
server.memory.pagecache.size=128m
db.tx_log.preallocate=false
"""


def extract_archive(name, directory):
    with tarfile.open(STORED_DIRECTORY / name) as archive:
        archive.extractall(directory, filter="data")


def run_command(settings, *args):
    result = run_cli(*args, settings=settings)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def read_rows(graph, query):
    return [list(record) for record in graph.database.read(query)]


def get_results(graph, head, relation="Result", **options):
    return [(result.eventuality.text, result.probability) for result in graph.eventualities(head, relation, **options)]


@pytest.fixture
def neo4j_5_settings(local_settings, tmp_path, monkeypatch):
    """Settings for a real Neo4j 5.26, the oldest supported version, as a user's own server."""
    monkeypatch.setattr(install, "NEO4J_VERSION", "5.26.30")
    monkeypatch.setattr(install, "CHECKSUM_FILE", STORED_DIRECTORY / "neo4j-5.26.sha256")
    class_path = os.pathsep.join(map(str, install.install_jars(local_settings)))
    home = HomeDirectory(tmp_path / "neo4j-5")
    bolt_port, _ = configuration.find_free_ports(home)
    home.path.mkdir()
    (home.path / "neo4j.conf").write_text(NEO4J_5_CONFIGURATION.format(bolt_port=bolt_port))
    configuration.ensure_password(home)
    password = configuration.read_password(home)
    settings = replace(local_settings, neo4j_uri=f"bolt://127.0.0.1:{bolt_port}", neo4j_password=password)
    command = [install.find_java(), *configuration.build_java_options(settings), "-cp", class_path]
    command += ["org.neo4j.server.CommunityEntryPoint", f"--home-dir={home.path}", f"--config-dir={home.path}"]

    def get_server_agent():
        assert process.poll() is None
        with suppress(DatabaseUnavailableError), Neo4jDatabase(settings) as database:
            return database.connect().get_server_info().agent

    with subprocess.Popen(command, cwd=home.path, env=configuration.build_java_environment(home)) as process:
        try:
            assert wait_until(get_server_agent, timeout=300) == "Neo4j/5.26.30"
            yield settings
        finally:
            process.kill()


@pytest.mark.jvm
@pytest.mark.parametrize("server_fixture", ["settings", "neo4j_5_settings"])
def test_a_backup_is_rebuilt_queried_and_changed_on_each_supported_server(request, server_fixture):
    settings = request.getfixturevalue(server_fixture)
    extract_archive("format-1.tar.gz", settings.data)
    run_command(settings, "rebuild")
    run_command(settings, "index", "--max-vectors", 0, "--workers", 1)
    with KnowledgeGraph(settings) as graph:
        graph.add("diary", "I cooked, so I ate.")
        with capture_queries() as queries:
            assert get_results(graph, "k1") == [("i cook", 0.75), ("i have lunch", 0.25)]
            assert get_results(graph, "k1", ["Result", "Result"]) == [("i eat", 0.75)]
            assert graph.relations("k1", "i eat", hops=2)[0].probability > 0
            assert [match.eventuality.text for match in graph.search("barked")] == ["dog bark"]
            (citation,) = graph.evidence("she not sleep", "Reason", "dog bark")
            assert (citation.source, citation.document) == ("notes", "2")
            assert citation.sentence == "She did not sleep because the dog barked."
            assert "X eat Y" in str(graph.entailments("X devour Y"))
            assert "PersonX be hungry" in str(graph.concepts("k1"))
            assert get_results(graph, "Maria is hungry", generalize=True)[0][0].endswith("cook")
        if server_fixture == "settings":  # users paste these queries into Browser, where the default may be Cypher 25
            assert len(queries) >= 8
            for text, parameters in queries:
                records = graph.database.connect().execute_query(f"CYPHER 25 {text}", parameters).records
                assert records == graph.database.read(text, **parameters), text
        run_command(settings, "remove", "notes")
        assert get_results(graph, "k1") == [("i cook", 1)]


def test_a_whole_data_directory_opens_with_no_upgrade_step(local_settings):
    extract_archive("format-1-directory.tar.xz", local_settings.data)
    password = (local_settings.data / "neo4j" / "password").read_text()
    with KnowledgeGraph(local_settings) as graph:
        stats = graph.stats()
        assert (stats.documents, stats.eventualities, stats.edges) == (3, 52, 85)
        assert (stats.by_origin["connective"], stats.by_origin["bootstrap"]) == (79, 9)
        assert graph.database.local_server.get_address().password == password
        assert get_results(graph, "I was hungry") == [("i have lunch", 1)]
        assert graph.evidence("she not sleep", "Reason", "dog bark")[0].document == "2"
        assert [match.eventuality.text for match in graph.search("barked")] == ["dog bark"]
        assert "PersonX be hungry" in str(graph.concepts("I was hungry"))
        assert get_results(graph, "Maria is hungry", generalize=True)[0][0] == "i have lunch"
        meanings = graph.context.index_cache.read_view(graph.database).reader.load_edge_table().meanings
        assert meanings.matrix.shape[0] == 12 and meanings.find_nearest_nodes("box", 0.6, 2**30 - 1, 5)
        assert read_rows(graph, "MATCH (n:Meaning) RETURN count(n)") == [[0]]

        findings = {finding.check: finding for finding in run_checks(local_settings)}
        assert findings["jobs"].status == "warning" and "1 queued, 1 failed" in findings["jobs"].detail
        assert findings["database"].status == "warning"
        assert "3 documents were" in findings["database"].detail and "reextract" in findings["database"].detail

        run_command(local_settings, "worker", "--retry-failed", "--drain")
        assert get_results(graph, "I was tired") == [("i sleep", 1)]
        assert get_results(graph, "It rained") == [("i stay home", 1)]
        assert graph.stats().by_origin["bootstrap"] == 9

        run_command(local_settings, "reextract")
        findings = {finding.check: finding for finding in run_checks(local_settings)}
        assert findings["database"].status == findings["jobs"].status == "ok"
        assert findings["derived data"].status == "warning" and "`asergraph index`" in findings["derived data"].detail
        run_command(local_settings, "bootstrap", "--apply")
        stats = graph.stats()
        assert stats.documents == 5 and stats.by_origin["bootstrap"] >= 9
        user_edges = read_rows(graph, "MATCH (note:Note)-[:ABOUT]->(n) RETURN note.text, n.text")
        assert user_edges == [["check this", "i be hungry"]]
