"""A reader for tables of predicate pairs, in the layout of Zeichner et al. or of Levy and Holt."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...core.delimited import Row, parse_number, read_table
from ...core.errors import InputError
from ...core.lexicon import ARTICLES
from .nli_scorer import format_sentence
from .phrases import inflect_phrase, normalize_text
from .predicate import Predicate, PredicatePair, parse_predicate

_SIDES = ("premise", "hypothesis")
_OPTIONAL_COLUMNS = [
    "id",
    "args_swapped",
    *(f"{side}_{column}" for side in _SIDES for column in ("rev", "arg1", "arg2")),
]
_BOOLEAN_SPELLINGS = {"true": "1", "yes": "1", "false": "0", "no": "0"}


@dataclass(frozen=True, slots=True)
class EntailmentExample:
    """A (premise, hypothesis) pair, with the label, arguments and sentences that its row provides."""

    pair: PredicatePair
    label: bool | None = None
    id: str = ""
    arguments: tuple[str, str] | None = None  # X and Y
    sentences: tuple[str, str] | None = None


def read_examples(path: Path | None, labeled: bool, encoding: str = "utf-8") -> list[EntailmentExample]:
    """Read the table at `path` (None for standard input) in `encoding`. If `labeled`, a label column is required.

    Raises InputError, with the line number, for an invalid row.
    """
    examples = []
    for row in read_table(path, ["premise_pred", "hypothesis_pred", *["label"] * labeled], _OPTIONAL_COLUMNS, encoding):
        if not isinstance(row, Row):
            raise InputError(str(row))
        try:
            examples.append(
                _parse_example(
                    {name: cell.strip() if name == "id" else normalize_text(cell) for name, cell in row.cells.items()},
                    len(examples) + 1,
                )
            )
        except InputError as error:
            raise InputError(f"{path or '<stdin>'}:{row.line}: {error}") from error
    return examples


def _parse_example(cells: dict[str, str], row_number: int) -> EntailmentExample:
    premise, hypothesis = (parse_predicate(cells[f"{side}_pred"]) for side in _SIDES)
    premise_arguments, hypothesis_arguments = (
        (cells.get(f"{side}_arg1", ""), cells.get(f"{side}_arg2", "")) for side in _SIDES
    )
    if cells.get("premise_rev") and _parse_flag(cells, "premise_rev"):
        premise = premise._replace(reversed=True)
    if cells.get("hypothesis_rev"):
        is_reversed = _parse_flag(cells, "hypothesis_rev")
    else:
        swapped = (
            _parse_flag(cells, "args_swapped")
            if cells.get("args_swapped")
            else _are_arguments_swapped(premise_arguments, hypothesis_arguments)
        )
        has_slots = cells["hypothesis_pred"].startswith(("X ", "X:"))
        is_reversed = not has_slots and swapped != premise.reversed
    if is_reversed:
        hypothesis = hypothesis._replace(reversed=True)
    sentence_pair = None
    if all(premise_arguments + hypothesis_arguments):
        sentence_pair = (
            _verbalize(premise, cells["premise_pred"], premise_arguments),
            _verbalize(hypothesis, cells["hypothesis_pred"], hypothesis_arguments),
        )
    arguments = (
        ((premise_arguments[1], premise_arguments[0]) if premise.reversed else premise_arguments)
        if all(premise_arguments)
        else None
    )
    label = _parse_flag(cells, "label") if "label" in cells else None
    return EntailmentExample((premise, hypothesis), label, cells.get("id", str(row_number)), arguments, sentence_pair)


def _verbalize(predicate: Predicate, original_text: str, arguments: tuple[str, str]) -> str:
    """Return `predicate` as a sentence with `arguments`, keeping the tense of `original_text` if it has one."""
    inflected = (
        original_text.lower() != predicate.phrase and original_text[0] not in "XY" and not original_text.endswith("@R@")
    )
    return format_sentence(arguments[0], original_text if inflected else inflect_phrase(predicate.phrase), arguments[1])


def _parse_flag(cells: dict[str, str], column: str) -> bool:
    with suppress(ValueError):
        if (number := parse_number(_BOOLEAN_SPELLINGS.get(cells[column].lower(), cells[column]))) in (0, 1):
            return number == 1
    raise InputError(f"{column} must be 0 or 1, not {cells[column]!r}.")


def _are_arguments_swapped(first: tuple[str, str], second: tuple[str, str]) -> bool:
    premise_x, premise_y, hypothesis_x, hypothesis_y = (
        set(argument.lower().split()) - ARTICLES for argument in first + second
    )
    return len(premise_x & hypothesis_y) + len(premise_y & hypothesis_x) > len(premise_x & hypothesis_x) + len(
        premise_y & hypothesis_y
    )
