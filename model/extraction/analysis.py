"""The state of one sentence during extraction, and the links between its eventualities."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.eventuality import EventualityOccurrence
from ...core.relation import Origin, RelationType
from .clauses import Clause
from .connective_detection import Connective
from .eventualities import build_eventualities
from .implicit_subjects import complete_clause
from .tree import DependencyTree

type Argument = list[EventualityOccurrence]  # one side of a relation, with one eventuality for each conjunct


@dataclass(slots=True)
class SentenceAnalysis:
    """The tree of the sentence with index `index`, with its clauses and their connectives by head word."""

    index: int
    tree: DependencyTree
    clauses: dict[int, Clause]
    connectives: dict[int, list[Connective]]
    # The effect that each causal clause states. It stands for a suppressed clause in other relations.
    effects: dict[int, Argument] = field(default_factory=dict)
    _arguments: dict[int, Argument] = field(default_factory=dict)

    def get_clause_argument(self, clause: Clause) -> Argument:
        """Return the eventualities of `clause` as an argument. They are output only if a relation uses them."""
        if clause.eventualities:
            return clause.eventualities
        if clause.is_suppressed:
            return self.effects.get(clause.head, [])
        if clause.head not in self._arguments:
            completed = complete_clause(self.tree, self.clauses, clause)
            self._arguments[clause.head] = self.build_argument(completed) if completed else []
        return self._arguments[clause.head]

    def build_argument(self, clause: Clause) -> Argument:
        """Return the eventualities of `clause`, whose subject is already resolved."""
        return [eventuality for _, eventuality in build_eventualities(self.tree, clause, self.index, is_argument=True)]


class RelationLink(NamedTuple):
    """A relation from each eventuality in `heads` to each one in `tails`."""

    heads: Argument
    type: RelationType
    tails: Argument
    connective: Connective | None  # None if only word order or a later coordinator signals the relation
    origin: Origin = Origin.CONNECTIVE
    is_hedged: bool = False
