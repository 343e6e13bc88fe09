"""Writes and reads KG.db files without a ledger."""

import sqlite3
from contextlib import closing
from enum import StrEnum

import pytest

from asergraph.core.relation import RelationType
from asergraph.ingest.exchange import rows
from asergraph.ingest.exchange.aser.reader import AserGraphReader
from asergraph.ingest.exchange.aser.schema import ASER_1, ASER_2, EDGE_EXTENSION_TABLE, NODE_EXTENSION_TABLE
from asergraph.ingest.exchange.aser.writer import write_aser_database

NODES = [
    {"id": text, "text": text, "name": text, "pattern": pattern, "structure": structure, "frequency": 1.0}
    for text, pattern, structure in [
        ("he found club", "s-v-o", "PRON/1/nsubj VERB/-1/root NOUN/1/obj"),
        ("loss of power", "n", ""),
        ("break after week", "v-p-o", "VERB/-1/root ADP/2/case NOUN/0/obl"),
    ]
]


def build_edge(relation_type):
    endpoints = {"head": "he found club", "tail": "loss of power"}
    return endpoints | {"type": relation_type, "origin": "construction", "weight": 2.0, "hedged_weight": 0.5}


def read_edges(path):
    [batch] = AserGraphReader(path).read_edges(1)
    return [(row["type"], row["origin"], row["weight"], row["hedged_weight"]) for row in batch.rows.to_pylist()]


def test_additional_relation_type_round_trips_without_changing_aser_columns(tmp_path, monkeypatch):
    extended_types = StrEnum("ExtendedTypes", {value: value for value in [*map(str, RelationType), "Unlisted"]})
    monkeypatch.setattr(rows, "RelationType", extended_types)
    write_aser_database(tmp_path / "KG.db", ASER_2, NODES, [build_edge("Result"), build_edge("Unlisted")])
    with closing(sqlite3.connect(tmp_path / "KG.db")) as connection:
        [relation] = connection.execute("SELECT * FROM Relations")
    assert relation[3:] == (0, 0, 0, 0, 2, *[0] * 10)
    assert read_edges(tmp_path / "KG.db") == [("Result", "construction", 2, 0.5), ("Unlisted", "construction", 2, 0.5)]


@pytest.mark.parametrize("schema", [ASER_1, ASER_2], ids=["1.0", "2.x"])
def test_export_without_extension_tables_keeps_texts_and_weights(tmp_path, schema):
    write_aser_database(tmp_path / "KG.db", schema, NODES, [build_edge("Result")])
    with closing(sqlite3.connect(tmp_path / "KG.db")) as connection:
        assert list(connection.execute("SELECT verbs FROM Eventualities")) == [("found",), ("",), ("break",)]
        connection.executescript(f"DROP TABLE {NODE_EXTENSION_TABLE}; DROP TABLE {EDGE_EXTENSION_TABLE}")
    [batch] = AserGraphReader(tmp_path / "KG.db").read_nodes(1)
    assert batch.rows["text"].to_pylist() == [node["text"] for node in NODES]
    assert read_edges(tmp_path / "KG.db") == [("Result", "import", 2, 0)]
