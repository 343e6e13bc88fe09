"""Builds or updates the index: `asergraph index`."""

import logging
import time
from dataclasses import dataclass
from pathlib import Path

from ...cypher import concept_index
from ...cypher.concept_index import IndexMetadata
from ...cypher.database import Neo4jDatabase
from ...model.encoders.model_reference import resolve_model
from ...model.generalization import concepts
from ...model.generalization.index_directory import IndexRecipe
from ...model.wordnet import WORDNET_INSTALL_HINT, find_wordnet
from ..ledger import Ledger
from ..lifecycle import synchronize_artifacts
from ..sync import modify_ledger
from .artifact import IndexArtifact
from .concept_tables import extend_forms
from .graph_snapshot import count_rows, open_snapshot, take_snapshot
from .index_writer import IndexWriter
from .probase import store_probase

DEFAULT_MAX_VECTORS = 2_000_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class IndexOptions:
    """The options of `update_index`. Later calls keep `probase` and `max_vectors` unless they are given again."""

    probase: Path | None = None
    no_probase: bool = False
    encoding: str = "utf-8"  # of `probase`
    max_vectors: int | None = None
    max_unpruned_eventualities: int = 5_000  # a graph of up to this size keeps every concept and concept edge
    workers: int = 1


@dataclass(frozen=True)
class IndexSummary:
    """Counts and durations of a build. The field names are the keys of `index --json`."""

    eventualities: int
    new_eventualities: int
    concepts: int
    changed_concepts: int
    concept_edges: int
    concept_seconds: float
    chain_seconds: float
    vectors: int
    new_vectors: int
    vector_seconds: float
    held_out_answers: int | None  # that calibrated the confidence; None if the graph is too small or has no vectors


def update_index(database: Neo4jDatabase, options: IndexOptions | None = None) -> IndexSummary | None:
    """Bring the index up to date with the ledger, and return what changed, or None if nothing had to.

    Raise `InputError` if there is no ledger, `database` holds another ledger's graph, or the Probase file or the
    embedding model cannot be read.
    """
    artifact = IndexArtifact(database)
    with modify_ledger(database, create=False) as ledger:  # refuses another ledger's database
        if not artifact.is_stored(ledger):
            artifact.record_purge(ledger, ledger.get_revision())  # or every ingest would wait for the first build
    with artifact.directory.lock():
        artifact.migrate_settings()
        summary = _build_index(artifact, options or IndexOptions())
    synchronize_artifacts([artifact])  # purges text that was removed during the build
    return summary


def _build_index(artifact: IndexArtifact, options: IndexOptions) -> IndexSummary | None:
    database, directory, start_time = artifact.database, artifact.directory, time.monotonic()
    recipe = _prepare_recipe(artifact, options)
    manifest = artifact.read_manifest() or IndexMetadata(max_vectors=DEFAULT_MAX_VECTORS)
    max_vectors = manifest.max_vectors if options.max_vectors is None else options.max_vectors
    model_id = resolve_model(database.settings.embedding_model).id if max_vectors else ""
    with Ledger.open(artifact.data_directory) as ledger:
        target = IndexMetadata(ledger.graph_version, str(recipe), model_id, max_vectors)
        has_files = directory.chains_path.exists() and directory.get_forms_path(recipe).exists()
        has_files &= not model_id or directory.get_vector_paths(model_id).meanings.exists()
        if has_files and concept_index.read_metadata(database) == target:
            return None
        snapshot = take_snapshot(ledger, directory)

    with open_snapshot(snapshot, directory) as session:
        new_eventuality_count = extend_forms(session, directory, recipe, database.settings, options.workers)
        writer = IndexWriter(session, database, directory, target)
        changed_concept_count = writer.write_concepts()
        concepts_end_time = time.monotonic()
        writer.write_chains()
        chains_end_time = time.monotonic()
        meanings = writer.write_meanings(embed_missing=True)
        writer.mark_current()
        summary = IndexSummary(
            eventualities=count_rows(session, "nodes"),
            new_eventualities=new_eventuality_count,
            concepts=count_rows(session, "(SELECT id FROM concepts UNION SELECT id FROM variants)"),
            changed_concepts=changed_concept_count,
            concept_edges=count_rows(session, "concept_edges"),
            concept_seconds=concepts_end_time - start_time,
            chain_seconds=chains_end_time - concepts_end_time,
            vectors=meanings.meaning_count,
            new_vectors=meanings.new_meaning_count,
            vector_seconds=time.monotonic() - chains_end_time,
            held_out_answers=meanings.held_out_answer_count,
        )
    with Ledger.open(artifact.data_directory) as ledger:
        artifact.record_build(ledger, snapshot.revision)
    return summary


def _prepare_recipe(artifact: IndexArtifact, options: IndexOptions) -> IndexRecipe:
    """Store or delete the Probase table as `options` say, and return the recipe that results."""
    directory, wordnet = artifact.directory, find_wordnet(artifact.database.settings)
    if options.probase:
        store_probase(directory, options.probase, options.encoding)
    elif options.no_probase:
        directory.delete_probase()
    if not wordnet and not directory.find_probase():
        log.warning("Without WordNet, nouns are not lifted to their hypernyms. %s", WORDNET_INSTALL_HINT)
    return IndexRecipe(concepts.VERSION, directory.get_taxonomy_name(wordnet), options.max_unpruned_eventualities)
