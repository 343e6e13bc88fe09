"""Converts records to documents: JSON values, and rows of CSV, TSV or Parquet."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TextIO

from ...core.delimited import MissingFieldError, find_columns, read_cells
from ...core.document import Document, Skip
from ...core.errors import InputError
from ...core.metadata import Metadata, flatten_fields, select_metadata
from ...core.streams import IncompleteFile, TruncatedInputError
from .chunking import split_into_parts
from .gutenberg import mask_gutenberg_boilerplate
from .options import CHAT_FIELDS, DEFAULT_TEXT_FIELD, ReadOptions

MISSING = object()
SURROGATE = re.compile("[\ud800-\udfff]")

_MAX_DEFERRED_SKIPS = 1000  # if this many leading records all lack the text field, its name is wrong

type NumberedRecord = tuple[int, Any]  # the input line and the decoded value


@dataclass(frozen=True, slots=True)
class SkippedRecord(Skip):
    """A whole record that was omitted, with its id if that is known."""

    id: str | None = None


class TruncatedRecord(SkippedRecord, IncompleteFile):
    """The record inside which a file ends."""

    __slots__ = ()


def split_document(
    id: str | None, text: str, line: int = 1, spans_lines: bool = False, metadata: Metadata | None = None
) -> Iterator[Document]:
    """Yield the parts of the record `id`, with its `text` and `metadata`. The rest is as for `split_into_parts`."""
    text = SURROGATE.sub("\ufffd", text)  # JSON allows unpaired surrogates, and UTF-8 does not
    for part in mask_gutenberg_boilerplate(split_into_parts(id, [text], line, spans_lines)):
        part.is_record, part.metadata = True, metadata or None
        yield part


def get_field(record: Any, name: str) -> Any:
    """Return the field of `record` that has any spelling of `name`, or MISSING.

    "a.b" is a nested field, or a list of the field b of each object in the list a.
    """
    if not isinstance(record, dict):
        return MISSING
    if name in record:
        return record[name]
    if (key := _find_key(tuple(record), name)) is not None:
        return record[key]
    outer_name, dot, inner_name = name.partition(".")
    outer = get_field(record, outer_name) if dot else MISSING
    if isinstance(outer, list):
        return [value for member in outer if (value := get_field(member, inner_name)) is not MISSING] or MISSING
    return get_field(outer, inner_name)


def get_text_field(record: Any, name: str) -> Any:
    """Return `get_field(record, name)`, or the turns of a chat `record` that lacks the default text field."""
    text = get_field(record, name)
    if text is MISSING and name == DEFAULT_TEXT_FIELD:
        return next((turns for field in CHAT_FIELDS if (turns := get_field(record, field)) is not MISSING), MISSING)
    return text


@lru_cache(maxsize=256)
def _find_key(keys: tuple[str, ...], name: str) -> str | None:
    indexes = find_columns(keys, [name])
    return keys[indexes[name]] if indexes else None


def convert_records(
    records: Iterable[NumberedRecord | Skip], file: str, options: ReadOptions
) -> Iterator[Document | Skip]:
    """Yield the document parts of the `records` of `file`, and a Skip for each record without text.

    Raise InputError if no record is valid, or if the records lack the fields that `options` name.
    """
    deferred_skips: list[Skip] | None = []  # None once a valid record shows that `options` fit the file
    seen_fields: dict[str, Any] = {}
    unseen_metadata_fields, first_record = list(options.metadata_fields or ()), {}
    for record in records:
        if isinstance(record, Skip):
            item = record
        else:
            item = _convert_record(record, file, options, is_first=deferred_skips is not None)
            unseen_metadata_fields = [name for name in unseen_metadata_fields if get_field(record[1], name) is MISSING]
            first_record = first_record or (record[1] if isinstance(record[1], dict) else {})
        if isinstance(item, Document):
            yield from deferred_skips or ()
            deferred_skips = None
            yield from split_document(item.id, item.text, item.line, metadata=item.metadata)
        elif deferred_skips is None:
            yield item
        else:
            deferred_skips.append(item)
            if not isinstance(record, Skip) and isinstance(record[1], dict):
                seen_fields |= record[1]
            if len(deferred_skips) == _MAX_DEFERRED_SKIPS:
                _check_text_field(seen_fields, file, options)
                yield from deferred_skips
                deferred_skips = None
    if deferred_skips:
        _check_text_field(seen_fields, file, options)
        first_skip = deferred_skips[0]
        if isinstance(first_skip, IncompleteFile):
            raise TruncatedInputError(file, first_skip.line, first_skip.reason)
        if not seen_fields:
            raise InputError(f"{first_skip}. No record of the file can be read.")
        yield from deferred_skips
    if unseen_metadata_fields and first_record:
        raise MissingFieldError.from_field_names(file, unseen_metadata_fields, _list_field_names(first_record))


def _check_text_field(fields: dict[str, Any], file: str, options: ReadOptions) -> None:
    if fields and get_text_field(fields, options.text_field) is MISSING:
        raise MissingFieldError.from_field_names(file, [options.text_field], _list_field_names(fields))


def _list_field_names(record: dict[str, Any]) -> Iterator[str]:
    for name, value in record.items():
        nested = value[0] if isinstance(value, list) and value else value
        yield from (f"{name}.{inner_name}" for inner_name in nested) if isinstance(nested, dict) else [name]


def _convert_record(
    numbered_record: NumberedRecord, file: str, options: ReadOptions, is_first: bool
) -> Document | Skip:
    line, record = numbered_record
    if isinstance(record, str):
        return Document(None, record, line)
    if not isinstance(record, dict):
        return SkippedRecord(file, line, "not a JSON object")
    text, id = get_text_field(record, options.text_field), get_field(record, options.id_field or "id")
    if is_first and options.id_field and id is MISSING and isinstance(text, str | list):
        raise MissingFieldError.from_field_names(file, [options.id_field], _list_field_names(record))
    if isinstance(id, float) and id.is_integer():
        id = int(id)
    id = None if id is MISSING or id is None else SURROGATE.sub("\ufffd", str(id)).strip() or None
    if isinstance(text, list):
        text = _join_turns(text)
    if not isinstance(text, str):
        problem = "is missing" if text is MISSING else "is not text"
        return SkippedRecord(file, line, f"the field {options.text_field!r} {problem}", id)
    return Document(id, text, line, metadata=_select_record_metadata(record, options))


def _join_turns(turns: list[Any]) -> str | None:
    """Return `turns` as paragraphs, or None if one is not text. A turn is a string, null, or a list of typed blocks."""
    blocks = [block for turn in turns for block in (turn if isinstance(turn, list) else [turn])]
    texts = [block.get("text") if isinstance(block, dict) and "type" in block else block for block in blocks]
    texts = [text for text in texts if text is not None]
    return "\n\n".join(texts) if all(isinstance(text, str) for text in texts) else None


def _select_record_metadata(record: dict[str, Any], options: ReadOptions) -> Metadata:
    if options.metadata_fields is not None:
        return select_metadata((name, get_field(record, name)) for name in options.metadata_fields)
    fields = dict(flatten_fields(record))
    names = tuple(fields)
    for excluded_name in (options.text_field, options.id_field or "id"):
        if (key := _find_key(names, excluded_name)) is not None:
            fields.pop(key, None)
    return select_metadata(fields.items())


def read_csv(text: TextIO, file: str, options: ReadOptions) -> Iterator[Document | Skip]:
    """Yield a document for each row of the CSV or TSV `text` of `file`. Raise InputError as `read_cells` does."""
    id_field = options.id_field or "id"
    required = [options.text_field, id_field] if options.id_field else [options.text_field]
    columns, rows = read_cells(text, file, required, [id_field], includes_all=True)
    names = list(columns)
    if options.metadata_fields is None:
        metadata_columns = {name: columns[name] for name in names if name not in (options.text_field, id_field)}
    else:
        metadata_columns = {name: columns[names[i]] for name, i in find_columns(names, options.metadata_fields).items()}
        if missing := [name for name in options.metadata_fields if name not in metadata_columns]:
            raise MissingFieldError.from_field_names(file, missing, names)
    for row in rows:
        if isinstance(row, Skip):
            yield (TruncatedRecord if isinstance(row, IncompleteFile) else SkippedRecord)(file, row.line, row.reason)
            continue
        line, cells = row
        id = cells[columns[id_field]].strip() or None if id_field in columns else None
        metadata = select_metadata((name, cells[index].strip()) for name, index in metadata_columns.items())
        yield from split_document(id, cells[columns[options.text_field]], line, spans_lines=True, metadata=metadata)
