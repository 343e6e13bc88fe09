"""Chat records, captions, line-oriented text, UD version 1, and the metadata of records."""

import io
import json
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.documents import build_xlsx, get_paragraphs

from asergraph.core.errors import InputError
from asergraph.ingest.readers import IncompleteFile, find_files


def encode_parquet(table):
    pq.write_table(table, buffer := io.BytesIO())
    return buffer.getvalue()


def format_cues(texts):
    return "".join(f"{n}\n00:00:{n:02}.000 --> 00:00:{n + 1:02}.000\n{text}\n\n" for n, text in enumerate(texts, 1))


@pytest.mark.parametrize(("outer", "inner"), [("messages", "content"), ("conversations", "value")])
def test_chat_turns_are_paragraphs(read_content, outer, inner):
    record = {outer: [{"role": "user", inner: text} for text in ("We left.", None, "But why?")]}
    files = {
        "a.jsonl": json.dumps(record),
        "a.json": json.dumps(record, indent=1),
        "b.json": json.dumps([record]),
        "a.parquet": encode_parquet(pa.Table.from_pylist([record])),
    }
    for name, content in files.items():
        for options in ({}, {"text_field": f"{outer}.{inner}"}):
            assert [item.text for item in read_content(name, content, **options)] == ["We left.\n\nBut why?"]


def test_chat_turn_of_typed_blocks(read_content):
    record = {"messages": [{"content": [{"type": "image"}, {"type": "text", "text": "We left."}]}]}
    assert read_content("a.jsonl", json.dumps(record))[0].text == "We left."


def test_webvtt(read_content):
    cues = format_cues(
        ["<v Host>We left <00:00:01.500>because", "<v.loud Host>it rained.</v>", "<v Guest>But I stayed."]
    )
    content = f"WEBVTT\nKind: captions\n\nSTYLE\n::cue (b) x\n\n{cues}NOTE We hid\nthis.\n\nlast-cue\n"
    content += "00:04.000 --> 00:05.000 align:start\nI slept.\n"
    for name in ("a.vtt", "no-suffix"):
        assert get_paragraphs(read_content(name, content)) == ["We left because it rained.", "But I stayed. I slept."]


@pytest.mark.parametrize(
    "texts",
    [
        [" \nwe left", "we left\n ", "we left\nwhen it", "when it\n ", "when it\nrained", "rained"],
        ["we", "we left", "we left when", "we left when\nit rained"],
    ],
)
def test_rolling_captions_are_read_once(read_content, texts):
    assert get_paragraphs(read_content("a.srt", format_cues(texts))) == ["we left when it rained"]
    assert get_paragraphs(read_content("a.vtt", "WEBVTT\n\n" + format_cues(texts))) == ["we left when it rained"]


def test_wikiextractor(read_content, tmp_path):
    article = (
        '<doc id="{0}" url="?curid={0}" title="A &amp; B">\nA &amp; B\n\nIt <a href="x">grew</a>.\nIt fell.\n</doc>\n'
    )
    first, second, truncated = read_content("wiki_07", "".join(map(article.format, "123"))[:-9])
    assert (first.id, second.id, second.text) == ("1", "2", "It grew.\n\nIt fell.")
    assert first.metadata == {"url": "?curid=1", "title": "A & B"} and isinstance(truncated, IncompleteFile)
    assert find_files([tmp_path]) == [tmp_path / "wiki_07"]


def test_one_document_a_line(read_content, caplog):
    content = "We left.\nBut it rained.\nSo we ran.\n"
    assert [item.text for item in read_content("a.txt", content, format="lines")] == content.splitlines()
    read_content("a.txt", "We left.\nIt rained, so\nwe ran.\n")
    assert not caplog.text
    assert len(read_content("a.txt", content)) == 1 and "--format lines" in caplog.text


def test_ud_version_1(read_content):
    words = [
        "Ice NOUN 4 nsubjpass",
        "was AUX 4 auxpass",
        "not PART 4 neg",
        "sold VERB 0 root",
        "in ADP 6 case",
        "May PROPN 4 nmod",
        "but CONJ 4 cc",
        "lost VERB 4 conj",
        "no DET 10 neg",
        "value NOUN 8 dobj",
    ]
    rows = ("{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_\n".format(n, *word.split()) for n, word in enumerate(words, 1))
    [sentence] = read_content("a.conllu", "".join(rows))[0].sentences
    assert sentence.labels == "nsubj:pass aux:pass advmod root case obl cc conj det obj".split()
    assert (sentence.upos[6], sentence.heads[6]) == ("CCONJ", 7)


RECORD = {"ID": "7", "Text": "We left.", "team": "web", "day": "2024-05-01"}
TABLES = {
    "a.jsonl": json.dumps(RECORD | {"tags": ["x"], "note": "x" * 300}),
    "a.csv": ",".join(RECORD) + "\n" + ",".join(RECORD.values()) + "\n",
    "a.xlsx": build_xlsx(Sheet=[list(RECORD), list(RECORD.values())]),
    "a.parquet": encode_parquet(pa.Table.from_pylist([RECORD | {"day": date(2024, 5, 1), "tags": ["x"], "b": b"x"}])),
}


@pytest.mark.parametrize("name", TABLES)
def test_other_scalar_fields_are_metadata(read_content, name):
    for fields, expected in [(None, {"team": "web", "day": "2024-05-01"}), (("Team",), {"Team": "web"}), ((), None)]:
        [document] = read_content(name, TABLES[name], metadata_fields=fields)
        assert (document.id, document.metadata) == ("7", expected)
    with pytest.raises(InputError, match="(?s)no field 'owner'.*--metadata-fields"):
        read_content(name, TABLES[name], metadata_fields=("owner",))


def test_parquet_nanosecond_timestamps_are_metadata(read_content):
    table = pa.table({"text": ["We left."], "time": pa.array([1], pa.timestamp("ns"))})
    assert read_content("a.parquet", encode_parquet(table))[0].metadata["time"].startswith("1970-01-01")


def test_conllu_comments_are_metadata(read_content):
    content = (
        "# newdoc id = 7\n# meta::genre = news\n# sent_id = 1\n# text = Go\n1\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\t_\n"
    )
    assert read_content("a.conllu", content)[0].metadata == {"genre": "news"}
