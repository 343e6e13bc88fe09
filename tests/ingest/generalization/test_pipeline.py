"""Building and updating the index."""

import random
from collections import defaultdict
from dataclasses import replace

import pytest
from support.derived import read_concepts
from support.ledgers import add_documents, build_random_sentences, build_sentence, remove_source

from asergraph.core.errors import InputError
from asergraph.cypher import concept_index
from asergraph.ingest.generalization.pipeline import IndexOptions, update_index
from asergraph.ingest.generalization.probase import store_probase
from asergraph.model.generalization.index_directory import IndexDirectory

NO_VECTORS = IndexOptions(max_vectors=0)


def compute_expected_edges(database):
    """Return the concept edges of a graph of "SUBJECT VERB" clauses in which no pronoun can refer to a name."""
    weights = defaultdict(float)
    query = "MATCH (a:Eventuality)-[r]->(b) RETURN split(a.text, ' '), type(r), split(b.text, ' '), r.weight"
    for (head_subject, head_verb), relation_type, (tail_subject, tail_verb), weight in database.read(query):
        tail_slot = "PersonX" if head_subject == tail_subject else "PersonY"
        weights[f"PersonX {head_verb}", relation_type, f"{tail_slot} {tail_verb}"] += weight
    return weights


def test_the_index_follows_the_ledger_and_resumes_after_an_interruption(graph, monkeypatch):
    rng = random.Random(1)
    add_documents(graph, "first", ("d", build_random_sentences(rng, 20, ["we", "you", "Tom"])))
    first_summary = update_index(graph, NO_VECTORS)
    first_concepts = read_concepts(graph)
    assert first_concepts[1] == compute_expected_edges(graph) != {}
    assert update_index(graph) is None

    add_documents(graph, "second", ("d", build_random_sentences(rng, 20, ["we", "Ann", "Bob"])))
    update_nodes = concept_index.update_nodes

    def update_then_interrupt(*args):
        update_nodes(*args)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(concept_index, "update_nodes", update_then_interrupt)
        update_index(graph)
    assert concept_index.read_metadata(graph).version == ""
    second_summary = update_index(graph)
    assert second_summary.eventualities > first_summary.eventualities and second_summary.new_eventualities == 0
    assert read_concepts(graph)[1] == compute_expected_edges(graph) != first_concepts[1]

    remove_source(graph, "second")
    update_index(graph)
    assert read_concepts(graph) == first_concepts

    remove_source(graph, "first")
    update_index(graph)
    assert read_concepts(graph) == ({}, {})


def test_a_large_graph_keeps_shared_concepts_and_those_with_a_discourse_edge(graph):
    sentences = [build_sentence("Tom slept", "Tom ran"), *map(build_sentence, ("we sang", "we waited", "Ann waited"))]
    add_documents(graph, "source", ("d", "".join(sentences)))
    update_index(graph, replace(NO_VECTORS, max_unpruned_eventualities=0))
    concepts, edges = read_concepts(graph)
    assert set(concepts) == {"PersonX sleep", "PersonX run", "PersonX wait"}
    assert edges == {("PersonX sleep", "Reason", "PersonX run"): 1}


def test_probase_gives_each_noun_its_most_frequent_concepts(tmp_path):
    path, directory = tmp_path / "probase.txt", IndexDirectory(tmp_path)
    path.write_text("\ufefffood\tpork\t5\r\nRed meat\tpork\t9\r\n\r\nproduct\tpork\t2\r\n", "utf-8")
    with directory.lock():
        store_probase(directory, path, "utf-8")
        path.write_text("food\tpork\t5\nfood,beef,3\n")
        with pytest.raises(InputError, match=r"probase\.txt:2"):
            store_probase(directory, path, "utf-8")
    assert directory.load_taxonomy(None).get_hypernyms("pork") == ("red_meat", "food")
