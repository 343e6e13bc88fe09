"""A format 1 graph becomes exactly the graph that a format 2 load gives."""

import pyarrow as pa
import pyarrow.parquet as pq
from support.ledgers import (
    REASON_SENTENCE,
    RUN_ID,
    SLEEP_ID,
    add_documents,
    build_sentence,
    import_graph,
    take_snapshot,
)

from asergraph.core.relation import RelationType
from asergraph.cypher.checkpoint import GRAPH_FORMAT, read_checkpoint
from asergraph.cypher.provenance import read_evidence, read_stats
from asergraph.ingest.ledger import aggregation
from asergraph.ingest.sync import finish_abandoned_load, rebuild_graph

FORMAT_1_ORIGINS = ("connective", "bootstrap", "import")


def downgrade_graph(graph):
    """Rewrite the graph as format 1 stored it, with one citation lost to a removal."""
    graph.write("MATCH (checkpoint:AsergraphLedger) SET checkpoint.format = 1")
    graph.write("MATCH (n:CorpusDocument|SentenceChunk|RelationMention) DELETE n")
    graph.write("MATCH ()-[e]->() WHERE e.weight <= 1 AND e.tail >= '04' REMOVE e.head, e.tail, e.rank")
    graph.write("MATCH (passage:Passage) REMOVE passage.document_key")
    graph.write(
        "MATCH ()-[e]->() WHERE e.citation_count IS NOT NULL SET e.evidence = e.evidence[1..], e.citation_count = null"
    )
    for id, tally in graph.read("MATCH ()-[e]->() WHERE e.tally IS NOT NULL RETURN elementId(e), e.tally"):
        amounts = dict(entry.split("=") for entry in tally.split())
        positional = " ".join(amounts.get(f"weight_{origin}", "0") for origin in FORMAT_1_ORIGINS)
        graph.write("MATCH ()-[e]->() WHERE elementId(e) = $id SET e.tally = $tally", id=id, tally=positional)


def downgrade_ledger_files(data):
    """Drop the Parquet columns that format 2 added."""
    for path in data.glob("ledger/shards/*.parquet"):
        table = pq.ParquetFile(path).read().drop_columns("parse")
        fields = [field for field in table["relations"].type.value_type if field.name not in ("origin", "hedged")]
        relations = pa.array(table["relations"].to_pylist(), pa.list_(pa.struct(fields)))
        pq.write_table(table.drop_columns("relations").append_column("relations", relations), path)
    for path in data.glob("ledger/datasets/*/edges.parquet"):
        pq.write_table(pq.ParquetFile(path).read().drop_columns("hedged_amount"), path)


def test_a_format_1_graph_is_readable_and_migrates_in_place(graph, monkeypatch):
    monkeypatch.setattr(aggregation, "MAX_CITATIONS", 3)
    nodes = [("a", "we sleep", 1), ("b", "they run", 1), ("c", "dog 129 bark", 1)]  # the id of c is below the bound
    edges = [("a", "Reason", "b", weight, origin) for weight in (1 / 3, 1e6) for origin in FORMAT_1_ORIGINS[1:]]
    edges += [("b", "Result", "a", 2, "connective"), ("c", "Result", "b", 1, "connective")]
    import_graph(graph, "/kg", nodes, edges)
    add_documents(graph, "old", ("1", REASON_SENTENCE * 5))
    expected, version = take_snapshot(graph), read_stats(graph)["version"]
    downgrade_graph(graph)
    downgrade_ledger_files(graph.settings.data)
    assert take_snapshot(graph) != expected
    assert read_evidence(graph, SLEEP_ID, RelationType.REASON, RUN_ID).total == 2

    assert finish_abandoned_load(graph)
    assert (read_checkpoint(graph).format, read_stats(graph)["version"]) == (GRAPH_FORMAT, version)
    assert take_snapshot(graph) == expected

    downgrade_graph(graph)
    add_documents(graph, "new", ("1", REASON_SENTENCE + build_sentence("we sing")))
    import_graph(graph, "/hedged", nodes, [("a", "Reason", "b", 1, "import", 0.5)])
    assert read_evidence(graph, SLEEP_ID, RelationType.REASON, RUN_ID).total == 6
    migrated = take_snapshot(graph)
    rebuild_graph(graph)
    assert take_snapshot(graph) == migrated
