"""The predicates of a learning run, and the arguments that they occur with."""

import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from sys import intern

import pyarrow as pa

from ...core.delimited import Row, parse_number, read_table
from ...core.errors import InputError
from ...core.eventuality import parse_structure
from ...core.streams import open_text
from .argument_types import ArgumentTyper
from .distributional_features import TupleCounts
from .phrases import get_lemmas, normalize_text
from .predicate import UNTYPED, Predicate, build_predicate, parse_predicate
from .propositions import extract_propositions

MAX_PREDICATES = 100_000
_UNFILTERED_PREDICATE_COUNT = 500  # below this rank, a multiword phrase needs two distinct argument pairs

PredicateInstance = tuple[str, str, str]  # an eventuality's id, and the heads of its subject and object


class PredicateInventory:
    """Counts predicates, typed by `types` if given. Negation is ignored: "not eat" counts as "eat"."""

    def __init__(self, types: ArgumentTyper | None = None) -> None:
        self._typer = types
        self._arguments: dict[Predicate, dict[tuple[str, str], float]] = defaultdict(lambda: defaultdict(float))
        self.instances: dict[Predicate, list[PredicateInstance]] = defaultdict(list)

    def add_eventualities(self, batches: Iterable[pa.RecordBatch], count_arguments: bool = True) -> None:
        """Record the predicate instances in the eventuality `batches`, and their arguments if `count_arguments`."""
        for batch in batches:
            columns = (batch[name].to_pylist() for name in ("id", "text", "structure", "frequency"))
            for eventuality_id, text, structure, frequency in zip(*columns, strict=True):
                for proposition in extract_propositions(parse_structure(text, structure)):
                    x, y, types = intern(proposition.x.lemma), intern(proposition.y.lemma), UNTYPED
                    if self._typer:
                        types = (
                            self._typer.get_type(x, proposition.x.upos == "PROPN"),
                            self._typer.get_type(y, proposition.y.upos == "PROPN"),
                        )
                    predicate = proposition.to_predicate(types)
                    self.instances[predicate].append((eventuality_id, x, y))
                    if count_arguments and frequency > 0 and self._starts_with_verb(predicate):
                        self._arguments[predicate][x, y] += frequency

    def add_tuples(self, path: Path, encoding: str = "utf-8") -> None:
        """Count the (arg1, pred, arg2) rows of the table `path` in `encoding`. Raises InputError for an invalid row."""
        for row in read_table(path, ["arg1", "pred", "arg2"], ["count"], encoding):
            if not isinstance(row, Row):
                raise InputError(str(row))
            x, y = (normalize_text(row.cells[column]).lower() for column in ("arg1", "arg2"))
            try:
                count = parse_number(row.cells.get("count", "1"))
                if not (x and y and count > 0):
                    raise InputError("A tuple needs both arguments, and a count above 0.")
                types = (self._typer.get_type(x), self._typer.get_type(y)) if self._typer else UNTYPED
                self._arguments[build_predicate(row.cells["pred"], False, types).to_affirmative()][x, y] += count
            except (InputError, ValueError) as error:
                raise InputError(f"{path}:{row.line}: {error}") from error

    def select_predicates(self, max_count: int, listed: Iterable[Predicate] = ()) -> dict[Predicate, float]:
        """Return the frequencies of `listed` and the `max_count` predicates with the most distinct argument pairs."""
        arguments = self._arguments
        ranked = sorted(
            arguments, key=lambda predicate: (-len(arguments[predicate]), predicate.phrase.count(" "), predicate)
        )[:max_count]
        selected = [
            predicate
            for rank, predicate in enumerate(ranked)
            if rank < _UNFILTERED_PREDICATE_COUNT or len(arguments[predicate]) > 1 or " " not in predicate.phrase
        ]
        selected += [predicate.to_affirmative().to_unreversed() for predicate in listed]
        return {predicate: math.fsum(arguments.get(predicate, {}).values()) for predicate in sorted(selected)}

    def count_tuples(self, predicates: Iterable[Predicate]) -> TupleCounts:
        """Return the argument counts of `predicates`, merged by canonical form."""
        counts: dict[tuple[Predicate, str, str], float] = defaultdict(float)
        for predicate in predicates:
            canonical = predicate.to_canonical()
            for (x, y), count in self._arguments.get(predicate, {}).items():
                counts[(canonical.to_unreversed(), y, x) if canonical.reversed else (canonical, x, y)] += count
        return counts

    @staticmethod
    def _starts_with_verb(predicate: Predicate) -> bool:
        """Return False if the first word is known but never a verb, which indicates a parse error."""
        lemmas_by_pos = get_lemmas(predicate.phrase.partition(" ")[0])
        return not lemmas_by_pos or "VERB" in lemmas_by_pos


def read_predicates(path: Path, encoding: str = "utf-8") -> list[Predicate]:
    """Read one predicate per line from `path` in `encoding`.

    Raises InputError for an invalid line, or for more than MAX_PREDICATES predicates.
    """
    predicates = []
    with open_text(path, encoding) as text:
        for line_number, line in enumerate(text, 1):
            if entry := line.strip().strip('",;'):
                try:
                    predicates.append(parse_predicate(entry))
                except InputError as error:
                    raise InputError(f"{path}:{line_number}: {error}") from error
            if len(predicates) > MAX_PREDICATES:
                raise InputError(f"{path} has more than {MAX_PREDICATES:,} predicates, which is the limit.")
    return predicates
