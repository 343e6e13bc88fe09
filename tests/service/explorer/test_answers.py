"""Questions, charts, chains, filters and edges in a real browser. The tests share one graph and one page."""

import json
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from support.chromium import open_explorer, requires_chromium
from support.explorer import (
    PHONE,
    click_graph_element,
    find_group,
    locate_graph_element,
    open_view,
    submit_search,
    wait_for_content,
)
from support.knowledge import open_ingested_graph
from support.service import serve_in_thread

from asergraph.ingest.generalization.pipeline import IndexOptions, update_index

pytestmark = requires_chromium

ANIMALS = "cat dog horse cow bird goat lion tiger bear wolf fox pig duck rabbit mouse frog owl monkey".split()
INCIDENTS = {
    "INC-1": ("We were paged at noon. The site went down due to an expired certificate.", "web", 1),
    "INC-2": ("An expired certificate caused an outage.", "web", 2),
    "INC-3": ("A full disk caused an outage. The outage caused data loss.", "storage", 3),
}
SENTENCES = [
    "I was hungry, so I had lunch.",
    "He was hungry, so he had lunch.",
    "She was hungry, so she had lunch.",
    "Tom was hungry, so he had lunch.",
    "I was hungry because I went swimming.",
    *["I am not hungry."] * 4,
    "It rained, so I took an umbrella.",
    "It rained, so the road was wet.",
    "It rained, so we stayed home.",
    "I took an umbrella, so I stayed dry.",
    "I missed the bus, so I was late.",
    "I was late because I missed the bus.",
    "I was late because I overslept.",
    "Pollyanna stared. The hunter smiled.",
    *(f"The sun set, so the {animal} slept." for animal in ANIMALS),
]
RECORDS = [
    *({"id": id, "text": text, "metadata": {"team": team, "severity": n}} for id, (text, team, n) in INCIDENTS.items()),
    *({"id": f"note-{index}", "text": text} for index, text in enumerate(SENTENCES)),
]

# Returns the WCAG contrast ratio of a relation tag of each category on a card.
MEASURE_CONTRASTS_SCRIPT = """async () => {
  const { createRelationTag } = await import("./static/explorer/components/lists.js");
  const card = document.querySelector(".card");
  const context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const computeLuminance = (...layers) => {
    for (context.fillStyle of layers) context.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...context.getImageData(0, 0, 1, 1).data].map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  return ["Result", "Precedence", "Contrast", "Conjunction", "Entails", "Co_Occurrence"].map((relation) => {
    const style = getComputedStyle(card.appendChild(createRelationTag(relation)));
    const background = computeLuminance(getComputedStyle(card).backgroundColor, style.backgroundColor);
    const ratio = background / computeLuminance(style.color);
    return Math.max(ratio, 1 / ratio);
  });
}"""


@pytest.fixture(scope="module")
def http(neo4j, tmp_path_factory):
    with open_ingested_graph(neo4j, tmp_path_factory.mktemp("answers"), "notes", RECORDS) as knowledge_graph:
        update_index(knowledge_graph.database, IndexOptions(max_vectors=0))
        with serve_in_thread(knowledge_graph.settings.model_copy(update={"reader_model": "none"})) as http:
            yield http


@pytest.fixture(scope="module")
def page(chromium, http):
    with open_explorer(chromium, http) as page:
        yield page


@pytest.fixture(scope="module")
def phone_page(chromium, http):
    with open_explorer(chromium, http, **PHONE) as page:
        yield page


def press_enter_on(page, locator):
    """Reach `locator` with the Tab key, and activate it."""
    expect(locator).to_be_visible()
    for _ in range(40):
        if locator.evaluate("element => element === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError(f"The Tab key did not reach {locator}")


def test_an_answer_marks_its_cause_and_effect_and_links_to_its_place_in_the_document(page):
    open_view(page, "")
    submit_search(page, "Why did the site go down?")
    answer = page.locator(".answer").first
    expect(answer.locator("h3")).to_have_text("an expired certificate")
    expect(answer.locator("mark.cause")).to_have_text("an expired certificate")
    expect(answer.locator("mark.effect")).to_have_text("The site went down")
    expect(answer.locator(".provenance")).to_contain_text("team web")
    press_enter_on(page, answer.get_by_role("link", name="notes · INC-1"))
    expect(page.locator(".document-text")).to_have_text(INCIDENTS["INC-1"][0])
    expect(page.locator(".document-text mark")).to_have_text(re.compile("The site went down due to .*certificate.$"))


def test_a_topic_a_statement_and_a_yes_or_no_question_are_answered(page):
    open_view(page, "")
    submit_search(page, "outage")
    expect(page.locator(".answer", has_text="INC-3").first.locator("mark.cause")).to_have_text("A full disk")
    expect(page.locator("aside .chart .label")).to_have_text(["data loss"])
    submit_search(page, "I am late")
    expect(page.locator(".answer h3").first).to_have_text("I missed the bus")
    expect(page.locator("aside").get_by_role("link", name="I was late")).to_be_visible()
    submit_search(page, "Did a full disk cause the outage?")
    expect(page.locator(".verdict strong")).to_have_text("Yes")


def test_a_suggestion_for_an_inflected_sentence_opens_its_node(page):
    open_view(page, "")
    page.keyboard.insert_text("I am hungry")
    expect(page.get_by_role("option").first).to_contain_text("I was hungry")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".heading code")).to_have_text("i be hungry")


