"""NLI cross-encoder scores of sentence pairs, cached in SQLite in the cache directory."""

import logging
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

import numpy as np

from ...core.settings import Settings
from ..encoders.model_reference import resolve_nli_model
from ..encoders.pretrained import CrossEncoder
from .phrases import inflect_phrase
from .predicate import UNTYPED, Predicate, PredicatePair

logger = logging.getLogger(__name__)

_CACHE_FILE = "nli-scores-v1.sqlite"  # stores hashes, never the sentences
_CHUNK_SIZE = 2048  # the most pairs that an interrupted run has to score again
_PROGRESS_INTERVAL_SECONDS = 20


class NliScorer:
    """Scores sentence pairs with the cross-encoder `name`, which is loaded on the first cache miss.

    `name` and `cache_directory` default to the environment's settings. Raises InputError if the model is not found.
    """

    def __init__(self, name: str | None = None, cache_directory: Path | None = None) -> None:
        reference = resolve_nli_model(name)
        self.name, self.model_id = reference.name, reference.id
        self._cache_directory = cache_directory or Settings.from_environment().cache

    @cached_property
    def _model(self) -> CrossEncoder:
        return CrossEncoder(self.model_id)

    def predict_log_odds(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return the log odds of entailment and of contradiction for each (premise, hypothesis) in `pairs`."""
        keys = {pair: blake2b(repr((self.model_id, *pair)).encode(), digest_size=16).digest() for pair in pairs}
        self._cache_directory.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._cache_directory / _CACHE_FILE, timeout=120)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS scores (key PRIMARY KEY, entails, contradicts) WITHOUT ROWID")
            query = "SELECT entails, contradicts FROM scores WHERE key = ?"
            cache.execute("BEGIN")
            scores = {pair: cache.execute(query, (key,)).fetchone() for pair, key in keys.items()}
            cache.commit()
            missing = sorted((pair for pair, row in scores.items() if row is None), key=lambda pair: len("".join(pair)))
            last_report_time = time.monotonic()
            for start in range(0, len(missing), _CHUNK_SIZE):
                chunk = missing[start : start + _CHUNK_SIZE]
                scores.update(zip(chunk, self._run_model(chunk).tolist(), strict=True))
                with cache:
                    rows = ((keys[pair], *scores[pair]) for pair in chunk)
                    cache.executemany("INSERT OR IGNORE INTO scores VALUES (?, ?, ?)", rows)
                if time.monotonic() - last_report_time > _PROGRESS_INTERVAL_SECONDS:
                    logger.info(f"  the cross-encoder has scored {start + len(chunk):,} of {len(missing):,} new pairs")
                    last_report_time = time.monotonic()
        return np.array([scores[pair] for pair in pairs]).reshape(-1, 2)

    def _run_model(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        entails, neutral, contradicts = self._model.predict_log_probabilities(pairs).T
        return np.column_stack(
            [entails - np.logaddexp(neutral, contradicts), contradicts - np.logaddexp(neutral, entails)]
        ).round(3)


def verbalize_pair(pair: PredicatePair) -> tuple[str, str]:
    """Return `pair` as two sentences, with placeholder arguments for X and Y."""
    x, y = pair[0].slot_types
    arguments = ("John", "the thing") if (x, y) == UNTYPED else (f"the {x}", f"the {'other ' * (x == y)}{y}")

    def verbalize(predicate: Predicate) -> str:
        subject, object_ = arguments[::-1] if predicate.reversed else arguments
        return format_sentence(subject, inflect_phrase(predicate.phrase), object_)

    return verbalize(pair[0]), verbalize(pair[1])


def format_sentence(subject: str, phrase: str, object_: str) -> str:
    """Join `subject`, `phrase` and `object_` into a capitalized sentence."""
    return f"{subject[:1].upper()}{subject[1:]} {phrase} {object_}."
