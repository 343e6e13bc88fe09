"""The handler of GET /stats."""

from ...cypher.provenance import read_stats
from ...ingest.ledger.readback import has_loaded_sources
from ...ingest.outdated import count_outdated_documents
from ..schemas.reports import Stats
from ..schemas.requests import StatsRequest
from .context import HandlerContext


def get_stats(_: StatsRequest, context: HandlerContext) -> Stats:
    """Return the stored counts of the graph in `context`, and whether `reextract` or `rebuild` is due."""
    stats = read_stats(context.database)
    if not stats["version"] and not stats["loading"]:
        stats["needs_rebuild"] = has_loaded_sources(context.settings.data)
    return Stats.model_validate(stats | {"outdated_documents": count_outdated_documents(stats["made_by"])})
