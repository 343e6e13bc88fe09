"""Loads the ledger's changes into Neo4j, exactly once."""

from .coordinator import finish_abandoned_load, modify_ledger, rebuild_graph

__all__ = ["finish_abandoned_load", "modify_ledger", "rebuild_graph"]
