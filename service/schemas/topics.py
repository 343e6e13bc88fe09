"""The requests and responses of /causes, /effects and /paths."""

from collections.abc import Sequence
from typing import Annotated, Literal, override

from pydantic import BeforeValidator, Field

from ...core.results import Named, Passage, ResultModel, define_optional_field
from .rendering import TableRow, format_passage, replace_unprintable
from .requests import MAX_REFERENCE_LENGTH, FilteredRequest, GraphRequest, PagedRequest, convert_reference
from .responses import PagedResponse

MAX_GROUP_PAGE_SIZE = 100
MAX_PATH_HOPS = 5
MAX_LISTED_MEMBERS = 20
MAX_LISTED_PASSAGES = 5
MAX_PRINTED_PASSAGES = 2

TRUNCATION_WARNING = "A search limit was reached, so results may be missing and counts are lower bounds."

_Topic = Annotated[str, Field(max_length=MAX_REFERENCE_LENGTH), BeforeValidator(convert_reference)]


class GroupMember(Named):
    """An eventuality of a group."""

    document_count: int


class CausalSupport(ResultModel):
    """The statements of one causal link."""

    method: Literal["edge", "generalized"] = Field(description="`generalized` if it was matched only by meaning.")
    confidence: float = Field(description="It grows with the documents and the match's closeness. It is not a share.")
    document_count: int
    hedged: bool = Field(description='Every statement is hedged, as in "may cause".')
    evidence: list[Passage] = Field(description=f"Passages of up to {MAX_LISTED_PASSAGES} documents.")

    def format_count(self) -> str:
        """Return the document count and the confidence as text."""
        documents = f"{self.document_count:,} document{'s' * (self.document_count != 1)}"
        return f"{documents}, confidence {self.confidence:.2f}{', hedged' * self.hedged}"

    def format_evidence(self) -> list[str]:
        """Return an indented line for each of the first passages."""
        return [f"   {format_passage(passage)}" for passage in self.evidence[:MAX_PRINTED_PASSAGES]]


class _GroupName(ResultModel):
    text: str = Field(description="The name of its most frequent member.", examples=["an expired certificate"])


class CausalGroup(CausalSupport, _GroupName):
    """Causes, or effects, that say the same."""

    members: list[GroupMember] = Field(description=f"The {MAX_LISTED_MEMBERS} most frequent.")
    member_count: int


class _HopEnds(ResultModel):
    cause: str = Field(examples=["a full disk"])
    effect: str = Field(examples=["The database crashed"])


class CausalHop(CausalSupport, _HopEnds):
    """A link from a group of causes to a group of effects."""


class CausalPath(ResultModel):
    """A causal chain. The effect of each hop says the same as the cause of the next."""

    text: str = Field(examples=["a full disk -> The database crashed -> data loss"])
    confidence: float = Field(description="The product of the hops' confidences.")
    hops: list[CausalHop]


class TopicResponse[Item](PagedResponse[Item]):
    """A page of results that prints as a numbered list with passages."""

    truncated: bool = Field(description=TRUNCATION_WARNING)
    reason: str | None = define_optional_field("Why `results` is empty.")

    def format_result(self, result: Item) -> Sequence[str]:
        """Return the lines of `result`."""
        raise NotImplementedError

    @override
    def list_warnings(self) -> list[str]:
        return super().list_warnings() + [TRUNCATION_WARNING] * self.truncated + ([self.reason] if self.reason else [])

    @override
    def __str__(self) -> str:
        lines = [self.title()]
        for result in self.results:
            heading, *details = self.format_result(result)
            lines += [f"- {heading}", *details]
        return "\n".join(map(replace_unprintable, lines + self.list_warnings()))


class CausalGroups(TopicResponse[CausalGroup]):
    """The causes or the effects of `topic`, by descending `document_count`."""

    topic: str | None
    intent: Literal["causes", "effects"]

    @override
    def title(self) -> str:
        return f"{self.intent.capitalize()} {f'of {self.topic}' if self.topic else 'in the corpus'}"

    @override
    def rows(self) -> list[TableRow]:
        return [
            group.model_dump(include={"text", "document_count", "confidence", "hedged", "member_count"})
            | {"sentence": group.evidence[0].text if group.evidence else None}
            for group in self.results
        ]

    @override
    def format_result(self, result: CausalGroup) -> list[str]:
        other_names = "; ".join(member.name for member in result.members[1:5])
        member_lines = [f"   also: {other_names}"] if other_names else []
        return [f"{result.text} ({result.format_count()})", *member_lines, *result.format_evidence()]


class CausalPaths(TopicResponse[CausalPath]):
    """The causal chains from `head`, by descending confidence."""

    head: str
    tail: str | None

    @override
    def title(self) -> str:
        return f"Causal chains from {self.head}{f' to {self.tail}' if self.tail else ''}"

    @override
    def rows(self) -> list[TableRow]:
        return [{"text": path.text, "confidence": path.confidence, "hop_count": len(path.hops)} for path in self]

    @override
    def format_result(self, result: CausalPath) -> list[str]:
        hop_lines = [
            f"   {index}. {format_passage(passage)} ({hop.format_count()})"
            for index, hop in enumerate(result.hops, 1)
            for passage in hop.evidence[:1]
        ]
        return [f"{result.text} (confidence {result.confidence:.2f})", *hop_lines]


class _TopicPageRequest[ResponseT: TopicResponse](FilteredRequest, PagedRequest, GraphRequest[ResponseT]):
    limit: int = Field(10, ge=1, le=MAX_GROUP_PAGE_SIZE)

    @property
    @override
    def is_expensive(self) -> bool:
        return True


class _GroupsRequest(_TopicPageRequest[CausalGroups]):
    topic: _Topic | None = Field(
        None,
        description='A few words ("data loss"), a statement or a node\'s id. Omit it for the whole corpus.',
        examples=["hungry"],
    )


class CausesRequest(_GroupsRequest):
    """What causes `topic`. Causes that say the same are grouped, and counted by document."""


class EffectsRequest(_GroupsRequest):
    """What `topic` causes. Effects that say the same are grouped, and counted by document."""


class PathsRequest(_TopicPageRequest[CausalPaths]):
    """The chains of causes and effects from the topic `head`: to the topic `tail`, or else as far as they go."""

    head: _Topic = Field(min_length=1, description="The first cause, in a few words.", examples=["hungry"])
    tail: _Topic | None = Field(None, description="The last effect, in a few words.", examples=["sleepy"])
    max_hops: int = Field(3, ge=1, le=MAX_PATH_HOPS, description="The greatest number of links in a chain.")
