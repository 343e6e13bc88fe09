"""The requests and responses that add, list, read and delete documents."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self, override

from pydantic import AfterValidator, Field, field_validator

from ...core.errors import InputError
from ...core.metadata import (
    MAX_FIELD_NAME_LENGTH,
    MAX_FIELD_VALUE_LENGTH,
    MAX_METADATA_FIELDS,
    Metadata,
    MetadataValue,
    encode_metadata,
    select_metadata,
)
from ...core.results import DocumentSummary, ResultModel
from .rendering import TableRow, TabularResult
from .requests import MAX_REFERENCE_LENGTH, FilteredRequest, GraphRequest, PagedRequest, RequestModel
from .responses import GraphResponse, PagedResponse

MAX_DOCUMENTS_PER_JOB = 100_000
DEFAULT_TEXT_LENGTH = 1_000_000
MAX_TEXT_LENGTH = 32_000_000
MAX_SAMPLED_DOCUMENTS = 10_000
MAX_LISTED_FIELDS = 100
MAX_LISTED_VALUES = 20
MAX_NAME_LENGTH = 4096  # of a stored source or id, which may be a path

# One text, a mapping from id to text, or several texts or mappings with the fields of `NewDocument`.
type DocumentsArgument = str | Mapping[str, str] | Iterable[str | Mapping[str, Any]]


def _validate_source_name(source: str) -> str:
    from ...ingest.ledger.identifiers import validate_source_name  # keeps the ledger out of the client's imports

    try:
        validate_source_name(source)
    except InputError as error:
        raise ValueError(str(error)) from None
    return source


SourceName = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_validate_source_name)]


class DocumentPage(PagedResponse[DocumentSummary]):
    """A page of documents."""

    @override
    def title(self) -> str:
        return "Documents"

    @override
    def rows(self) -> list[TableRow]:
        return [
            {"source": document.source, "id": document.id, "metadata": encode_metadata(document.metadata) or ""}
            for document in self.results
        ]


class DocumentsRequest(FilteredRequest, PagedRequest, GraphRequest[DocumentPage]):
    """The documents and their metadata, by source and then by id. It needs the same permission as `/evidence`."""

    source: str | None = Field(None, max_length=MAX_NAME_LENGTH, description="Only this source's.", examples=["diary"])
    id: str | None = Field(None, max_length=MAX_NAME_LENGTH, description="Only those with this id.")
    preview: bool = Field(False, description="Add the start of each document's text.")

    @property
    @override
    def is_expensive(self) -> bool:
        return self.preview


class DocumentText(ResultModel, TabularResult):
    """A document's text as it was read from its input, or a range of it."""

    source: str = Field(examples=["diary"])
    id: str = Field(examples=["monday"])
    text: str = Field(examples=["I was hungry, so I had lunch."])
    offset: int = Field(description="The character offset of `text` in the document.")
    next_offset: int | None = Field(description="The `offset` of the rest, if there is more.")

    @override
    def title(self) -> str:
        return f"{self.source}, {self.id}"

    @override
    def rows(self) -> list[TableRow]:
        return [{"text": self.text}]


class DocumentTextRequest(GraphRequest[DocumentText]):
    """One document's text. It needs the same permission as `/evidence`, and is 503 while a command uses the ledger."""

    source: str = Field(min_length=1, max_length=MAX_NAME_LENGTH, examples=["diary"])
    id: str = Field(min_length=1, max_length=MAX_NAME_LENGTH, examples=["monday"])
    index: int = Field(0, ge=0, le=2**31, description="Which document, if the source repeats the id.")
    offset: int = Field(0, ge=0, le=2**53, description="In characters, as a passage's `start`.")
    limit: int = Field(DEFAULT_TEXT_LENGTH, ge=1, le=MAX_TEXT_LENGTH, description="In characters.")

    @property
    @override
    def is_expensive(self) -> bool:
        return True


class FieldValue(ResultModel):
    """A value of a metadata field."""

    value: MetadataValue = Field(examples=["web"])
    document_count: int


