"""The responses about text and about the whole graph: extractions, evidence and statistics."""

from typing import Self, override

from pydantic import Field

from ...core.relation import Origin, RelationType
from ...core.results import Citation, Named, ResultModel, define_flag_field
from .rendering import TableRow, TabularResult
from .responses import GraphResponse, PagedResponse, WithHeadAndTail

REBUILD_WARNING = "The ledger has sources, but the database holds nothing of it. Run `asergraph rebuild`."


class Occurrence(Named):
    """An eventuality as it occurs in one text."""

    center: tuple[int, int] = Field(description="The characters of its predicate or head noun.", examples=[[6, 12]])


class ExtractedRelation(ResultModel):
    """A relation between two eventualities of one text."""

    head: int = Field(description="An index into `eventualities`.", examples=[0])
    type: RelationType = Field(examples=["Result"])
    tail: int = Field(examples=[1])
    origin: Origin
    connective: str | None = Field(description="The connective, or a construction's trigger.", examples=["so"])
    hedged: bool = define_flag_field('Present only if true: the text hedges the relation, as in "may cause".')


class Skipped(ResultModel):
    """A passage that was not extracted from."""

    offset: int
    reason: str = Field(examples=["not English"])


class Extraction(ResultModel, TabularResult):
    """The eventualities and relations of a text."""

    id: str | None = Field(examples=[None])
    eventualities: list[Occurrence]
    relations: list[ExtractedRelation]
    skipped: list[Skipped] = Field([], exclude_if=lambda skipped: not skipped)

    @override
    def title(self) -> str:
        return f"Eventualities: {len(self.eventualities)}. Relations: {len(self.relations)}."

    @override
    def rows(self) -> list[TableRow]:
        """Return one row for each relation, and one for each eventuality that is in no relation."""
        names = [eventuality.name for eventuality in self.eventualities]
        related_indexes = {index for relation in self.relations for index in (relation.head, relation.tail)}
        rows = [
            {"head": names[relation.head], "relation": relation.type.value, "tail": names[relation.tail]}
            | {"connective": relation.connective, "origin": relation.origin.value, "hedged": relation.hedged}
            for relation in self.relations
        ]
        empty_columns = dict.fromkeys(("relation", "tail", "connective", "origin", "hedged"))
        return rows + [
            {"head": name} | empty_columns for index, name in enumerate(names) if index not in related_indexes
        ]


class Evidence(PagedResponse[Citation], WithHeadAndTail):
    """The passages that state an edge."""

    relation: RelationType = Field(examples=["Result"])
    total: int = Field(description="The number of passages, before paging.")
    truncated: bool = define_flag_field("Present only if true: `total` exceeds the number that can be paged through.")

    @override
    def title(self) -> str:
        return f"{self.head} -{self.relation}-> {self.tail}"

    @override
    def rows(self) -> list[TableRow]:
        columns = {"sentence", "source", "document", "origin", "hedged"}
        return [citation.model_dump(mode="json", include=columns) for citation in self.results]

    @override
    def list_warnings(self) -> list[str]:
        warnings = [f"Not all of this edge's {self.total:,} passages can be paged through."] if self.truncated else []
        return super().list_warnings() + warnings


class Source(ResultModel):
    """A file or a named set of documents."""

    name: str = Field(examples=["diary"])
    kind: str = Field(examples=["named"])
    documents: int
    words: int


class Maker(ResultModel):
    """The number of documents that one extractor read."""

    extractor: str = Field(description="The parser and the version of the rules.")
    documents: int


class Stats(GraphResponse):
    """The counts that the last completed load stored."""

    documents: int
    words: int
    eventualities: int
    edges: int
    by_pattern: dict[str, int] = Field(description="Eventualities.", examples=[{"s-v": 120, "s-v-o": 210}])
    by_type: dict[str, int] = Field(description="Edges.", examples=[{"Result": 180, "Reason": 60}])
    by_origin: dict[str, int] = Field(description="Edges with weight of that origin.", examples=[{"connective": 240}])
    frequency_curve: list[tuple[int | float, int]] = Field(
        description="Pairs of a frequency and the number of eventualities that have it.", examples=[[[1, 250], [2, 40]]]
    )
    made_by: list[Maker]
    outdated_documents: int = Field(
        default=0, description="Documents that other rules extracted. Above 0, `asergraph reextract` is due."
    )
    needs_rebuild: bool = define_flag_field(f"Present only if true. {REBUILD_WARNING}")
    source_count: int
    sources: list[Source] | None = Field(description="The 100 largest. Null for the public, since they hold paths.")
    version: str = Field(description="Changes whenever the graph does.")
    loading: bool = Field(  # pyright: ignore[reportGeneralTypeIssues]
        description="A load is running or was interrupted, and these counts are from before it."
    )

    @override
    def title(self) -> str:
        return (
            f"{self.eventualities:,} eventualities and {self.edges:,} edges, "
            f"from {self.words:,} words in {self.documents:,} documents"
        )

    @override
    def rows(self) -> list[TableRow]:
        sections = {
            "edges of type": self.by_type,
            "edges of origin": self.by_origin,
            "eventualities of pattern": self.by_pattern,
            "documents of source": {source.name: source.documents for source in self.sources or ()},
            "documents made by": {maker.extractor: maker.documents for maker in self.made_by},
        }
        return [
            {"count": count, "of": section, "name": name}
            for section, counts in sections.items()
            for name, count in sorted(counts.items(), key=lambda item: -item[1])
        ]

    @override
    def list_warnings(self) -> list[str]:
        if self.needs_rebuild:
            return [REBUILD_WARNING]
        if not self.outdated_documents:
            return super().list_warnings()
        from ...ingest.outdated import format_reextract_hint  # keeps the extractor out of the client's imports

        return [*super().list_warnings(), format_reextract_hint(self.outdated_documents)]

    @override
    def redact_private_fields(self) -> Self:
        return self.model_copy(update={"sources": None})
