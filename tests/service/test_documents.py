"""Adding documents with metadata, and searching, listing and deleting them."""

import json

import pytest
from support.files import find_files_containing
from support.ledgers import take_snapshot
from support.service import get_json, parse_problem, serve_in_thread

from asergraph import Client, InputError, KnowledgeGraph, NotFoundError
from asergraph.ingest.jobs.queue import JobQueue
from asergraph.ingest.jobs.worker import run_worker_process
from asergraph.service.rest.authorization import AccessPolicy

RECORDS = [
    {"id": "1", "text": "I was hungry, so I had lunch.", "metadata": {"team": "web", "severity": 2, "open": True}},
    {"id": "2", "text": "I am not hungry. The children went home.", "metadata": {"team": "zebras", "note": None}},
]


@pytest.fixture
def knowledge(settings):
    with KnowledgeGraph(settings) as knowledge:
        knowledge.add("notes", RECORDS)
        yield knowledge


def test_search_takes_inflected_words_and_cites_each_hit(knowledge):
    hits = knowledge.search("I am hungry")
    assert [(hit.eventuality.text, hit.passage.text) for hit in hits] == [
        ("i be hungry", "I was hungry, so I had lunch."),
        ("i be not hungry", "I am not hungry."),
    ]
    (hit,) = knowledge.search("a child is going")
    assert (hit.passage.document, hit.passage.start, hit.passage.metadata) == ("2", 17, {"team": "zebras"})
    assert [hit.eventuality.text for hit in knowledge.search("hungry", where="team=zebras")] == ["i be not hungry"]
    assert list(knowledge.search("hungry", where="team=none")) == []


def test_metadata_and_filters_need_the_permission_of_evidence(knowledge):
    policy = AccessPolicy(api_key="secret", public_read_only=True)
    filtered_url = "/eventualities?head=i+be+hungry&relation=Result&where=severity>=2"
    with serve_in_thread(knowledge.settings, policy) as http:
        assert [list(hit) for hit in get_json(http, "/search", q="lunch")["results"]] == [["eventuality"]]
        for url in (filtered_url, "/search?q=lunch&where=team=web", "/documents"):
            parse_problem(http.get(url), 401)
            parse_problem(http.get("/cypher", params={"call": url}), 401)
        parse_problem(http.delete("/documents?source=notes&id=1"), 401)
        http.headers["Authorization"] = "Bearer secret"
        assert len(http.get(filtered_url).json()["results"]) == 1
        evidence = get_json(http, "/evidence", head="i be hungry", relation="Result", tail="i have lunch")
        assert json.dumps(evidence["results"][0]["metadata"]) == '{"open": true, "severity": 2, "team": "web"}'
        assert parse_problem(http.get("/search?q=lunch&where=team"), 422)["errors"][0]["field"] == "where"


def test_a_client_adds_lists_and_deletes_documents(knowledge):
    settings = knowledge.settings
    with serve_in_thread(settings) as http, run_worker_process(settings), Client(str(http.base_url)) as client:
        job = client.wait(client.add("notes", [RECORDS[0] | {"metadata": {"team": "db"}}, RECORDS[1]]))
        assert (job.added, job.replaced, job.unchanged) == (0, 1, 1)
        page = client.list_documents("notes", limit=1)
        assert ([(d.id, d.metadata) for d in page], page.next_offset) == ([("1", {"team": "db"})], 1)
        assert client.delete_document("notes", "1").removed == 1
        assert [document.id for document in client.list_documents()] == ["2"]
        for source, id in [("notes", "1"), ("other", "2")]:
            with pytest.raises(NotFoundError):
                client.delete_document(source, id)
        with pytest.raises(InputError, match="'tags'"):
            client.add("notes", [{"text": "It rains.", "metadata": {"tags": ["a"]}}])


def test_removing_a_document_erases_its_text_and_metadata(knowledge, cli):
    data = knowledge.settings.data
    knowledge.delete_document("notes", "2")
    expected = take_snapshot(knowledge.database)
    knowledge.add("notes", RECORDS)
    JobQueue(data).add_job("notes", [("2", "The zebras ran.", {"team": "zebras"})])
    assert len(find_files_containing(data, "zebras")) == 2
    assert cli("remove", "notes", "--id", "2").returncode == 0
    assert find_files_containing(data, "zebras") == []
    assert take_snapshot(knowledge.database) == expected
    arguments = ("query", "I am hungry", "--relation", "Result", "--json", "--where")
    assert [len(json.loads(cli(*arguments, f"team={team}").stdout)["results"]) for team in ("web", "db")] == [1, 0]


def test_equal_texts_without_ids_are_distinct_documents_if_their_metadata_differs(settings):
    with KnowledgeGraph(settings) as knowledge:
        records = [{"text": "It broke.", "metadata": {"rating": rating}} for rating in (1, 2, 1)]
        assert knowledge.add("reviews", records).added == 2
        assert [document.metadata["rating"] for document in knowledge.list_documents()] == [1, 2]