class FieldSummary(ResultModel):
    """A field that `where` can test."""

    name: str = Field(examples=["team"])
    document_count: int
    value_count: int = Field(description="The number of distinct values.")
    values: list[FieldValue] = Field(description=f"The {MAX_LISTED_VALUES} most frequent.")


class DocumentFields(GraphResponse):
    """The fields of the documents, by descending `document_count`."""

    results: list[FieldSummary] = Field(description=f"`source`, and up to {MAX_LISTED_FIELDS} fields in all.")
    sampled: bool = Field(description=f"The counts are of a sample of {MAX_SAMPLED_DOCUMENTS:,} documents.")

    @override
    def title(self) -> str:
        return "Fields of the documents"

    @override
    def rows(self) -> list[TableRow]:
        return [field.model_dump(exclude={"values"}) for field in self.results]


class DocumentFieldsRequest(FilteredRequest, GraphRequest[DocumentFields]):
    """The fields that `where` can test, with their most frequent values. It needs the permission of `/evidence`."""

    @property
    @override
    def is_expensive(self) -> bool:
        return True


class DocumentRemoval(ResultModel):
    """The result of deleting a document."""

    removed: int = Field(description="The number of documents: more than 1 if the source repeats the id.", examples=[1])


class NewDocument(RequestModel):
    """A document to ingest."""

    id: str | None = Field(
        None,
        min_length=1,
        max_length=MAX_REFERENCE_LENGTH,
        description="A known id replaces its document. Without an id, a document is identified by its text.",
        examples=["monday"],
        coerce_numbers_to_str=True,
    )
    text: str = Field(examples=["I missed the bus because I overslept."])
    metadata: Annotated[Metadata, Field(max_length=MAX_METADATA_FIELDS)] = Field(
        default={}, description="Short strings, numbers and booleans, for `where`.", examples=[{"team": "web"}]
    )

    @field_validator("metadata", mode="before")
    @classmethod
    def _validate_metadata(cls, fields: object) -> object:
        if not isinstance(fields, Mapping):
            return {} if fields is None else fields
        metadata = {}
        for name, value in fields.items():
            if value is None or value == "":
                continue
            if not (field := isinstance(name, str) and select_metadata([(name, value)])):
                raise ValueError(
                    f"The field {str(name)[:MAX_FIELD_NAME_LENGTH]!r} must have a name of 1 to {MAX_FIELD_NAME_LENGTH} "
                    f"characters, and be a boolean, a finite number or a string of up to {MAX_FIELD_VALUE_LENGTH}"
                )
            metadata |= field
        return metadata


class NewDocuments(RequestModel):
    """The documents of one job."""

    source: SourceName = Field(description="The name that `asergraph remove` takes.", examples=["diary"])
    documents: list[NewDocument] = Field(min_length=1, max_length=MAX_DOCUMENTS_PER_JOB)

    @classmethod
    def from_argument(cls, source: str, documents: DocumentsArgument) -> Self:
        """Validate `source` and `documents`. Raise `InvalidFieldsError` if either is invalid."""
        if isinstance(documents, Mapping):
            records = [{"id": document_id, "text": text} for document_id, text in documents.items()]
        else:
            items = [documents] if isinstance(documents, str) else documents
            records = [item if isinstance(item, Mapping) else {"text": item} for item in items]
        return cls.create(source=source, documents=records)

    def to_tuples(self) -> list[tuple[str | None, str, Metadata]]:
        """Return the id, the text and the metadata of each document."""
        return [(document.id, document.text, document.metadata) for document in self.documents]

    @field_validator("documents")
    @classmethod
    def _validate_unique_ids(cls, documents: list[NewDocument]) -> list[NewDocument]:
        seen_ids: set[str | None] = set()
        for document in documents:
            if document.id is not None and document.id in seen_ids:
                raise ValueError(f"The id {document.id!r} is given twice. Give each document a unique id, or none")
            seen_ids.add(document.id)
        return documents
