"""Reads extractions for the bootstrap classifier, and stores the relations that it predicts."""

from collections.abc import Iterable, Iterator
from secrets import token_hex
from typing import NamedTuple

import pyarrow.parquet as pq

from ...core.eventuality import ExtractionResult
from ...core.relation import Origin, Relation
from .catalog import Ledger
from .identifiers import BOOTSTRAP_SOURCE
from .shards import ShardRow, build_relation_columns, build_shard_table, decode_extraction, encode_shard, store_shard

MAX_SHARD_RELATIONS = 20_000
MIN_CONFIDENCE = 1e-6  # confidences are stored with six decimal places

_IS_NEW = """part IN (SELECT part FROM journal WHERE sign > 0)
    AND NOT EXISTS (SELECT 1 FROM part_shards WHERE part_shards.part = units.part AND origin = 'bootstrap')"""


class ExtractedPart(NamedTuple):
    """A part of a document, with the output of the extraction rules."""

    key: str
    text: str
    extraction: ExtractionResult
    copy_count: int  # the number of occurrences of this text in documents


def read_parts(ledger: Ledger, only_new: bool = False) -> Iterator[ExtractedPart]:
    """Yield each distinct part in `ledger`; with `only_new`, those not yet synced that have no bootstrap relations."""
    for shard in list_shards(ledger, only_new):
        yield from read_shard_parts(ledger, shard, only_new)


def list_shards(ledger: Ledger, only_new: bool = False) -> list[str]:
    """Return the shards of `ledger` that hold the parts of `read_parts` with `only_new`."""
    return ledger.query_column(f"SELECT DISTINCT shard {_select_units(only_new)} ORDER BY shard")


def read_shard_parts(ledger: Ledger, shard: str, only_new: bool = False) -> list[ExtractedPart]:
    """Return the parts of `read_parts` with `only_new` that are in `shard`: none if `ledger` no longer has it."""
    query = f"SELECT part, count(*) {_select_units(only_new)} AND shard = ? GROUP BY part"
    if not (copy_counts := dict(ledger.catalog.execute(query, (shard,)))):
        return []
    return [
        ExtractedPart(row["part"], row["text"], decode_extraction(row), copy_counts[row["part"]])
        for row in pq.ParquetFile(ledger.get_shard_path(shard)).read().drop_columns("passages").to_pylist()
        if row["part"] in copy_counts
    ]


def _select_units(only_new: bool) -> str:
    return f"FROM units WHERE origin = 'connective' AND {_IS_NEW if only_new else 'TRUE'}"


def add_bootstrap_relations(
    ledger: Ledger, labeled_parts: Iterable[tuple[ExtractedPart, list[Relation]]], replace: bool
) -> None:
    """Store the relations of `labeled_parts` in one transaction. With `replace`, first delete all earlier ones."""
    remaining_parts = iter(labeled_parts)
    with ledger.transaction() as catalog:
        if replace:
            remove_bootstrap_relations(ledger)
        ledger.sources.register_source(BOOTSTRAP_SOURCE, "run")
        while rows := list(_take_shard_rows(ledger, remaining_parts)):
            shard = token_hex(16)
            store_shard(ledger, shard, encode_shard(build_shard_table(shard, rows)))
            for row in rows:
                key = (row["part"], Origin.BOOTSTRAP)
                catalog.execute("DELETE FROM part_shards WHERE part = ? AND origin = ?", key)
                catalog.execute("INSERT INTO part_shards VALUES (?, ?, ?)", (*key, shard))


def remove_bootstrap_relations(ledger: Ledger) -> None:
    """Delete all bootstrap relations from `ledger`."""
    ledger.sources.remove_source(BOOTSTRAP_SOURCE)


def _take_shard_rows(
    ledger: Ledger, labeled_parts: Iterator[tuple[ExtractedPart, list[Relation]]]
) -> Iterator[ShardRow]:
    relation_count = 0
    for part, relations in labeled_parts:
        relations = [relation for relation in relations if relation.confidence >= MIN_CONFIDENCE]
        if relations and ledger.query_value("SELECT 1 FROM document_parts WHERE part = ?", part.key):
            yield build_relation_columns(part.key, part.text, part.extraction, relations)
            relation_count += len(relations)
            if relation_count >= MAX_SHARD_RELATIONS:
                return
