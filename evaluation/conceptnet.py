"""ConceptNet coverage (the ASER paper's section 5.3, Table 7 and Figure 7)."""

from array import array
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ..core.arrow_rows import iterate_rows
from ..core.relation import INVERSE_TYPES, RelationType
from ..ingest.ledger import Ledger, aggregation
from ..model.generalization.concepts import AnalyzedEventuality
from ..model.generalization.taxonomy import Taxonomy
from ..service.handlers.context import HandlerContext
from .datasets import ConceptNetTuple
from .metrics import Scores, compute_proportion
from .phrase_matching import PhraseMatcher

# A phrase takes matches until they have this factor times √(edge count) edges, which keeps chance coverage near 10%
# in a graph of any size.
EDGE_BUDGET_FACTOR = 0.44

EdgeCounts = dict[RelationType, np.ndarray]  # indexed by pair


def evaluate_conceptnet(context: HandlerContext, tuples: Sequence[ConceptNetTuple]) -> Scores:
    """Return the exact and generalized coverage of `tuples` by the edges in the ledger of `context`."""
    phrase_indexes: dict[str, int] = {}
    heads, tails = (
        np.array([phrase_indexes.setdefault(pair[end], len(phrase_indexes)) for pair in tuples]) for end in (1, 2)
    )
    matcher = PhraseMatcher(list(phrase_indexes))
    index = context.index_cache.read_view(context.database)
    edges = _read_graph(context, index.taxonomy, matcher)
    relations = np.array([pair.relation for pair in tuples])
    shuffled = tails[_shuffle_within_relations(relations)]

    def score_matches(matches: csr_array, is_undirected: bool) -> Scores:
        counts, covered_by_chance = (
            {relation_type: np.zeros(len(tuples)) for relation_type in RelationType},
            np.zeros(len(tuples), bool),
        )
        covered, head_matches, tail_matches = np.zeros(len(tuples), bool), matches[heads], matches[tails]
        for relation_type, adjacency in edges.items():
            for counted_type, matrix in [(relation_type, adjacency), (INVERSE_TYPES.get(relation_type), adjacency.T)][
                : 1 + is_undirected
            ]:
                reached = head_matches @ matrix
                joined = (reached * tail_matches).sum(1) > 0
                covered |= joined
                covered_by_chance |= (reached * matches[shuffled]).sum(1) > 0
                if counted_type:
                    counts[counted_type] += joined
        return _score_coverage(covered) | {
            "shuffled": _score_coverage(covered_by_chance),
            "by_relation": {
                str(name): _score_coverage(covered[relations == name]) for name in dict.fromkeys(relations)
            },
            "heat_map": {
                str(name): _compute_type_distribution(counts, relations == name) for name in dict.fromkeys(relations)
            },
        }

    neighbors = csr_array(sum(adjacency + adjacency.T for adjacency in edges.values()))
    word_index = index.reader.build_word_index(list(matcher.vocabulary))
    nearest = matcher.match_nearest(
        word_index, np.diff(neighbors.indptr), EDGE_BUDGET_FACTOR * (neighbors.nnz / 2) ** 0.5
    )
    exact = matcher.match_exactly()
    return score_matches(csr_array(exact + nearest), is_undirected=True) | {
        "exact": score_matches(exact, is_undirected=False)
    }


def _read_graph(context: HandlerContext, taxonomy: Taxonomy, matcher: PhraseMatcher) -> dict[RelationType, csr_array]:
    """Add the nodes with edges to `matcher`, and return each type's adjacency matrix in its indexes."""
    node_indexes: dict[str, int] = defaultdict(lambda: len(node_indexes))
    cells = {relation_type: (array("i"), array("i")) for relation_type in RelationType}
    with Ledger.open(context.settings.data) as ledger:
        for batch in aggregation.stream_edges(ledger):
            for head, relation_type, tail in iterate_rows(batch.select(["head", "type", "tail"])):
                if head != tail:
                    cells[relation_type][0].append(node_indexes[head])
                    cells[relation_type][1].append(node_indexes[tail])
        order = array("i")
        for batch in aggregation.stream_eventualities(ledger):
            for id, text, structure in iterate_rows(batch.select(["id", "text", "structure"])):
                if id in node_indexes:
                    order.append(node_indexes[id])
                    matcher.add_eventuality(AnalyzedEventuality(text, structure, taxonomy))
    matcher_indexes = np.argsort(order)
    return {
        relation_type: csr_array(
            (np.ones(len(heads), np.float32), (matcher_indexes[heads], matcher_indexes[tails])),
            shape=(len(node_indexes), len(node_indexes)),
        )
        for relation_type, (heads, tails) in cells.items()
    }


def _shuffle_within_relations(relations: np.ndarray) -> np.ndarray:
    """Return a permutation that maps each pair to another pair of the same relation."""
    rng, permutation = np.random.default_rng(0), np.arange(len(relations))
    for name in np.unique(relations):
        ring = rng.permutation(np.flatnonzero(relations == name))
        permutation[ring] = np.roll(ring, 1)
    return permutation


def _score_coverage(covered: np.ndarray) -> Scores:
    return {"covered": int(covered.sum()), "total": len(covered)} | compute_proportion(
        "coverage", int(covered.sum()), len(covered)
    )


def _compute_type_distribution(counts: EdgeCounts, mask: np.ndarray) -> dict[str, float]:
    """Return the shares of the discourse types among the pairs in `mask`. Co_Occurrence would dominate them."""
    sums = {
        str(relation_type): float(type_counts[mask].sum())
        for relation_type, type_counts in counts.items()
        if relation_type != "Co_Occurrence"
    }
    return {relation_type: count / (sum(sums.values()) or 1) for relation_type, count in sums.items()}
