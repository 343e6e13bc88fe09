import csv
import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from hashlib import sha1

import pytest
from support.cli import run_cli
from support.ledgers import take_snapshot

from asergraph.core.errors import InputError
from asergraph.core.eventuality import compute_eventuality_id
from asergraph.core.relation import RelationType
from asergraph.cypher import lookup, retrieval
from asergraph.cypher.database import Neo4jDatabase
from asergraph.cypher.local_server.server import LocalServer
from asergraph.cypher.provenance import resolve_alias
from asergraph.ingest.exchange import importer
from asergraph.ingest.exchange.aser import reader
from asergraph.ingest.exchange.aser.schema import WEIGHT_COLUMNS
from asergraph.ingest.exchange.exporter import export_graph
from asergraph.ingest.exchange.importer import find_graph, import_graph
from asergraph.ingest.exchange.manifest import is_exported_file
from asergraph.ingest.ledger import Ledger
from asergraph.ingest.pipeline import ingest_documents
from asergraph.ingest.readers import split_document
from asergraph.ingest.sync import modify_ledger

STORY = (
    "I missed my train because the road was closed. My sister found a few coins, so she did not walk. "
    "The keys were found by her before we left. An expired certificate caused the outage. Stress may cause ulcers."
)
SPECIAL_TEXTS = ['say "no", twice', "tab\there", "two\nlines", "bare\rreturn", "=1+1", "'=quoted", "-2 be cold", "café"]
RELATIONS_HEADER = ("head", "type", "tail", "weight")


def write_tsv(path, rows):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter="\t").writerows(rows)


