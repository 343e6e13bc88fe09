"""Concepts and generalized retrieval, on one small graph that the tests share and do not change."""

import copy
import json

import pytest
from support.cli import run_cli
from support.derived import import_rule
from support.knowledge import open_ingested_graph
from support.service import serve_in_thread
from support.wordnet import needs_wordnet

from asergraph.core.errors import NotFoundError
from asergraph.core.relation import RelationType
from asergraph.cypher import concept_index
from asergraph.cypher.query_log import capture_queries
from asergraph.ingest.generalization.pipeline import update_index
from asergraph.model.encoders.model_reference import resolve_model
from asergraph.service.client import Client
from asergraph.service.errors import UnknownEventualityError
from asergraph.service.knowledge_graph import KnowledgeGraph

CORPUS = [
    "Ann was hungry, so she ate.",
    "I was very hungry, so I ate.",
    "Tom was hungry, so Mary cooked.",
    "I was not hungry, so I left.",
    "I ate, so I slept.",
    "She smiled because she was lucky.",
    "He tasted pork, so he was sick.",
    "I did not eat meat, so I was thin.",
    "The dog followed the man, so he screamed.",
    "Tom pushed Ann, so she cried.",
    "We purchased a boat, so we were poor.",
    "I was exhausted, so I rested.",
    "I was happy, so I sang.",
    "Sue went outside to buy milk.",
    *(f"It {verb}, so he talked." for verb in ("snowed", "rained", "stopped", "ended", "happened", "failed")),
    "It snows, so he talks.",
    "It was snowing, so he talked.",
    "It snowed, so we cheered.",
    "We cheered because it snowed.",
]


@pytest.fixture(scope="module")
def knowledge(neo4j, tmp_path_factory):
    with open_ingested_graph(neo4j, tmp_path_factory.mktemp("generalization"), "stories", CORPUS) as knowledge:
        with pytest.raises(NotFoundError, match="Run `asergraph index`"):
            knowledge.eventualities("I ate", "Result", generalize=True)
        knowledge.add("diary", "Joe was thirsty, so he drank.")
        knowledge.add("letters", "Sue drank because she was thirsty. Tim was thirsty, so he complained.")
        import_rule(knowledge.database, "X finance Y", "X purchase Y")
        update_index(knowledge.database)
        yield knowledge


@pytest.fixture(scope="module")
def http(knowledge):
    with serve_in_thread(knowledge.settings) as http:
        yield http


def list_results(knowledge, head, **options):
    """Return the concepts of the generalized Result of `head`, by default of any confidence."""
    options = {"generalize": True, "min_confidence": 0} | options
    return [result.concept for result in knowledge.eventualities(head, "Result", **options)]


def assert_nothing_matches(knowledge, head, expected_text):
    """Assert that `head` is parsed as `expected_text`, and that no node matches it."""
    with pytest.raises(UnknownEventualityError, match=f'read as "{expected_text}"'):
        list_results(knowledge, head)


def test_an_unseen_sentence_gets_pooled_results_with_their_evidence(http):
    parameters = {"head": "Bob is hungry", "relation": "Result"}
    assert http.get("/eventualities", params=parameters).status_code == 404
    response = http.get("/eventualities", params=parameters | {"generalize": "true", "min_confidence": 0}).json()
    assert (response["head"]["text"], response["head"]["frequency"], response["stale"]) == ("bob be hungry", 0, False)
    closeness = {match["eventuality"]["text"]: match["closeness"] for match in response["matches"]}
    assert closeness["ann be hungry"] > closeness["i be very hungry"]
    eat, cook = response["results"][:2]
    assert (eat["concept"], eat["weights"], cook["concept"]) == ("PersonX eat", {"connective": 2}, "PersonY cook")
    expected = (closeness["ann be hungry"] + closeness["i be very hungry"]) / sum(closeness.values())
    assert eat["probability"] == pytest.approx(expected)
    sentences = [http.get(edge["evidence"]).json()["results"][0]["sentence"] for edge in eat["support"]]
    assert sentences == CORPUS[:2]


def test_exact_retrieval_ignores_the_index(http):
    response = http.get("/eventualities", params={"head": "Ann is hungry", "relation": "Result"}).json()
    assert [(result["eventuality"]["text"], result["probability"]) for result in response["results"]] == [
        ("she eat", 1)
    ]
    assert "matches" not in response and "support" not in response["results"][0]


