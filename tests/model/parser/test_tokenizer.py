import pytest

from asergraph.model.parser.segmentation import tokenize_text


@pytest.mark.parametrize(
    "words",
    [
        "I ca|n't|, wo|n't and can|not|.",
        "She|’d|’ve sold Ann|’s boys|’ bikes|!",
        "“|Wait|,|” said Mr. J. Hale|--|twice|...",
        "a well|-|known co-author sent e-mail to a.b@example.org|.",
        "(|see https://example.org/a?b=1|) :) 👍🏽",
        "$|3,000.50 or 12|% by 10:30|pm on 1/2/2020 in the U.S.",
        "_|Never|_ rename snake_case",
        "we|'re gon|na keep goin' and i do|nt care",
        "cafe\u0301 naïve",
    ],
)
def test_tokenization_follows_ud_conventions(words):
    assert tokenize_text(words.replace("|", ""))[0] == words.replace("|", " ").split()
