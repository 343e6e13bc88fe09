"""The initial word vectors of the BiLSTMs: from a GloVe file, or the built-in parser's embeddings."""

from pathlib import Path

import numpy as np

from ....core.errors import InputError
from ....core.streams import open_text, read_lines
from ...parser import load_word_embeddings
from ...parser.features import to_vocabulary_key

_MIN_VECTOR_WIDTH = 2  # excludes word2vec's header line, such as "400000 50"


def load_initial_vectors(glove_path: Path | None, max_words: int, max_width: int) -> tuple[list[str], np.ndarray]:
    """Return the `max_words` most frequent words and their vectors, reduced by PCA to at most `max_width` columns.

    They come from `glove_path`, or from the parser if it is None. Raises InputError if the file is malformed.
    """
    words, vectors = read_glove(glove_path, max_words) if glove_path else load_word_embeddings()
    words, vectors = words[:max_words], vectors[:max_words] - vectors[:max_words].mean(axis=0)
    if vectors.shape[1] > max_width:
        vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -max_width:]
    return words, (vectors / max(vectors.std(), 1e-9) / 2).astype(np.float32)


def read_glove(path: Path, max_words: int) -> tuple[list[str], np.ndarray]:
    """Return the first `max_words` words of the GloVe file `path` and their vectors.

    Header lines are skipped, and of several case variants the first is kept. Raises InputError if a line is malformed
    or the file has no vectors.
    """
    vectors: dict[str, np.ndarray] = {}
    width = 0
    with open_text(path) as text:
        for line_number, line in enumerate(read_lines(text), 1):
            fields = (line or "").split()
            if not width and len(fields) > _MIN_VECTOR_WIDTH and _parse_vector(fields[1:]) is not None:
                width = len(fields) - 1
            if not fields or not width:
                continue
            if len(fields) <= width or (vector := _parse_vector(fields[-width:])) is None:
                raise InputError(f"{path}:{line_number}: invalid GloVe line: expected a word and {width} numbers.")
            if len(fields) == width + 1:  # skips entries that contain spaces, such as ". . ."
                vectors.setdefault(to_vocabulary_key(fields[0]), vector)
            if len(vectors) == max_words:
                break
    if not vectors:
        raise InputError(f"{path} has no GloVe vectors: expected lines of a word and numbers, separated by spaces.")
    return list(vectors), np.stack(list(vectors.values()))


def _parse_vector(fields: list[str]) -> np.ndarray | None:
    try:
        vector = np.array(fields, np.float32)
    except ValueError:
        return None
    return vector if np.isfinite(vector).all() else None
