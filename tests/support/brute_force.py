"""Equations 1 to 5 in exact fractions, computed directly from their definitions."""

from collections import Counter
from fractions import Fraction

from asergraph.core.eventuality import compute_eventuality_id
from asergraph.core.relation import INVERSE_TYPES, RelationType


def compute_eventuality_probabilities(edges, head, relations, options):
    """Return the sorted (id, probability) pairs of equations 1 and 2. `edges` are as for `store_graph`."""
    weights, probabilities = _sum_weights(edges, options), {head: Fraction(1)}
    for relation in relations:
        previous, probabilities = probabilities, Counter()
        totals = {node: _sum_matching(weights, node, relation) for node in previous}
        for (edge_head, edge_type, edge_tail), weight in weights.items():
            if edge_head in previous and edge_type == relation:
                probabilities[edge_tail] += previous[edge_head] * weight / totals[edge_head]
    return _sort_by_probability(probabilities)


def compute_relation_probabilities(edges, head, tail, hops, options):
    """Return the sorted (relation path, probability) pairs of equations 3 to 5."""
    weights = {
        key: weight
        for key, weight in _sum_weights(edges, options).items()
        if options.co_occurrence or key[1] != RelationType.CO_OCCURRENCE
    }
    last_hops = [
        (middle, type, weight / _sum_matching(weights, middle, tail=tail))
        for (middle, type, edge_tail), weight in weights.items()
        if edge_tail == tail
    ]
    if hops == 1:
        return _sort_by_probability({(type,): share for middle, type, share in last_hops if middle == head})
    probabilities, head_total = Counter(), _sum_matching(weights, head)
    for middle, second_type, share in last_hops:
        for first_type in RelationType:
            if weight := weights.get((head, first_type, middle)):
                probabilities[first_type, second_type] += weight / head_total * share
    return _sort_by_probability(probabilities)


def _sum_weights(edges, options):
    """Return the paper's f(head, relation, tail), by ids."""
    weights = Counter()
    for head, type, tail, weight, origin in edges:
        if not options.origins or origin in options.origins:
            triples = {(head, type, tail)}
            if options.inverse and type in INVERSE_TYPES:
                triples.add((tail, INVERSE_TYPES[type], head))
            for start, relation, end in triples:
                weights[compute_eventuality_id(start), relation, compute_eventuality_id(end)] += Fraction(str(weight))
    return weights


def _sum_matching(weights, head, relation=None, tail=None):
    return sum(
        weight
        for (edge_head, edge_type, edge_tail), weight in weights.items()
        if edge_head == head and relation in (None, edge_type) and tail in (None, edge_tail)
    )


def _sort_by_probability(probabilities):
    return sorted(probabilities.items(), key=lambda item: (-item[1], item[0]))
