"""Adding, uploading, correcting and deleting documents in a real browser. Each test has sources of its own."""

import io
import zipfile

import pytest
from playwright.sync_api import expect
from support.chromium import open_explorer, requires_chromium
from support.explorer import find_group, open_view
from support.knowledge import open_ingested_graph
from support.service import serve_in_thread

from asergraph.ingest.jobs.worker import JobWorker
from asergraph.ingest.pipeline import ingest_paths
from asergraph.ingest.sync.state import MAX_LISTED_SOURCES

pytestmark = requires_chromium

METADATA = {"team": "web", "open": True}
RECORDS = [
    {"id": "a", "text": "The pump failed because the fuse blew.", "metadata": METADATA},
    {"id": "b", "text": "The lamp broke."},
]


@pytest.fixture(scope="module")
def knowledge_graph(neo4j, tmp_path_factory):
    with open_ingested_graph(neo4j, tmp_path_factory.mktemp("documents"), "reports", RECORDS) as knowledge_graph:
        yield knowledge_graph


@pytest.fixture(scope="module")
def page(chromium, knowledge_graph):
    with serve_in_thread(knowledge_graph.settings) as http, open_explorer(chromium, http) as page:
        yield page


@pytest.fixture
def run_job(page, knowledge_graph):
    """Return a function that clicks a button, runs the job that it queues, and checks the title of the outcome."""

    def click_and_run(button_name, expected_title):
        page.get_by_role("button", name=button_name, exact=True).click()
        title = page.locator(".job h3").first
        expect(title).to_have_text("Queued")
        JobWorker(knowledge_graph.settings).run(drain=True)
        expect(title).to_have_text(expected_title)

    return click_and_run


def read_texts(knowledge_graph, source):
    return sorted(
        knowledge_graph.read_document(source, each.id).text for each in knowledge_graph.list_documents(source)
    )


def choose_file(page, name, content):
    page.get_by_label("Files").set_input_files({"name": name, "mimeType": "", "buffer": content})


def test_the_text_in_the_box_is_added_once_and_its_correction_replaces_it(page, knowledge_graph, run_job):
    text = "I was tired, so I took a nap. I was tired, so I drank tea."
    correction, other_text = text.replace("tea", "coffee"), "The bell rang, so the children left."
    open_view(page, "extract")
    textbox, source_name = page.get_by_label("Text", exact=True), page.get_by_label("Source name")
    textbox.fill("I was cold, so I wore a coat.")
    page.get_by_role("button", name="Extract").click()
    expect(page.locator(".extraction-list .edge").first).to_have_text("I was coldleads toI wore a coat")
    textbox.fill(text)
    source_name.fill("  diary ")
    run_job("Add to graph", "Added")
    assert read_texts(knowledge_graph, "diary") == [text]

    page.reload()
    expect(source_name).to_have_value("diary")
    run_job("Add to graph", "Already there")

    textbox.fill(correction)
    expect(page.get_by_role("checkbox")).to_be_checked()
    run_job("Add to graph", "Replaced")
    textbox.fill(other_text)
    expect(page.get_by_role("checkbox")).not_to_be_checked()
    run_job("Add to graph", "Added")
    assert read_texts(knowledge_graph, "diary") == [correction, other_text]
    open_view(page, "explore?head=I+was+tired")
    expect(find_group(page, "leads to").locator(".value")).to_have_text(["50%", "50%"])


def test_the_example_is_offered_only_for_an_empty_box(page):
    open_view(page, "extract")
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator(".extraction-list").first).to_contain_text("we took a taxi")
    page.get_by_label("Text", exact=True).fill("My own text.")
    expect(page.get_by_role("button", name="Try an example")).to_be_hidden()


def test_a_text_over_a_limit_gets_a_pointer_to_upload_and_ingest(page):
    open_view(page, "")
    page.get_by_role("combobox").fill("It rained. " * 10_000)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Add it as a document").click()
    expect(page.locator(".notice")).to_contain_text("asergraph ingest")
    page.get_by_role("link", name="Upload a file").click()
    expect(page.locator("h1")).to_have_text("Upload files")


def test_a_file_is_uploaded_with_options_and_replaced_only_after_a_confirmation(page, knowledge_graph, run_job):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("reviews.csv", "review,stars\nThe kettle leaked because the seal cracked.,1\n")
    open_view(page, "upload")
    choose_file(page, "reviews.zip", archive.getvalue())
    page.get_by_role("button", name="Upload", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("Choose among them with text_field")
    page.get_by_text("Options for tables").click()
    page.get_by_label("Text field").fill("review")
    run_job("Upload", "Added")

    page.get_by_role("button", name="Upload", exact=True).click()
    expect(page.get_by_role("button", name="Replace")).to_be_visible()
    page.reload()
    page.get_by_role("link", name="Its documents").click()
    expect(page.locator(".document-list > li")).to_contain_text(["The kettle leaked because the seal cracked."])
    expect(page.locator(".document-list .field")).to_contain_text(["stars 1"])


def test_a_listed_document_is_corrected_with_its_metadata_and_another_is_deleted(page, knowledge_graph, run_job):
    open_view(page, "documents?where=source%3Dreports")
    page.get_by_role("button", name="Delete b").press("Enter")
    page.keyboard.press("Escape")
    assert len(knowledge_graph.list_documents("reports")) == 2
    page.get_by_role("button", name="Delete b").press("Enter")
    page.get_by_role("button", name="Delete document").press("Enter")
    expect(page.get_by_role("status")).to_have_text("Deleted “b”.")

    page.get_by_role("link", name="Correct a").click()
    expect(page.get_by_label("Text", exact=True)).to_have_value(RECORDS[0]["text"])
    page.get_by_label("Text", exact=True).fill("The pump failed because the belt snapped.")
    run_job("Save correction", "Replaced")
    page.go_back()
    expect(page.locator(".document-link")).to_have_text(["a The pump failed because the belt snapped."])
    assert knowledge_graph.list_documents("reports")[0].metadata == METADATA
    assert [result.eventuality.name for result in knowledge_graph.eventualities("The pump failed", "Reason")] == [
        "the belt snapped"
    ]


def test_unlisted_sources_are_counted_and_a_file_s_document_can_be_corrected(page, knowledge_graph, run_job, tmp_path):
    for index in range(MAX_LISTED_SOURCES + 1):
        (tmp_path / f"{index}.txt").write_text(f"We counted {index} boxes.")
    ingest_paths(knowledge_graph.database, [tmp_path])
    open_view(page, "overview")
    source_count = knowledge_graph.stats().source_count
    expect(page.locator(".card", has_text="Sources")).to_contain_text(f"100 of the {source_count} sources")

    page.get_by_role("link", name="/0.txt").click()
    page.get_by_role("link", name="Correct").click()
    page.get_by_label("Text", exact=True).fill("We counted no boxes.")
    run_job("Save correction", "Added")
    assert read_texts(knowledge_graph, str(tmp_path / "0.txt")) == []
    assert read_texts(knowledge_graph, "corrections") == ["We counted no boxes."]
