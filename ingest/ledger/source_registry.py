"""The ledger's sources: files, named sources, imports and the runs of learning commands."""

import json
import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.atomic_files import TEMPORARY_SUFFIX, rename_tables_atomically
from ...core.relation import Origin
from .identifiers import BOOTSTRAP_SOURCE, is_missing_source

if TYPE_CHECKING:
    from .catalog import Ledger

type SourceKind = Literal["file", "named", "import", "run"]


class SourceSummary(NamedTuple):
    """A source and its size. The field names are those of `/stats`."""

    name: str
    kind: SourceKind
    documents: int  # 0 for a file whose content an older source has too
    words: int


class SourceRegistry:
    """Registers, counts and removes the sources of the open `ledger`."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def list_sources(self) -> list[SourceSummary]:
        """Return all sources, ordered by name."""
        query = """SELECT name, kind, coalesce(sum(documents), 0), coalesce(sum(words), 0)
                   FROM sources LEFT JOIN source_sizes ON source = name GROUP BY name ORDER BY name"""
        return [SourceSummary(*row) for row in self._ledger.catalog.execute(query)]

    def has_source(self, name: str) -> bool:
        """Return True if `name` is a source."""
        return bool(self._ledger.query_value("SELECT 1 FROM sources WHERE name = ?", name))

    def count_documents(self, source: str) -> int:
        """Return the number of documents that `source` owns."""
        return self._ledger.query_value("SELECT sum(documents) FROM source_sizes WHERE source = ?", source) or 0

    def has_document(self, source: str, document_id: str) -> bool:
        """Return True if `source` has a document with the id `document_id`."""
        query = "SELECT 1 FROM document_parts WHERE source = ? AND document = ?"
        return bool(self._ledger.query_value(query, source, document_id))

    def count_documents_by_extractor(self) -> list[tuple[str, int]]:
        """Return each extractor name with its number of documents, in descending order of that number."""
        query = "SELECT extractor, sum(documents) FROM source_sizes GROUP BY 1 ORDER BY 2 DESC, 1"
        return self._ledger.catalog.execute(query).fetchall()

    def get_content_keys(self, kind: SourceKind) -> dict[str, str]:
        """Return the content key of each source of `kind` that has one, by name."""
        query = "SELECT name, content FROM sources WHERE kind = ? AND content IS NOT NULL"
        return dict(self._ledger.catalog.execute(query, (kind,)))

    def get_content_key(self, source: str) -> str | None:
        """Return the content key of `source`, or None if it has none or does not exist."""
        return self._ledger.query_value("SELECT content FROM sources WHERE name = ?", source)

    def get_content_owner(self, content: str | None) -> str | None:
        """Return the oldest source with the key `content`. Only that source's documents count."""
        return self._ledger.query_value("SELECT name FROM sources WHERE content = ? ORDER BY sequence", content)

    def register_source(self, name: str, kind: SourceKind, content: str | None = None) -> None:
        """Record that the source `name` has `kind` and the key `content`.

        It keeps its documents for the caller to update, unless another source owns its old or its new content.
        """
        query = "SELECT kind, content FROM sources WHERE name = ?"
        with self._ledger.transaction() as catalog:
            if catalog.execute(query, (name,)).fetchone() != (kind, content):
                self._unregister_source(name)
                owner = self.get_content_owner(content)
                catalog.execute("INSERT INTO sources VALUES (NULL, ?, ?, ?)", (name, kind, content))
                if owner or kind == "import":
                    catalog.execute("DELETE FROM document_parts WHERE source = ?", (name,))
                if kind == "import" and not owner:
                    self._ledger.increment_revision(is_removal=False)
            if kind == "import" and content:
                self.merge_moved_sources(content)

    def merge_moved_sources(self, content: str) -> list[str]:
        """Remove and return the sources with the key `content` whose files are missing, if one such file remains."""
        names = self._ledger.query_column("SELECT name FROM sources WHERE content = ? ORDER BY sequence DESC", content)
        missing_names = [name for name in names if is_missing_source(name)] if len(names) > 1 else []
        if len(missing_names) == len(names):
            return []
        for name in missing_names:
            self.remove_source(name)
        return missing_names

    def remove_source(self, name: str) -> None:
        """Remove the source `name`, if it exists. Another source with the same content inherits its documents."""
        with self._ledger.transaction() as catalog:
            self._unregister_source(name)
            for table in ("document_parts", "document_files", "source_files", "source_paths"):
                catalog.execute(f"DELETE FROM {table} WHERE source = ?", (name,))
            if name == BOOTSTRAP_SOURCE:
                catalog.execute("DELETE FROM part_shards WHERE origin = ?", (Origin.BOOTSTRAP,))
            self.remove_imported_runs(name)

    def remove_sources(self, names: Iterable[str]) -> int:
        """Remove the sources `names` in one transaction, and return the number of documents that no longer count."""
        total_query = "SELECT coalesce(sum(documents), 0) FROM source_sizes"
        with self._ledger.transaction():
            old_document_count = self._ledger.query_value(total_query)
            for name in names:
                self.remove_source(name)
            return old_document_count - self._ledger.query_value(total_query)

    def remove_document(self, source: str, document_id: str) -> int:
        """Remove the documents of `source` with the id `document_id`, and return their number."""
        key = (source, document_id)
        with self._ledger.transaction() as catalog:
            catalog.execute("DELETE FROM document_files WHERE source = ? AND document = ?", key)
            catalog.execute("DELETE FROM source_files WHERE source = ? AND path = ? AND text_hash IS NOT NULL", key)
            query = "DELETE FROM document_parts WHERE source = ? AND document = ? RETURNING copy"
            return len(set(self._ledger.query_column(query, *key)))

    def _unregister_source(self, name: str) -> None:
        query = "DELETE FROM sources WHERE name = ? RETURNING kind, content"
        for kind, content in self._ledger.catalog.execute(query, (name,)).fetchall():
            if new_owner := self.get_content_owner(content):
                self._ledger.catalog.execute(
                    "INSERT INTO document_parts SELECT ?, document, copy, start, part, metadata FROM document_parts "
                    "WHERE source = ?",
                    (new_owner, name),
                )
                self._ledger.catalog.execute("DELETE FROM document_parts WHERE source = ?", (name,))
            elif kind == "import":
                self._ledger.increment_revision(is_removal=True)

    # Runs: the tables that a learning command produced

    def replace_run(self, name: str, tables: Mapping[str, pa.Table], imported_from: str | None = None) -> None:
        """Store `tables` as the run `name`, replacing the previous one. It is removed with `imported_from`."""
        temporary_directory, content = self._ledger.get_temporary_path(), secrets.token_hex(16)
        temporary_directory.mkdir()
        for table_name, table in tables.items():
            pq.write_table(table, temporary_directory / f"{table_name}.{TEMPORARY_SUFFIX}", compression="zstd")
        rename_tables_atomically(temporary_directory, self._ledger.get_dataset_directory(content))
        with self._ledger.transaction():
            self.register_source(name, "run", content)
            self._ledger.set_state(f"{name} imported from", imported_from)

    def get_run_directory(self, name: str) -> Path | None:
        """Return the directory with the tables of the run `name`, or None if there is no such run."""
        content = self.get_content_key(name)
        return self._ledger.get_dataset_directory(content) if content else None

    def remove_imported_runs(self, source: str) -> None:
        """Remove the runs that were imported together with `source`."""
        for name in self.list_imported_runs(source):
            self._ledger.set_state(f"{name} imported from", None)
            self.remove_source(name)

    def list_imported_runs(self, source: str) -> list[str]:
        """Return the names of the runs that were imported together with `source`."""
        keys = self._ledger.query_column("SELECT key FROM state WHERE value = ?", json.dumps(source))
        names = (key.removesuffix(" imported from") for key in keys if key.endswith(" imported from"))
        return list(filter(self.has_source, names))
