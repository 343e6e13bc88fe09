"""Finds stored sentences by their words or their eventualities. They are stored and ranked in chunks of a few."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched
from typing import Any

from neo4j import Record

from ..core.document_filter import NO_FILTER, DocumentFilter
from ..core.metadata import Metadata, decode_metadata
from ..core.relation import Origin, RelationType
from ..core.results import Passage
from ..core.search_term import SearchTerm
from .database import Neo4jDatabase
from .documents import build_document_clause, load_filtered_query
from .query_loader import load_query

MAX_RESCORED_CHUNKS = 1000
MAX_FILTERED_HITS = 5000  # each costs a lookup of its document, if Lucene cannot apply the filter
RARITY_SCALE = 4.0
MAX_CANDIDATE_CHUNKS = 100  # of one node. If it has no more, the choice among them is deterministic.

_WORD_PATTERN = re.compile(r"[^\W_]+(?:['’._][^\W_]+)*")


@dataclass(frozen=True, slots=True)
class StoredRelation:
    """An occurrence of one of `MENTIONED_TYPES`. The centers are the document offsets of its endpoints' predicates."""

    type: RelationType
    origin: Origin
    confidence: float
    hedged: bool
    head_center: int
    tail_center: int
    head_id: str
    tail_id: str


@dataclass(frozen=True, slots=True)
class StoredSentence:
    """A sentence at the document offset `start`, with the relations whose head it contains."""

    text: str
    start: int
    eventuality_ids: list[str] = field(default_factory=list)
    relations: list[StoredRelation] = field(default_factory=list)
    separator: str = " "  # the whitespace before the next sentence


@dataclass(frozen=True, slots=True)
class SentenceWindow:
    """Consecutive `sentences` of a document. Those at the indexes `hit` matched, and the others are their context."""

    source: str
    document: str
    document_key: str  # unique, even if the source repeats the id `document`
    metadata: Metadata
    sentences: list[StoredSentence]
    hit: range

    def build_passage(self, first: int, last: int | None = None) -> Passage:
        """Return the sentences from the index `first` to `last`, inclusive. `last` defaults to `first`."""
        *leading, final = sentences = self.sentences[first : (first if last is None else last) + 1]
        text = "".join(sentence.text + sentence.separator for sentence in leading) + final.text
        location = {"source": self.source, "document": self.document, "start": sentences[0].start}
        return Passage(text=text, metadata=self.metadata, **location)


def search_sentences(
    database: Neo4jDatabase,
    terms: Sequence[SearchTerm],
    document_filter: DocumentFilter = NO_FILTER,
    limit: int = 40,
    context: int = 2,
) -> list[SentenceWindow]:
    """Return the `limit` chunks of the documents of `document_filter` that best match `terms`, whose words are stemmed.

    If at most `MAX_RESCORED_CHUNKS` of them match, no other document affects the result, unless the filter selects
    many documents and the graph has over `MAX_FILTERED_HITS` matches. Each window has up to `context` sentences on
    each side, from the adjacent chunks, so windows can overlap.
    """
    clauses = [
        (f"text:({' '.join(tokens)})", term)
        for term in terms
        if (tokens := _WORD_PATTERN.findall(" ".join(term.words).lower()))
    ]
    required = " ".join(f"{clause}^{term.weight}" for clause, term in clauses if term.is_sufficient)
    if not required:
        return []
    optional = "".join(f" {clause}^{term.weight}" for clause, term in clauses if not term.is_sufficient)
    document_clause = build_document_clause(database, document_filter)
    term_queries = [
        {"lucene_query": f"+{clause}{'' if term.is_sufficient else f' +({required})'}{document_clause}"}
        | {"weight": term.weight}
        for clause, term in clauses
    ]
    max_matches = MAX_RESCORED_CHUNKS
    if document_filter and not document_clause:
        [(hit_count,)] = database.read(
            load_query("sentences/count"), lucene_query=required, limit=MAX_FILTERED_HITS + 1
        )
        max_matches = limit if hit_count > MAX_FILTERED_HITS else max_matches
    records = database.read(
        load_filtered_query("sentences/search") + load_query("sentences/windows"),
        lucene_query=f"+({required}){optional}{document_clause}",
        terms=term_queries,
        max_matches=max_matches,
        rarity_scale=RARITY_SCALE,
        **_build_parameters(document_filter, document_clause, max_matches + 1, context),
        limit=limit,
    )
    return [_build_window(record, context) for record in records]


