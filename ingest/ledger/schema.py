"""Creates a catalog of the current format, either empty or by migration from format 1."""

import secrets
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.data_directory import restrict_to_owner
from ...core.streams import is_compressed
from .identifiers import create_hasher, hash_text

if TYPE_CHECKING:
    from .catalog import Ledger

FORMAT_VERSION = 2

_LEGACY_KEY_PREFIX = "format 1:"


def initialize_catalog(ledger: Ledger) -> None:
    """Create the schema and a random ledger id in the empty database of `ledger`."""
    _run_scripts(ledger.catalog, "catalog", "triggers")
    ledger.set_state("format", FORMAT_VERSION)
    ledger.set_state("id", secrets.token_hex(16))


def migrate_catalog(old_path: Path, ledger: Ledger) -> None:
    """Fill the empty database of `ledger` from the format 1 catalog at `old_path`, which is not modified.

    Copying the rows, instead of altering the file, also drops the deleted data in its free pages.
    """
    ledger.catalog.execute("ATTACH ? AS old", (str(old_path),))
    _run_scripts(ledger.catalog, "catalog", "migrate_format_1")
    ledger.catalog.execute("DETACH old")
    _run_scripts(ledger.catalog, "triggers")
    with ledger.transaction():
        ledger.set_state("format", FORMAT_VERSION)
        _compute_text_hashes(ledger)
        for content in set(ledger.sources.get_content_keys("file").values()):
            ledger.sources.merge_moved_sources(content)  # format 1 kept both paths of a moved file
        _mark_compressed_sources(ledger)
    for path in ledger.directory.rglob("*"):
        restrict_to_owner(path)


def upgrade_legacy_keys(ledger: Ledger, rows: Iterable[tuple], content: str) -> None:
    """Give the key `content` to the compressed files of format 1 whose documents equal `rows`.

    `rows` are the (document, copy, start, text_hash) of a file, in that order. They are read only if `ledger` has
    such files.
    """
    condition = "content >= ?1 AND content < ?1 || '~'"
    if ledger.query_value(f"SELECT 1 FROM sources WHERE {condition}", _LEGACY_KEY_PREFIX):
        query = f"UPDATE sources SET content = ?2 WHERE {condition}"
        if ledger.catalog.execute(query, (_compute_legacy_prefix(rows), content)).rowcount:
            ledger.catalog.execute(
                """DELETE FROM document_parts WHERE source IN (
                       SELECT name FROM sources WHERE content = ? ORDER BY sequence LIMIT -1 OFFSET 1)""",
                (content,),
            )


def _run_scripts(catalog: sqlite3.Connection, *names: str) -> None:
    scripts = "\n".join(Path(__file__).with_name(f"{name}.sql").read_text("utf-8") for name in names)
    catalog.executescript(f"BEGIN; {scripts} COMMIT;")


def _compute_text_hashes(ledger: Ledger) -> None:
    for (shard,) in ledger.catalog.execute("SELECT DISTINCT shard FROM part_shards WHERE origin = 'connective'"):
        with suppress(FileNotFoundError, pa.ArrowInvalid):  # a damaged shard must not make the rest inaccessible
            rows = pq.ParquetFile(ledger.get_shard_path(shard)).read(["part", "text"]).to_pylist()
            hashes = [(hash_text(row["text"]), row["part"]) for row in rows]
            ledger.catalog.executemany("UPDATE parts SET text_hash = ? WHERE part = ?", hashes)


def _mark_compressed_sources(ledger: Ledger) -> None:
    """Format 1 hashed compressed bytes, and the files may be gone. Key them by their documents until next read."""
    query = """SELECT document, copy, start, text_hash FROM document_parts JOIN parts USING (part)
               WHERE source = ? ORDER BY document, copy, start"""
    content_keys = ledger.sources.get_content_keys("file")
    for content in {content for name, content in content_keys.items() if is_compressed(Path(name))}:
        prefix = _compute_legacy_prefix(ledger.catalog.execute(query, (ledger.sources.get_content_owner(content),)))
        ledger.catalog.execute("UPDATE sources SET content = ?1 || content WHERE content = ?2", (prefix, content))


def _compute_legacy_prefix(rows: Iterable[tuple]) -> str:
    hasher = create_hasher()
    for row in rows:
        hasher.update(ascii(row).encode())
    return f"{_LEGACY_KEY_PREFIX}{hasher.hexdigest()}:"
