"""The request and the response of GET /entailments."""

from typing import Annotated, Self, override

from pydantic import Field, StringConstraints, model_validator

from ...core.results import Eventuality, ResultModel
from .rendering import TableRow
from .requests import MAX_REFERENCE_LENGTH, GraphRequest, Head, PagedRequest
from .responses import GraphResponse

_STALE_SUFFIX = " (the rules are stale: run `asergraph entail learn`)"


class Entailment(ResultModel):
    """The other side of a rule."""

    predicate: str = Field(description="X and Y are those of the request.", examples=["X eat Y"])
    score: float = Field(description="The rule's log odds.", examples=[3.1])
    text: str | None = Field(
        default=None, description="For a `head`: its text with this predicate.", examples=["i eat pizza"]
    )
    eventuality: Eventuality | None = Field(default=None, description="For a `head`: the node with that text.")


class Entailments(GraphResponse):
    """What a predicate or an eventuality entails, and what entails it."""

    predicate: str | None = Field(default=None, examples=["X devour Y"])
    head: Eventuality | None = None
    entails: list[Entailment]
    entailed_by: list[Entailment]
    next_offset: int | None = Field(description="The next page's `offset`, if either list has one.", examples=[10])
    stale: bool = Field(
        description="There are no rules, or the corpus has changed since they were learned or imported."
    )

    @override
    def title(self) -> str:
        return f"Entailments of: {self.head or self.predicate}{_STALE_SUFFIX if self.stale else ''}"

    @override
    def rows(self) -> list[TableRow]:
        return [
            {"direction": direction, "score": result.score, "predicate": result.predicate}
            | ({"eventuality": str(result.eventuality or result.text)} if self.head else {})
            for direction, side in (("entails", self.entails), ("entailed by", self.entailed_by))
            for result in side
        ]


class EntailmentsRequest(PagedRequest, GraphRequest[Entailments]):
    """Give either `predicate` or `head`. `limit` and `offset` apply to each of the two lists, highest score first.

    Negation reverses a rule: if devouring entails eating, not eating entails not devouring.
    """

    predicate: (
        Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_REFERENCE_LENGTH)] | None
    ) = Field(None, description="With or without slots, in any tense, optionally negated.", examples=["X devour Y"])
    head: Head | None = Field(None, description="Instead of `predicate`: an id, a node's `text`, or plain English.")
    unseen: bool = Field(False, description="With `head`, also give the texts that are not in the graph.")

    @model_validator(mode="after")
    def _require_predicate_or_head(self) -> Self:
        if (self.predicate is None) == (self.head is None):
            raise ValueError("Give either predicate or head")
        return self
