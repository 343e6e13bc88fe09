"""Converts the rows of a Parquet file to documents. The row number serves as the line number."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from ...core.document import Document, Skip
from ...core.parquet import read_parquet
from ...core.streams import format_encoding_error, get_display_name
from .options import CHAT_FIELDS, DEFAULT_TEXT_FIELD, ReadOptions
from .records import NumberedRecord, SkippedRecord, convert_records


def read_parquet_documents(path: Path | None, options: ReadOptions) -> Iterator[Document | Skip]:
    """Yield a document or a Skip for each row of `path`, with the fields that `options` name.

    Raise InputError as `read_parquet` and `convert_records` do.
    """
    return convert_records(_read_records(path, options), get_display_name(path), options)


def _read_records(path: Path | None, options: ReadOptions) -> Iterator[NumberedRecord | Skip]:
    # "a.b" is either a column of that name or a field of the column "a".
    text_fields = [options.text_field, *(CHAT_FIELDS if options.text_field == DEFAULT_TEXT_FIELD else ())]
    fields = [*text_fields, options.id_field or "id", *(options.metadata_fields or ())]
    columns = [*fields, *(name.partition(".")[0] for name in fields)]
    required = [tuple(name for field in text_fields for name in (field, field.partition(".")[0]))]
    batches = read_parquet(path, required, columns, includes_scalars=options.metadata_fields is None)
    rows = (row for batch in batches for row in _convert_batch(batch))
    for number, row in enumerate(rows, 1):
        try:
            if isinstance(text := row.get(options.text_field), bytes):
                row[options.text_field] = text.decode(options.encoding)
            yield number, row
        except UnicodeError:
            yield SkippedRecord(get_display_name(path), number, format_encoding_error(options.encoding))


def _convert_batch(batch: pa.RecordBatch) -> list[dict[str, Any]]:
    """Return the rows of `batch`. A column with a value that Python lacks, such as a nanosecond time, becomes text."""
    columns = []
    for column in batch.columns:
        try:
            columns.append(column.to_pylist())
        except ValueError, OverflowError:
            columns.append(column.cast(pa.string()).to_pylist())
    return [dict(zip(batch.schema.names, values, strict=True)) for values in zip(*columns, strict=True)]
