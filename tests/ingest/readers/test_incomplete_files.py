"""An empty or truncated file ends with an IncompleteFile, which tells the ledger to keep the file's last version."""

import bz2
import gzip
import io
import json
import lzma
from compression import zstd

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from asergraph.core.document import Document
from asergraph.core.errors import InputError
from asergraph.ingest.readers import IncompleteFile, read_documents, stream_documents

RECORDS = [{"id": "1", "text": "Zoë left, so we ate."}, {"id": "2", "text": 'She said "ça va",\nthen left.'}]
EXTRA_FIELDS = {"score": -1.5e-7, "flags": [True, False, None], "emoji": "😀"}
JSON_LINES = "".join(json.dumps(record | EXTRA_FIELDS, ensure_ascii=False) + "\n" for record in RECORDS).encode()
CONLLU_SENTENCE = b"1\tOwls\towl\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n2\thoot\thoot\tVERB\tVBP\t_\t0\troot\t_\t_\n\n"


def encode_parquet(table):
    pq.write_table(table, buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.fixture
def read_content(tmp_path):
    def read_content(name, content, reader=read_documents):
        (tmp_path / name).write_bytes(content)
        return list(reader(tmp_path / name))

    return read_content


@pytest.mark.parametrize("suffix", "txt md html srt json jsonl csv tsv parquet conllu txt.gz txt.xz csv.zst".split())
def test_file_of_zero_bytes(read_content, suffix):
    assert list(map(type, read_content(f"a.{suffix}", b""))) == [IncompleteFile]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"\xef\xbb\xbf \r\n\n"),
        ("a.txt.gz", gzip.compress(b"", mtime=0)),
        ("a.json", b"[]"),
        ("a.jsonl", b"[]\n"),
        ("a.json", b"{}"),
        ("a.json", b'{"reviews": []}'),
        ("a.csv", b"id,text\n"),
        ("a.csv", b"\n\n"),
        ("a.html", b"<html><body></body></html>"),
        ("a.conllu", b"# newdoc\n"),
        ("a.parquet", encode_parquet(pa.table({"text": pa.array([], pa.string())}))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_file_without_text(read_content, name, content):
    [item] = read_content(name, content)
    assert isinstance(item, IncompleteFile) and "empty" in item.reason


def test_blank_records_are_documents_beside_others(read_content):
    items = read_content("a.jsonl", b'{"text": ""}\n{"text": " "}\n{"text": "We left."}\n{"text": ""}')
    assert [item.text for item in items] == ["", " ", "We left.", ""]
    assert [item.id for item in read_content("a.jsonl", b'{"id": 4, "text": ""}')] == ["4"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps([record | EXTRA_FIELDS for record in RECORDS], indent=1).encode()),
        ("a.json", json.dumps(EXTRA_FIELDS | {"reviews": RECORDS}, ensure_ascii=False).encode()),
        ("a.parquet", encode_parquet(pa.Table.from_pylist(RECORDS))),
        ("a.jsonl.gz", gzip.compress(JSON_LINES, mtime=0)),
        ("a.jsonl.bz2", bz2.compress(JSON_LINES)),
        ("a.jsonl.xz", lzma.compress(JSON_LINES)),
        ("a.txt.zst", zstd.compress(JSON_LINES)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_container_truncated_at_any_byte(read_content, name, content):
    assert {type(item) for item in read_content(name, content)} == {Document}
    for length in range(2, len(content)):
        assert isinstance(read_content(name, content[:length])[-1], IncompleteFile), content[:length]
    with pytest.raises(InputError, match="truncated"):
        read_content(name, content[:-5], stream_documents)


def test_json_lines_truncated_inside_any_line(read_content):
    first_line_length = JSON_LINES.index(b"\n")
    for length in {*range(1, len(JSON_LINES) - 1)} - {first_line_length, first_line_length + 1}:
        *documents, last_item = read_content("a.jsonl", JSON_LINES[:length])
        assert isinstance(last_item, IncompleteFile), JSON_LINES[:length]
        assert [document.id for document in documents] == ["1"] * (length > first_line_length)


@pytest.mark.parametrize(
    ("name", "content", "expected_line"),
    [
        ("a.csv", b'id,text\n1,We ate.\n2,"We left, so', 3),
        ("a.csv", b'id,text\n1,"We ate, then left."\n2,"One line,\nthen another\n', 3),
        ("a.tsv", b"id\ttext\tstars\n1\tWe ate.\t5\n2\tWe le", 3),
        ("a.conllu", CONLLU_SENTENCE + CONLLU_SENTENCE[:-12], 4),
        ("a.conllu", CONLLU_SENTENCE + CONLLU_SENTENCE.splitlines(keepends=True)[0], 4),
        ("a.html", b"<p>We ate.</p>\n<p class=", 2),
    ],
)
def test_truncated_last_record(read_content, name, content, expected_line):
    document, last_item = read_content(name, content)
    assert isinstance(document, Document) and document.last
    assert isinstance(last_item, IncompleteFile) and last_item.line == expected_line


def test_text_truncated_inside_character(read_content):
    assert list(map(type, read_content("a.txt", "We met Zoë".encode()[:-1]))) == [IncompleteFile]


@pytest.mark.parametrize(
    ("name", "content", "expected_count"),
    [
        ("a.jsonl", JSON_LINES.rstrip(), 2),
        ("a.jsonl", JSON_LINES + b"{malformed\n", 3),
        ("a.csv", b"id,text,note\n1,We ate.\n2,We left.", 2),
        ("a.tsv", b'id\ttext\n1\t"Come in\n2\tWe left.', 2),
        ("a.conllu", CONLLU_SENTENCE.rstrip(), 1),
    ],
)
def test_complete_file_is_not_reported(read_content, name, content, expected_count):
    items = read_content(name, content)
    assert len(items) == expected_count
    assert not any(isinstance(item, IncompleteFile) for item in items)
