"""The explorer's views, in a real browser."""

import json
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from support.chromium import open_explorer, requires_chromium
from support.explorer import click_graph_element, find_group, open_view

from asergraph.ingest.generalization.pipeline import IndexOptions, update_index

pytestmark = requires_chromium

HUNGRY_VIEW = "explore?head=I+am+hungry"
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


@pytest.fixture(scope="module")
def page(chromium, http):
    with open_explorer(chromium, http) as page:
        yield page


def test_search_evidence_and_navigation_work_with_the_keyboard_alone(page):
    open_view(page, "")
    expect(page.get_by_role("combobox")).to_be_focused()
    page.keyboard.type("hung")
    expect(page.get_by_role("option")).to_have_text(["I was hungry6×"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(find_group(page, "leads to").locator(".row")).to_have_text(["I had lunch60%3×", "I made a sandwich40%2×"])
    bars = find_group(page, "leads to").locator(".bar > span")
    assert bars.evaluate_all("bars => bars.map(bar => bar.style.width)") == ["60%", "40%"]
    expect(find_group(page, "happens before")).to_contain_text("I had lunch")

    for key in ("Tab", "Tab", "Tab", "Tab", "Tab", "Enter"):  # three links of the heading, the first row, its weight
        page.keyboard.press(key)
    expect(page.locator("dialog .connective")).to_have_text(["so"] * 3)
    expect(page.locator("dialog")).to_contain_text("diary · monday")
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("by=Result"))
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("I had lunch")
    page.keyboard.press("/")
    expect(page.get_by_role("combobox")).to_be_focused()


def test_the_canvas_links_to_nodes_and_evidence_by_urls_that_survive_a_reload(page):
    open_view(page, HUNGRY_VIEW)
    click_graph_element(page, "edge[label = 'happens before']")
    expect(page.locator("dialog blockquote")).to_have_text("I was hungry before I had lunch.")
    page.reload()
    expect(page.locator("dialog .connective")).to_have_text("before")
    page.get_by_role("button", name="Close").click()
    expect(page).not_to_have_url(re.compile("by="))
    click_graph_element(page, "node[url $= 'i+make+sandwich']")
    expect(find_group(page, "happens because")).to_contain_text("I was hungry")
    page.go_back()
    expect(page).to_have_title("I was hungry · asergraph")


def test_json_and_cypher_are_those_of_the_view(page, http):
    open_view(page, HUNGRY_VIEW)
    expect(page.locator("h1")).to_have_text("I was hungry")
    page.get_by_role("button", name="JSON").click()
    raw_url = page.get_by_role("link", name="Open raw").get_attribute("href")
    assert json.loads(page.locator("dialog pre").inner_text()) == http.get(raw_url).json()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Cypher").click()
    page.locator("summary", has_text="[e:Result]").click()
    expect(page.locator(".query[open] pre")).to_contain_text("MATCH (head:Eventuality {id: $head})")
    link = page.locator(".query[open]").get_by_role("link", name="Open in Neo4j Browser")
    expect(link).to_have_attribute("href", re.compile(r"/browser/\?dbms=.*&cmd=edit&arg=WITH"))


def test_two_sentences_are_related_over_one_hop_and_two(page):
    open_view(page, "relate")
    page.get_by_label("From").fill("I am hungry")
    page.get_by_label("To", exact=True).fill("I have lunch")
    page.keyboard.press("Enter")
    expect(page.locator(".row")).to_have_text(["leads to75%3×", "happens before25%1×"])
    page.get_by_label("To", exact=True).fill("I am sleepy")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Try two hops").click()
    expect(page.locator(".row").first).to_contain_text("leads toleads to0.6through I had lunch")
    page.get_by_role("link", name="Read the sentences").nth(1).click()
    expect(page.locator("dialog blockquote")).to_have_text("I had lunch, so I was sleepy.")


def test_an_ambiguous_sentence_and_a_single_word_offer_a_choice(page):
    open_view(page, "explore?head=" + quote("I was hungry, so I had lunch."))
    expect(page.locator(".notice .chips a")).to_have_text(["I was hungry", "I had lunch"])
    open_view(page, "explore?head=sleepy")
    expect(page.locator(".suggestions a")).to_have_text(["I was sleepy"])


def test_the_overview_shows_the_statistics(page, http):
    stats = http.get("/stats").json()
    open_view(page, "overview")
    expect(page.locator(".tiles dd").first).to_have_text(str(stats["eventualities"]))
    expect(page.locator(".row", has_text="Result")).to_contain_text(str(stats["by_type"]["Result"]))
    expect(page.locator(".row", has_text="s-be-a")).to_contain_text(str(stats["by_pattern"]["s-be-a"]))
    expect(page.locator(".frequency-chart circle")).to_have_count(len(stats["frequency_curve"]))
    expect(page.locator(".row", has_text="connective")).to_contain_text("found by the connective rules")


def test_markup_in_the_corpus_or_a_url_is_escaped(page, diary_graph):
    diary_graph.add(MARKUP, {MARKUP: "The baby cried because the dog barked."})
    diary_graph.database.write("MATCH (n:Eventuality {text: 'dog bark'}) SET n.name = $markup", markup=MARKUP)
    diary_graph.database.write("MATCH (p:Passage {source: $markup}) SET p.text = p.text + $markup", markup=MARKUP)
    selectors = {
        "explore?head=baby+cry": ".row .node",
        "explore?head=baby+cry&from=baby+cry&by=Reason&to=dog+bark": "dialog blockquote",
        "explore?head=dog+bark": "h1",
        "relate?head=baby+cry&tail=dog+bark": "h2.edge",
        f"document?source={quote(MARKUP)}&id={quote(MARKUP)}": "h1",
        f"documents?where=source%3D{quote(MARKUP)}": ".document-link",
        "causes?topic=baby&open=causes-0": ".group-evidence blockquote",
        "chains?head=dog+bark": ".chain-node",
        "overview": ".card:has-text('Sources')",
        f"explore?head={quote(MARKUP + ' &')}": "h1",
        f"extract?text={quote('🙂🙂 ' + MARKUP)}%0A%0AI+was+hungry.": ".extracted-text",
    }
    for url, selector in selectors.items():
        open_view(page, url)
        expect(page.locator(selector).first).to_contain_text(MARKUP)
        assert page.locator("main img, main b, dialog img, dialog b").count() == 0
    expect(page.locator(".extracted-text mark").last).to_have_text("hungry")


def test_a_long_list_is_paged(page, diary_graph):
    diary_graph.add(
        "pets", [f"It rained, so the {pet} slept." for pet in ("cat", "dog", "horse", "cow", "bird", "goat")]
    )
    open_view(page, "explore?head=it+rain")
    find_group(page, "leads to").get_by_role("button", name="Show more").click()
    expect(find_group(page, "leads to").locator(".node")).to_have_count(6)
    assert len(set(find_group(page, "leads to").locator(".node").all_inner_texts())) == 6
    expect(find_group(page, "leads to").get_by_role("button")).to_have_count(0)


def test_entailments_have_headings_of_their_own(page, graph_with_rule):
    open_view(page, "explore?head=i+make+sandwich")
    expect(find_group(page, "entails").locator(".row")).to_contain_text("I had a sandwich88%")
    find_group(page, "entails").get_by_role("link").click()
    expect(find_group(page, "is entailed by")).to_contain_text("I made a sandwich")


def test_an_unknown_sentence_gets_generalized_results_once_there_is_an_index(page, diary_graph):
    open_view(page, "explore?head=She+is+hungry")
    expect(page.locator(".notice").last).to_contain_text("asergraph index")
    expect(page.locator(".suggestions")).to_contain_text("I was hungry")

    update_index(diary_graph.database, IndexOptions(max_vectors=0))
    page.reload()
    expect(page.locator(".heading")).to_contain_text("no node for exactly this")
    expect(page.locator(".notice.generalized")).to_contain_text("I was hungry")
    first_row = find_group(page, "leads to").locator(".row").first
    expect(first_row).to_contain_text("I had lunch")
    first_row.locator("summary").click()
    first_row.get_by_role("link", name="Read the sentences").first.click()
    expect(page.locator("dialog .connective").first).to_have_text("so")

    open_view(page, "relate?head=She+is+hungry&tail=She+has+lunch")
    expect(page.locator(".relate .notice.generalized")).to_be_visible()
    expect(page.locator(".row").first).to_contain_text("leads to")
