"""Causal constructions: causes that are stated without a clausal connective."""