@pytest.mark.parametrize("text", ["Maria is starving", "hunger", "What happens if it rains?"])
def test_any_text_gets_answers_or_advice_and_no_one_letter_match(page, text):
    open_view(page, f"explore?head={quote(text)}")
    expect(page.locator("main")).not_to_contain_text(re.compile("Pollyanna|hunter"))
    page.get_by_role("link", name="Ask about it").click()
    expect(page.locator(".answer h3, .answers .notice a").first).to_be_visible()
    wait_for_content(page)
    expect(page.locator("main")).not_to_contain_text(re.compile("Pollyanna|hunter"))
    if "rains" in text:
        expect(page.locator(".answer mark.effect", has_text="the road was wet")).to_be_visible()


def test_a_chosen_clause_and_a_generalized_center_give_the_results_of_typing_them(page):
    open_view(page, "")
    submit_search(page, "Maria is hungry")
    expect(find_group(page, "leads to")).to_contain_text("lunch")
    expected_text = page.locator(".view").inner_text()

    submit_search(page, "Maria is hungry, so she cooks")
    page.locator(".notice").get_by_role("link", name="Maria is hungry").click()
    expect(page.locator(".view")).to_have_text(expected_text, use_inner_text=True)

    open_view(page, "explore?head=Maria+is+hungry")
    click_graph_element(page, "node.primary")
    expect(page.locator(".view")).to_have_text(expected_text, use_inner_text=True)


def test_a_bar_of_the_chart_opens_into_evidence_at_a_url_that_survives_a_reload(page):
    open_view(page, "causes")
    rows = page.locator(".chart.causes summary")
    expect(rows.first).to_have_text(f"The sun set{len(ANIMALS)}")
    press_enter_on(page, rows.filter(has_text="expired certificate"))
    expect(page).to_have_url(re.compile(r"open=causes-\d"))
    page.reload()
    effects = page.locator(".group-evidence mark.effect")
    expect(effects).to_have_count(2)
    assert set(effects.all_inner_texts()) == {"The site went down", "an outage"}


def test_a_chain_is_drawn_and_each_arrow_opens_its_sentences(page):
    open_view(page, "chains")
    page.keyboard.insert_text("a full disk")
    page.keyboard.press("Enter")
    nodes = page.locator(".chain-node")
    expect(nodes).to_have_text(["A full disk", re.compile("outage"), "data loss"])
    offsets = [node.bounding_box()["x"] for node in nodes.all()]
    assert offsets == sorted(set(offsets))
    press_enter_on(page, page.locator(".arrow button").last)
    page.reload()
    expect(page.locator("dialog blockquote mark")).to_have_text(["The outage", "data loss"])
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("open="))


def test_filters_restrict_every_view_until_they_are_removed(page):
    open_view(page, "causes?topic=outage")
    causes = page.locator(".chart.causes .label")
    expect(causes).to_have_count(2)
    press_enter_on(page, page.get_by_role("button", name="Filter"))
    press_enter_on(page, page.locator(".facets").get_by_role("link", name="web"))
    expect(causes).to_have_text(["An expired certificate"])
    submit_search(page, "What caused the outage?")
    expect(page.locator(".answers")).to_contain_text("INC-2")
    expect(page.locator("main")).not_to_contain_text("disk")

    page.get_by_role("navigation").get_by_role("link", name="Documents").click()
    ids = page.locator(".document-link strong")
    expect(ids).to_have_text(["INC-1", "INC-2"])
    page.get_by_role("button", name="Filter").click()
    page.get_by_label("Field").fill("severity")
    page.get_by_label("Comparison").select_option(">=")
    page.get_by_label("Value").fill("2")
    page.keyboard.press("Enter")
    expect(ids).to_have_text(["INC-2"])
    page.get_by_role("link", name="Remove the filter team=web").click()
    expect(ids).to_have_text(["INC-2", "INC-3"])


