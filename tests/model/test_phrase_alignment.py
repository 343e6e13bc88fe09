"""Locating a cause and its effect in a passage."""

import pytest

from asergraph.model.phrase_alignment import locate_phrases


@pytest.mark.parametrize(
    ("passage", "phrases", "expected"),
    [
        ("I am hungry, so I will have lunch.", ("I was hungry", "I had lunch"), ("I am hungry", "I will have lunch")),
        ("🙂 Tom fell and broke his leg.", ("Tom broke his leg", "Tom fell"), ("broke his leg", "Tom fell")),
        (
            "The API went down for 40 minutes because the pool was exhausted.",
            ("the pool was exhausted", "the API go down"),
            ("the pool was exhausted", "The API went down"),
        ),
        ("The disk failed. The disk filled up.", ("a disk filled", "it snowed"), ("The disk filled", None)),
        ("Mr. Lee left, so Mr. Lee left.", ("Mr. Lee left", "Mr. Lee left"), ("Mr. Lee left", "Mr. Lee left")),
        ("It rained.", ("", "?"), (None, None)),
    ],
)
def test_phrases_are_located_in_any_inflection_without_overlap(passage, phrases, expected):
    first, second = locate_phrases(passage, *phrases)
    assert tuple(span and passage[slice(*span)] for span in (first, second)) == expected
    assert not (first and second) or first[1] <= second[0] or second[1] <= first[0]
