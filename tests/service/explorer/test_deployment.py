"""The explorer of a real `asergraph serve` with a key and ASERGRAPH_NEO4J_URI, behind a TLS reverse proxy."""

import json
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from playwright.sync_api import expect
from support.chromium import open_explorer, requires_chromium
from support.explorer import open_view, submit_search
from support.service import BackgroundCommand
from support.tls_proxy import run_tls_proxy

pytestmark = requires_chromium

API_KEY = "a test key"


@pytest.fixture(scope="module")
def page(chromium, diary_graph, tmp_path_factory):
    directory = tmp_path_factory.mktemp("deployment")
    environment = {"ASERGRAPH_API_KEY": API_KEY, "ASERGRAPH_READER_MODEL": "none"}
    arguments = (directory / "serve.log", "serve", "--port", "0")
    with (
        BackgroundCommand(*arguments, settings=diary_graph.settings, env=environment) as command,
        httpx.Client(base_url=command.wait_for_url(), timeout=120, trust_env=False) as upstream,
        run_tls_proxy(upstream, directory) as url,
        open_explorer(chromium, url, ignore_https_errors=True) as page,
    ):
        open_view(page, "")
        page.get_by_label("API key").fill(API_KEY)
        page.keyboard.press("Enter")
        expect(page.locator(".chips")).to_contain_text("I was hungry")
        yield page


def test_a_file_is_uploaded_asked_about_and_deleted_through_the_proxy(page):
    open_view(page, "upload")
    content = b"<p>The bridge closed <b>because</b> the river flooded.</p>"
    page.get_by_label("Files").set_input_files({"name": "news.html", "mimeType": "text/html", "buffer": content})
    page.get_by_role("button", name="Upload", exact=True).click()
    expect(page.locator(".job h3")).to_have_text("Added")
    submit_search(page, "Why did the bridge close?")
    expect(page.locator(".answer mark.cause").first).to_have_text("the river flooded")
    page.locator(".answer .provenance a").first.click()
    page.get_by_role("button", name="Delete news.html").click()
    page.get_by_role("button", name="Delete document").click()
    expect(page.locator(".document-list")).to_contain_text("monday")
    expect(page.locator(".document-list")).not_to_contain_text("bridge")
    assert page.url.startswith("https://") and "key" not in page.url


def test_the_raw_json_opens_although_a_link_cannot_carry_the_key(page):
    open_view(page, "overview")
    page.get_by_role("button", name="JSON").click()
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Open raw").click()
    assert json.loads(popup.value.locator("pre").inner_text())["documents"] >= 8
    popup.value.close()


def test_the_browser_link_has_the_configured_neo4j_and_a_query_that_runs(page, neo4j, diary_graph):
    open_view(page, "explore?head=I+was+sleepy")
    expect(page.locator(".canvas[data-rendered]")).to_be_visible()
    page.get_by_role("button", name="Cypher").click()
    link = urlsplit(page.get_by_role("link", name="Open in Neo4j Browser").first.get_attribute("href"))
    bolt_address = urlsplit(diary_graph.settings.neo4j_uri).netloc
    assert (link.netloc, parse_qs(link.query)["dbms"]) == ("127.0.0.1:7474", [f"bolt://neo4j@{bolt_address}"])
    expect(page.locator("dialog")).not_to_contain_text("asergraph db status")

    # test_cypher.py opens the server's own link in Browser, which is too slow to load twice.
    own_link = urlsplit(neo4j.start().browser)
    assert (link.path, parse_qs(link.query)["dbms"]) == (own_link.path, parse_qs(own_link.query)["dbms"])
    response = httpx.get(link._replace(netloc=own_link.netloc).geturl(), timeout=120, trust_env=False)
    assert "Neo4j Browser" in response.text
    (query,) = parse_qs(link.query)["arg"]
    assert "I was sleepy" in str([record.data() for record in diary_graph.database.read(query)])
