"""Writes the ledger's graph to a directory."""

import csv
import logging
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.errors import InputError
from ...model.generalization.taxonomy import Taxonomy
from ..ledger import Ledger
from ..ledger.identifiers import ENTAILMENT_SOURCE
from ..sync.bulk_import import export_importer_files
from .aser.schema import ASER_1, ASER_2, DATABASE_NAME
from .aser.writer import write_aser_database
from .formula_escaping import escape_formula
from .manifest import NEO4J_CSV_NAME, PARQUET_METADATA_KEY, ExportManifest
from .selection import WHOLE_GRAPH, GraphSelection, SelectedGraph
from .triples import TRIPLE_SCHEMA, stream_triples

FORMAT_VERSION = "2"
RULES_TABLE = "entailments"

_ARGUMENTS_FILE = "arguments.txt"
_REQUIRED_TABLES, _OPTIONAL_TABLES = ("eventualities", "relations"), ("aliases", RULES_TABLE)
_TEXT, _NUMBER = pa.string(), pa.float64()
_EVENTUALITY_SCHEMA = pa.schema(
    dict.fromkeys(["id", "text", "name", "pattern"], _TEXT)
    | {"frequency": _NUMBER, "negated": pa.bool_(), "structure": _TEXT}
)
_RELATION_SCHEMA = pa.schema(
    {"head": _TEXT, "type": _TEXT, "tail": _TEXT, "weight": _NUMBER, "origin": _TEXT, "hedged_weight": _NUMBER}
)

log = logging.getLogger(__name__)


def export_graph(
    ledger: Ledger, output_directory: Path, format: str, selection: GraphSelection = WHOLE_GRAPH
) -> list[Path]:
    """Write the `selection` of the graph of `ledger` to `output_directory` in `format`, and return the files' paths.

    No file appears until all are complete. Raise InputError, changing nothing, if one would replace a file that is not
    an unmodified earlier export, or if `format` is neo4j and `selection` is not the whole graph.
    """
    if format == "neo4j" and selection != WHOLE_GRAPH:
        raise InputError("The neo4j format holds only the whole graph. Export a part of it in another format.")
    if format == "neo4j":
        required_names, name_pattern, write_files = [_ARGUMENTS_FILE], NEO4J_CSV_NAME, _write_neo4j_files
    elif format in ("aser", "aser1"):
        required_names, name_pattern, write_files = [DATABASE_NAME], DATABASE_NAME, _write_aser_file
    else:
        required_names = [f"{table}.{format}" for table in _REQUIRED_TABLES]
        name_pattern, write_files = rf"({'|'.join(_OPTIONAL_TABLES)})\.{format}", _write_tables
    write_graph = partial(write_files, SelectedGraph(ledger, selection), format=format)
    paths = _write_atomically(output_directory, required_names, name_pattern, write_graph)
    for path in (output_directory / f"{table}.{format}" for table in _OPTIONAL_TABLES):
        if path.exists() and path not in paths:
            log.warning("%s is not part of this export and was kept. Importing the directory would read it.", path)
    return paths


def export_triples(graph: SelectedGraph, output_directory: Path, format: str, taxonomy: Taxonomy) -> list[Path]:
    """Write the text triples of `graph` to `output_directory` as `export_graph` does. `format` is tsv or parquet."""
    name = f"triples.{format}"

    def write_triples(directory: Path) -> None:
        _get_table_writer(format)(directory / name, TRIPLE_SCHEMA, stream_triples(graph, taxonomy))

    return _write_atomically(output_directory, [name], re.escape(name), write_triples)


def _write_atomically(
    output_directory: Path, required_names: list[str], name_pattern: str, write_files: Callable[[Path], None]
) -> list[Path]:
    manifest = ExportManifest(output_directory)
    manifest.check_replaceable(required_names)  # fails before the slow step
    output_directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=output_directory) as staging_directory:
        write_files(Path(staging_directory))
        return manifest.install_files(Path(staging_directory), name_pattern)


def _write_neo4j_files(graph: SelectedGraph, directory: Path, format: str) -> None:
    arguments = export_importer_files(graph.ledger, directory)
    (directory / _ARGUMENTS_FILE).write_text("".join(f"{argument}\n" for argument in arguments), "utf-8")


def _write_aser_file(graph: SelectedGraph, directory: Path, format: str) -> None:
    nodes, edges = _iterate_rows(graph.stream_nodes()), _iterate_rows(graph.stream_edges())
    write_aser_database(directory / DATABASE_NAME, ASER_2 if format == "aser" else ASER_1, nodes, edges)


def _write_tables(graph: SelectedGraph, directory: Path, format: str) -> None:
    for table, schema, batches in _stream_tables(graph):
        projected_batches = (batch.select(schema.names).cast(schema) for batch in batches)
        _get_table_writer(format)(directory / f"{table}.{format}", schema, projected_batches)


def _get_table_writer(format: str) -> Callable[[Path, pa.Schema, Iterable[pa.RecordBatch]], None]:
    return {"tsv": _write_tsv, "parquet": _write_parquet}[format]


def _stream_tables(graph: SelectedGraph) -> Iterator[tuple[str, pa.Schema, Iterable[pa.RecordBatch]]]:
    yield "eventualities", _EVENTUALITY_SCHEMA, graph.stream_nodes()
    yield "relations", _RELATION_SCHEMA, graph.stream_edges()
    alias_batches = filter(len, graph.stream_aliases())
    if first_batch := next(alias_batches, None):
        yield "aliases", first_batch.schema, chain([first_batch], alias_batches)
    # The rules were learned from the whole corpus.
    if graph.selection == WHOLE_GRAPH and (run_directory := graph.ledger.sources.get_run_directory(ENTAILMENT_SOURCE)):
        rules = pq.ParquetFile(run_directory / "rules.parquet")
        if rules.metadata.num_rows:
            yield RULES_TABLE, rules.schema_arrow, rules.iter_batches()


def _iterate_rows(batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, Any]]:
    for batch in batches:
        yield from batch.to_pylist()


def _write_parquet(path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    tagged_schema = schema.with_metadata({PARQUET_METADATA_KEY: FORMAT_VERSION})
    with pq.ParquetWriter(path, tagged_schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch)


def _write_tsv(path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerow(schema.names)
        for batch in batches:
            writer.writerows(zip(*map(_format_cells, batch.columns), strict=True))


def _format_cells(column: pa.Array) -> list[str]:
    cells = column.cast(_TEXT).fill_null("").to_pylist()
    return list(map(escape_formula, cells)) if pa.types.is_string(column.type) else cells
