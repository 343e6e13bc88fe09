"""Helpers for tests of derived data."""

from asergraph.ingest.derived import maintain_derived, update_ledger
from asergraph.ingest.entailment.rule_import import ImportedRules
from asergraph.ingest.sync import rebuild_graph
from asergraph.model.entailment.predicate import parse_predicate


def import_rule(database, premise, hypothesis, score=3.0, source="rules"):
    """Store and load the one rule that `premise` entails `hypothesis`, as if the import `source` had held it."""
    rules = ImportedRules({(parse_predicate(premise), parse_predicate(hypothesis)): score}, [])
    with update_ledger(database) as ledger:
        rules.store_rules(database, ledger, source)


def rebuild_with_derived(database):
    """Rebuild `database` as `asergraph rebuild` does."""
    with maintain_derived(database):
        rebuild_graph(database)


def read_concepts(database):
    """Return the properties of each concept by its text, and the weight of each concept edge by its ends and type."""
    nodes = database.read("MATCH (c:Concept) RETURN c.text, c.size, c.frequency, c.instances")
    edges = database.read("MATCH (a:Concept)-[r]->(b:Concept) RETURN a.text, type(r), b.text, r.weight")
    concepts = {text: properties for text, *properties in nodes}
    weights = {(head, relation_type, tail): weight for head, relation_type, tail, weight in edges}
    assert (len(concepts), len(weights)) == (len(nodes), len(edges))
    return concepts, weights


def read_rules(database):
    """Return the premise and hypothesis of each entailment rule."""
    return {tuple(row) for row in database.read("MATCH (p:Predicate)-[:Entails]->(q:Predicate) RETURN p.text, q.text")}