@pytest.mark.parametrize(
    ("head", "how", "tail"),
    [
        ("I was happy", "exact", "PersonX sing"),
        pytest.param("I tasted beef", "concept", "PersonX be sick", marks=needs_wordnet),
        ("I financed a boat", "entailment", "PersonX be poor"),
        ("I am tired", "similar", "PersonX rest"),
    ],
)
def test_each_result_names_its_match_kind(knowledge, head, how, tail):
    top_result = knowledge.eventualities(head, "Result", generalize=True, min_confidence=0)[0]
    assert (top_result.support[0].how, top_result.concept) == (how, tail)


def test_queries_are_embedded_with_the_recorded_revision_whatever_the_settings(knowledge):
    reference = resolve_model(knowledge.settings.embedding_model)
    assert concept_index.read_metadata(knowledge.database).model == f"{reference.name}@{reference.revision}"
    with KnowledgeGraph(copy.replace(knowledge.settings, embedding_model="/no such model")) as reconfigured:
        assert list_results(reconfigured, "I am tired")[0] == "PersonX rest"


def test_no_match_crosses_negation(knowledge):
    assert list_results(knowledge, "Bob is not hungry") == ["PersonX leave"]
    assert {"PersonX eat", "PersonX leave"}.intersection(list_results(knowledge, "Bob is hungry")) == {"PersonX eat"}
    assert_nothing_matches(knowledge, "I do not eat pork", "i not eat pork")
    assert_nothing_matches(knowledge, "I am unhappy", "i be unhappy")


def test_no_match_swaps_subject_and_object(knowledge):
    assert list_results(knowledge, "The dog followed a boy") == ["PersonX scream"]
    assert_nothing_matches(knowledge, "The man followed the dog", "man follow dog")
    assert_nothing_matches(knowledge, "Ann pushed Tom", "ann push tom")
    assert list_results(knowledge, "Bob pushed Mary") == ["PersonY cry"]
    response = knowledge.relations("Bob pushed Mary", "Mary cried", generalize=True)
    assert [result.relations for result in response] == [["Result"]]
    assert not knowledge.relations("Bob pushed Mary", "Bob cried", generalize=True).results


def test_several_hops_and_the_path_options(knowledge):
    (slept,) = knowledge.eventualities("Bob is hungry", ["Result", "Result"], generalize=True)
    assert [edge.tail.text for edge in slept.support] == ["i eat", "i sleep"]
    (linked,) = knowledge.relations("Bob is hungry", "Bob slept", hops=2, generalize=True)
    assert (linked.relations, linked.probability) == (["Result", "Result"], pytest.approx(slept.probability))
    assert list_results(knowledge, "Bob buys milk") == []  # a purpose has no result
    smiled = knowledge.eventualities("Bob is lucky", "Result", generalize=True)[0]
    assert (smiled.concept, smiled.support[0].relation) == ("PersonX smile", "Reason")
    assert list_results(knowledge, "Bob is hungry", origin="import") == []
    assert list_results(knowledge, "Bob is hungry", limit=1, offset=1) == ["PersonY cook"]


@pytest.mark.parametrize("generalize", [False, True])
def test_lift_ranks_a_specific_result_above_a_frequent_one(knowledge, generalize):
    def get_top_text(rank):
        return knowledge.eventualities("It snowed", "Result", generalize=generalize, rank=rank)[0].eventuality.text

    assert (get_top_text("probability"), get_top_text("lift")) == ("he talk", "we cheer")


@pytest.mark.parametrize("relations", [["Result"], ["Co_Occurrence", "Result"]])
@pytest.mark.parametrize("inverse", [False, True])
def test_exact_lift_pages_in_neo4j_and_changes_only_the_order(knowledge, relations, inverse):
    def retrieve(**options):
        return knowledge.eventualities(
            "we cheer" if relations[1:] else "it snow", relations, inverse=inverse, **options
        )

    occurrence_count = knowledge.database.read("MATCH (n:Eventuality) RETURN sum(n.frequency)")[0][0]
    expected = [
        result.model_copy(
            update={"lift": result.probability / (result.eventuality.frequency / occurrence_count + 5e-6)}
        )
        for result in retrieve()
    ]
    expected.sort(key=lambda result: -result.lift)
    assert len(expected) == 2
    for offset, result in enumerate(expected):
        with capture_queries() as queries:
            page = retrieve(rank="lift", limit=1, offset=offset)
        assert max(query.parameters.get("limit", 0) for query in queries) == 2
        assert page.next_offset == (None if offset else 1)
        (actual,) = page
        assert (actual.eventuality, actual.weights) == (result.eventuality, result.weights)
        for field in ("probability", "normalized", "lift"):
            assert getattr(actual, field) == pytest.approx(getattr(result, field))


