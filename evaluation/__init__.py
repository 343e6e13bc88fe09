"""The paper's evaluations of a graph, and COPA."""
