"""The result of a solver."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .weights import FloatArray, IntArray


class Conflict(NamedTuple):
    """A prior constraint that the graph violates."""

    premise: int
    hypothesis: int
    required: bool  # False: the edge was forbidden


@dataclass(frozen=True)
class Solution:
    """The selected edges and their weights, the status of the search, and the violated constraints."""

    edges: IntArray  # sorted rows of premise, hypothesis
    weights: FloatArray  # each edge's finite score, or else the default score, minus lambda
    proved: bool  # an exact solver or an integral LP solution proved optimality
    timed_out: bool
    conflicts: list[Conflict]

    @property
    def objective(self) -> float:
        """The sum of the edge weights."""
        return float(self.weights.sum())
