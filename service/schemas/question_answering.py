"""The requests and the responses of GET /ask and POST /ask."""

from collections.abc import Iterator
from textwrap import fill
from typing import Annotated, Literal, override

from pydantic import Field, StringConstraints

from ...core.results import Passage, ResultModel, define_optional_field
from ...model.question_answering.question import Intent
from .rendering import TableRow, format_passage, replace_unprintable
from .requests import FilteredRequest, GraphRequest
from .responses import GraphResponse

MAX_QUESTION_LENGTH = 1000
MAX_BATCH_QUESTIONS = 1000
MAX_ANSWERS = 50
DEFAULT_ANSWER_LIMIT = 5

_LINE_WIDTH = 100


class Answer(ResultModel):
    """An answer, pooled over the passages that give it."""

    text: str = Field(description="The answer alone, in the corpus's words.", examples=["an expired certificate"])
    method: Literal["edge", "generalized", "passage"] = Field(
        description="`edge`: an edge leads to it from the topic. `generalized`: an edge leads to it from a node that "
        "the index matches with the topic. `passage`: no edge does; it is the likeliest clause of a retrieved passage."
    )
    confidence: float = Field(description="An estimate that it is right, not a share of the results.", examples=[0.9])
    document_count: int = Field(description="The documents that give it, among the best matches.", examples=[2])
    hedged: bool = Field(description='Every passage states it only as a possibility, as in "may cause".')
    evidence: list[Passage] = Field(description="The best first.")


class Answers(GraphResponse):
    """The answers to a question, by descending confidence. It is also a sequence of them."""

    question: str = Field(examples=["Why did the site go down?"])
    intent: Intent | None = Field(description="What the question asks. Null with `error`.", examples=["causes"])
    topic: str = Field(description="What it asks about.", examples=["the site go down"])
    results: list[Answer]
    reason: str | None = define_optional_field("Why `results` is empty.")
    verdict: Literal["yes", "no", "disputed", "unknown"] | None = define_optional_field(
        "For `whether`: whether passages state the causal link, deny it, do both, or do neither."
    )
    denials: list[Passage] | None = define_optional_field("For `whether`: the passages that deny the causal link.")
    reader: str | None = define_optional_field("The reader model, if one was in use.")
    warning: str | None = define_optional_field("Why the configured reader model or the index was not used.")
    error: str | None = define_optional_field("In a batch: why this question was rejected or failed.")

    def __iter__(self) -> Iterator[Answer]:  # pyright: ignore[reportIncompatibleMethodOverride]
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> Answer:
        return self.results[index]

    @override
    def title(self) -> str:
        return f"{self.question} {self.verdict.capitalize()}." if self.verdict else self.question

    @override
    def rows(self) -> list[TableRow]:
        return [
            {"answer": answer.text, "confidence": answer.confidence, "method": answer.method}
            | {"documents": answer.document_count, "evidence": answer.evidence[0].text}
            | {"source": answer.evidence[0].source, "document": answer.evidence[0].document}
            for answer in self.results
        ]

    @override
    def list_warnings(self) -> list[str]:
        notes = filter(None, (self.error, self.reason, self.warning))
        return [*map(replace_unprintable, notes), *super().list_warnings()]

    @override
    def __repr__(self) -> str:
        lines = [replace_unprintable(self.title())]
        for rank, answer in enumerate(self.results, 1):
            notes = [answer.method, f"confidence {answer.confidence:.2f}"]
            notes += ["hedged"] * answer.hedged + [f"{answer.document_count} documents"] * (answer.document_count > 1)
            lines += [
                _wrap_line(f"{answer.text}  ({', '.join(notes)})", f"{rank:>2}. "),
                _wrap_passage(answer.evidence[0]),
            ]
        lines += [_wrap_passage(passage) for passage in self.denials or ()]
        return "\n".join(lines + self.list_warnings())

    __str__ = __repr__


class AnswerBatch(GraphResponse):
    """One item for each question, in order."""

    results: list[Answers]

    @override
    def title(self) -> str:
        return "The best answer to each question"

    @override
    def rows(self) -> list[TableRow]:
        return [
            {
                "question": answers.question,
                "answer": answers[0].text if answers else None,
                "confidence": answers[0].confidence if answers else None,
                "reason": answers.error or answers.reason,
            }
            for answers in self.results
        ]


class AnswerOptions(FilteredRequest):
    """The options of one question and of a batch."""

    limit: int = Field(DEFAULT_ANSWER_LIMIT, ge=1, le=MAX_ANSWERS, description="The most answers to a question.")


class AskRequest(AnswerOptions, GraphRequest[Answers]):
    """Answers a question about causes, effects, order or conditions, or whether one thing causes another.

    A noun phrase or a statement asks for its causes. A question without an answer gets no results and a `reason`.
    """

    q: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUESTION_LENGTH)] = Field(
        description="The question, in plain English.", examples=["Why did the site go down?"]
    )

    @property
    @override
    def is_expensive(self) -> bool:
        return True


class AskBatchRequest(AnswerOptions, GraphRequest[AnswerBatch]):
    """Answers each question as GET /ask does. One that is invalid or times out gets an `error`, and fails no other."""

    questions: list[str] = Field(max_length=MAX_BATCH_QUESTIONS, examples=[["Why did the site go down?"]])

    @property
    @override
    def is_expensive(self) -> bool:
        return True


def _wrap_passage(passage: Passage) -> str:
    return _wrap_line(format_passage(passage), " " * 4)


def _wrap_line(text: str, prefix: str) -> str:
    return fill(replace_unprintable(text), _LINE_WIDTH, initial_indent=prefix, subsequent_indent=" " * len(prefix))
