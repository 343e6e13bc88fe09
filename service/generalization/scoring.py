"""Assigns each generalized path its confidence."""

from collections.abc import Sequence

from ...model.generalization.answer_validity import is_self_contained
from ...model.generalization.concepts import AnalyzedEventuality
from ...model.generalization.confidence import estimate_uncalibrated_confidence
from .index_cache import IndexView
from .paths import ScoredPath, format_tail, may_tail_lead, pool_paths
from .query import analyze_node

CONTEXT_PENALTY = 0.5  # the factor on an answer that needs its context; it is then below the default `min_confidence`


def score_first_hops(
    index: IndexView, query: AnalyzedEventuality, paths: Sequence[ScoredPath], is_last_hop: bool
) -> list[ScoredPath]:
    """Return the one-hop `paths` of `query`, which have one relation, with their confidences.

    If `is_last_hop`, their ends are the answers, and should be self-contained.
    """
    taxonomy = index.taxonomy
    if paths and (model := index.reader.load_confidence_model()):
        tails, closeness = [analyze_node(path.end, taxonomy) for path in paths], [path.closeness for path in paths]
        confidences = model.score_answers(query, paths[0].edges[0].relation, tails, closeness).tolist()
        paths = [path._replace(confidence=value) for path, value in zip(paths, confidences, strict=True)]
    else:
        pools = pool_paths((format_tail(path, taxonomy), path) for path in paths).values()
        paths = [path for pool in pools for path in assign_uncalibrated_confidence(pool.paths)]

    def needs_context(path: ScoredPath) -> bool:
        match, tail = analyze_node(path.start, taxonomy), analyze_node(path.end, taxonomy)
        return is_last_hop and not is_self_contained(query, match, tail, may_tail_lead(path.edges[0]))

    return [
        path._replace(confidence=CONTEXT_PENALTY * path.confidence) if needs_context(path) else path for path in paths
    ]


def assign_uncalibrated_confidence(paths: Sequence[ScoredPath]) -> list[ScoredPath]:
    """Return `paths`, which give one result, with a confidence from their closeness and their total weight alone."""
    weight = sum(min(edge.weight for edge in path.edges) for path in paths)
    return [path._replace(confidence=estimate_uncalibrated_confidence(path.closeness, weight)) for path in paths]
