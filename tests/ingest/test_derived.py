"""The life cycle of the index and of entailment rules: purge, load, stale and remove."""

import copy
import json
from dataclasses import replace

import numpy as np
import pytest
from support.derived import import_rule, read_concepts, read_rules, rebuild_with_derived
from support.files import find_files_containing
from support.ledgers import add_documents, build_sentence

from asergraph.core.errors import NotFoundError
from asergraph.cypher import concept_index, entailment
from asergraph.cypher.query_log import capture_queries
from asergraph.ingest.derived import list_stale_artifacts, maintain_derived
from asergraph.ingest.entailment.pipeline import EntailmentInputs, learn_rules
from asergraph.ingest.entailment.storage import read_run_tables
from asergraph.ingest.generalization.artifact import IndexArtifact
from asergraph.ingest.generalization.pipeline import IndexOptions, update_index
from asergraph.ingest.ledger import Ledger
from asergraph.ingest.removal import remove_sources
from asergraph.ingest.sync import modify_ledger
from asergraph.model.entailment.options import EntailmentOptions
from asergraph.service.knowledge_graph import KnowledgeGraph

PUBLIC_TEXT = "I devoured a pizza, so I slept. I ate a pizza."
PRIVATE_TEXT = "I embezzled the pension, so I absconded. I devoured the truffle."
PRIVATE_WORDS = ["embezzle", "pension", "abscond", "truffle"]
NO_VECTORS = IndexOptions(max_vectors=0)


@pytest.fixture
def knowledge(settings):
    """A graph without WordNet, so that learning trains no classifier, and with its NLI cache in its data directory."""
    with KnowledgeGraph(copy.replace(settings, wordnet="none", cache=settings.data / "cache")) as knowledge:
        yield knowledge


def find_leaked_words(database):
    """Return the PRIVATE_WORDS that occur in a file of the data directory or in a property in Neo4j."""
    properties = str(
        database.read("MATCH (n) RETURN properties(n) AS p UNION MATCH ()-[r]->() RETURN properties(r) AS p")
    )
    data = database.settings.data
    return [word for word in PRIVATE_WORDS if word in properties or find_files_containing(data, word)]


def count_vectors(knowledge):
    """Return the number of meaning and word vectors in the index's files."""
    reader = knowledge.context.index_cache.read_view(knowledge.database).reader
    return reader.load_edge_table().meanings.matrix.shape[0], len(reader.load_word_vectors().matrix)


def list_stale_names(database):
    with Ledger.open(database.settings.data) as ledger:
        return [artifact.name for artifact in list_stale_artifacts(database, ledger)]


def interrupt(*_):
    raise KeyboardInterrupt


def test_a_removal_purges_all_derived_data_and_can_be_repeated(knowledge, monkeypatch):
    database = knowledge.database
    knowledge.add("public", PUBLIC_TEXT)
    update_index(database)
    public_concepts, public_vector_counts = read_concepts(database), count_vectors(knowledge)
    knowledge.add("private", PRIVATE_TEXT)
    update_index(database)
    learn_rules(database, EntailmentInputs(), EntailmentOptions())
    assert list(knowledge.settings.cache.glob("nli-*"))
    assert knowledge.concepts(concept="PersonX embezzle pension").edges[0].tail == "PersonX abscond"
    assert knowledge.entailments("embezzle").predicate == "X embezzle Y"
    assert find_leaked_words(database) == PRIVATE_WORDS and count_vectors(knowledge) > public_vector_counts

    for module, function_name in ((entailment, "create_rules"), (concept_index, "delete_nodes")):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(module, function_name, interrupt)
            remove_sources(database, ["private"])
    remove_sources(database, ["private"])

    assert find_leaked_words(database) == []
    with pytest.raises(NotFoundError, match="is not a concept"):
        knowledge.concepts(concept="PersonX embezzle pension")
    with pytest.raises(NotFoundError, match="is not a predicate"):
        knowledge.entailments("embezzle")
    assert (read_concepts(database), count_vectors(knowledge)) == (public_concepts, public_vector_counts)
    assert not knowledge.concepts("I slept").stale and update_index(database) is None
    assert [result.text for result in knowledge.entailments(head="I devoured a pizza").entails] == ["i eat pizza"]


