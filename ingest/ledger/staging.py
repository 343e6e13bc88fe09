"""Buffers the documents that a command reads in a temporary table, so that one transaction can commit them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from .catalog import Ledger
from .documents import DocumentChanges, DocumentTable, StoredDocument, group_documents
from .schema import upgrade_legacy_keys


class StagingArea:
    """Staged documents of `ledger`, by the index of their input. Staging changes no source."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._committed_keys: set[str] = set()
        ledger.catalog.execute("DROP TABLE IF EXISTS temp.staged")
        ledger.catalog.execute(
            """CREATE TEMP TABLE staged (
                   input INTEGER, document TEXT, copy INTEGER, start INTEGER, part TEXT, metadata TEXT,
                   PRIMARY KEY (input, document, copy, start)) WITHOUT ROWID"""
        )
        ledger.catalog.execute("CREATE INDEX temp.staged_by_metadata ON staged (input, document, metadata)")

    def add_document(
        self,
        input_index: int,
        document_id: str,
        parts: Sequence[tuple[int, str]],
        metadata: str | None,
        allow_duplicate: bool,
    ) -> None:
        """Stage a document as the offsets and keys of its `parts`, and its encoded `metadata`.

        A repeated id is kept if `allow_duplicate`, or if it has other metadata.
        """
        copies = "FROM staged WHERE input = ? AND document = ?"
        key = (input_index, document_id)
        last_copy = self._ledger.query_value(f"SELECT max(copy) {copies}", *key)
        is_checked = last_copy is not None and not allow_duplicate
        if is_checked and self._ledger.query_value(f"SELECT 1 {copies} AND metadata IS ?", *key, metadata):
            return
        copy = 0 if last_copy is None else last_copy + 1
        rows = [(*key, copy, *part, metadata) for part in parts]
        self._ledger.catalog.executemany("INSERT INTO staged VALUES (?, ?, ?, ?, ?, ?)", rows)

    def discard_input(self, input_index: int) -> None:
        """Delete the staged documents of the input `input_index`."""
        self._ledger.catalog.execute("DELETE FROM staged WHERE input = ?", (input_index,))

    def read_documents(self, input_index: int) -> Iterator[tuple[str, list[StoredDocument]]]:
        """Yield each document id of the input `input_index`, in order, with its documents."""
        query = """SELECT copy, start, part, text_hash, metadata, document FROM staged JOIN parts USING (part)
                   WHERE input = ? ORDER BY document, copy, start"""
        for document_id, rows in groupby(self._ledger.catalog.execute(query, (input_index,)), itemgetter(5)):
            yield document_id, group_documents(rows)

    def find_staged_ids(self, document_ids: Iterable[str]) -> set[str]:
        """Return those of `document_ids` that any input has staged."""
        self._ledger.catalog.execute("CREATE INDEX IF NOT EXISTS temp.staged_by_document ON staged (document)")
        query = "SELECT 1 FROM staged WHERE document = ?"
        return {document_id for document_id in document_ids if self._ledger.query_value(query, document_id)}

    def commit_file(self, input_index: int, source: str, content: str) -> DocumentChanges:
        """Make the input `input_index` the only documents of the file source `source`, with the key `content`."""
        ledger = self._ledger
        upgrade_legacy_keys(ledger, self._read_text_hashes(input_index), content)
        old_content, old_document_count = ledger.sources.get_content_key(source), ledger.sources.count_documents(source)
        ledger.sources.register_source(source, "file", content)
        changes = DocumentChanges()
        if not ledger.sources.count_documents(source) and not ledger.sources.get_content_owner(old_content):
            changes = DocumentChanges(removed=old_document_count)  # the file became a duplicate of another
        self._committed_keys.add(content)
        owner = ledger.sources.get_content_owner(content) or source
        table = DocumentTable(ledger, owner)
        dropped_ids = """SELECT DISTINCT document FROM document_parts WHERE source = ?
                         AND NOT EXISTS (SELECT 1 FROM staged WHERE input = ? AND document = document_parts.document)"""
        for document_id in ledger.query_column(dropped_ids, owner, input_index):
            changes += table.delete_documents(document_id)
        for document_id, documents in self.read_documents(input_index):
            changes += table.write_documents(document_id, documents)
        return changes

    def merge_moved_files(self) -> list[str]:
        """Remove and return the missing file sources whose content `commit_file` has recorded under another path."""
        return [
            name
            for content in sorted(self._committed_keys)
            for name in self._ledger.sources.merge_moved_sources(content)
        ]

    def _read_text_hashes(self, input_index: int) -> Iterator[tuple[str, int, int, str]]:
        query = """SELECT document, copy, start, text_hash FROM staged JOIN parts USING (part)
                   WHERE input = ? ORDER BY document, copy, start"""
        yield from self._ledger.catalog.execute(query, (input_index,))
