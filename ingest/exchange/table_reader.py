"""Reads a graph from TSV, CSV or Parquet tables."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched
from pathlib import Path

import pyarrow as pa

from ...core.delimited import Row, check_decimal_marks, parse_number, read_table
from ...core.document import Document, Skip
from ...core.errors import InputError
from ...core.eventuality import compute_eventuality_id
from ...core.parquet import read_parquet
from ...core.relation import Origin
from ...core.streams import get_format_suffix
from ...model.extraction.extractor import extract_documents
from ..executors.process_pool import map_in_processes
from ..ledger.imports import ALIAS_SCHEMA, EDGE_SCHEMA, NODE_SCHEMA
from .aser.inflection import is_inflected_verb
from .formula_escaping import unescape_formula
from .rows import (
    MAX_TEXT_CHARACTERS,
    ImportBatch,
    LedgerRow,
    NormalizedEventuality,
    build_batch,
    build_edge_row,
    build_node_row,
    build_verbatim_eventuality,
)

MAX_BATCH_ROWS = 10_000

_NUMERIC_COLUMNS = ("frequency", "weight", "hedged_weight")
# These distinguish an English clause from a sequence of lemmas.
_PLAIN_CLAUSE = re.compile(r"(?:[^\W_]|['’ -])+[.!]?")
_NON_CANONICAL_TOKEN = re.compile(r"[.!’]|'(?!s\b)|\b(?:an?|the|am|is|are|were|will|do not) ")
_INFLECTIONAL_SUFFIX = re.compile(r"\w(?:[^\Wsu]s|ed|ing)\b")
_LEMMATIZED_BE = re.compile(r"(?<! to)(?<!ould)(?<! will)(?<! can)(?<! must)(?<! may)(?<! might)(?<! not) be\b")
_ARTICLE = re.compile(r"\b(?:the|an?(?! few| little| be\b)) +")


@dataclass(frozen=True)
class TableGraphReader:
    """A GraphReader for table files in `encoding`. `parser` analyzes eventualities that are written in English."""

    eventualities_path: Path
    relations_path: Path
    aliases_path: Path | None
    encoding: str
    parser: str

    def read_nodes(self, workers: int) -> Iterator[ImportBatch]:
        """Yield the eventualities, normalized in `workers` processes."""
        path = self.eventualities_path
        batches = self._read_batches(path, ["id", "text"], ["name", "pattern", "frequency", "structure"])
        return map_in_processes(partial(_convert_nodes, str(path), self.parser), batches, workers)

    def read_edges(self, workers: int) -> Iterator[ImportBatch]:
        """Yield the relations. They need no analysis, so `workers` is unused."""
        path = self.relations_path
        for rows in self._read_batches(path, ["head", "type", "tail", "weight"], ["origin", "hedged_weight"]):
            yield _convert_rows(rows, str(path), _convert_edge, EDGE_SCHEMA)

    def read_aliases(self) -> Iterator[ImportBatch]:
        """Yield the rows of the alias table, if there is one."""
        if self.aliases_path:
            for rows in self._read_batches(self.aliases_path, ["alias", "id"]):
                yield _convert_rows(rows, str(self.aliases_path), _convert_alias, ALIAS_SCHEMA)

    def read_rule_rows(self, path: Path) -> Iterator[Row | Skip]:
        """Yield the premise, hypothesis and score of each row of the entailment table `path`."""
        return self._read_rows(path, ["premise", "hypothesis", "score"], ())

    def _read_batches(
        self, path: Path, required: Sequence[str], optional: Sequence[str] = ()
    ) -> Iterator[Sequence[Row | Skip]]:
        return batched(self._read_rows(path, required, optional), MAX_BATCH_ROWS, strict=False)

    def _read_rows(self, path: Path, required: Sequence[str], optional: Sequence[str]) -> Iterator[Row | Skip]:
        if get_format_suffix(path) == ".parquet":
            yield from _read_parquet_rows(path, required, optional)
            return
        for row in read_table(path, required, optional, self.encoding):
            if isinstance(row, Row):
                for name, cell in row.cells.items():
                    if cell[:1] == "'":
                        row.cells[name] = unescape_formula(cell)
            yield row


def _read_parquet_rows(path: Path, required: Sequence[str], optional: Sequence[str]) -> Iterator[Row]:
    row_number = 0
    for batch in read_parquet(path, required, optional):
        try:
            columns = [column.cast(pa.string()).fill_null("").to_pylist() for column in batch.columns]
        except pa.ArrowException as error:
            raise InputError(f"{path}: a column contains neither text nor numbers ({error})") from error
        names = batch.schema.names
        for cells in zip(*columns, strict=True):
            yield Row(row_number := row_number + 1, dict(zip(names, cells, strict=True)))


def _convert_rows(
    rows: Sequence[Row | Skip], file: str, convert_row: Callable[[Row], LedgerRow | None], schema: pa.Schema
) -> ImportBatch:
    """Apply `convert_row`, which returns None to omit a row and raises ValueError to skip and report it."""
    ledger_rows, skips = [], []
    for column in _NUMERIC_COLUMNS:
        check_decimal_marks(rows, column, file)
    for row in rows:
        try:
            if isinstance(row, Skip):
                skips.append(row)
            elif ledger_row := convert_row(row):
                ledger_rows.append(ledger_row)
        except ValueError as error:
            skips.append(Skip(file, row.line, str(error)))
    return build_batch(ledger_rows, skips, schema)


def _convert_edge(row: Row) -> LedgerRow | None:
    cells = row.cells
    weight, hedged_weight = parse_number(cells["weight"]), parse_number(cells.get("hedged_weight", "").strip() or "0")
    head, tail = _normalize_id(cells["head"]), _normalize_id(cells["tail"])
    origin = cells.get("origin") or Origin.IMPORT
    edge = build_edge_row(head, tail, cells["type"], origin, weight, hedged_weight, row.line)
    return edge if weight else None


def _convert_alias(row: Row) -> LedgerRow:
    return {"alias": row.cells["alias"], "id": row.cells["id"].strip()}


def _normalize_id(id: str) -> str:
    """Strip `id`, and the ".0" that a data frame appends to integers in a column of floats."""
    id = id.strip()
    return id[:-2] if id.endswith(".0") and id[:-2].isdecimal() else id


def _convert_nodes(file: str, parser: str, rows: Sequence[Row | Skip]) -> ImportBatch:
    clauses = {row.line: row.cells["text"].strip() for row in rows if isinstance(row, Row) and _needs_parser(row.cells)}
    extractions = extract_documents(parser, [Document(None, clause) for clause in clauses.values()])
    extracted_by_line = {
        line: NormalizedEventuality(node.text, node.name, node.pattern, node.negated, node.structure)
        for (line, clause), extraction in zip(clauses.items(), extractions, strict=True)
        for node in extraction.eventualities
        if node.name.lower().split() == clause.rstrip(".!").lower().split()
    }

    def convert_node(row: Row) -> LedgerRow:
        cells = row.cells
        eventuality = extracted_by_line.get(row.line) or _build_unparsed_eventuality(cells)
        if name := cells.get("name"):
            eventuality = eventuality._replace(name=name)
        frequency = parse_number(cells.get("frequency", "").strip() or "1")
        return build_node_row(_normalize_id(cells["id"]), eventuality, frequency)

    return _convert_rows(rows, file, convert_node, NODE_SCHEMA)


def _has_canonical_id(cells: dict[str, str]) -> bool:
    return cells["id"].strip() == compute_eventuality_id(cells["text"])


def _needs_parser(cells: dict[str, str]) -> bool:
    """Return True if the text cell is an English clause rather than a sequence of lemmas."""
    text = cells["text"].strip()
    if _has_canonical_id(cells) or len(text) > MAX_TEXT_CHARACTERS or not _PLAIN_CLAUSE.fullmatch(text):
        return False
    if not text.islower():
        return True
    if _LEMMATIZED_BE.search(text):
        return False
    has_separate_name = cells.get("name", "") not in ("", text)  # which implies that the text is meant as lemmas
    is_inflected = _INFLECTIONAL_SUFFIX.search(text) or any(map(is_inflected_verb, text.split()))
    return bool(_NON_CANONICAL_TOKEN.search(text) or (is_inflected and not has_separate_name))


def _build_unparsed_eventuality(cells: dict[str, str]) -> NormalizedEventuality:
    name = text = cells["text"]
    if not _has_canonical_id(cells):
        name = text = unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()
        if _LEMMATIZED_BE.search(text) and _PLAIN_CLAUSE.fullmatch(text):
            text = _ARTICLE.sub("", text.lower().rstrip(".!"))
    return build_verbatim_eventuality(text, name, cells.get("pattern", "").strip(), cells.get("structure", "").strip())
