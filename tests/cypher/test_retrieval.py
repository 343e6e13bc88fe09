"""Both retrievals agree with a brute-force oracle, and their query plans stay cheap."""

import random
from collections import Counter

import pytest
from support import brute_force
from support.graphs import profile_reads, store_graph

from asergraph.core.errors import InputError
from asergraph.core.eventuality import compute_eventuality_id
from asergraph.core.relation import Origin, RelationType
from asergraph.cypher import lookup, retrieval, warmup
from asergraph.cypher.query_log import capture_queries
from asergraph.cypher.retrieval import PathOptions

# A pair of inverses, a symmetric type, one with no inverse, and the optional Co_Occurrence.
TYPES = [
    RelationType.REASON,
    RelationType.RESULT,
    RelationType.CONTRAST,
    RelationType.CONDITION,
    RelationType.CO_OCCURRENCE,
]
# Neo4j plans each sequence separately, which takes longer than running it, so the list is short.
PATHS = [
    *([type] for type in TYPES),
    [RelationType.RESULT, RelationType.RESULT],
    [RelationType.REASON, RelationType.CONTRAST],
    [RelationType.CO_OCCURRENCE, RelationType.CONDITION],
    [RelationType.CONTRAST, RelationType.CONTRAST, RelationType.CONTRAST],
    [RelationType.RESULT, RelationType.CONDITION, RelationType.REASON],
]
WEIGHTS = [1, 1, 1, 2, 3, 0.1, 0.2, 0.3, 0.25]


def draw_edges(rng, nodes, count):
    return [
        (rng.choice(nodes), rng.choice(TYPES), rng.choice(nodes), rng.choice(WEIGHTS), rng.choice(list(Origin)))
        for _ in range(count)
    ]


def draw_options(rng):
    origins = tuple(rng.sample(list(Origin), rng.choice([0, 0, 1, 2])))
    return PathOptions(origins, inverse=rng.random() < 0.5, co_occurrence=rng.random() < 0.5)


def assert_page_equals(results, keys, expected, limit, offset):
    page, total = expected[offset : offset + limit], sum(p for _, p in expected)
    assert keys == [key for key, _ in page]
    assert [result.probability for result in results] == pytest.approx([float(p) for _, p in page], rel=1e-9)
    assert [result.normalized for result in results] == pytest.approx([float(p / total) for _, p in page], rel=1e-9)
    sort_keys = [(-result.probability, key) for result, key in zip(results, keys, strict=True)]
    assert sort_keys == sorted(sort_keys)


def check_eventualities(graph, edges, head, path, options, limit, offset):
    results = retrieval.retrieve_eventualities(graph, compute_eventuality_id(head), path, options, limit, offset)
    expected = brute_force.compute_eventuality_probabilities(edges, compute_eventuality_id(head), path, options)
    assert_page_equals(results, [result.eventuality.id for result in results], expected, limit, offset)
    return results


def check_relations(graph, edges, head, tail, hops, options, limit, offset):
    results = retrieval.retrieve_relations(
        graph, compute_eventuality_id(head), compute_eventuality_id(tail), hops, options, limit, offset
    )
    expected = brute_force.compute_relation_probabilities(
        edges, compute_eventuality_id(head), compute_eventuality_id(tail), hops, options
    )
    assert_page_equals(results, [tuple(result.relations) for result in results], expected, limit, offset)
    return results


def test_random_graphs_agree_with_brute_force(graph):
    nonempty_count = 0
    for seed in range(12):
        rng = random.Random(seed)
        nodes = [f"graph {seed} node {number}" for number in range(rng.randint(1, 7))]
        edges = draw_edges(rng, nodes, rng.randint(2, 14) * len(nodes))
        store_graph(graph, edges, nodes)
        for _ in range(20):
            head, tail, options = rng.choice(nodes), rng.choice(nodes), draw_options(rng)
            page = rng.choice([(500, 0), (500, 0), (1, 0), (2, 1)])
            nonempty_count += bool(check_eventualities(graph, edges, head, rng.choice(PATHS), options, *page))
            nonempty_count += bool(check_relations(graph, edges, head, tail, rng.choice([1, 2]), options, *page))
    assert nonempty_count > 240


