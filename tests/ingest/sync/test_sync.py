"""After any history of changes, the graph is the exact sum of the sources."""

import shutil
from copy import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest
from support.ledgers import (
    REASON_SENTENCE,
    RUN_ID,
    SLEEP_ID,
    add_documents,
    assert_graph_totals,
    build_document,
    build_random_sentences,
    build_sentence,
    import_graph,
    parse_conllu,
    read_frequencies,
    read_weights,
    remove_source,
    take_snapshot,
)

from asergraph.core.errors import AsergraphError, InputError
from asergraph.core.relation import Origin, Relation, RelationType
from asergraph.cypher import writer
from asergraph.cypher.database import Neo4jDatabase
from asergraph.cypher.provenance import read_evidence, read_stats, resolve_alias
from asergraph.cypher.retrieval import retrieve_eventualities
from asergraph.ingest.ledger import Ledger, aggregation
from asergraph.ingest.ledger.bootstrap_relations import add_bootstrap_relations, read_parts, remove_bootstrap_relations
from asergraph.ingest.sync import coordinator, modify_ledger, rebuild_graph
from asergraph.model.extraction.extractor import Extractor


def draw_import(rng):
    texts = rng.sample(["we sleep", "they run", "we sing", "she swim"], 3)
    nodes = [(text, text, rng.choice([0, 2, 1 / 3, 1e9 + 0.1])) for text in texts]
    weights = [rng.random() * scale for scale in (1, 1, 1, 1e6, 1, 1)]
    edges = [
        (rng.choice(texts), "Reason", rng.choice(texts), weight, rng.choice(list(Origin)), rng.choice([0, weight / 3]))
        for weight in weights
    ]
    return nodes, edges


@pytest.mark.parametrize("seed", [1, 2])
def test_any_history_gives_exact_sums_and_equals_a_rebuild(graph, seed, monkeypatch):
    if seed == 2:
        monkeypatch.setattr(aggregation, "ROWS_PER_RANGE", 12)
        monkeypatch.setattr(writer, "MIN_ROWS_FOR_TYPED_QUERY", 0)
    rng, texts, imports = Random(seed), {}, {}
    for step in range(9):
        if step % 4 == 3:
            name = rng.choice([*imports, *(source for source, _ in texts)])
            remove_source(graph, name)
            imports.pop(name, None)
            texts = {key: text for key, text in texts.items() if key[0] != name}
        elif step % 2:
            name = f"/import{step % 4 + step // 5}"
            imports[name] = draw_import(rng)
            import_graph(graph, name, *imports[name])
        else:
            source = rng.choice("ab")
            documents = [(id, build_random_sentences(rng, 4)) for id in rng.sample("xyz", 2)]
            add_documents(graph, source, *documents)
            texts |= {(source, id): text for id, text in documents}
        assert_graph_totals(graph, texts.values(), imports.values())
    incremental = take_snapshot(graph)
    counts = [incremental["stats"][field] for field in ("eventualities", "edges", "documents")]
    assert counts == [len(read_frequencies(graph)), len(read_weights(graph)), len(texts)]
    rebuild_graph(graph)
    assert take_snapshot(graph) == incremental
    with Ledger.open(graph.settings.data) as ledger:
        exported = [row for batch in aggregation.stream_eventualities(ledger) for row in batch.to_pylist()]
    assert exported == sorted(exported, key=lambda row: row["id"])
    assert {row["text"]: row["frequency"] for row in exported} == read_frequencies(graph)


def test_a_node_has_the_sums_of_its_edges_and_its_most_frequent_name(graph):
    def read_node():
        return graph.read("MATCH (n:Eventuality {id: $id}) RETURN properties(n)", id=SLEEP_ID)[0][0]

    add_documents(graph, "a", ("1", REASON_SENTENCE + build_sentence("we slept", "they sang")))
    assert (read_node()["name"].lower(), read_node()["out_Reason_connective"]) == ("we slept", 2)
    assert "tally" not in read_node()
    add_documents(graph, "b", ("1", build_sentence("we sleep") * 2))
    assert read_node()["name"].lower() == "we sleep"  # a tie goes to the first in code-point order
    add_documents(graph, "c", ("1", build_sentence("we slept")))
    assert read_node()["name"].lower() == "we slept"
    remove_source(graph, "a")
    assert (read_node()["name"].lower(), read_node()["frequency"]) == ("we sleep", 3)
    assert not [key for key in read_node() if key.startswith(("out_", "in_"))]


