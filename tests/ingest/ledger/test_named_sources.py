"""The rules for standard input, `--source` and requests."""

import io
import json

import pytest
from support.files import write_file, write_records
from support.ledgers import read_frequencies

from asergraph.core.errors import InputError
from asergraph.core.eventuality import compute_eventuality_id
from asergraph.core.relation import RelationType
from asergraph.cypher.provenance import read_evidence
from asergraph.ingest.jobs.worker import ingest_texts
from asergraph.ingest.ledger.documents import DocumentChanges
from asergraph.ingest.pipeline import ingest_paths

SLEEP, SING, WAIT, RUN = "They sleep.", "They sing.", "They wait.", "They run."


@pytest.fixture
def ingest(graph):
    return lambda *paths, **options: ingest_paths(graph, paths, **{"source": "news"} | options)


@pytest.fixture
def ingest_stdin(ingest, monkeypatch):
    def ingest_record(text, **options):
        stream = io.BufferedReader(io.BytesIO(json.dumps({"id": 1, "text": text}).encode() + b"\n"))
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(stream))
        return ingest("-", **options).changes

    return ingest_record


def test_standard_input_only_adds_unless_it_has_a_source(graph, ingest_stdin):
    changes = [ingest_stdin(text, source=None) for text in (SLEEP, SING, SLEEP)]
    assert changes == [DocumentChanges(added=1), DocumentChanges(added=1), DocumentChanges(unchanged=1)]
    ingest_stdin(WAIT)
    with pytest.raises(InputError, match="--replace"):
        ingest_stdin(RUN)
    assert read_frequencies(graph) == {"they sleep": 1, "they sing": 1, "they wait": 1}
    assert ingest_stdin(RUN, replace=True) == DocumentChanges(replaced=1)


def test_an_id_from_another_file_is_refused_without_replace(graph, ingest, tmp_path):
    first = write_records(tmp_path / "day1.jsonl", (1, SLEEP), (1, SLEEP), (None, SING), (None, SING))
    second = write_records(tmp_path / "day2.jsonl", (0, RUN), (1, WAIT))
    report = ingest(first, second)
    assert (report.changes, report.failed_input_count) == (DocumentChanges(added=3), 1)
    with pytest.raises(InputError, match=r"day2.jsonl: .* the id '1' .*day1.jsonl"):
        ingest(second)
    assert read_frequencies(graph) == {"they sleep": 2, "they sing": 1}
    assert ingest(second, replace=True).changes == DocumentChanges(added=1, replaced=1, removed=1)
    assert ingest(second, source="other").changes == DocumentChanges(added=2)
    assert read_frequencies(graph) == {"they run": 2, "they wait": 2, "they sing": 1}
    with pytest.raises(InputError, match="--replace"):
        ingest(first)


def test_a_file_updates_its_own_ids_also_after_a_move(graph, ingest, tmp_path):
    path = write_records(tmp_path / "a.jsonl", (1, SLEEP), (2, SING))
    ingest(path)
    moved = path.rename(tmp_path / "b.jsonl")
    assert ingest(moved).moved_file_count == 1
    assert ingest(write_records(moved, (1, WAIT))).changes == DocumentChanges(replaced=1)
    assert read_frequencies(graph) == {"they wait": 1, "they sing": 1}
    outcome = ingest_texts(graph, "news", [("1", RUN), ("2", SING), (None, SLEEP)])
    assert (outcome.added, outcome.replaced, outcome.unchanged) == (1, 1, 1)
    with pytest.raises(InputError, match="--replace"):
        ingest(moved)


def test_a_whole_file_is_identified_by_its_path(graph, ingest, tmp_path):
    corpus, cause = tmp_path / "corpus", "They sing because they wait."
    path, copy = write_file(corpus / "a.txt", SLEEP), write_file(corpus / "copy.txt", SLEEP)
    assert ingest(corpus).changes == DocumentChanges(added=1, unchanged=1)
    assert ingest(write_file(path, f"{SLEEP}\n\n{RUN}")).changes == DocumentChanges(added=1)
    assert ingest(write_file(copy, cause)).changes == DocumentChanges(replaced=1)
    moved = copy.rename(corpus / "moved.txt")
    assert ingest(corpus).changes == DocumentChanges(unchanged=2)
    assert read_frequencies(graph) == {"they sleep": 1, "they run": 1, "they sing": 1, "they wait": 1}
    head, tail = map(compute_eventuality_id, ("they sing", "they wait"))
    [citation] = read_evidence(graph, head, RelationType.REASON, tail).citations
    assert (citation.source, citation.document) == ("news", str(moved))


def test_prune_keeps_the_documents_that_another_input_supplied(graph, ingest, tmp_path):
    corpus = tmp_path / "corpus"
    deleted_paths = [write_records(corpus / "a.jsonl", (1, SLEEP), (2, SING)), write_file(corpus / "b.txt", WAIT)]
    write_records(corpus / "c.jsonl", (2, SING))
    ingest(corpus)
    for path in deleted_paths:
        path.unlink()
    assert ingest(corpus).missing_sources == list(map(str, deleted_paths))
    assert ingest(corpus, prune=True).changes == DocumentChanges(unchanged=1, removed=2)
    assert read_frequencies(graph) == {"they sing": 1}


def test_a_reserved_or_unprintable_name_is_refused(ingest):
    for name in ("", "/etc/notes", "bootstrap", "two\nlines"):
        with pytest.raises(InputError, match="source name"):
            ingest(source=name)
