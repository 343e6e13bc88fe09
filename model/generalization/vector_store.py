"""Text embeddings in a file, keyed by a hash of the text, so that no text is embedded twice."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Self

import numpy as np
from tqdm import tqdm

from ...core.atomic_files import rename_atomically
from ..encoders.pretrained import Embedder

EMBEDDING_BATCH_SIZE = 5_000
_WORD_CACHE_SIZE = 20_000


class VectorStore:
    """A read-only view of `records`, each a text's hash and its vector, sorted by hash."""

    def __init__(self, records: np.ndarray) -> None:
        self._keys, self.matrix = np.array(records["key"]), records["vector"]

    @classmethod
    def open(cls, path: Path) -> Self:
        """Return the store in the file `path`, memory-mapped."""
        return cls(np.load(path, mmap_mode="r"))

    @property
    def dimension(self) -> int:
        """The length of each vector."""
        return self.matrix.shape[1]

    def find_rows(self, texts: Iterable[str]) -> np.ndarray:
        """Return the row of `matrix` for each of `texts`, or -1 if it has no vector."""
        keys = _compute_keys(texts)
        rows = np.searchsorted(self._keys, keys)
        is_found = rows < len(self._keys)
        is_found[is_found] = self._keys[rows[is_found]] == keys[is_found]
        return np.where(is_found, rows, -1)

    def get_vectors(self, texts: Iterable[str]) -> np.ndarray:
        """Return the vector of each of `texts`, or zeros if it has none."""
        rows = self.find_rows(texts)
        vectors = np.zeros((len(rows), self.dimension), np.float32)
        vectors[rows >= 0] = self.matrix[rows[rows >= 0]]
        return vectors


def build_word_similarity(
    store: VectorStore, embed_word: Callable[[str], np.ndarray] | None
) -> Callable[[str, str], float]:
    """Return a function for the cosine of two words. `embed_word` gives the vector of one that `store` lacks."""

    @lru_cache(_WORD_CACHE_SIZE)
    def get_vector(word: str) -> np.ndarray:
        (vector,) = store.get_vectors([word])
        return embed_word(word) if embed_word and not vector.any() else vector

    return lambda first, second: float(get_vector(first) @ get_vector(second))


def update_vector_store(
    path: Path, temporary_path: Path, texts: Sequence[str], embedder: Embedder | None
) -> VectorStore:
    """Rewrite the store at `path`, by way of `temporary_path`, so that it holds vectors of `texts` only.

    `embedder` computes the missing vectors, and those finished before an interruption are kept. Without it, the store
    must exist, and the missing ones stay missing.
    """
    keys, first_indexes = np.unique(_compute_keys(texts), return_index=True)
    texts = [texts[index] for index in map(int, first_indexes)]
    dimension = embedder.dimension if embedder else VectorStore.open(path).dimension
    records = np.zeros(len(keys), [("key", np.uint64), ("vector", np.float16, (dimension,))])
    records["key"], has_vector = keys, np.zeros(len(keys), bool)
    if path.exists():
        previous_store = VectorStore.open(path)
        rows = previous_store.find_rows(texts)
        has_vector = rows >= 0
        records["vector"][has_vector] = previous_store.matrix[rows[has_vector]]
    try:
        if embedder:
            missing_rows = np.flatnonzero(~has_vector)
            with tqdm(desc="Embedding", total=len(missing_rows), leave=False, disable=None, delay=1) as progress:
                for start in range(0, len(missing_rows), EMBEDDING_BATCH_SIZE):
                    batch = missing_rows[start : start + EMBEDDING_BATCH_SIZE]
                    records["vector"][batch] = embedder.embed([texts[row] for row in map(int, batch)])
                    has_vector[batch] = True
                    progress.update(len(batch))
    finally:
        with temporary_path.open("wb") as file:
            np.save(file, records[has_vector])
        rename_atomically(temporary_path, path)
    return VectorStore.open(path)


def _compute_keys(texts: Iterable[str]) -> np.ndarray:
    return np.frombuffer(b"".join(blake2b(text.encode(), digest_size=8).digest() for text in texts), np.uint64)
