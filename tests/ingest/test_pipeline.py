"""The rules for files that are sources of their own, through `ingest_paths` and `asergraph ingest`."""

import gzip
import json
import os
import shutil
from pathlib import Path

import pytest
from support.files import write_file, write_records
from support.ledgers import build_document, build_sentence, read_frequencies, take_snapshot

from asergraph.core.errors import InputError
from asergraph.core.eventuality import compute_eventuality_id
from asergraph.core.relation import RelationType
from asergraph.cypher.provenance import read_evidence, read_stats
from asergraph.ingest.ledger.documents import DocumentChanges
from asergraph.ingest.pipeline import ingest_paths
from asergraph.ingest.removal import remove_sources

SLEEP, SING, WAIT = "They sleep.", "They sing.", "They wait."
CAUSE = "They sing because they wait."


def read_cited_sources(database):
    head, tail = map(compute_eventuality_id, ("they sing", "they wait"))
    return [citation.source for citation in read_evidence(database, head, RelationType.REASON, tail).citations]


def test_a_file_read_again_replaces_its_documents_and_only_new_text_is_parsed(graph, tmp_path):
    path = write_records(tmp_path / "a.jsonl", (1, SLEEP), (2, SING), (3, SING))
    report = ingest_paths(graph, [path, tmp_path / ".." / tmp_path.name / path.name])
    assert (report.parsed_word_count, report.changes) == (4, DocumentChanges(added=3))
    snapshot = take_snapshot(graph)
    report = ingest_paths(graph, [path])
    assert (report.parsed_word_count, report.changes) == (0, DocumentChanges(unchanged=3))
    assert take_snapshot(graph) == snapshot
    report = ingest_paths(graph, [write_records(path, (0, WAIT), (1, SLEEP), (2, WAIT))])
    assert (report.parsed_word_count, report.changes) == (2, DocumentChanges(1, 1, 1, 1))
    assert read_frequencies(graph) == {"they sleep": 1, "they wait": 2}


def test_equal_files_count_once_while_any_of_them_is_a_source(graph, tmp_path):
    first, second, third = (write_file(tmp_path / name, CAUSE) for name in ("a.txt", "b.txt.gz", "c.txt"))
    assert ingest_paths(graph, [first, second, third]).changes == DocumentChanges(added=1, unchanged=2)
    assert (read_cited_sources(graph), read_stats(graph)["source_count"]) == ([str(first)], 3)
    assert ingest_paths(graph, [write_file(first, SLEEP)]).changes == DocumentChanges(added=1)
    assert read_cited_sources(graph) == [str(second)]
    assert remove_sources(graph, [second]).document_count == 0
    assert read_cited_sources(graph) == [str(third)]
    assert ingest_paths(graph, [write_file(third, SLEEP)]).changes == DocumentChanges(unchanged=1, removed=1)
    assert read_frequencies(graph) == {"they sleep": 1}


def test_moved_and_compressed_files_keep_their_identity(graph, tmp_path):
    corpus, moved = tmp_path / "corpus", tmp_path / "moved"
    write_file(corpus / "a.txt", CAUSE)
    write_file(corpus / "b.txt", SLEEP)
    ingest_paths(graph, [corpus])
    corpus.rename(moved)
    (moved / "a.txt").unlink()
    write_file(moved / "a.txt.gz", CAUSE)
    report = ingest_paths(graph, [moved])
    assert (report.changes, report.moved_file_count) == (DocumentChanges(unchanged=2), 2)
    assert read_cited_sources(graph) == [str(moved / "a.txt.gz")]
    write_file(moved / "b.txt", SING)
    assert ingest_paths(graph, [moved]).changes == DocumentChanges(replaced=1, unchanged=1)
    assert read_frequencies(graph) == {"they sing": 2, "they wait": 1}
    assert remove_sources(graph, [moved]).document_count == 2
    assert (read_frequencies(graph), read_stats(graph)["source_count"]) == ({}, 0)


