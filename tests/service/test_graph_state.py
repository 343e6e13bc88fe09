"""Responses say when the graph is being loaded, was left half loaded, is out of date, or has more than they show."""

import pytest
from support.service import get_json, parse_problem, serve_in_thread, wait_until

from asergraph import Client, KnowledgeGraph, UnknownEventualityError
from asergraph.cypher.checkpoint import read_checkpoint, update_checkpoint
from asergraph.cypher.provenance import read_stats
from asergraph.ingest.jobs.worker import JobWorker
from asergraph.ingest.sync import finish_abandoned_load, modify_ledger
from asergraph.service.load_recovery import recover_loads_in_background
from asergraph.service.schemas.responses import LOADING_WARNING

GRAPH_URLS = [
    "/eventualities?head=i+be+hungry&relation=Result",
    "/eventualities?head=i+be+hungry&relation=Result&rank=lift",
    "/eventualities/i be hungry",
    "/relations?head=i+be+hungry&tail=i+have+lunch",
    "/neighbourhood?head=i+be+hungry",
    "/evidence?head=i+be+hungry&relation=Result&tail=i+have+lunch",
    "/search?q=lunch",
    "/examples",
    "/stats",
    "/health",
    "/neighbourhood?head=i+be+thirsty",  # 404
    "/entailments?predicate=eat",  # 404
]


@pytest.fixture
def knowledge_graph(settings):
    with KnowledgeGraph(settings) as knowledge_graph:
        knowledge_graph.add("notes", {"1": "I was hungry, so I had lunch."})
        yield knowledge_graph


@pytest.fixture
def http(knowledge_graph):
    with serve_in_thread(knowledge_graph.settings) as http:
        yield http


def list_flagged_urls(http):
    return [url for url in GRAPH_URLS if http.get(url).json().get("loading")]


def abandon_removal(database):
    with pytest.raises(KeyboardInterrupt), modify_ledger(database) as ledger:
        ledger.sources.remove_source("notes")
        raise KeyboardInterrupt


def test_every_response_says_loading_while_a_load_runs(knowledge_graph, http):
    assert list_flagged_urls(http) == []
    assert get_json(http, "/health") == {"status": "ok"}
    with modify_ledger(knowledge_graph.database):
        wait_until(lambda: get_json(http, "/health") == {"status": "loading", "loading": True})
        assert list_flagged_urls(http) == GRAPH_URLS
        assert "asergraph_loading 1.0" in http.get("/metrics").text
        assert Client(str(http.base_url)).search("lunch").loading
    assert list_flagged_urls(http) == []


def test_an_abandoned_load_fails_the_health_check_until_it_is_finished(knowledge_graph, http, cli):
    abandon_removal(knowledge_graph.database)
    assert LOADING_WARNING in cli("query", "i be hungry").stdout
    assert list_flagged_urls(http) == GRAPH_URLS
    assert "interrupted" in parse_problem(http.get("/health"), 503)["detail"]
    assert not knowledge_graph.healthy()
    for api in (knowledge_graph, Client(str(http.base_url))):
        with pytest.raises(UnknownEventualityError, match=LOADING_WARNING) as error_info:
            api.eventuality("i be thirsty")
        assert error_info.value.loading
    assert finish_abandoned_load(knowledge_graph.database)
    assert list_flagged_urls(http) == []
    assert knowledge_graph.healthy()


def test_a_load_that_cannot_be_finished_is_logged(knowledge_graph, caplog):
    ledger_id = read_checkpoint(knowledge_graph.database).ledger_id
    update_checkpoint(knowledge_graph.database, ledger_id, position="of a newer ledger", loading=True)
    with recover_loads_in_background(knowledge_graph):
        wait_until(lambda: "Cannot finish an interrupted load" in caplog.text)
    assert "asergraph rebuild" in caplog.text
    assert read_stats(knowledge_graph.database)["loading"]


def test_stats_and_a_404_say_when_reextract_is_due(knowledge_graph, http, monkeypatch):
    unknown_url = "/eventualities/I cooked supper"
    assert get_json(http, "/stats")["outdated_documents"] == 0
    assert "reextract" not in http.get(unknown_url).text + str(knowledge_graph.stats())

    monkeypatch.setattr("asergraph.ingest.outdated.RULES_VERSION", "next")
    assert get_json(http, "/stats")["outdated_documents"] == 1
    assert "asergraph reextract" in str(knowledge_graph.stats())
    problem = parse_problem(http.get(unknown_url), 404)
    assert (problem["outdated_documents"], "asergraph reextract" in problem["detail"]) == (1, True)


def test_a_job_counts_added_replaced_and_unchanged_documents(knowledge_graph, http):
    knowledge_graph.add("notes", {"2": "It rained.", "3": "It snowed."})
    client = Client(str(http.base_url))
    job = client.add("notes", {"1": "I slept.", "2": "It rained.", "3": "It snowed.", "4": "a", "5": "b", "6": "c"})
    JobWorker(knowledge_graph.settings).run(drain=True)
    job = client.job(job)
    assert (job.state, job.added, job.replaced, job.unchanged) == ("done", 3, 1, 2)


def test_evidence_that_cannot_all_be_paged_is_flagged(knowledge_graph, http, monkeypatch):
    edge = {"head": "i be hungry", "relation": "Result", "tail": "i have lunch"}
    assert "truncated" not in get_json(http, "/evidence", **edge)
    monkeypatch.setattr("asergraph.ingest.ledger.aggregation.MAX_CITATIONS", 2)
    knowledge_graph.add("more", [f"I was hungry, so I had lunch. It is day {day}." for day in range(3)])
    response = get_json(http, "/evidence", **edge)
    assert (response["total"], len(response["results"]), response["truncated"]) == (4, 2, True)
    assert "4 passages" in str(knowledge_graph.evidence(**edge))
