import bz2
import gzip
import json
import lzma
import tracemalloc
from compression import zstd

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.documents import get_paragraphs

from asergraph.core import streams
from asergraph.core.document import Document, Skip
from asergraph.core.errors import InputError
from asergraph.ingest.readers import find_files, read_documents
from asergraph.ingest.readers.chunking import MAX_PART_CHARACTERS, get_input_line

RECORDS = [{"id": 1, "text": "The kettle boiled, so I made tea."}, {"id": 2, "text": "Zoë “waved”."}]
EXPECTED = [(str(record["id"]), record["text"]) for record in RECORDS]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
TABLE = "id\ttext\n" + "".join(f"{id}\t{text}\n" for id, text in EXPECTED)


def get_ids_and_texts(items):
    return [(item.id, item.text) for item in items if isinstance(item, Document)]


@pytest.mark.parametrize("convert_text", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINES),
        ("a.JSONL", "\n" + LINES.replace('"text"', '"Text"') + "\n"),
        ("a.json", LINES),
        ("no-suffix", LINES),
        ("a.json", json.dumps(RECORDS)),
        ("a.jsonl", json.dumps(RECORDS, indent=2)),
        ("a.json", json.dumps({"tags": ["x"], "count": 2, "reviews": RECORDS}, indent=2)),
        ("a.json", json.dumps({id: {"text": text} for id, text in EXPECTED})),
        ("a.tsv", TABLE),
        ("a.csv", TABLE.replace("\t", ";")),
    ],
)
def test_records(read_content, name, content, convert_text):
    items = read_content(name, convert_text(content))
    assert (get_ids_and_texts(items), len(items)) == (EXPECTED, 2)


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("zst", zstd)])
def test_compression(read_content, suffix, module):
    archive = module.compress(LINES.encode())
    assert get_ids_and_texts(read_content(f"a.jsonl.{suffix}", archive + archive)) == EXPECTED * 2
    with pytest.raises(InputError, match="the file is corrupt"):
        read_content(f"a.jsonl.{suffix}", LINES)


def test_parquet(read_content, tmp_path):
    rows = [{"ID": record["id"], "post": {"body": record["text"]}} for record in [*RECORDS, {"id": 3, "text": None}]]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "source", row_group_size=2)
    content = (tmp_path / "source").read_bytes()
    for items in (
        read_content("a.parquet", content, text_field="post.body"),
        read_content("a.parquet.gz", gzip.compress(content), text_field="post.body"),
    ):
        assert (get_ids_and_texts(items), items[2].line) == (EXPECTED, 3)
    with pytest.raises(InputError, match="Fields found: 'ID', 'post'"):
        read_content("a.parquet", content)
    with pytest.raises(InputError, match="not a Parquet file"):
        read_content("a.parquet", LINES)


def test_malformed_records_are_skipped_with_line_numbers(read_content, monkeypatch):
    monkeypatch.setattr(streams, "MAX_RECORD_CHARACTERS", 5000)
    malformed_lines = [
        b"{broken",
        b'{"id": 9}',
        b'{"text": 4}',
        b"7",
        b'{"text": "caf\xe9"}',
        b"[" * 4000,
        b"x" * 99_000,
    ]
    items = read_content("a.jsonl", b"\n".join([*malformed_lines, LINES.encode()]))
    assert get_ids_and_texts(items) == EXPECTED
    assert [item.line for item in items if isinstance(item, Skip)] == [1, 2, 3, 4, 5, 6, 7]
    assert "--encoding" in items[4].reason


def test_leading_record_without_text_is_reported_in_wrapped_array(read_content):
    skip, document = read_content("a.json", '{"reviews": [\n{"id": 1},\n{"id": 2, "text": "It rained."}]}')
    assert (skip.line, skip.reason, document.id) == (2, "the field 'text' is missing", "2")


def test_unpaired_surrogate_is_replaced(read_content):
    assert get_ids_and_texts(read_content("a.jsonl", r'{"text": "We won \ud83d"}')) == [(None, "We won \ufffd")]


def test_json_accepts_nan_control_characters_and_trailing_commas(read_content):
    items = read_content("a.json", '[\n{"text": "One\ttab", "score": NaN},\n{"text": "Low \\udc00"},\n]')
    assert [(item.line, item.text) for item in items] == [(2, "One\ttab"), (3, "Low \ufffd")]


def test_json_syntax_error_reports_line(read_content):
    with pytest.raises(InputError, match=r"a.json:3: not valid JSON"):
        read_content("a.json", '[\n{"text": "Fine."},\n{"text": oops}\n]')


@pytest.mark.parametrize(("name", "content"), [("a.jsonl", LINES), ("a.json", json.dumps(RECORDS)), ("a.tsv", TABLE)])
def test_fields_are_selected_or_listed_in_error(read_content, name, content):
    content = content.replace("text", "body")
    assert get_ids_and_texts(read_content(name, content, text_field="body", id_field="body"))[1] == (
        "Zoë “waved”.",
        "Zoë “waved”.",
    )
    for options in ({}, {"text_field": "body", "id_field": "key"}):
        with pytest.raises(InputError, match="Fields found: 'id', 'body'.\n.*--text-field"):
            read_content(name, content, **options)


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(read_content, name, encoding):
    content = "Zoë “waved”.".encode(encoding)
    with pytest.raises(InputError, match="--encoding"):
        read_content(name, content)
    assert get_paragraphs(read_content(name, content, encoding=encoding)) == ["Zoë “waved”."]


