"""GET /cypher, and its links in the real Neo4j Browser."""

import base64
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect
from support.chromium import open_isolated_page, requires_chromium
from support.service import serve_in_thread, wait_until

from asergraph.core.settings import Settings
from asergraph.cypher.browser_links import build_browser_link, inline_parameters
from asergraph.service.rest.authorization import AccessPolicy

ROOT = Path(__file__).parents[3]
DOCKER_DIRECTORY = ROOT / "docker"
GUIDE_QUERIES = re.findall(
    r"```cypher\n(.*?)```", (ROOT / "docs" / "guides" / "neo4j-browser.md").read_text(), re.DOTALL
)
SPECIAL_CHARACTERS = "it's \\' \\u0027 & #1 ?db=x 100%25 a+b; $id // `\n🙂"

CALLS = [
    "/eventualities?head=I+am+hungry&relation=Result&relation=Result",
    "/relations?head=i+be+hungry&tail=i+have+lunch&inverse=true",
    "/relations?head=i+be+hungry&tail=i+be+sleepy&hops=2",
    "/neighbourhood?head=i+be+sleepy",
    "/evidence?head=i+be+hungry&relation=Result&tail=i+have+lunch",
    f"/search?q={quote(SPECIAL_CHARACTERS)}&prefix=true",
    "/entailments?predicate=make",
    "/eventualities/i%20be%20hungry",
    "/examples",
    "/stats",
]

DROP_FILE_SCRIPT = """([name, encoded]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0))], name));
  document.querySelector("[data-testid=main]").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def read_rows(knowledge_graph, query, /, **parameters):
    return [list(record.data().values()) for record in knowledge_graph.database.read(query, **parameters)]


def explain_call(http, call):
    response = http.get("/cypher", params={"call": call})
    assert response.status_code == 200, response.text
    return response.json()


@pytest.mark.parametrize("call", CALLS)
def test_a_link_holds_a_query_with_the_same_results_as_the_original(http, graph_with_rule, call):
    explanation = explain_call(http, call)
    assert explanation["queries"]
    for query in filter(None, [*explanation["queries"], explanation["picture"]]):
        (linked_query,) = parse_qs(urlsplit(query["browser"]).query)["arg"]
        assert not re.search("[&#]", linked_query)
        assert graph_with_rule.settings.neo4j_password not in query["browser"]
        assert read_rows(graph_with_rule, linked_query) == read_rows(
            graph_with_rule, query["text"], **query["parameters"]
        )
    if picture := explanation["picture"]:
        assert graph_with_rule.database.read(picture["runnable"])


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.text() | st.text("\\'u027c5\"") | st.lists(st.floats(allow_nan=False, allow_infinity=False) | st.none()))
@example(SPECIAL_CHARACTERS)
@example({"in": [True, -1]})
def test_neo4j_reads_a_literal_as_the_value_itself(diary_graph, value):
    assert diary_graph.database.read(inline_parameters("RETURN $value AS value", {"value": value}))[0]["value"] == value


def test_a_query_that_neo4j_would_refuse_as_a_url_gets_no_link():
    assert build_browser_link("http://127.0.0.1/browser/", "RETURN " + "1 + " * 10_000 + "1") is None


@pytest.mark.parametrize(
    ("call", "status"), [("/jobs/1", 422), ("/search", 422), ("/stats?x=1", 422), ("/neighbourhood?head=nobody", 404)]
)
def test_a_call_that_would_fail_fails_with_the_same_status(http, call, status):
    assert http.get("/cypher", params={"call": call}).status_code == status


@pytest.mark.parametrize("browser_url", [None, "https://example.org/browser/"])
def test_the_public_gets_no_browser_url_but_a_configured_one(neo4j, browser_url):
    server_settings = Settings(data=neo4j.home.path.parent, neo4j_browser=browser_url)
    with serve_in_thread(server_settings, AccessPolicy(public_read_only=True)) as http:
        explanation = explain_call(http, "/stats")
    link = explanation["queries"][0]["browser"]
    assert (link and link.partition("?cmd=edit&")[0], explanation["password_command"]) == (browser_url, None)


def test_examples_are_the_most_frequent(http):
    response = http.get("/examples", params={"limit": 2}).json()
    assert [result["eventuality"]["text"] for result in response["results"]] == ["i be hungry", "i have lunch"]
    assert response["next_offset"] == 2


def test_every_query_in_the_browser_guide_returns_rows(graph_with_rule):
    graph_with_rule.add("morning", "I skipped breakfast, so I was hungry. Smoking causes cancer.")
    assert len(GUIDE_QUERIES) >= 10
    assert [query for query in GUIDE_QUERIES if not graph_with_rule.database.read(query)] == []
    (probability_query,) = (query for query in GUIDE_QUERIES if "AS probability" in query)
    response = graph_with_rule.eventualities("i be hungry", "Result")
    assert [tuple(row) for row in graph_with_rule.database.read(probability_query)] == [
        (result.eventuality.name, result.probability) for result in response
    ]


def test_the_saved_queries_are_those_of_the_browser_guide(tmp_path):
    subprocess.run([sys.executable, DOCKER_DIRECTORY / "save_queries.py", tmp_path], check=True)
    for name in ("saved-queries.cypher", "saved-queries.zip"):
        assert (tmp_path / name).read_bytes() == (DOCKER_DIRECTORY / name).read_bytes(), "run docker/save_queries.py"
    assert all(query.strip() in (tmp_path / "saved-queries.cypher").read_text() for query in GUIDE_QUERIES)


@requires_chromium
def test_neo4j_browser_opens_a_link_and_takes_the_style_sheet_and_the_saved_queries(chromium, neo4j, diary_graph):
    with serve_in_thread(Settings(data=neo4j.home.path.parent)) as http:
        explanation = explain_call(http, "/neighbourhood?head=i+be+sleepy")
    picture = explanation["picture"]
    query = (
        f"WITH {inline_parameters('$text', {'text': SPECIAL_CHARACTERS})} AS text, 1 + 1 AS sum\n{picture['runnable']}"
    )
    url = build_browser_link(picture["browser"].partition("&cmd=")[0], query)
    assert "asergraph db status" in explanation["password_command"]

    with open_isolated_page(chromium, url) as (page, _):
        page.goto(url)
        page.get_by_test_id("password").fill(diary_graph.settings.neo4j_password)
        page.get_by_test_id("connect").click()
        expect(page.get_by_text("You are connected")).to_be_visible()
        page.get_by_test_id("editor-Run").click()
        sleepy_node = page.locator("g.node", has_text=re.compile(r"I was\s*sleepy"))
        expect(sleepy_node).to_be_visible()
        assert wait_until(lambda: page.evaluate("JSON.parse(localStorage['neo4j.history'] ?? '[]')")) == [query]

        for name in ("style.grass", "saved-queries.zip"):
            page.evaluate(DROP_FILE_SCRIPT, [name, base64.b64encode((DOCKER_DIRECTORY / name).read_bytes()).decode()])
        expect(sleepy_node.locator("circle.b-outline")).to_have_attribute("fill", "#3451D1")
        expect(sleepy_node).to_be_visible()
        page.get_by_test_id("navigationFavorites").click()
        page.get_by_text("asergraph", exact=True).click()
        expect(page.get_by_text("Draw chains of consequences")).to_be_visible()
