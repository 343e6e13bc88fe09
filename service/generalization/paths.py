"""The paths from matched nodes that support a generalized result."""

import heapq
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.results import Eventuality, MatchKind, Support
from ...cypher.generalization import ParsedNode, TraversedEdge
from ...model.generalization.concepts import SUBORDINATE_TAIL_TYPES, AnalyzedEventuality, ConceptForm
from ...model.generalization.person_slots import align_people, renumber_slots
from ...model.generalization.taxonomy import Taxonomy
from .query import analyze_node

MAX_SUPPORTING_PATHS = 5


class ScoredPath(NamedTuple):
    """A path from the matched node `start`, and the probability that it contributes."""

    probability: float
    how: MatchKind
    start: ParsedNode
    edges: tuple[TraversedEdge, ...]
    closeness: float  # of the matches at its ends
    confidence: float = 0.0

    @property
    def end(self) -> ParsedNode:
        """The node that the path reaches."""
        return self.edges[-1].end


@dataclass
class PathPool:
    """The paths that give one result."""

    paths: list[ScoredPath] = field(default_factory=list)

    @property
    def probability(self) -> float:
        """The sum over the paths."""
        return min(sum(path.probability for path in self.paths), 1.0)

    @property
    def confidence(self) -> float:
        """That of the best path."""
        return round(max(path.confidence for path in self.paths), 3)

    def select_top_paths(self) -> list[ScoredPath]:
        """Return up to MAX_SUPPORTING_PATHS paths: by confidence, then exact ones first, then by probability."""
        return heapq.nlargest(
            MAX_SUPPORTING_PATHS, self.paths, lambda path: (path.confidence, path.how == "exact", path.probability)
        )

    def build_support(self) -> list[Support]:
        """Return the edges of the top paths."""
        return [
            build_edge_support(start, edge, path.how)
            for path in self.select_top_paths()
            for start, edge in zip([path.start, *(edge.end for edge in path.edges[:-1])], path.edges, strict=True)
        ]


def pool_paths[Key: Hashable](keyed_paths: Iterable[tuple[Key, ScoredPath]]) -> dict[Key, PathPool]:
    """Group `keyed_paths` by key, in order of first occurrence."""
    pools: dict[Key, PathPool] = defaultdict(PathPool)
    for key, path in keyed_paths:
        pools[key].paths.append(path)
    return dict(pools)


def build_edge_support(start: ParsedNode, edge: TraversedEdge, how: MatchKind) -> Support:
    """Return `edge`, which was traversed from `start`, in its stored direction, as `/evidence` identifies it."""
    head, tail = map(Eventuality.model_validate, (edge.end, start) if edge.is_reversed else (start, edge.end))
    link = f"/evidence?head={head.id}&relation={edge.type}&tail={tail.id}"
    return Support(head=head, relation=edge.type, tail=tail, weight=edge.weight, how=how, evidence=link)


def may_tail_lead(edge: TraversedEdge) -> bool:
    """Return True if the end of `edge` may come first in the text, and so hold the antecedent of a pronoun."""
    return edge.is_reversed or edge.type in SUBORDINATE_TAIL_TYPES


def align_slots(head: AnalyzedEventuality, tail_form: ConceptForm, edge: TraversedEdge) -> tuple[int, ...]:
    """Return the slot number of each person of `tail_form`, which `edge` reaches, counted on from those of `head`."""
    return align_people(head.slotted_form.people, tail_form.people, may_tail_lead(edge))


def format_tail(path: ScoredPath, taxonomy: Taxonomy, keep_modifiers: bool = False) -> str:
    """Return the concept of the end of the one-hop `path`, with its people lettered from the start."""
    tail = analyze_node(path.end, taxonomy)
    form = tail.slotted_form if keep_modifiers else tail.core_form
    return renumber_slots(form.text, align_slots(analyze_node(path.start, taxonomy), form, path.edges[0]))
