"""The files of DATA/index/: the manifest, concept forms, vectors, coreference arrays and the Probase table."""

import json
import logging
import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple, Self

import filelock
import pyarrow.parquet as pq

from ...core.atomic_files import TEMPORARY_SUFFIX, delete_path, write_atomically
from ..wordnet import WordNet
from .taxonomy import Taxonomy

log = logging.getLogger(__name__)


class IndexRecipe(NamedTuple):
    """Everything besides the graph that determines the concepts. It is stored as `str(recipe)`."""

    forms_version: int
    taxonomy_name: str
    max_unpruned_eventualities: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the recipe whose `str` is `text`."""
        forms_version, taxonomy_name, max_unpruned_eventualities = text.split()
        return cls(int(forms_version), taxonomy_name, int(max_unpruned_eventualities))

    def __str__(self) -> str:
        return " ".join(map(str, self))


class VectorPaths(NamedTuple):
    """The files that depend on the embedding model."""

    words: Path
    meanings: Path


class IndexDirectory:
    """The index directory of the data directory `data`, which need not exist."""

    def __init__(self, data: Path) -> None:
        self.path = data / "index"
        self.chains_path = self.path / "chains-2.npz"
        self.manifest_path = self.path / "manifest.json"
        self._lock_path = self.path / "lock"
        self._work_directory = self.path / "work"

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Hold the index's write lock. Take it before the ledger's lock, never while holding that."""
        self.path.mkdir(exist_ok=True)
        lock = filelock.FileLock(self._lock_path)
        try:
            acquired_lock = lock.acquire(blocking=False)
        except filelock.Timeout:
            log.info("Waiting for another command to finish with the index.")
            acquired_lock = lock.acquire()
        with acquired_lock:
            delete_path(self._work_directory)
            self._work_directory.mkdir()
            try:
                yield
            finally:
                delete_path(self._work_directory)

    def has_files(self) -> bool:
        """Return True if the directory holds anything besides its lock file."""
        return any(path != self._lock_path for path in self.path.glob("*"))

    def get_temporary_path(self) -> Path:
        """Return an unused path, which is deleted when the lock is released or next taken."""
        return self._work_directory / f"{secrets.token_hex(8)}.{TEMPORARY_SUFFIX}"

    def read_manifest(self) -> dict[str, Any] | None:
        """Return the settings of the last build, or None if there are none."""
        return json.loads(self.manifest_path.read_bytes()) if self.manifest_path.exists() else None

    def write_manifest(self, manifest: dict[str, Any]) -> None:
        """Store `manifest` atomically."""
        with write_atomically(self.manifest_path) as file:
            file.write(json.dumps(manifest).encode())

    def get_forms_path(self, recipe: IndexRecipe) -> Path:
        """Return the path of the concept forms that `recipe` gives."""
        return self.path / f"forms-{recipe.forms_version}-{recipe.taxonomy_name}.parquet"

    def get_vector_paths(self, model_id: str) -> VectorPaths:
        """Return the paths of the files made with the embedding model `model_id`."""
        prefix = f"vectors-1-{blake2b(model_id.encode(), digest_size=8).hexdigest()}"
        return VectorPaths(*(self.path / f"{prefix}-{name}" for name in ("words.npy", "meanings.npz")))

    def delete_corpus_files(self, keep: Collection[Path] = ()) -> None:
        """Delete every file that was computed from the corpus, except those in `keep`."""
        for pattern in ("forms-*", "vectors-*", "chains*"):
            for path in set(self.path.glob(pattern)).difference(keep):
                delete_path(path)

    def find_probase(self) -> Path | None:
        """Return the path of the Probase table, whose name holds a hash of the user's file, or None."""
        return min(self.path.glob("probase-*.parquet"), default=None)

    def delete_probase(self) -> None:
        """Delete the Probase table, if there is one."""
        while path := self.find_probase():
            delete_path(path)

    def load_taxonomy(self, wordnet: WordNet | None) -> Taxonomy:
        """Return the taxonomy of `wordnet` and the stored Probase table."""
        return _load_taxonomy(wordnet, self.find_probase())

    def get_taxonomy_name(self, wordnet: WordNet | None) -> str:
        """Return a name that identifies the result of `load_taxonomy(wordnet)`."""
        probase_path = self.find_probase()
        return ("wordnet" if wordnet else "bare") + (f"-{probase_path.stem}" if probase_path else "")


@lru_cache(2)
def _load_taxonomy(wordnet: WordNet | None, probase_path: Path | None) -> Taxonomy:
    if probase_path is None:
        return Taxonomy(wordnet)
    table = pq.ParquetFile(probase_path).read()
    return Taxonomy(wordnet, dict(zip(table["noun"].to_pylist(), table["kinds"].to_pylist(), strict=True)))
