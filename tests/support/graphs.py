"""Loads a small graph through the real importer and loader, and profiles queries on it."""

from support.ledgers import import_graph

from asergraph.core.eventuality import compute_eventuality_id


def store_graph(database, edges, nodes=()):
    """Add `edges` and `nodes` to `database`.

    An edge is (head text, type, tail text, weight[, origin[, hedged weight]]). A node is a text, or a dict of
    properties that includes a text.
    """
    properties = {text: {} for head, _, tail, *_ in edges for text in (head, tail)}
    properties |= dict((node, {}) if isinstance(node, str) else (node["text"], node) for node in nodes)
    node_rows = [
        (compute_eventuality_id(text), text, 1, {"pattern": "s-v"} | columns) for text, columns in properties.items()
    ]
    edge_rows = [
        (compute_eventuality_id(head), type, compute_eventuality_id(tail), weight, *(rest or ["connective"]))
        for head, type, tail, weight, *rest in edges
    ]
    import_graph(database, f"/{compute_eventuality_id(repr((nodes, edges)))}", node_rows, edge_rows)


def profile_reads(graph, monkeypatch):
    """Return a list to which each later `graph.read` appends the operators of its profiled plan."""
    plans = []

    def flatten_plan(plan):
        return [plan, *(operator for child in plan.get("children", []) for operator in flatten_plan(child))]

    def read_with_profile(text, **parameters):
        result = graph.connect().execute_query(f"CYPHER 5 PROFILE {text}", parameters)
        plans.append(flatten_plan(result.summary.profile))
        return result.records

    monkeypatch.setattr(graph, "read", read_with_profile)
    return plans
