"""Detects documents that another version of the extraction rules produced, without a parser or the ledger's lock."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..model.extraction import RULES_VERSION


def count_outdated_documents(made_by: Iterable[Mapping[str, Any]]) -> int:
    """Return how many documents in `made_by`, the list of that name in `/stats`, have another rules version."""
    return sum(entry["documents"] for entry in made_by if not entry["extractor"].endswith(f", rules {RULES_VERSION}"))


def format_reextract_hint(document_count: int) -> str:
    """Return the message that `document_count` documents are outdated, with the command that updates them."""
    subject = "1 document was" if document_count == 1 else f"{document_count:,} documents were"
    return f"{subject} extracted with another version of the rules. Run `asergraph reextract`."
