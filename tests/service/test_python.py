"""The library, the client and the `query` and `stats` commands."""

import json
import re
import subprocess
import sys

import pytest
from support.cli import run_cli
from support.service import serve_in_thread

import asergraph
from asergraph.service.rest.authorization import AccessPolicy
from asergraph.service.schemas.responses import Matches

pytestmark = pytest.mark.jvm  # the `api` fixture requests its Neo4j fixture by name, which collection cannot see


@pytest.fixture(scope="module")
def client(http):
    with asergraph.Client(str(http.base_url)) as client:
        yield client


@pytest.fixture(params=["diary_graph", "client"])
def api(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    ("method_name", "arguments"),
    [
        ("eventualities", ("I am hungry", ["Result", "Result"])),
        ("relations", ("I am hungry", "I have lunch")),
        ("eventuality", ("I am hungry",)),
        ("neighbourhood", ("I am hungry",)),
        ("search", ("lunch",)),
        ("evidence", ("I am hungry", "Result", "I have lunch")),
        ("extract", ("It rained, so we left.",)),
        ("examples", ()),
        ("stats", ()),
    ],
)
def test_the_client_and_the_library_agree(diary_graph, client, method_name, arguments):
    local, remote = getattr(diary_graph, method_name)(*arguments), getattr(client, method_name)(*arguments)
    assert local == remote
    assert local.to_arrow().num_rows == len(local.rows()) > 0
    assert str(local).count("\n") == len(local.rows()) + 1


@pytest.mark.parametrize(
    ("arguments", "url"),
    [
        (["query", "I am hungry", "--relation", "Result", "--inverse"], "/eventualities?relation=Result&inverse=1"),
        (["query", "I am hungry", "--tail", "I am sleepy", "--hops", "2"], "/relations?tail=I am sleepy&hops=2"),
        (["stats"], "/stats"),
    ],
)
def test_the_command_line_prints_what_rest_returns(diary_graph, http, arguments, url):
    process = run_cli(*arguments, "--json", settings=diary_graph.settings)
    assert json.loads(process.stdout) == http.get(url + "&head=I am hungry" * ("?" in url)).json()


def test_query_prints_a_table_or_a_short_error(diary_graph):
    table = run_cli("query", "I am hungry", "--relation", "Result", settings=diary_graph.settings).stdout
    assert re.search(r"0\.75 +3 +I had lunch", table)
    unknown = run_cli("query", "I am hungry again", settings=diary_graph.settings)
    assert (unknown.returncode, unknown.stdout, unknown.stderr.count("\n")) == (1, "", 2)
    assert "Nearest" in unknown.stderr
    usage_error = run_cli("query", "I am hungry", "--relation", "Result", "--hops", "2", settings=diary_graph.settings)
    assert (usage_error.returncode, "--tail" in usage_error.stderr) == (2, True)


def test_results_are_accepted_as_arguments(api):
    hungry = api.extract("I was hungry.").eventualities[0]
    response = api.eventualities(hungry, asergraph.RelationType.RESULT)
    assert api.eventualities(response[0], "Result")[0].eventuality.text == "i be sleepy"
    best_result = api.relations(response.head, response[0])[0]
    assert api.eventualities(api.eventuality(hungry), best_result.relations) == response
    assert len(api.evidence(api.search("hungry")[0], best_result.relations[0], response[0].eventuality)) == 3


def test_the_client_and_the_library_raise_the_same_errors(api):
    with pytest.raises(asergraph.UnknownEventualityError) as unknown:
        api.eventuality("I am hungry 24/7?")
    assert unknown.value.suggestions[0].text == "i be hungry"
    with pytest.raises(asergraph.SeveralEventualitiesError) as several:
        api.relations("I am hungry", "I had lunch, so I was sleepy")
    assert (several.value.field, len(several.value.eventualities)) == ("tail", 2)
    with pytest.raises(asergraph.InputError, match="relation: .*'Result'"):
        api.eventualities("I am hungry", "Cause")


def test_a_neighborhood_converts_to_networkx(diary_graph):
    neighborhood = diary_graph.neighbourhood("I am hungry")
    graph = neighborhood.to_networkx()
    sandwich = diary_graph.eventuality("I make a sandwich").id
    assert graph.edges[neighborhood.head.id, sandwich, "Result"]["weight"] == 1
    assert graph.has_edge(sandwich, neighborhood.head.id, "Reason")
    assert graph.nodes[sandwich]["text"] == "i make sandwich"
    assert graph.number_of_edges() == len(neighborhood.rows())


def test_corpus_text_is_escaped_in_a_notebook_and_a_terminal():
    node = {"id": "1", "text": "t", "name": "<b>\x1b[2J", "pattern": "s-v", "frequency": 1, "negated": False}
    response = Matches(results=[{"eventuality": node}], next_offset=None)
    assert "<td>&lt;b&gt; [2J</td>" in response._repr_html_()
    assert "\x1b" not in str(response)


def test_the_client_sends_its_key_and_reports_refusals(diary_graph):
    with serve_in_thread(diary_graph.settings, AccessPolicy(api_key="key")) as http:
        url = str(http.base_url)
        with pytest.raises(asergraph.ServiceError) as refused:
            asergraph.Client(url).stats()
        assert refused.value.status == 401
        client = asergraph.Client(url, "key")
        with pytest.raises(TimeoutError, match="worker"):
            client.wait(client.add("notes", "It rains."), timeout=0)
    assert not client.healthy()


def test_a_mistyped_directory_is_an_error(tmp_path):
    with pytest.raises(asergraph.InputError, match="no graph"):
        asergraph.open_graph(tmp_path / "typo")
    assert run_cli("stats", "--data", tmp_path / "typo").returncode == 1
    assert list(tmp_path.iterdir()) == []


def test_open_graph_takes_any_setting(tmp_path, monkeypatch):
    monkeypatch.setenv("ASERGRAPH_QUERY_TIMEOUT", "7")
    assert asergraph.open_graph(tmp_path).settings.query_timeout == 7
    assert asergraph.open_graph(tmp_path, query_timeout=5).settings.query_timeout == 5
    with pytest.raises(asergraph.InputError, match="Unknown setting 'timeout'"):
        asergraph.open_graph(tmp_path, timeout=5)


def test_solve_entailment_returns_a_transitive_graph_and_accepts_its_own_rules():
    scores = {("devour", "eat"): 3, ("eat", "consume"): 3, ("consume", "devour"): -5}
    graph = asergraph.solve_entailment(scores, algorithm="exact-graph")
    assert sorted(graph.rules) == [("devour", "consume", -1), ("devour", "eat", 3), ("eat", "consume", 3)]
    assert graph.proved
    assert graph.to_networkx().has_edge("devour", "consume")
    constrained = asergraph.solve_entailment(graph.rules, algorithm="exact-graph", forbidden=[("devour", "eat")])
    assert constrained.rules == [("eat", "consume", 3)]


def test_importing_the_package_loads_nothing_and_every_name_exists():
    code = "import sys, asergraph; assert not {'pydantic', 'numpy', 'neo4j'} & set(sys.modules)"
    subprocess.run([sys.executable, "-P", "-c", code], check=True)
    assert all(getattr(asergraph, name) for name in asergraph.__all__)
