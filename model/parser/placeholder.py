"""The flat tree that replaces the parse of text that exceeds a length limit."""

from ...core.sentence import ROOT, Sentence
from .segmentation import MAX_SENTENCE_WORDS
from .tokenizer import MAX_TOKEN_CHARACTERS

LONG_SENTENCE_ERROR = f"a sentence of more than {MAX_SENTENCE_WORDS} words"
LONG_TOKEN_ERROR = f"more than {MAX_TOKEN_CHARACTERS:,} characters without a space"


def build_placeholder_sentence(forms: list[str], starts: list[int], ends: list[int], error: str) -> Sentence:
    """Return a sentence of `forms`, at the offsets `starts` and `ends`, with a flat tree and the reason `error`."""
    word_count = len(forms)
    heads, labels = [ROOT] + [0] * (word_count - 1), ["root"] + ["dep"] * (word_count - 1)
    return Sentence(
        forms, forms.copy(), ["X"] * word_count, ["XX"] * word_count, heads, labels, starts, ends, error=error
    )
