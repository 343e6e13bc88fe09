"""Pronoun resolution for Winograd schemas (section 6.1 of the ASER paper)."""
