"""`reextract` brings stored documents up to date without their files."""

import shutil
from copy import replace

import pytest
from support.files import find_files_containing, write_file
from support.ledgers import build_document, build_sentence, read_frequencies, take_snapshot

from asergraph.core.eventuality import EventualityOccurrence, ExtractionResult
from asergraph.core.relation import Origin, Relation, RelationType
from asergraph.cypher.database import Neo4jDatabase
from asergraph.cypher.provenance import read_stats
from asergraph.ingest import reextraction, shard_task
from asergraph.ingest.jobs.worker import ingest_texts
from asergraph.ingest.ledger.part_replacement import transfer_relations
from asergraph.ingest.outdated import count_outdated_documents
from asergraph.ingest.pipeline import ingest_paths
from asergraph.ingest.reextraction import reextract_documents
from asergraph.model.parser.builtin import WEIGHTS_DIRECTORY


def test_another_parser_is_replaced_and_an_interrupted_run_resumes(graph, cli, tmp_path, monkeypatch):
    def interrupt(report):
        raise KeyboardInterrupt

    weights = shutil.copytree(WEIGHTS_DIRECTORY, tmp_path / "earlier parser")
    with (weights / "lemmas.json").open("a") as file:
        file.write("\n")  # a parser's name is a hash of its files
    documents = [("1", "I slept because I was tired."), ("2", "They waited."), ("3", "They waited.")]
    with Neo4jDatabase(replace(graph.settings, parser=f"builtin:{weights}")) as earlier_database:
        ingest_texts(earlier_database, "notes", documents)
    shutil.rmtree(weights)
    [old_maker], old_frequencies = read_stats(graph)["made_by"], read_frequencies(graph)

    monkeypatch.setattr(reextraction, "MAX_SHARD_CHARACTERS", 1)
    with pytest.raises(KeyboardInterrupt):
        reextract_documents(graph, on_progress=interrupt)
    result = cli("reextract")
    assert result.returncode == 0 and "3 documents and 8 words, 2 of them in this run" in result.stderr
    [new_maker] = read_stats(graph)["made_by"]
    assert new_maker["extractor"] != old_maker["extractor"] and read_frequencies(graph) == old_frequencies
    assert find_files_containing(graph.settings.data, old_maker["extractor"]) == []

    snapshot = take_snapshot(graph)
    assert reextract_documents(graph).document_count == 0
    assert ingest_texts(graph, "notes", documents).unchanged == 3
    assert take_snapshot(graph) == snapshot


def test_conllu_input_keeps_its_own_trees(graph, tmp_path, monkeypatch):
    trees = build_document("1", build_sentence("they sing").replace("\tsing\tVERB", "\tchant\tVERB"))
    path = write_file(tmp_path / "a.conllu", trees)
    with monkeypatch.context() as patch:
        patch.setattr(shard_task, "get_extractor_name", lambda options, has_trees: "CoNLL-U, rules 0")
        ingest_paths(graph, [path])
    assert count_outdated_documents(read_stats(graph)["made_by"]) == 1
    assert reextract_documents(graph).document_count == 1
    assert count_outdated_documents(read_stats(graph)["made_by"]) == 0
    assert read_frequencies(graph) == {"they chant": 1}
    assert ingest_paths(graph, [path]).parsed_word_count == 0


def test_bootstrap_relations_follow_their_predicates():
    def build_extraction(predicate_offsets, relations):
        eventualities = [
            EventualityOccurrence(str(offset), "", "", "s-v", False, "", (offset, offset + 1), 0)
            for offset in predicate_offsets
        ]
        return ExtractionResult(eventualities, relations, [], 0, [])

    def build_relation(head, tail):
        return Relation(head, RelationType.RESULT, tail, Origin.BOOTSTRAP, confidence=0.5)

    old = build_extraction([10, 20, 30, 40], [build_relation(0, 1), build_relation(1, 2), build_relation(2, 3)])
    rule_relations = [Relation(1, RelationType.CO_OCCURRENCE, 2), Relation(3, RelationType.REASON, 2)]
    assert transfer_relations(old, build_extraction([5, 10, 20, 30], rule_relations)) == [build_relation(1, 2)]
