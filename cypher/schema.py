"""The constraints and indexes, which are created on first connection."""

import re
from random import random
from time import sleep

from neo4j import Query, Session
from neo4j.exceptions import Neo4jError

from ..core.relation import RelationType
from .query_loader import load_query, pin_cypher_version

# An edge is ranked, which puts it in an index for each direction, if its weight exceeds 1 or the id of either end sorts
# below this bound. A node's ranked edges of weight 1 or more are a prefix of its edges sorted by weight and far end, so
# a page of them is exact. They are few: most edges have weight 1, and 1 id in 64 is below the bound.
RANKED_ID_BOUND = "04"

INDEX_TIMEOUT_SECONDS = 24 * 3600  # populating an index scans the whole store
SHOW_INDEXES_TIMEOUT_SECONDS = 60
MAX_SCHEMA_ATTEMPTS = 5


def load_index_definitions() -> dict[str, str]:
    """Return the statement that creates each index or constraint, keyed by its name."""
    statements = load_query("schema").split(";")
    for relation_type in RelationType:
        statements += load_query("rank_indexes", type=relation_type).split(";")
    return {match[1]: statement for statement in statements if (match := re.search(r"(\w+) IF NOT EXISTS", statement))}


def ensure_schema(session: Session) -> None:
    """Create the indexes and constraints that the database of `session` lacks, and wait until all are online."""
    definitions, states = load_index_definitions(), _read_index_states(session)
    if all(states.get(name) == "ONLINE" for name in definitions):
        return
    for remaining_attempts in reversed(range(MAX_SCHEMA_ATTEMPTS)):
        try:
            _create_indexes(session, [statement for name, statement in definitions.items() if name not in states])
            break
        except Neo4jError:  # another client may be creating the same indexes
            if not remaining_attempts:
                raise
            sleep(random())
            states = _read_index_states(session)
    query = Query(pin_cypher_version(load_query("await_indexes")), timeout=INDEX_TIMEOUT_SECONDS)
    session.run(query, seconds=INDEX_TIMEOUT_SECONDS).consume()


def _create_indexes(session: Session, statements: list[str]) -> None:
    """Run `statements` in one transaction, so that one store scan populates all the indexes."""
    with session.begin_transaction(timeout=INDEX_TIMEOUT_SECONDS) as transaction:
        for statement in statements:
            transaction.run(pin_cypher_version(statement)).consume()


def _read_index_states(session: Session) -> dict[str, str]:
    query = Query(pin_cypher_version(load_query("indexes")), timeout=SHOW_INDEXES_TIMEOUT_SECONDS)
    return {row["name"]: row["state"] for row in session.run(query)}
