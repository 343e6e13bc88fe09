"""Lift: the ratio of a result's probability to its prior. It keeps frequent results such as "he say" from the top."""

from collections.abc import Mapping, Sequence
from math import log, prod
from typing import Any

from ...core.relation import DISCOURSE_TYPES, RelationType
from ...cypher.generalization import EventualityPrior
from ...cypher.retrieval import SCORE_PRECISION, PathOptions

# Added to an eventuality's share of all occurrences. Without it, those that occur once would rank first.
SMOOTHING = 5e-6


class PriorProbabilities:
    """The unconditional probabilities of results, from the graph's `stats`."""

    def __init__(self, stats: Mapping[str, Any]) -> None:
        occurrence_count = sum(frequency * node_count for frequency, node_count in stats["frequency_curve"])
        self.eventuality_prior = EventualityPrior(max(occurrence_count, 1), SMOOTHING)
        self._edge_counts = stats["by_type"]

    def compute_eventuality_lift(self, probability: float, frequency: float) -> float:
        """Return the lift of an eventuality with `probability` that occurs `frequency` times."""
        return probability / (frequency / self.eventuality_prior.occurrence_count + SMOOTHING)

    def compute_relation_lift(
        self, probability: float, relations: Sequence[RelationType], counted_types: Sequence[RelationType]
    ) -> float:
        """Return the lift of the path `relations` with `probability`, among the edges of `counted_types`."""
        counts = {type: self._edge_counts.get(type) or 1 for type in counted_types}  # an inverse may have no edge
        return probability / prod(counts[relation] / sum(counts.values()) for relation in relations)


def compute_sort_key(rank: str | None, probability: float, lift: float) -> tuple[int, int]:
    """Return a key that orders results by descending `rank`, then probability. Rounding errors break no tie."""
    primary_score = lift if rank == "lift" else probability
    return -round(log(primary_score) * SCORE_PRECISION), -round(log(probability) * SCORE_PRECISION)


def get_counted_types(options: PathOptions) -> tuple[RelationType, ...]:
    """Return the types that relation retrieval considers under `options`."""
    return tuple(RelationType) if options.co_occurrence else DISCOURSE_TYPES
