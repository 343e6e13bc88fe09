"""The request models and their limits. The same class validates a REST request, a command and a library call."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self, override

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from ...core.document_filter import DocumentFilter
from ...core.errors import InputError
from ...core.eventuality import compute_eventuality_id
from ...core.relation import Origin, RelationType
from ...core.results import Direction, Eventuality, Match, Named
from ..errors import convert_validation_errors
from .reports import Evidence, Extraction, Stats
from .responses import Detail, Eventualities, Matches, Neighbourhood, Relations

MAX_PAGE_SIZE = 1000
MAX_PAGE_OFFSET = 1_000_000
MAX_RELATION_HOPS = 3
MAX_REFERENCE_LENGTH = 1000
MAX_EXTRACT_TEXT_LENGTH = 100_000
MAX_CONDITIONS = 10
MAX_CONDITION_LENGTH = 400  # so that all conditions, percent-encoded, fit in a URL

# Above these sizes a request is expensive.
MAX_CHEAP_GROUP_SIZE = 100
MAX_CHEAP_TEXT_LENGTH = 1000

Reference = str | Named | Match  # an id, an alias, a node's text, plain English, or a result of another call


def convert_reference(reference: object) -> object:
    """Return the string that identifies `reference`. A value of another type is left for validation to reject."""
    match reference:
        case Match():
            return convert_reference(reference.eventuality)
        case Eventuality():
            return reference.id
        case Named():  # it may not be in the graph, and a 404 has suggestions only for a text
            return reference.text
        case str():
            return reference.strip()
    return reference


def wrap_in_list(value: object) -> object:
    """Return `value`, as a list of one if it is a string."""
    return [value] if isinstance(value, str) else value


_ReferenceText = Annotated[
    str, Field(min_length=1, max_length=MAX_REFERENCE_LENGTH), BeforeValidator(convert_reference)
]
_REFERENCE_DESCRIPTION = "An id, a node's `text`, or plain English that holds one eventuality."
Head = Annotated[_ReferenceText, Field(description=_REFERENCE_DESCRIPTION, examples=["I am hungry"])]
Tail = Annotated[_ReferenceText, Field(description=_REFERENCE_DESCRIPTION, examples=["I have lunch"])]


class RequestModel(BaseModel):
    """A model of user input, which rejects unknown fields."""

    model_config = ConfigDict(extra="forbid")

    @classmethod
    def create(cls, **fields: Any) -> Self:
        """Validate `fields` as the constructor does, but raise `InvalidFieldsError`."""
        try:
            return cls(**fields)
        except ValidationError as error:
            raise convert_validation_errors(error.errors()) from None


class GraphRequest[ResponseT: BaseModel](RequestModel):
    """The request of an endpoint. A subclass's docstring is the endpoint's description in the OpenAPI document."""

    @property
    def is_expensive(self) -> bool:
        """Whether the server runs this request in its bounded pool, so that it cannot delay cheap ones."""
        return False


class ResultPage[Item](NamedTuple):
    """One page of a list, and the offset of the next page if there is one."""

    results: list[Item]
    next_offset: int | None


class PagedRequest(RequestModel):
    """Adds `limit` and `offset`, and applies them."""

    limit: int = Field(10, ge=1, le=MAX_PAGE_SIZE)
    offset: int = Field(0, ge=0, le=MAX_PAGE_OFFSET)

    @property
    def fetch_limit(self) -> int:
        """The number of rows to fetch: one more than `limit`, which shows whether there is a next page."""
        return self.limit + 1

    def build_page[Item](self, rows: Sequence[Item]) -> ResultPage[Item]:
        """Return the page of `rows`, which were fetched with `offset` and `fetch_limit`."""
        return ResultPage(list(rows[: self.limit]), self.offset + self.limit if len(rows) > self.limit else None)

    def slice_page[Item](self, all_rows: Sequence[Item]) -> ResultPage[Item]:
        """Return the requested page of the complete list `all_rows`."""
        return self.build_page(all_rows[self.offset : self.offset + self.fetch_limit])

    def get_next_offset(self, *pages: ResultPage[Any]) -> int | None:
        """Return the next offset of a response with several lists: None unless one of `pages` has a next page."""
        return next((page.next_offset for page in pages if page.next_offset is not None), None)


class FilteredRequest(RequestModel):
    """Adds `where`, which needs the same permission as `/evidence`."""

    where: Annotated[
        list[Annotated[str, Field(max_length=MAX_CONDITION_LENGTH)]],
        Field(max_length=MAX_CONDITIONS),
        BeforeValidator(wrap_in_list),
    ] = Field(
        [],
        description="Use only the documents that meet all these conditions: `FIELD=VALUE`, `FIELD>=VALUE` or "
        "`FIELD<=VALUE`, on a metadata field or on `source`.",
    )

    @field_validator("where")
    @classmethod
    def _validate_conditions(cls, conditions: list[str]) -> list[str]:
        try:
            DocumentFilter.parse(conditions)
        except InputError as error:
            raise ValueError(str(error)) from None
        return conditions

    @property
    def document_filter(self) -> DocumentFilter:
        """The parsed `where`."""
        return DocumentFilter.parse(self.where)

    @property
    def reads_documents(self) -> bool:
        """Whether the response depends on stored documents or sentences, which a format 1 graph lacks."""
        return True


class RetrievalRequest(FilteredRequest, PagedRequest):
    """The options of both retrievals. They apply to the denominators too."""

    origin: list[Origin] = Field([], description="Count only weight of these origins. The default is all.")
    inverse: bool = Field(
        False,
        description="Also count Reason(b, a) as Result(a, b), Succession(b, a) as Precedence(a, b), "
        "and symmetric types both ways.",
    )
    co_occurrence: bool = Field(False, description="In `/relations`, include Co_Occurrence with the discourse types.")
    generalize: bool = Field(
        False, description="Also pool the edges of similar eventualities. It needs `asergraph index`."
    )
    min_confidence: float = Field(
        0.6, ge=0, le=1, description="With `generalize`: omit the results with a lower `confidence`. 0 omits none."
    )
    rank: Literal["probability", "lift"] | None = Field(
        None,
        description="The sort key: by default `confidence` with `generalize`, and otherwise `probability`. "
        "`lift` is the ratio of a result's probability to its prior probability.",
    )

    @field_validator("origin", mode="before")
    @classmethod
    def _parse_origins(cls, value: object) -> object:
        return [] if value in ("all", ["all"]) else wrap_in_list(value)

    @field_validator("rank")
    @classmethod
    def _validate_filter_support(cls, value: object, info: ValidationInfo) -> object:
        if value == "lift" and info.data.get("where"):
            raise ValueError("It cannot be combined with `where`, since it uses statistics of the whole graph")
        return value

    @property
    @override
    def reads_documents(self) -> bool:
        return bool(self.where) or self.generalize  # the migration also converts the index

    @property
    def is_expensive(self) -> bool:
        """Overrides `GraphRequest.is_expensive` in both retrievals."""
        return self.generalize or self.rank == "lift" or bool(self.where)


class HeadRequest(RequestModel):
    """Adds `head`. As the last base class, it makes that the first parameter."""

    head: Head


class EventualitiesOptions(RetrievalRequest):
    """The options of eventuality retrieval, for one head or a batch."""

    relation: Annotated[
        list[RelationType], Field(min_length=1, max_length=MAX_RELATION_HOPS), BeforeValidator(wrap_in_list)
    ] = Field(description="One for each hop, in order.", examples=[["Result"]])


class EventualitiesRequest(EventualitiesOptions, HeadRequest, GraphRequest[Eventualities]):
    """The eventualities reached from `head` along one to three relations, most probable first.

    With f for a weight and · for a sum, one hop has the probability f(h,R,t) / f(h,R,·).
    More hops multiply these along each path, and sum over all paths.
    """

    @property
    @override
    def is_expensive(self) -> bool:
        return super().is_expensive or len(self.relation) == MAX_RELATION_HOPS


class RelationsRequest(RetrievalRequest, HeadRequest, GraphRequest[Relations]):
    """The relations, or with `hops=2` the pairs of relations, that lead from `head` to `tail`, most probable first.

    One hop has the probability f(h,R,t) / f(h,·,t). Two have Σₘ f(h,R1,m) / f(h,·,·) × f(m,R2,t) / f(m,·,t).
    """

    tail: Tail
    hops: int = Field(1, ge=1, le=2)


class DetailRequest(GraphRequest[Detail]):
    """One node, with its words, dependencies, roles and edge totals."""

    id: _ReferenceText = Field(
        description="Anything that `head` takes.", examples=[compute_eventuality_id("i be hungry")]
    )


class NeighborhoodRequest(PagedRequest, HeadRequest, GraphRequest[Neighbourhood]):
    """The edges of `head`, grouped by relation and direction. `limit` and `offset` apply to each group."""

    relation: Annotated[list[RelationType], BeforeValidator(wrap_in_list)] = Field([], description="Only these types.")
    direction: Direction | None = Field(None, description="Only edges from (`out`) or to (`in`) the head.")

    @property
    @override
    def is_expensive(self) -> bool:
        return self.limit > MAX_CHEAP_GROUP_SIZE


class SearchRequest(FilteredRequest, PagedRequest, GraphRequest[Matches]):
    """The eventualities that have all the words of `q`, in any inflection, each with a passage."""

    q: _ReferenceText = Field(description="Words that must all occur.", examples=["hungry"])
    prefix: bool = Field(False, description="The last word may be a prefix.")

    @property
    @override
    def is_expensive(self) -> bool:
        return bool(self.where)


class ExamplesRequest(PagedRequest, GraphRequest[Matches]):
    """The most frequent eventualities."""


class EvidenceRequest(FilteredRequest, PagedRequest, HeadRequest, GraphRequest[Evidence]):
    """The passages that state an edge. A public service requires the key, unless it runs with `--public-sentences`."""

    relation: RelationType = Field(examples=["Result"])
    tail: Tail
    inverse: bool = Field(False, description="Then list the inverse edge's, as Reason(b, a) for Result(a, b).")

    @property
    @override
    def reads_documents(self) -> bool:
        return bool(self.where)


class StatsRequest(GraphRequest[Stats]):
    """Counts of documents, words, eventualities and edges, and the largest sources."""


class ExtractQuestion(GraphRequest[Extraction]):  # the class name of a request body is a published OpenAPI schema name
    """Extracts from `text`, as `asergraph extract` does. It stores nothing, and needs no database."""

    text: str = Field(max_length=MAX_EXTRACT_TEXT_LENGTH, examples=["I was hungry, so I had lunch."])

    @property
    @override
    def is_expensive(self) -> bool:
        return len(self.text) > MAX_CHEAP_TEXT_LENGTH
