"""The embedding table rows that are summed to represent a word: its identity, shape, prefix and suffixes."""

import re
from collections.abc import Mapping
from zlib import crc32

UNKNOWN_ROW = 0
HASHED_ROW_COUNT = 12_000  # these rows follow UNKNOWN_ROW and precede the vocabulary rows
FIRST_WORD_ROW = 1 + HASHED_ROW_COUNT
FEATURES_PER_WORD = 6

_DIGITS = str.maketrans("123456789", "0" * 9)
_SHAPES = _DIGITS | str.maketrans("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "x" * 26 + "X" * 26)
_REPEATED_CHARACTERS = re.compile(r"(.)\1\1+")


def to_vocabulary_key(normalized_form: str) -> str:
    """Return `normalized_form` in lowercase, with every digit replaced by 0."""
    return normalized_form.lower().translate(_DIGITS)


def index_vocabulary(vocabulary: list[str]) -> dict[str, int]:
    """Map each word of `vocabulary` to its row in the embedding table."""
    return {word: row for row, word in enumerate(vocabulary, FIRST_WORD_ROW)}


def compute_feature_rows(normalized_form: str, vocabulary_rows: Mapping[str, int]) -> tuple[int, ...]:
    """Return the FEATURES_PER_WORD rows of `normalized_form`: its row in `vocabulary_rows`, then the hashed rows."""
    key = to_vocabulary_key(normalized_form)
    shape = _REPEATED_CHARACTERS.sub(lambda run: run[0][:2], normalized_form[:12].translate(_SHAPES))[:6]
    hashed_features = (shape, key[:3], key[-2:], key[-3:], key[-4:])
    hashes = [crc32(feature.encode("utf-8", "replace"), seed) for seed, feature in enumerate(hashed_features)]
    return vocabulary_rows.get(key, UNKNOWN_ROW), *[1 + value % HASHED_ROW_COUNT for value in hashes]
