"""The ledger's directory, its lock and its SQLite catalog."""

import json
import logging
import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import filelock
import pyarrow.parquet as pq

from ...core.atomic_files import TEMPORARY_SUFFIX, delete_path, rename_atomically
from ...core.data_directory import CATALOG_FILE, LEDGER_DIRECTORY, create_data_directory, restrict_to_owner
from ...core.errors import AsergraphError, InputError
from ...core.relation import Origin
from .identifiers import hash_text
from .schema import FORMAT_VERSION, initialize_catalog, migrate_catalog
from .source_registry import SourceRegistry

_UNIT_COLUMNS = "source, document, copy, start, part, origin, shard, metadata"

log = logging.getLogger(__name__)


class LedgerBusyError(AsergraphError):
    """Another process or thread holds the ledger's lock."""


class LedgerRevision(NamedTuple):
    """Monotonic counters by which derived data detects changes to the documents and imports."""

    change_count: int  # increases when text or an import is added, replaced or removed
    removal_count: int  # increases when the last occurrence of a text or an import is replaced or removed


class PartSummary(NamedTuple):
    """The catalog's record of one extracted part."""

    word_count: int
    skipped: list[tuple[int, str]]  # character offsets and reasons
    is_usable: bool  # False if all of its text was skipped


class Ledger:
    """An open, exclusively locked ledger. Only modules of this package run SQL on `catalog`."""

    def __init__(self, directory: Path, catalog: sqlite3.Connection) -> None:
        self.directory = directory
        self.catalog = catalog
        self.work_directory = directory / "work"
        self.sources = SourceRegistry(self)

    @classmethod
    @contextmanager
    def open(cls, data: Path, create: bool = False, wait: bool = True) -> Iterator[Self]:
        """Lock and yield the ledger of the data directory `data`, migrating it if it has an earlier format.

        Raise `InputError` if it has a later format, or does not exist and `create` is False. Raise `LedgerBusyError`
        if it is locked and `wait` is False, and `AsergraphError` if SQLite fails.
        """
        directory = data / LEDGER_DIRECTORY
        path, work_directory = directory / CATALOG_FILE, directory / "work"
        if not create and not path.exists():
            raise InputError(f"There is no ledger in {data}. Check --data, or create one with `asergraph ingest`.")
        create_data_directory(data)
        directory.mkdir(0o700, exist_ok=True)
        with _acquire_lock(directory, wait):
            delete_path(work_directory)
            work_directory.mkdir()
            try:
                cls._prepare_catalog(path)
                with closing(_connect(path)) as catalog:
                    yield cls(directory, catalog)
            except sqlite3.DatabaseError as error:
                raise AsergraphError(f"Cannot use the ledger's catalog, {path}: {error}.") from error
            finally:
                delete_path(work_directory)

    @staticmethod
    def is_locked(data: Path) -> bool:
        """Return True if a command is using the ledger of the data directory `data`."""
        directory = data / LEDGER_DIRECTORY
        if not directory.exists():
            return False
        try:
            with _acquire_lock(directory, wait=False):
                return False
        except LedgerBusyError:
            return True

    @classmethod
    def _prepare_catalog(cls, path: Path) -> None:
        if not path.exists():
            cls._replace_catalog(path, initialize_catalog)
            return
        with closing(_connect(path)) as catalog:
            version = cls(path.parent, catalog).get_state("format")
        if version > FORMAT_VERSION:
            raise InputError(f"The ledger in {path.parent.parent} has format {version}. Upgrade asergraph to open it.")
        if version < FORMAT_VERSION:
            log.info("Migrating the ledger from format %d to format %d.", version, FORMAT_VERSION)
            cls._replace_catalog(path, partial(migrate_catalog, path))

    @classmethod
    def _replace_catalog(cls, path: Path, populate: Callable[[Self], None]) -> None:
        temporary_path = path.parent / "work" / path.name
        with closing(_connect(temporary_path)) as catalog:
            populate(cls(path.parent, catalog))
        restrict_to_owner(temporary_path)
        delete_path(path.with_name(f"{path.name}-journal"))  # of a killed process; reading the format has applied it
        rename_atomically(temporary_path, path)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Make the catalog changes of the block atomic. A nested transaction commits with the outermost one."""
        is_nested = self.catalog.in_transaction
        self.catalog.execute("SAVEPOINT nested" if is_nested else "BEGIN")
        try:
            yield self.catalog
            self.catalog.execute("RELEASE nested" if is_nested else "COMMIT")
        except BaseException:
            if self.catalog.in_transaction:  # SQLite rolls back by itself on a full disk
                for statement in ("ROLLBACK TO nested", "RELEASE nested") if is_nested else ("ROLLBACK",):
                    self.catalog.execute(statement)
            raise

    def query_value(self, query: str, *parameters: Any) -> Any:
        """Return the first column of the first row of `query`, or None if it has no row."""
        row = self.catalog.execute(query, parameters).fetchone()
        return row[0] if row else None

    def query_column(self, query: str, *parameters: Any) -> list[Any]:
        """Return the first column of every row of `query`."""
        return [row[0] for row in self.catalog.execute(query, parameters)]

    # State

    def get_state(self, key: str) -> Any:
        """Return the JSON value stored under `key`, or None."""
        return json.loads(self.query_value("SELECT value FROM state WHERE key = ?", key) or "null")

    def set_state(self, key: str, value: Any) -> None:
        """Store `value` as JSON under `key`."""
        self.catalog.execute("REPLACE INTO state VALUES (?, ?)", (key, json.dumps(value)))

    @property
    def graph_version(self) -> str:
        """A string that changes whenever the eventualities or edges in Neo4j do."""
        loaded = self.get_state("loaded")
        return loaded["version"] if loaded else ""

    def get_revision(self) -> LedgerRevision:
        """Return the change counters. Changes to documents are counted when `clear_journal` runs."""
        return LedgerRevision(*self.get_state("revision") or (0, 0))

    def increment_revision(self, is_removal: bool) -> None:
        """Count one change, which with `is_removal` is also a removal."""
        revision = self.get_revision()
        self.set_state("revision", (revision.change_count + 1, revision.removal_count + is_removal))

    # Paths

    def get_temporary_path(self) -> Path:
        """Return an unused path for a file or directory, which is deleted when the lock is released."""
        return self.work_directory / f"{secrets.token_hex(8)}.{TEMPORARY_SUFFIX}"

    def get_shard_path(self, shard: str) -> Path:
        """Return the path of the Parquet file of `shard`."""
        return self.directory / "shards" / f"{shard}.parquet"

    def get_dataset_directory(self, content: str) -> Path:
        """Return the directory with the tables of the import or run whose content key is `content`."""
        return self.directory / "datasets" / content

    # Parts

    def register_shard(self, shard: str) -> None:
        """Record the parts in the stored extraction shard `shard`. A part that is already known keeps its shard."""
        columns = ["part", "extractor", "words", "skipped", "text", "sentences"]
        table = pq.ParquetFile(self.get_shard_path(shard)).read(columns, use_threads=False)
        with self.transaction() as catalog:
            for row, sentences in zip(table.select(columns[:-1]).to_pylist(), table["sentences"], strict=True):
                skipped = [(skip["start"], skip["reason"]) for skip in row["skipped"]]
                is_unusable = bool(skipped) and not (len(sentences) and row["words"])
                summary = (row["extractor"], row["words"], json.dumps(skipped), is_unusable, hash_text(row["text"]))
                catalog.execute("INSERT OR IGNORE INTO parts VALUES (?, ?, ?, ?, ?, ?)", (row["part"], *summary))
                location = (row["part"], Origin.CONNECTIVE, shard)
                catalog.execute("INSERT OR IGNORE INTO part_shards VALUES (?, ?, ?)", location)

    def has_part(self, key: str) -> bool:
        """Return True if the part `key` has been extracted."""
        return bool(self.query_value("SELECT 1 FROM parts WHERE part = ?", key))

    def get_part_summary(self, key: str) -> PartSummary:
        """Return the record of the extracted part `key`."""
        query = "SELECT words, skipped, unusable FROM parts WHERE part = ?"
        word_count, skipped, is_unusable = self.catalog.execute(query, (key,)).fetchone()
        return PartSummary(word_count, [] if skipped == "[]" else json.loads(skipped), not is_unusable)

    def get_part_counts(self) -> Iterator[tuple[str, int]]:
        """Return the key of each part in use, in order, with its number of occurrences."""
        return self.catalog.execute("SELECT part, count(*) FROM document_parts GROUP BY part ORDER BY part")

    # Units and the journal

    def select_units(self, only_changes: bool) -> sqlite3.Cursor:
        """Return rows of sign, source, document, copy, start, part, origin, shard and metadata.

        With `only_changes`, these are the net changes since the last sync; otherwise all units, with the sign 1.
        """
        return self.catalog.execute(_build_units_query(only_changes))

    def count_unit_words(self, only_changes: bool) -> float:
        """Return the word count of `select_units(only_changes)`, plus 1 for each unit so that empty ones count."""
        units = _build_units_query(only_changes)
        return self.query_value(f"SELECT total(words + 1) FROM ({units}) JOIN parts USING (part)")

    def get_last_journal_entry(self) -> int:
        """Return the number of the newest journal entry, or 0 if the journal is empty."""
        return self.query_value("SELECT max(entry) FROM journal") or 0

    def clear_journal(self, last_entry: int) -> None:
        """Delete the entries up to `last_entry`, which Neo4j has, and schedule their deleted parts for collection."""
        entries = "FROM journal WHERE entry <= ? AND origin = 'connective'"
        is_unused = "NOT EXISTS (SELECT 1 FROM document_parts WHERE part = journal.part)"
        with self.transaction() as catalog:
            if self.query_value(f"SELECT 1 {entries} AND sign < 0 AND {is_unused}", last_entry):
                self.increment_revision(is_removal=True)
            elif self.query_value(f"SELECT 1 {entries} GROUP BY part HAVING sum(sign) <> 0", last_entry):
                self.increment_revision(is_removal=False)
            catalog.execute(
                """INSERT OR IGNORE INTO garbage_candidates
                   SELECT part, shard FROM journal WHERE sign < 0 AND entry <= ?""",
                (last_entry,),
            )
            catalog.execute("DELETE FROM journal WHERE entry <= ?", (last_entry,))


def _build_units_query(only_changes: bool) -> str:
    if only_changes:
        return f"SELECT sum(sign) AS sign, {_UNIT_COLUMNS} FROM journal GROUP BY {_UNIT_COLUMNS} HAVING sum(sign) <> 0"
    return f"SELECT 1 AS sign, {_UNIT_COLUMNS} FROM units"


def _connect(path: Path) -> sqlite3.Connection:
    catalog = sqlite3.connect(path, isolation_level=None)
    catalog.execute("PRAGMA cache_size = -100000")  # in KiB; keys are hashes, so writes touch many pages
    catalog.execute("PRAGMA locking_mode = EXCLUSIVE")  # avoids locking the file again for each query
    catalog.execute("PRAGMA secure_delete = ON")  # overwrites the paths and ids of removed documents
    return catalog


@contextmanager
def _acquire_lock(directory: Path, wait: bool) -> Iterator[None]:
    lock = filelock.FileLock(directory / "lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        if not wait:
            raise LedgerBusyError(f"Another command is using the ledger in {directory.parent}.") from None
        log.info("Waiting for another command to finish with the ledger.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
