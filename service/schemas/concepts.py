"""The request and the response of GET /concepts."""

from typing import Annotated, Literal, Self, override

from pydantic import Field, StringConstraints, model_validator

from ...core.relation import RelationType
from ...core.results import Eventuality, ResultModel
from .rendering import TableRow
from .requests import MAX_REFERENCE_LENGTH, GraphRequest, Head, PagedRequest
from .responses import STALE_SUFFIX, GraphResponse


class Concept(ResultModel):
    """An abstraction that eventualities share."""

    id: str
    text: str = Field(examples=["PersonX be hungry"])
    size: int = Field(description="Its number of instances. 0 if it is not a node of the graph.", examples=[7])
    frequency: float = Field(description="The sum of its instances' frequencies.", examples=[51])


class Form(Concept):
    """A concept of the requested eventuality."""

    step: Literal["slots", "modifiers", "hypernym"] = Field(description="The last abstraction step that was applied.")


class ConceptEdge(ResultModel):
    """The edges from the instances of one concept to those of another."""

    relation: RelationType = Field(examples=["Result"])
    tail: str = Field(description="A person who is also in the head has the same letter.", examples=["PersonX eat"])
    weight: float = Field(description="The sum of those edges' weights.", examples=[9])
    size: int = Field(description="The number of those edges.", examples=[4])


class Concepts(GraphResponse):
    """The concepts of an eventuality, or the instances and edges of a concept."""

    head: Eventuality | None = None
    concepts: list[Form] = Field(default=[], description="For a `head`: its concepts, the most specific first.")
    concept: Concept | None = None
    instances: list[Eventuality] = Field(default=[], description="For a `concept`: the best connected first.")
    edges: list[ConceptEdge] = Field(
        default=[], description="For a `concept`: the heaviest first, but Co_Occurrence last."
    )
    next_offset: int | None = Field(description="The next page's `offset`, if any list has one.", examples=[10])
    stale: bool = Field(description="The index lacks changes to the graph. Run `asergraph index`.")

    @override
    def title(self) -> str:
        subject = f"Instances and edges of: {self.concept.text}" if self.concept else f"Concepts of: {self.head}"
        return subject + (STALE_SUFFIX if self.stale else "")

    @override
    def rows(self) -> list[TableRow]:
        if not self.concept:
            return [{"concept": form.text, "step": form.step, "instances": form.size} for form in self.concepts]
        rows = [("instance", node.frequency, node.name) for node in self.instances]
        rows += [(edge.relation.value, edge.weight, edge.tail) for edge in self.edges]
        return [dict(zip(("link", "weight", "to"), row, strict=True)) for row in rows]


class ConceptsRequest(PagedRequest, GraphRequest[Concepts]):
    """Give either `head` or `concept`. `limit` and `offset` apply to each list.

    A concept keeps its instances' polarity, and nothing is lifted or dropped under negation.
    """

    head: Head | None = Field(None, description="An id, a node's `text`, or plain English, in the graph or not.")
    concept: (
        Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_REFERENCE_LENGTH)] | None
    ) = Field(None, description="Instead of `head`: a concept's id or text.", examples=["PersonX be hungry"])

    @model_validator(mode="after")
    def _require_head_or_concept(self) -> Self:
        if (self.concept is None) == (self.head is None):
            raise ValueError("Give either head or concept")
        return self