@pytest.mark.parametrize("unit", ["A gull cried.\nWe woke up.\n\n", "The gull cried loudly. ", "word ", "x"])
def test_long_text_is_split_losslessly_at_preferred_boundary(read_content, unit):
    text = unit * (5 * MAX_PART_CHARACTERS // 2 // len(unit))
    parts = read_content("a.txt", text)
    assert "".join(part.text for part in parts) == text
    assert [part.last for part in parts] == [False, False, True]
    for part in parts:
        assert part.text.startswith(unit) and part.offset % len(unit) == 0
        assert get_input_line(part, len(unit)) == 1 + text.count("\n", 0, part.offset + len(unit))


@pytest.mark.parametrize(
    ("name", "prefix", "unit", "suffix"),
    [
        ("a.txt", "", "no end in sight " * 60, ""),
        ("a.json", '{"rows": [', json.dumps({"text": "A gull cried. " * 70}) + ",", '{"text": ""}]}'),
    ],
    ids=["txt", "json"],
)
def test_memory_does_not_grow_with_a_file_of_one_line(tmp_path, name, prefix, unit, suffix):
    (tmp_path / name).write_text(prefix + unit * 4000 + suffix)
    tracemalloc.start()
    character_count = sum(len(part.text) for part in read_documents(tmp_path / name))
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert character_count > 3_800_000 > 2 * peak_bytes


def test_gutenberg_boilerplate_is_masked_with_offsets_preserved(read_content):
    story = "The miller slept.\n\n" * 9000
    book = (
        "The Project Gutenberg eBook of Mills\n\nYou may copy it.\n\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK MILLS ***\n\nProduced by some\nvolunteers\n\n"
        f"{story}End of Project Gutenberg's Mills\n\n*** END OF THE PROJECT GUTENBERG EBOOK MILLS ***\n\n"
        "***** This file should be named 7.txt *****\n\nSTART: FULL LICENSE\n\n"
    ) + "You agree to these terms.\n\n" * 5000
    for parts in (read_content("two.txt", book * 2), read_content("two.jsonl", json.dumps({"text": book * 2}))):
        text = "".join(part.text for part in parts)
        assert text.split() == story.split() * 2
        assert text.index("The miller") == book.index("The miller")


def test_a_text_about_gutenberg_is_kept(read_content):
    text = "Project Gutenberg began in 1971.\nGutenberg printed books."
    assert get_ids_and_texts(read_content("a.txt", text)) == [(None, text)]


def test_markdown(read_content):
    code = "print('it rained')\n\n" * 6000
    parts = read_content(
        "a.md",
        "---\ntitle: We hid this\n---\n# Notes\nThe **oven** broke, so\n"
        "we [ate out](http://a.b/c).[^1] ![We sat](a.png)\n\n"
        f"- Ida sang\n- Max ~~left~~ <b>stayed</b>\n\n```\n{code}```\n> Fish &amp; `chips` came.\n",
    )
    assert get_paragraphs(parts) == [
        "Notes",
        "The oven broke, so we ate out.",
        "Ida sang",
        "Max stayed",
        "Fish & chips came.",
    ]
    assert get_input_line(parts[0], parts[0].text.index("Fish")) == 12_013


def test_html(read_content):
    [page] = read_content(
        "a.html",
        "<html><head><title>We sell</title><script>if (a<b) x('<p>We hid')</script><body><nav><p>We link</nav>\n"
        "<h1>Caf&eacute;</h1><p>The <em>ov</em>en broke,\n\n so we left.<sup>[1]</sup>\n<p>Ida sang.<br><br>Max hummed."
        "<div hidden><div>We</div> hid</div><pre><code>x = 1</code></pre><ul><li>One<li>Two</ul>",
    )
    assert get_paragraphs([page]) == ["Café", "The oven broke, so we left.", "Ida sang.", "Max hummed.", "One", "Two"]
    assert get_input_line(page, page.text.index("Ida")) == 5


def test_subtitles(read_content):
    cues = [
        (1, "<i>The oven broke,</i>"),
        (2, "so we had to...\n[door slams]"),
        (3, "...eat out."),
        (4, "{\\an8}Then we left in\n1999"),
        (30, "Nobody came."),
        (31, "- Who knocks?\n- IDA: I do."),
    ]
    content = "".join(f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{text}\n\n" for n, text in cues)
    expected = ["The oven broke, so we had to eat out. Then we left in 1999", "Nobody came.", "Who knocks?", "I do."]
    assert get_paragraphs(read_content("a.srt", content)) == expected
    with pytest.raises(InputError, match="no subtitle times"):
        read_content("a.srt", "Just some text.")


def test_conllu_documents_include_parses(read_content):
    content = "1\tOwls\towl\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n2\thoot\thoot\tVERB\tVBP\t_\t0\troot\t_\t_\n"
    for name in ("a.conllu", "no-suffix"):
        assert read_content(name, content)[0].sentences[0].lemmas == ["owl", "hoot"]


def test_an_unknown_suffix_needs_a_format(read_content):
    with pytest.raises(InputError, match="--format"):
        read_content("a.rtf", r"{\rtf1}")
    assert get_ids_and_texts(read_content("a.log", "It failed.", format="txt")) == [(None, "It failed.")]


def test_directory_traversal(tmp_path):
    for name in ("b.txt", "a/c.md.gz", "a/photo.png", ".git/d.txt", "._b.txt", "data/ledger/e.parquet", "empty/f.png"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a/loop").symlink_to(tmp_path)
    files = find_files([tmp_path, "-", tmp_path / "b.txt"], excluded_directory=tmp_path / "data")
    assert files == [tmp_path / "b.txt", tmp_path / "a/c.md.gz", None]
    for name, error_message in [("empty", "no input file"), ("typo", "no such file")]:
        with pytest.raises(InputError, match=error_message):
            find_files([tmp_path / name])
