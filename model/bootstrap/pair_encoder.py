"""The distilled transformer that reads two sentences together, in int8 on ONNX Runtime."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Encoding

from ..encoders.onnx_builder import build_encoder_graph
from ..encoders.session import EncoderSession
from ..encoders.tokenization import load_tokenizer
from .senses import Sense
from .sentence_pairs import SentencePair, truncate_token_ids

MAX_SENTENCE_TOKENS = 28
MAX_PAIR_TOKENS = 2 * MAX_SENTENCE_TOKENS + 3
MAX_TOKENIZER_TOKENS = 256

# An encoding is the logit of each sense, the logit that the sentences are adjacent in a text, and the student's
# estimate of the principal components of the teacher's hidden state.
ADJACENCY_COLUMN = len(Sense)
COMPONENT_COUNT = 32
ENCODING_WIDTH = ADJACENCY_COLUMN + 1 + COMPONENT_COUNT

ENCODER_NAME, TOKENIZER_NAME, CONFIG_NAME = "encoder.npz", "tokenizer.json", "config.json"
SCALE_SUFFIX = ".scale"  # of the row scales of a quantized matrix


def tokenize_pair(tokenize: Callable[[str], Encoding], pair: SentencePair) -> tuple[list[int], int]:
    """Return the ids of `[CLS] first [SEP] second [SEP]` for `pair` by `tokenize`, and the index of `second`."""
    (start, *first, separator), (_, *second, _) = tokenize(pair.first).ids, tokenize(pair.second).ids
    first, second = truncate_token_ids(first, second, MAX_SENTENCE_TOKENS)
    return [start, *first, separator, *second, separator], len(first) + 2


class PairEncoder:
    """The student in `directory`. `threads` is passed to `EncoderSession`."""

    def __init__(self, directory: Path, threads: int | None = None) -> None:
        with np.load(directory / ENCODER_NAME) as file:
            stored = dict(file)
        self._tensors = {
            name: values * stored[name + SCALE_SUFFIX][:, None] if values.dtype == np.int8 else values
            for name, values in stored.items()
        }
        config = json.loads((directory / CONFIG_NAME).read_text())
        self._tokenize = load_tokenizer(directory / TOKENIZER_NAME, MAX_TOKENIZER_TOKENS)
        self._session = EncoderSession(build_encoder_graph(config, self._tensors.pop, first_token_only=False), threads)

    def encode(self, pairs: Sequence[SentencePair]) -> np.ndarray:
        """Return a row of ENCODING_WIDTH values for each of `pairs`."""
        tensors, inputs = self._tensors, [tokenize_pair(self._tokenize, pair) for pair in pairs]
        words, positions, segments = (
            tensors[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )

        def encode_batch(rows: list[int]) -> np.ndarray:
            ids, second_starts = (np.array([inputs[row][field] for row in rows]) for field in range(2))
            is_second = np.arange(ids.shape[1]) >= second_starts[:, None]
            embeddings = words[ids] + positions[: ids.shape[1]] + segments[is_second.astype(int)]
            masks = np.stack([~is_second, is_second], axis=1).astype(np.float32)
            means = masks / masks.sum(2, keepdims=True) @ self._session.compute_states({"embeddings": embeddings})
            return np.hstack([means[:, 0], means[:, 1], means[:, 0] * means[:, 1]])

        pooled = self._session.map_batches(encode_batch, (len(ids) for ids, _ in inputs), 3 * words.shape[1])
        hidden = np.maximum(pooled @ tensors["hidden.weight"].T + tensors["hidden.bias"], 0)
        return hidden @ tensors["output.weight"].T + tensors["output.bias"]
