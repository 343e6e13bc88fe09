"""Lists documents, and restricts other queries to those that a filter selects."""

from functools import cache, lru_cache
from hashlib import md5
from textwrap import shorten

from ..core.document_filter import DocumentFilter
from ..core.metadata import Metadata, decode_metadata
from ..core.results import DocumentSummary
from .checkpoint import SyncCheckpoint, read_checkpoint
from .database import Neo4jDatabase
from .query_loader import load_query

MAX_LISTED_DOCUMENT_KEYS = 500  # Lucene allows 1,024 clauses in a query
MAX_CACHED_CLAUSES = 64
MAX_PREVIEW_LENGTH = 200

# As DuckDB's `to_json`, which unlike the module `json` writes upper-case hex digits.
_JSON_ESCAPES = {code: f"\\u{code:04X}" for code in range(32)} | {
    ord(character): f"\\{letter}" for character, letter in zip('\b\f\n\r\t"\\', 'bfnrt"\\', strict=True)
}


@cache
def load_filtered_query(name: str, /, **identifiers: str | tuple[str, ...]) -> str:
    """As `load_query`, and expand two predicates on the parameter `conditions`, which is a filter's `conditions`.

    `{{is_selected}}` tests the variable `document_key`, and `{{meets_conditions}}` the document node `candidate`.
    """
    query = load_query(name, **identifiers)
    for predicate in ("is_selected", "meets_conditions"):
        query = query.replace(f"{{{{{predicate}}}}}", load_query(f"documents/{predicate}").rstrip())
    return query


def build_document_clause(database: Neo4jDatabase, document_filter: DocumentFilter) -> str:
    """Return a Lucene clause that restricts chunks to the documents of `document_filter`.

    Return "" if there are too many of them, or no filter. Only `{{is_selected}}` then restricts a query.
    """
    if not document_filter:
        return ""
    checkpoint = read_checkpoint(database)
    read_clause = _read_clause if checkpoint and not checkpoint.loading else _read_clause.__wrapped__
    return read_clause(database, document_filter, MAX_LISTED_DOCUMENT_KEYS, checkpoint)


@lru_cache(MAX_CACHED_CLAUSES)
def _read_clause(
    database: Neo4jDatabase, document_filter: DocumentFilter, max_keys: int, _checkpoint: SyncCheckpoint | None
) -> str:
    """Scan all documents. `_checkpoint` only invalidates the cache."""
    query = load_filtered_query("documents/find_keys")
    records = database.read(query, conditions=document_filter.conditions, limit=max_keys + 1)
    if len(records) > max_keys:
        return ""
    return f" +document_key:({' '.join(key for (key,) in records) or 'none'})^0"


def compute_document_key(source: str, document_id: str, copy: int) -> str:
    """Return the key that the ledger's SQL macro `get_document_key` gives `source`, `document_id` and `copy`."""
    members = ",".join(f'"{text.translate(_JSON_ESCAPES)}"' for text in (source, document_id, str(copy)))
    return md5(f"[{members}]".encode(errors="replace"), usedforsecurity=False).hexdigest()[:20]


def list_documents(
    database: Neo4jDatabase,
    source: str | None,
    document_filter: DocumentFilter,
    limit: int,
    offset: int,
    document_id: str | None = None,
    with_previews: bool = False,
) -> list[DocumentSummary]:
    """Return a page of the documents of `document_filter`, by source and id. `with_previews` adds each one's start.

    `source` and `document_id` restrict them unless they are None.
    """
    if source is not None and document_id is not None and not document_filter:  # only keys are indexed
        keys = [compute_document_key(source, document_id, copy) for copy in range(offset, offset + limit)]
        records = database.read(load_query("documents/find"), keys=keys)
    else:
        selection = {"source": source, "id": document_id, "conditions": document_filter.conditions}
        records = database.read(load_filtered_query("documents/list"), **selection, limit=limit, offset=offset)
    previews = _read_previews(database, [record["key"] for record in records]) if with_previews else {}
    return [
        DocumentSummary(source=source, id=id, metadata=decode_metadata(encoded), preview=previews.get(key))
        for source, id, encoded, key in records
    ]


def sample_metadata(
    database: Neo4jDatabase, document_filter: DocumentFilter, limit: int
) -> list[tuple[str, Metadata, int]]:
    """Return each distinct source and metadata among up to `limit` documents of `document_filter`, with its count."""
    query = load_filtered_query("documents/sample_metadata")
    records = database.read(query, conditions=document_filter.conditions, limit=limit)
    return [(source, decode_metadata(encoded), count) for source, encoded, count in records]


def _read_previews(database: Neo4jDatabase, keys: list[str]) -> dict[str, str]:
    records = database.read(load_query("documents/read_previews"), keys=keys, length=2 * MAX_PREVIEW_LENGTH)
    return {key: shorten(text, MAX_PREVIEW_LENGTH, placeholder="…") for key, text in records}
