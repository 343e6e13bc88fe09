"""The request and the response of POST /eventualities."""

from collections.abc import Iterator
from typing import Annotated, override

from pydantic import BeforeValidator, Field

from ...core.results import Eventuality, ResultModel
from .rendering import TableRow
from .requests import EventualitiesOptions, GraphRequest, convert_reference
from .responses import Eventualities, GraphResponse

MAX_BATCH_HEADS = 1000
MAX_BATCH_RESULTS = 100_000  # the number of heads times `limit`


class HeadOutcome(ResultModel):
    """The result for one head of a batch, or its error."""

    head: str = Field(description="As it was sent.")
    result: Eventualities | None = None
    error: str | None = None
    suggestions: list[Eventuality] = Field(default=[], description="For an unknown head: the nearest nodes.")


class EventualitiesBatch(GraphResponse):
    """One outcome for each head, in order. It is also a sequence of them."""

    results: list[HeadOutcome]

    def __iter__(self) -> Iterator[HeadOutcome]:  # pyright: ignore[reportIncompatibleMethodOverride]
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> HeadOutcome:
        return self.results[index]

    @override
    def title(self) -> str:
        return f"Heads: {len(self):,}. Errors: {sum(outcome.error is not None for outcome in self):,}."

    @override
    def rows(self) -> list[TableRow]:
        return [
            {
                "head": outcome.head,
                "probability": reached and reached.probability,
                "eventuality": reached and reached.eventuality.name,
                "error": outcome.error,
            }
            for outcome in self
            for reached in outcome.result or [None]
        ]


class EventualitiesBatchRequest(EventualitiesOptions, GraphRequest[EventualitiesBatch]):
    """GET /eventualities for each of `heads`. One that is invalid, unknown or times out fails no other."""

    heads: list[Annotated[str, BeforeValidator(convert_reference)]] = Field(
        max_length=MAX_BATCH_HEADS, examples=[["I am hungry"]]
    )

    @property
    @override
    def is_expensive(self) -> bool:
        return True
