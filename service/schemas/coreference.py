"""The request and the response of POST /resolve."""

from typing import Annotated, Literal, override

from pydantic import Field, StringConstraints

from ...core.results import Eventuality, ResultModel, Support, define_optional_field
from .rendering import TableRow
from .requests import MAX_REFERENCE_LENGTH, GraphRequest
from .responses import STALE_SUFFIX, GraphResponse

MAX_CANDIDATES = 10

ResolutionMethod = Literal["exact", "similar", "language_model"]

_Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Candidate(ResultModel):
    """A candidate antecedent and the evidence for it."""

    text: str = Field(examples=["the cat"])
    score: float = Field(
        description="For `exact`, the number of supporting edges. For `language_model`, a probability. "
        "Otherwise a positive score favors it."
    )
    support: list[Support] = Field(description="For `exact`, the heaviest of those edges.")
    eventualities: list[Eventuality] = Field(default=[], description="Those in which its noun has the pronoun's role.")


class Resolution(GraphResponse):
    """The antecedent of a pronoun."""

    choice: str | None = Field(description="Null if the evidence favors no candidate.", examples=["the cat"])
    index: int | None = Field(description="Its index in `candidates`.", examples=[0])
    how: ResolutionMethod | None = Field(
        description="`exact`: by the graph's edges. `similar`: by its eventualities with similar words. "
        "`language_model`: by the model of `asergraph train-resolver`, where the graph abstains."
    )
    candidates: list[Candidate]
    stale: bool | None = Field(description="With `generalize`: the index is missing, or lacks changes to the graph.")
    warning: str | None = define_optional_field("Why the language model chose no candidate.")

    @override
    def title(self) -> str:
        choice = f"{self.choice} ({self.how})" if self.choice else "none"
        return f"Choice: {choice}{STALE_SUFFIX if self.stale else ''}"

    @override
    def list_warnings(self) -> list[str]:
        return [*filter(None, [self.warning]), *super().list_warnings()]

    @override
    def rows(self) -> list[TableRow]:
        return [
            {"candidate": candidate.text, "score": candidate.score}
            | {"support": str(candidate.support[0]) if candidate.support else None}
            for candidate in self.candidates
        ]


class ResolveQuestion(GraphRequest[Resolution]):
    """Returns the chosen candidate or null, and the evidence for each. Matching by similar words needs the index."""

    sentence: str = Field(
        min_length=1, max_length=2 * MAX_REFERENCE_LENGTH, examples=["The cat drank the milk because it was thirsty."]
    )
    pronoun: _Phrase = Field(examples=["it"])
    candidates: list[_Phrase] | None = Field(
        None,
        min_length=2,
        max_length=MAX_CANDIDATES,
        description="By default, the noun phrases nearest before the pronoun.",
        examples=[["the cat", "the milk"]],
    )
    pronoun_start: int | None = Field(
        None, ge=0, description="Its character offset, if the pronoun occurs more than once.", examples=[None]
    )
    generalize: bool = Field(True, description="Use similar words and the language model if the exact match fails.")

    @property
    @override
    def is_expensive(self) -> bool:
        return True
