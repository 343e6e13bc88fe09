"""Exports of a part of the graph, and text triples."""

import csv
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.cli import run_cli
from support.incidents import open_incident_graph

from asergraph.ingest.exchange.manifest import is_exported_file
from asergraph.ingest.exchange.selection import _filter_by_weight

STORY = ["Ann was hungry, so she ate.", "Tom pushed Ann, so she cried.", "Ann was hungry, so she ate. It was late."]


@pytest.fixture(scope="module")
def incidents(neo4j, tmp_path_factory):
    with open_incident_graph(neo4j, tmp_path_factory.mktemp("selection")) as knowledge_graph:
        knowledge_graph.add("story", STORY)
        yield knowledge_graph


@pytest.fixture
def export(incidents, tmp_path):
    def run_export(*options):
        result = run_cli("export", tmp_path, *options, settings=incidents.settings)
        assert result.returncode == 0, result.stderr
        paths = tmp_path.glob("*.tsv")
        return {path.stem: list(csv.DictReader(path.read_text().splitlines(), delimiter="\t")) for path in paths}

    return run_export


def list_edge_texts(tables):
    texts = {row["id"]: row["text"] for row in tables["eventualities"]}
    assert texts.keys() == {row[end] for row in tables["relations"] for end in ("head", "tail")}
    return sorted((texts[row["head"]], row["type"], texts[row["tail"]]) for row in tables["relations"])


def test_filters_select_edges_and_their_nodes(export):
    assert list_edge_texts(export("--relation", "Result", "--min-weight", "2")) == [
        ("ann be hungry", "Result", "she eat")
    ]
    assert list_edge_texts(export("--relation", "Reason", "--origin", "construction", "--where", "team=db")) == [
        ("database crash", "Reason", "full disk")
    ]


def test_a_subgraph_export_equals_the_endpoint(export, incidents):
    tables, subgraph = export("--head", "a full disk", "--hops", "2"), incidents.get_subgraph("a full disk", 2)
    assert {row["id"] for row in tables["eventualities"]} == {node.id for node in subgraph.nodes}
    assert {(row["head"], row["type"], row["tail"]) for row in tables["relations"]} == {
        (edge.head, edge.relation, edge.tail) for edge in subgraph.edges
    }


def test_triples_have_their_sentence_document_and_person_slots(export, tmp_path):
    rows = export("--triples", "--relation", "Result", "--where", "source=story")["triples"]
    assert sorted((row["head_personx"], row["tail_personx"], row["sentence"]) for row in rows) == [
        *[("PersonX be hungry", "PersonX eat", STORY[0])] * 2,
        ("PersonX push PersonY", "PersonY cry", STORY[1]),
    ]
    export("--triples", "--format", "parquet")
    [hedged] = [row for row in pq.read_table(tmp_path / "triples.parquet").to_pylist() if row["hedged"]]
    assert (hedged["tail"], hedged["source"], hedged["document"]) == ("data loss", "incidents", "web-8")
    assert json.loads(hedged["metadata"]) == {"team": "web"}
    assert all(map(is_exported_file, tmp_path.glob("triples.*")))


@pytest.mark.parametrize(
    "options", [["--hops", "2"], ["--triples", "--format", "aser"], ["--format", "neo4j", "--relation", "Result"]]
)
def test_conflicting_options_write_nothing(incidents, tmp_path, options):
    result = run_cli("export", tmp_path / "out", *options, settings=incidents.settings)
    assert result.returncode == 1 and "Traceback" not in result.stderr and not (tmp_path / "out").exists()


@pytest.mark.parametrize("batch_size", [1, 2, 3, 10])
def test_min_weight_sums_the_origins_of_an_edge_across_batches(batch_size):
    table = pa.table({"head": ["h"] * 6, "type": ["Result"] * 6, "tail": list("abbcdd"), "weight": [1.0] * 6})
    batches = _filter_by_weight(table.to_batches(batch_size), 2)
    assert [tail for batch in batches for tail in batch["tail"].to_pylist()] == list("bbdd")
