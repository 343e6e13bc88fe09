"""Reading documents and their fields, adding files, and the spans and the inverse of an edge's evidence."""

import gzip
import json

import pytest
from support.service import get_json, parse_problem, serve_in_thread

from asergraph import Client, InputError, NotFoundError
from asergraph.ingest import file_documents
from asergraph.ingest.jobs.queue import JobQueue
from asergraph.ingest.ledger import Ledger
from asergraph.ingest.readers import chunking
from asergraph.service.rest.authorization import AccessPolicy

LONG_TEXT = "It rained 🙂, so we left.\n\nIl pleuvait très fort, alors nous sommes restés à la maison.\n\n" * 3
RECORDS = b'{"id": "a", "body": "It snowed.", "team": "web"}\n{broken\n{"body": "It hailed.", "team": "web"}\n'


@pytest.fixture(scope="module")
def client(http):
    with Client(str(http.base_url)) as client:
        yield client


def test_a_file_of_several_parts_is_read_back_exactly_in_any_range(diary_graph, client, tmp_path, monkeypatch):
    monkeypatch.setattr(chunking, "MAX_PART_CHARACTERS", 100)
    (tmp_path / "long.txt.gz").write_bytes(gzip.compress(LONG_TEXT.encode()))
    outcome = diary_graph.add_file(tmp_path / "long.txt.gz", source="files")
    assert (outcome.added, outcome.skipped) == (1, 3)
    for offset, limit in [(0, 1000), (0, len(LONG_TEXT)), (95, 100), (len(LONG_TEXT) + 1, 5)]:
        document = client.read_document("files", "long.txt.gz", offset, limit)
        assert document.text == LONG_TEXT[offset : offset + limit]
        assert document.next_offset == (offset + limit if offset + limit < len(LONG_TEXT) else None)
    assert [each.preview for each in client.list_documents(id="long.txt.gz", preview=True)] == [
        "It rained 🙂, so we left."
    ]
    assert [(value.value, value.document_count) for value in client.list_fields().results[0].values] == [
        ("diary", 8),
        ("files", 1),
    ]


def test_documents_with_any_id_are_found_by_their_key(diary_graph, client, tmp_path):
    id = "".join(map(chr, range(1, 128))) + "é\u2028🙂"
    (tmp_path / "ids.jsonl").write_text("".join(json.dumps({"id": id, "text": text}) + "\n" for text in "AB"))
    diary_graph.add_file(tmp_path / "ids.jsonl")
    assert [each.preview for each in client.list_documents("ids.jsonl", id, preview=True)] == ["A", "B"]
    assert client.read_document("ids.jsonl", id, index=1).text == "B"


def test_reading_fails_for_an_unknown_document_and_does_not_wait_for_the_ledger(diary_graph, client, http):
    for arguments in ({"id": "never"}, {"id": "monday", "index": 1}):
        with pytest.raises(NotFoundError):
            client.read_document("diary", **arguments)
    with Ledger.open(diary_graph.settings.data):
        assert "Another command" in parse_problem(http.get("/documents/text?source=diary&id=monday"), 503)["detail"]


def test_an_upload_queues_the_records_of_a_file_and_reports_the_unreadable_ones(diary_graph, client, tmp_path):
    (tmp_path / "notes.jsonl").write_bytes(RECORDS)
    job = client.add_file(tmp_path / "notes.jsonl", text_field="body")
    assert (job.source, job.file_skipped, job.file_skips[0][:14]) == ("notes.jsonl", 1, "notes.jsonl:2:")
    assert JobQueue(diary_graph.settings.data).get_documents(job) == [
        ("a", "It snowed.", {"team": "web"}),
        ("notes.jsonl#2", "It hailed.", {"team": "web"}),
    ]
    with pytest.raises(InputError, match="No such file"):
        client.add_file(tmp_path / "missing.txt")


@pytest.mark.parametrize(
    ("query", "content", "message"),
    [
        ("name=notes.jsonl", RECORDS, "`text_field`"),
        ("name=a.exe", b"It rained.", "a.exe: unknown format"),
        ("name=a.txt", b"", "a.txt: the file is empty"),
        ("name=a.txt.gz", gzip.compress(b"It rained. " * 50)[:-12], "truncated"),
        ("name=a.txt.gz", gzip.compress(b"It rained. " * 200), "asergraph ingest"),
        ("name=a.txt", "café".encode("cp1252") + b" opened.", "`encoding`"),
        ("name=a.txt&encoding=hex", b"It rained.", "not a text encoding"),
        ("name=a.txt&format=exe", b"It rained.", "must be one of"),
        ("name=../a.txt", b"It rained.", "without its directory"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_upload_is_refused_with_the_reason(http, monkeypatch, query, content, message):
    monkeypatch.setattr(file_documents, "MAX_FILE_CHARACTERS", 1000)
    detail = parse_problem(http.post(f"/documents/file?{query}", content=content), 422)["detail"]
    assert message in detail and "/tmp" not in detail


def test_documents_need_the_permission_of_evidence(diary_graph):
    with serve_in_thread(diary_graph.settings, AccessPolicy(api_key="secret", public_read_only=True)) as http:
        for url in ("/documents/text?source=diary&id=monday", "/documents/fields"):
            parse_problem(http.get(url), 401)
            parse_problem(http.get("/cypher", params={"call": url}), 401)
        parse_problem(http.post("/documents/file?name=a.txt", content=b"It rained."), 401)


def test_evidence_pages_through_an_edge_and_then_its_inverse(client):
    pages = [
        client.evidence("i be hungry", "Result", "i make sandwich", inverse=True, limit=1, offset=offset)
        for offset in range(2)
    ]
    assert [(page.total, page.next_offset, page[0].connective) for page in pages] == [
        (2, 1, "so"),
        (2, None, "because"),
    ]
    citation = pages[1][0]
    spans = citation.head_span, citation.tail_span
    assert [citation.sentence[slice(*span)] for span in spans] == ["I was hungry", "I made a sandwich"]


@pytest.mark.parametrize(("head", "expected"), [("The dog fellowed the cat", True), ("Maria was reaping", False)])
def test_a_suggestion_shares_a_word_with_the_request(http, head, expected):
    assert bool(parse_problem(http.get("/neighbourhood", params={"head": head}), 404)["suggestions"]) == expected


def test_only_a_misspelled_word_is_matched_with_one_edit(http):
    suggestions = [parse_problem(http.get(f"/eventualities/{word}"), 404)["suggestions"] for word in ("bookk", "boot")]
    assert [[node["text"] for node in nodes] for nodes in suggestions] == [["i read book"], []]


def test_the_cypher_of_a_chain_is_explained(http):
    assert get_json(http, "/cypher", call="/paths?head=hungry")["queries"]
