"""Citations: their paging, their count, their origin and their hedging."""

from support.ledgers import (
    REASON_SENTENCE,
    RUN_ID,
    SLEEP_ID,
    add_documents,
    build_sentence,
    remove_source,
    take_snapshot,
)

from asergraph.core.relation import CITATION_CODES, Origin, Relation, RelationType
from asergraph.cypher.lookup import read_neighborhood
from asergraph.cypher.provenance import read_evidence, read_stats
from asergraph.cypher.retrieval import PathOptions, retrieve_eventualities, retrieve_relations
from asergraph.ingest.ledger import aggregation
from asergraph.ingest.ledger.bootstrap_relations import add_bootstrap_relations, read_parts
from asergraph.ingest.sync import modify_ledger, rebuild_graph
from asergraph.service.knowledge_graph import KnowledgeGraph


def read_reason_evidence(graph, **page):
    return read_evidence(graph, SLEEP_ID, RelationType.REASON, RUN_ID, **page)


def test_every_origin_has_its_own_citation_code():
    codes = [CITATION_CODES[origin] for origin in Origin]
    assert len(set(codes)) == len(codes)
    assert [code for code in codes if not (len(code) == 1 and code.islower())] == []


def test_evidence_is_paged_and_is_removed_with_its_source(graph):
    add_documents(graph, "a", ("1", build_sentence("we sing") + REASON_SENTENCE))
    add_documents(graph, "b", ("7", REASON_SENTENCE * 2))
    pages = [read_reason_evidence(graph, limit=2, offset=offset) for offset in (0, 2, 10**12)]
    assert [(page.total, len(page.citations)) for page in pages] == [(3, 2), (3, 1), (3, 0)]
    citations = [citation for page in pages for citation in page.citations]
    assert sorted((c.source, c.document, c.start) for c in citations) == [("a", "1", 9), ("b", "7", 0), ("b", "7", 27)]
    assert {(c.sentence, c.connective, c.connective_span) for c in citations} == {
        ("we slept because they ran.", "because", (9, 16))
    }
    remove_source(graph, "b")
    assert [citation.source for citation in read_reason_evidence(graph).citations] == ["a"]
    remove_source(graph, "a")
    assert take_snapshot(graph)["nodes"] == []
    assert not list(graph.settings.data.glob("ledger/shards/*"))


def test_a_truncated_citation_list_has_the_true_total_and_is_refilled_after_a_removal(graph, monkeypatch):
    def summarize_evidence():
        page = read_reason_evidence(graph)
        return page.total, page.truncated, len(page.citations)

    monkeypatch.setattr(aggregation, "MAX_CITATIONS", 3)
    for source, count, expected in [("a", 2, (2, False, 2)), ("b", 20, (22, True, 3)), ("c", 4, (26, True, 3))]:
        add_documents(graph, source, ("1", REASON_SENTENCE * count))
        assert summarize_evidence() == expected
    remove_source(graph, "b")
    assert summarize_evidence() == (6, True, 3)
    incremental = take_snapshot(graph)
    rebuild_graph(graph)
    assert take_snapshot(graph) == incremental
    remove_source(graph, "c")
    assert summarize_evidence() == (2, False, 2)
    assert [citation.source for citation in read_reason_evidence(graph).citations] == ["a", "a"]


def test_every_origin_and_its_hedged_part_reach_evidence_retrieval_and_export(graph):
    add_documents(graph, "a", ("1", build_sentence("we slept") + build_sentence("they ran")))
    relations = [
        Relation(0, RelationType.REASON, 1, origin, confidence=confidence, hedged=hedged)
        for origin in Origin
        for confidence, hedged in [(1, False), (0.25, True)]
    ]
    with modify_ledger(graph) as ledger:
        add_bootstrap_relations(ledger, [(part, relations) for part in read_parts(ledger)], replace=True)
        exported = [row for batch in aggregation.stream_edges(ledger) for row in batch.to_pylist()]
    assert {row["origin"]: (row["weight"], row["hedged_weight"]) for row in exported} == dict.fromkeys(
        Origin, (1.25, 0.25)
    )
    assert read_stats(graph)["by_origin"] == dict.fromkeys(Origin, 1)

    citations = read_reason_evidence(graph, limit=100).citations
    assert sorted((c.origin, c.confidence, c.hedged) for c in citations) == sorted(
        (relation.origin, relation.confidence, relation.hedged) for relation in relations
    )
    assert [citation.hedged for citation in citations] == [False] * len(Origin) + [True] * len(Origin)

    (incoming,) = read_neighborhood(graph, RUN_ID)[0].neighbours
    assert (incoming.weights, incoming.hedged_weight) == (dict.fromkeys(Origin, 1.25), 0.25 * len(Origin))
    for origin in Origin:
        options = PathOptions((origin,), inverse=True)
        results = [
            *retrieve_eventualities(graph, SLEEP_ID, [RelationType.REASON], PathOptions((origin,))),
            *retrieve_eventualities(graph, RUN_ID, [RelationType.RESULT], options),
            *retrieve_relations(graph, SLEEP_ID, RUN_ID, options=options),
        ]
        assert [(result.weights, result.hedged_weight) for result in results] == [({origin: 1.25}, 0.25)] * 3


def test_causal_constructions_are_queryable_from_raw_text(settings):
    with KnowledgeGraph(settings) as knowledge:
        knowledge.add("news", ["The storm caused a flood.", "The storm may cause a flood."])
        (result,) = knowledge.eventualities("storm", "Result")
        assert (result.eventuality.text, result.eventuality.pattern) == ("flood", "n")
        assert (result.weights, result.hedged_weight) == ({"construction": 2}, 1)
        assert list(knowledge.eventualities("storm", "Result", origin=["connective"])) == []
        citations = knowledge.evidence("storm", "Result", "flood")
        assert [(citation.origin, citation.connective, citation.hedged) for citation in citations] == [
            ("construction", "caused", False),
            ("construction", "cause", True),
        ]
