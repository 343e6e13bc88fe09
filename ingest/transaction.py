"""One ingest's change to the ledger: stages extracted documents input by input, then commits them atomically."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..core.document import Skip
from ..core.errors import InputError
from ..core.eventuality import ExtractionResult
from ..core.metadata import encode_metadata
from .batch_extraction import KeyedPart
from .inputs import EndOfInput, IngestInput
from .ledger import Ledger
from .ledger.documents import DocumentChanges
from .ledger.garbage_collection import request_full_collection
from .ledger.identifiers import create_hasher
from .ledger.named_sources import NO_PATH, IdConflictError, NamedSource
from .ledger.source_lookup import (
    add_pending_sources,
    clear_pending_sources,
    find_missing_files,
    is_missing_file,
    record_source_paths,
)
from .ledger.staging import StagingArea
from .readers import IncompleteFile, get_extraction_skips

MAX_REPORTED_SKIPS = 100

log = logging.getLogger(__name__)


@dataclass
class InputReport:
    """What one or more inputs held and changed."""

    document_count: int = 0  # read from the accepted inputs
    word_count: int = 0
    skip_count: int = 0
    skips: list[Skip] = field(default_factory=list)  # the first MAX_REPORTED_SKIPS
    changes: DocumentChanges = field(default_factory=DocumentChanges)


@dataclass
class IngestReport(InputReport):
    """What an ingest read and changed."""

    parsed_word_count: int = 0  # of the text that the ledger did not have
    failed_input_count: int = 0  # unreadable, or refused for an id conflict
    moved_file_count: int = 0
    missing_sources: list[str] = field(default_factory=list)  # files under the ingested directories that are gone
    elapsed_seconds: float = 0  # of reading and extraction
    job_reports: dict[str, InputReport] = field(default_factory=dict)  # of the inputs that have a job id, by that id


@dataclass
class _InputState(InputReport):
    """The counts of an input that is being staged or waits for the commit. Only a job's lists its skips."""

    index: int = 0
    seen_document_count: int = 0  # including those without usable text
    is_incomplete: bool = False
    whole_file_hash: str | None = None  # the text hash of its only document, if that is no record and has no id
    content: str = ""


class _DocumentBuilder:
    """Collects the parts of one document."""

    def __init__(self, first_line: int) -> None:
        self.first_line = first_line
        self.parts: list[tuple[int, str]] = []
        self.text_hasher = create_hasher()
        self.is_usable = False