def test_lift_of_a_relation_divides_by_its_share_of_edges(knowledge):
    (result,) = knowledge.relations("she smile", "she be lucky", rank="lift")
    edge_counts = knowledge.stats().by_type
    smoothed_total = sum(edge_counts.get(type, 1) for type in RelationType if type != "Co_Occurrence")
    assert (result.relations, result.lift) == (["Reason"], pytest.approx(smoothed_total / edge_counts["Reason"]))


def test_results_of_low_confidence_are_omitted_by_default(knowledge):
    response = knowledge.eventualities("Maria is hungry", "Result", generalize=True)
    assert ([result.answer for result in response], response.omitted) == (["Maria eats"], 1)
    assert response.calibrated is False
    (single,) = knowledge.eventualities("We are happy", "Result", generalize=True)
    assert (single.answer, single.probability) == ("we sing", 1) and single.confidence < response[0].confidence < 0.9
    assert knowledge.eventualities("I was happy", "Result", generalize=True)[0].answer == "I sang"
    assert knowledge.eventualities("I am happy", "Result", generalize=True)[0].answer == "I sing"
    strict = knowledge.relations("Bob is happy", "Bob sings", generalize=True, min_confidence=0.8)
    assert (strict.results, strict.omitted) == ([], 1) and "omitted: 1" in strict.list_warnings()[0]


def test_a_filter_restricts_the_pooled_edges_and_the_denominator(knowledge):
    def retrieve(**options):
        response = knowledge.eventualities("Bob is thirsty", "Result", generalize=True, **options)
        scores = [(result.answer, result.weight, round(result.probability, 2)) for result in response]
        return scores, sorted(match.eventuality.text for match in response.matches)

    assert retrieve()[0] == [("Bob drinks", 2, 0.67), ("Bob complains", 1, 0.33)]
    assert retrieve(where="source=diary") == ([("Bob drinks", 1, 1)], ["joe be thirsty"])
    assert sorted(retrieve(where="source=letters")[0]) == [("Bob complains", 1, 0.5), ("Bob drinks", 1, 0.5)]
    assert retrieve(where="source=none") == ([], [])
    for source, expected in (("letters", [["Result"]]), ("diary", [])):
        response = knowledge.relations("Bob is thirsty", "Bob complains", generalize=True, where=f"source={source}")
        assert [result.relations for result in response] == expected


def test_concepts_of_an_eventuality_and_instances_of_a_concept(http):
    with Client(str(http.base_url)) as client:
        forms = client.concepts("Bob is very hungry").concepts
        assert [(form.text, form.size) for form in forms] == [("PersonX be very hungry", 1), ("PersonX be hungry", 3)]
        hungry = client.concepts(concept=forms[1].id)
        assert hungry == client.concepts(concept="persony be hungry")
        assert client.concepts(concept=forms[1].id, limit=2).next_offset == 2
    assert {node.text for node in hungry.instances} == {"ann be hungry", "tom be hungry", "i be very hungry"}
    assert [(edge.relation, edge.tail, edge.weight) for edge in hungry.edges[:2]] == [
        ("Result", "PersonX eat", 2),
        ("Result", "PersonY cook", 1),
    ]
    assert http.get("/concepts", params={"concept": "PersonX levitate"}).status_code == 404
    assert http.get("/concepts").status_code == 422


def test_the_command_line(knowledge):
    result = run_cli("query", "Bob is hungry", "--relation", "Result", "--generalize", settings=knowledge.settings)
    assert "Bob eats" in result.stdout and "Ann was hungry -Result-> she ate" in result.stdout
    assert json.loads(run_cli("index", "--json", settings=knowledge.settings).stdout) == {"changed": False}
