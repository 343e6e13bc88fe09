"""A learned entailment graph."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import permutations, product

from .predicate import Predicate, PredicatePair, canonicalize_pair

CONSTRAINT_SCORE = 8.0  # the score of a pair that a prior constraint requires


@dataclass(frozen=True)
class RuleGraph:
    """The predicates of a learning run and the entailment edges between their canonical forms."""

    predicates: Mapping[Predicate, float]  # affirmative and unreversed, with their frequencies
    edges: Mapping[PredicatePair, float]  # canonical pairs, with their log odds

    def iter_rules(self) -> Iterator[tuple[Predicate, Predicate, float]]:
        """Yield (premise, hypothesis, score) for every rule between the predicates and their reversals.

        Predicates with the same canonical form entail each other.
        """
        variants: dict[Predicate, list[Predicate]] = defaultdict(list)
        for predicate in self.predicates:
            for node in (predicate, predicate.swap_arguments()):
                variants[node.to_canonical()].append(node)
        for equivalent in variants.values():
            yield from ((premise, hypothesis, CONSTRAINT_SCORE) for premise, hypothesis in permutations(equivalent, 2))
        for (first, second), score in self.edges.items():
            for edge in {(first, second), (first.swap_arguments(), second.swap_arguments())}:
                yield from ((*pair, score) for pair in product(variants[edge[0]], variants[edge[1]]))

    def contains_pairs(self, pairs: list[PredicatePair]) -> list[bool]:
        """Return whether each of `pairs` is a rule, its contrapositive, or two variants of one known predicate."""
        known = {predicate.to_canonical().to_unreversed() for predicate in self.predicates}
        canonical_pairs = (canonicalize_pair(*pair) for pair in pairs)
        return [pair in self.edges or (pair[0] == pair[1] and pair[0] in known) for pair in canonical_pairs]
