"""Entailment rules in the ledger: learning, importing, storing and loading them."""
