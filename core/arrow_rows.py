"""Row-wise access to Arrow data."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa


def iterate_rows(table: pa.Table | pa.RecordBatch) -> Iterator[tuple[Any, ...]]:
    """Return the rows of `table` as tuples, which is faster than `to_pylist` and its dictionaries."""
    return zip(*(column.to_pylist() for column in table.columns), strict=True)
