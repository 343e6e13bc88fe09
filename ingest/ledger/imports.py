"""Stores an imported graph in the ledger, as a dataset of Parquet tables."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.atomic_files import TEMPORARY_SUFFIX, rename_tables_atomically
from ...core.errors import InputError
from .catalog import Ledger
from .duckdb_session import DuckDBSession, escape_glob_paths

IMPORT_TABLES = ("eventualities", "edges", "aliases")
MAX_IMPORT_TOTAL = 1e14  # of the frequencies, and of the weights: an amount has 16 digits before the decimal point
MAX_ALIAS_LENGTH = 1000  # Neo4j indexes at most about 8,000 bytes

NODE_SCHEMA = pa.schema(
    dict.fromkeys(["alias", "id", "text", "name", "pattern"], pa.string())
    | {"negated": pa.bool_(), "structure": pa.string(), "frequency": pa.float64()}
)
EDGE_SCHEMA = pa.schema(
    dict.fromkeys(["head", "tail", "type"], pa.string())
    | {"weight": pa.float64(), "origin": pa.string(), "line": pa.int64(), "hedged_weight": pa.float64()}
)
ALIAS_SCHEMA = pa.schema({"alias": pa.string(), "id": pa.string()})


class ImportCounts(NamedTuple):
    """The result of `replace_import`."""

    eventuality_count: int
    edge_count: int
    dangling_count: int  # edges omitted because an endpoint is not among the import's eventualities
    dangling_lines: list[int]  # the line numbers of the first 100 of them


def replace_import(
    ledger: Ledger,
    name: str,
    content_key: str,
    nodes: Iterable[pa.RecordBatch],
    edges: Iterable[pa.RecordBatch],
    min_frequency: float = 0,
    aliases: Iterable[pa.RecordBatch] = (),
) -> ImportCounts:
    """Store `nodes` of at least `min_frequency`, and the `edges` between them, as the source `name`.

    An edge names its endpoints by the nodes' `alias` column. `aliases` are further names, which no edge uses.
    `content_key` is a hash of the input and its options. Raise `InputError` if a limit is exceeded or an alias is
    ambiguous.
    """
    staging_directory = ledger.get_temporary_path()
    staging_directory.mkdir()
    with DuckDBSession.open(ledger) as session:
        inputs = {
            "input_nodes": _spool_batches(nodes, NODE_SCHEMA, session.directory / f"nodes.{TEMPORARY_SUFFIX}"),
            "input_edges": _spool_batches(edges, EDGE_SCHEMA, session.directory / f"edges.{TEMPORARY_SUFFIX}"),
            "input_aliases": _spool_batches(aliases, ALIAS_SCHEMA, session.directory / f"aliases.{TEMPORARY_SUFFIX}"),
        }
        [(largest_total, alias_length, ambiguous_alias)] = session.run_script("check_import", **inputs).fetchall()
        if largest_total > MAX_IMPORT_TOTAL:
            raise InputError(f"{name}: its weights or frequencies add up to more than {MAX_IMPORT_TOTAL:g}.")
        if alias_length > MAX_ALIAS_LENGTH:
            raise InputError(f"{name}: an id has {alias_length:,} characters; the limit is {MAX_ALIAS_LENGTH:,}.")
        if ambiguous_alias is not None:
            raise InputError(f"{name}: the id {ambiguous_alias!r} identifies two different eventualities.")
        outputs = {f"{table}_path": staging_directory / f"{table}.{TEMPORARY_SUFFIX}" for table in IMPORT_TABLES}
        result = session.run_script("store_import", dataset=content_key, min_frequency=min_frequency, **outputs)
        [(eventuality_count, edge_count, dangling_count, dangling_lines)] = result.fetchall()
    if not ledger.get_dataset_directory(content_key).exists():
        rename_tables_atomically(staging_directory, ledger.get_dataset_directory(content_key))
    with ledger.transaction():
        ledger.sources.register_source(name, "import", content_key)
    return ImportCounts(eventuality_count, edge_count, dangling_count, dangling_lines or [])


def get_import_row_counts(ledger: Ledger, name: str) -> dict[str, int]:
    """Return the row count of each of `IMPORT_TABLES` for the source `name`, or {} if it is not an import."""
    content_key = ledger.sources.get_content_keys("import").get(name)
    if content_key is None:
        return {}
    directory = ledger.get_dataset_directory(content_key)
    return {table: pq.read_metadata(directory / f"{table}.parquet").num_rows for table in IMPORT_TABLES}


def _spool_batches(batches: Iterable[pa.RecordBatch], schema: pa.Schema, path: Path) -> list[str]:
    """Write `batches` to `path` with `schema`, and return it as DuckDB's file list."""
    with pq.ParquetWriter(path, schema, compression="lz4", use_dictionary=False) as writer:
        for batch in batches:
            writer.write_batch(batch.select(schema.names).cast(schema))
    return escape_glob_paths([path])
