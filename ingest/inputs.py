"""The inputs of an ingest: files, streams and requests, each with the source that receives its documents."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ..core.document import Document, Skip
from ..core.errors import InputError
from ..core.streams import TruncatedInputError
from .ledger.identifiers import get_source_name, hash_files
from .ledger.named_sources import ConflictPolicy
from .ledger.source_lookup import get_path_aliases
from .readers import ReadOptions, get_display_name, read_documents

STDIN_SOURCE = "stdin"  # the default named source of standard input and pipes


@dataclass(frozen=True)
class InputFile:
    """A regular file, which unlike a stream has an identity and can be read twice."""

    path: Path
    name: str  # as `get_source_name` returns it
    key_options: tuple[object, ...]  # the read options that are part of its content key
    aliases: set[str] = field(default_factory=set)  # the absolute paths by which the command reached it


@dataclass(frozen=True)
class IngestInput:
    """A sequence of documents that is committed as a whole or not at all."""

    display_name: str
    read_items: Callable[[], Iterable[Document | Skip]]  # called with the ledger locked
    named_source: str | None = None  # None if `file` is a source of its own
    policy: ConflictPolicy = ConflictPolicy.REPLACE
    file: InputFile | None = None
    job_id: str | None = None  # of the queued job that it runs

    @property
    def source(self) -> str:
        """The name of the source that receives the documents."""
        return self.file.name if self.file and not self.named_source else self.named_source or STDIN_SOURCE


@dataclass(frozen=True)
class EndOfInput(Skip):
    """Follows the last item of an input. `reason` is the error message if the input could not be read."""

    content: str = ""  # the content key of a file


def build_inputs(
    paths: Sequence[Path | None], options: ReadOptions, source: str | None, replace: bool
) -> list[IngestInput]:
    """Return one input for each distinct file in `paths`, where None is standard input.

    With `source`, all go into that named source, and `replace` lets them overwrite ids that other inputs supplied.
    """
    policy = ConflictPolicy.REPLACE if replace else ConflictPolicy.REFUSE if source else ConflictPolicy.APPEND
    inputs, files = [], {}
    for path in paths:
        read_items = partial(read_documents, path, options)
        if path is None or not path.is_file():
            inputs.append(IngestInput(get_display_name(path), read_items, source or STDIN_SOURCE, policy))
            continue
        name = get_source_name(path)
        if name not in files:
            files[name] = InputFile(path, name, _get_key_options(options))
            inputs.append(IngestInput(get_display_name(path), read_items, source, policy, files[name]))
        files[name].aliases.update(get_path_aliases(path))
    return inputs


def _get_key_options(options: ReadOptions) -> tuple[object, ...]:
    """Return those of `options` that make equal bytes give different documents. Defaults do not alter stored keys."""
    metadata_fields = [] if options.metadata_fields is None else [options.metadata_fields]
    return options.text_field, options.id_field, *metadata_fields, *["lines"] * (options.format == "lines")


def read_inputs(inputs: Iterable[IngestInput]) -> Iterator[Document | Skip]:
    """Yield the items of each of `inputs`, followed by an `EndOfInput`. A read error ends only that input."""
    for ingest_input in inputs:
        try:
            if ingest_input.file:
                yield from _read_file(ingest_input, ingest_input.file)
            else:
                yield from ingest_input.read_items()
                yield EndOfInput(ingest_input.display_name, 0, "")
        except (InputError, OSError) as error:
            yield EndOfInput(ingest_input.display_name, 0, str(error))


def _read_file(ingest_input: IngestInput, file: InputFile) -> Iterator[Document | Skip]:
    modification_time = file.path.stat().st_mtime_ns
    try:
        content = hash_files([file.path], *file.key_options)
    except TruncatedInputError:  # the reader reports it
        content = None
    yield from ingest_input.read_items()
    if content is None or file.path.stat().st_mtime_ns != modification_time:
        content = secrets.token_hex(16)  # the documents do not correspond to a hash, so they equal no other file's
    yield EndOfInput(ingest_input.display_name, 0, "", content)
