"""Cloze tests and found candidates, from the built-in parser's trees."""

import pytest

from asergraph.model.coreference.candidates import find_candidates
from asergraph.model.coreference.cloze import Cloze, build_cloze, encode_cloze
from asergraph.model.coreference.winograd_schema import WinogradSchema
from asergraph.model.extraction.extractor import get_shared_extractor


def parse_marked_text(marked_text):
    """Return the text, the span of its [pronoun] and its parse."""
    text = marked_text.replace("[", "").replace("]", "")
    (sentences,) = get_shared_extractor("builtin").parser.parse([text])
    return text, (marked_text.index("["), marked_text.index("]") - 1), sentences


@pytest.mark.parametrize(
    ("marked_text", "candidates", "expected_fillers", "expected_suffix"),
    [
        ("A cat saw a dog and [it] ran.", ["A cat", "dog"], ["the cat", "the dog"], " ran."),
        ("Dogs chase cats when [they] run.", ["Dogs", "CATS"], ["dogs", "cats"], " run."),
        ("Tom fed the cat. [It] slept.", ["tom", "the cat"], ["Tom", "The cat"], " slept."),
        ("Ann called Sue about [her] car.", ["Ann", "Sue"], ["Ann", "Sue"], "'s car."),
        ("Ann called Sue and thanked [her].", ["Ann", "Sue"], ["Ann", "Sue"], "."),
        ("The boys met the girls at [their] school.", ["the boys", "girls"], ["the boys", "the girls"], "' school."),
        ("The men met the girls at [their] school.", ["the men", "girls"], ["the men", "the girls"], "'s school."),
        ("A slow truck hit my car as [it] turned.", ["the truck", "my car"], ["the truck", "my car"], " turned."),
    ],
)
def test_a_filler_reads_as_a_repeated_mention(marked_text, candidates, expected_fillers, expected_suffix):
    text, span, sentences = parse_marked_text(marked_text)
    cloze = build_cloze(WinogradSchema(text, span, candidates), sentences)
    assert cloze == (text[: span[0]], expected_fillers, expected_suffix)


def test_fillers_of_one_length_share_their_input():
    def tokenize(text):
        return [-1, *map(len, text.split()), -2]

    first, second, third = encode_cloze(Cloze("a bb ", ["ccc", "dddd", "ccc dddd"], " a"), tokenize, mask_id=0)
    assert first.masked_input == second.masked_input == ((-1, 1, 2, 0, 1, -2), 3)
    assert third == (((-1, 1, 2, 0, 0, 1, -2), 3), [3, 4])


@pytest.mark.parametrize(
    ("marked_text", "expected"),
    [
        (
            "The old cat drank Mary Smith's milk because [it] wanted food.",
            ["The old cat", "Mary Smith's milk", "Mary Smith"],
        ),
        ("A dog saw a cat. The dog barked, and [it] ran.", ["a cat", "The dog"]),
        ("Tom and Ann left because [they] were tired.", ["Tom", "Tom and Ann", "Ann"]),
        ("When [he] arrived, Tom greeted the baker.", ["Tom", "the baker"]),
        ("Bob called, and the baker thanked [him].", ["Bob"]),
        ("The road was wet, so [it] was hard to stop.", []),
    ],
)
def test_candidates_are_the_noun_phrases_that_the_pronoun_can_refer_to(marked_text, expected):
    assert sorted(find_candidates(*parse_marked_text(marked_text), limit=10)) == sorted(expected)


def test_the_nearest_candidates_are_kept():
    assert find_candidates(*parse_marked_text("The cat saw the dog in the barn, and [it] ran."), limit=2) == [
        "the dog",
        "the barn",
    ]
