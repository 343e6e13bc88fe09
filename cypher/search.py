"""Full-text search for eventualities. Only a query's words reach Lucene, so its syntax characters have no effect."""

import re
import unicodedata
from collections.abc import Sequence

from ..core.document_filter import NO_FILTER, DocumentFilter
from ..core.errors import InputError
from ..core.eventuality import compute_eventuality_id
from ..core.results import Eventuality
from .database import Neo4jDatabase
from .documents import build_document_clause, load_filtered_query

MAX_QUERY_WORDS = 64
MAX_SUGGESTION_WORDS = 8  # each fuzzy term expands to up to 100 of the 1,024 clauses that Lucene allows
MIN_FUZZY_WORD_LENGTH = 4
FREQUENCY_BOOST = 0.2
TIER_SIZES = (300, 100_000, 1_000_000, 2**30)  # see queries/lookup/search.cypher

_WORD_PATTERN = re.compile(r"[^\W_]{1,200}(?:['._][^\W_]{1,200})?")


def search_nodes(
    database: Neo4jDatabase,
    query: str,
    limit: int = 10,
    offset: int = 0,
    prefix: bool = False,
    lemmas: Sequence[str] = (),
    document_filter: DocumentFilter = NO_FILTER,
) -> list[Eventuality]:
    """Return a page of the nodes that have every word of `query`, or every one of `lemmas`, in their text or name.

    A node whose text is exactly those comes first. With `prefix`, the last word also matches as a prefix. Only nodes
    that occur in the documents of `document_filter` count. Raise `InputError` past `MAX_QUERY_WORDS` distinct words.
    """
    words = _tokenize_query(query)
    if (word_count := len(set(words))) > MAX_QUERY_WORDS:
        raise InputError(f"The search has {word_count:,} distinct words; the limit is {MAX_QUERY_WORDS}.")
    clauses = [_build_clause(word, '"{}"') for word in words]
    if prefix and words and not query[-1].isspace():
        clauses[-1] += " " + _build_clause(words[-1], "{}*")
    lemma_words = _tokenize_query(" ".join(lemmas))
    alternatives = [clauses]
    if lemma_words != words and 0 < len(set(lemma_words)) <= 2 * MAX_QUERY_WORDS:
        alternatives.append([_build_clause(word, '"{}"') for word in lemma_words])
    conjunctions = (" ".join(f"+({clause})" for clause in dict.fromkeys(required)) for required in alternatives)
    lucene_query = " ".join(f"({conjunction})" for conjunction in conjunctions)
    return _run_search(database, lucene_query, words, FREQUENCY_BOOST, limit, offset, lemmas, document_filter)


def suggest_nodes(database: Neo4jDatabase, query: str, limit: int = 5) -> list[Eventuality]:
    """Return the `limit` nodes that best match the first words of `query`, allowing one edit in each word."""
    words = _tokenize_query(query)[:MAX_SUGGESTION_WORDS]
    clauses = [_build_clause(word, '"{}"') for word in words]
    clauses += [f"{word}~1" for word in words if len(word) >= MIN_FUZZY_WORD_LENGTH]
    return _run_search(database, " ".join(clauses), words, FREQUENCY_BOOST / 4, limit, 0)


def _tokenize_query(query: str) -> list[str]:
    return _WORD_PATTERN.findall(unicodedata.normalize("NFC", query).lower().replace("’", "'"))


def _build_clause(word: str, template: str) -> str:
    """Match `word` with either apostrophe, since a node's name keeps the one that it was written with."""
    return " ".join(template.format(spelling) for spelling in sorted({word, word.replace("'", "’")}))


def _run_search(
    database: Neo4jDatabase,
    lucene_query: str,
    words: list[str],
    frequency_boost: float,
    limit: int,
    offset: int,
    lemmas: Sequence[str] = (),
    document_filter: DocumentFilter = NO_FILTER,
) -> list[Eventuality]:
    if not words:
        return []
    tier_count = 1 + sum(size < offset + limit for size in TIER_SIZES)
    tier_sizes = [TIER_SIZES[0], TIER_SIZES[-1]] if document_filter else TIER_SIZES[:tier_count]
    fragments = ("search", "search_filter", "search_page") if document_filter else ("search", "search_page")
    records = database.read(
        "".join(load_filtered_query(f"lookup/{fragment}") for fragment in fragments),
        exact_ids=[compute_eventuality_id(" ".join(text)) for text in (words, lemmas) if text],
        document_clause=build_document_clause(database, document_filter),
        conditions=document_filter.conditions,
        lucene_query=lucene_query,
        text=" ".join(words),
        tier_sizes=list(tier_sizes),
        frequency_boost=frequency_boost,
        offset=offset,
        limit=limit,
    )
    return [Eventuality(**record["node"]) for record in records]
