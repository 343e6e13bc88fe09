"""The download of Neo4j's jars, the search for Java, and the memory settings."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from support.cli import run_cli

from asergraph.core.errors import DatabaseUnavailableError, InputError
from asergraph.core.settings import Settings
from asergraph.cypher.local_server import configuration
from asergraph.cypher.local_server.configuration import allocate_memory
from asergraph.cypher.local_server.install import find_java, get_jar_directory, install_jars


@pytest.fixture
def mirror(tmp_path):
    """A Maven mirror on loopback that records its requests, and settings for it with a copy of the cache."""
    source_directory = install_jars(Settings())[0].parent
    mirror = SimpleNamespace(requested_names=[], transform_body=bytes)

    class MirrorHandler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.rpartition("/")[2]
            mirror.requested_names.append(name)
            body = (source_directory / name).read_bytes()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(mirror.transform_body(body))

    with ThreadingHTTPServer(("127.0.0.1", 0), MirrorHandler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        mirror.settings = Settings(cache=tmp_path, maven_url=f"http://me:secret@127.0.0.1:{server.server_port}")
        shutil.copytree(source_directory, get_jar_directory(mirror.settings))
        yield mirror
        server.shutdown()
    shutil.rmtree(get_jar_directory(mirror.settings))


@pytest.mark.slow
def test_only_missing_and_corrupt_jars_are_downloaded(mirror):
    missing_jar, corrupt_jar, *_ = install_jars(mirror.settings)
    assert mirror.requested_names == []
    expected_content = corrupt_jar.read_bytes()
    missing_jar.unlink()
    corrupt_jar.write_bytes(expected_content[:100])
    install_jars(mirror.settings)
    assert sorted(mirror.requested_names) == sorted([missing_jar.name, corrupt_jar.name])
    assert missing_jar.exists() and corrupt_jar.read_bytes() == expected_content


@pytest.mark.slow
@pytest.mark.parametrize(
    ("corrupt_body", "error_message"),
    [(lambda body: body[:9], "Could not download"), (lambda body: body[::-1], "checksum")],
)
def test_a_bad_download_is_discarded_and_retried_by_the_next_run(mirror, corrupt_body, error_message):
    jar = install_jars(mirror.settings)[0]
    jar.unlink()
    mirror.transform_body = corrupt_body
    with pytest.raises(DatabaseUnavailableError, match=error_message) as raised:
        install_jars(mirror.settings)
    assert "secret" not in str(raised.value) and not jar.exists()
    mirror.transform_body = bytes
    assert install_jars(mirror.settings)[0].exists()


@pytest.mark.parametrize("installed_version", [None, "21.0.8"])
def test_without_java_25_one_line_says_what_to_install(tmp_path, monkeypatch, installed_version):
    if installed_version:
        (tmp_path / "java").write_text(f"#!/bin/sh\necho 'openjdk version \"{installed_version}\"' >&2\n")
        (tmp_path / "java").chmod(0o755)
    (tmp_path / "index.json").write_text("{}")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("CJDK_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("CJDK_INDEX_URL", (tmp_path / "index.json").as_uri())  # an index without any runtime
    with pytest.raises(DatabaseUnavailableError, match=r"\A[^\n]*Java 25[^\n]*install OpenJDK[^\n]*\Z"):
        find_java()


def test_memory_follows_the_container_limit_or_the_setting(tmp_path, monkeypatch):
    (tmp_path / "limit").write_text(f"{3 * 2**29}\n")
    monkeypatch.setattr(configuration, "CGROUP_LIMIT_FILES", [tmp_path / "limit"])
    assert allocate_memory(Settings(neo4j_memory=None)) == (384 * 2**20, 128 * 2**20)
    assert allocate_memory(Settings(neo4j_memory="1.25 GB")) == (512 * 2**20, 768 * 2**20)
    for invalid_size in ("plenty", "100m", "2g", "-1g"):
        with pytest.raises(InputError, match="512m to 1536m"):
            allocate_memory(Settings(neo4j_memory=invalid_size))


@pytest.mark.parametrize("action", ["status", "stop"])
def test_db_commands_do_not_create_the_data_directory(tmp_path, action):
    result = run_cli("db", action, "--data", tmp_path / "typo")
    assert result.returncode == 0 and "No local Neo4j" in result.stdout + result.stderr
    assert not (tmp_path / "typo").exists()
