"""The steps that write the index's files and nodes, shared by a build and by a refresh from stored files."""

from dataclasses import asdict, replace

from ...cypher import concept_index
from ...cypher.concept_index import INDEX_FORMAT, IndexMetadata
from ...cypher.database import Neo4jDatabase
from ...model.encoders.pretrained import Embedder
from ...model.generalization.index_directory import IndexDirectory, IndexRecipe
from ...model.wordnet import find_wordnet
from ..ledger.duckdb_session import DuckDBSession
from . import array_writer, concept_tables, neo4j_load
from .graph_snapshot import GraphSnapshot, open_snapshot
from .meaning_writer import WrittenMeanings, write_meanings


class IndexWriter:
    """Writes the index that `target` describes, for the graph in `session`, to the locked `directory` and `database`.

    Once the forms are stored, call `write_concepts`, `write_chains`, `write_meanings` and `mark_current`, in that
    order. The index stays usable throughout, and is stale until `mark_current`.
    """

    def __init__(
        self, session: DuckDBSession, database: Neo4jDatabase, directory: IndexDirectory, target: IndexMetadata
    ) -> None:
        self._session, self._database, self._directory, self._target = session, database, directory, target
        self._recipe = IndexRecipe.parse(target.recipe)
        self._previous = concept_index.read_metadata(database)

    def write_concepts(self) -> int:
        """Load the concepts and their edges, and return how many concepts changed."""
        concept_tables.aggregate_concepts(self._session, self._directory, self._recipe)
        concept_index.create_id_indexes(self._database)
        if self._previous:
            concept_index.write_metadata(self._database, replace(self._previous, version=""))
        return neo4j_load.load_concepts(self._session, self._database)

    def write_chains(self) -> None:
        """Store the arrays for coreference resolution."""
        array_writer.write_chains(self._session, self._directory)

    def write_meanings(self, embed_missing: bool) -> WrittenMeanings:
        """Store the vectors and the confidence model, and return their counts.

        With `embed_missing`, raise `InputError` if the model cannot be loaded. The concepts are usable all the same.
        """
        directory, model_id, incomplete = self._directory, self._target.model, replace(self._target, version="")
        paths = directory.get_vector_paths(model_id)
        has_vectors = bool(model_id) and (embed_missing or paths.words.exists())
        if self._previous and self._previous.format < INDEX_FORMAT:
            concept_index.delete_meanings(self._database)
        directory.write_manifest(asdict(incomplete))
        concept_index.write_metadata(self._database, incomplete)
        vector_paths = paths if has_vectors else ()
        directory.delete_corpus_files([directory.get_forms_path(self._recipe), directory.chains_path, *vector_paths])
        if not has_vectors:
            return WrittenMeanings(is_complete=not model_id)
        taxonomy = directory.load_taxonomy(find_wordnet(self._database.settings))
        embedder = Embedder(model_id) if embed_missing else None
        return write_meanings(self._session, directory, paths, self._target.max_vectors, taxonomy, embedder)

    def mark_current(self) -> None:
        """Record that the index reflects the target's graph version."""
        concept_index.write_metadata(self._database, self._target)


def refresh_index(
    database: Neo4jDatabase, directory: IndexDirectory, snapshot: GraphSnapshot, manifest: IndexMetadata
) -> None:
    """Rewrite the index of `manifest` for `snapshot`, from its stored forms and word vectors, without the model.

    It stays stale if `snapshot` has an eventuality without forms, or a word without a vector.
    """
    with open_snapshot(snapshot, directory) as session:
        pending_count = concept_tables.filter_forms(session, directory, IndexRecipe.parse(manifest.recipe))
        target = replace(manifest, version=snapshot.graph_version, format=INDEX_FORMAT)
        writer = IndexWriter(session, database, directory, target)
        writer.write_concepts()
        writer.write_chains()
        if writer.write_meanings(embed_missing=False).is_complete and not pending_count:
            writer.mark_current()
