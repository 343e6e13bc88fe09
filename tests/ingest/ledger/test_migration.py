"""A ledger and a queue that format 1 wrote follow the rules of format 2. Never regenerate the archive."""

import sqlite3
import stat
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from support.files import find_files_containing, write_file
from support.ledgers import read_frequencies, read_weights

from asergraph.cypher.provenance import read_stats
from asergraph.ingest.jobs.queue import JobQueue
from asergraph.ingest.jobs.worker import JobWorker
from asergraph.ingest.ledger import Ledger
from asergraph.ingest.ledger.documents import DocumentChanges
from asergraph.ingest.outdated import count_outdated_documents
from asergraph.ingest.pipeline import ingest_paths
from asergraph.ingest.reextraction import reextract_documents
from asergraph.ingest.sync import rebuild_graph

ARCHIVE = Path(__file__).with_name("format-1-sources.tar.xz")
STORED_TEXTS = ["dog bark", "cat leave", "bird sing", "horse run", "they wait", "cow sleep", "fox jump", "goat drink"]


def extract_archive(data, corpus):
    """Extract the archive into `data`, and relocate its file sources to the directory `corpus`."""
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(data, filter="data")
    with closing(sqlite3.connect(data / "ledger" / "catalog.sqlite")) as catalog, catalog:
        for table, column in (("sources", "name"), ("pieces", "source"), ("sizes", "source")):
            catalog.execute(f"UPDATE {table} SET {column} = replace({column}, '/tmp/corpus', ?)", (str(corpus),))


@pytest.fixture
def migrated_database(graph, tmp_path):
    extract_archive(graph.settings.data, tmp_path / "corpus")
    rebuild_graph(graph)
    assert read_frequencies(graph) == dict.fromkeys(STORED_TEXTS, 1)
    return graph


def test_migration_merges_moves_restricts_access_and_drops_deleted_text(tmp_path):
    data, corpus = tmp_path / "data", tmp_path / "corpus"
    extract_archive(data, corpus)
    write_file(corpus / "new.txt", "The horse ran.")  # format 1 also kept the missing old.txt, with the same content
    assert find_files_containing(data, "zebra") == ["jobs.sqlite"]
    with Ledger.open(data) as ledger:
        document_counts = {Path(source.name).name: source.documents for source in ledger.sources.list_sources()}
    file_counts = dict.fromkeys(["new.txt", "packed.txt.gz", "plain.txt", "trees.conllu"], 1)
    assert document_counts == file_counts | {"bootstrap": 0, "notes": 2, "posts": 1}
    assert JobQueue(data).count_jobs_by_state() == {"queued": 0, "running": 0, "done": 2, "failed": 1}
    assert find_files_containing(data, "zebra") == []
    assert [path for path in [data, *data.rglob("*")] if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_unchanged_files_do_not_double(migrated_database, tmp_path):
    corpus, named = tmp_path / "corpus", tmp_path / "named"
    write_file(corpus / "plain.txt", "The dog barked. The cat left.")
    write_file(corpus / "unpacked.txt", "The bird sang.")
    report = ingest_paths(migrated_database, [corpus])
    assert (report.changes, report.moved_file_count) == (DocumentChanges(unchanged=2), 1)
    write_file(named / "note.txt", "The cow slept.")
    write_file(named / "day1.csv", "id,text\n1,The fox jumped.\n")
    assert ingest_paths(migrated_database, [named], source="notes").changes == DocumentChanges(unchanged=2)
    assert read_frequencies(migrated_database) == dict.fromkeys(STORED_TEXTS, 1)
    write_file(named / "note.txt", "The cow slept. The cow woke.")
    write_file(named / "day1.csv", "id,text\n1,The fox hid.\n")
    assert ingest_paths(migrated_database, [named], source="notes").changes == DocumentChanges(replaced=2)


def test_a_failed_job_of_format_1_overwrites_no_document(migrated_database):
    worker = JobWorker(migrated_database.settings)
    assert worker.retry_failed_jobs() == 1
    worker.run(drain=True)
    assert read_frequencies(migrated_database) == dict.fromkeys([*STORED_TEXTS, "hen fly"], 1)


def test_reextraction_keeps_bootstrap_relations_and_conllu_input(migrated_database):
    assert count_outdated_documents(read_stats(migrated_database)["made_by"]) == 7
    report = reextract_documents(migrated_database)
    assert (report.document_count, report.treeless_part_count, report.kept_bootstrap_count) == (6, 1, 1)
    assert reextract_documents(migrated_database, parse_conllu=True).document_count == 1
    assert count_outdated_documents(read_stats(migrated_database)["made_by"]) == 0
    assert read_frequencies(migrated_database) == dict.fromkeys(STORED_TEXTS, 1)
    assert read_weights(migrated_database)["dog bark", "Result", "cat leave"] == 0.75
