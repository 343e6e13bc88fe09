"""Builds text triples: each statement of an edge, with its sentence, its document and its PersonX form."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa

from ...model.generalization.concepts import SUBORDINATE_TAIL_TYPES, AnalyzedEventuality, ConceptForm
from ...model.generalization.person_slots import align_people, renumber_slots
from ...model.generalization.taxonomy import Taxonomy
from ..ledger.aggregation import LedgerDelta, RangeAggregator
from ..ledger.duckdb_session import DuckDBSession
from .selection import SelectedGraph

TRIPLE_SCHEMA = pa.schema(
    dict.fromkeys(["head", "relation", "tail", "head_personx", "tail_personx", "origin"], pa.string())
    | {"weight": pa.float64(), "hedged": pa.bool_()}
    | dict.fromkeys(["sentence", "source", "document", "metadata", "head_id", "tail_id"], pa.string())
)

_SQL_DIRECTORY = Path(__file__).with_name("sql")
_BATCH_ROWS = 10_000
_FORM_CACHE_SIZE = 50_000


def stream_triples(graph: SelectedGraph, taxonomy: Taxonomy) -> Iterator[pa.RecordBatch]:
    """Yield the triples of `graph` in `TRIPLE_SCHEMA`, in document order. `taxonomy` tells people from other names."""

    @lru_cache(_FORM_CACHE_SIZE)
    def build_form(text: str, structure: str) -> ConceptForm:
        return AnalyzedEventuality(text, structure, taxonomy).slotted_form

    def convert_row(row: dict[str, Any]) -> dict[str, Any]:
        head, tail = (build_form(row[f"{end}_text"], row[f"{end}_structure"]) for end in ("head", "tail"))
        slots = align_people(head.people, tail.people, row["type"] in SUBORDINATE_TAIL_TYPES)
        names = {"head": row["head_name"], "relation": row["type"], "tail": row["tail_name"]}
        forms = {"head_personx": head.text, "tail_personx": renumber_slots(tail.text, slots)}
        return row | names | forms | {"head_id": row["head"], "tail_id": row["tail"]}

    with DuckDBSession.open(graph.ledger) as session:
        session.connection.execute("CREATE TABLE selected_edges (head TEXT, type TEXT, tail TEXT, origin TEXT)")
        session.connection.execute("CREATE TABLE selected_nodes (id TEXT, name TEXT, text TEXT, structure TEXT)")
        for batch in graph.stream_edges():
            session.insert_rows("selected_edges", batch.select(["head", "type", "tail", "origin"]))
        for batch in graph.stream_nodes():
            session.insert_rows("selected_nodes", batch.select(["id", "name", "text", "structure"]))
        RangeAggregator(
            graph.ledger, session, LedgerDelta.from_all_sources(graph.ledger, graph.selection.document_filter)
        )
        session.run_script("build_triples", _SQL_DIRECTORY)
        query = "FROM triples ORDER BY source, document, start, passage_id, head, type, tail, origin, weight, hedged"
        for batch in session.stream_batches(query, _BATCH_ROWS):
            yield pa.RecordBatch.from_pylist(list(map(convert_row, batch.to_pylist())), TRIPLE_SCHEMA)
