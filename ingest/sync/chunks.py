"""The SQL functions that compute the stored form of sentences and of metadata."""

from bisect import bisect_left
from itertools import batched
from typing import Any

import duckdb

from ...core.document_filter import encode_terms
from ...core.metadata import decode_metadata

# One node for each sentence would slow every load, and BM25 ranks a few sentences better than a single one.
SENTENCES_PER_CHUNK = 4

_CHUNK_LIST_TYPE = """STRUCT(
    position INTEGER, start INTEGER, text VARCHAR, bounds INTEGER[], first_mention INTEGER, mentions VARCHAR,
    centers INTEGER[]
)[]"""


def register_functions(connection: duckdb.DuckDBPyConnection) -> None:
    """Define `split_into_chunks` and `encode_terms` on `connection`."""
    connection.create_function("split_into_chunks", split_into_chunks, return_type=connection.sqltype(_CHUNK_LIST_TYPE))
    connection.create_function("encode_terms", _encode_document_terms)


def split_into_chunks(
    text: str, sentences: list[list[int]], mention_ids: list[str], centers: list[int]
) -> list[dict[str, Any]]:
    """Return the chunks of a part's `text`, whose `sentences` are spans.

    `mention_ids` are its eventualities, and `centers` their ascending offsets. A chunk's `bounds` and `centers` are
    relative to its `start`, and its text includes the whitespace before the next chunk. This is not SQL because
    DuckDB's substring of non-ASCII text takes linear time.
    """
    chunks = []
    for position, spans in enumerate(batched(sentences, SENTENCES_PER_CHUNK, strict=False)):
        start, stop = spans[0][0], spans[-1][1]
        mentions = slice(bisect_left(centers, start), bisect_left(centers, stop))
        next_index = (position + 1) * SENTENCES_PER_CHUNK
        gap = text[stop : sentences[next_index][0]] if next_index < len(sentences) else ""
        chunks.append(
            {
                "position": position,
                "start": start,
                "text": text[start:stop] + (gap if gap.isspace() else ""),
                "bounds": [offset - start for span in spans for offset in span],
                "first_mention": mentions.start,
                "mentions": " ".join(mention_ids[mentions]) or None,
                "centers": [center - start for center in centers[mentions]] or None,
            }
        )
    return chunks


def _encode_document_terms(source: str, metadata: str) -> list[str]:
    return encode_terms(source, decode_metadata(metadata))
