"""Reads the entailment rules of an export, and stores them as a run."""

import logging
import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ...core.delimited import Row, parse_number
from ...core.document import Skip
from ...core.errors import InputError
from ...cypher.database import Neo4jDatabase
from ...model.entailment.argument_types import ArgumentTyper
from ...model.entailment.predicate import UNTYPED, PredicatePair, parse_predicate
from ...model.entailment.predicate_inventory import PredicateInventory
from ...model.wordnet import find_wordnet
from ..ledger import Ledger, aggregation
from .artifact import EntailmentArtifact
from .storage import build_graph_tables

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ImportedRules:
    """The rules of a file, each also with both sides reversed, and the rows that were skipped."""

    scores: dict[PredicatePair, float]
    skips: list[Skip]

    def store_rules(self, database: Neo4jDatabase, ledger: Ledger, source: str) -> None:
        """Store the rules in `ledger` until the import `source` is removed, unless it already has rules.

        `maintain_derived` then loads them into `database`.
        """
        artifact = EntailmentArtifact(database)
        if not self.scores:
            return
        if artifact.is_stored(ledger):
            log.warning(
                f"The graph keeps its entailment rules. To import these, first `asergraph remove {artifact.name}`."
            )
            return
        predicates = {predicate for pair in self.scores for predicate in pair}
        is_typed = any(predicate.types != UNTYPED for predicate in predicates)
        wordnet = find_wordnet(database.settings) if is_typed else None
        inventory = PredicateInventory(ArgumentTyper(wordnet) if wordnet else None)
        inventory.add_eventualities(aggregation.stream_eventualities(ledger))
        rules = ((*pair, score) for pair, score in self.scores.items())
        tables = build_graph_tables(inventory.select_predicates(0, predicates), rules, inventory.instances, predicates)
        with ledger.transaction():
            ledger.sources.replace_run(artifact.name, tables, imported_from=source)
            artifact.record_build(ledger, ledger.get_revision())


def read_rules(rows: Iterable[Row | Skip], path: Path) -> ImportedRules:
    """Return the rules in `rows`, which come from the file `path`. An invalid row becomes a skip."""
    rules = ImportedRules({}, [])
    for row in rows:
        if isinstance(row, Skip):
            rules.skips.append(row)
            continue
        try:
            (premise, hypothesis), score = _parse_rule(row.cells), parse_number(row.cells["score"])
        except (InputError, ValueError) as error:
            rules.skips.append(Skip(str(path), row.line, str(error)))
            continue
        for pair in ((premise, hypothesis), (premise.swap_arguments(), hypothesis.swap_arguments())):
            rules.scores[pair] = max(score, rules.scores.get(pair, -math.inf))
    return rules


def _parse_rule(cells: dict[str, str]) -> PredicatePair:
    """Return the rule in `cells`. One between two negated predicates becomes its contrapositive."""
    premise, hypothesis = parse_predicate(cells["premise"]), parse_predicate(cells["hypothesis"])
    if premise.negated != hypothesis.negated:
        raise InputError("only one side of the rule is negated")
    if premise == hypothesis or premise.slot_types != hypothesis.slot_types:
        raise InputError("a rule needs two different predicates, with the same types")
    return (hypothesis.to_affirmative(), premise.to_affirmative()) if premise.negated else (premise, hypothesis)
