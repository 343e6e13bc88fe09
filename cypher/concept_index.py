"""Concepts and their edges.

A concept lists its instances by id and has no edge to them. So writing the index never locks an eventuality, and no
exact query can traverse into it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import batched
from typing import Any, Literal

from ..core.errors import InputError
from ..core.relation import DISCOURSE_TYPES, RelationType
from .database import WRITE_TIMEOUT_SECONDS, Neo4jDatabase
from .derived_nodes import PropertyRows, create_derived_nodes, delete_derived_nodes
from .query_loader import load_query
from .schema import INDEX_TIMEOUT_SECONDS

INDEX_FORMAT = 2  # format 1 recorded the model without its revision, and kept vectors in :Meaning nodes
NODE_BATCH_SIZE = 10_000

type IndexLabel = Literal["Concept", "Meaning"]

_RELATION_TYPES = [str(relation_type) for relation_type in RelationType]


@dataclass(frozen=True, slots=True)
class IndexMetadata:
    """What the index was built from. The field names are stored."""

    version: str = ""  # the graph version that it reflects; empty while it is incomplete
    recipe: str = ""  # the `IndexRecipe` of its concepts
    model: str = ""  # the embedding model's name and revision; empty if there are no vectors
    max_vectors: int = 0
    format: int = field(default=INDEX_FORMAT, compare=False)

    def __post_init__(self) -> None:
        if self.format > INDEX_FORMAT:
            raise InputError(f"The index has format {self.format}. Upgrade asergraph to use it.")


@dataclass(frozen=True, slots=True)
class ConceptNode:
    """A concept, with the number of its instances and the sum of their frequencies."""

    id: str
    text: str
    size: int
    frequency: float


@dataclass(frozen=True, slots=True)
class ConceptPage:
    """A concept, with one page each of its instances and its outgoing edges."""

    concept: ConceptNode
    instances: PropertyRows
    edges: PropertyRows


def read_metadata(database: Neo4jDatabase) -> IndexMetadata | None:
    """Return the metadata of the index, or None if there is none. Raise `InputError` for a later format."""
    for (properties,) in database.read(load_query("concept_index/read_metadata")):
        return IndexMetadata(**properties)
    return None


def write_metadata(database: Neo4jDatabase, metadata: IndexMetadata) -> None:
    """Store `metadata`, replacing the previous one."""
    database.write(load_query("concept_index/write_metadata"), metadata=asdict(metadata))


def create_id_indexes(database: Neo4jDatabase) -> None:
    """Create the Neo4j indexes on concept and meaning ids, which all other queries here require."""
    for definition in load_query("concept_index/create_id_indexes").split(";"):
        database.write(definition)
    _await_indexes(database)


def delete_index(database: Neo4jDatabase) -> None:
    """Delete all concepts and meanings, and last the metadata."""
    create_id_indexes(database)
    delete_meanings(database)
    _delete_all_nodes(database, "Concept")
    database.write(load_query("concept_index/delete_metadata"))


def read_digests(database: Neo4jDatabase, label: IndexLabel) -> Iterator[dict[str, list[Any]]]:
    """Yield the columns id, digest and edge_digest of the `label` nodes, in up to 16 nonempty batches."""
    query = load_query("concept_index/read_digests", label=label)
    for prefix in "0123456789abcdef":
        (columns,) = database.read(query, timeout=WRITE_TIMEOUT_SECONDS, prefix=prefix)
        if columns["id"]:
            yield dict(columns)


def create_concepts(database: Neo4jDatabase, rows: PropertyRows) -> None:
    """Create a concept with the properties of each of `rows`."""
    create_derived_nodes(database, "Concept", rows)


def update_nodes(database: Neo4jDatabase, label: IndexLabel, rows: PropertyRows) -> None:
    """Set the properties of each of `rows` on the `label` node with its id."""
    database.write(load_query("concept_index/update_nodes", label=label), rows=rows)


def delete_nodes(database: Neo4jDatabase, label: IndexLabel, rows: PropertyRows) -> None:
    """Delete the `label` node with the id of each of `rows`. One with a user's edge is retired."""
    delete_derived_nodes(database, label, "concept_index/detach_nodes", rows, relation_types=_RELATION_TYPES)


def replace_edges(database: Neo4jDatabase, rows: PropertyRows) -> None:
    """Replace the outgoing concept edges of the concept with the id of each of `rows` by that row's `edges`."""
    database.write(load_query("concept_index/replace_edges"), rows=rows, relation_types=_RELATION_TYPES)


def find_concepts(database: Neo4jDatabase, ids: Iterable[str]) -> dict[str, ConceptNode]:
    """Return the concepts that exist among `ids`, by id."""
    records = database.read(load_query("concept_index/find_concepts"), ids=list(ids))
    return {properties["id"]: ConceptNode(**properties) for (properties,) in records}


def read_concept_page(database: Neo4jDatabase, id: str, limit: int, offset: int) -> ConceptPage | None:
    """Return the concept `id` with `limit` instances and edges from `offset`, or None if it does not exist."""
    types = {"relation_types": _RELATION_TYPES, "discourse_types": list(map(str, DISCOURSE_TYPES))}
    records = database.read(load_query("concept_index/read_page"), None, id=id, limit=limit, offset=offset, **types)
    for concept, instances, edges in records:
        return ConceptPage(ConceptNode(**concept), instances, edges)
    return None


def delete_meanings(database: Neo4jDatabase) -> None:
    """Delete the nodes and the vector index that format 1 had."""
    database.write(load_query("concept_index/drop_vector_index"))
    _delete_all_nodes(database, "Meaning")


def _delete_all_nodes(database: Neo4jDatabase, label: IndexLabel) -> None:
    for columns in read_digests(database, label):
        for ids in batched(columns["id"], NODE_BATCH_SIZE, strict=False):
            delete_nodes(database, label, [{"id": id} for id in ids])


def _await_indexes(database: Neo4jDatabase) -> None:
    database.read(load_query("await_indexes"), timeout=INDEX_TIMEOUT_SECONDS, seconds=INDEX_TIMEOUT_SECONDS)
