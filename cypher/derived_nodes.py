"""Creating and deleting derived nodes without losing the edges that a user attached to them."""

from typing import Any, Literal

from .database import Neo4jDatabase
from .query_loader import load_query

type DerivedLabel = Literal["Concept", "Meaning", "Predicate"]
type PropertyRows = list[dict[str, Any]]


def create_derived_nodes(database: Neo4jDatabase, label: DerivedLabel, rows: PropertyRows) -> None:
    """Create or revive a `label` node with the properties of each of `rows`."""
    database.write(
        load_query("derived/create_or_revive", label=label) + load_query("derived/set_properties"), rows=rows
    )


def delete_derived_nodes(
    database: Neo4jDatabase, label: DerivedLabel, selector: str, rows: PropertyRows, **parameters: Any
) -> None:
    """Delete each `label` node that the fragment `selector` yields for `rows`, or retire it if it still has an edge."""
    query = load_query(selector, label=label) + load_query("load/retire_or_delete")
    database.write(query, rows=rows, owned_labels=[label], **parameters)
