"""Entailment graphs over predicates (Berant et al. 2015): local scores, and the solvers that make them transitive."""
