"""Converts the rows of an Excel workbook to documents. The row number serves as the line number."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from ...core.delimited import MAX_HEADER_LINE_NUMBER, MissingFieldError, find_columns
from ...core.document import Document, Skip
from ...core.errors import InputError
from ...core.streams import TruncatedInputError
from .archive import Archive, ArchiveLimitError, open_archive
from .options import ReadOptions
from .records import NumberedRecord, SkippedRecord, convert_records
from .xml_parts import XmlStart, read_xml_events

MAX_SHEET_ROWS = 1_048_576  # Excel's own limit
# openpyxl builds a tree of objects for each row, each shared string, and all the other XML of a member.
MAX_UNSTREAMED_ELEMENTS = 500_000

_STREAMED_TAGS = ("row", "si")
_ERROR_VALUES = frozenset("#NULL! #DIV/0! #VALUE! #REF! #NAME? #NUM! #N/A".split())

log = logging.getLogger(__name__)


def read_xlsx(path: Path | None, options: ReadOptions) -> Iterator[Document | Skip]:
    """Yield a document or a Skip for each row of each visible sheet of `path` that has the columns in `options`.

    Raise MissingFieldError if no sheet has them, and InputError if the file is encrypted, corrupt or over a limit.
    """
    with open_archive(path) as archive:
        if formula_count := _check_members(archive):
            message = "%s: %d formulas have no stored value and are read as blank. Open and save the file in Excel."
            log.warning(message, archive.file, formula_count)
        yield from convert_records(_read_records(archive, options), archive.file, options)


def _check_members(archive: Archive) -> int:
    """Return the number of formulas without a stored value. Raise InputError if a member exceeds the limits."""
    formula_count = 0
    for member in archive.zip_file.infolist():
        if not member.filename.lower().endswith((".xml", ".rels")):
            archive.budget.consume_bytes(member.file_size)
            continue
        element_count = outer_count = 0
        last_tag, lacks_value, is_string_result = "", False, False
        for event in read_xml_events(archive, member):
            if isinstance(event, str):
                lacks_value &= last_tag != "v"
            elif isinstance(event, XmlStart):
                last_tag = event.tag
                if event.tag == "c":
                    lacks_value, is_string_result = False, event.attributes.get("t") == "str"
                lacks_value |= event.tag == "f" and not is_string_result  # a string result can be empty
                outer_count = element_count if event.tag in _STREAMED_TAGS else outer_count
                element_count += member.filename != "xl/calcChain.xml"  # which openpyxl does not load
                if element_count > MAX_UNSTREAMED_ELEMENTS:
                    raise ArchiveLimitError(
                        f"{archive.file}/{member.filename}: more than {MAX_UNSTREAMED_ELEMENTS:,} XML elements in one "
                        "row or outside the rows. Save the sheet as CSV."
                    )
            elif event.tag in _STREAMED_TAGS:
                element_count = outer_count
            elif event.tag == "c":
                formula_count += lacks_value
    return formula_count


def _read_records(archive: Archive, options: ReadOptions) -> Iterator[NumberedRecord | Skip]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about formatting that openpyxl does not support
            workbook = load_workbook(archive.stream, read_only=True, data_only=True, keep_links=False)
        with closing(workbook):
            yield from _read_sheets(workbook.worksheets, archive, options)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no exception type for invalid content
        raise InputError(f"{archive.file}: the file is corrupt, or not an Excel workbook ({error}).") from error


def _read_sheets(sheets: list[Any], archive: Archive, options: ReadOptions) -> Iterator[NumberedRecord | Skip]:
    required = list(filter(None, [options.text_field, options.id_field]))
    omitted_titles, best_candidate, has_header = [], [], False
    for sheet in sheets:
        sheet.reset_dimensions()  # some writers declare wrong ones
        rows = enumerate(sheet.iter_rows(values_only=True), 1)
        has_content = False
        for _, cells in islice(rows, MAX_HEADER_LINE_NUMBER):
            names = ["" if cell is None else str(cell).strip() for cell in cells]
            if sheet.sheet_state == "visible" and len(find_columns(names, required)) == len(set(required)):
                has_header = True
                yield from _read_rows(rows, names, sheet.title if len(sheets) > 1 else None, archive, options)
                break
            candidate = list(filter(None, names))
            has_content |= bool(candidate)
            if len(best_candidate) < min(2, len(candidate)):
                best_candidate = candidate
        else:
            omitted_titles += [repr(sheet.title)] * has_content
    if not has_header and not best_candidate:
        raise TruncatedInputError(archive.file, 1, "the file is empty")
    if not has_header:
        present = find_columns(best_candidate, required)
        missing = [name for name in required if name not in present] or required
        raise MissingFieldError.from_field_names(archive.file, missing, best_candidate)
    if omitted_titles:
        message = "%s: sheets that are hidden or lack the column %r are not read (%s)."
        log.warning(message, archive.file, options.text_field, ", ".join(omitted_titles[:5]))


def _read_rows(
    rows: Iterator[tuple[int, tuple]], header: list[str], title: str | None, archive: Archive, options: ReadOptions
) -> Iterator[NumberedRecord | Skip]:
    columns = find_columns(header, [options.text_field, options.id_field or "id"])
    for name, index in columns.items():
        if header.count(header[index]) > 1:
            raise InputError(f"{archive.file}: two columns are named {name!r}. Rename or remove one.")
    text_name = header[columns[options.text_field]]
    for number, cells in rows:
        if number > MAX_SHEET_ROWS:
            raise ArchiveLimitError(f"{archive.file}: a sheet has more than {MAX_SHEET_ROWS:,} rows.")
        record = {name: _convert_cell(cell) for name, cell in zip(header, cells, strict=False) if name}
        # A shared string is stored once however many cells have it, and the cells before the last need no storage.
        archive.budget.consume_bytes(1 + len(cells) + sum(len(cell) for cell in cells if isinstance(cell, str)))
        values = [str(value).strip() for value in record.values() if value is not None]
        if not any(values) or values == list(filter(None, header)):
            continue
        text = record.get(text_name)
        if text in _ERROR_VALUES:
            yield SkippedRecord(archive.file, number, f"the cell {text_name!r} has the error value {text}")
        else:
            record[text_name] = "" if text is None else str(text).replace("_x000D_", "")
            yield number, ({"sheet": title} if title else {}) | record


def _convert_cell(cell: Any) -> Any:
    """Return `cell`, as a date if it has no time of day: Excel has one type for both."""
    return cell.date() if isinstance(cell, datetime) and cell.time() == time.min else cell
