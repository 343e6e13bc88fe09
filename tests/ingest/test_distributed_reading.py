"""Files that a cluster's tasks read give the same result as those that the coordinator reads."""

import pickle
from copy import replace
from pathlib import Path

import pytest
from pyarrow.fs import LocalFileSystem
from support.files import write_file, write_records
from support.ledgers import take_snapshot

from asergraph.core.errors import AsergraphError
from asergraph.cypher.database import Neo4jDatabase
from asergraph.ingest import distributed_reading
from asergraph.ingest.ledger.shards import ShardInbox
from asergraph.ingest.pipeline import ingest_paths
from asergraph.ingest.stored_batches import InboxObject

FRENCH = "Nous sommes restés à la maison parce qu'il pleuvait beaucoup ce jour-là."


@pytest.mark.parametrize("source", [None, "notes"])
def test_tasks_read_the_files_that_they_can_see(graph, tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(distributed_reading, "MIN_TASK_BYTES", 1)
    paths = [
        write_file(Path("story.txt.gz"), f"They sing because they wait.\n\n{FRENCH}\n"),
        write_records(Path("records.jsonl"), (1, "The zebra ran."), (2, "The zebra ran."), (None, "They sleep.")),
        write_file(Path("broken.json"), "[1 2]"),
        hidden_path := write_records(Path("hidden.jsonl"), (3, "The yak ran.")),
    ]
    with Neo4jDatabase(replace(graph.settings, data=tmp_path / "local")) as database:
        expected_report, expected_snapshot = ingest_paths(database, paths, source=source), take_snapshot(graph)
    graph.write("MATCH (n) DETACH DELETE n")
    messages = []

    def map_without_hidden_file(function, tasks):
        for task in tasks:
            hidden_path.rename("moved")
            result = function(task)
            Path("moved").rename(hidden_path)
            messages.append(pickle.dumps((task, result)))
            yield result

    report = ingest_paths(graph, paths, source=source, mapper=map_without_hidden_file)
    assert replace(report, elapsed_seconds=0) == replace(expected_report, elapsed_seconds=0)
    assert (report.failed_input_count, [skip.line for skip in report.skips]) == (1, [3])
    assert take_snapshot(graph) == expected_snapshot
    assert [any(word in message for message in messages) for word in (b"zebra", b"yak")] == [False, True]
    assert not list(graph.settings.data.glob("ledger/inbox/*"))


def test_a_changed_file_in_the_inbox_is_not_unpickled(tmp_path):
    inbox = ShardInbox(LocalFileSystem(), str(tmp_path))
    reference = InboxObject.write(inbox, [1])
    assert reference.read(inbox) == [1]
    (tmp_path / reference.name).write_bytes(pickle.dumps([2]))
    with pytest.raises(AsergraphError, match="changed"):
        reference.read(inbox)
