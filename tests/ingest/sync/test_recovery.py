"""An interrupted load is visible to readers, and the next command finishes it exactly once."""

from random import Random

import pytest
from support.ledgers import (
    REASON_SENTENCE,
    add_documents,
    assert_graph_totals,
    build_random_sentences,
    remove_source,
    take_snapshot,
)

from asergraph.core.errors import DatabaseUnavailableError, NotFoundError
from asergraph.cypher import writer
from asergraph.cypher.checkpoint import LoadMonitor, read_checkpoint
from asergraph.cypher.provenance import read_stats
from asergraph.ingest.ledger import Ledger
from asergraph.ingest.sync import coordinator, finish_abandoned_load, modify_ledger, rebuild_graph, transactional_load


def raise_interrupt(*_):
    raise KeyboardInterrupt


def is_loading(graph):
    return LoadMonitor(graph).get_status().loading


def test_a_commit_whose_acknowledgment_is_lost_is_applied_once(graph, monkeypatch):
    first, second = (build_random_sentences(Random(seed), 6) for seed in (3, 4))
    add_documents(graph, "a", ("1", first))
    commit_batches, loading_flags = writer.commit_batches, []

    def commit_and_disconnect(*arguments):
        commit_batches(*arguments)
        raise DatabaseUnavailableError("connection lost")

    monkeypatch.setattr(transactional_load, "MAX_TRANSACTION_ROWS", 6)
    monkeypatch.setattr(writer, "commit_batches", commit_and_disconnect)
    while True:
        try:
            add_documents(graph, "a", ("1", second))
            break
        except DatabaseUnavailableError:
            loading_flags.append(read_stats(graph)["loading"])
    assert len(loading_flags) > 3 and all(loading_flags)
    assert not is_loading(graph)
    assert_graph_totals(graph, [second])


@pytest.mark.parametrize("step", ["_load_changes", "_record_finished_load", "collect_garbage"])
def test_an_interrupted_ingest_rebuild_or_removal_is_reported_and_then_finished(graph, monkeypatch, step):
    commands = [
        (lambda: add_documents(graph, "a", ("1", REASON_SENTENCE)), [REASON_SENTENCE]),
        (lambda: rebuild_graph(graph), [REASON_SENTENCE]),
        (lambda: remove_source(graph, "a"), []),
    ]
    for command, expected_texts in commands:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(coordinator, step, raise_interrupt)
            command()
        assert is_loading(graph) and read_stats(graph)["loading"]
        with Ledger.open(graph.settings.data):
            assert not finish_abandoned_load(graph)
        assert finish_abandoned_load(graph)
        assert not is_loading(graph) and not finish_abandoned_load(graph)
        assert_graph_totals(graph, expected_texts)


def test_a_command_that_is_refused_still_finishes_an_interrupted_removal(graph):
    add_documents(graph, "a", ("1", REASON_SENTENCE))
    with pytest.raises(KeyboardInterrupt), modify_ledger(graph) as ledger:
        ledger.sources.remove_source("a")
        raise_interrupt()
    assert is_loading(graph)
    with pytest.raises(NotFoundError), modify_ledger(graph):
        raise NotFoundError("a is not a source.")
    assert not is_loading(graph)
    assert take_snapshot(graph)["nodes"] == []


def test_a_command_that_fails_before_any_change_leaves_the_checkpoint_as_it_was(graph):
    for _ in range(2):
        expected = read_checkpoint(graph)
        with pytest.raises(KeyboardInterrupt), modify_ledger(graph):
            assert is_loading(graph)
            raise_interrupt()
        assert read_checkpoint(graph) == expected
        add_documents(graph, "a", ("1", REASON_SENTENCE))


def test_a_monitor_detects_a_load_that_started_and_finished_during_a_request(graph):
    add_documents(graph, "a", ("1", REASON_SENTENCE))
    monitor = LoadMonitor(graph)
    idle = monitor.get_status()
    assert not monitor.has_load_since(idle)
    rebuild_graph(graph)
    assert monitor.has_load_since(idle)
    assert not monitor.has_load_since(monitor.get_status())


def test_a_monitor_with_a_cached_status_sees_a_load_before_its_first_change(graph, monkeypatch):
    for module in ("asergraph.cypher.checkpoint", "asergraph.ingest.sync.coordinator"):
        monkeypatch.setattr(f"{module}.STATUS_CACHE_SECONDS", 1)
    monitor, flags = LoadMonitor(graph), []
    monkeypatch.setattr(coordinator, "_load_changes", lambda *_: flags.append(monitor.get_status().loading))
    assert not monitor.get_status().loading
    with modify_ledger(graph):
        pass
    assert flags == [True]
