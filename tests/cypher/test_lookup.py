"""Node lookup, neighborhoods and full-text search."""

import pytest
from support.graphs import profile_reads, store_graph

from asergraph.core.errors import InputError
from asergraph.core.eventuality import compute_eventuality_id
from asergraph.core.relation import RelationType
from asergraph.core.results import Total
from asergraph.cypher import lookup, search
from asergraph.cypher.search import MAX_QUERY_WORDS, search_nodes, suggest_nodes

RESULT = RelationType.RESULT
NODES = [
    {
        "text": "kettle boil",
        "name": "The kettle is boiling",
        "frequency": 2.0,
        "structure": "NOUN/1/nsubj VERB/-1/root",
    },
    {"text": "old kettle leak", "name": "The old kettle leaks", "frequency": 40.0},
    {"text": "new kettle leak", "name": "A new kettle leaked"},
    {"text": "i not like café", "name": "I don’t like the café"},
    {"text": "tea cost 3.50 or more", "name": "Tea costs $3.50 or more"},
]


def get_texts(nodes):
    return [node.text for node in nodes]


def test_a_node_is_found_by_id_or_text_and_the_first_match_wins(graph):
    store_graph(graph, [], NODES)
    assert lookup.find_node(graph, compute_eventuality_id("kettle boil")).name == "The kettle is boiling"
    assert lookup.find_node(graph, "unknown", "old kettle leak", "kettle boil").text == "old kettle leak"
    assert lookup.find_node(graph, "' OR 1=1 //") is None
    assert lookup.find_node(graph) is None


def test_detail_totals_every_type_in_both_directions(graph):
    outgoing = [("kettle boil", type, tail, 1.5) for type in RelationType for tail in "ab"]
    store_graph(graph, outgoing + [("a", type, "kettle boil", 2, "import") for type in RelationType], NODES)
    detail = lookup.read_node_detail(graph, compute_eventuality_id("kettle boil"))
    assert detail.outgoing == dict.fromkeys(RelationType, Total(edges=2, weight=3.0))
    assert detail.incoming == dict.fromkeys(RelationType, Total(edges=1, weight=2.0))
    assert (detail.eventuality.frequency, detail.structure) == (2, NODES[0]["structure"])
    assert lookup.read_node_detail(graph, compute_eventuality_id("b")).outgoing == {}
    assert lookup.read_node_detail(graph, "unknown") is None


def test_neighbors_are_grouped_and_sorted_by_descending_weight(graph):
    store_graph(graph, [("x", RESULT, "a", 1), ("x", RESULT, "b", 2), ("c", RESULT, "x", 4), ("d", RESULT, "x", 5)])
    id = compute_eventuality_id("x")
    groups = lookup.read_neighborhood(graph, id, limit=1)
    summaries = [(g.direction, g.total.edges, g.total.weight, g.neighbours[0].eventuality.text) for g in groups]
    assert summaries == [("in", 2, 9, "d"), ("out", 2, 3, "b")]
    (group,) = lookup.read_neighborhood(graph, id, offset=1, relations=[RESULT], direction="in")
    assert [(n.eventuality.text, n.weight, n.weights) for n in group.neighbours] == [("c", 4, {"connective": 4})]
    assert lookup.read_neighborhood(graph, id, relations=[RelationType.REASON]) == []


def test_frequent_nodes_are_exact_and_read_from_the_index(graph, monkeypatch):
    store_graph(graph, [], [{"text": f"node {index}", "frequency": float(index)} for index in range(2000)])
    plans = profile_reads(graph, monkeypatch)
    assert get_texts(lookup.list_frequent_nodes(graph, 2, 1)) == ["node 1998", "node 1997"]
    assert sum(operator["dbHits"] for operator in plans[0]) < 200


def test_search_requires_all_words_in_text_or_name_and_prefers_frequent_nodes(graph):
    store_graph(graph, [], NODES)
    assert get_texts(search_nodes(graph, "Leak KETTLE")) == ["old kettle leak", "new kettle leak"]
    assert get_texts(search_nodes(graph, "boiling")) == ["kettle boil"]
    for query in ("don't CAFE\u0301", "don’t"):
        assert get_texts(search_nodes(graph, query)) == ["i not like café"]
    assert get_texts(search_nodes(graph, "$3.50 OR")) == ["tea cost 3.50 or more"]
    assert search_nodes(graph, "kettle tea") == []


def test_only_a_prefix_search_completes_the_last_word(graph):
    store_graph(graph, [], NODES)
    assert get_texts(search_nodes(graph, "the kettle is bo", prefix=True)) == ["kettle boil"]
    assert search_nodes(graph, "kettle bo") == search_nodes(graph, "kettle bo ", prefix=True) == []


def test_search_uses_every_word_or_refuses_the_query(graph):
    words = [f"word{index}" for index in range(MAX_QUERY_WORDS)]
    store_graph(graph, [], [*NODES, " ".join(words)])
    assert get_texts(search_nodes(graph, " ".join(words * 2))) == [" ".join(words)]
    assert search_nodes(graph, "kettle " * 100 + "submarine") == []
    with pytest.raises(InputError, match=f"65 distinct words; the limit is {MAX_QUERY_WORDS}"):
        search_nodes(graph, " ".join([*words, "submarine"]))


def test_lucene_syntax_has_no_effect(graph):
    store_graph(graph, [], NODES)
    kettles = {"kettle boil", "old kettle leak", "new kettle leak"}
    expected_prefix_matches, expected_suggestions = {"kett*": kettles}, {"kettle AND": kettles}
    queries = ["", " ", "*", "*:*", '"', "\\", "(", "_", "\x00", "kett*", "kettle AND", "½²", "é" * 5000, "z " * 5000]
    for query in queries:
        assert search_nodes(graph, query) == []
        assert set(get_texts(search_nodes(graph, query, prefix=True))) == expected_prefix_matches.get(query, set())
        assert set(get_texts(suggest_nodes(graph, query))) == expected_suggestions.get(query, set())
    assert get_texts(search_nodes(graph, '-kettle +"boil~^ [/')) == ["kettle boil"]


@pytest.mark.parametrize("page_size", [70, 450])
def test_search_pages_cover_every_hit_once(graph, monkeypatch, page_size):
    monkeypatch.setattr(search, "TIER_SIZES", (100, 200, 300, search.TIER_SIZES[-1]))
    nodes = [{"text": f"sheep {index} jump", "frequency": float(index % 17)} for index in range(450)]
    store_graph(graph, [], nodes)
    hits = [node for offset in range(0, 450, page_size) for node in search_nodes(graph, "sheep", page_size, offset)]
    assert sorted(get_texts(hits)) == sorted(node["text"] for node in nodes)


def test_suggestions_tolerate_missing_and_misspelled_words(graph):
    store_graph(graph, [], NODES)
    assert get_texts(suggest_nodes(graph, "my ketle will boil"))[0] == "kettle boil"
    assert set(get_texts(suggest_nodes(graph, "ketle"))) == {"kettle boil", "old kettle leak", "new kettle leak"}
    assert suggest_nodes(graph, "submarine") == []