def read_tsv(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def write_aser_database(path, version, nodes, edges):
    """`nodes` are (id, words, tags, dependencies, frequency), and `edges` are (head, tail, weights by type)."""
    columns = {
        1: "verbs, skeleton_words_clean, skeleton_words, words, pattern, frequency REAL",
        2: "frequency REAL, pattern, verbs, skeleton_words, words, info BLOB",
    }
    endpoints = "hid, tid" if version == 2 else "event1_id, event2_id"
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(f"CREATE TABLE Eventualities (_id PRIMARY KEY, {columns[version]})")
        connection.execute(
            f"CREATE TABLE Relations (_id PRIMARY KEY, {endpoints}, {' REAL, '.join(WEIGHT_COLUMNS)} REAL)"
        )
        for id, words, tags, dependencies, frequency in nodes:
            verbs = " ".join(word for word, tag in zip(words.split(), tags.split(), strict=True) if tag[0] == "V")
            info = json.dumps({"pos_tags": tags.split(), "_dependencies": dependencies}).encode()
            row = {1: [verbs, "", words, words, "s-v", frequency], 2: [frequency, "s-v", verbs, words, words, info]}
            connection.execute("INSERT INTO Eventualities VALUES (?, ?, ?, ?, ?, ?, ?)", [id, *row[version]])
        for index, (head, tail, weights) in enumerate(edges):
            row = [index, head, tail, *(weights.get(column, 0.0) for column in WEIGHT_COLUMNS)]
            connection.execute(f"INSERT INTO Relations VALUES ({', '.join('?' * 18)})", row)


def export_files(database, directory, format="tsv"):
    with Ledger.open(database.settings.data) as ledger:
        return {path.name: path.read_bytes() for path in export_graph(ledger, directory, format)}


def remove_all_sources(database):
    with modify_ledger(database) as ledger:
        for source in ledger.sources.list_sources():
            ledger.sources.remove_source(source.name)


def get_tail_weights(database, head, relation_type=RelationType.RESULT):
    results = retrieval.retrieve_eventualities(database, compute_eventuality_id(head), [relation_type])
    return {result.eventuality.text: result.weight for result in results}


def ingest_story(database):
    ingest_documents(database, "story", split_document("1", STORY))


@pytest.mark.parametrize("format", ["tsv", "parquet"])
def test_special_characters_and_aliases_round_trip(graph, tmp_path, format):
    for name, texts in [("one", SPECIAL_TEXTS), ("two", SPECIAL_TEXTS[::-1])]:  # the same ids for different texts
        write_tsv(tmp_path / name / "eventualities.tsv", [("id", "text"), *enumerate(texts)])
        edges = [(index, "Result", 0, 0.25) for index in range(len(texts))]
        write_tsv(tmp_path / name / "relations.tsv", [RELATIONS_HEADER, *edges])
        import_graph(graph, find_graph(tmp_path / name))
    expected = export_files(graph, tmp_path / "before")
    export_files(graph, tmp_path / "transfer", format)
    remove_all_sources(graph)
    assert import_graph(graph, find_graph(tmp_path / "transfer")).skip_count == 0
    assert export_files(graph, tmp_path / "after") == expected
    assert set(expected) == {"eventualities.tsv", "relations.tsv", "aliases.tsv"}
    assert get_tail_weights(graph, "tab\there") == {SPECIAL_TEXTS[0]: 0.25, "café": 0.25}
    texts = {row["text"] for row in read_tsv(tmp_path / "after/eventualities.tsv")}
    assert {*SPECIAL_TEXTS[:4], "'=1+1", "'-2 be cold"} < texts


def test_origins_hedging_and_noun_phrases_round_trip_in_every_format(graph, tmp_path):
    ingest_story(graph)
    expected = export_files(graph, tmp_path / "before")
    nodes = {row["text"]: row for row in read_tsv(tmp_path / "before/eventualities.tsv")}
    assert nodes["i miss my train"]["structure"].startswith("PRON/1/nsubj")
    assert nodes["expired certificate"]["pattern"] == "n"
    hedged_weights = {
        row["head"]: row["hedged_weight"]
        for row in read_tsv(tmp_path / "before/relations.tsv")
        if row["origin"] == "construction"
    }
    assert hedged_weights == {nodes["expired certificate"]["id"]: "0", nodes["stress"]["id"]: "1"}
    formats = ["tsv", "parquet", "aser", "aser1"]
    for format in formats:
        export_files(graph, tmp_path / format, format)
    for format in formats:
        remove_all_sources(graph)
        assert import_graph(graph, find_graph(tmp_path / format)).skip_count == 0
        actual = export_files(graph, tmp_path / "after")
        assert {name: actual[name] for name in expected} == expected, format


def test_user_table_is_normalized_and_invalid_rows_are_reported(cli, graph, tmp_path):
    (tmp_path / "eventualities.csv").write_text(
        "My graph\nID;Text\na;I am thirsty.\nb;i make tea\nc;i was thirsty\nd;the tea be hot\ne;\n"
    )
    (tmp_path / "relations.csv").write_text(
        "Head;Type;Tail;Weight;Hedged weight\na;result;b;0,25\nc;Result;b;1\nb;co-occurrence;d;2\n"
        "a;Causes;b;1\na;Result;z;1\na;Result;b;-1\na;Result;b;1;2\na;Reason;b;0\n"
    )
    result = cli("import", tmp_path / "relations.csv")
    assert result.returncode == 3
    for message in ("eventualities.csv:7", *(f"relations.csv:{line}" for line in range(5, 9)), "skipped 5"):
        assert message in result.stderr
    assert get_tail_weights(graph, "i be thirsty") == {"i make tea": 1.25}
    assert get_tail_weights(graph, "i make tea", RelationType.CO_OCCURRENCE) == {"tea be hot": 2}
    assert lookup.find_node(graph, "i be thirsty").frequency == 2


def test_english_clause_with_causal_verb_is_one_node(tmp_path):
    write_tsv(tmp_path / "eventualities.tsv", [("id", "text"), (1, "The storm caused delays.")])
    write_tsv(tmp_path / "relations.tsv", [RELATIONS_HEADER])
    [batch] = find_graph(tmp_path).reader.read_nodes(1)
    assert batch.rows["text"].to_pylist() == ["storm cause delay"]


@pytest.mark.parametrize("version", [1, 2])
def test_aser_database_is_imported(graph, tmp_path, monkeypatch, version):
    monkeypatch.setattr(reader, "MAX_BATCH_ROWS", 2)
    nodes = [
        ("ring", "the bell ring", "DT NN VBZ", [[1, "det", 0], [2, "nsubj", 1]], 1),
        ("rang", "a bell ring", "DT NN VBD", [], 1),
        ("stir", "you cat do not stir", "PRP$ NN VBZ RB VB", [], 5),
        ("rare", "we yawn", "PRP VBP", [[1, "nsubj", 0]], 1),
        ("void", "", "", [], 1),
    ]
    edges = [
        ("ring", "stir", {"Result": 0.25, "Co_Occurrence": 3}),
        ("rang", "stir", {"Result": 1, "Reason": "many"}),
        ("ring", "rare", {"Result": 2, "Contrast": None}),
        ("ring", "lost", {"Result": 1}),
    ]
    write_aser_database(tmp_path / "KG.db", version, nodes, edges)
    skips = []
    import_graph(graph, find_graph(tmp_path / "KG.db"), workers=version, on_skip=skips.append)
    assert [skip.line for skip in skips] == [5, 2, 4]
    assert get_tail_weights(graph, "bell ring") == {"your cat not stir": 1.25, "we yawn": 2}
    assert resolve_alias(graph, "rang") == [compute_eventuality_id("bell ring")]
    node = lookup.find_node(graph, "your cat not stir")
    assert (node.name, node.negated, node.frequency) == ("your cat does not stir", True, 5)

    import_graph(graph, find_graph(tmp_path / "KG.db"), min_frequency=2)
    assert get_tail_weights(graph, "bell ring") == {"your cat not stir": 1.25}
    assert lookup.find_node(graph, "we yawn") is None


@pytest.mark.parametrize(
    ("other_words", "expected"),
    [
        ("we sang songs", [("we sing song", "we sang songs"), ("he find club", "he found clubs")]),
        ("we sing song", [("we sing song", "we sang songs"), ("he found club", "he founded clubs")]),
    ],
    ids=["2.1", "2.0"],
)
@pytest.mark.parametrize("dependencies", [[[1, "nsubj", 0], [1, "dobj", 2]], []], ids=["tree", "no tree"])
def test_other_rows_disambiguate_surface_form_from_lemma(tmp_path, other_words, expected, dependencies):
    rows = [other_words, "he found clubs" if other_words.endswith("s") else "he found club"]
    write_aser_database(tmp_path / "KG.db", 2, [(words, words, "PRP VBD NNS", dependencies, 1) for words in rows], [])
    [batch] = find_graph(tmp_path / "KG.db").reader.read_nodes(1)
    assert batch.rows["text"].to_pylist() == [text for text, _ in expected]
    if dependencies:
        assert batch.rows["name"].to_pylist() == [name for _, name in expected]


def test_aser_database_is_imported_again_when_rules_change(graph, tmp_path, monkeypatch):
    def import_and_list_datasets():
        import_graph(graph, find_graph(tmp_path / "KG.db"))
        with Ledger.open(graph.settings.data) as ledger:
            return ledger.sources.get_content_keys("import")

    write_aser_database(tmp_path / "KG.db", 2, [("a", "we yawn", "PRP VBP", [[1, "nsubj", 0]], 1)], [])
    content_keys = import_and_list_datasets()
    assert import_and_list_datasets() == content_keys
    monkeypatch.setattr(importer, "RULES_VERSION", "next")
    assert import_and_list_datasets() != content_keys


@pytest.mark.parametrize("format", ["aser", "aser1"])
def test_aser_export_follows_aser_format_and_reflects_later_edits(graph, tmp_path, format):
    def compute_sha1(text):
        return sha1(text.encode()).hexdigest()

    ingest_story(graph)
    export_files(graph, tmp_path / "out", format)
    with closing(sqlite3.connect(tmp_path / "out/KG.db")) as connection, connection:
        nodes, relations = (
            list(connection.execute(f"SELECT * FROM {name}")) for name in ("Eventualities", "Relations")
        )
        connection.execute("UPDATE Relations SET Reason = 3 * Reason")
    assert nodes and relations
    assert all(len(row) == 18 and row[0] == compute_sha1(f"{row[1]}${row[2]}") for row in relations)
    for row in nodes:
        if format == "aser1":
            assert row[0] == compute_sha1(row[4])
            continue
        info = json.loads(row[6])
        tagged = [[index, *pair] for index, pair in enumerate(zip(info["words"], info["pos_tags"], strict=True))]
        edges = [[tagged[head], label, tagged[word]] for head, label, word in info["_dependencies"]]
        assert row[0] == compute_sha1(json.dumps([edges, info["words"], info["pos_tags"]]))
        assert not {"obj", "obl", "nsubj:pass"} & {label for _, label, _ in edges}
    remove_all_sources(graph)
    import_graph(graph, find_graph(tmp_path / "out"))
    assert get_tail_weights(graph, "i miss my train", RelationType.REASON) == {"road be closed": 3}


def test_export_replaces_only_its_own_files(graph, tmp_path):
    ingest_story(graph)
    for format in ("tsv", "parquet", "aser", "neo4j"):
        files = export_files(graph, tmp_path / "out", format)
        assert export_files(graph, tmp_path / "out", format).keys() == files.keys()
        for name, content in files.items():
            (tmp_path / f"out/{name}.gz").write_bytes(gzip.compress(content))
            assert is_exported_file(tmp_path / "out" / name) and is_exported_file(tmp_path / f"out/{name}.gz")
            user_file = tmp_path / f"with {name}" / name
            write_tsv(user_file, [("id", "text"), (1, "mine")])
            assert not is_exported_file(user_file)
            with pytest.raises(InputError, match=f"{name} is not an earlier export"):
                export_files(graph, user_file.parent, format)
            assert list(user_file.parent.iterdir()) == [user_file]
            assert read_tsv(user_file) == [{"id": "1", "text": "mine"}]


def test_unreadable_or_incomplete_table_keeps_previous_import(cli, graph, tmp_path):
    tables = {
        "eventualities.tsv": "id\ttext\tfrequency\n1\tice melt\t3\n2\tfloor be wet\t3\n",
        "relations.tsv": "head\ttype\ttail\tweight\n1\tResult\t2\t2\n",
        "aliases.tsv": "alias\tid\nthaw\t" + compute_eventuality_id("ice melt") + "\n",
        "entailments.tsv": "premise\thypothesis\tscore\nX devour Y\tX eat Y\t2\n",
    }
    directory = tmp_path / "graph"
    directory.mkdir()
    for name, content in tables.items():
        (directory / name).write_text(content)
    import_graph(graph, find_graph(directory))
    expected = export_files(graph, tmp_path / "out")
    assert expected.keys() == tables.keys()
    for name, content in tables.items():
        for incomplete_content in ("", content.partition("\n")[0] + "\n", content[: content.rindex("\t")]):
            (directory / name).write_text(incomplete_content)
            report = import_graph(graph, find_graph(directory))
            assert (report.is_unchanged, report.skip_count) == (True, 1), incomplete_content
        (directory / name).write_text(content)
    write_tsv(directory / "relations.tsv", [RELATIONS_HEADER])
    result = cli("import", directory)
    assert result.returncode == 3 and "Kept the previous import" in result.stderr
    write_tsv(directory / "relations.tsv", [("from", "type", "to", "weight"), (1, "Result", 1, 9)])
    with pytest.raises(InputError, match="no field 'head' or 'tail'"):
        import_graph(graph, find_graph(directory))
    assert export_files(graph, tmp_path / "out") == expected
    assert get_tail_weights(graph, "ice melt") == {"floor be wet": 2}


@pytest.mark.slow
@pytest.mark.parametrize("command", [["import", "KG.db"], ["import", "."], ["import", "notes.txt"], ["export", "out"]])
def test_mistyped_path_creates_nothing(tmp_path, command):
    (tmp_path / "notes.txt").touch()
    result = run_cli(*command, cwd=tmp_path)
    assert (result.returncode, [path.name for path in tmp_path.iterdir()]) == (1, ["notes.txt"])
    assert len(result.stderr.splitlines()) == 1


def test_neo4j_export_loads_with_offline_importer(cli, graph, local_settings, tmp_path):
    ingest_story(graph)
    write_tsv(tmp_path / "table/eventualities.tsv", [("id", "text"), *enumerate(SPECIAL_TEXTS)])
    write_tsv(tmp_path / "table/relations.tsv", [RELATIONS_HEADER, (1, "Result", 2, 0.25)])
    import_graph(graph, find_graph(tmp_path / "table"))
    assert cli("export", tmp_path / "out", "--format", "neo4j").returncode == 0
    directory = shutil.move(tmp_path / "out", tmp_path / "on another server")
    server = LocalServer(local_settings)
    server.import_store(*(directory / "arguments.txt").read_text().split(), working_directory=directory)
    with Neo4jDatabase(local_settings) as imported_graph:
        snapshot = take_snapshot(imported_graph)
    assert snapshot == take_snapshot(graph)
    assert any(("weight_construction", 1) in properties for *_, properties in snapshot["edges"])