def test_edges_can_change_while_no_node_does(graph):
    unchanged = build_sentence("we slept", "they slept")
    add_documents(graph, "a", ("1", REASON_SENTENCE + build_sentence("we sang", "they slept")), ("2", unchanged))
    swapped = build_sentence("we slept", "they slept") + build_sentence("we sang", "they ran")
    add_documents(graph, "a", ("1", swapped))
    assert_graph_totals(graph, [swapped, unchanged])


def test_bootstrapped_edges_are_replaced_and_are_removed_with_their_document(graph):
    def label_parts(confidence):
        with modify_ledger(graph) as ledger:
            parts = list(read_parts(ledger))
            relation = Relation(0, RelationType.RESULT, 1, Origin.BOOTSTRAP, confidence=confidence)
            add_bootstrap_relations(ledger, [(part, [relation]) for part in parts], replace=True)
        return parts

    pair = build_sentence("we slept") + build_sentence("they ran")
    triple = pair + build_sentence("we sing")
    add_documents(graph, "a", ("1", pair), ("2", pair), ("3", triple))
    unlabeled = take_snapshot(graph)
    parts = label_parts(0.1)
    assert sorted(part.copy_count for part in parts) == [1, 2]
    expected = Extractor().extract(parse_conllu(build_document(1, pair) + build_document(3, triple)))
    assert [part.extraction for part in parts] == expected
    assert read_weights(graph) == {("we sleep", "Result", "they run"): 0.3}
    label_parts(0.7)
    assert read_weights(graph) == {("we sleep", "Result", "they run"): 2.1}
    citation = read_evidence(graph, SLEEP_ID, RelationType.RESULT, RUN_ID).citations[0]
    assert (citation.sentence, citation.origin, citation.confidence) == ("we slept. they ran.", "bootstrap", 0.7)
    add_documents(graph, "a", ("3", build_sentence("we sing")))
    assert read_weights(graph) == {("we sleep", "Result", "they run"): 1.4}
    add_documents(graph, "a", ("3", triple))
    with modify_ledger(graph) as ledger:
        remove_bootstrap_relations(ledger)
    assert take_snapshot(graph) == unlabeled


def test_an_import_keeps_its_ids_and_reports_dangling_edges(graph):
    nodes = [("e1", "we sleep", 1), ("e2", "we sleep", 1), ("e3", "they run", 5), ("e4", "we sing", 1)]
    edges = [("e1", "Reason", tail, 0.25, "import") for tail in ("e3", "e4", "e9")]
    assert import_graph(graph, "/kg", nodes, edges, min_frequency=2) == (2, 1, 1, [3])
    assert import_graph(graph, "/copy", nodes, edges, min_frequency=2).edge_count == 1
    remove_source(graph, "/kg")
    assert read_weights(graph) == {("we sleep", "Reason", "they run"): 0.25}
    assert [resolve_alias(graph, alias) for alias in ("e1", "e2", "e4")] == [[SLEEP_ID], [SLEEP_ID], []]
    with pytest.raises(InputError, match="two different"):
        import_graph(graph, "/copy", [("e1", "we sleep", 1), ("e1", "they run", 1)])
    remove_source(graph, "/copy")
    assert take_snapshot(graph)["nodes"] == []


def test_an_import_that_changes_only_the_hedged_weight_updates_the_edge(graph):
    nodes = [("a", "we sleep", 1), ("b", "they run", 1)]
    for hedged_weight in (0.5, 2, 0):
        import_graph(graph, "/kg", nodes, [("a", "Reason", "b", 2, "import", hedged_weight)])
        (result,) = retrieve_eventualities(graph, SLEEP_ID, [RelationType.REASON])
        assert (result.weight, result.hedged_weight) == (2, hedged_weight)


def test_a_database_refuses_another_ledger_and_a_stale_copy_of_its_own(graph, tmp_path):
    add_documents(graph, "a", ("1", REASON_SENTENCE))
    shutil.copytree(graph.settings.data, tmp_path / "copy")
    add_documents(graph, "a", ("2", REASON_SENTENCE))
    expected = take_snapshot(graph)
    with (
        Neo4jDatabase(replace(graph.settings, data=tmp_path / "copy")) as stale,
        pytest.raises(InputError, match="older"),
    ):
        add_documents(stale, "a", ("3", REASON_SENTENCE))
    with Neo4jDatabase(replace(graph.settings, data=tmp_path / "other")) as other:
        for command in (lambda: add_documents(other, "a", ("3", REASON_SENTENCE)), lambda: rebuild_graph(other)):
            with pytest.raises(InputError, match="another ledger"):
                command()
        assert take_snapshot(graph) == expected
        rebuild_graph(other, force=True)
    assert read_frequencies(graph) == {}
    graph.write("MATCH (n) DETACH DELETE n")
    with pytest.raises(InputError, match="nothing of the ledger"):
        add_documents(graph, "a", ("3", REASON_SENTENCE))
    rebuild_graph(graph)
    assert take_snapshot(graph) == expected


