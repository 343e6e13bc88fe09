"""Markup, boilerplate and the division into parts lose no prose and no relation."""

import pytest
from support.documents import get_paragraphs

from asergraph.core.document import Skip
from asergraph.ingest.readers import IncompleteFile, chunking
from asergraph.model.extraction.extractor import get_shared_extractor


@pytest.mark.parametrize(
    "markup",
    [
        "<div><nav><a>Menu</a></div><p>We left.",
        "<nav><ul><li><a>Menu</a></ul><p>We left.</p>",
        "<button>Send<p>We left.</p>",
        "<p hidden>We hid.<p>We left.",
        "<ul><li style='DISPLAY: none'>We hid.<li>We left.</ul>",
        '<head><title/><script src="a.js"/></head><p>We left.',
        "<nav><p>Menu</p></nav><p>We <s>never </s>left.<footer><p>We sell.</p></footer>",
        "<div>" * 5000 + "We left.",
    ],
    ids=range(8),
)
def test_html_reads_exactly_the_visible_prose(read_content, markup):
    items = read_content("a.html", markup)
    assert (get_paragraphs(items), len(items)) == (["We left."], 1)


@pytest.mark.parametrize(
    ("start", "skip_type"),
    [("<script>", IncompleteFile), ("<textarea>", IncompleteFile), ("<!--", IncompleteFile), ("<div hidden>", Skip)],
)
def test_unclosed_html_that_hides_text_is_reported(read_content, start, skip_type):
    document, skip = read_content("a.html", f"<p>We left.</p>\n{start}<p>It rained.</p>")
    assert (document.text.strip(), type(skip), skip.line) == ("We left.", skip_type, 2)


@pytest.mark.parametrize("tag", ["<select>", "<script>", "<title>", "<nav>", "<s>", "<textarea>", "<Item>", "<!--"])
@pytest.mark.parametrize("template", ["We added {} to it.", "{} was added."])
def test_bare_tag_in_markdown_is_text(read_content, tag, template):
    items = read_content("a.md", f"{template.format(tag)}\n\nIt *broke*.\n")
    assert (get_paragraphs(items), len(items)) == ([template.format(tag), "It broke."], 1)


@pytest.mark.parametrize(
    "license",
    [
        "",
        "Updated editions will replace the previous one.\n\nSTART: FULL LICENSE\n\nYou agree.\n\n"
        "Subscribe to our newsletter to hear about\nnew eBooks.\n\n",
    ],
)
@pytest.mark.parametrize("header", ["", "The Project Gutenberg eBook of Mills\n\nYou may copy it.\n\n"])
def test_text_around_gutenberg_books_is_kept(read_content, header, license):
    book = (
        f"{header}*** START OF THE PROJECT GUTENBERG EBOOK MILLS ***\n\nThe miller slept.\n\n"
        f"*** END OF THE PROJECT GUTENBERG EBOOK MILLS ***\n\n{license}"
    )
    paragraphs = get_paragraphs(read_content("a.txt", f"We came.\n\n{book}We ate.\n\n{book}We left.\n"))
    assert paragraphs == ["We came.", "The miller slept.", "We ate.", "The miller slept.", "We left."]


def test_no_relation_is_lost_between_parts(read_content, monkeypatch):
    monkeypatch.setattr(chunking, "MAX_PART_CHARACTERS", 450)
    text = (
        "The river rose. As a result, the road closed. The bus, however, arrived. "
        "The pipe burst. This caused a flood. Then we left. "
    ) * 15
    parts, extractor = read_content("a.txt", text), get_shared_extractor("builtin")
    assert len(parts) > 4
    relation_count = sum(len(result.relations) for result in extractor.extract(parts))
    assert relation_count == len(extractor.extract_text(text).relations) >= 45
