"""Aggregates shards and imports into nodes and edges, one range of ids at a time so that memory use is bounded."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import ceil
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.atomic_files import TEMPORARY_SUFFIX
from ...core.document_filter import NO_FILTER, DocumentFilter
from ...core.metadata import decode_metadata
from ...core.relation import CITATION_CODES
from .catalog import Ledger
from .duckdb_session import BATCH_ROWS, DuckDBSession, escape_glob_paths
from .imports import IMPORT_TABLES
from .shards import SHARD_SCHEMA

ROWS_PER_RANGE = 600_000
WORDS_PER_ROW = 4  # text yields about one mention or relation for every four words
MAX_CITATIONS = 100_000  # listed on one edge; its weight and citation count include the rest


@dataclass(frozen=True)
class LedgerDelta:
    """The inputs of an aggregation: units of text and whole imports, each with a sign of 1 or -1."""

    only_changes: bool  # the units of the journal, not all those of the ledger
    import_signs: Mapping[str, int]  # by content key
    estimated_row_count: int  # mentions and relations; 0 only if the delta is empty
    document_filter: DocumentFilter = NO_FILTER

    @classmethod
    def from_all_sources(cls, ledger: Ledger, document_filter: DocumentFilter = NO_FILTER) -> Self:
        """Return the delta from an empty graph to the whole of `ledger`, or to its documents in `document_filter`."""
        if document_filter:
            return replace(cls._create(ledger, False, {}), document_filter=document_filter)
        return cls._create(ledger, False, dict.fromkeys(ledger.sources.get_content_keys("import").values(), 1))

    @classmethod
    def from_journal(cls, ledger: Ledger, loaded_imports: list[str]) -> Self:
        """Return what `ledger` added and removed since the last load, which left the content keys `loaded_imports`."""
        current, loaded = set(ledger.sources.get_content_keys("import").values()), set(loaded_imports)
        return cls._create(ledger, True, dict.fromkeys(current - loaded, 1) | dict.fromkeys(loaded - current, -1))

    @classmethod
    def _create(cls, ledger: Ledger, only_changes: bool, import_signs: Mapping[str, int]) -> Self:
        row_count = ledger.count_unit_words(only_changes) / WORDS_PER_ROW
        for content_key in import_signs:
            paths = ledger.get_dataset_directory(content_key).iterdir()
            row_count += 1 + sum(pq.read_metadata(path).num_rows for path in paths)
        return cls(only_changes, import_signs, ceil(row_count))


class RangeAggregator:
    """Defines the `all_` views of sql/read_shards.sql over `delta` in `session`, and selects one range of them."""

    def __init__(self, ledger: Ledger, session: DuckDBSession, delta: LedgerDelta) -> None:
        self.session = session
        self.ranges = range(max(1, ceil(delta.estimated_row_count / ROWS_PER_RANGE)))
        units = ledger.select_units(delta.only_changes)
        while rows := units.fetchmany(BATCH_ROWS):
            if delta.document_filter:
                rows = [row for row in rows if delta.document_filter.matches(row[1], decode_metadata(row[-1]))]
            session.insert_tuples("units", rows)
        session.insert_tuples("imports", list(delta.import_signs.items()))
        if directories := [ledger.get_dataset_directory(content_key) for content_key in delta.import_signs]:
            paths = {table: [directory / f"{table}.parquet" for directory in directories] for table in IMPORT_TABLES}
            session.run_script("read_imports", **{table: escape_glob_paths(paths[table]) for table in paths})
        else:
            session.run_script("create_empty_imports")
        # DuckDB takes the schema from the first file, and reads the fields that an older shard lacks as null.
        empty_shard = session.directory / f"empty.{TEMPORARY_SUFFIX}"
        pq.write_table(SHARD_SCHEMA.empty_table(), empty_shard)
        shards = session.connection.execute("SELECT DISTINCT shard FROM units").fetchall()
        session.set_variables(max_citations=MAX_CITATIONS)
        session.run_script(
            "read_shards",
            shards=escape_glob_paths([empty_shard, *(ledger.get_shard_path(shard) for (shard,) in shards)]),
            origins=[str(origin) for origin in CITATION_CODES],
            citation_codes=list(CITATION_CODES.values()),
        )

    def partition_views(self, **key_columns: str) -> None:
        """For each NAME=COLUMN of `key_columns`, partition the view `all_NAME` into ranges of that id column."""
        if len(self.ranges) > 1:
            self.session.set_variables(range_count=len(self.ranges))
            for name, column in key_columns.items():
                directory = self.session.directory / name
                self.session.run_script("partition", view=f"all_{name}", key=column, directory=directory)

    def select_range(self, range_index: int, *names: str) -> None:
        """For each NAME of `names`, define the view NAME as the rows of `all_NAME` in the range `range_index`."""
        for name in names:
            source = f"all_{name}"
            if paths := escape_glob_paths((self.session.directory / name / f"range={range_index}").glob("*")):
                self.session.set_variables(**{f"{name}_files": paths})
                source = f"parquet(getvariable('{name}_files'))"
            elif len(self.ranges) > 1:
                source += " LIMIT 0"
            self.session.connection.execute(f"CREATE OR REPLACE VIEW {name} AS FROM {source}")


def stream_eventualities(ledger: Ledger, document_filter: DocumentFilter = NO_FILTER) -> Iterator[pa.RecordBatch]:
    """Yield the id, text, name, pattern, negated, structure and frequency of every node of `ledger`, ordered by id.

    With `document_filter`, only those documents count.
    """
    query = "SELECT id, text, name, pattern, negated, structure, frequency FROM nodes ORDER BY id"
    return _stream_ranges(ledger, "mentions", "id", ["count_mentions", "build_nodes"], query, document_filter)


def stream_edges(ledger: Ledger, document_filter: DocumentFilter = NO_FILTER) -> Iterator[pa.RecordBatch]:
    """Yield the head, type, tail, origin, weight and hedged_weight of every edge's origins, sorted by those columns.

    With `document_filter`, only those documents count.
    """
    query = """SELECT head, type, tail, origin, to_double(sum(amount)) AS weight,
                   coalesce(to_double(sum(hedged_amount)), 0) AS hedged_weight
               FROM relations GROUP BY ALL ORDER BY ALL"""
    return _stream_ranges(ledger, "relations", "head", [], query, document_filter)


def stream_aliases(ledger: Ledger) -> Iterator[pa.RecordBatch]:
    """Yield each `alias` that an import of `ledger` used, with the `id` of its eventuality."""
    return _stream_ranges(ledger, "aliases", "id", [], "SELECT DISTINCT alias, id FROM aliases ORDER BY id, alias")


def stream_evidence(ledger: Ledger, edges: pa.Table) -> Iterator[pa.RecordBatch]:
    """Scan all shards for the citations of `edges`, a table of head, type and tail.

    Yield those columns with `evidence` and `citation_count`, for each edge that is cited.
    """
    with DuckDBSession.open(ledger) as session:
        RangeAggregator(ledger, session, LedgerDelta.from_all_sources(ledger))
        session.connection.register("selected_edges", edges)
        session.run_script("count_selected_citations")
        session.run_script("build_evidence")
        yield from session.connection.sql("FROM edge_evidence").to_arrow_reader(BATCH_ROWS)


def _stream_ranges(
    ledger: Ledger, view: str, key: str, scripts: list[str], query: str, document_filter: DocumentFilter = NO_FILTER
) -> Iterator[pa.RecordBatch]:
    with DuckDBSession.open(ledger) as session:
        aggregator = RangeAggregator(ledger, session, LedgerDelta.from_all_sources(ledger, document_filter))
        aggregator.partition_views(**{view: key})
        for range_index in aggregator.ranges:
            aggregator.select_range(range_index, view)
            for script in scripts:
                session.run_script(script)
            yield from session.connection.sql(query).to_arrow_reader(BATCH_ROWS)
