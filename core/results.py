"""The items that queries return. `cypher` constructs them and `service` serializes them.

Class and field names are public: they are the schemas of the OpenAPI document.
"""

import operator
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from .eventuality import compute_eventuality_id
from .metadata import Metadata
from .relation import Origin, RelationType

Direction = Literal["out", "in"]
MatchKind = Literal["exact", "concept", "entailment", "similar"]


def define_optional_field(description: str) -> Any:
    """Return a field that defaults to None and is omitted from the JSON when it is None."""
    return Field(default=None, description=description, exclude_if=operator.is_none)


def define_flag_field(description: str) -> Any:
    """Return a boolean field that is omitted from the JSON unless it is true."""
    return Field(default=False, description=description, exclude_if=operator.not_)


def _define_hedged_weight_field() -> Any:
    description = 'The part of `weight` that comes from hedged statements, such as "may cause". Omitted if 0.'
    return Field(default=0, description=description, exclude_if=lambda value: not value)


class ResultModel(BaseModel):
    """An immutable model that can be validated from any object with the same attributes."""

    model_config = ConfigDict(from_attributes=True, frozen=True)


class Named(ResultModel):
    """An eventuality, which need not be in the graph."""

    id: str = Field(examples=[compute_eventuality_id("i be hungry")])
    text: str = Field(description="Its lemmas, from which `id` is computed.", examples=["i be hungry"])
    name: str = Field(description="Readable English.", examples=["I am hungry"])
    pattern: str = Field(examples=["s-be-a"])
    negated: bool = Field(examples=[False])

    def __str__(self) -> str:
        return self.name


class Eventuality(Named):
    """A node of the graph."""

    frequency: int | float = Field(description="Its occurrence count. An import may give a fraction.", examples=[42])


class Passage(ResultModel):
    """One or two sentences of a document."""

    text: str = Field(examples=["I was hungry, so I had lunch."])
    source: str = Field(examples=["diary"])
    document: str | None = Field(examples=["monday"])
    start: int = Field(description="The character offset of `text` in its document.")
    metadata: Metadata = Field(description="The document's metadata.", examples=[{"team": "web"}])
    answer_span: tuple[int, int] | None = define_optional_field("In `/ask`: the characters of `text` that answer.")
    topic_span: tuple[int, int] | None = define_optional_field("In `/ask`: the characters that name the topic.")
    cause_span: tuple[int, int] | None = define_optional_field("In a group or a chain: the characters of the cause.")
    effect_span: tuple[int, int] | None = define_optional_field("In a group or a chain: the characters of the effect.")


class DocumentSummary(ResultModel):
    """A document of the graph."""

    source: str = Field(examples=["diary"])
    id: str = Field(examples=["monday"])
    metadata: Metadata = Field(examples=[{"team": "web"}])
    preview: str | None = define_optional_field("With `preview`: the start of its text.")


class Match(ResultModel):
    """A result that is a node."""

    eventuality: Eventuality


class Support(ResultModel):
    """A stored edge that supports a generalized result."""

    head: Eventuality
    tail: Eventuality
    relation: RelationType
    weight: float
    how: MatchKind = Field(description="How it was matched.")
    evidence: str = Field(description="The path and query of the request for its sentences.")

    def __str__(self) -> str:
        return f"{self.head.name} -{self.relation}-> {self.tail.name}"


class ScoredResult(ResultModel):
    """The scores of a retrieval result."""

    confidence: float | None = define_optional_field(
        "With `generalize`: how well the graph supports it, from 0 to 0.9. Unlike `probability`, it is not a share."
    )
    probability: float = Field(examples=[0.4])
    normalized: float = Field(description="Its share of all results, before paging.", examples=[0.4])
    weight: float | None = Field(description="The edge's weight. One hop only.", examples=[6])
    weights: dict[Origin, float] | None = Field(
        description="The weight by origin. One hop only.", examples=[{"connective": 6}]
    )
    hedged_weight: float = _define_hedged_weight_field()
    lift: float | None = define_optional_field(
        "With `generalize` or `rank=lift`: the ratio of `probability` to the result's prior probability."
    )
    support: list[Support] | None = define_optional_field("With `generalize`: the edges of up to five pooled paths.")


class Reached(ScoredResult, Match):
    """A result of eventuality retrieval."""

    concept: str | None = define_optional_field(
        "With `generalize`, over one hop: the concept that the pooled tails share, such as `PersonX eat`."
    )
    answer: str | None = define_optional_field(
        "With `generalize`, over one hop: the result in English, with the people and the tense of `head`."
    )


class Linked(ScoredResult):
    """A result of relation retrieval."""

    relations: list[RelationType] = Field(description="One for each hop.", examples=[["Result"]])


class Total(ResultModel):
    """The count and the summed weight of a node's edges of one type and direction."""

    edges: int
    weight: float


class Neighbour(Match):
    """A node at the other end of an edge."""

    probability: float = Field(description="Its share of the group's weight.", examples=[0.4])
    weight: float = Field(examples=[6])
    weights: dict[Origin, float] = Field(examples=[{"connective": 6}])
    hedged_weight: float = _define_hedged_weight_field()


class Group(ResultModel):
    """A page of a node's edges of one type and direction."""

    relation: RelationType
    direction: Direction = Field(description="`out` for edges that start at the requested eventuality.")
    total: Total
    neighbours: list[Neighbour]


class Edge(ResultModel):
    """An edge between the ids `head` and `tail`."""

    head: str
    relation: RelationType
    tail: str
    weight: float = Field(examples=[6])
    weights: dict[Origin, float] = Field(examples=[{"connective": 6}])
    hedged_weight: float = _define_hedged_weight_field()


class Citation(ResultModel):
    """A passage that states an edge."""

    sentence: str = Field(description="One sentence, or two adjacent ones.", examples=["I was hungry, so I had lunch."])
    source: str = Field(examples=["diary"])
    document: str | None = Field(examples=["monday"])
    start: int = Field(description="The character offset of `sentence` in its document.")
    origin: Origin
    confidence: float = Field(description="What it adds to the edge's weight.", examples=[1])
    connective: str | None = Field(description="The connective, or a construction's trigger.", examples=["so"])
    connective_span: tuple[int, int] | None = Field(description="Its characters in `sentence`.", examples=[[14, 16]])
    head_span: tuple[int, int] | None = define_optional_field("The characters of `sentence` that word the head.")
    tail_span: tuple[int, int] | None = define_optional_field("The characters of `sentence` that word the tail.")
    hedged: bool = Field(default=False, description='The passage hedges the relation, as in "may cause".')
    metadata: Metadata = Field(default={}, description="The document's metadata.", examples=[{"team": "web"}])
