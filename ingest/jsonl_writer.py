"""Writes the extraction of each document as one line of JSON, in input order."""

import logging
import shutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, NamedTuple

import orjson

from ..core.document import Document, Skip
from ..core.errors import InputError
from ..core.eventuality import ExtractionResult
from ..model.extraction.extractor import serialize_document
from .executors.process_pool import BATCH_CHARACTERS, batch_documents, map_in_processes
from .readers import ReadOptions, get_display_name, stream_documents
from .readers.chunking import get_input_file, get_input_line
from .readers.records import SkippedRecord

log = logging.getLogger(__name__)

type ExtractFunction = Callable[[Sequence[Document]], list[ExtractionResult]]
type SerializedPart = dict[str, Any]  # the result of `serialize_document` for one part

_MAX_IN_MEMORY_BYTES = 8 << 20


class _FileFailure(Skip):
    """Marks the position in the item stream at which a file became unreadable."""


class _InputItem(NamedTuple):
    file: str
    document_id: str
    item: Document | Skip


def write_json_lines(
    files: Iterable[Path | None], options: ReadOptions, extract: ExtractFunction, workers: int, output: BinaryIO
) -> bool:
    """Read `files` with `options`, apply the picklable `extract` in `workers` processes, and write to `output`.

    Skips and unreadable files are logged. Return False if a file could not be read to its end.
    """
    is_complete, line_writer = True, _JsonLineWriter(output)
    pending: deque[_InputItem] = deque()

    def submit_items() -> Iterator[Document | Skip]:
        for entry in _read_items(files, options):
            pending.append(entry)
            yield entry.item

    # The parser is faster on large batches, and small ones balance several workers.
    tasks = batch_documents(submit_items(), BATCH_CHARACTERS * (4 if workers == 1 else 1))
    with closing(map_in_processes(partial(_extract_batch, extract), tasks, workers)) as batches:
        for part in (part for batch in batches for part in batch):
            file, document_id, item = pending.popleft()
            if isinstance(item, _FileFailure):
                log.error("asergraph: %s", item.reason)
                is_complete = False
                line_writer.discard_parts()
            elif isinstance(item, Skip):
                log.warning("Skipped %s", item)
                if isinstance(item, SkippedRecord):
                    line_writer.write_line(document_id, part)
            else:
                for skip in part.get("skipped", ()):
                    line = get_input_line(item, skip["offset"] - item.offset)
                    log.warning("Skipped %s", Skip(get_input_file(file, item), line, skip["reason"]))
                if item.last:
                    line_writer.write_line(document_id, part)
                else:
                    line_writer.add_part(part)
    return is_complete


def _read_items(files: Iterable[Path | None], options: ReadOptions) -> Iterator[_InputItem]:
    """Yield the items of `files`. A document without an id is identified by its file and ordinal: "novel.txt#1"."""
    for path in files:
        file, ordinal = get_display_name(path), 1
        encodable_name = file.encode(errors="replace").decode()
        try:
            for item in stream_documents(path, options):
                yield _InputItem(file, getattr(item, "id", None) or f"{encodable_name}#{ordinal}", item)
                ordinal += item.last if isinstance(item, Document) else isinstance(item, SkippedRecord)
        except InputError as error:
            yield _InputItem(file, encodable_name, _FileFailure(file, 0, str(error)))


def _extract_batch(extract: ExtractFunction, batch: list[Document | Skip]) -> list[SerializedPart]:
    extractions = iter(extract([item for item in batch if isinstance(item, Document)]))
    return [
        serialize_document(None, [(item.offset, next(extractions))])
        if isinstance(item, Document)
        else serialize_document(None, [(0, ExtractionResult([], [], [], 0, [(0, item.reason)]))])
        for item in batch
    ]


class _JsonLineWriter:
    """Merges the parts of a document into one line of `output`. They are spooled, as a line may exceed memory."""

    def __init__(self, output: BinaryIO) -> None:
        self._output = output
        self._spools: dict[str, SpooledTemporaryFile[bytes]] = {}  # the members of each array field so far
        self._eventuality_count = 0

    def add_part(self, part: SerializedPart) -> None:
        for relation in part["relations"]:
            relation["head"] += self._eventuality_count
            relation["tail"] += self._eventuality_count
        self._eventuality_count += len(part["eventualities"])
        for field, members in part.items():
            if isinstance(members, list):
                if field not in self._spools:
                    self._spools[field] = SpooledTemporaryFile(_MAX_IN_MEMORY_BYTES)  # noqa: SIM115
                spool = self._spools[field]
                spool.write(b"," * bool(members and spool.tell()) + orjson.dumps(members)[1:-1])

    def write_line(self, document_id: str, last_part: SerializedPart) -> None:
        if not self._spools:
            self._output.write(orjson.dumps(last_part | {"id": document_id}, option=orjson.OPT_APPEND_NEWLINE))
            return
        self.add_part(last_part)
        self._output.write(b'{"id":' + orjson.dumps(document_id))
        for field, spool in self._spools.items():
            spool.seek(0)
            self._output.write(b',"%s":[' % field.encode())
            shutil.copyfileobj(spool, self._output)
            self._output.write(b"]")
        self._output.write(b"}\n")
        self.discard_parts()

    def discard_parts(self) -> None:
        for spool in self._spools.values():
            spool.close()
        self._spools, self._eventuality_count = {}, 0
