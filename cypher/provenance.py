"""Reads what a load stores beside the eventualities: evidence, aliases and statistics."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..core.document_filter import NO_FILTER, DocumentFilter
from ..core.errors import InputError
from ..core.metadata import decode_metadata
from ..core.relation import CITATION_CODES, Origin, RelationType
from ..core.results import Citation, Passage
from .checkpoint import parse_checkpoint
from .database import Neo4jDatabase
from .documents import load_filtered_query
from .query_loader import load_query

_ORIGINS_BY_CODE = {code: origin for origin, code in CITATION_CODES.items()}
_MAX_LIST_INDEX = 2**30 - 1  # Cypher's list slices take 32-bit bounds, and the upper one is offset + limit

TRUNCATED_EVIDENCE_ERROR = "`where` cannot be applied: an edge of this query has more passages than it can list."

EMPTY_STATS = {
    "documents": 0,
    "words": 0,
    "eventualities": 0,
    "edges": 0,
    "by_pattern": {},
    "by_type": {},
    "by_origin": {},
    "frequency_curve": [],
    "made_by": [],
    "source_count": 0,
    "sources": [],
    "version": "",
}


@dataclass(frozen=True, slots=True)
class CitationPage:
    """One page of an edge's citations."""

    total: int  # all occurrences of the relation in text
    citations: list[Citation]
    truncated: bool = False  # the edge lists fewer than `total`, and paging ends with that list


def read_evidence(
    database: Neo4jDatabase,
    head: str,
    type: RelationType,
    tail: str,
    limit: int = 10,
    offset: int = 0,
    document_filter: DocumentFilter = NO_FILTER,
) -> CitationPage:
    """Return a page of the citations of the `type` edge between the ids `head` and `tail`.

    They are ordered by origin and then by confidence, with hedged ones last. Only the documents of `document_filter`
    count. Raise `InputError` if there is a filter and the edge does not list all of its citations.
    """
    page = {"limit": min(limit, _MAX_LIST_INDEX), "offset": min(offset, _MAX_LIST_INDEX)}
    query = load_filtered_query("provenance/read_evidence", type=type)
    records = database.read(query, head=head, tail=tail, conditions=document_filter.conditions, **page)
    for total, truncated, passages in records:
        if truncated and document_filter:
            raise InputError(TRUNCATED_EVIDENCE_ERROR)
        return CitationPage(total, [_parse_citation(**passage) for passage in passages], truncated)
    return CitationPage(0, [])


def read_passages(database: Neo4jDatabase, ids: Iterable[str]) -> dict[str, Passage]:
    """Return the passages with these `ids`, by id."""
    records = database.read(load_query("provenance/read_passages"), ids=list(set(ids)))
    return {id: Passage(**passage, metadata=decode_metadata(metadata)) for id, passage, metadata in records}


def parse_citation_code(code: str) -> tuple[Origin, bool]:
    """Return the origin that `code`, a citation's first field, denotes, and whether the relation is hedged."""
    return _ORIGINS_BY_CODE[code.lower()], code.isupper()


def _parse_citation(
    text: str, source: str, document: str, start: int, metadata: str | None, fields: list[str]
) -> Citation:
    code, confidence, _, *bounds = fields
    origin, hedged = parse_citation_code(code)
    span = (int(bounds[0]), int(bounds[1])) if bounds else None
    return Citation(
        sentence=text,
        source=source,
        document=document,
        start=start,
        origin=origin,
        confidence=float(confidence),
        connective=span and text[slice(*span)],
        connective_span=span,
        hedged=hedged,
        metadata=decode_metadata(metadata),
    )


def resolve_alias(database: Neo4jDatabase, alias: str, shadowing_id: str = "") -> list[str]:
    """Return the ids of the eventualities that an import called `alias`, or none if a node has `shadowing_id`."""
    query = load_query("provenance/resolve_alias")
    return [id for (id,) in database.read(query, alias=alias, shadowing_id=shadowing_id)]


def read_stats(database: Neo4jDatabase) -> dict[str, Any]:
    """Return the statistics that the last finished load stored, and `loading`, which is true until the next finishes.

    Raise `InputError` if the graph's format is newer than this version's.
    """
    for record in database.read(load_query("provenance/read_checkpoint"), with_stats=True):
        return EMPTY_STATS | json.loads(record["stats"] or "{}") | {"loading": parse_checkpoint(record).loading}
    return EMPTY_STATS | {"loading": False}
