"""`remove` deletes what it is pointed at, leaves none of its text on disk, and can be repeated."""

import os
import pty
import subprocess

import pytest
from support.cli import build_command, build_environment
from support.files import find_files_containing, write_file
from support.ledgers import read_frequencies

from asergraph.core.errors import InputError, NotFoundError
from asergraph.ingest.jobs.queue import MAX_FAILED_ATTEMPTS, JobQueue
from asergraph.ingest.jobs.worker import JobWorker, ingest_texts
from asergraph.ingest.ledger import Ledger
from asergraph.ingest.ledger.source_registry import SourceRegistry
from asergraph.ingest.pipeline import ingest_paths
from asergraph.ingest.removal import remove_sources

SECRET = "The zebra danced because the zebra won."


def raise_interrupt(*_):
    raise KeyboardInterrupt


def test_no_byte_of_a_removed_source_stays_in_the_data_directory(graph, tmp_path, monkeypatch):
    data, storage, queue = graph.settings.data, tmp_path / "storage", JobQueue(graph.settings.data)
    queue.add_job("notes", [("zebra-1", f"{SECRET} " * 300), ("zebra-2", "Je ne sais pas pourquoi elle est partie.")])
    queue.add_job("kept", [("1", "They sleep.")])
    JobWorker(graph.settings).run(drain=True)
    queue.add_job("notes", [("3", "The zebra failed.")])
    for _ in range(MAX_FAILED_ATTEMPTS):
        queue.record_failure(queue.claim_jobs(1)[0], "broken")
    queue.add_job("notes", [("4", "The zebra waited.")])
    path = write_file(tmp_path / "zebra.txt", "The zebra slept.")
    with pytest.raises(KeyboardInterrupt):
        ingest_paths(graph, [path], on_progress=raise_interrupt)
    for inbox_uri in (None, str(storage)):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Ledger, "register_shard", raise_interrupt)
            ingest_paths(graph, [write_file(path, f"The zebra ate {len(inbox_uri or '')} figs.")], inbox_uri=inbox_uri)
    locations = {os.path.dirname(name) or name for name in find_files_containing(data, "zebra")}  # noqa: PTH120
    assert locations == {"jobs.sqlite", "ledger", "ledger/shards", "ledger/inbox"}
    assert find_files_containing(storage, "zebra")

    assert remove_sources(graph, ["notes", path]).document_count == 1
    assert find_files_containing(data, "zebra") == find_files_containing(storage, "zebra") == []
    assert JobWorker(graph.settings).retry_failed_jobs() == 0
    assert (queue.claim_jobs(), read_frequencies(graph)) == ([], {"they sleep": 1})


def test_no_byte_of_replaced_or_pruned_text_stays(graph, tmp_path):
    corpus = tmp_path / "corpus"
    edited, deleted = write_file(corpus / "a.txt", SECRET), write_file(corpus / "okapi.txt", "The okapi ran.")
    write_file(corpus / "b.txt", "They sleep.")
    ingest_paths(graph, [corpus])
    assert find_files_containing(graph.settings.data, "zebra")
    ingest_paths(graph, [write_file(edited, "They sing.")])
    assert find_files_containing(graph.settings.data, "zebra") == []
    deleted.unlink()
    ingest_paths(graph, [corpus], prune=True)
    assert find_files_containing(graph.settings.data, "okapi") == []


@pytest.mark.parametrize("method", ["remove_sources", "select_units", "clear_journal", "get_shard_path"])
def test_an_interrupted_removal_can_be_repeated(graph, tmp_path, monkeypatch, method):
    corpus = tmp_path / "corpus"
    write_file(corpus / "a.txt", SECRET)
    ingest_paths(graph, [corpus])
    ingest_texts(graph, "notes", [("1", SECRET)])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(SourceRegistry if method == "remove_sources" else Ledger, method, raise_interrupt)
        remove_sources(graph, ["notes", corpus])
    remove_sources(graph, ["notes", corpus])
    assert (read_frequencies(graph), find_files_containing(graph.settings.data, "zebra")) == ({}, [])
    with pytest.raises(NotFoundError, match="notes is not a source"):
        remove_sources(graph, ["notes"])


def test_a_directory_includes_its_symbolic_links(graph, tmp_path):
    corpus, outside = tmp_path / "corpus", tmp_path / "outside"
    corpus.mkdir()
    (corpus / "file.txt").symlink_to(write_file(outside / "a.txt", "They sleep."))
    (corpus / "directory").symlink_to(write_file(outside / "nested" / "b.txt", "They sing.").parent)
    (corpus / "deleted.txt").symlink_to(write_file(outside / "c.txt", "They run."))
    (tmp_path / "alias").symlink_to(corpus)
    ingest_paths(graph, [tmp_path / "alias", write_file(outside / "d.txt", "They wait.")])
    (corpus / "deleted.txt").unlink()
    assert ingest_paths(graph, [corpus]).missing_sources == [str(outside / "c.txt")]
    assert remove_sources(graph, [corpus]).document_count == 3
    assert read_frequencies(graph) == {"they wait": 1}


def test_an_unknown_argument_or_a_refusal_removes_nothing(graph, tmp_path):
    path = write_file(tmp_path / "corpus" / "a.txt", "They sleep.")
    ingest_paths(graph, [path])
    ingest_paths(graph, [write_file(tmp_path / "named" / "b.txt", "They sing.")], source="notes")
    with pytest.raises(NotFoundError, match=f"Did you mean {path}"):
        remove_sources(graph, ["notes", "a.txt"])
    with pytest.raises(NotFoundError, match="into the source 'notes'"):
        remove_sources(graph, [tmp_path / "named"])
    with pytest.raises(InputError, match="Nothing was removed"):
        remove_sources(graph, ["notes", path.parent], lambda names: False)
    assert read_frequencies(graph) == {"they sleep": 1, "they sing": 1}


def test_the_command_lists_a_directory_and_asks_at_a_terminal(graph, tmp_path):
    def remove_at_terminal(answer):
        controller, terminal = pty.openpty()
        with open(controller, "wb", buffering=0) as keyboard, open(terminal, "rb") as stdin:  # noqa: PTH123
            keyboard.write(answer)
            environment = build_environment(graph.settings)
            command = build_command("remove", ".")
            return subprocess.run(command, stdin=stdin, env=environment, cwd=corpus, capture_output=True, text=True)

    corpus = tmp_path / "corpus"
    path = write_file(corpus / "a.txt", "They sleep.")
    ingest_paths(graph, [corpus])
    path.unlink()
    result = remove_at_terminal(b"\n")
    assert f"{path} (the file is missing" in result.stderr and "Remove 1 source? [y/N]" in result.stderr
    assert (result.returncode, read_frequencies(graph)) == (1, {"they sleep": 1})
    assert (remove_at_terminal(b"y\n").returncode, read_frequencies(graph)) == (0, {})
