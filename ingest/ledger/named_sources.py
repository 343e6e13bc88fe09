"""The rules by which files, streams and requests update the documents of a named source."""

from collections.abc import Iterable
from enum import Enum, auto

from ...core.errors import InputError
from .catalog import Ledger
from .documents import DocumentChanges, DocumentTable, StoredDocument, subtract_documents
from .identifiers import is_missing_source

NO_PATH = ""  # stands in `document_files` for a stream or a request

type DocumentsById = Iterable[tuple[str, list[StoredDocument]]]


class ConflictPolicy(Enum):
    """What to do with a document whose id another input supplied with different text."""

    REFUSE = auto()
    REPLACE = auto()
    APPEND = auto()  # keep both


class IdConflictError(InputError):
    """An input reuses a document id that another input supplied with different text."""


class NamedSource:
    """The named source `name` in `ledger`. Paths are source names, as `get_source_name` returns them."""

    def __init__(self, ledger: Ledger, name: str) -> None:
        self._ledger, self._name = ledger, name
        self._documents = DocumentTable(ledger, name)
        self._checked_keys: set[str] = set()  # content keys and text hashes whose files were checked for moves
        self.moved_file_count = 0

    def has_file(self, path: str) -> bool:
        """Return True if the file `path` has been read into this source."""
        return bool(self._query("SELECT 1 FROM source_files WHERE source = ?1 AND path = ?2", path))

    def write_records(self, records: DocumentsById, path: str, policy: ConflictPolicy) -> DocumentChanges:
        """Add or replace `records`, which the file `path` or `NO_PATH` supplied. All other documents stay.

        Raise `IdConflictError` at a conflict if `policy` is REFUSE; the caller must then roll back.
        """
        changes = DocumentChanges()
        for document_id, documents in records:
            changes += self._write_record(document_id, documents, path, policy)
        return changes

    def write_record_file(
        self, records: DocumentsById, path: str, content: str, policy: ConflictPolicy
    ) -> DocumentChanges:
        """Like `write_records`, for a file with the key `content`, which inherits the ids of a file that it moved."""
        changes = self._delete_file_document(path)
        old_paths = self._find_moved_paths("content", content, path)
        for old_path in old_paths:
            query = "UPDATE OR REPLACE document_files SET path = ?2 WHERE source = ?1 AND path = ?3"
            self._query(query, path, old_path)
            changes += self.remove_file(old_path)
        self._query("REPLACE INTO source_files VALUES (?1, ?2, ?3, NULL)", path, content)
        changes += self.write_records(records, path, policy)
        self._record_moves(content, old_paths)
        return changes

    def write_whole_file(
        self, documents: list[StoredDocument], path: str, content: str, text_hash: str
    ) -> DocumentChanges:
        """Store `documents`, the whole text of the file `path`, with the path as id. Equal `text_hash` counts once."""
        changes = DocumentChanges()
        if self._get_text_hash(path) != text_hash:
            self._transfer_file_document(path)
        self._query("REPLACE INTO source_files VALUES (?1, ?2, ?3, ?4)", path, content, text_hash)
        owner = self._find_duplicate(text_hash, path, has_document=True) or path
        is_legacy_id = self._ledger.sources.has_document(self._name, text_hash) and not self._get_supplying_paths(
            text_hash
        )
        if owner != path or is_legacy_id:
            changes += self._documents.delete_documents(path)
        if is_legacy_id:  # format 1 identified a whole file by its text
            self._documents.rename_documents(text_hash, owner)
        changes += self._documents.write_documents(owner, documents)
        old_paths = self._find_moved_paths("text_hash", text_hash, path)
        for old_path in old_paths:
            changes += self.remove_file(old_path)
        self._record_moves(text_hash, old_paths)
        return changes

    def remove_file(self, path: str) -> DocumentChanges:
        """Forget the file `path`, and delete the documents that no other input supplied."""
        changes = self._delete_file_document(path)
        self._query("DELETE FROM source_files WHERE source = ?1 AND path = ?2", path)
        for document_id in self._query(
            "DELETE FROM document_files WHERE source = ?1 AND path = ?2 RETURNING document", path
        ):
            if not self._get_supplying_paths(document_id):
                changes += self._documents.delete_documents(document_id)
        return changes

    def _write_record(
        self, document_id: str, documents: list[StoredDocument], path: str, policy: ConflictPolicy
    ) -> DocumentChanges:
        if old_documents := self._documents.read_documents(document_id):
            lost_documents = subtract_documents(old_documents, documents)
            new_documents = subtract_documents(documents, old_documents)
            if lost_documents or new_documents:
                is_only_supplier = path != NO_PATH and self._get_supplying_paths(document_id) == [path]
                if policy is ConflictPolicy.REPLACE or is_only_supplier:
                    self._query("DELETE FROM document_files WHERE source = ?1 AND document = ?2", document_id)
                elif policy is ConflictPolicy.APPEND or not new_documents:
                    changes = self._documents.write_documents(document_id, lost_documents + documents)
                    return changes + DocumentChanges(unchanged=-len(lost_documents))  # the input does not have those
                else:
                    raise IdConflictError(self._format_conflict(document_id))
        self._query("INSERT OR IGNORE INTO document_files VALUES (?1, ?2, ?3)", document_id, path)
        return self._documents.write_documents(document_id, documents)

    def _format_conflict(self, document_id: str) -> str:
        paths = [path for path in self._get_supplying_paths(document_id) if path != NO_PATH]
        return (
            f"the source {self._name!r} already has the id {document_id!r} with different text"
            f"{f', from {" and ".join(paths[:2])}' if paths else ''}.\n"
            "Nothing was ingested from this input. Pass --replace to overwrite, or another --source to keep both."
        )

    def _delete_file_document(self, path: str) -> DocumentChanges:
        if self._get_text_hash(path) is None:
            return DocumentChanges()
        self._transfer_file_document(path)
        return self._documents.delete_documents(path)

    def _transfer_file_document(self, path: str) -> None:
        """Pass the whole-file document of `path` to another file with the same text, if there is one."""
        if new_owner := self._find_duplicate(self._get_text_hash(path), path, has_document=False):
            self._documents.rename_documents(path, new_owner)

    def _find_duplicate(self, text_hash: str | None, path: str, has_document: bool) -> str | None:
        query = """SELECT path FROM source_files WHERE source = ?1 AND text_hash = ?2 AND path <> ?3
                   AND EXISTS (SELECT 1 FROM document_parts WHERE source = ?1 AND document = path) = ?4 LIMIT 1"""
        return self._ledger.query_value(query, self._name, text_hash, path, has_document)

    def _find_moved_paths(self, column: str, key: str, path: str) -> list[str]:
        if key in self._checked_keys:  # checking again would take quadratic time for equal files
            return []
        query = f"SELECT path FROM source_files WHERE source = ?1 AND {column} = ?2 AND path <> ?3"
        return list(filter(is_missing_source, self._query(query, key, path)))

    def _record_moves(self, key: str, old_paths: list[str]) -> None:
        self._checked_keys.add(key)
        self.moved_file_count += len(old_paths)

    def _get_text_hash(self, path: str) -> str | None:
        query = "SELECT text_hash FROM source_files WHERE source = ? AND path = ?"
        return self._ledger.query_value(query, self._name, path)

    def _get_supplying_paths(self, document_id: str) -> list[str]:
        return self._query("SELECT path FROM document_files WHERE source = ?1 AND document = ?2", document_id)

    def _query(self, query: str, *parameters: str | None) -> list[str]:
        return self._ledger.query_column(query, self._name, *parameters)
