"""Every sentence and every node can be found and cited."""

from support.ledgers import take_snapshot

from asergraph.core.document import Document
from asergraph.core.document_filter import DocumentFilter
from asergraph.core.eventuality import compute_eventuality_id
from asergraph.core.relation import Origin, Relation, RelationType
from asergraph.core.search_term import SearchTerm
from asergraph.cypher import documents, sentences
from asergraph.cypher.causality import rank_causal_nodes, read_causal_statements
from asergraph.cypher.filtered_graph import read_filtered_edges, read_filtered_nodes
from asergraph.cypher.provenance import read_passages
from asergraph.cypher.sentences import find_node_sentences, search_sentences
from asergraph.ingest.ledger.bootstrap_relations import add_bootstrap_relations, read_parts
from asergraph.ingest.pipeline import ingest_documents
from asergraph.ingest.sync import modify_ledger, rebuild_graph

REPORT = (
    "Café menus 🍰 were printed. We opened early. The guests arrived. They sat down.\n\n"
    "The oven failed because the fuse melted. Very bad luck! We apologized. The guests left. We closed."
)
OVEN_ID, FUSE_ID = compute_eventuality_id("oven fail"), compute_eventuality_id("fuse melt")


def add_reports(graph, team="kitchen"):
    reports = [
        Document("1", REPORT, metadata={"team": team}),
        Document("2", "The fuse melted, so the oven failed.", metadata={"team": "hall"}),
    ]
    return ingest_documents(graph, "reports", reports)


def test_a_sentence_is_found_by_stem_with_its_context_and_relations(graph):
    add_reports(graph)
    (window,) = search_sentences(graph, [SearchTerm(["apologizing", "AND(", '"'])])
    assert (window.source, window.document, window.metadata) == ("reports", "1", {"team": "kitchen"})
    assert (len(window.sentences), window.hit) == (7, range(2, 6))
    assert [REPORT[sentence.start :].startswith(sentence.text) for sentence in window.sentences] == [True] * 7
    assert window.build_passage(1, 2).text == "They sat down.\n\nThe oven failed because the fuse melted."
    (relation,) = window.sentences[2].relations
    assert (relation.type, relation.head_id, relation.tail_id) == (RelationType.REASON, OVEN_ID, FUSE_ID)
    assert (relation.head_center, relation.tail_center) == (REPORT.index("failed"), REPORT.index("melted"))
    assert "Very bad luck!" in [
        sentence.text for sentence in search_sentences(graph, [SearchTerm(["luck"])])[0].sentences
    ]
    assert search_sentences(graph, [SearchTerm(["the"])]) == search_sentences(graph, [SearchTerm(["?"])]) == []


def test_an_insufficient_term_ranks_chunks_and_matches_none(graph, monkeypatch):
    add_reports(graph)
    for max_matches in (1000, 1):
        monkeypatch.setattr(sentences, "MAX_RESCORED_CHUNKS", max_matches)
        terms = [SearchTerm(["fuse"]), SearchTerm(["because", "luck"], weight=5, is_sufficient=False)]
        assert [window.document for window in search_sentences(graph, terms, limit=2)] == ["1", "2"]
        assert search_sentences(graph, terms[1:]) == []


def test_a_node_without_edges_has_its_sentence(graph):
    add_reports(graph)
    node_id = compute_eventuality_id("we close")
    (window,) = find_node_sentences(graph, [node_id, "0" * 20], context=1)[node_id]
    assert ([sentence.text for sentence in window.sentences], window.hit) == (
        ["The guests left.", "We closed."],
        range(1, 2),
    )


def test_a_filter_applies_before_the_limit_whether_or_not_lucene_lists_its_documents(graph, monkeypatch):
    add_reports(graph)
    for max_keys in (500, 0):
        monkeypatch.setattr(documents, "MAX_LISTED_DOCUMENT_KEYS", max_keys)
        for team, expected in [("kitchen", ["1"]), ("hall", ["2"]), ("none", [])]:
            where = DocumentFilter.parse([f"team={team}"])
            assert [
                window.document for window in search_sentences(graph, [SearchTerm(["fuse"])], where, limit=1)
            ] == expected
            windows = find_node_sentences(graph, [FUSE_ID], where, limit_per_node=1).get(FUSE_ID, [])
            assert [window.document for window in windows] == expected
            assert read_filtered_nodes(graph, [FUSE_ID], where)[FUSE_ID].frequency == len(expected)


def test_causal_statements_pool_both_directions_and_cite_their_documents(graph):
    add_reports(graph)
    statements = read_causal_statements(graph, [OVEN_ID], "effect")
    assert sorted((s.relation, s.cause.id) for s in statements) == [("Reason", FUSE_ID), ("Result", FUSE_ID)]
    (node,) = rank_causal_nodes(graph, "cause")
    assert (node.eventuality.id, node.document_keys) == (FUSE_ID, sorted(s.document_key for s in statements))
    hall = DocumentFilter.parse(["team=hall"])
    (statement,) = read_causal_statements(graph, [FUSE_ID], "cause", hall)
    assert [node.document_keys for node in rank_causal_nodes(graph, "effect", hall)] == [[statement.document_key]]
    passage = read_passages(graph, [statement.passage_id])[statement.passage_id]
    assert (passage.text, passage.metadata) == ("The fuse melted, so the oven failed.", {"team": "hall"})
    edges = read_filtered_edges(graph, [OVEN_ID], [RelationType.REASON, RelationType.RESULT], "in", hall)
    assert edges == [(FUSE_ID, "Result", OVEN_ID, "connective", 1, 0)]


def test_new_metadata_and_new_bootstrap_relations_give_the_graph_of_a_rebuild(graph):
    add_reports(graph)
    for confidence in (0.5, 0.75):
        relations = [Relation(0, RelationType.PRECEDENCE, 1, Origin.BOOTSTRAP, confidence=confidence)]
        with modify_ledger(graph) as ledger:
            add_bootstrap_relations(ledger, [(part, relations) for part in read_parts(ledger)], replace=True)
    changes = add_reports(graph, team="bar").changes
    assert (changes.added, changes.replaced, changes.unchanged) == (0, 1, 1)
    (window,) = search_sentences(graph, [SearchTerm(["menus"])], DocumentFilter.parse(["team=bar"]))
    relations = [relation for sentence in window.sentences for relation in sentence.relations]
    assert [(r.origin, r.confidence) for r in relations] == [("bootstrap", 0.75), ("connective", 1)]
    incremental = take_snapshot(graph)
    rebuild_graph(graph)
    assert take_snapshot(graph) == incremental
