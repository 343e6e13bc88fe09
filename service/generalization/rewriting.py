"""Finds the entailment rules that apply to a predicate or an eventuality, for `/entailments` and for matching."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from ...core.eventuality import EventualityWord
from ...cypher import entailment
from ...cypher.database import Neo4jDatabase
from ...cypher.entailment import PredicateNode, PredicateRules
from ...model.entailment.predicate import Predicate
from ...model.entailment.propositions import Proposition, extract_propositions
from ...model.entailment.rules import CONSTRAINT_SCORE


class RuleSides(NamedTuple):
    """The predicates that one predicate entails and those that entail it, each with its rule's score."""

    entails: dict[Predicate, float]
    entailed_by: dict[Predicate, float]

    def swap_sides(self) -> Self:
        """Return the rules of the negated predicate, by contraposition."""
        return self._replace(entails=self.entailed_by, entailed_by=self.entails)


class PropositionRules(NamedTuple):
    """The predicates with which `proposition` can be rewritten, in the direction that its monotonicity allows."""

    proposition: Proposition
    sides: RuleSides


def find_proposition_rules(
    database: Neo4jDatabase, words: list[EventualityWord], eventuality_id: str
) -> Iterator[PropositionRules]:
    """Yield the rules of each monotone proposition of the eventuality with `words`, which need not be in the graph.

    A typed rule applies only if `eventuality_id` was an instance of its predicate when the rules were learned.
    """
    for proposition in extract_propositions(words):
        if monotonicity := proposition.monotonicity:
            predicate = proposition.to_predicate()
            variants = entailment.read_rules(database, predicate.key, eventuality_id)
            applicable = [variant for variant in variants if variant.has_instance or not variant.predicate.subject_type]
            sides = merge_rules(predicate, applicable)
            yield PropositionRules(proposition, sides if monotonicity > 0 else sides.swap_sides())


def merge_rules(predicate: Predicate, variants: Sequence[PredicateRules]) -> RuleSides:
    """Return the rules of `predicate`, given those of its equivalent `variants`, which need not include it."""
    equivalents = {convert_predicate(variant.predicate): CONSTRAINT_SCORE for variant in variants}
    sides = RuleSides(dict(equivalents), dict(equivalents))
    for variant in variants:
        sides.entails.update((convert_predicate(node), score) for node, score in variant.entails)
        sides.entailed_by.update((convert_predicate(node), score) for node, score in variant.entailed_by)
    spelling = (predicate.phrase, predicate.reversed)
    return RuleSides._make(
        {other: score for other, score in side.items() if (other.phrase, other.reversed) != spelling} for side in sides
    )


def convert_predicate(node: PredicateNode) -> Predicate:
    """Return the predicate that `node` stores."""
    return Predicate(node.phrase, node.reversed, (node.subject_type, node.object_type))
