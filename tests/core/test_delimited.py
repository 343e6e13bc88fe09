import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asergraph.core import streams
from asergraph.core.delimited import Row, check_decimal_marks, parse_number, read_table
from asergraph.core.document import Skip
from asergraph.core.errors import InputError


def read_content(tmp_path, content, required=("name", "note"), **options):
    file = tmp_path / "table.csv"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [
        row if isinstance(row, Skip) else tuple(row.cells.values()) for row in read_table(file, required, **options)
    ]


@pytest.mark.parametrize(
    "content",
    [
        'name,note\nAda,"tea, milk"\nBo,café\n',
        '\ufeffname,note\r\nAda,"tea, milk"\r\nBo,café',
        'name,note\rAda,"tea, milk"\rBo,café\r',
        "sep=;\nNAME;Note\nAda;tea, milk\nBo;café\n",
        "Orders, March\n\n Name \tnote\t\nAda\ttea, milk\t\n\t\t\nBo\tcafé\t\n",
        "note|size|name\ntea, milk|2|Ada\nnote|size|name\ncafé|3|Bo\n",
        '"name", "note"\n"Ada", "tea, milk"\n"Bo", "café"\n',
    ],
)
def test_dialects_give_equal_rows(tmp_path, content):
    assert read_content(tmp_path, content) == [("Ada", "tea, milk"), ("Bo", "café")]


def test_unbalanced_quote_is_literal_text(tmp_path):
    content = 'name\tnote\nAda\t"Come in\nBo\tfine\nCy\tand sit"\nDi\t"No," I said\nEd\t"never closed\nFlo\tlast\n'
    notes = [note for _, note in read_content(tmp_path, content)]
    assert notes == ['"Come in', "fine", 'and sit"', '"No," I said', '"never closed', "last"]


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize(
    "cell",
    [
        'a,""b""\tc\nd\n' * 500,
        "x" * 3000 + "\nZed,no\nZed\tno",
        "start\n" + "x" * 3000 + "\nZed,no\n",
        "\n" + "x" * 3000,
    ],
    ids=["many lines", "long first line", "long middle line", "long last line"],
)
def test_oversized_quoted_cell_is_skipped_with_all_its_lines(tmp_path, monkeypatch, separator, cell):
    monkeypatch.setattr(streams, "MAX_RECORD_CHARACTERS", 1000)
    skip, row = read_content(tmp_path, f'name{separator}note\nAda{separator}"{cell}"\nBo{separator}last\n')
    assert (skip.line, skip.reason, row) == (2, streams.RECORD_TOO_LONG, ("Bo", "last"))


@pytest.mark.parametrize("last_note", ["fine", '"No," I said'])
def test_unbalanced_quote_is_literal_text_beyond_record_limit(tmp_path, monkeypatch, last_note):
    monkeypatch.setattr(streams, "MAX_RECORD_CHARACTERS", 1000)
    rows = [("Ada", '"Come in'), *((f"n{index}", "fine") for index in range(500)), ("Bo", last_note)]
    assert read_content(tmp_path, "".join(f"{name}\t{note}\n" for name, note in [("name", "note"), *rows])) == rows


def test_a_row_of_the_wrong_width_is_reported_with_its_line(tmp_path):
    first, skip, last = read_content(tmp_path, 'name,note\nAda,"two\nlines"\nBo,tea,milk\nCy,fine\n')
    assert (first, last) == (("Ada", "two\nlines"), ("Cy", "fine"))
    assert (skip.line, skip.reason) == (4, "a row of 3 cells, where the header has 2")


def test_commas_are_text_in_a_table_of_one_column(tmp_path):
    assert read_content(tmp_path, 'note\ntea, milk\n"jam, toast"\n', ["note"]) == [("tea, milk",), ("jam, toast",)]


def test_missing_column_error_lists_present_columns(tmp_path):
    with pytest.raises(InputError, match="no field 'note'. Fields found: 'name', 'remark'"):
        read_content(tmp_path, "Orders\nname;remark\nAda;tea\n")


def test_duplicate_column_name_is_rejected(tmp_path):
    with pytest.raises(InputError, match="two columns are named 'note'"):
        read_content(tmp_path, "name,note,note\nAda,tea,jam\n")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(tmp_path, encoding):
    content = "name,note\nBo,café\n".encode(encoding)
    with pytest.raises(InputError, match="--encoding"):
        read_content(tmp_path, content)
    assert read_content(tmp_path, content, encoding=encoding) == [("Bo", "café")]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text("ab \"',;\n\r", max_size=8), max_size=4), st.sampled_from(",\t"))
def test_csv_module_output_round_trips(tmp_path_factory, notes, separator):
    rows = [(f"n{number}", "x" + note) for number, note in enumerate(notes)]
    file = tmp_path_factory.getbasetemp() / "written.csv"
    with file.open("w", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows([("name", "note"), *rows])
    assert [tuple(row.cells.values()) for row in read_table(file, ["name", "note"])] == rows


@pytest.mark.parametrize(
    ("cell", "number"),
    [(" 0.25 ", 0.25), ("0,25", 0.25), ("0,125", 0.125), ("2,5E-01", 0.25), ("1,234.5", 1234.5), ("1.234,5", 1234.5)],
)
def test_localized_numbers(cell, number):
    assert parse_number(cell) == number


@pytest.mark.parametrize(
    ("cell", "error_message"), [("1,234", "is ambiguous"), ("nan", "not a number"), ("", "not a number")]
)
def test_ambiguous_or_invalid_number_is_rejected(cell, error_message):
    with pytest.raises(ValueError, match=error_message):
        parse_number(cell)


def test_thousands_point_beside_decimal_commas_is_rejected():
    check_decimal_marks([Row(2, {"size": "1.500"}), Row(3, {"size": "0.25"})], "size", "t.csv")
    with pytest.raises(InputError, match="t.csv:2: '1.500' is ambiguous"):
        check_decimal_marks([Row(2, {"size": "1.500"}), Row(3, {"size": "0,25"})], "size", "t.csv")