def test_two_hops_between_a_hub_and_small_nodes_agree_with_brute_force(graph):
    rng = random.Random(0)
    core_nodes = ["hub", "a", "b"]
    edges = draw_edges(rng, core_nodes, 24) + [
        (node, RelationType.CONTRAST, node, 2, Origin.IMPORT) for node in core_nodes
    ]
    for leaf in range(300):
        edges += [
            ("hub", RelationType.RESULT, f"leaf {leaf}", 1, Origin.IMPORT),
            (f"leaf {leaf}", RelationType.REASON, "hub", 1, Origin.IMPORT),
        ]
    store_graph(graph, edges)
    for options in (
        PathOptions(),
        PathOptions(inverse=True, co_occurrence=True),
        PathOptions((Origin.IMPORT,), inverse=True),
    ):
        for head, tail in [("a", "hub"), ("hub", "a"), ("b", "hub"), ("hub", "b"), ("leaf 1", "hub"), ("hub", "hub")]:
            assert check_relations(graph, edges, head, tail, 2, options, 500, 0)


@pytest.mark.parametrize("weights", [[1], [1, 1, 1, 1, 1, 1, 2, 3], [0.5, 1], [0.5]])
def test_pages_of_a_hub_agree_inside_and_past_its_ranked_edges(graph, weights):
    rng = random.Random(1)
    origins = [Origin.CONNECTIVE] * 9 + [Origin.IMPORT]
    edges = [("hub", RelationType.RESULT, f"tail {n}", rng.choice(weights), rng.choice(origins)) for n in range(400)]
    store_graph(graph, edges)
    for options in (PathOptions(), PathOptions((Origin.CONNECTIVE,)), PathOptions((Origin.CONNECTIVE, Origin.IMPORT))):
        for limit, offset in [(2, 0), (10, 0), (3, 3), (20, 90), (10, 300), (400, 0)]:
            assert check_eventualities(graph, edges, "hub", [RelationType.RESULT], options, limit, offset)


def test_the_first_page_of_a_hub_reads_few_of_its_edges(graph, monkeypatch):
    origins = ["connective", "import"]
    store_graph(graph, [("hub", RelationType.RESULT, f"tail {n}", 1, origins[n % 2]) for n in range(4000)])
    plans = profile_reads(graph, monkeypatch)
    for options, offset in [(PathOptions(), 0), (PathOptions((Origin.IMPORT,)), 0), (PathOptions(), 1000)]:
        assert (
            len(
                retrieval.retrieve_eventualities(
                    graph, compute_eventuality_id("hub"), [RelationType.RESULT], options, offset=offset
                )
            )
            == 10
        )
    first, of_one_origin, later = (sum(operator["dbHits"] for operator in plan) for plan in plans)
    assert first < 300 and of_one_origin < 1000 < 4000 < later


def test_bounded_pages_around_hubs_agree_with_brute_force(graph, monkeypatch):
    monkeypatch.setattr(retrieval, "HUB_LIMITS", ((4, 1), retrieval.HUB_LIMITS[-1]))
    monkeypatch.setattr(retrieval, "LOOKUP_COST", 0)
    rng, edges = random.Random(0), []
    nodes = [f"node {number}" for number in range(150)]
    types = [RelationType.RESULT, RelationType.REASON, RelationType.CONTRAST]
    for _ in range(1500):
        head, tail = rng.choices(nodes, [1 / rank for rank in range(1, len(nodes) + 1)], k=2)
        origin = rng.choice([Origin.CONNECTIVE] * 4 + [Origin.IMPORT])
        edges.append((head, rng.choice(types), tail, rng.choice([1] * 8 + [0.5, 2, 3, 20]), origin))
    store_graph(graph, edges, nodes)
    query_counts = Counter()
    for _ in range(60):
        path = rng.choice([[RelationType.RESULT], [RelationType.CONTRAST], [rng.choice(types), RelationType.RESULT]])
        options = PathOptions(rng.choice([(), (), (Origin.CONNECTIVE,)]), inverse=len(path) == 1)
        with capture_queries() as reads:
            check_eventualities(
                graph, edges, rng.choice(nodes[:30]), path, options, *rng.choice([(1, 0), (3, 0), (2, 4)])
            )
        query_counts[len(path), len(reads)] += 1
    assert min(query_counts[hops, attempts] for hops in (1, 2) for attempts in (1, 2)) > 0, query_counts


