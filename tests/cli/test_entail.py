"""Learning entailment rules from a small corpus, and querying them through the command line, REST and Cypher."""

import copy
import csv
import io
from itertools import product

import pytest
from support.cli import run_cli
from support.derived import read_rules, rebuild_with_derived
from support.knowledge import open_ingested_graph
from support.service import serve_in_thread
from support.wordnet import needs_wordnet

from asergraph.cypher.database import Neo4jDatabase
from asergraph.ingest.entailment.pipeline import EntailmentInputs, check_pairs, learn_rules
from asergraph.ingest.entailment.storage import read_run_tables, read_scorer_settings
from asergraph.ingest.exchange.exporter import export_graph
from asergraph.ingest.exchange.importer import find_graph, import_graph
from asergraph.ingest.ledger import Ledger
from asergraph.ingest.removal import remove_sources
from asergraph.model.encoders.model_reference import resolve_model
from asergraph.model.entailment.options import EntailmentOptions
from asergraph.model.entailment.pairs import read_examples
from asergraph.service.knowledge_graph import KnowledgeGraph

CORPUS = [
    "I devoured a pizza.",
    "I ate a pizza.",
    "The pizza was eaten by me.",
    "She did not eat the cake.",
    "She did not devour the cake.",
    "He managed to eat the soup.",
    "He ate the soup.",
    "We want to eat the bread.",
    "We ate the bread.",
    "They bought a car.",
    "They sold a car.",
    "I slept.",
]
SCORED_RULES_QUERY = "MATCH (p:Predicate)-[r:Entails]->(q:Predicate) RETURN p.text, q.text, r.score"
INSTANCES_QUERY = "MATCH (e:Eventuality)-[:HasPredicate]->(p:Predicate) RETURN e.text, p.text"


def read_rows(database, query):
    return {tuple(row) for row in database.read(query)}


def get_sides(http, field, **parameters):
    """Return the values of `field` in `entails` and in `entailed_by` of the response to `parameters`."""
    response = http.get("/entailments", params=parameters)
    assert response.status_code == 200, response.text
    return [{result[field] for result in response.json()[side]} for side in ("entails", "entailed_by")]


@pytest.fixture(scope="class")
def knowledge(neo4j, tmp_path_factory):
    directory = tmp_path_factory.mktemp("entail")
    (directory / "more.txt").write_text("X purchases Y\nY be part of X\n")
    with open_ingested_graph(neo4j, directory / "data", "meals", CORPUS) as knowledge:
        result = run_cli("entail", "learn", "--predicates", directory / "more.txt", settings=knowledge.settings)
        assert result.returncode == 0, result.stderr
        yield knowledge


@pytest.fixture(scope="class")
def http(knowledge):
    with serve_in_thread(knowledge.settings) as http:
        yield http


class TestLearnedGraph:
    """These tests share one graph and leave it as it was. They must not use `settings`, which empties the database."""

    def test_rules_are_transitive_and_linked_to_their_instances(self, knowledge):
        rules = read_rules(knowledge.database)
        valid = {("X devour Y", "X eat Y"), ("X manage to eat Y", "Y be eaten by X"), ("Y buy X", "Y purchase X")}
        invalid = {("X want to eat Y", "X eat Y"), ("X buy Y", "X sell Y"), ("X eat Y", "Y eat X")}
        assert valid <= rules and rules.isdisjoint(invalid)
        assert all((a, d) in rules for (a, b), (c, d) in product(rules, rules) if b == c and a != d)
        expected_instances = {("i devour pizza", "X devour Y"), ("she not eat cake", "X eat Y")}
        assert expected_instances <= read_rows(knowledge.database, INSTANCES_QUERY)

    def test_predicates_in_both_directions_and_negated(self, http):
        assert "X eat Y" in get_sides(http, "predicate", predicate="X devour Y")[0]
        assert "X devour Y" in get_sides(http, "predicate", predicate="ate")[1]
        assert {"Y devour X", "Y eat X"} <= get_sides(http, "predicate", predicate="X was devoured by Y")[0]
        assert "X not devour Y" in get_sides(http, "predicate", predicate="X doesn't eat Y")[0]
        assert "X not eat Y" not in get_sides(http, "predicate", predicate="X not devour Y")[0]
        assert get_sides(http, "predicate", predicate="be part of") == [set(), set()]

    def test_eventualities_in_both_directions_and_negated(self, http):
        assert get_sides(http, "text", head="I devour a pizza") == [{"i eat pizza", "pizza be eaten by me"}, set()]
        assert "i devour pizza" in get_sides(http, "text", head="i eat pizza")[1]
        assert get_sides(http, "text", head="She didn't eat the cake") == [{"she not devour cake"}, set()]
        assert get_sides(http, "text", head="she not devour cake") == [set(), {"she not eat cake"}]
        assert get_sides(http, "text", head="we want to eat bread")[0] == set()
        assert get_sides(http, "text", head="i sleep") == [set(), set()]
        assert get_sides(http, "text", head="they buy car")[0] == set()
        assert "they purchase car" in get_sides(http, "text", head="they buy car", unseen=True)[0]

    def test_paging_and_errors(self, http):
        full_page = http.get("/entailments", params={"predicate": "eat"}).json()
        assert full_page["stale"] is False
        second_page = http.get("/entailments", params={"predicate": "eat", "limit": 1, "offset": 1}).json()
        assert (second_page["entailed_by"], second_page["next_offset"]) == (full_page["entailed_by"][1:2], 2)
        response = http.get("/entailments", params={"predicate": "X devuor or devo Y"})
        assert response.status_code == 404 and "X devour Y" in response.json()["detail"]
        for params in ({}, {"predicate": "eat", "head": "i eat pizza"}, {"predicate": "X sleep"}, {"predicate": " "}):
            assert http.get("/entailments", params=params).status_code == 422

    def test_check_scores_any_pair_with_the_recorded_model_revisions(self, knowledge):
        settings = knowledge.settings
        with Ledger.open(settings.data) as ledger:
            recorded = read_scorer_settings(read_run_tables(ledger.sources.get_run_directory("entailment")))
        for name in ("nli_model", "embedding_model"):
            reference = resolve_model(getattr(settings, name))
            assert recorded[name] == f"{reference.name}@{reference.revision}"

        pairs = ["a\tdevoured\teats", "b\tnot devour\tnot eat", "c\tmurder\tkill", "d\tmurder\tadmire"]
        table = "\n".join(["id\tpremise_pred\thypothesis_pred", *pairs])
        other_models = dict.fromkeys(("ASERGRAPH_NLI_MODEL", "ASERGRAPH_EMBEDDING_MODEL"), "/no such model")
        result = run_cli("entail", "check", "-", input=table, settings=settings, env=other_models)
        rows = list(csv.DictReader(io.StringIO(result.stdout), delimiter="\t"))
        assert [(row["id"], row["rule"]) for row in rows] == [("a", "1"), ("b", "0"), ("c", "0"), ("d", "0")]
        assert float(rows[2]["score"]) > 0 > float(rows[3]["score"])

    def test_rules_survive_an_export_and_a_rebuild_and_are_removed_with_their_import(self, knowledge, tmp_path):
        database, export_directory = knowledge.database, (tmp_path / "export").resolve()
        rules, instances = read_rows(database, SCORED_RULES_QUERY), read_rows(database, INSTANCES_QUERY)
        with Ledger.open(knowledge.settings.data) as ledger:
            export_graph(ledger, export_directory, "tsv")
        database.write("MATCH (n) DETACH DELETE n")
        try:
            with Neo4jDatabase(copy.replace(knowledge.settings, data=tmp_path / "other")) as other:
                for _ in range(2):
                    import_graph(other, find_graph(export_directory))
                    assert read_rows(other, SCORED_RULES_QUERY) == rules
                assert ("i devour pizza", "X devour Y") in read_rows(other, INSTANCES_QUERY)
                remove_sources(other, [export_directory])
                assert other.read("MATCH (p:Predicate) RETURN p") == []
        finally:
            database.write("MATCH (n) DETACH DELETE n")
            rebuild_with_derived(database)
        assert (read_rows(database, SCORED_RULES_QUERY), read_rows(database, INSTANCES_QUERY)) == (rules, instances)


