"""Reads selected columns of a user's Parquet file in batches of bounded decoded size.

A file's metadata gives only encoded sizes. With dictionary or prefix encoding, one stored value can decode to a copy
in every row, so the batch size is derived from the longest value that a column chunk can contain.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from .delimited import MissingFieldError, find_columns
from .errors import InputError
from .streams import TruncatedInputError, get_display_name, open_seekable

# A row group is rejected if its selected columns decode to more than both of these limits.
MAX_UNCHECKED_ROW_GROUP_BYTES = 256 << 20
MAX_EXPANSION_RATIO = 1000

_MAGIC = b"PAR1"
_TARGET_BATCH_BYTES = 2 << 20
_MAX_BATCH_BYTES = 32 << 20  # exceeded only by a batch of one row
_MAX_BATCH_ROWS = 16_384
_LIST_ITEM_OVERHEAD_BYTES = 64  # approximately one Python object


def read_parquet(
    path: Path | None,
    required: Sequence[str | tuple[str, ...]],
    optional: Sequence[str] = (),
    includes_scalars: bool = False,
) -> Iterator[pa.RecordBatch]:
    """Yield batches of the `required` and `optional` columns of `path` (None is standard input), under those names.

    A tuple in `required` lists alternatives. `includes_scalars` adds the other columns that have no lists or bytes.
    Raise MissingFieldError if a required column is absent, TruncatedInputError if the file has no footer, and
    InputError if it is otherwise invalid or exceeds MAX_EXPANSION_RATIO.
    """
    file = get_display_name(path)
    with open_seekable(path) as stream:
        _check_footer(stream, file)
        try:
            reader = _open_reader(stream)
            names = reader.schema_arrow.names
            choices = [(entry,) if isinstance(entry, str) else entry for entry in required]
            indexes = find_columns(names, [*chain.from_iterable(choices), *optional])
            columns = {name: names[index] for name, index in indexes.items()}
            if missing := [choice[0] for choice in choices if columns.keys().isdisjoint(choice)]:
                raise MissingFieldError.from_field_names(file, missing, names)
            if includes_scalars:
                other_names = [field.name for field in reader.schema_arrow if _has_only_scalars(field.type)]
                columns |= {
                    name: name for name in other_names if name not in columns.values() and names.count(name) == 1
                }
            selected = list(set(columns.values()))
            leaf_indexes = [index for index, leaf in enumerate(reader.reader.column_paths) if leaf[0] in selected]
            for group_index in range(reader.num_row_groups):
                chunks = [_ColumnChunk(stream, reader.metadata, group_index, index) for index in leaf_indexes]
                _check_expansion(chunks, f"{file}: row group {group_index}")
                batch_size = min((chunk.max_batch_rows for chunk in chunks), default=_MAX_BATCH_ROWS)
                for batch in reader.iter_batches(batch_size, [group_index], selected, use_threads=False):
                    yield pa.record_batch({name: batch[column] for name, column in columns.items()})
        except pa.ArrowException as error:
            raise InputError(f"{file}: not a Parquet file, or a corrupt one ({error})") from error


def _has_only_scalars(type: pa.DataType) -> bool:
    if pa.types.is_struct(type):
        return all(_has_only_scalars(field.type) for field in type)
    is_binary = pa.types.is_binary(type) or pa.types.is_large_binary(type) or pa.types.is_fixed_size_binary(type)
    return not (is_binary or pa.types.is_nested(type))


def _open_reader(stream: IO[bytes], **options: Any) -> pq.ParquetFile:
    return pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False, **options)


def _check_footer(stream: IO[bytes], file: str) -> None:
    size = stream.seek(0, 2)
    stream.seek(max(size - len(_MAGIC), 0))
    has_footer = size > len(_MAGIC) and stream.read() == _MAGIC
    stream.seek(0)
    if not has_footer and _MAGIC.startswith(stream.read(len(_MAGIC))):
        raise TruncatedInputError(file, 1, "the Parquet file is truncated" if size else "the file is empty")


class _ColumnChunk:
    """Size estimates for the leaf column `leaf_index` in the row group `group_index`."""

    def __init__(self, stream: IO[bytes], metadata: pq.FileMetaData, group_index: int, leaf_index: int) -> None:
        self._stream, self._file_metadata, self._group_index = stream, metadata, group_index
        self._row_count = max(metadata.row_group(group_index).num_rows, 1)
        self._schema = metadata.schema.column(leaf_index)
        self._metadata = chunk = metadata.row_group(group_index).column(leaf_index)
        self.stored_bytes: int = chunk.total_compressed_size
        # The memory that the chunk needs even if no value is repeated by its encoding.
        extra_list_items = max(chunk.num_values - self._row_count, 0)
        self.base_bytes: int = chunk.total_uncompressed_size + extra_list_items * _LIST_ITEM_OVERHEAD_BYTES
        self._is_variable_length = chunk.physical_type == "BYTE_ARRAY"
        self._is_prefix_encoded = "DELTA_BYTE_ARRAY" in chunk.encodings
        # Arrow exposes a chunk's dictionary only for plain strings and binaries without delta-encoded pages.
        self._has_readable_dictionary = (
            self._schema.logical_type.type in ("STRING", "NONE")
            and any(name.endswith("DICTIONARY") for name in chunk.encodings)
            and not any(name.startswith("DELTA") for name in chunk.encodings)
        )

    @cached_property
    def max_repeated_bytes(self) -> int:
        """An upper bound on the bytes that the encoding adds to `base_bytes` by repeating values."""
        if not self._is_variable_length:
            max_value_bytes = self._schema.length or 0
        elif self._has_readable_dictionary:
            dictionaries = (values.dictionary for values in self._read_leaf_values(1024))
            first_dictionary = next((dictionary for dictionary in dictionaries if len(dictionary)), None)
            max_value_bytes = 0 if first_dictionary is None else int(_get_lengths(first_dictionary).max())
        elif self._is_prefix_encoded or self._metadata.has_dictionary_page:
            max_value_bytes = self._metadata.total_uncompressed_size
        else:
            max_value_bytes = 0
        return max_value_bytes * self._metadata.num_values

    @property
    def max_batch_rows(self) -> int:
        """The number of rows that keeps a decoded batch within the size limits."""
        average_case = _TARGET_BATCH_BYTES * self._row_count // max(self.base_bytes, 1)
        worst_case = _MAX_BATCH_BYTES * self._row_count // max(self.max_repeated_bytes, 1)
        return max(min(average_case, worst_case, _MAX_BATCH_ROWS), 1)

    def measure_value_bytes(self, limit: int) -> int:
        """Return the total length of the decoded values, stopping once it exceeds `limit`."""
        if not self._is_variable_length or not self.max_repeated_bytes:
            return self.max_repeated_bytes
        total = 0
        for values in self._read_leaf_values(_MAX_BATCH_ROWS if self._has_readable_dictionary else self.max_batch_rows):
            if isinstance(values, pa.DictionaryArray):
                total += int(_get_lengths(values.dictionary)[values.indices.drop_null().to_numpy()].sum())
            else:
                total += values.nbytes
            if total > limit:
                break
        return total

    def _read_leaf_values(self, batch_size: int) -> Iterator[pa.Array]:
        """Yield the leaf's values, as dictionary arrays if they are stored that way."""
        leaf_paths = [self._schema.path]
        dictionary_columns = leaf_paths if self._has_readable_dictionary else None
        reader = _open_reader(self._stream, metadata=self._file_metadata, read_dictionary=dictionary_columns)
        for batch in reader.iter_batches(batch_size, [self._group_index], leaf_paths, use_threads=False):
            values = batch.column(0)
            while pa.types.is_nested(values.type):
                values = values.field(0) if pa.types.is_struct(values.type) else values.values
            yield values


def _get_lengths(strings: pa.Array) -> np.ndarray:
    return pc.call_function("binary_length", [strings]).to_numpy().astype(np.int64)


def _check_expansion(chunks: list[_ColumnChunk], location: str) -> None:
    """Raise InputError if `chunks` decode to more than the limit. Values are decoded only if the bounds allow that."""
    stored_bytes = sum(chunk.stored_bytes for chunk in chunks)
    limit = max(MAX_UNCHECKED_ROW_GROUP_BYTES, MAX_EXPANSION_RATIO * stored_bytes)
    if sum(chunk.base_bytes for chunk in chunks) > limit or (
        sum(chunk.max_repeated_bytes for chunk in chunks) > limit
        and sum(chunk.measure_value_bytes(limit) for chunk in chunks) > limit
    ):
        raise InputError(
            f"{location} expands from {stored_bytes:,} bytes to more than {limit:,}. The limit is "
            f"{MAX_EXPANSION_RATIO:,} times the stored size, or {MAX_UNCHECKED_ROW_GROUP_BYTES >> 20} MiB if that is "
            "more. Remove repeated rows, or write smaller row groups."
        )
