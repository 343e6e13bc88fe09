"""Streams the records of JSON Lines and JSON files."""

from collections.abc import Iterator
from typing import Any, TextIO

from ...core.document import Document, Skip
from ...core.streams import RECORD_TOO_LONG, TRUNCATED_RECORD, format_encoding_error, read_lines
from .json_scanner import DECODER, JsonScanner, format_json_error
from .options import ReadOptions
from .records import MISSING, SURROGATE, NumberedRecord, SkippedRecord, TruncatedRecord, convert_records, get_text_field

# Limits on what is retained of an object without the text field, whose field names an error message lists.
_MAX_MEMBER_FIELD_NAMES = 100
_MAX_OBJECT_FIELDS = 1000
_MAX_LEADING_MEMBERS = 100  # of an array; they are reported as skips if a record follows


def read_jsonl(text: TextIO, file: str, options: ReadOptions) -> Iterator[Document | Skip]:
    """Yield a document or a Skip for each line of `text`. `file` and `options` are as for `convert_records`."""
    return convert_records(_read_line_records(text, file, options), file, options)


def read_json(text: TextIO, file: str, options: ReadOptions) -> Iterator[Document | Skip]:
    """Like `read_jsonl`, for the records of a JSON document. Raise InputError for a syntax error."""
    return convert_records(_read_top_level_records(JsonScanner(text, file), options), file, options)


def _read_line_records(text: TextIO, file: str, options: ReadOptions) -> Iterator[NumberedRecord | Skip]:
    for number, line in enumerate(read_lines(text), 1):
        if line is None:
            yield SkippedRecord(file, number, RECORD_TOO_LONG)
        elif content := line.strip().lstrip("\ufeff"):  # concatenated files keep their byte-order marks
            try:
                record = DECODER.decode(content.removesuffix(","))
                error = None
            except (ValueError, RecursionError) as decode_error:
                record, error = None, format_json_error(decode_error)
            if error and not line.endswith("\n") and content.startswith(("{", '"')):
                yield TruncatedRecord(file, number, f"{error}: {TRUNCATED_RECORD}")
            elif SURROGATE.search(line):  # bytes that did not decode
                yield SkippedRecord(file, number, format_encoding_error(options.encoding))
            else:
                yield SkippedRecord(file, number, error) if error else (number, record)


def _read_top_level_records(scanner: JsonScanner, options: ReadOptions) -> Iterator[NumberedRecord]:
    """Yield the members of a top-level array, each top-level record, and the records inside a wrapper object."""
    while scanner.peek_character():
        if scanner.accept_character("["):
            yield from ((line, scanner.read_value()) for line in scanner.iterate_members("]"))
        elif get_text_field(scanner.peek_value(), options.text_field) is MISSING and scanner.accept_character("{"):
            yield from _read_object_records(scanner, options)
        else:
            yield scanner.line, scanner.read_value()


def _read_object_records(scanner: JsonScanner, options: ReadOptions) -> Iterator[NumberedRecord]:
    """Yield the records that the object just opened wraps, or the object itself if it is not a wrapper."""
    first_line, is_wrapper = scanner.line, False
    fields: dict[str, Any] = {}
    for line in scanner.iterate_members("}"):
        key = scanner.read_value()
        if not isinstance(key, str) or not scanner.accept_character(":"):
            reason = "not valid JSON (expected a quoted name and a colon)"
            raise scanner.create_error(reason, is_truncated=not scanner.peek_character())
        has_text = get_text_field(fields | {key: None}, options.text_field) is not MISSING
        if not has_text and scanner.accept_character("["):  # {"reviews": [{"text": ...}, ...]}
            is_record_array = False
            leading_members: list[NumberedRecord] = []  # those before the first that has the text field
            for member_line in scanner.iterate_members("]"):
                member = scanner.read_value()
                if is_record_array := is_record_array or get_text_field(member, options.text_field) is not MISSING:
                    is_wrapper = True
                    yield from leading_members
                    leading_members.clear()
                    yield member_line, member
                    continue
                if len(leading_members) < _MAX_LEADING_MEMBERS:
                    leading_members.append((member_line, {} if isinstance(member, dict) else None))
                if not isinstance(member, dict):
                    fields.setdefault(key, None)
                elif len(fields) < _MAX_MEMBER_FIELD_NAMES:
                    fields |= {name: None for name in member if name not in fields}
            continue
        value = scanner.read_value()
        if not has_text and get_text_field(value, options.text_field) is not MISSING:  # {"7": {"text": ...}, ...}
            is_wrapper = True
            yield line, {options.id_field or "id": key} | value
        elif len(fields) < _MAX_OBJECT_FIELDS or has_text:
            fields[key] = value
    if fields and (not is_wrapper or get_text_field(fields, options.text_field) is not MISSING):
        yield first_line, fields