def test_a_replacement_purges_its_old_text_and_keeps_the_rules_that_the_new_text_needs(knowledge, tmp_path):
    database = knowledge.database
    knowledge.add("notes", {"kept": "I ate a pizza.", "edited": f"{PRIVATE_TEXT} I devoured a pizza."})
    update_index(database, NO_VECTORS)
    (tmp_path / "predicates.txt").write_text("purchase\nbuy\n")
    learn_rules(database, EntailmentInputs(predicates=tmp_path / "predicates.txt"), EntailmentOptions())
    assert list_stale_names(database) == [] and ("X devour Y", "X eat Y") in read_rules(database)

    knowledge.add("notes", {"edited": "We devoured the bread."})
    assert find_leaked_words(database) == []
    assert {("X devour Y", "X eat Y"), ("X purchase Y", "X buy Y")} <= read_rules(database)
    assert "PersonX eat pizza" in read_concepts(database)[0]
    assert list_stale_names(database) == ["entailment", "index"]

    knowledge.add("notes", {"edited": "We slept."})
    assert not find_files_containing(knowledge.settings.data, "devour")
    assert ("X purchase Y", "X buy Y") in read_rules(database)


def test_a_format_1_run_is_purged_without_its_record_of_supplied_predicates(knowledge, tmp_path):
    database = knowledge.database
    knowledge.add("public", PUBLIC_TEXT)
    knowledge.add("private", PRIVATE_TEXT)
    (tmp_path / "predicates.txt").write_text("purchase\nbuy\n")
    learn_rules(database, EntailmentInputs(predicates=tmp_path / "predicates.txt"), EntailmentOptions())
    with modify_ledger(database) as ledger:
        tables = read_run_tables(ledger.sources.get_run_directory("entailment"))
        del tables["supplied"]
        ledger.sources.replace_run("entailment", tables)
        ledger.set_state("derived entailment", None)
    database.write("MATCH (m:AsergraphRules) DELETE m")
    database.write("MATCH (p:Predicate) REMOVE p.id")
    database.write("MATCH (p:Predicate) WHERE p.text IN ['X embezzle Y', 'X eat Y'] CREATE (:Note)-[:About]->(p)")
    assert knowledge.entailments("devour").stale

    with modify_ledger(database) as ledger:
        ledger.sources.remove_source("private")
    rebuild_with_derived(database)
    assert find_leaked_words(database) == []
    assert {("X devour Y", "X eat Y"), ("X purchase Y", "X buy Y")} <= read_rules(database)
    targets = database.read("MATCH (:Note)-[:About]->(n) RETURN n.text ORDER BY n.text")
    assert [text for (text,) in targets] == ["X eat Y", None]


def test_user_edges_to_concepts_and_predicates_survive(knowledge):
    database = knowledge.database
    knowledge.add("public", PUBLIC_TEXT)
    update_index(database, NO_VECTORS)
    import_rule(database, "X devour Y", "X eat Y")
    database.write("""
        MATCH (c:Concept {text: 'PersonX eat pizza'}), (d:Concept {text: 'PersonX devour pizza'}),
          (p:Predicate {text: 'X eat Y'}), (q:Predicate {text: 'X devour Y'}), (e:Eventuality {text: 'i eat pizza'})
        CREATE (n:Note {text: 'note'})-[:About {own: 1}]->(c), (n)-[:About {own: 2}]->(p),
          (d)-[:Resembles {own: 3, size: 1}]->(c), (e)-[:HasPredicate {own: 4}]->(q), (p)-[:Entails {own: 5}]->(q)""")

    def read_user_edges():
        query = "MATCH (a)-[r]->(b) WHERE r.own IS NOT NULL RETURN a.text, b.text ORDER BY r.own"
        return [tuple(row) for row in database.read(query)]

    expected_edges = read_user_edges()
    assert len(expected_edges) == 5
    knowledge.add("more", "We devoured a pizza, so we sang.")
    update_index(database)
    assert read_user_edges() == expected_edges
    assert "Resembles" not in str(knowledge.concepts(concept="PersonX devour pizza"))
    rebuild_with_derived(database)
    assert read_user_edges() == expected_edges

    remove_sources(database, ["entailment", "public", "more"])
    assert database.read("MATCH (n:Concept|Predicate) RETURN n") == []
    assert read_user_edges() == [("note", None)] * 2 + [(None, None)] * 3
    knowledge.add("public", PUBLIC_TEXT)
    update_index(database)
    import_rule(database, "X devour Y", "X eat Y")
    assert read_user_edges() == expected_edges
    assert database.read("MATCH (n:AsergraphRetired) RETURN n") == []


