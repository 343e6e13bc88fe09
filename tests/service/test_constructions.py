"""The origin `construction`, noun-phrase nodes and `hedged`, through REST, the command line and the explorer."""

import re

import pytest
from playwright.sync_api import expect
from support.chromium import launch_chromium, open_explorer, requires_chromium
from support.cli import run_cli
from support.knowledge import open_ingested_graph
from support.service import get_json, parse_problem, serve_in_thread

DOCUMENTS = {
    "asserted": "Smoking causes cancer.",
    "hedged": "Smoking may cause cancer.",
    "construction": "The site went down due to an expired certificate.",
    "connective": "The site went down because the disk failed.",
}


@pytest.fixture(scope="module")
def causal_graph(neo4j, tmp_path_factory):
    with open_ingested_graph(neo4j, tmp_path_factory.mktemp("causes"), "causes", DOCUMENTS) as knowledge_graph:
        yield knowledge_graph


@pytest.fixture(scope="module")
def http(causal_graph):
    with serve_in_thread(causal_graph.settings) as http:
        yield http


def test_extract_gives_the_origin_and_flags_only_hedged_relations(http):
    asserted, hedged = (
        http.post("/extract", json={"text": DOCUMENTS[name]}).json()["relations"] for name in ("asserted", "hedged")
    )
    assert [(relation["origin"], relation.get("hedged")) for relation in asserted + hedged] == [
        ("construction", None),
        ("construction", True),
    ]


def test_evidence_and_weights_distinguish_hedged_passages(http):
    citations = get_json(http, "/evidence", head="smoking", relation="Result", tail="cancer")["results"]
    assert [(citation["document"], citation["origin"], citation["hedged"]) for citation in citations] == [
        ("asserted", "construction", False),
        ("hedged", "construction", True),
    ]
    (result,) = get_json(http, "/eventualities", head="smoking", relation="Result")["results"]
    (neighbor,) = get_json(http, "/neighbourhood", head="smoking")["groups"][0]["neighbours"]
    for edge in (result, neighbor):
        assert (edge["weights"], edge["hedged_weight"]) == ({"construction": 2}, 1)


@pytest.mark.parametrize(
    ("origin", "expected_text"), [("construction", "expired certificate"), ("connective", "disk fail")]
)
def test_origin_selects_constructions_or_connectives(http, origin, expected_text):
    (result,) = get_json(http, "/eventualities", head="The site went down", relation="Reason", origin=origin)["results"]
    assert (result["eventuality"]["text"], result["probability"]) == (expected_text, 1)


@pytest.mark.parametrize(
    ("reference", "expected_text"),
    [
        ("an expired certificate", "expired certificate"),
        ("Expired certificates.", "expired certificate"),
        ("Smoking causes cancer", "smoking cause cancer"),
    ],
)
def test_english_resolves_to_a_noun_phrase_or_to_a_whole_causal_clause(causal_graph, reference, expected_text):
    assert causal_graph.eventuality(reference).text == expected_text


@pytest.mark.parametrize("reference", ["no expired certificate", "an expired certificate?", "cancer research"])
def test_a_negated_questioned_or_longer_phrase_does_not_resolve_to_a_noun_phrase(http, reference):
    parse_problem(http.get("/neighbourhood", params={"head": reference}), 404)


def test_the_command_line_shows_origin_and_hedging(causal_graph):
    process = run_cli("query", "smoking", "--relation", "Result", "--tail", "cancer", settings=causal_graph.settings)
    assert re.search(r"Smoking may cause cancer\. .* construction +yes", process.stdout)


@requires_chromium
def test_the_explorer_shows_origin_and_hedging(http):
    with launch_chromium() as browser, open_explorer(browser, http) as page:
        page.goto("/#/explore?head=smoking&from=smoking&by=Result&to=cancer")
        notes = page.locator("dialog .provenance").last.locator("span")
        expect(notes).to_have_text(["stated by a causal construction", "hedged"])
        page.goto("/#/extract?text=Smoking+may+cause+cancer.")
        expect(page.locator("main")).to_contain_text("from the construction “cause”, hedged")