class IngestTransaction:
    """Stages the documents of `inputs` for `ledger`, passing each skip to `on_skip`. Only `commit` changes a source."""

    def __init__(self, ledger: Ledger, inputs: Sequence[IngestInput], on_skip: Callable[[Skip], None] | None) -> None:
        self.report = IngestReport()
        self._staging = StagingArea(ledger)
        self._ledger, self._inputs, self._on_skip = ledger, inputs, on_skip
        self._state = _InputState()
        self._accepted_states: list[_InputState] = []
        self._builder: _DocumentBuilder | None = None
        names = {ingest_input.named_source for ingest_input in inputs}
        self._named_sources = {name: NamedSource(ledger, name) for name in names if name}
        add_pending_sources(ledger, {ingest_input.source for ingest_input in inputs})

    def stage_batch(self, batch: Iterable[KeyedPart | Skip]) -> None:
        """Stage the next items of `read_inputs`. Raise `InputError` once a job or every input has failed."""
        with self._ledger.transaction():
            for item in batch:
                if isinstance(item, KeyedPart):
                    self._stage_part(item)
                elif isinstance(item, EndOfInput):
                    self._finish_input(item)
                else:
                    self._state.is_incomplete |= isinstance(item, IncompleteFile)
                    self._record_skip(item)

    def commit(self, directories: Sequence[Path], named_source: str | None, prune: bool) -> None:
        """Commit the accepted inputs, and report the missing files under `directories`, or with `prune` remove them.

        With `named_source`, those are the files read into it. Raise `InputError` if every input has failed.
        """
        with self._ledger.transaction():
            for state in self._accepted_states:
                try:
                    self._commit_input(state)
                except IdConflictError as error:
                    self._reject_input(state, f"{self._inputs[state.index].display_name}: {error}")
            moved_paths = self._staging.merge_moved_files()
            self.report.moved_file_count = len(moved_paths) + sum(
                source.moved_file_count for source in self._named_sources.values()
            )
            self.report.missing_sources = find_missing_files(self._ledger, directories, named_source)
            if prune and self.report.missing_sources:
                self._prune_missing_files(named_source)
        self._warn_of_unmatched_moves(moved_paths)

    def find_staged_ids(self, input_indexes: Sequence[int], document_ids: Iterable[str]) -> set[str]:
        """Return those of `document_ids` that one of the inputs `input_indexes` has staged."""
        staged_ids = self._staging.find_staged_ids(document_ids)
        if not staged_ids or len(input_indexes) == len(self._inputs):
            return staged_ids
        return staged_ids.intersection(id for index in input_indexes for id, _ in self._staging.read_documents(index))

    def _stage_part(self, keyed_part: KeyedPart) -> None:
        part, key, is_new = keyed_part
        state, ingest_input = self._state, self._inputs[self._state.index]
        summary = self._ledger.get_part_summary(key)
        if summary.skipped:
            extraction = ExtractionResult([], [], [], summary.word_count, summary.skipped)
            for skip in get_extraction_skips(ingest_input.display_name, part, extraction):
                self._record_skip(skip)
        state.word_count += summary.word_count
        self.report.word_count += summary.word_count
        self.report.parsed_word_count += summary.word_count if is_new else 0

        builder = self._builder or _DocumentBuilder(part.line)
        builder.parts.append((part.offset, key))
        builder.is_usable |= summary.is_usable
        is_identified_by_text = ingest_input.named_source is not None and part.id is None
        if is_identified_by_text:
            builder.text_hasher.update(part.text.encode())
        self._builder = None if part.last else builder
        if not part.last:
            return
        document_id = str(builder.first_line) if part.id is None else part.id
        if is_identified_by_text:
            document_id = builder.text_hasher.hexdigest()
        is_whole_file = is_identified_by_text and not part.is_record and not state.seen_document_count
        state.whole_file_hash = document_id if is_whole_file else None
        state.seen_document_count += 1
        if builder.is_usable:
            metadata = encode_metadata(part.metadata)
            self._staging.add_document(state.index, document_id, builder.parts, metadata, not is_identified_by_text)
            state.document_count += 1
            self.report.document_count += 1

    def _finish_input(self, end: EndOfInput) -> None:
        state, ingest_input = self._state, self._inputs[self._state.index]
        if ingest_input.job_id:
            self.report.job_reports[ingest_input.job_id] = state
        if end.reason:
            self._reject_input(state, end.reason)
        elif state.is_incomplete and self._is_known_file(ingest_input):
            self._reject_input(state, None)
        elif state.document_count:
            state.content = end.content
            self._accepted_states.append(state)
        elif ingest_input.file and not state.skip_count:
            self._record_skip(Skip(ingest_input.display_name, 1, "the file has no documents"))
        self._state, self._builder = _InputState(index=state.index + 1), None

    def _is_known_file(self, ingest_input: IngestInput) -> bool:
        if ingest_input.file and ingest_input.named_source:
            return self._named_sources[ingest_input.named_source].has_file(ingest_input.file.name)
        return bool(ingest_input.file) and self._ledger.sources.has_source(ingest_input.source)

    def _reject_input(self, state: _InputState, error_message: str | None) -> None:
        self._staging.discard_input(state.index)
        self.report.document_count -= state.document_count
        self.report.word_count -= state.word_count
        if error_message:
            self.report.failed_input_count += 1
            if self.report.failed_input_count == len(self._inputs) or self._inputs[state.index].job_id:
                raise InputError(error_message)
            log.warning("%s", error_message)

    def _record_skip(self, skip: Skip) -> None:
        self._state.skip_count += 1
        self.report.skip_count += 1
        for report in (self.report, self._state) if self._inputs[self._state.index].job_id else (self.report,):
            if len(report.skips) < MAX_REPORTED_SKIPS:
                report.skips.append(skip)
        if self._on_skip:
            self._on_skip(skip)

    def _commit_input(self, state: _InputState) -> None:
        ingest_input = self._inputs[state.index]
        with self._ledger.transaction():
            if ingest_input.file and not ingest_input.named_source:
                state.changes = self._staging.commit_file(state.index, ingest_input.source, state.content)
                record_source_paths(self._ledger, ingest_input.source, ingest_input.file.aliases)
            else:
                state.changes = self._commit_to_named_source(state, ingest_input)
            clear_pending_sources(self._ledger, [ingest_input.source])
        self.report.changes += state.changes

    def _commit_to_named_source(self, state: _InputState, ingest_input: IngestInput) -> DocumentChanges:
        self._ledger.sources.register_source(ingest_input.source, "named")
        source, file = self._named_sources[ingest_input.source], ingest_input.file
        records = self._staging.read_documents(state.index)
        if not file:
            return source.write_records(records, NO_PATH, ingest_input.policy)
        if state.whole_file_hash:
            [(_, documents)] = records
            return source.write_whole_file(documents, file.name, state.content, state.whole_file_hash)
        return source.write_record_file(records, file.name, state.content, ingest_input.policy)

    def _prune_missing_files(self, named_source: str | None) -> None:
        if named_source:
            source = NamedSource(self._ledger, named_source)
            for path in self.report.missing_sources:
                self.report.changes += source.remove_file(path)
        else:
            self.report.changes += DocumentChanges(
                removed=self._ledger.sources.remove_sources(self.report.missing_sources)
            )
        request_full_collection(self._ledger)

    def _warn_of_unmatched_moves(self, moved_paths: list[str]) -> None:
        """A file that was both moved and edited is a new source, and its old version remains."""
        old_directories = {Path(path).parent for path in moved_paths}
        reported_names = set(self.report.missing_sources)
        for name in self._ledger.sources.get_content_keys("file") if old_directories else ():
            is_unreported = Path(name).parent in old_directories and name not in reported_names
            if is_unreported and is_missing_file(self._ledger, name):
                log.warning("%s is missing and matches no moved file. It stays until `asergraph remove`.", name)
