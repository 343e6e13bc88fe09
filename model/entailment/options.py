"""The options of a learning run. The CLI reads their defaults, so this module imports no third-party library."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EntailmentOptions:
    """The solver, the target precision or edge cost, and the size limits of a run."""

    algorithm: str = "tncf"
    precision: float = 0.8
    lambda_: float | None = None  # None selects the λ that reaches `precision`
    neighbor_count: int = 15  # candidates that each predicate proposes
    max_predicates: int = 10_000  # among those from the corpus or the tuples
