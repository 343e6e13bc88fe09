import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from asergraph.core import parquet
from asergraph.core.errors import InputError
from asergraph.core.parquet import read_parquet

LONG_TEXT = "a" * 100_000
PREFIX_ENCODING = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}


def repeat_text(count):
    return pa.DictionaryArray.from_arrays(pa.repeat(0, count), [LONG_TEXT])


def write_column(directory, column, **options):
    path = directory / "table.parquet"
    pq.write_table(pa.table({"text": column}), path, compression="zstd", store_schema=False, **options)
    return path


@pytest.mark.parametrize(
    "column",
    [
        repeat_text(50_000),
        pa.StructArray.from_arrays([repeat_text(50_000)], ["body"]),
        pa.ListArray.from_arrays([0, 50_000], repeat_text(50_000)),
    ],
    ids=["column", "struct", "list"],
)
def test_dictionary_that_expands_to_gigabytes_is_rejected(tmp_path, column):
    path = write_column(tmp_path, column, write_statistics=False)
    assert path.stat().st_size < 1000
    with pytest.raises(InputError, match="row group 0 expands from .* more than 268,435,456"):
        next(read_parquet(path, ["text"]))


@pytest.mark.parametrize(
    ("build_column", "options"),
    [
        (lambda: pa.array([LONG_TEXT] * 50), {"use_dictionary": False}),
        (lambda: pa.array([LONG_TEXT] * 50), PREFIX_ENCODING),
        (lambda: pa.array([LONG_TEXT] * 50, pa.binary(len(LONG_TEXT))), {}),
        (lambda: pa.array([LONG_TEXT] * 50, pa.json_()), {}),
        (lambda: pa.ListArray.from_arrays([0, 100_000], pa.repeat("", 100_000)), {}),
    ],
    ids=["compression", "prefix encoding", "fixed length", "extension type", "list length"],
)
def test_other_expansions_count_toward_limit(tmp_path, monkeypatch, build_column, options):
    monkeypatch.setattr(parquet, "MAX_UNCHECKED_ROW_GROUP_BYTES", 1 << 20)
    with pytest.raises(InputError, match="row group 0 expands"):
        next(read_parquet(write_column(tmp_path, build_column(), **options), ["text"]))


@pytest.mark.parametrize("options", [{}, PREFIX_ENCODING])
def test_repeated_values_within_limit_are_read_in_small_batches(tmp_path, monkeypatch, options):
    monkeypatch.setattr(parquet, "_MAX_BATCH_BYTES", 1 << 20)
    path = write_column(tmp_path, pa.array([LONG_TEXT] * 100), **options)
    batches = list(read_parquet(path, ["text"]))
    assert sum(batch.num_rows for batch in batches) == 100
    assert max(batch.nbytes for batch in batches) <= 1 << 20


def test_one_long_value_among_many_short_ones_is_accepted(tmp_path):
    values = [None] * 2000 + [LONG_TEXT] + ["short"] * 20_000
    batches = read_parquet(write_column(tmp_path, pa.array(values)), ["text"])
    assert [value for batch in batches for value in batch["text"].to_pylist()] == values
