"""Runs shard tasks in local worker processes or on a Ray cluster."""
