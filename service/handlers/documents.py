"""The handlers that list documents, read their text and summarize their fields."""

from collections import Counter, defaultdict

from ...core.document_filter import SOURCE_FIELD
from ...core.metadata import MetadataValue
from ...cypher import documents
from ...ingest.ledger.readback import read_document_text
from ..schemas.documents import (
    MAX_LISTED_FIELDS,
    MAX_LISTED_VALUES,
    MAX_SAMPLED_DOCUMENTS,
    DocumentFields,
    DocumentFieldsRequest,
    DocumentPage,
    DocumentsRequest,
    DocumentText,
    DocumentTextRequest,
    FieldSummary,
    FieldValue,
)
from .context import HandlerContext


def list_documents(request: DocumentsRequest, context: HandlerContext) -> DocumentPage:
    """Return the page `request` of the documents."""
    arguments = (request.source, request.document_filter, request.fetch_limit, request.offset)
    rows = documents.list_documents(context.database, *arguments, request.id, request.preview)
    return DocumentPage(**request.build_page(rows)._asdict())


def read_document(request: DocumentTextRequest, context: HandlerContext) -> DocumentText:
    """Return the range `request` of a document's text. Raise what `read_document_text` raises."""
    source, id, start, stop = request.source, request.id, request.offset, request.offset + request.limit
    text = read_document_text(context.settings.data, source, id, request.index, start, stop + 1)
    next_offset = stop if len(text) > request.limit else None
    return DocumentText(source=source, id=id, text=text[: request.limit], offset=start, next_offset=next_offset)


def list_fields(request: DocumentFieldsRequest, context: HandlerContext) -> DocumentFields:
    """Return the fields of the documents of `request.where`, with their most frequent values."""
    rows = documents.sample_metadata(context.database, request.document_filter, MAX_SAMPLED_DOCUMENTS)
    counts_by_field: dict[str, Counter[MetadataValue]] = defaultdict(Counter)
    for source, metadata, document_count in rows:
        for name, value in {(SOURCE_FIELD, source), *metadata.items()}:
            counts_by_field[name][value] += document_count
    fields = [_summarize_field(name, counts) for name, counts in counts_by_field.items()]
    fields.sort(key=lambda field: (-field.document_count, field.name != SOURCE_FIELD, field.name))
    is_sampled = sum(document_count for *_, document_count in rows) == MAX_SAMPLED_DOCUMENTS
    return DocumentFields(results=fields[:MAX_LISTED_FIELDS], sampled=is_sampled)


def _summarize_field(name: str, counts: Counter[MetadataValue]) -> FieldSummary:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], str(item[0])))[:MAX_LISTED_VALUES]
    values = [FieldValue(value=value, document_count=count) for value, count in ranked]
    return FieldSummary(name=name, document_count=counts.total(), value_count=len(counts), values=values)