@pytest.mark.parametrize("is_format_1", [False, True])
def test_a_rebuild_restores_the_index_with_its_settings(graph, cli, tmp_path, is_format_1):
    add_documents(graph, "source", ("d", build_sentence("Tom slept", "Tom ran")))
    (tmp_path / "probase.txt").write_text("food\tpork\t5\n")
    update_index(graph, replace(NO_VECTORS, probase=tmp_path / "probase.txt"))
    metadata, concepts = concept_index.read_metadata(graph), read_concepts(graph)
    if is_format_1:
        IndexArtifact(graph).directory.manifest_path.unlink()
        concept_index.write_metadata(graph, replace(metadata, format=1))

    assert cli("rebuild").returncode == 0
    assert read_concepts(graph) == concepts != ({}, {})
    restored_metadata = concept_index.read_metadata(graph)
    assert (restored_metadata.max_vectors, restored_metadata.model, restored_metadata.recipe) == (
        0,
        "",
        metadata.recipe,
    )
    assert update_index(graph) is None


def test_a_rebuild_restores_vectors_without_the_model_and_keeps_staleness(knowledge):
    database = knowledge.database
    knowledge.add("public", ["I was exhausted, so I rested.", PUBLIC_TEXT])
    update_index(database)
    import_rule(database, "X devour Y", "X eat Y")
    with KnowledgeGraph(copy.replace(knowledge.settings, embedding_model="/no such model")) as without_model:
        rebuild_with_derived(without_model.database)
    response = knowledge.eventualities("I am tired", "Result", generalize=True, min_confidence=0)
    assert (response[0].support[0].how, response[0].concept, response.stale) == ("similar", "PersonX rest", False)
    assert not knowledge.entailments("devour").stale

    knowledge.add("more", "We sang.")
    assert "entail learn" in knowledge.entailments("devour").title()
    rebuild_with_derived(database)
    assert knowledge.entailments("devour").stale and knowledge.concepts("I rested").stale


def test_the_index_can_be_removed(graph, cli):
    add_documents(graph, "source", ("d", build_sentence("Tom slept", "Tom ran")))
    update_index(graph, NO_VECTORS)
    assert json.loads(cli("index", "--remove", "--json").stdout) == {"changed": True}
    assert read_concepts(graph) == ({}, {}) and concept_index.read_metadata(graph) is None
    assert not IndexArtifact(graph).directory.has_files()


def test_without_derived_data_maintenance_only_reads_two_nodes(graph):
    add_documents(graph, "source", ("d", build_sentence("Tom slept")))
    remove_sources(graph, ["source"])
    with capture_queries() as queries, maintain_derived(graph):
        pass
    assert len(queries) == 2
    assert not any((graph.settings.data / name).exists() for name in ("index", "bootstrap"))


def test_a_stale_index_is_flagged_and_updated_incrementally(knowledge):
    def list_results():
        response = knowledge.eventualities("Bob is hungry", "Result", generalize=True)
        return sorted(result.concept for result in response), response.stale

    knowledge.add("first", "Ann was hungry, so she ate.")
    update_index(knowledge.database)
    knowledge.add("second", "Sue was hungry, so she fainted.")
    assert list_results() == (["PersonX eat"], True)
    assert "stale" in str(knowledge.concepts("I am hungry"))
    summary = update_index(knowledge.database)
    assert (summary.new_eventualities, summary.new_vectors) == (2, 1)
    assert list_results() == (["PersonX eat", "PersonX faint"], False)


def test_constructions_reach_generalized_results_but_not_entailment_or_coreference(knowledge):
    database = knowledge.database
    texts = [
        "Tom stayed home because of the storm.",
        "A violent storm may cause a flood.",
        "His illness caused a delay.",
    ]
    knowledge.add("causes", texts)
    update_index(database)
    (reason,) = knowledge.eventualities("Ann stayed home", "Reason", generalize=True)
    assert (reason.concept, reason.eventuality.pattern, reason.weights) == ("storm", "n", {"construction": 1})
    assert not knowledge.eventualities("Ann stayed home", "Reason", generalize=True, origin="connective").results
    inverse, result = knowledge.eventualities("storm", "Result", generalize=True)
    assert (inverse.answer, inverse.support[0].relation) == ("Tom stayed home", "Reason")
    assert (result.concept, result.support[0].how, result.support[0].head.text) == ("flood", "concept", "violent storm")
    assert [(edge.relation, edge.tail) for edge in knowledge.concepts(concept="storm").edges] == [("Result", "flood")]

    noun_phrase_ids = {id for (id,) in database.read("MATCH (n:Eventuality {pattern: 'n'}) RETURN n.id")}
    with np.load(IndexArtifact(database).directory.chains_path) as arrays:
        participant_ids = {id.tobytes().hex() for id in arrays["ids"]}
    assert len(noun_phrase_ids) == 5 and participant_ids and participant_ids.isdisjoint(noun_phrase_ids)
    import_rule(database, "X cause Y", "X precede Y")
    patterns = database.read("MATCH (n)-[:HasPredicate]->() RETURN n.pattern")
    assert [pattern for (pattern,) in patterns] == ["s-v-o"] * 2
