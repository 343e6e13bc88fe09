"""Reads CSV and TSV files as people and spreadsheets save them: finds the header, selects columns, parses numbers."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self, TextIO

from .delimited_records import NumberedLine, RecordError, RecordSplitter, read_numbered_lines
from .document import Skip
from .errors import InputError
from .streams import (
    MAX_RECORD_CHARACTERS,
    RECORD_TOO_LONG,
    TRUNCATED_RECORD,
    IncompleteFile,
    TruncatedInputError,
    get_display_name,
    open_text,
)

MAX_HEADER_LINE_NUMBER = 50
_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"  # for a single-column table, in which a comma is text


class Row(NamedTuple):
    """The selected cells of a table row by column name, and the line on which the row starts."""

    line: int
    cells: dict[str, str]


def normalize_field_name(name: str) -> str:
    """Return a key that is equal for spellings of `name` such as "Review Text", "review_text" and " REVIEW-TEXT"."""
    return re.sub(r"[\s_\-\ufeff]+", "", name).casefold()


class MissingFieldError(InputError):
    """A table or record lacks a required field."""

    @classmethod
    def from_field_names(cls, file: str, missing: Iterable[str], present: Iterable[str]) -> Self:
        """Return an error for `file` that lists the `missing` fields and the first `present` ones."""
        present_names = ", ".join(repr(name[:40]) for name in islice(present, 30)) or "none"
        return cls(f"{file}: no field {' or '.join(map(repr, missing))}. Fields found: {present_names}.")


def find_columns(names: Sequence[str], requested: Iterable[str]) -> dict[str, int]:
    """Return the index in `names` of each `requested` name that is present. An exact match takes precedence."""
    keys = [normalize_field_name(name) for name in names]
    return {
        name: names.index(name) if name in names else keys.index(normalize_field_name(name))
        for name in requested
        if normalize_field_name(name) in keys
    }


def read_table(
    path: Path | None, required: Sequence[str], optional: Sequence[str] = (), encoding: str = "utf-8"
) -> Iterator[Row | Skip]:
    """Open `path` (None is standard input) with `encoding`, and yield the items of `read_rows`."""
    with open_text(path, encoding, newline="") as text:
        yield from read_rows(text, get_display_name(path), required, optional)


def read_rows(text: TextIO, file: str, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row | Skip]:
    """Yield the items of `read_cells`, with each row reduced to its `required` and `optional` columns."""
    columns, rows = read_cells(text, file, required, optional)
    for row in rows:
        yield row if isinstance(row, Skip) else Row(row[0], {name: row[1][index] for name, index in columns.items()})


def read_cells(
    text: TextIO, file: str, required: Sequence[str], optional: Sequence[str] = (), includes_all: bool = False
) -> tuple[dict[str, int], Iterator[tuple[int, list[str]] | Skip]]:
    """Return the indexes of the `required` and `optional` columns, and an iterator over (line, cells) of each row.

    The header is the first line of `text` that names every required column. A malformed row gives a Skip for `file`,
    and a truncated last row an IncompleteFile. Raise MissingFieldError if there is no header, TruncatedInputError if
    the input is empty, and InputError if a selected column name is duplicated. `includes_all` adds the indexes of the
    other named columns.
    """
    lines = read_numbered_lines(text)
    header, separator = _find_header(lines, file, required)
    columns = find_columns(header, [*required, *optional])
    for name, index in columns.items():
        if header.count(header[index]) > 1:
            raise InputError(f"{file}: two columns are named {name!r}. Rename or remove one.")
    if includes_all:
        selected_indexes = set(columns.values())
        for index, name in enumerate(map(str.strip, header)):
            if name and index not in selected_indexes:
                columns.setdefault(name, index)
    column_count, min_cell_count = len(header), max(columns[name] for name in required) + 1

    def generate_rows() -> Iterator[tuple[int, list[str]] | Skip]:
        for number, cells in RecordSplitter(lines, separator, column_count):
            if isinstance(cells, RecordError):
                if cells is RecordError.TOO_LONG:
                    yield Skip(file, number, RECORD_TOO_LONG)
                else:
                    yield IncompleteFile(file, number, TRUNCATED_RECORD)
            elif cells == header or not "".join(cells).strip():
                continue
            elif len(cells) == column_count:
                yield number, cells
            elif len(cells) < min_cell_count or any(map(str.strip, cells[column_count:])):
                yield Skip(file, number, f"a row of {len(cells)} cells, where the header has {column_count}")
            else:
                yield number, cells + [""] * (column_count - len(cells))

    return columns, generate_rows()


def _find_header(lines: Iterator[NumberedLine], file: str, required: Sequence[str]) -> tuple[list[str], str]:
    """Consume `lines` up to the header, and return its column names and separator."""
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    best_candidate: list[str] = []
    for _, line in islice(lines, MAX_HEADER_LINE_NUMBER):
        line = line.lstrip("#").rstrip("\r\n")
        splits = [
            (next(csv.reader([line], delimiter=separator, skipinitialspace=True)), separator)
            for separator in _SEPARATORS
        ]
        for names, separator in sorted(splits, key=lambda split: -len(split[0])):
            if len(find_columns(names, required)) == len(set(required)):
                return names, separator if len(names) > 1 else _NO_SEPARATOR
            candidate = [name for name in names if name.strip()]
            if len(best_candidate) < min(2, len(candidate)):
                best_candidate = candidate
    if not best_candidate and next(lines, None) is None:
        raise TruncatedInputError(file, 1, "the file is empty")
    present = find_columns(best_candidate, required)
    raise MissingFieldError.from_field_names(file, [name for name in required if name not in present], best_candidate)


def parse_number(cell: str) -> float:
    """Parse `cell`, which may have a decimal comma and digit grouping.

    Raise ValueError if it is ambiguous, such as "1,234", or is not a finite number.
    """
    try:
        number = float(cell)
    except ValueError:
        number = _parse_localized_number(cell)
    if not math.isfinite(number):
        raise ValueError(f"{cell[:40]!r} is not a number")
    return number


def check_decimal_marks(rows: Sequence[Row | Skip], column: str, file: str) -> None:
    """Raise InputError if `column` of `rows` from `file` has both a decimal comma and a value such as "1.500"."""
    cells = [(row.line, row.cells.get(column, "")) for row in rows if isinstance(row, Row)]
    if any("," in cell and "." not in cell.rpartition(",")[2] for _, cell in cells):
        for line, cell in cells:
            if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell.strip()):
                raise InputError(
                    f"{file}:{line}: {cell!r} is ambiguous, because other rows have decimal commas. "
                    "Save the numbers without thousands separators."
                )


def _parse_localized_number(cell: str) -> float:
    text = re.sub(r"(?<=\d)[\s'’](?=\d{3})", "", cell.strip()).replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"{text!r} is ambiguous: write {text.replace(',', '')} or {text.replace(',', '.')}")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        text = text.replace(",", "")
    elif re.fullmatch(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?", text):
        text = text.replace(".", "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan
