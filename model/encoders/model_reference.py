"""Resolves a model name to immutable files: a Hugging Face commit, or a directory and a digest of its contents."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

from ...core.errors import InputError
from ...core.settings import Settings

# The commits at which the default models were evaluated.
PINNED_REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "FacebookAI/roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "deepset/tinyroberta-squad2": "12b287c9df677e28b07f0a023850dba68c997dbf",
}

# Every file that affects a model's output. Sentence Transformers modules are in directories such as 1_Pooling.
_MODEL_FILE_PATTERNS = (
    "config.json",
    "tokenizer.json",
    "model.safetensors",
    "modules.json",
    "[0-9]_*/config.json",
    "[0-9]_*/model.safetensors",
)
_DIGEST_LENGTH = 32
_HUB_PROBE_SECONDS = 3


@dataclass(frozen=True)
class ModelReference:
    """One version of a model: a hub id and a commit, or an absolute directory and the digest of its model files."""

    name: str
    revision: str

    @property
    def id(self) -> str:
        """The string `name@revision`, which `resolve_model` maps back to the same files."""
        return f"{self.name}@{self.revision}"

    def find_file(self, filename: str) -> Path | None:
        """Return the path of `filename`, or None if the model has none. Raise InputError if a download fails."""
        directory = Path(self.name) if Path(self.name).is_absolute() else _download_snapshot(self.name, self.revision)
        return directory / filename if (directory / filename).is_file() else None

    def get_file(self, filename: str) -> Path:
        """Return the path of `filename`. Raise InputError if the model has none or a download fails."""
        if path := self.find_file(filename):
            return path
        raise InputError(f"The model {self.name} has no {filename}.")


def resolve_model(name: str) -> ModelReference:
    """Resolve `name`, which is a directory or a hub id with an optional `@revision` suffix.

    A hub id without a revision resolves to its pinned commit, or else to the cached or current main branch.
    Raise InputError if the hub cannot resolve it, or if a directory's files no longer match the revision.
    """
    location, revision = _split_revision(name)
    directory = Path(location).expanduser()
    if directory.is_dir():
        reference = ModelReference(str(directory.resolve()), _hash_model_directory(directory))
        if revision and revision != reference.revision:
            raise InputError(
                f"The files of the model {reference.name} have changed: expected digest {revision}, "
                f"found {reference.revision}. Restore them, or repeat the command that used the model."
            )
        return reference
    if directory.is_absolute():
        raise InputError(f"The model directory {directory} does not exist.")
    if (pinned := PINNED_REVISIONS.get(location)) and revision in (None, pinned):
        return ModelReference(location, pinned)
    return ModelReference(location, _resolve_commit(location, revision))


def resolve_embedding_model(name: str | None = None) -> ModelReference:
    """Call `resolve_model` with `name`, or with the `embedding_model` setting if it is None."""
    return resolve_model(name or Settings.from_environment().embedding_model)


def resolve_nli_model(name: str | None = None) -> ModelReference:
    """Call `resolve_model` with `name`, or with the `nli_model` setting if it is None."""
    return resolve_model(name or Settings.from_environment().nli_model)


def is_model_available(name: str) -> bool:
    """Return True if `name` is a directory, or a hub model whose weights are cached. Uses no network."""
    location, revision = _split_revision(name)
    if (directory := Path(location).expanduser()).is_dir() or directory.is_absolute():
        return directory.is_dir()
    with _open_hub(location) as hub:
        revision = revision or PINNED_REVISIONS.get(location)
        return isinstance(hub.try_to_load_from_cache(location, "model.safetensors", revision=revision), str)


def check_download(name: str) -> None:
    """Raise InputError unless the hub confirms within `_HUB_PROBE_SECONDS` that it has the model `name`."""
    location, revision = _split_revision(name)
    if Path(location).expanduser().is_absolute():
        raise InputError(f"The model directory {location} does not exist.")
    with _open_hub(location) as hub:
        try:
            hub.model_info(location, revision=revision or PINNED_REVISIONS.get(location), timeout=_HUB_PROBE_SECONDS)
        except Exception as error:  # the transport errors are those of whichever HTTP library the hub client uses
            raise OSError(error) from error


def _split_revision(name: str) -> tuple[str, str | None]:
    if "@" not in name or Path(name).expanduser().is_dir():
        return name, None
    location, _, revision = name.rpartition("@")
    return location, revision


def _hash_model_directory(directory: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(path for pattern in _MODEL_FILE_PATTERNS for path in directory.glob(pattern)):
        status = path.stat()
        digest.update(path.relative_to(directory).as_posix().encode())
        digest.update(_hash_file(path.resolve(), status.st_size, status.st_ctime_ns))
    return digest.hexdigest()[:_DIGEST_LENGTH]


@cache
def _hash_file(path: Path, size: int, change_time_ns: int) -> bytes:
    """Return the SHA-256 of `path`. `size` and `change_time_ns` only invalidate the cache."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


@contextmanager
def _open_hub(repository: str) -> Iterator[ModuleType]:
    """Yield the `huggingface_hub` module, and translate its errors about `repository` to InputError."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read when the library is imported
    import huggingface_hub

    try:
        yield huggingface_hub
    except (OSError, ValueError) as error:
        raise InputError(
            f"The model {repository} is not a directory, and could not be downloaded from Hugging Face.\n"
            "Check the name and the network, or set ASERGRAPH_NLI_MODEL or ASERGRAPH_EMBEDDING_MODEL to a directory."
        ) from error


def _resolve_commit(repository: str, revision: str | None) -> str:
    with _open_hub(repository) as hub:
        path = hub.try_to_load_from_cache(repository, "config.json", revision=revision)
        if not isinstance(path, str):
            path = hub.hf_hub_download(repository, "config.json", revision=revision)
        return Path(path).parent.name  # the cache layout is snapshots/<commit>/<filename>


@cache
def _download_snapshot(repository: str, commit: str) -> Path:
    """Return the cache directory of `commit`. Only the first call on a machine uses the network."""
    with _open_hub(repository) as hub:
        from huggingface_hub.errors import CachedRepoTreeNotFoundError

        options = {"revision": commit, "allow_patterns": list(_MODEL_FILE_PATTERNS)}
        with suppress(CachedRepoTreeNotFoundError, OSError):
            hub.get_cached_repo_tree(repository, revision=commit)  # the listing shows whether the cache is complete
            return Path(hub.snapshot_download(repository, local_files_only=True, **options))  # prints no progress
        return Path(hub.snapshot_download(repository, **options))
