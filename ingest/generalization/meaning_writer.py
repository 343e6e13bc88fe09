"""Writes the word vectors, and one file with the meanings, their edges and the confidence model."""

import logging
from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...core.eventuality import ID_BYTES, NOUN_PHRASE_PATTERN
from ...core.relation import RelationType
from ...model.encoders.pretrained import Embedder
from ...model.generalization.calibration import calibrate_confidence
from ...model.generalization.concepts import AnalyzedEventuality, build_embedding_text
from ...model.generalization.edge_table import EdgeTable, StoredEdges
from ...model.generalization.index_directory import IndexDirectory, VectorPaths
from ...model.generalization.meaning_index import MeaningIndex, WordSpace, compute_inverse_norms, get_relation_bit
from ...model.generalization.polarity import is_negated
from ...model.generalization.taxonomy import Taxonomy
from ...model.generalization.vector_store import VectorStore, build_word_similarity, update_vector_store
from ..ledger.duckdb_session import BATCH_ROWS, DuckDBSession
from .array_writer import MAX_VOCABULARY_SIZE, read_vocabulary, save_arrays
from .graph_snapshot import SQL_DIRECTORY

log = logging.getLogger(__name__)

type Arrays = dict[str, np.ndarray]


class WrittenMeanings(NamedTuple):
    """The result of `write_meanings`."""

    meaning_count: int = 0
    new_meaning_count: int = 0
    held_out_answer_count: int | None = None  # None if the graph is too small to calibrate
    is_complete: bool = True  # False if a word has no vector


def write_meanings(
    session: DuckDBSession,
    directory: IndexDirectory,
    paths: VectorPaths,
    max_vectors: int,
    taxonomy: Taxonomy,
    embedder: Embedder | None,
) -> WrittenMeanings:
    """Store the session's `max_vectors` most salient meanings at `paths`, and calibrate the confidence on their edges.

    Without `embedder`, only the word vectors that are already stored are used.
    """
    ((candidate_count,),) = session.run_script("meanings", SQL_DIRECTORY, max_vectors=max_vectors).fetchall()
    if max_vectors < candidate_count:
        log.info(f"The best connected {max_vectors:,} of {candidate_count:,} meanings get a vector. See --max-vectors.")
    words, arrays = _tokenize_meanings(session)
    embedded_words = list(dict.fromkeys([*read_vocabulary(session), *words[:MAX_VOCABULARY_SIZE]]))
    word_store = update_vector_store(paths.words, directory.get_temporary_path(), embedded_words, embedder)
    space = WordSpace.fit(words, np.bincount(arrays["word_rows"]), word_store.get_vectors(words))
    arrays["inverse_norms"] = compute_inverse_norms(arrays["word_offsets"], arrays["word_rows"], space.word_vectors)
    arrays |= space._asdict() | _read_nodes_and_edges(session)
    answer_count = _add_confidence_model(session, arrays, word_store, taxonomy)
    new_count = len(arrays["keys"])
    if paths.meanings.exists():
        with np.load(paths.meanings) as previous:
            new_count -= int(np.isin(arrays["keys"], previous["keys"]).sum())
    save_arrays(directory, paths.meanings, arrays)
    return WrittenMeanings(len(arrays["keys"]), new_count, answer_count, len(word_store.matrix) == len(embedded_words))


def _tokenize_meanings(session: DuckDBSession) -> tuple[Sequence[str], Arrays]:
    """Return the words of the meanings, most frequent first, and the arrays that describe each meaning."""
    word_ids = defaultdict[str, int](count().__next__)
    tokens, offsets, negations, keys = array("i"), array("i", [0]), array("b"), array("Q")
    for batch in session.stream_batches("SELECT key, text FROM meanings ORDER BY meaning", BATCH_ROWS):
        keys.extend(batch["key"].to_pylist())
        for text in batch["text"].to_pylist():
            meaning_words = build_embedding_text(text).split()
            tokens.extend(map(word_ids.__getitem__, meaning_words))
            offsets.append(len(tokens))
            negations.append(is_negated(meaning_words))
    order, unordered_words = np.argsort(-np.bincount(tokens), kind="stable"), list(word_ids)
    words = [unordered_words[word_id] for word_id in order.tolist()]
    return words, {
        "words": np.frombuffer(" ".join(words).encode(), np.uint8),
        "word_rows": np.argsort(order).astype(np.int32)[np.asarray(tokens)],
        "word_offsets": np.asarray(offsets),
        "is_negated": np.asarray(negations, bool),
        "keys": np.asarray(keys),
    }


def _read_nodes_and_edges(session: DuckDBSession) -> Arrays:
    nodes = session.connection.sql("SELECT unhex(id) AS id, meaning FROM meaning_nodes ORDER BY row").to_arrow_table()
    ids = nodes["id"].cast(pa.binary(ID_BYTES)).combine_chunks()
    columns = session.run_script("meaning_edges", SQL_DIRECTORY, noun_phrase_pattern=NOUN_PHRASE_PATTERN).fetchnumpy()
    edges = StoredEdges(*(np.asarray(columns[name]) for name in StoredEdges._fields))
    node_relations = np.zeros(len(nodes), np.uint32)
    for number, relation_type in enumerate(RelationType):
        for ends, is_outgoing in ((edges.edge_heads, True), (edges.edge_tails, False)):
            node_relations[ends[edges.edge_types == number]] |= get_relation_bit(relation_type, is_outgoing)
    return edges._asdict() | {
        "node_ids": np.frombuffer(ids.buffers()[1] or b"", np.uint8, len(ids) * ID_BYTES).reshape(-1, ID_BYTES),
        "node_meanings": nodes["meaning"].to_numpy(),
        "node_relations": node_relations,
    }


def _add_confidence_model(
    session: DuckDBSession, arrays: Arrays, word_store: VectorStore, taxonomy: Taxonomy
) -> int | None:
    """Add the fitted model to `arrays`, and return its number of held-out answers, or None if there is no model."""
    query = "SELECT text, coalesce(structure, '') FROM meaning_nodes JOIN nodes USING (id) ORDER BY row"
    texts, structures = session.connection.sql(query).to_arrow_table().columns

    @cache
    def analyze_node(row: int) -> AnalyzedEventuality:
        return AnalyzedEventuality(texts[row].as_py(), structures[row].as_py(), taxonomy)

    table = EdgeTable(MeaningIndex(arrays, None), arrays)
    if not (calibration := calibrate_confidence(table, analyze_node, build_word_similarity(word_store, None))):
        return None
    arrays |= calibration.model.plausibility._asdict() | {"coefficients": calibration.model.coefficients}
    return calibration.answer_count
