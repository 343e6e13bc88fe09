"""Reads the stored text of parts, and replaces parts by their new extractions in every document."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import lru_cache, partial

import pyarrow.parquet as pq

from ...core.eventuality import ExtractionResult
from ...core.relation import Relation, RelationType
from .bootstrap_relations import ExtractedPart, add_bootstrap_relations
from .catalog import Ledger
from .shards import ShardRow, decode_extraction

_CACHED_SHARD_COUNT = 8


def read_outdated_rows(ledger: Ledger, current_extractors: Collection[str]) -> Iterator[ShardRow]:
    """Yield the part, extractor, text and parse of each part in use whose extractor is not in `current_extractors`."""
    outdated_parts = f"""FROM part_shards JOIN parts USING (part)
        WHERE origin = 'connective' AND extractor NOT IN ({", ".join("?" * len(current_extractors))})
        AND EXISTS (SELECT 1 FROM document_parts WHERE part = parts.part)"""
    for shard in ledger.query_column(f"SELECT DISTINCT shard {outdated_parts} ORDER BY shard", *current_extractors):
        keys = set(ledger.query_column(f"SELECT part {outdated_parts} AND shard = ?", *current_extractors, shard))
        # Shards of format 1 have no `parse` column, which the reader then omits.
        rows = pq.ParquetFile(ledger.get_shard_path(shard)).read(["part", "extractor", "text", "parse"]).to_pylist()
        yield from ({"parse": None} | row for row in rows if row["part"] in keys)


class PartReplacements:
    """Pairs of an old and a new part of `ledger` with the same text. Nothing changes before `commit`."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.kept_relation_count = 0  # bootstrap relations that `commit` transferred
        self.dropped_relation_count = 0
        ledger.catalog.execute("DROP TABLE IF EXISTS temp.replacements")
        ledger.catalog.execute("CREATE TEMP TABLE replacements (old_part TEXT PRIMARY KEY, new_part TEXT NOT NULL)")

    def add_replacement(self, old_key: str, new_key: str) -> None:
        """Schedule the extracted part `new_key` to replace the part `old_key`."""
        self._ledger.catalog.execute("INSERT INTO replacements VALUES (?, ?)", (old_key, new_key))

    def commit(self) -> int:
        """Apply all replacements in one transaction, and return the number of documents that changed."""
        ledger = self._ledger
        with ledger.transaction() as catalog:
            catalog.execute(
                """CREATE TEMP TABLE new_document_parts AS SELECT source, document, copy, start, new_part, metadata
                   FROM replacements JOIN document_parts ON part = old_part"""
            )
            catalog.execute("DELETE FROM document_parts WHERE part IN (SELECT old_part FROM replacements)")
            catalog.execute("INSERT INTO document_parts SELECT * FROM new_document_parts")
            query = "SELECT count(*) FROM (SELECT DISTINCT source, document, copy FROM new_document_parts)"
            document_count = ledger.query_value(query)
            catalog.execute("DROP TABLE new_document_parts")
            if ledger.query_value("SELECT 1 FROM part_shards WHERE origin = 'bootstrap'"):
                add_bootstrap_relations(ledger, self._transfer_bootstrap_relations(), replace=False)
        return document_count

    def _transfer_bootstrap_relations(self) -> Iterator[tuple[ExtractedPart, list[Relation]]]:
        read_shard = lru_cache(_CACHED_SHARD_COUNT)(partial(_read_shard, self._ledger))
        query = """SELECT min(old_part), new_part FROM replacements JOIN part_shards ON part = old_part
                   WHERE origin = 'bootstrap'
                   AND NOT EXISTS (SELECT 1 FROM part_shards WHERE part = new_part AND origin = 'bootstrap')
                   GROUP BY new_part ORDER BY min(replacements.rowid)"""
        for old_key, new_key in self._ledger.catalog.execute(query).fetchall():
            old_row = self._read_row(read_shard, old_key, "connective")
            bootstrap_row = self._read_row(read_shard, old_key, "bootstrap")
            old_extraction = decode_extraction(old_row | {"relations": bootstrap_row["relations"]})
            new_extraction = decode_extraction(self._read_row(read_shard, new_key, "connective"))
            relations = transfer_relations(old_extraction, new_extraction)
            self.kept_relation_count += len(relations)
            self.dropped_relation_count += len(old_extraction.relations) - len(relations)
            yield ExtractedPart(new_key, old_row["text"], new_extraction, 1), relations

    def _read_row(self, read_shard: Callable[[str], dict[str, ShardRow]], key: str, origin: str) -> ShardRow:
        query = "SELECT shard FROM part_shards WHERE part = ? AND origin = ?"
        return read_shard(self._ledger.query_value(query, key, origin))[key]


def transfer_relations(old: ExtractionResult, new: ExtractionResult) -> list[Relation]:
    """Return the relations of `old` with the indexes of the corresponding eventualities of `new`.

    Eventualities correspond if they have the same predicate span and, where that is ambiguous, the same id.
    A relation is dropped if an end has no counterpart, or if `new` already relates its ends.
    """
    indexes_by_span: dict[tuple[int, int], list[int]] = {}
    for index, eventuality in enumerate(new.eventualities):
        indexes_by_span.setdefault(eventuality.center, []).append(index)
    new_indexes = {}
    for old_index, eventuality in enumerate(old.eventualities):
        candidates = indexes_by_span.get(eventuality.center, [])
        if len(candidates) > 1:
            candidates = [index for index in candidates if new.eventualities[index].id == eventuality.id]
        if candidates:
            new_indexes[old_index] = candidates[0]
    related_pairs = {
        frozenset((relation.head, relation.tail))
        for relation in new.relations
        if relation.type is not RelationType.CO_OCCURRENCE
    }
    transferred = {}
    for relation in old.relations:
        head, tail = new_indexes.get(relation.head), new_indexes.get(relation.tail)
        if head is not None and tail is not None and head != tail and frozenset((head, tail)) not in related_pairs:
            transferred[head, relation.type, tail] = replace(relation, head=head, tail=tail)
    return list(transferred.values())


def _read_shard(ledger: Ledger, shard: str) -> dict[str, ShardRow]:
    rows = pq.ParquetFile(ledger.get_shard_path(shard)).read().drop_columns("passages").to_pylist()
    return {row["part"]: row for row in rows}
