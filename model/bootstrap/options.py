"""The options of the self-training loop."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class LoopOptions:
    """The options that both classifiers have. The field names are stored in classifier files and generate flags."""

    iterations: int = 10
    threshold: float = 0.45  # τ0, and the confidence that an edge must exceed
    seed: int = 0
    core_size: int = 8000  # the maximum size of the training set

    def compute_annealed_threshold(self, iteration: int) -> float:
        """Return the paper's τk for the 1-based `iteration`. It rises from about τ0 to about 1."""
        return self.threshold + (1 - self.threshold) * (1 + math.tanh((iteration - self.iterations / 2) / 2)) / 2
