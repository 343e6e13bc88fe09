"""The global algorithms of Berant et al. (2015): the best transitive graph for sparse local scores."""

from .algorithms import ALGORITHMS, VARIANTS, solve
from .solution import Conflict, Solution

__all__ = ["ALGORITHMS", "VARIANTS", "Conflict", "Solution", "solve"]