def test_a_run_without_wordnet_is_replaced_by_a_trained_one(settings, tmp_path):
    settings = copy.replace(settings, wordnet="none")
    verbs = "sip drink,fry cook,adore like,rent use,punch hit,mend fix,grab take,hurl throw,slice cut,scrub clean"
    positives = [pair.split() for pair in verbs.split(",")]
    negatives = [(positives[index][0], positives[index - 1][1]) for index in range(len(positives))]
    lines = [f"{a},{b},{label}" for label, pairs in enumerate((negatives, positives)) for a, b in pairs]
    (train_path := tmp_path / "train.csv").write_text("\n".join(["premise_pred,hypothesis_pred,label", *lines]))
    tuples = "arg1,pred,arg2\nann,purchased,a boat\nann,bought,a boat\nbo,hates,rain\n"
    (tuples_path := tmp_path / "tuples.csv").write_text(tuples)
    (predicates_path := tmp_path / "predicates.txt").write_text("murder\nkill\n")

    with Neo4jDatabase(settings) as database:
        learn_rules(database, EntailmentInputs(predicates=predicates_path), EntailmentOptions())
        assert ("X murder Y", "X kill Y") in read_rules(database)
        learn_rules(database, EntailmentInputs(tuples=tuples_path, train=train_path), EntailmentOptions(lambda_=0))
        assert {text[2:-2] for rule in read_rules(database) for text in rule} == {"buy", "purchase"}
    is_positive = [verdict.score > 0 for verdict in check_pairs(settings, read_examples(train_path, labeled=False))]
    assert sum(is_positive[10:]) - sum(is_positive[:10]) >= 7


@needs_wordnet
def test_typed_rules_hold_only_for_their_types(settings):
    with KnowledgeGraph(settings) as knowledge:
        knowledge.add("typed", ["I devoured a pizza.", "I ate a pizza.", "She devoured the letter.", "She ate a pie."])
        learn_rules(knowledge.database, EntailmentInputs(typed=True), EntailmentOptions())
        assert {rule for rule in read_rules(knowledge.database) if rule[0].startswith("X:person devour")} == {
            ("X:person devour Y:food", "X:person eat Y:food")
        }
        assert [result.text for result in knowledge.entailments(head="i devour pizza").entails] == ["i eat pizza"]
        assert knowledge.entailments(head="she devour letter", unseen=True).entails == []
        assert [result.predicate for result in knowledge.entailments("devour").entails] == ["X:person eat Y:food"]


def test_a_corpus_without_predicates_is_an_error(settings, cli):
    with KnowledgeGraph(settings) as knowledge:
        knowledge.add("quiet", "I slept.")
    result = cli("entail", "learn")
    assert result.returncode == 1 and "no eventuality has both a subject and an object" in result.stderr
    with serve_in_thread(settings) as http:
        assert "asergraph entail learn" in http.get("/entailments", params={"predicate": "eat"}).json()["detail"]
