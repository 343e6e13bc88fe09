import pytest

from asergraph.service.node_resolver import _extract_eventualities


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("we don&#39;t like ﬁsh 🐟", "we not like fish"),
        ("Guest: the heater isn ’ t quiet", "heater be not quiet"),
        ("> the neigh-\n> bors sold the\n> house [2]", "neighbor sell house"),
        ("ill wash the car", "i wash car"),
    ],
)
def test_query_is_normalized_like_a_document(query, expected):
    assert [occurrence.text for occurrence in _extract_eventualities("builtin", query)] == [expected]