def find_node_sentences(
    database: Neo4jDatabase,
    node_ids: Iterable[str],
    document_filter: DocumentFilter = NO_FILTER,
    limit_per_node: int = 2,
    context: int = 2,
) -> dict[str, list[SentenceWindow]]:
    """Return up to `limit_per_node` sentences for each of `node_ids` that occurs in the documents of `document_filter`.

    `context` is as for `search_sentences`.
    """
    document_clause = build_document_clause(database, document_filter)
    max_candidates = max(MAX_CANDIDATE_CHUNKS, limit_per_node)
    records = database.read(
        load_filtered_query("sentences/find_by_node") + load_query("sentences/windows"),
        node_ids=[id for id in dict.fromkeys(node_ids) if id.isalnum()],
        document_clause=document_clause,
        max_candidates=max_candidates,
        **_build_parameters(document_filter, document_clause, max_candidates, context),
        limit=limit_per_node,
    )
    windows: dict[str, list[SentenceWindow]] = {}
    for record in records:
        windows.setdefault(record["node_id"], []).append(_build_window(record, context))
    return windows


def _build_parameters(
    document_filter: DocumentFilter, document_clause: str, limit: int, context: int
) -> dict[str, Any]:
    can_lucene_limit = document_clause or not document_filter
    return {
        "conditions": () if document_clause else document_filter.conditions,
        "lucene_options": {"limit": limit} if can_lucene_limit else {},
        "offsets": [-1, 0, 1] if context else [0],
    }


def _build_window(record: Record, context: int) -> SentenceWindow:
    node_id, hit_start, document, chunks, relations = record
    sentences: list[StoredSentence] = []
    hit = range(0)
    for chunk in chunks:
        first = len(sentences)
        sentences += _split_chunk(chunk)
        if chunk["start"] == hit_start:
            hit = range(first, len(sentences))
    _attach_mentions(sentences, chunks, relations)
    if node_id:
        index = next((index for index in hit if node_id in sentences[index].eventuality_ids), hit.start)
        hit = range(index, index + 1)
    first = max(0, hit.start - context)
    return SentenceWindow(
        document["source"],
        document["document"],
        document["id"],
        decode_metadata(document["metadata"]),
        sentences[first : hit.stop + context],
        range(hit.start - first, hit.stop - first),
    )


def _split_chunk(chunk: dict[str, Any]) -> Iterator[StoredSentence]:
    text, bounds = chunk["text"], chunk["bounds"]
    for (start, stop), next_start in zip(batched(bounds, 2, strict=True), [*bounds[2::2], len(text)], strict=True):
        gap = text[stop:next_start]
        yield StoredSentence(text[start:stop], chunk["start"] + start, separator=gap if gap.isspace() else " ")


def _attach_mentions(sentences: list[StoredSentence], chunks: list[dict[str, Any]], relations: list[list[Any]]) -> None:
    """Fill in the eventualities of `sentences`, and those of `relations` that have both endpoints in `chunks`."""
    starts = [sentence.start for sentence in sentences]
    mentions: dict[int, tuple[str, int, StoredSentence]] = {}
    for chunk in chunks:
        pairs = zip((chunk["mentions"] or "").split(), chunk["centers"] or (), strict=True)
        for index, (id, offset) in enumerate(pairs, chunk["first_mention"]):
            center = chunk["start"] + offset
            sentence = sentences[bisect_right(starts, center) - 1]
            sentence.eventuality_ids.append(id)
            mentions[index] = id, center, sentence
    for head, tail, type, origin, confidence, hedged in relations:
        if head in mentions and tail in mentions:
            (head_id, head_center, sentence), (tail_id, tail_center, _) = mentions[head], mentions[tail]
            endpoints = (head_center, tail_center, head_id, tail_id)
            sentence.relations.append(
                StoredRelation(RelationType(type), Origin(origin), confidence, hedged, *endpoints)
            )