@pytest.mark.parametrize(
    "fragment",
    ["ask?q=outage", "causes?topic=outage", "chains?head=disk", "documents", "document?source=notes&id=INC-1"],
)
def test_a_view_shows_its_json_and_its_cypher(page, http, fragment):
    open_view(page, fragment)
    page.get_by_role("button", name="JSON").click()
    raw_url = page.get_by_role("link", name="Open raw").get_attribute("href")
    assert json.loads(page.locator("dialog pre").inner_text()) == http.get(raw_url).json()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Cypher").click()
    expect(page.locator("dialog .query pre").first).to_contain_text("RETURN")


def test_two_hops_show_their_labeled_probability(page):
    open_view(page, "relate?head=It+rained&tail=I+stayed+dry&hops=2")
    expect(page.locator(".group header .type")).to_have_text("probability")
    expect(page.locator(".row .value")).to_have_text(["0.333"])  # one of the three edges of "It rained"


def test_an_edge_that_runs_the_other_way_is_shown(page):
    open_view(page, "relate?head=I+went+swimming&tail=I+was+hungry")
    expect(page.locator(".groups")).to_contain_text("In the other directionI was hungry→I went swimming")
    expect(page.locator(".row")).to_have_text(["happens because100%1×"])


def test_a_cause_that_is_stated_both_ways_has_one_figure_and_both_sentences(page):
    open_view(page, "explore?head=I+was+late")
    causal_rows = page.locator(".group.contingency .row")
    expect(causal_rows).to_have_text(["I missed the bus67%2×", "I overslept33%1×"])
    causal_rows.first.locator(".evidence").click()
    expect(page.locator("dialog .connective")).to_have_text(["because", "so"])
    expect(page.locator("dialog blockquote .cause")).to_have_text(["I missed the bus"] * 2)


def test_the_url_of_an_edge_that_does_not_exist_says_so(page):
    open_view(page, "explore?head=it+rain&from=it+rain&by=Result&to=i+be+late")
    expect(page.locator("dialog .notice h2")).to_have_text("There is no such edge")
    expect(page.locator("dialog .edge")).to_have_count(0)


def test_back_restores_the_rows_the_position_and_the_focus(page):
    open_view(page, "explore?head=The+sun+set")
    links = find_group(page, "leads to").locator(".node")
    find_group(page, "leads to").get_by_role("button", name="Show more").click()
    expect(links).to_have_count(len(ANIMALS))
    links.last.scroll_into_view_if_needed()
    position, name = page.evaluate("scrollY"), links.last.inner_text()
    links.last.click()
    expect(page.locator("h1")).to_have_text(name)
    page.go_back()
    expect(links).to_have_count(len(ANIMALS))
    expect(links.last).to_be_focused()
    assert page.evaluate("scrollY") == position > 0


@pytest.mark.parametrize("color_scheme", ["dark", "light"])
def test_every_relation_tag_has_enough_contrast(page, color_scheme):
    page.emulate_media(color_scheme=color_scheme)
    open_view(page, "upload")
    assert min(page.evaluate(MEASURE_CONTRASTS_SCRIPT)) >= 4.5


def test_a_swipe_that_starts_on_a_node_or_an_edge_scrolls_the_page(phone_page):
    open_view(phone_page, "explore?head=The+sun+set")
    session = phone_page.context.new_cdp_session(phone_page)
    for selector in ("node.primary", "edge"):
        phone_page.evaluate("scrollTo(0, 0)")
        canvas, position = locate_graph_element(phone_page, selector)
        x, y = (canvas.bounding_box()[axis] + position[axis] for axis in "xy")
        for event_type, distance in [("touchStart", 0), *(("touchMove", 20 * step) for step in range(1, 6))]:
            session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": [{"x": x, "y": y - distance}]})
        phone_page.wait_for_function("() => scrollY > 50")
        session.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})
    expect(phone_page.locator("h1")).to_have_text("The sun set")


def test_every_view_fits_a_phone_and_a_tap_opens_a_node(phone_page):
    fragments = """ask?q=outage causes?open=causes-0 chains?head=disk documents?where=team%3Dweb upload overview
        document?source=notes&id=INC-1 document?source=notes&id=INC-1&edit=true extract?text=It+rained,+so+we+left.
        relate?head=It+rained&tail=I+stayed+dry&hops=2"""
    for fragment in ["", *fragments.split(), "explore?head=I+was+late"]:
        open_view(phone_page, fragment)
        expect(phone_page.locator(".notice.error")).to_have_count(0)
        assert phone_page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"], fragment
    canvas, position = locate_graph_element(phone_page, "node[url $= 'i+miss+bus']")
    canvas.tap(position=position)
    expect(phone_page.locator("h1")).to_have_text("I missed the bus")
