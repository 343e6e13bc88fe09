"""Reads a database of ASER 1.0 or 2.x. Each worker process reads its own range of rows."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pyarrow as pa

from ....core.document import Skip
from ....core.errors import InputError
from ....core.relation import Origin
from ...executors.process_pool import map_in_processes
from ...ledger.imports import EDGE_SCHEMA, NODE_SCHEMA
from ..rows import (
    UNKNOWN_PATTERN,
    ImportBatch,
    LedgerRow,
    NormalizedEventuality,
    build_batch,
    build_edge_row,
    build_node_row,
    build_verbatim_eventuality,
)
from .inflection import are_surface_forms, lemmatize_words
from .normalization import MAX_ASER_WORDS, normalize_tree, normalize_words
from .schema import (
    APPLICATION_ID,
    ASER_1,
    ASER_2,
    EDGE_EXTENSION_TABLE,
    NODE_EXTENSION_TABLE,
    WEIGHT_COLUMNS,
    sum_weight_columns,
)

MAX_BATCH_ROWS = 25_000

_MAX_SAMPLE_ROWS = 2000  # read to distinguish ASER 2.1 from 2.0
_MALFORMED_JSON_ERRORS = (ValueError, KeyError, TypeError, AttributeError)

type RowidRange = tuple[int, int]  # inclusive


class AserGraphReader:
    """A GraphReader for the KG.db at `path`, which it opens read-only. Raise InputError if it is not ASER's."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._connect() as connection:
            node_columns, edge_columns, node_extension, edge_extension = (
                {name.lower() for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", [table])}
                for table in ("Eventualities", "Relations", NODE_EXTENSION_TABLE, EDGE_EXTENSION_TABLE)
            )
            if not node_columns or not edge_columns:
                raise InputError(f"{path}: not an ASER database, which has the tables Eventualities and Relations.")
            self._is_export = connection.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
            self._has_extensions = bool(node_extension and edge_extension)
            self._has_info = "info" in node_columns
            self._schema = ASER_2 if ASER_2.head_column in edge_columns else ASER_1
            self._has_surface_forms = (
                self._has_info and not self._is_export and are_surface_forms(_sample_tagged_words(connection))
            )

    def read_nodes(self, workers: int) -> Iterator[ImportBatch]:
        """Yield the eventualities, normalized in `workers` processes."""
        return map_in_processes(self._read_node_range, self._split_table("Eventualities"), workers)

    def read_edges(self, workers: int) -> Iterator[ImportBatch]:
        """Yield an edge for each positive weight of each relation, read in `workers` processes."""
        return map_in_processes(self._read_edge_range, self._split_table("Relations"), workers)

    def read_aliases(self) -> Iterator[ImportBatch]:
        """Yield nothing: the format has no alias table."""
        return iter(())

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(f"{self._path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
                yield connection
        except sqlite3.Error as error:
            raise InputError(f"{self._path}: not an ASER database, or a corrupt one ({error}).") from error

    def _split_table(self, table: str) -> Iterator[RowidRange]:
        query = f"SELECT min(rowid), max(rowid) FROM (SELECT rowid FROM {table} WHERE rowid > ? ORDER BY 1 LIMIT ?)"
        with self._connect() as connection:
            rowids = (0, -(2**63))
            while (rowids := connection.execute(query, [rowids[1], MAX_BATCH_ROWS]).fetchone())[0] is not None:
                yield rowids

    def _select_range(
        self, table: str, columns: list[str], extension_table: str, extension_columns: list[str], rowids: RowidRange
    ) -> list[Any]:
        """Return the rowid, `columns` and `extension_columns` (NULL without an extension row) of rows in `rowids`."""
        join = f"LEFT JOIN {extension_table} USING (_id)" if self._has_extensions else ""
        selected = ", ".join([*columns, *(name if join else "NULL" for name in extension_columns)])
        query = f"SELECT {table}.rowid, {selected} FROM {table} {join} WHERE {table}.rowid BETWEEN ? AND ?"
        with self._connect() as connection:
            return connection.execute(query, rowids).fetchall()

    def _read_node_range(self, rowids: RowidRange) -> ImportBatch:
        columns = [
            *map(_cast_to_text, ["_id", "words", "verbs", "skeleton_words", "pattern"]),
            "ifnull(frequency, 1)",
            "info" if self._has_info else "NULL",
        ]
        rows = self._select_range("Eventualities", columns, NODE_EXTENSION_TABLE, ["name", "structure"], rowids)
        nodes, skips = [], []
        for rowid, alias, text, verbs, skeleton, pattern, frequency, info, name, structure in rows:
            try:
                if name is None:
                    eventuality = self._normalize_eventuality(text, verbs, skeleton, pattern or UNKNOWN_PATTERN, info)
                else:
                    eventuality = build_verbatim_eventuality(text, name, pattern, structure or "")
                nodes.append(build_node_row(alias, eventuality, float(frequency)))
            except ValueError as error:
                skips.append(Skip(f"{self._path} (Eventualities)", rowid, str(error)))
        return build_batch(nodes, skips, NODE_SCHEMA)

    def _normalize_eventuality(
        self, text: str, verbs: str, skeleton: str, pattern: str, info: bytes | None
    ) -> NormalizedEventuality:
        lemmas = words = text.split(" ") if self._is_export else text.lower().split()
        if not 0 < len(words) <= MAX_ASER_WORDS:
            raise ValueError(f"an eventuality of {len(words)} words")
        eventuality = None
        if info:
            with suppress(*_MALFORMED_JSON_ERRORS):  # the words alone are enough if the tree is invalid
                tree = orjson.loads(info)
                if not self._is_export:
                    lemmas = lemmatize_words(words, tree["pos_tags"], self._has_surface_forms)
                eventuality = normalize_tree(words, lemmas, tree["pos_tags"], tree["_dependencies"], pattern)
        if eventuality is None:
            lemma_by_word = dict(zip(words, lemmas, strict=True))
            verb_lemmas, skeleton_lemmas = (
                [lemma_by_word.get(word, word) for word in column.lower().split()] for column in (verbs, skeleton)
            )
            eventuality = normalize_words(lemmas, verb_lemmas, skeleton_lemmas, pattern)
        if self._is_export and eventuality.text != text:
            return build_verbatim_eventuality(text, text, pattern, "")
        return eventuality

    def _read_edge_range(self, rowids: RowidRange) -> ImportBatch:
        columns = [
            *map(_cast_to_text, [self._schema.head_column, self._schema.tail_column]),
            *(f"ifnull({name}, 0)" for name in WEIGHT_COLUMNS),
        ]
        rows = self._select_range("Relations", columns, EDGE_EXTENSION_TABLE, ["edges"], rowids)
        extended_edges, plain_rows = [], []
        for row in rows:
            if row[-1] is not None and (edges := _convert_extended_row(row)):
                extended_edges += edges
            else:
                plain_rows.append(row)
        extended_batch = build_batch(extended_edges, [], EDGE_SCHEMA)
        if not plain_rows:
            return extended_batch
        plain_batch = _convert_plain_rows(plain_rows, f"{self._path} (Relations)")
        return ImportBatch(pa.concat_batches([extended_batch.rows, plain_batch.rows]), plain_batch.skips)


def _sample_tagged_words(connection: sqlite3.Connection) -> list[tuple[str, str]]:
    tagged_words = []
    for text, info in connection.execute("SELECT words, info FROM Eventualities LIMIT ?", [_MAX_SAMPLE_ROWS]):
        with suppress(*_MALFORMED_JSON_ERRORS):
            tagged_words += list(zip(text.lower().split(), map(str, orjson.loads(info)["pos_tags"]), strict=True))
    return tagged_words


def _convert_extended_row(row: tuple[Any, ...]) -> list[LedgerRow] | None:
    """Return the edges in the extension of `row`, or None if they are invalid or its weights were edited since."""
    rowid, head, tail, *weights, extension = row
    with suppress(*_MALFORMED_JSON_ERRORS):
        components = orjson.loads(extension)
        if sum_weight_columns(components) == weights:
            return [build_edge_row(head, tail, *component, line=rowid) for component in components]
    return None


def _convert_plain_rows(rows: list[tuple[Any, ...]], table_name: str) -> ImportBatch:
    rowids, heads, tails, *columns, _ = zip(*rows, strict=True)
    try:
        weights = np.array(columns, float).T
    except ValueError:
        numeric_columns = [[cell if isinstance(cell, int | float) else np.nan for cell in cells] for cells in columns]
        weights = np.array(numeric_columns, float).T
    is_valid = np.isfinite(weights) & (weights >= 0)
    skips = [
        Skip(table_name, rowids[row], f"{WEIGHT_COLUMNS[column]} has the weight {columns[column][row]!r:.40}")
        for row, column in np.argwhere(~is_valid)
    ]
    row_indexes, column_indexes = np.nonzero(is_valid & (weights > 0))
    edges = {
        "head": pa.array(heads).take(row_indexes),
        "tail": pa.array(tails).take(row_indexes),
        "type": pa.array(WEIGHT_COLUMNS).take(column_indexes),
        "weight": weights[row_indexes, column_indexes],
        "hedged_weight": np.zeros(len(row_indexes)),
        "origin": pa.repeat(Origin.IMPORT.value, len(row_indexes)),
        "line": np.array(rowids)[row_indexes],
    }
    return ImportBatch(pa.record_batch(edges, schema=EDGE_SCHEMA), skips)


def _cast_to_text(column: str) -> str:
    return f"ifnull(CAST({column} AS TEXT), '')"
