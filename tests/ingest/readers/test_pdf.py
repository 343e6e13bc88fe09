import pytest
from support.documents import build_pdf, get_paragraphs

from asergraph.core.errors import InputError
from asergraph.ingest.readers import IncompleteFile


def lay_out(*texts, left=72):
    return [(left, 690 - 14 * index, 11, text) for index, text in enumerate(texts)]


def test_running_lines_are_removed_and_sentences_joined_across_pages(read_content):
    bodies = [
        [(72, 715, 16, "Findings"), *lay_out("The dam held for years. The town", "flooded last spring because the")],
        lay_out("levee broke. Nobody was hurt."),
        lay_out("However, the mill closed. The school", "stayed open."),
    ]
    pages = [[(72, 760, 9, "Flood report"), *body, (290, 40, 9, f"Page {n} of 3")] for n, body in enumerate(bodies, 1)]
    assert [(page.text, page.metadata) for page in read_content("a.pdf", build_pdf(pages))] == [
        (
            "Findings\n\nThe dam held for years. The town flooded last spring because the levee broke.",
            {"page": 1, "last_page": 2},
        ),
        ("Nobody was hurt. However, the mill closed.", {"page": 2, "last_page": 3}),
        ("The school stayed open.", {"page": 3}),
    ]


def test_similar_sentences_at_the_top_of_pages_are_kept(read_content):
    texts = [f"Pump {number} failed." for number in range(4)]
    assert get_paragraphs(read_content("a.pdf", build_pdf([lay_out(text) for text in texts]))) == texts


def test_footnote_does_not_interrupt_a_sentence(read_content):
    first_page = [
        *lay_out("It rained."),
        (115.4, 694, 7, "1"),
        (72, 676, 11, "We left because"),
        (72, 90, 8, "A note."),
    ]
    items = read_content("a.pdf", build_pdf([first_page, lay_out("the roof leaked.")]))
    assert get_paragraphs(items) == ["It rained.¹ We left because the roof leaked.", "A note."]


@pytest.mark.parametrize(
    ("last_line", "expected"),
    [("We left because", ["We left because I slept."]), ("Table 4", ["Table 4", "I slept."])],
)
def test_capitalized_line_continues_only_an_open_clause(read_content, last_line, expected):
    pages = [[(72, 400, 11, last_line)], lay_out("I slept.")]
    assert get_paragraphs(read_content("a.pdf", build_pdf(pages))) == expected


def test_columns_indents_and_hyphens(read_content):
    page = [*lay_out("The crew left the har-", "bor early, and the"), *lay_out("storm missed them.", left=320)]
    [document] = read_content("a.pdf", build_pdf([[*page, (338, 676, 11, "We stayed.")]]))
    assert document.text == "The crew left the har-\nbor early, and the storm missed them.\n\nWe stayed."


def test_scan_is_reported(read_content):
    [item] = read_content("a.pdf", build_pdf([None, None]))
    assert isinstance(item, IncompleteFile) and "no text" in item.reason and "OCR" in item.reason
    document, skip = read_content("a.pdf", build_pdf([lay_out("We left."), None]))
    assert (document.text, skip.line) == ("We left.", 2) and "OCR" in skip.reason


def test_unreadable_file_names_the_cause(read_content):
    pages = [lay_out("We left.")]
    encryption = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >> /ID [<01> <01>]"
    for content, cause in [
        (build_pdf(pages, encryption), "encrypted"),
        (b"%PDF-1.4\nnoise\n%%EOF", "corrupt"),
        (b"We left.", "no PDF header"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_content("a.pdf", content)
    for length in range(0, len(build_pdf(pages)) - 1, 37):
        assert list(map(type, read_content("a.pdf", build_pdf(pages)[:length]))) == [IncompleteFile]
    with pytest.raises(InputError, match="a PDF file, not text"):
        read_content("no-suffix", build_pdf(pages))
