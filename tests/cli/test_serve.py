"""The `serve` and `demo` commands, as subprocesses."""

import http.client
import json
import socket
from copy import replace
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
import yaml
from support.cli import run_cli
from support.ledgers import REASON_SENTENCE, add_documents
from support.service import BackgroundCommand, wait_until

from asergraph import Client, InputError
from asergraph.core.relation import DISCOURSE_TYPES
from asergraph.cypher.provenance import read_stats
from asergraph.ingest.sync import modify_ledger
from asergraph.service.rest.server import bind_socket

COMPOSE_SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker" / "compose.yaml").read_text())["services"]


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_a_busy_port_is_reported_before_any_work(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other_listener:
        port = other_listener.getsockname()[1]
        process = run_cli(command, "--port", port, cwd=tmp_path, env={"XDG_DATA_HOME": tmp_path})
    assert (process.returncode, process.stderr.count("\n")) == (1, 1)
    assert f"Port {port} is in use" in process.stderr
    assert list(tmp_path.iterdir()) == []


def test_two_servers_cannot_bind_the_same_port():
    with bind_socket("127.0.0.1", 0) as listener, pytest.raises(InputError, match="in use"):
        bind_socket("127.0.0.1", listener.getsockname()[1])


def test_serve_finishes_loads_that_were_abandoned_before_and_after_it_started(graph, tmp_path):
    def abandon_removal(source):
        with pytest.raises(KeyboardInterrupt), modify_ledger(graph) as ledger:
            ledger.sources.remove_source(source)
            raise KeyboardInterrupt

    for source in ("first", "second"):
        add_documents(graph, source, ("1", REASON_SENTENCE))
    abandon_removal("first")
    with BackgroundCommand(tmp_path / "log", "serve", "--port", 0, "--no-worker", settings=graph.settings) as serve:
        client = Client(serve.wait_for_url())
        wait_until(lambda: not read_stats(graph)["loading"])  # with no request to the server
        assert client.stats().documents == 1
        abandon_removal("second")
        wait_until(lambda: not client.stats().loading)
        assert (client.stats().documents, client.healthy()) == (0, True)


def test_the_compose_stacks_commands_and_a_graceful_stop(settings, tmp_path):
    settings = replace(settings, api_key="a-key-for-this-test")
    api_arguments = [*COMPOSE_SERVICES["api"]["command"], "--host=127.0.0.1", "--port=0"]
    health_check = COMPOSE_SERVICES["worker"]["healthcheck"]["test"][2:]
    assert run_cli(*health_check, settings=settings).returncode == 1
    with (
        BackgroundCommand(tmp_path / "api", *api_arguments, settings=settings) as api,
        BackgroundCommand(tmp_path / "worker", *COMPOSE_SERVICES["worker"]["command"], settings=settings),
    ):
        url = api.wait_for_url()
        writer, reader = Client(url, settings.api_key), Client(url)
        writer.wait(writer.add("notes", "It rained, so we left."))
        assert run_cli(*health_check, settings=settings).returncode == 0
        assert reader.evidence("It rains", "Result", "We leave")[0].sentence == "It rained, so we left."
        assert httpx.post(f"{url}/documents", json={}).status_code == 401
        assert httpx.get(f"{url}/stats", headers={"Host": "rebound.example"}).status_code == 403

        body = json.dumps({"text": "It rains."}).encode()
        in_flight = http.client.HTTPConnection(urlsplit(url).netloc)
        headers = {"Content-Type": "application/json", "Content-Length": len(body)}
        in_flight.request("POST", "/extract", body[:5], headers)
        assert reader.healthy()
        api.process.terminate()
        wait_until(lambda: not reader.healthy())
        in_flight.send(body[5:])
        assert in_flight.getresponse().status == 200
        assert api.process.wait(60) == 0
    logs = (tmp_path / "api").read_text() + (tmp_path / "worker").read_text()
    assert not any(secret in logs for secret in (settings.api_key, settings.neo4j_password))


def test_the_demo_answers_from_a_graph_of_its_own(settings, graph, tmp_path):
    with BackgroundCommand(
        tmp_path / "log", "demo", "--port", 0, settings=settings, env={"XDG_DATA_HOME": tmp_path}
    ) as demo:
        client = Client(demo.wait_for_url())
        assert set(DISCOURSE_TYPES) <= set(client.stats().by_type)
        for head, expected_tail in {
            "I am hungry": "i have lunch",
            "I am tired": "i go to bed",
            "it rains": "we stay home",
        }.items():
            response = client.eventualities(head, "Result")
            assert response[0].eventuality.text == expected_tail
            assert response[0].probability > response[1].probability
            assert len(client.eventualities(head, ["Result", "Result"])) >= 5
        assert client.eventualities("Maria is hungry", "Result", generalize=True)
        assert demo.stop() == 0
    assert "I had lunch" in demo.log_path.read_text()
    assert "A failed disk" in demo.log_path.read_text()
    assert not settings.data.exists()
    assert graph.read("MATCH (n) RETURN n") == []
