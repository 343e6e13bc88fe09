"""Runs an int8 encoder graph on ONNX Runtime, in parallel batches that need no padding."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import batched

import numpy as np
import onnxruntime

_MAX_BATCH_TOKENS = 512


class EncoderSession:
    """A session for the serialized `graph`. `threads` defaults to OMP_NUM_THREADS or the CPU count."""

    def __init__(self, graph: bytes, threads: int | None = None) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # parallel batches scale better than parallel operators
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._thread_count = threads or int(os.environ.get("OMP_NUM_THREADS") or 0) or os.process_cpu_count() or 1

    def compute_states(self, inputs: dict[str, np.ndarray]) -> np.ndarray:
        """Return the last layer's states [text, token, hidden] for the named `inputs`."""
        return np.asarray(self._session.run(None, inputs)[0])

    def map_batches(
        self, encode_batch: Callable[[list[int]], np.ndarray], token_counts: Iterable[int], dimension: int
    ) -> np.ndarray:
        """Return a row of `dimension` values for each of `token_counts`.

        `encode_batch` receives indexes whose token counts are equal, and returns their rows.
        """
        rows_by_length: dict[int, list[int]] = defaultdict(list)
        for row, token_count in enumerate(token_counts):
            rows_by_length[token_count].append(row)
        batches = [
            list(batch)
            for length, rows in rows_by_length.items()
            for batch in batched(rows, _MAX_BATCH_TOKENS // length, strict=False)
        ]
        vectors = np.empty((sum(map(len, batches)), dimension), np.float32)
        with ThreadPoolExecutor(self._thread_count) as executor:
            for rows, batch_vectors in zip(batches, executor.map(encode_batch, batches), strict=True):
                vectors[rows] = batch_vectors
        return vectors