def test_inverses_paths_and_neighbors_read_few_edges_of_a_hub_of_ties(graph, monkeypatch):
    edges = [("hub", RelationType.RESULT, f"tail {n}", 1, Origin.IMPORT) for n in range(3000)]
    edges += [(f"tail {n}", RelationType.CONDITION, "hub", 1, Origin.IMPORT) for n in range(1500)]
    edges += [("tail 1", RelationType.REASON, "hub", 1, Origin.IMPORT)]
    store_graph(graph, edges)
    plans = profile_reads(graph, monkeypatch)
    check_eventualities(graph, edges, "hub", [RelationType.RESULT], PathOptions(inverse=True), 5, 0)
    check_eventualities(graph, edges, "tail 1", [RelationType.REASON, RelationType.RESULT], PathOptions(), 5, 0)
    (group,) = lookup.read_neighborhood(graph, compute_eventuality_id("hub"), relations=[RelationType.CONDITION])
    expected_ids = sorted(compute_eventuality_id(f"tail {n}") for n in range(1500))[:5]
    assert [neighbor.eventuality.id for neighbor in group.neighbours] == expected_ids
    assert max(sum(operator["dbHits"] for operator in plan) for plan in plans) < 1000


def test_no_retrieval_scans_the_graph(graph, monkeypatch):
    store_graph(graph, draw_edges(random.Random(0), [f"node {n}" for n in range(300)], 900))
    plans = profile_reads(graph, monkeypatch)
    head, tail = compute_eventuality_id("node 1"), compute_eventuality_id("node 2")
    for options in (PathOptions(), PathOptions(inverse=True)):
        retrieval.retrieve_eventualities(graph, head, [RelationType.RESULT], options)
        retrieval.retrieve_eventualities(graph, head, [RelationType.RESULT, RelationType.RESULT], options)
    retrieval.retrieve_relations(graph, head, tail, 1)
    retrieval.retrieve_relations(graph, head, tail, 2)
    assert len(plans) == 7
    assert [step["operatorType"] for plan in plans for step in plan if "Scan" in step["operatorType"]] == []


def test_two_hops_need_a_plan_only_for_each_last_relation(graph):
    store_graph(
        graph,
        [("a", first, f"by {first}", 1) for first in RelationType]
        + [(f"by {first}", RelationType.RESULT, first, 1) for first in RelationType],
    )
    with capture_queries() as reads:
        results = [
            retrieval.retrieve_eventualities(graph, compute_eventuality_id("a"), [first, RelationType.RESULT])
            for first in RelationType
        ]
    assert [[result.eventuality.text for result in page] for page in results] == [[first] for first in RelationType]
    assert len({read.text for read in reads}) == 1


def test_after_warming_up_no_default_request_needs_a_new_plan(graph, monkeypatch):
    store_graph(graph, [("a", RelationType.RESULT, "b", 1)])
    texts, read = set(), graph.read
    monkeypatch.setattr(graph, "read", lambda text, **parameters: texts.add(text) or read(text, **parameters))
    monkeypatch.setattr(warmup, "MAX_ONE_HOP_QUERIES", 15)
    monkeypatch.setattr(warmup, "MIN_EDGES_FOR_FULL_WARMUP", 1)
    types = [RelationType.RESULT]
    calls = list(warmup.generate_warmup_calls(graph, lambda: True, types))
    assert len(list(warmup.generate_warmup_calls(graph, lambda: False, types))) < len(calls)
    for call in calls:
        call()
    planned = set(texts)
    lookup.read_neighborhood(graph, compute_eventuality_id("b"))
    retrieval.retrieve_eventualities(graph, compute_eventuality_id("a"), types)
    retrieval.retrieve_eventualities(graph, compute_eventuality_id("a"), types, PathOptions(inverse=True))
    retrieval.retrieve_eventualities(graph, compute_eventuality_id("a"), [RelationType.CONTRAST, *types])
    for hops in (1, 2):
        retrieval.retrieve_relations(graph, compute_eventuality_id("a"), compute_eventuality_id("b"), hops)
    assert texts == planned