def test_missing_files_are_reported_and_only_pruned_on_request(graph, tmp_path):
    corpus = tmp_path / "corpus"
    deleted = write_file(corpus / "a.txt", SLEEP)
    undecodable = write_file(corpus / os.fsdecode(b"caf\xe9.txt"), SING)
    outside = write_file(tmp_path / "corpus 2" / "c.txt", WAIT)
    ingest_paths(graph, [corpus, outside])
    deleted.unlink()
    outside.unlink()
    assert ingest_paths(graph, [corpus]).missing_sources == [str(deleted)]
    assert len(read_frequencies(graph)) == 3
    assert ingest_paths(graph, [corpus], prune=True).changes == DocumentChanges(unchanged=1, removed=1)
    assert read_frequencies(graph) == {"they sing": 1, "they wait": 1}
    undecodable.unlink()
    assert len(ingest_paths(graph, [corpus]).missing_sources) == 1
    ingest_paths(graph, [corpus], prune=True)
    assert read_frequencies(graph) == {"they wait": 1}
    with pytest.raises(InputError, match="no input file"):
        ingest_paths(graph, [corpus])


@pytest.mark.parametrize("source", [None, "notes"])
def test_empty_and_truncated_files_keep_their_documents(graph, tmp_path, source):
    def encode_records(count):
        return "".join(json.dumps({"id": key, "text": WAIT}) + "\n" for key in range(count)).encode()

    damaged_contents = {
        "a.txt": b" \n",
        "b.txt.gz": b"",
        "c.json": b"[]",
        "d.jsonl": encode_records(2)[:-5],
        "e.jsonl.gz": gzip.compress(encode_records(500))[:-20],
        "f.csv": b"text\n",
    }
    corpus = tmp_path / "corpus"
    for index, name in enumerate(damaged_contents):
        text = f"They sing {index} songs."
        templates = {"txt": text, "csv": f"text\n{text}\n"}
        write_file(corpus / name, templates.get(name.split(".")[1], json.dumps({"id": index + 900, "text": text})))
    assert ingest_paths(graph, [corpus], source=source).changes == DocumentChanges(added=6)
    snapshot = take_snapshot(graph)
    for name, content in damaged_contents.items():
        (corpus / name).write_bytes(content)
    report = ingest_paths(graph, [corpus], source=source, prune=True)
    assert sorted(Path(skip.file).name for skip in report.skips) == list(damaged_contents)
    assert (report.changes, take_snapshot(graph)) == (DocumentChanges(), snapshot)

    new_file = shutil.copy(corpus / "d.jsonl", tmp_path / "new.jsonl")
    report = ingest_paths(graph, [new_file], source=source)
    assert (report.changes, report.skip_count) == (DocumentChanges(added=1), 1)


def test_an_unreadable_file_keeps_its_documents_and_stops_no_other_file(graph, tmp_path):
    path = write_file(tmp_path / "a.txt", SLEEP)
    ingest_paths(graph, [path])
    path.write_bytes("They wait in the café.".encode("cp1252"))
    with pytest.raises(InputError, match="--encoding"):
        ingest_paths(graph, [path])
    report = ingest_paths(
        graph, [path, write_file(tmp_path / "b.conllu", build_document("1", build_sentence("they sing")))]
    )
    assert (report.failed_input_count, report.document_count) == (1, 1)
    assert read_frequencies(graph) == {"they sleep": 1, "they sing": 1}


def test_the_command_reports_changes_skips_and_missing_files(cli, graph, tmp_path):
    corpus = tmp_path / "corpus"
    french = "Je ne sais pas pourquoi elle est partie si tôt ce matin."
    records = write_records(corpus / "records.jsonl", (1, SLEEP), (2, french), (3, None))
    deleted = write_file(corpus / "deleted.txt", SING)
    ingest_paths(graph, [deleted])
    deleted.unlink()
    result = cli("ingest", corpus, "-", input=WAIT)
    assert result.returncode == 3
    for expected in (
        f"{records}:2: not English",
        f"{records}:3: ",
        "2 added, 0 replaced, 0 unchanged, 0 removed",
        f"Missing file: {deleted}",
    ):
        assert expected in result.stderr
    assert read_frequencies(graph) == {"they sleep": 1, "they sing": 1, "they wait": 1}
    assert "0 added, 0 replaced, 1 unchanged, 1 removed" in cli("ingest", corpus, "--prune").stderr
    assert cli("remove", "--list").stdout.splitlines() == [f"file\t1\t{records}", "named\t1\tstdin"]
