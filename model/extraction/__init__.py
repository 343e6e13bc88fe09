"""Extraction of eventualities and their relations from dependency parses."""

from .rules import RULES_VERSION, extract_from_parses

__all__ = ["RULES_VERSION", "extract_from_parses"]
