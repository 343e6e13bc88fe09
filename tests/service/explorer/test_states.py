"""The explorer on an empty graph, behind a key, during a load, and with the database down."""

from copy import replace

from playwright.sync_api import expect
from support.chromium import open_explorer, requires_chromium
from support.explorer import open_view
from support.graphs import store_graph
from support.service import TcpProxy, serve_in_thread

from asergraph.ingest.jobs.queue import JobQueue
from asergraph.ingest.sync import modify_ledger
from asergraph.service.rest.authorization import AccessPolicy

pytestmark = requires_chromium

EDGES = [("i be hungry", "Result", "i have lunch", 2)]


def test_every_view_of_an_empty_graph_says_to_add_text_or_else_to_rebuild(chromium, graph):
    fragments = """overview explore?head=I+am+hungry ask?q=rain causes chains chains?head=rain relate documents
        relate?head=It+rains&tail=I+run document?source=a&id=b no-such-view"""
    without_reader = replace(graph.settings, reader_model="none")
    with serve_in_thread(without_reader) as http, open_explorer(chromium, http) as page:
        for fragment in fragments.split():
            open_view(page, fragment)
            expect(page.locator(".notice h2"), fragment).to_have_text(["The graph is empty"])
        page.get_by_role("link", name="Add text").click()
        page.get_by_label("Text", exact=True).fill("Are you hungry?")
        page.get_by_role("button", name="Extract").click()
        expect(page.locator(".notice")).to_contain_text("No eventualities")
        assert http.get("/stats").json()["documents"] == 0

        store_graph(graph, EDGES)
        graph.write("MATCH (n) DETACH DELETE n")  # as if the ledger had been restored without the store
        open_view(page, "")
        expect(page.locator(".notice")).to_contain_text("asergraph rebuild")
        expect(page.locator(".notice")).not_to_contain_text("empty")


def test_the_key_is_requested_and_stays_out_of_the_url(chromium, graph):
    store_graph(graph, EDGES)
    with serve_in_thread(graph.settings, AccessPolicy(api_key="sésame")) as http, open_explorer(chromium, http) as page:
        page.goto("/#/explore?head=i+be+hungry")
        for key, heading in (("wrong", "This needs the API key"), ("sésame", "That key was refused")):
            expect(page.get_by_role("heading", name=heading)).to_be_visible()
            page.get_by_label("API key").fill(key)
            page.keyboard.press("Enter")
        page.get_by_role("link", name="i have lunch", exact=True).click()
        expect(page.locator("h1")).to_have_text("i have lunch")
        assert page.url.endswith("/#/explore?head=i+have+lunch")


def test_the_public_sees_edges_and_is_told_why_it_sees_no_sentences(chromium, graph):
    store_graph(graph, EDGES)
    with (
        serve_in_thread(graph.settings, AccessPolicy(public_read_only=True)) as http,
        open_explorer(chromium, http) as page,
    ):
        page.goto("/#/explore?head=i+be+hungry")
        page.get_by_role("link", name="Read the sentences").click()
        expect(page.get_by_role("alert")).to_contain_text("needs an API key")
        open_view(page, "ask?q=hungry")
        expect(page.get_by_role("alert")).to_contain_text("needs an API key")
        expect(page.locator("aside").get_by_role("link")).to_have_text(["i be hungry"])


def test_a_banner_shows_while_a_load_runs(chromium, graph):
    store_graph(graph, EDGES)
    with serve_in_thread(graph.settings) as http, open_explorer(chromium, http) as page:
        with modify_ledger(graph):
            page.goto("/#/explore?head=i+be+hungry")
            expect(page.locator("#load-banner")).to_be_visible()
        page.get_by_role("link", name="i have lunch", exact=True).click()
        expect(page.locator("h1")).to_have_text("i have lunch")
        expect(page.locator("#load-banner")).to_be_hidden()


def test_a_database_outage_is_shown_in_a_view_and_in_a_job_until_it_ends(chromium, graph):
    store_graph(graph, EDGES)
    with TcpProxy(graph.settings.neo4j_uri) as proxy:
        proxy.disconnect()
        with (
            serve_in_thread(replace(graph.settings, neo4j_uri=proxy.uri)) as http,
            open_explorer(chromium, http) as page,
        ):
            page.goto("/#/explore?head=i+be+hungry")
            expect(page.get_by_role("alert")).to_contain_text("The graph is not available")
            proxy.is_accepting = True
            expect(page.locator(".row")).to_have_text("i have lunch100%2×")

            open_view(page, "extract?text=It+rained.")
            page.get_by_role("button", name="Add to graph").click()
            title = page.locator(".job h3")
            expect(title).to_have_text("Queued")
            for state in ("Queued", "Running"):
                proxy.disconnect()
                expect(title).to_have_text("The database is down")
                proxy.is_accepting = True
                expect(title).to_have_text(state)
                JobQueue(graph.settings.data).claim_jobs()
