"""Encoding of instances as fixed-size rows, which allows random access on disk."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...parser.features import to_vocabulary_key
from ..instance import RelationInstance

if TYPE_CHECKING:
    from ...encoders.pretrained import Embedder

PADDING_ID, UNKNOWN_ID, SEPARATOR_ID, FIRST_WORD_ID = range(4)
MAX_EVENTUALITY_WORDS = 10
MAX_CONTEXT_WORDS = 20
SEGMENT_OFFSETS = [MAX_EVENTUALITY_WORDS, 2 * MAX_EVENTUALITY_WORDS]  # the columns at which E2 and the text start


class WordIdEncoder:
    """Encodes E1, E2 and the text as ids in the vocabulary `words`, for the BiLSTMs."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._word_ids = {word: word_id for word_id, word in enumerate(words, FIRST_WORD_ID)}

    def encode(self, instances: Sequence[RelationInstance]) -> np.ndarray:
        """Return one int32 row of word ids for each of `instances`."""
        rows = [
            [
                *self._encode_padded(instance.first, MAX_EVENTUALITY_WORDS),
                *self._encode_padded(instance.second, MAX_EVENTUALITY_WORDS),
                *self._encode_padded(instance.before, MAX_CONTEXT_WORDS, pad_left=True),
                SEPARATOR_ID,
                *self._encode_padded(instance.after, MAX_CONTEXT_WORDS),
            ]
            for instance in instances
        ]
        return np.array(rows, np.int32)

    def _encode_padded(self, words: list[str], length: int, pad_left: bool = False) -> list[int]:
        if len(words) > length:
            words = words[: length // 2] + words[-length // 2 :]
        word_ids = [
            self._word_ids.get(word if word.isalpha() else to_vocabulary_key(word), UNKNOWN_ID) for word in words
        ]
        padding = [PADDING_ID] * (length - len(words))
        return padding + word_ids if pad_left else word_ids + padding


class EmbeddingEncoder:
    """Encodes E1, E2 and the text with the pretrained sentence encoder `name`, which replaces the BiLSTMs."""

    def __init__(self, name: str | None = None) -> None:
        self._name = name

    @cached_property
    def embedder(self) -> Embedder:
        """The sentence encoder, loaded on first use."""
        from ...encoders.pretrained import Embedder

        return Embedder(self._name)

    def encode(self, instances: Sequence[RelationInstance]) -> np.ndarray:
        """Return a float16 array of shape [len(`instances`), 3, embedding width]."""
        texts = [
            " ".join(words)
            for instance in instances
            for words in (instance.first, instance.second, [*instance.before, ".", *instance.after])
        ]
        vectors = self.embedder.embed(texts) * self.embedder.dimension**0.5
        return vectors.reshape(len(instances), 3, -1).astype(np.float16)


InputEncoder = WordIdEncoder | EmbeddingEncoder
