"""ZIP files and the formats that are built on them: DOCX, EPUB and XLSX."""

import gzip
import io
import random
import tracemalloc
import zipfile
from contextlib import suppress
from datetime import date

import pytest
from support.documents import build_docx, build_epub, build_pdf, build_xlsx, build_zip, get_paragraphs

from asergraph.core.document import Document
from asergraph.core.errors import InputError
from asergraph.ingest.readers import IncompleteFile, archive, xlsx

PARAGRAPH = "<w:p><w:r><w:t>We left.</w:t></w:r></w:p>"
SHEET = "xl/worksheets/sheet1.xml"
SAMPLES = {
    "a.docx": build_docx(PARAGRAPH),
    "a.epub": build_epub(["<p>We left.</p>"]),
    "a.xlsx": build_xlsx(Reviews=[["text"], ["We left."]]),
    "a.zip": build_zip({"a.txt": "We left."}),
}


def replace_in_member(content, name, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as container:
        members = {member: container.read(member) for member in container.namelist()}
    assert old.encode() in members[name]
    return build_zip(members | {name: members[name].replace(old.encode(), new.encode())})


def test_docx(read_content):
    body = (
        "<w:p><w:r><w:t>The ov</w:t></w:r><w:r><w:t>en</w:t><w:tab/></w:r><w:del><w:r><w:delText>never </w:delText>"
        "</w:r></w:del><w:ins><w:r><w:t>broke.</w:t></w:r></w:ins><w:r><w:rPr><w:vanish/></w:rPr><w:t>We hid.</w:t>"
        '</w:r><w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>2</w:t></w:r>'
        f"<w:r><w:instrText>PAGE</w:instrText></w:r></w:p><w:tbl><w:tr><w:tc>{PARAGRAPH}</w:tc></w:tr></w:tbl>"
    )
    content = build_docx(body, footnotes="<notes><p><r><t>It was old.</t></r></p></notes>", header1=PARAGRAPH)
    assert get_paragraphs(read_content("a.docx", content)) == ["The oven broke.²", "We left.", "It was old."]


def test_epub_is_read_in_spine_order(read_content):
    chapters = ['<p>We<span epub:type="pagebreak"/> left.</p>', "<nav>Contents</nav><p>Zoë stayed.</p>"]
    assert get_paragraphs(read_content("a.epub", build_epub(chapters))) == ["We left.", "Zoë stayed."]
    drm = {"META-INF/encryption.xml": '<encryption><CipherReference URI="book/text/c%200.xhtml"/></encryption>'}
    with pytest.raises(InputError, match="encrypted"):
        read_content("a.epub", build_epub(chapters, drm))


def test_xlsx(read_content, caplog):
    header = ["ID", " Text", "Day"]
    content = build_xlsx(
        Summary=[["total"], [3]],
        May=[["Reviews"], [], header, [1, "We left.", date(2024, 5, 1)], [], header, [2, "#N/A"]],
        June=[["text"], ["It rained."]],
    )
    first, skip, second = read_content("a.xlsx", content)
    assert (first.id, first.text, first.line) == ("1", "We left.", 4)
    assert (first.metadata, second.metadata) == ({"sheet": "May", "Day": "2024-05-01"}, {"sheet": "June"})
    assert (skip.line, second.text) == (7, "It rained.") and "#N/A" in skip.reason and "'Summary'" in caplog.text
    with pytest.raises(InputError, match="no field 'body'.*'ID', 'Text', 'Day'"):
        read_content("a.xlsx", content, text_field="body")


def test_xlsx_formula_without_a_stored_value_is_reported(read_content, caplog):
    read_content("a.xlsx", build_xlsx(May=[["text"], ["We left."]]))
    assert "formulas" not in caplog.text
    read_content("a.xlsx", build_xlsx(May=[["text"], ["We left."], ["=A2"], ["=A2"]]))
    assert "2 formulas have no stored value" in caplog.text


def test_zip_members_are_read_by_their_own_formats(read_content, caplog):
    members = {
        "notes/a.txt": "It rained.",
        "b.jsonl.gz": gzip.compress(b'{"id": 7, "text": "We ran."}\n'),
        "inner.zip": build_zip({"c.docx": SAMPLES["a.docx"]}),
        "d.pdf": build_pdf([[(72, 600, 11, "We sang.")]]),
        "e.xlsx": SAMPLES["a.xlsx"],
        "photo.png": "",
        "__MACOSX/._a.txt": "\0",
    }
    items = read_content("a.zip", build_zip(members))
    assert [(item.id, item.metadata["member"], item.text.strip()) for item in items] == [
        ("notes/a.txt", "notes/a.txt", "It rained."),
        ("7", "b.jsonl.gz", "We ran."),
        ("inner.zip/c.docx", "inner.zip/c.docx", "We left."),
        (None, "d.pdf", "We sang."),
        (None, "e.xlsx", "We left."),
    ]
    assert "1 .png" in caplog.text


def test_unreadable_member_does_not_affect_the_others(read_content):
    members = {"a.txt": b"We ran. " * 30_000 + b"caf\xe9 au lait", "empty.txt": "", "b.txt": "We left."}
    *parts, empty, document, failure = read_content("a.zip", build_zip(members))
    assert parts[-1].last and isinstance(empty, IncompleteFile) and (document.text, document.offset) == ("We left.", 0)
    assert isinstance(failure, IncompleteFile) and failure.reason.startswith("a.txt: not utf-8")


@pytest.mark.parametrize("name", SAMPLES)
def test_empty_truncated_encrypted_and_corrupt_files(read_content, name):
    content = SAMPLES[name]
    assert get_paragraphs(read_content(name, content)) == ["We left."]
    for length in (0, 2, len(content) // 2, len(content) - 1):
        assert list(map(type, read_content(name, content[:length]))) == [IncompleteFile]
    encrypted = bytearray(content)
    for offset in range(len(content)):
        if content.startswith(b"PK\x01\x02", offset):
            encrypted[offset + 8] |= 1
    for unreadable, cause in [
        (bytes(encrypted), "encrypted"),
        (b"\xd0\xcf\x11\xe0", "encrypted"),
        (b"text", "corrupt"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_content(name, unreadable)
    generator = random.Random(0)
    for _ in range(40):
        corrupt = bytearray(content)
        corrupt[generator.randrange(len(content))] ^= 0xFF
        with suppress(InputError):
            items = read_content(name, bytes(corrupt))
            assert get_paragraphs(items) == ["We left."] or not isinstance(items[-1], Document)


@pytest.mark.slow
def test_expansion_limit_bounds_memory(read_content, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNCHECKED_EXPANDED_BYTES", 1 << 20)
    padding = " " * (8 << 20)
    files = [
        ("a.zip", build_zip({"a.txt": padding})),
        ("a.zip", build_zip({"a.txt.gz": gzip.compress(padding.encode())})),
        ("a.zip", build_zip({f"{index}.docx": build_docx(padding[:400_000]) for index in range(4)})),
        ("a.zip", build_zip({"b.zip": build_zip({f"{index}.txt": "a" for index in range(300)})})),
        ("a.docx", build_docx("<w:p/>" * 30_000)),
        ("a.epub", build_epub(["<p>a" * 10_000])),
        ("a.docx", build_docx(padding)),
        ("a.epub", build_epub([padding])),
        ("a.xlsx", replace_in_member(SAMPLES["a.xlsx"], SHEET, "<sheetData>", "<sheetData>" + padding)),
    ]
    for name, content in files:
        tracemalloc.start()
        with pytest.raises(InputError, match="The limit is 100 times"):
            read_content(name, content)
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak_bytes < len(padding), name


def test_nesting_and_structure_limits(read_content, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_UNSTREAMED_ELEMENTS", 2000)
    nested = build_zip({"b.zip": build_zip({"c.zip": SAMPLES["a.zip"]})})
    assert get_paragraphs(nested_items := read_content("a.zip", nested)) == ["We left."]
    assert nested_items[0].id == "b.zip/c.zip/a.txt"
    for name, content, message in [
        ("a.zip", build_zip({"d.zip": nested}), "nested more than 3 deep"),
        ("a.zip", build_zip({"a.txt": "We left."}, zipfile.ZIP_BZIP2), "bzip2 is not supported"),
        ("a.docx", build_docx("<w:p>" * 300 + "</w:p>" * 300), "nested more than 256 deep"),
        ("a.docx", build_docx("&a;", prolog='<!DOCTYPE d [<!ENTITY a "text">]>'), "entity"),
        ("a.xlsx", replace_in_member(SAMPLES["a.xlsx"], SHEET, "</row>", "<c/>" * 3000 + "</row>"), "2,000 XML"),
    ]:
        with pytest.raises(InputError, match=message):
            read_content(name, content)
