"""Reads and writes the documents of one source, and counts the changes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, Self

from .catalog import Ledger


@dataclass(frozen=True, slots=True)
class DocumentChanges:
    """Document counts of a command. `added - removed` is the change in the graph's document count."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0

    def __add__(self, other: Self) -> DocumentChanges:
        return DocumentChanges(
            self.added + other.added,
            self.replaced + other.replaced,
            self.unchanged + other.unchanged,
            self.removed + other.removed,
        )


class StoredDocument(NamedTuple):
    """A document as the catalog records it."""

    parts: tuple[tuple[int, str], ...]  # the character offset and the key of each part
    text_hashes: tuple[str, ...]  # equal for equal text, whatever the extractor
    metadata: str | None = None  # as `encode_metadata` returns it


def group_documents(rows: Iterable[Sequence]) -> list[StoredDocument]:
    """Return the documents in `rows`, which are the ordered (copy, start, part, text_hash, metadata) of one id."""
    copies = (list(copy_rows) for _, copy_rows in groupby(rows, itemgetter(0)))
    return [
        StoredDocument(tuple((row[1], row[2]) for row in copy), tuple(row[3] for row in copy), copy[0][4])
        for copy in copies
    ]


def subtract_documents(documents: Sequence[StoredDocument], others: Sequence[StoredDocument]) -> list[StoredDocument]:
    """Return the multiset difference of `documents` and `others`, compared by text."""
    unmatched_counts = Counter(other.text_hashes for other in others)
    difference = []
    for document in documents:
        unmatched_counts[document.text_hashes] -= 1
        if unmatched_counts[document.text_hashes] < 0:
            difference.append(document)
    return difference


def count_changes(old_documents: Sequence[StoredDocument], documents: Sequence[StoredDocument]) -> DocumentChanges:
    """Return the counts for replacing `old_documents` by `documents`. A change of metadata alone is a replacement."""
    old_counts, counts = (
        Counter((document.text_hashes, document.metadata) for document in side) for side in (old_documents, documents)
    )
    unchanged_count = (old_counts & counts).total()
    deleted_count, inserted_count = len(old_documents) - unchanged_count, len(documents) - unchanged_count
    replaced_count = min(deleted_count, inserted_count)
    return DocumentChanges(
        inserted_count - replaced_count, replaced_count, unchanged_count, deleted_count - replaced_count
    )


class DocumentTable:
    """The documents of `source` in `ledger`. One id has several documents if an input repeats it."""

    def __init__(self, ledger: Ledger, source: str) -> None:
        self._catalog, self._source = ledger.catalog, source

    def read_documents(self, document_id: str) -> list[StoredDocument]:
        """Return the documents with `document_id`."""
        query = """SELECT copy, start, part, text_hash, metadata FROM document_parts JOIN parts USING (part)
                   WHERE source = ? AND document = ? ORDER BY copy, start"""
        return group_documents(self._catalog.execute(query, (self._source, document_id)))

    def write_documents(self, document_id: str, documents: Sequence[StoredDocument]) -> DocumentChanges:
        """Replace the documents with `document_id` by `documents`, and return the counts."""
        old_documents = self.read_documents(document_id)
        if old_documents == documents:
            return DocumentChanges(unchanged=len(documents))
        key = (self._source, document_id)
        if old_documents:
            self._catalog.execute("DELETE FROM document_parts WHERE source = ? AND document = ?", key)
        rows = [
            (*key, copy, *part, document.metadata) for copy, document in enumerate(documents) for part in document.parts
        ]
        self._catalog.executemany("INSERT INTO document_parts VALUES (?, ?, ?, ?, ?, ?)", rows)
        return count_changes(old_documents, documents) if old_documents else DocumentChanges(added=len(documents))

    def delete_documents(self, document_id: str) -> DocumentChanges:
        """Delete the documents with `document_id`, if there are any, and return the counts."""
        return self.write_documents(document_id, [])

    def rename_documents(self, old_id: str, new_id: str) -> None:
        """Give the documents with `old_id`, if there are any, the id `new_id`."""
        if documents := self.read_documents(old_id):
            self.delete_documents(old_id)
            self.write_documents(new_id, documents)
