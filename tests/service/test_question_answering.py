"""/ask through the library, REST, the client and the command line, on the demo's incident reports and reviews."""

import json
import socket

import pytest
from support.cli import run_cli
from support.knowledge import open_ingested_graph
from support.service import get_json, parse_problem, serve_in_thread

from asergraph import Client, InputError
from asergraph.cli.sample_graph import add_sample_records, load_sample_records
from asergraph.core.settings import Settings
from asergraph.ingest.generalization.pipeline import IndexOptions, update_index
from asergraph.service.knowledge_graph import KnowledgeGraph
from asergraph.service.rest.authorization import AccessPolicy

QUESTION = "Why did the checkout site go down?"
DIARY = {"monday": "The couch was dirty because the dog slept on it."}


@pytest.fixture(scope="module")
def sample_graph(neo4j, tmp_path_factory):
    with open_ingested_graph(neo4j, tmp_path_factory.mktemp("sample"), "diary", DIARY) as graph:
        add_sample_records(graph)
        yield graph


def test_an_answer_cites_its_sentence_and_metadata(sample_graph):
    answers = sample_graph.answer_question(QUESTION)
    assert (answers.intent, answers[0].text, answers[0].method) == ("causes", "an expired certificate", "edge")
    passage = answers[0].evidence[0]
    assert (passage.source, passage.document, passage.metadata["team"]) == ("incidents", "INC-101", "web")
    assert passage.text == "The checkout site went down on Monday morning due to an expired certificate."
    assert [answer.confidence for answer in answers] == sorted((answer.confidence for answer in answers), reverse=True)


def test_every_passage_is_at_its_offset_in_its_document(sample_graph):
    texts = {record["id"]: record["text"] for records in load_sample_records().values() for record in records}
    answers = sample_graph.answer_question("Why did the billing worker crash?")
    assert answers[0].text == "it ran out of memory"
    for passage in (passage for answer in answers for passage in answer.evidence):
        assert texts[passage.document].startswith(passage.text, passage.start)


def test_a_general_question_gets_answers_from_several_documents(sample_graph):
    answers = sample_graph.answer_question("What causes data loss?", limit=3)
    assert {answer.evidence[0].document for answer in answers} == {"INC-103", "INC-109", "INC-115"}
    assert [answer.text for answer in answers if answer.hedged] == ["Replication lag"]


def test_where_restricts_the_documents(sample_graph):
    answers = sample_graph.answer_question("What causes data loss?", where=["date>=2026-04-01", "date<=2026-04-30"])
    assert {passage.document for answer in answers for passage in answer.evidence} == {"INC-109"}
    answers = sample_graph.answer_question("What causes data loss?", where="team=legal")
    assert not answers.results
    assert "where" in answers.reason


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Did a failed disk cause data loss?", "yes"),
        ("Did the ranking model cause the slowdown?", "no"),
        ("Did the weather cause data loss?", "unknown"),
    ],
)
def test_a_polar_question_gets_a_verdict(sample_graph, question, verdict):
    answers = sample_graph.answer_question(question)
    assert (answers.verdict, bool(answers.results), bool(answers.denials)) == (
        verdict,
        verdict == "yes",
        verdict == "no",
    )


@pytest.mark.parametrize("question", ["Why did the volcano erupt?", "why", '"*) OR text:( ~ \\', "???", "为什么"])
def test_a_question_without_an_answer_gets_a_reason(sample_graph, question):
    answers = sample_graph.answer_question(question)
    assert not answers.results
    assert answers.reason in str(answers)


def test_rest_and_the_client_give_the_librarys_answers(sample_graph):
    expected = sample_graph.answer_question(QUESTION, limit=2)
    with serve_in_thread(sample_graph.settings) as http, Client(str(http.base_url)) as client:
        assert get_json(http, "/ask", q=QUESTION, limit=2) == expected.model_dump(mode="json")
        assert client.answer_question(QUESTION, limit=2) == expected
        valid, empty, overlong = client.answer_questions([QUESTION, " ", "why " * 1000], limit=2).results
        assert valid == expected
        assert empty.error
        assert "1000" in overlong.error
        parse_problem(http.get("/ask", params={"q": QUESTION, "where": "team"}), 422)
        parse_problem(http.post("/ask", json={"questions": [QUESTION] * 1001}), 422)
        with pytest.raises(InputError):
            client.answer_question("")


def test_a_public_server_withholds_answers(sample_graph):
    with serve_in_thread(sample_graph.settings, AccessPolicy(public_read_only=True)) as http:
        assert http.get("/ask", params={"q": QUESTION}).status_code == 403
        assert http.post("/ask", json={"questions": [QUESTION]}).status_code == 403


def test_the_command_prints_one_line_for_each_question(sample_graph):
    lines = f"{QUESTION}\n\nWhy did the volcano erupt?\n{'why ' * 1000}\nWhy does the kettle leak?"
    result = run_cli("ask", "-", "--json", "--where", "source=incidents", settings=sample_graph.settings, input=lines)
    assert result.returncode == 0, result.stderr
    replies = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(bool(reply["results"]), "error" in reply) for reply in replies] == [
        (True, False),
        (False, False),
        (False, True),
        (False, False),
    ]


def test_the_command_answers_and_says_so_if_the_reader_cannot_be_downloaded(sample_graph, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent_server:
        endpoint = f"http://127.0.0.1:{silent_server.getsockname()[1]}"
        variables = {"ASERGRAPH_READER_MODEL": "", "HF_HUB_CACHE": tmp_path, "HF_ENDPOINT": endpoint}
        result = run_cli("ask", QUESTION, settings=sample_graph.settings, env=variables)
    assert result.returncode == 0, result.stderr
    assert " 1. an expired certificate  (edge" in result.stdout
    assert "[incidents, INC-101]" in result.stdout
    assert "Answered without the reader model" in result.stdout


def test_the_default_reader_finds_an_answer_that_no_cue_marks(sample_graph):
    name = Settings.model_fields["reader_model"].default
    with KnowledgeGraph(sample_graph.settings.model_copy(update={"reader_model": name})) as graph:
        answers = graph.answer_question("Why did the pole snap?")
    assert (answers.reader, answers.warning) == (name, None)
    assert answers[0].text == "strong wind"


def test_the_index_matches_a_topic_by_meaning(sample_graph):
    question = "Why was the sofa filthy?"
    assert "generalized" not in [answer.method for answer in sample_graph.answer_question(question)]
    update_index(sample_graph.database, IndexOptions())
    best = sample_graph.answer_question(question)[0]
    assert (best.text, best.method) == ("the dog slept on it", "generalized")