def test_newer_formats_and_a_damaged_graph_are_refused(graph):
    add_documents(graph, "a", ("1", REASON_SENTENCE))
    graph.write("MATCH (n:Eventuality {id: $id}) DETACH DELETE n", id=SLEEP_ID)
    with pytest.raises(AsergraphError, match="asergraph rebuild"):
        remove_source(graph, "a")
    graph.write("MATCH (checkpoint:AsergraphLedger) SET checkpoint.format = 99")
    with pytest.raises(InputError, match="format 99"):
        read_stats(graph)
    with Ledger.open(graph.settings.data) as ledger:
        ledger.set_state("format", 98)
    with pytest.raises(InputError, match="format 98"):
        rebuild_graph(graph)


def test_the_version_changes_only_with_the_graph(graph):
    add_documents(graph, "a", ("1", REASON_SENTENCE))
    version = read_stats(graph)["version"]
    add_documents(graph, "a", ("1", REASON_SENTENCE))
    assert read_stats(graph)["version"] == version
    add_documents(graph, "b", ("1", build_sentence("we sing")))
    assert read_stats(graph)["version"] != version


def test_purge_needs_the_local_server(graph):
    add_documents(graph, "a", ("1", REASON_SENTENCE))
    expected = take_snapshot(graph)
    with pytest.raises(InputError, match="ASERGRAPH_NEO4J_URI is set"):
        rebuild_graph(graph, purge=True)
    assert take_snapshot(graph) == expected


LONG_NAME = "Zyxwvut" * 10  # Neo4j bit-packs shorter strings, which a byte search would miss


def find_files_containing(directory, word):
    return [path for path in directory.rglob("*") if path.is_file() and word in path.read_bytes().lower()]


def would_use_importer(database, removed_source):
    """Remove `removed_source` from a copy of the ledger, and return the loader's choice for that delta."""
    with TemporaryDirectory() as directory:
        shutil.copytree(database.settings.data / "ledger", Path(directory) / "ledger")
        with Ledger.open(Path(directory)) as ledger:
            ledger.sources.remove_source(removed_source)
            delta = aggregation.LedgerDelta.from_journal(ledger, ledger.get_state("loaded")["imports"])
            return coordinator._should_use_importer(ledger, database, delta)


def test_the_offline_importer_gives_the_same_graph_and_purges_removed_text(graph, local_settings, monkeypatch):
    def populate(database):
        nodes = [('a "1", x\ny', 'we say "no",\tthen; \\ é\n', 0), ("2", "we sleep", 1 / 3), ("3", "we sleep", 1e9)]
        edges = [(nodes[0][0], "Result", "2", weight, "import", weight / 2) for weight in (1 / 3, 1e6)]
        import_graph(database, "/kg", nodes, edges)
        add_documents(database, 'a,"b"', ("1", build_random_sentences(Random(5), 30) + REASON_SENTENCE * 4))

    monkeypatch.setattr(aggregation, "MAX_CITATIONS", 3)
    populate(graph)
    with Neo4jDatabase(replace(local_settings, data=local_settings.data / "a,b=[1]*")) as local:
        try:
            populate(local)
            add_documents(local, "private", ("1", build_sentence(f"{LONG_NAME} slept", "they ran")))
            remove_source(local, "private")
            assert find_files_containing(local.settings.data, b"zyxwvut")
            monkeypatch.setattr(aggregation, "ROWS_PER_RANGE", 40)
            local.write("CREATE INDEX note_title FOR (n:Note) ON (n.title)")
            local.write("CREATE CONSTRAINT note_id FOR (n:Note) REQUIRE n.id IS UNIQUE")
            rebuild_graph(local, purge=True)
            assert take_snapshot(local) == take_snapshot(graph)
            assert {"note_title", "note_id"} <= writer.read_schema(local).keys()
            assert find_files_containing(local.settings.data, b"zyxwvut") == []

            monkeypatch.setattr(coordinator, "MIN_BULK_IMPORT_ROWS", 1)
            assert [would_use_importer(local, name) for name in ("/kg", 'a,"b"')] == [False, True]

            local.write("CREATE (:Note)")
            with pytest.raises(InputError, match="did not create"):
                rebuild_graph(local, purge=True)
            rebuild_graph(local)
            assert local.read("MATCH (n:Note) RETURN count(n)")[0][0] == 1
        finally:
            local.local_server.stop()
