"""Identifies the graph at a path, and stores it in the ledger as a source."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa

from ...core.document import Skip
from ...core.errors import InputError
from ...core.streams import IncompleteFile, TruncatedInputError, get_format_suffix
from ...cypher.database import Neo4jDatabase
from ...model.extraction import RULES_VERSION
from ..derived import update_ledger
from ..ledger import Ledger
from ..ledger.identifiers import get_source_name, hash_files
from ..ledger.imports import ImportCounts, get_import_row_counts, replace_import
from .aser.reader import AserGraphReader
from .aser.schema import SQLITE_MAGIC
from .exporter import RULES_TABLE
from .rows import GraphReader, ImportBatch
from .table_reader import TableGraphReader

if TYPE_CHECKING:
    from ..entailment.rule_import import ImportedRules

NORMALIZATION_VERSION = 3  # increment it whenever the same file would give different rows

_TABLE_SUFFIXES = (".tsv", ".csv", ".parquet", ".txt")
_USAGE = "Import takes ASER's KG.db, or a directory with eventualities.tsv and relations.tsv (or .csv, .parquet)."


class ImportSource(NamedTuple):
    """A graph that can be imported as the source `name`."""

    name: str
    reader: GraphReader
    files: list[Path]  # hashed, with `options`, into the content key
    options: tuple[str, ...]
    table_names: dict[str, str]  # the name in messages of "eventualities", "edges" and, if present, "aliases"
    rules_file: Path | None = None


class ImportReport(NamedTuple):
    """The outcome of an import. If `is_unchanged`, its input was incomplete and its previous version was kept."""

    eventuality_count: int
    edge_count: int
    skip_count: int
    is_unchanged: bool = False


def find_graph(path: Path, encoding: str = "utf-8", parser: str = "builtin") -> ImportSource:
    """Identify the graph at `path`, which is a KG.db, a directory, or one of a directory's tables.

    `encoding` and `parser` apply to tables. Raise InputError if `path` has no graph, or several.
    """
    if not path.exists():
        raise InputError(f"{path}: no such file or directory.")
    main_file = _find_only_graph_file(path) if path.is_dir() else path
    if _is_sqlite_database(main_file):
        table_names = {"eventualities": f"{main_file} (Eventualities)", "edges": f"{main_file} (Relations)"}
        return ImportSource(get_source_name(path), AserGraphReader(main_file), [main_file], (), table_names)
    if _get_table_name(main_file) not in ("eventualities", "relations"):
        raise InputError(f"{path}: not a graph. {_USAGE}")
    directory, suffix = main_file.parent, get_format_suffix(main_file)
    # Of several files for one table, the last wins: the named file, or else one with the same suffixes.
    siblings = sorted(directory.iterdir(), key=lambda file: (file == main_file, file.suffixes == main_file.suffixes))
    is_parquet = suffix == ".parquet"
    tables = {_get_table_name(file): file for file in siblings if (get_format_suffix(file) == ".parquet") == is_parquet}
    for name in ("eventualities", "relations"):
        if name not in tables:
            raise InputError(f"{directory}: {name}{suffix} is missing. {_USAGE}")
    files = [tables[name] for name in ("eventualities", "relations", "aliases") if name in tables]
    reader = TableGraphReader(tables["eventualities"], tables["relations"], tables.get("aliases"), encoding, parser)
    table_names = dict[str, str](zip(("eventualities", "edges", "aliases"), map(str, files), strict=False))
    source_name = get_source_name(directory)
    return ImportSource(source_name, reader, files, (encoding, parser), table_names, tables.get(RULES_TABLE))


def _get_table_name(file: Path) -> str | None:
    return file.name.lower().partition(".")[0] if get_format_suffix(file) in _TABLE_SUFFIXES else None


def _is_sqlite_database(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(len(SQLITE_MAGIC)) == SQLITE_MAGIC


def _find_only_graph_file(directory: Path) -> Path:
    files = [file for file in sorted(directory.iterdir()) if file.is_file()]
    databases = [file for file in files if file.name.lower().startswith("kg") and _is_sqlite_database(file)]
    candidates = databases + [file for file in files if _get_table_name(file) == "eventualities"]
    if not candidates:
        raise InputError(f"{directory}: contains no graph. {_USAGE}")
    if len(candidates) > 1:
        names = " and ".join(file.name for file in candidates)
        raise InputError(f"{directory}: contains {names}. Name the file to import.")
    return candidates[0]


def import_graph(
    database: Neo4jDatabase,
    source: ImportSource,
    *,
    min_frequency: float = 0,
    workers: int = 1,
    on_rows: Callable[[int], object] = lambda row_count: None,
    on_skip: Callable[[Skip], object] = lambda skip: None,
) -> ImportReport:
    """Replace the previous version of `source` in the ledger and in `database`, reading with `workers` processes.

    Eventualities below `min_frequency` are omitted. `on_rows` receives the size of each batch, and `on_skip` each
    invalid row. If a table has become empty or truncated, that is a skip and the previous version is kept. Raise
    InputError, leaving the graph unchanged, if the source cannot be read.
    """
    with update_ledger(database) as ledger:
        run = _ImportRun(ledger, source, on_rows, on_skip)
        try:
            counts = run.store_source(database, min_frequency, workers)
        except TruncatedInputError as error:
            if not run.previous_counts:
                raise
            run.report_skip(error.skip)
            return ImportReport(0, 0, run.skip_count, is_unchanged=True)
    for line in counts.dangling_lines:
        on_skip(Skip(source.table_names["edges"], line, "its head or tail is not among the eventualities"))
    return ImportReport(counts.eventuality_count, counts.edge_count, run.skip_count + counts.dangling_count)


class _ImportRun:
    """Streams a source into the ledger. Raises TruncatedInputError rather than replace rows by an incomplete table."""

    def __init__(
        self, ledger: Ledger, source: ImportSource, on_rows: Callable[[int], object], on_skip: Callable[[Skip], object]
    ) -> None:
        self._ledger, self._source, self._on_rows, self._on_skip = ledger, source, on_rows, on_skip
        self.previous_counts = get_import_row_counts(ledger, source.name)
        self.skip_count = 0

    def store_source(self, database: Neo4jDatabase, min_frequency: float, workers: int) -> ImportCounts:
        ledger, source = self._ledger, self._source
        content_key = hash_files(
            source.files, NORMALIZATION_VERSION, RULES_VERSION, float(min_frequency), *source.options
        )
        rules = self._read_rules()
        nodes = self._check_batches("eventualities", source.reader.read_nodes(workers))
        edges = self._check_batches("edges", source.reader.read_edges(workers))
        aliases = self._check_batches("aliases", source.reader.read_aliases())
        counts = replace_import(ledger, source.name, content_key, nodes, edges, min_frequency, aliases=aliases)
        ledger.sources.remove_imported_runs(source.name)
        if rules:
            rules.store_rules(database, ledger, source.name)
        return counts

    def report_skip(self, skip: Skip) -> None:
        self.skip_count += 1
        self._on_skip(skip)

    def _check_skips(self, skips: Iterable[Skip]) -> None:
        for skip in skips:
            if isinstance(skip, IncompleteFile) and self.previous_counts:
                raise TruncatedInputError(skip.file, skip.line, skip.reason)
            self.report_skip(skip)

    def _check_batches(self, table: str, batches: Iterator[ImportBatch]) -> Iterator[pa.RecordBatch]:
        row_count, first_skip = 0, None
        for batch in batches:
            self._check_skips(batch.skips)
            first_skip = first_skip or next(iter(batch.skips), None)
            row_count += batch.rows.num_rows
            self._on_rows(batch.rows.num_rows)
            yield batch.rows
        if row_count or table not in self._source.table_names:
            return
        if table == "eventualities" and first_skip:
            raise InputError(f"{first_skip}. No eventuality can be read, so nothing was imported.")
        if table == "eventualities" or self.previous_counts.get(table):
            self._check_skips([IncompleteFile(self._source.table_names[table], 1, "the table has no valid rows")])

    def _read_rules(self) -> ImportedRules | None:
        path, reader = self._source.rules_file, self._source.reader
        if not path or not isinstance(reader, TableGraphReader):
            return None
        from ..entailment.rule_import import read_rules  # its word lists are slow to import

        rules = read_rules(reader.read_rule_rows(path), path)
        self._check_skips(rules.skips)
        if not rules.scores and self._ledger.sources.list_imported_runs(self._source.name):
            raise TruncatedInputError(str(path), 1, "the table has no valid rows")
        return rules
