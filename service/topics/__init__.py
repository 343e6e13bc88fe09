"""Pools the causal edges of a topic into groups and chains."""
