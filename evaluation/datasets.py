"""Readers of the evaluation data sets."""

import json
import unicodedata
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, ValidationError, model_validator

from ..core.delimited import normalize_field_name, read_table
from ..core.document import Skip
from ..core.errors import InputError
from ..core.streams import RECORD_TOO_LONG, open_text, read_lines
from ..model.coreference.winograd_schema import WinogradSchema, find_pronoun
from ..service.errors import convert_validation_errors
from .training_examples import TrainingExample

_Text = Annotated[str, Field(min_length=1, max_length=10_000)]


class WinogradItem(BaseModel):
    """A Winograd schema with the index of its correct candidate."""

    text: _Text = Field(validation_alias=AliasChoices("text", "sentence"))
    pronoun: _Text
    pronoun_start: int | None = None
    candidates: list[_Text] = Field(min_length=2)
    candidates_in_text: list[str | None] | None = None  # their surface forms, where those differ
    label: int = Field(ge=0)

    @model_validator(mode="after")
    def _validate_schema(self) -> Self:
        if self.label >= len(self.candidates):
            raise ValueError("label must be the 0-based index of a candidate")
        if not all(map(str.strip, self.candidates)):
            raise ValueError("candidates must not be blank")
        try:
            self.to_schema()
        except InputError as error:
            raise ValueError(str(error).rstrip(".")) from None
        return self

    def to_schema(self) -> WinogradSchema:
        """Return the schema without its label. Raise `InputError` if the pronoun is absent or ambiguous."""
        surface_forms = dict(enumerate(self.candidates_in_text or ()))
        candidates = [
            (surface_forms.get(index) or "").strip() or candidate for index, candidate in enumerate(self.candidates)
        ]
        return WinogradSchema(self.text, find_pronoun(self.text, self.pronoun, self.pronoun_start), candidates)

    def to_example(self) -> TrainingExample:
        """Return the schema with its label."""
        return TrainingExample(self.to_schema(), self.label)


class CopaItem(BaseModel):
    """A COPA question with the index of its correct choice."""

    premise: _Text
    asks_for: Annotated[Literal["cause", "effect"], BeforeValidator(lambda value: str(value).strip().lower())]
    choices: tuple[_Text, _Text]
    label: int = Field(ge=0, le=1)


class ConceptNetTuple(NamedTuple):
    """A ConceptNet assertion between two phrases."""

    relation: str
    head: str
    tail: str


def read_items[Item: BaseModel](path: Path, item_type: type[Item], encoding: str = "utf-8") -> list[Item]:
    """Return the JSON Lines at `path`, in `encoding`, as instances of `item_type`.

    Raise `InputError` at the first invalid line, since skipping it would change the score.
    """
    field_names, items = {normalize_field_name(name): name for name in item_type.model_fields}, []
    with open_text(path, encoding) as text:
        for line_number, line in enumerate(read_lines(text), 1):
            if line is not None and not line.strip():
                continue
            try:
                fields = json.loads(line) if line else None
                if not isinstance(fields, dict):
                    raise InputError(f"{path}:{line_number}: {'not a JSON object' if line else RECORD_TOO_LONG}.")
                items.append(
                    item_type.model_validate(
                        {field_names.get(normalize_field_name(key), key): fields[key] for key in fields}
                    )
                )
            except json.JSONDecodeError as error:
                raise InputError(
                    f"{path}:{line_number}: not valid JSON ({error.msg}). Give one object a line."
                ) from None
            except ValidationError as error:
                error_message = str(convert_validation_errors(error.errors())).removeprefix("query: ")
                raise InputError(f"{path}:{line_number}: {error_message}.") from None
    if not items:
        raise InputError(f"{path} holds no questions.")
    return items


def read_tuples(path: Path, encoding: str = "utf-8") -> list[ConceptNetTuple]:
    """Return the rows of the table at `path`, in `encoding`. Raise `InputError` at the first invalid row."""
    tuples, spellings = [], dict[str, str]()
    for row in read_table(path, ConceptNetTuple._fields, encoding=encoding):
        if isinstance(row, Skip):
            raise InputError(str(row))
        relation, head, tail = (_normalize_cell(row.cells[name]) for name in ConceptNetTuple._fields)
        if not (relation and head and tail):
            raise InputError(f"{path}:{row.line}: a row needs a relation, a head and a tail.")
        tuples.append(ConceptNetTuple(spellings.setdefault(relation.lower(), relation), head.lower(), tail.lower()))
    if not tuples:
        raise InputError(f"{path} holds no pairs.")
    return tuples


def _normalize_cell(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).split()).rstrip(".")
