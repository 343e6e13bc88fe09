"""How `where` compares text, numbers and dates."""

from decimal import Decimal
from random import Random

import pytest

from asergraph.core.document_filter import DocumentFilter
from asergraph.core.errors import InputError


@pytest.mark.parametrize(
    ("condition", "matching", "other"),
    [
        ("x=web", ["web", " web"], ["Web", "web2", "we", 1]),
        ("x = a=b c", ["a=b c"], ["a"]),
        ("x=true", [True, "true"], [False, 1]),
        ("x=9", [9, 9.0, "9.00"], ["09", 90, -9]),
        ("x=007", ["007"], [7]),
        ("x=12345678901234567891", ["12345678901234567891"], ["12345678901234567892"]),
        ("x>=9", [9, "10", 1e300], [8.99, -10, "high", "2024-01-01"]),
        ("x<=-1.5", [-1.5, -1.55, "-20"], [-1.45, -1, 0]),
        ("x>=b", ["b", "ba", "é"], ["az", 5]),
        ("x=2024", [2024, "2024-12-31", "2024-06"], ["2025-01-01"]),
        ("x=2024-03", ["2024-03", "2024-03-31T23:59"], ["2024-04-01"]),
        ("x<=2024-03-01", ["2024-03-01 23:59:59", "2024-03-02T01:00+02:00"], ["2024-03-02", "soon"]),
        ("x>=2024-03-01T12:00Z", ["2024-03-01T12:00", "2024-03-01T08:00-05:00"], ["2024-03-01"]),
        ("x=2024-13-45", ["2024-13-45"], ["2024-12-31"]),
    ],
)
def test_a_condition_compares_values_of_its_own_type(condition, matching, other):
    document_filter = DocumentFilter.parse([condition])
    assert [value for value in matching + other if document_filter.matches("notes", {"x": value})] == matching
    assert not document_filter.matches("notes", {"xx": matching[0]})


def test_numbers_compare_as_decimals_do():
    rng = Random(0)
    numbers = [f"{rng.randint(-120, 120)}e{rng.randint(-2, 2)}" for _ in range(60)]
    for bound in numbers:
        document_filter = DocumentFilter.parse([f"x<={bound}"])
        expected = [number for number in numbers if Decimal(number) <= Decimal(bound)]
        assert [number for number in numbers if document_filter.matches("notes", {"x": number})] == expected


def test_all_conditions_must_hold_and_source_is_a_field():
    document_filter = DocumentFilter.parse(["source=notes", "x>=1", "x<=2"])
    documents = [("notes", {"x": 2}), ("mail", {"x": 1, "source": "notes"}), ("notes", {"x": 3}), ("mail", {"x": 1})]
    assert [document_filter.matches(*document) for document in documents] == [True, True, False, False]


@pytest.mark.parametrize("condition", ["", "x", "x>1", "=1", ">=1", "x=", "x!=1", "x==1"])
def test_a_malformed_condition_is_refused(condition):
    with pytest.raises(InputError, match="FIELD=VALUE"):
        DocumentFilter.parse([condition])
