"""Splits CSV and TSV text into records.

Many tables are written without quoting, so a quote that does not delimit a valid quoted cell is literal text. Deciding
that can take any amount of lookahead, which is buffered on disk beyond a fixed size.
"""

import csv
import pickle
from collections.abc import Iterator
from enum import Enum, auto
from tempfile import SpooledTemporaryFile
from typing import Any, TextIO

from . import streams

_MAX_IN_MEMORY_LOOKAHEAD_BYTES = 4 << 20
_LINE_ENDINGS = ("\n", "\r")

type NumberedLine = tuple[int, str]


class RecordError(Enum):
    """Why a record has no cells."""

    TOO_LONG = auto()
    TRUNCATED = auto()


class _QuoteState(Enum):
    OPEN = auto()  # the line ends inside a quoted cell
    CLOSED = auto()
    INVALID = auto()


class _OversizedLine(str):
    """Replaces a line that exceeds the record limit: a quote if the line has an odd number of them, or else empty."""

    __slots__ = ()


def read_numbered_lines(text: TextIO) -> Iterator[NumberedLine]:
    """Yield each line of `text` with its 1-based number, as input for `RecordSplitter`."""
    quote_counts: list[int] = []
    for number, line in enumerate(streams.read_lines(text, lambda chunk: quote_counts.append(chunk.count('"'))), 1):
        if line is None:
            line = _OversizedLine('"' * (sum(quote_counts) % 2))
            quote_counts.clear()
        yield number, line


class RecordSplitter:
    """Iterates over the first line number and the cells of each record in `lines`, which follow the header.

    `separator` and `column_count` are those of the header.
    """

    def __init__(self, lines: Iterator[NumberedLine], separator: str, column_count: int) -> None:
        self._lines, self._separator, self._column_count = lines, separator, column_count
        self._replays: list[Iterator[NumberedLine]] = []  # a stack of lookahead that is to be read again
        self._uses_quoting = False
        self._has_short_rows = False
        csv.field_size_limit(streams.MAX_RECORD_CHARACTERS)

    def __iter__(self) -> Iterator[tuple[int, list[str] | RecordError]]:
        while entry := self._read_line():
            number, line = entry
            record = None
            if '"' in line:
                record = self._read_quoted_record(line)
            if record is None:
                record = RecordError.TOO_LONG if type(line) is _OversizedLine else self._split_unquoted(line)
            yield number, record

    def _read_line(self) -> NumberedLine | None:
        while self._replays:
            if entry := next(self._replays[-1], None):
                return entry
            self._replays.pop()
        return next(self._lines, None)

    def _split_unquoted(self, line: str) -> list[str] | RecordError:
        return self._check_cell_count(line.rstrip("\r\n").split(self._separator), line)

    def _check_cell_count(self, cells: list[str], last_line: str) -> list[str] | RecordError:
        """Detect a truncated last record: it has no line ending, and is the first record with too few cells."""
        if len(cells) < self._column_count and "".join(cells).strip():
            if not self._has_short_rows and not last_line.endswith(_LINE_ENDINGS):
                return RecordError.TRUNCATED
            self._has_short_rows = True
        return cells

    def _read_quoted_record(self, first_line: str) -> list[str] | RecordError | None:
        """Return the record that starts at `first_line`, or None if its quotes are literal text."""
        state, cells = self._parse_line(first_line, is_continuation=False)
        if state is _QuoteState.INVALID:
            return None
        if state is _QuoteState.CLOSED:
            self._uses_quoting = self._uses_quoting or "".join(cells).count('"') < first_line.count('"')
            return self._check_cell_count(cells, first_line)

        lookahead = SpooledTemporaryFile(_MAX_IN_MEMORY_LOOKAHEAD_BYTES)  # noqa: SIM115 (closed by _replay_lines)
        line, line_count, length = first_line, 1, _get_length(first_line)
        are_complete_rows = self._is_complete_row(first_line)
        while state is _QuoteState.OPEN and (entry := self._read_line()):
            pickle.dump(entry, lookahead)
            line = entry[1]
            line_count, length = line_count + 1, length + _get_length(line)
            are_complete_rows = are_complete_rows and self._is_complete_row(line)
            if '"' in line:
                state, _ = self._parse_line(line, is_continuation=True)

        if state is _QuoteState.CLOSED and not (are_complete_rows and self._separator == "\t"):
            self._uses_quoting = True
            if length >= streams.MAX_RECORD_CHARACTERS:
                lookahead.close()
                return RecordError.TOO_LONG
            lines = [first_line, *(line for _, line in _replay_lines(lookahead))]
            return self._check_cell_count(next(self._create_reader(lines)), line)
        if state is _QuoteState.OPEN:  # at the end of the input
            is_terminated = line.endswith(_LINE_ENDINGS)
            is_unquoted_table = are_complete_rows and (is_terminated or line_count > 1)
            if not is_unquoted_table and (self._uses_quoting or not is_terminated and self._separator != "\t"):
                lookahead.close()
                return RecordError.TRUNCATED
        self._replays.append(_replay_lines(lookahead))
        return None

    def _is_complete_row(self, line: str) -> bool:
        return line.count(self._separator) == self._column_count - 1

    def _parse_line(self, line: str, is_continuation: bool) -> tuple[_QuoteState, list[str]]:
        """Return the quote state after `line`, and its cells. With `is_continuation`, it starts in a quoted cell."""
        if type(line) is _OversizedLine:
            return _QuoteState.CLOSED if is_continuation else _QuoteState.OPEN, []
        # The reader consumes the extra quote only if `line` leaves a cell open.
        reader = self._create_reader(['"' + line if is_continuation else line, '"'])
        try:
            cells = next(reader)
        except csv.Error:
            return _QuoteState.INVALID, []
        return _QuoteState.CLOSED if reader.line_num == 1 else _QuoteState.OPEN, cells

    def _create_reader(self, lines: list[str]) -> Any:
        return csv.reader(lines, delimiter=self._separator, strict=True, skipinitialspace=self._separator != "\t")


def _get_length(line: str) -> int:
    return streams.MAX_RECORD_CHARACTERS if type(line) is _OversizedLine else len(line)


def _replay_lines(lookahead: SpooledTemporaryFile[bytes]) -> Iterator[NumberedLine]:
    """Yield the lines that were pickled to `lookahead`, and close it."""
    with lookahead:
        end = lookahead.tell()
        lookahead.seek(0)
        while lookahead.tell() < end:
            yield pickle.load(lookahead)
