"""Predicates and the entailment rules between them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import batched

from ..core.eventuality import compute_eventuality_id
from .database import WRITE_TIMEOUT_SECONDS, Neo4jDatabase
from .derived_nodes import PropertyRows, create_derived_nodes, delete_derived_nodes
from .query_loader import load_query

_DELETE_BATCH_SIZE = 20_000


@dataclass(frozen=True, slots=True)
class RulesMetadata:
    """Which run the loaded rules come from. Both fields are empty while that is unknown."""

    content: str  # the run's content key in the ledger
    version: str  # the graph version that the rules reflect; empty if they are stale


@dataclass(frozen=True, slots=True)
class PredicateNode:
    """The properties that identify a predicate. The types are empty in an untyped graph."""

    phrase: str
    reversed: bool
    subject_type: str
    object_type: str


@dataclass(frozen=True, slots=True)
class PredicateRules:
    """A predicate, with the other side and the score of each rule that it is part of."""

    predicate: PredicateNode
    has_instance: bool  # whether the eventuality given to `read_rules` is an instance of it
    entails: list[tuple[PredicateNode, float]]
    entailed_by: list[tuple[PredicateNode, float]]


def read_metadata(database: Neo4jDatabase) -> RulesMetadata | None:
    """Return the metadata of the rules in `database`, or None if it has no rules."""
    for record in database.read(load_query("entailment/read_metadata")):
        return RulesMetadata(**record)
    return None


def write_metadata(database: Neo4jDatabase, metadata: RulesMetadata) -> None:
    """Store `metadata`, which marks the rules as completely loaded."""
    database.write(load_query("entailment/write_metadata"), metadata=asdict(metadata))


def delete_rules(database: Neo4jDatabase) -> None:
    """Delete all predicates, rules and instances. A predicate with a user's edge is retired under its id."""
    database.write(load_query("entailment/delete_metadata"))
    database.write(load_query("entailment/delete_edges"))
    for ids in batched(_read_ids(database, "entailment/list_predicates").items(), _DELETE_BATCH_SIZE, strict=False):
        rows = [{"text": text, "id": id} for text, id in ids]
        delete_derived_nodes(database, "Predicate", "entailment/match_predicates", rows)
    if retired_ids := _read_ids(database, "entailment/list_retired_predicates"):
        database.write(load_query("entailment/assign_retired_ids"), ids=retired_ids)


def create_rules(
    database: Neo4jDatabase,
    predicates: Iterable[PropertyRows],
    rules: Iterable[PropertyRows],
    instances: Iterable[PropertyRows],
) -> None:
    """Load batches of a run's `predicates`, `rules` and `instances` into a database that has no rules."""
    for rows in predicates:
        properties = [row | {"id": _compute_predicate_id(row["text"]), "name": row["text"]} for row in rows]
        create_derived_nodes(database, "Predicate", properties)
    for rows in rules:
        database.write(load_query("entailment/create_rules"), rows=rows)
    for rows in instances:
        database.write(load_query("entailment/create_instances"), rows=rows)


def read_rules(database: Neo4jDatabase, key: str, eventuality_id: str | None = None) -> list[PredicateRules]:
    """Return the rules of each predicate with the canonical `key`: one for each spelling and pair of types."""
    return [
        PredicateRules(
            PredicateNode(**record["predicate"]),
            record["has_instance"],
            [(PredicateNode(**node), score) for node, score in record["entails"]],
            [(PredicateNode(**node), score) for node, score in record["entailed_by"]],
        )
        for record in database.read(load_query("entailment/read_rules"), core=key, eventuality=eventuality_id)
    ]


def suggest_predicates(database: Neo4jDatabase, words: Sequence[str], limit: int = 5) -> list[str]:
    """Return the texts of up to `limit` predicates whose words resemble `words`."""
    records = database.read(load_query("entailment/suggest_predicates"), words=list(words), limit=limit)
    return [text for (text,) in records]


def _read_ids(database: Neo4jDatabase, query_name: str) -> dict[str, str]:
    records = database.read(load_query(query_name), timeout=WRITE_TIMEOUT_SECONDS)
    return {text: _compute_predicate_id(text) for (text,) in records}


def _compute_predicate_id(text: str) -> str:
    return compute_eventuality_id(f"predicate:{text}")
