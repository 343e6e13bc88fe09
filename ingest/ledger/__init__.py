"""The ledger: the extractions of all sources as Parquet shards, and their catalog. See docs/reference/formats.md."""

from .catalog import Ledger, LedgerBusyError, LedgerRevision
from .source_registry import SourceSummary

__all__ = ["Ledger", "LedgerBusyError", "LedgerRevision", "SourceSummary"]
