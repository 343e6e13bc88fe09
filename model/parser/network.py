"""Inference with the trained parser network on ONNX Runtime.

The output for a passage is independent of its batch: a batch holds passages of equal length, so there is no padding,
and the int8 products are exact and use fixed scales.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.lib.stride_tricks import sliding_window_view

from .cache import StringCache
from .features import compute_feature_rows, index_vocabulary
from .tree_decoding import decode_tree, find_invalid_trees

WORDS_PER_BATCH = 384  # keeps a layer's activations in the CPU cache
MAX_CACHED_LENGTH = 64  # of the passages whose distance biases are kept; all those take a few megabytes
LINE_BREAK_LOG_ODDS = 4.0  # added to the log odds of a sentence start after a short line


@dataclass(slots=True)
class ParseArrays:
    """Network predictions, one element per word. `heads` indexes the same arrays, and a root is its own head."""

    starts_sentence: np.ndarray
    tags: np.ndarray
    heads: np.ndarray
    labels: np.ndarray
    confidences: np.ndarray  # log probabilities

    @classmethod
    def create_empty(cls, word_count: int) -> ParseArrays:
        """Return zero-filled arrays for `word_count` words."""
        tags, heads, labels = np.zeros((3, word_count), np.int64)
        return cls(np.zeros(word_count, bool), tags, heads, labels, np.zeros(word_count))

    def copy_words(self, source: np.ndarray, target: np.ndarray) -> None:
        """Copy the predictions at the indexes `source` to the indexes `target`, shifting the heads accordingly."""
        for column in (self.starts_sentence, self.tags, self.labels, self.confidences):
            column[target] = column[source]
        self.heads[target] = self.heads[source] + target - source


class ParserNetwork:
    """The quantized encoder, arc labeler and embedding table stored in `directory`."""

    def __init__(self, directory: Path) -> None:
        names = json.loads((directory / "names.json").read_bytes())
        self.vocabulary: list[str] = names["vocabulary"]
        self.tags: list[list[str]] = names["tags"]
        self.labels: list[str] = names["labels"]
        with np.load(directory / "tables.npz") as tables:
            self._table, self._scales, self._distances = tables["table"], tables["scales"], tables["distances"]
        vocabulary_rows = index_vocabulary(self.vocabulary)
        self._feature_rows = StringCache(lambda form: compute_feature_rows(form, vocabulary_rows))
        self._get_distance_biases = cache(self._compute_distance_biases)
        self._encoder, self._labeler = (
            _create_session(directory / "encoder.onnx"),
            _create_session(directory / "labeller.onnx"),
        )

    def embed(self, normalized_forms: list[str]) -> np.ndarray:
        """Return the float32 input vector of each of `normalized_forms`."""
        features = np.array(list(map(self._feature_rows.__getitem__, normalized_forms)))
        vectors = np.zeros((len(normalized_forms), self._table.shape[1]), np.float32)
        for rows in features.T:
            vectors += self._table[rows] * self._scales[rows, None]
        return vectors

    def predict_into(
        self,
        vectors: np.ndarray,
        type_ids: np.ndarray,
        line_break_hints: np.ndarray,
        word_indexes: np.ndarray,
        output: ParseArrays,
    ) -> None:
        """Write the predictions for `word_indexes`, which has one row per passage, into `output`.

        `vectors[type_ids]` are the word vectors. `line_break_hints` marks the words that follow a short line.
        """
        length = word_indexes.shape[1]
        distances = (
            self._get_distance_biases(length) if length <= MAX_CACHED_LENGTH else self._compute_distance_biases(length)
        )
        for batch in np.array_split(word_indexes, min(len(word_indexes), -(-word_indexes.size // WORDS_PER_BATCH))):
            log_odds = line_break_hints[batch] * np.float32(LINE_BREAK_LOG_ODDS)
            log_odds[:, 0] = np.inf
            inputs = {"vectors": vectors[type_ids[batch]], "odds": log_odds, **distances}
            starts_sentence, tags, arc_scores, heads, states = map(np.asarray, self._encoder.run(None, inputs))
            words = batch.ravel()
            arc_scores, states = arc_scores.reshape(-1, length), states.reshape(len(words), -1)
            heads = _repair_trees(
                arc_scores, (heads + np.arange(0, len(words), length)[:, None]).ravel(), starts_sentence.ravel()
            )
            labels, label_log_probabilities = map(
                np.asarray, self._labeler.run(None, {"states": states, "heads": heads})
            )
            output.starts_sentence[words], output.tags[words] = starts_sentence.ravel(), tags.ravel()
            output.heads[words], output.labels[words] = words[heads], labels
            output.confidences[words] = label_log_probabilities + arc_scores[np.arange(len(words)), heads % length]

    def _compute_distance_biases(self, length: int) -> dict[str, np.ndarray]:
        """Return the relative position biases of each attention layer and of the arc scorer, for `length` words."""
        max_distance = self._distances.shape[-1] // 2
        by_offset = self._distances[..., np.arange(1 - length, length).clip(-max_distance, max_distance) + max_distance]
        matrices = np.ascontiguousarray(sliding_window_view(by_offset, length, -1)[..., ::-1, :])
        biases = {f"distances{layer}": matrix[None] for layer, matrix in enumerate(matrices[:-1])}
        return biases | {"arc_distances": matrices[-1, 0]}


def _repair_trees(arc_scores: np.ndarray, heads: np.ndarray, starts_sentence: np.ndarray) -> np.ndarray:
    """Decode again each sentence whose greedy `heads` do not form a tree. Modifies and returns `heads`."""
    sentence_starts = np.flatnonzero(starts_sentence)
    bounds = [*sentence_starts.tolist(), len(heads)]
    for sentence in find_invalid_trees(heads, sentence_starts).tolist():
        start, end = bounds[sentence : sentence + 2]
        column = start % arc_scores.shape[1]
        heads[start:end] = start + decode_tree(arc_scores[start:end, column : column + end - start])
    return heads


def _create_session(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # avoids caching a memory plan for every batch shape
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