def test_a_worked_example(graph):
    store_graph(
        graph,
        [
            ("it rain", RelationType.RESULT, "road be wet", 2),
            ("it rain", RelationType.RESULT, "road be wet", 1, "import"),
            ("it rain", RelationType.RESULT, "we stay", 1),
            ("we stay", RelationType.REASON, "it rain", 4, "bootstrap"),
            ("road be wet", RelationType.RESULT, "car skid", 5),
        ],
    )
    rain = compute_eventuality_id("it rain")
    first, second = retrieval.retrieve_eventualities(graph, rain, [RelationType.RESULT])
    assert (first.eventuality.text, first.probability, first.weight) == ("road be wet", 0.75, 3)
    assert first.weights == {"connective": 2, "import": 1}
    assert (second.eventuality.text, second.probability) == ("we stay", 0.25)
    first, _ = retrieval.retrieve_eventualities(graph, rain, [RelationType.RESULT], PathOptions(inverse=True))
    assert (first.eventuality.text, first.probability) == ("we stay", 0.625)
    assert first.weights == {"connective": 1, "bootstrap": 4}
    (skid,) = retrieval.retrieve_eventualities(graph, rain, [RelationType.RESULT, RelationType.RESULT])
    assert (skid.eventuality.text, skid.probability, skid.normalized, skid.weight) == ("car skid", 0.75, 1, None)
    (path,) = retrieval.retrieve_relations(
        graph, rain, compute_eventuality_id("road be wet"), options=PathOptions((Origin.IMPORT,))
    )
    assert (path.relations, path.probability, path.weights) == ([RelationType.RESULT], 1, {"import": 1})


def test_a_symmetric_self_loop_counts_once(graph):
    store_graph(graph, [("a", RelationType.CONTRAST, "a", 1), ("b", RelationType.CONTRAST, "a", 1)])
    inverse = PathOptions(inverse=True)
    assert [
        result.probability
        for result in retrieval.retrieve_eventualities(
            graph, compute_eventuality_id("a"), [RelationType.CONTRAST], inverse
        )
    ] == [
        0.5,
        0.5,
    ]
    assert [
        result.probability
        for result in retrieval.retrieve_relations(
            graph, compute_eventuality_id("a"), compute_eventuality_id("b"), 2, inverse
        )
    ] == [0.5]


def test_rounding_errors_break_no_tie(graph):
    lower_id_text, higher_id_text = sorted(["x", "y"], key=compute_eventuality_id)
    first_hops = [
        ("head", RelationType.RESULT, middle, weight) for middle, weight in [("m1", 1), ("m2", 2), ("m3", 3), ("m4", 4)]
    ]
    store_graph(
        graph,
        [
            *first_hops,
            ("m1", RelationType.RESULT, higher_id_text, 1),
            ("m2", RelationType.RESULT, higher_id_text, 1),
            ("m3", RelationType.RESULT, lower_id_text, 1),
        ],
    )
    first, second = retrieval.retrieve_eventualities(
        graph, compute_eventuality_id("head"), [RelationType.RESULT, RelationType.RESULT]
    )
    assert (first.eventuality.text, second.eventuality.text) == (
        lower_id_text,
        higher_id_text,
    )  # although 0.1 + 0.2 > 0.3
    assert first.probability == second.probability


def test_results_come_with_their_endpoint_nodes(graph):
    store_graph(graph, [("a", RelationType.RESULT, "b", 1)])
    graph.write("MATCH (a {text: 'a'}), (b {text: 'b'}) CREATE (b)-[:Reason]->(a), (b)-[:Likes]->(a)")
    head, page = retrieval.retrieve_eventualities_with_head(
        graph, compute_eventuality_id("b"), [RelationType.RESULT], PathOptions(), 10, 0
    )
    assert (head.text, page) == ("b", ([], {"out": {}, "in": {RelationType.RESULT: 1}}))
    head, tail, results = retrieval.retrieve_relations_with_endpoints(
        graph, compute_eventuality_id("c"), compute_eventuality_id("b"), 2, PathOptions(), 10, 0
    )
    assert (head, tail.text, results) == (None, "b", [])


def test_unknown_nodes_have_no_results_and_too_many_hops_are_refused(graph):
    assert retrieval.retrieve_eventualities(graph, "none", [RelationType.RESULT]) == []
    assert retrieval.retrieve_relations(graph, "none", "none", 2) == []
    with pytest.raises(InputError, match="1 to 3"):
        retrieval.retrieve_eventualities(graph, "none", [RelationType.RESULT] * 4)
    with pytest.raises(InputError, match="1 or 2"):
        retrieval.retrieve_relations(graph, "none", "none", 3)
