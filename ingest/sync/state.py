"""The ledger's record of a load: which of its changes Neo4j has afterwards, and the resulting statistics."""

import heapq
import secrets
from collections import Counter
from typing import Any, TypedDict

from ..ledger import Ledger
from .plan import LoadPlanner

MAX_LISTED_SOURCES = 100


class SyncState(TypedDict):
    """Stored in the catalog under `loaded` for the last finished load, and under `pending` for a planned one."""

    position: str  # the plan's id: random, so that a diverged copy of the ledger cannot have it
    version: str  # EPOCH-NUMBER: a full load starts an epoch, and each change to the graph increments the number
    journal: int  # the last journal entry that the load includes
    imports: list[str]  # content keys
    stats: dict[str, Any]


def build_planned_state(ledger: Ledger, planner: LoadPlanner, previous: SyncState | None) -> SyncState:
    """Return the state after `planner`'s finished plan is applied to `previous`, which is None for a full load."""
    if previous:
        epoch, number = previous["version"].split("-")
        version = f"{epoch}-{int(number) + planner.changes_graph}"
    else:
        version = f"{secrets.token_hex(8)}-0"
    graph_stats = _update_graph_stats(previous["stats"] if previous else {}, planner.stats_changes)
    return SyncState(
        position=secrets.token_hex(16),
        version=version,
        journal=ledger.get_last_journal_entry(),
        imports=sorted(set(ledger.sources.get_content_keys("import").values())),
        stats=compute_source_stats(ledger) | graph_stats | {"version": version},
    )


def compute_source_stats(ledger: Ledger) -> dict[str, Any]:
    """Return the statistics that come from the catalog of `ledger`, not from nodes and edges."""
    sources = ledger.sources.list_sources()
    listed = heapq.nsmallest(MAX_LISTED_SOURCES, sources, key=lambda source: (source.kind == "file", -source.words))
    document_counts = ledger.sources.count_documents_by_extractor()
    return {
        "documents": sum(source.documents for source in sources),
        "words": sum(source.words for source in sources),
        "made_by": [{"extractor": extractor, "documents": count} for extractor, count in document_counts],
        "source_count": len(sources),
        "sources": [source._asdict() for source in listed],
    }


def _update_graph_stats(previous: dict[str, Any], changes: dict[str, Counter[Any]]) -> dict[str, Any]:
    def update_counts(field: str) -> list[tuple[Any, int]]:
        counts = Counter(dict(previous.get(field, ())))
        counts.update(changes[field])
        return sorted((+counts).items())

    stats: dict[str, Any] = {
        field: dict(sorted(update_counts(field), key=lambda item: -item[1]))
        for field in ("by_pattern", "by_type", "by_origin")
    }
    return stats | {
        "eventualities": sum(stats["by_pattern"].values()),
        "edges": sum(stats["by_type"].values()),
        "frequency_curve": update_counts("frequency_curve"),
    }
