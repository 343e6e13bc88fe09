"""Reads the ledger for a request, which must not wait for a running command."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow.parquet as pq

from ...core.data_directory import CATALOG_FILE, LEDGER_DIRECTORY
from ...core.errors import AsergraphError, NotFoundError
from ...core.relation import Origin
from .catalog import Ledger

_PARTS_QUERY = """SELECT start, part, shard FROM units WHERE source = ? AND document = ? AND copy = ? AND origin = ?
                  ORDER BY start"""

_process_lock = threading.Lock()  # the ledger's lock is exclusive, so concurrent requests would find it busy


def read_document_text(data: Path, source: str, document_id: str, copy: int, start: int, stop: int) -> str:
    """Return the characters from `start` to `stop` of a document in the ledger of the data directory `data`.

    `copy` is its index among the documents of `source` with `document_id`. Raise `NotFoundError` if there is none,
    and `LedgerBusyError` while a command uses the ledger.
    """
    with _open_ledger(data) as ledger:
        parts = ledger.catalog.execute(_PARTS_QUERY, (source, document_id, copy, Origin.CONNECTIVE)).fetchall()
        if not parts:
            raise NotFoundError(f"The source {source[:200]!r} has no document with the id {document_id[:100]!r}.")
        first_offset = max((offset for offset, _, _ in parts if offset <= start), default=0)
        texts = [_read_part(ledger, part, shard) for offset, part, shard in parts if first_offset <= offset < stop]
    return "".join(texts)[start - first_offset : stop - first_offset]


def has_loaded_sources(data: Path) -> bool:
    """Return True if the data directory `data` has a readable, idle ledger whose sources a database has received."""
    with suppress(AsergraphError), _open_ledger(data) as ledger:
        return bool(ledger.get_state("loaded") and ledger.sources.list_sources())
    return False


@contextmanager
def _open_ledger(data: Path) -> Iterator[Ledger]:
    if not (data / LEDGER_DIRECTORY / CATALOG_FILE).exists():
        raise NotFoundError("The data directory has no ledger, which holds the documents' text.")
    try:
        with _process_lock, Ledger.open(data, wait=False) as ledger:
            yield ledger
    except OSError as error:  # its lock needs a writable directory
        raise AsergraphError(f"Cannot use the ledger in {data}: {error}") from error


def _read_part(ledger: Ledger, part: str, shard: str) -> str:
    table = pq.ParquetFile(ledger.get_shard_path(shard)).read(["part", "text"], use_threads=False)
    return table["text"][table["part"].to_pylist().index(part)].as_py()
