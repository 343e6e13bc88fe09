"""Navigates the explorer and finds its elements."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 375, "height": 640}, "is_mobile": True, "has_touch": True}

# Returns the canvas position of the first Cytoscape element that matches a selector.
GET_POSITION_SCRIPT = """(canvas, selector) => {
  const element = canvas._cyreg.cy.$(selector)[0];
  return element.isNode() ? element.renderedPosition() : element.renderedMidpoint();
}"""


def open_view(page, fragment):
    """Render the view `fragment`, such as "ask?q=rain", and wait for its content. It seldom needs a page load."""
    page.evaluate("document.querySelector('.view')?.remove()")
    is_same_view = page.url.partition("&from=")[0].endswith(f"#/{fragment.partition('&from=')[0]}")
    page.goto(f"./#/{fragment}")
    if is_same_view:  # the page would open or close only the evidence dialog
        page.reload()
    wait_for_content(page)


def wait_for_content(page):
    """Wait until the current view has no pending request."""
    expect(page.locator(".view:not(:has([aria-busy]))")).to_be_attached()


def submit_search(page, text):
    """Type `text` into the main box, press Enter, and wait for the results."""
    page.get_by_role("search").get_by_role("combobox").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(text)
    wait_for_content(page)


def find_group(page, heading):
    """Return the card of edges with `heading`."""
    return page.locator(".group", has=page.get_by_role("heading", name=heading, exact=True))


def locate_graph_element(page, selector):
    """Return the drawing, and the position in it of the first element that matches the Cytoscape `selector`."""
    canvas = page.locator(".canvas[data-rendered]")
    return canvas, canvas.evaluate(GET_POSITION_SCRIPT, selector)


def click_graph_element(page, selector):
    """Click the first element of the drawing that matches the Cytoscape `selector`."""
    canvas, position = locate_graph_element(page, selector)
    canvas.click(position=position)
