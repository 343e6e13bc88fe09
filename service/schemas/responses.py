"""The base classes of responses, and the responses of retrieval and lookup."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self, override

from pydantic import Field

from ...core.relation import RelationType
from ...core.results import (
    Direction,
    Eventuality,
    Group,
    Linked,
    Match,
    MatchKind,
    Neighbour,
    Passage,
    Reached,
    ResultModel,
    ScoredResult,
    Total,
    define_flag_field,
    define_optional_field,
)
from .rendering import TableRow, TabularResult

if TYPE_CHECKING:
    import networkx

STALE_SUFFIX = " (the index is stale: run `asergraph index`)"
LOADING_WARNING = "A load is running or was interrupted, so the graph may be incomplete."


class GraphResponse(TabularResult, ResultModel):
    """A response that was read from Neo4j. `KnowledgeGraph.execute_request` sets `loading`."""

    loading: bool = define_flag_field(f"Present only if true. {LOADING_WARNING}")

    @override
    def list_warnings(self) -> list[str]:
        return [LOADING_WARNING] if self.loading else []

    def redact_private_fields(self) -> Self:
        """Return the response as a caller may see it who has no access to sentences and paths."""
        return self


class WithHead(ResultModel):
    """Adds the node that the request's `head` resolved to."""

    head: Eventuality


class WithHeadAndTail(WithHead):
    """Adds the nodes that the request's `head` and `tail` resolved to."""

    tail: Eventuality


class PagedResponse[Item](GraphResponse):
    """A page of results, which is also a sequence of them."""

    results: list[Item]
    next_offset: int | None = Field(description="The `offset` of the next page, if there is one.", examples=[10])

    def __iter__(self) -> Iterator[Item]:  # pyright: ignore[reportIncompatibleMethodOverride]
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> Item:
        return self.results[index]


class Matched(ResultModel):
    """An eventuality whose edges were pooled."""

    eventuality: Eventuality
    how: MatchKind
    via: str | None = Field(description="The shared concept, or the rule's predicate.", examples=["PersonX be hungry"])
    closeness: float = Field(description="The factor applied to its weights.", examples=[0.7])


class WithMatches(ResultModel):
    """Adds the fields of a generalized retrieval."""

    matches: list[Matched] | None = define_optional_field("With `generalize`: the head's matches, closest first.")
    stale: bool | None = define_optional_field(
        "With `generalize`: the graph has changed since `asergraph index` last finished."
    )
    calibrated: bool | None = define_optional_field(
        "With `generalize`: `confidence` was calibrated on held-out edges. Otherwise it only counts close statements."
    )
    omitted: int | None = define_optional_field("With `generalize`: the number of results below `min_confidence`.")


class AvailableRelation(ResultModel):
    """A type and direction in which a node has edges."""

    relation: RelationType
    direction: Direction = Field(description="`out` for edges that start at the node.")
    edges: int


class RetrievalResponse[Item](WithMatches, PagedResponse[Item], WithHead):
    """A page of either retrieval."""

    available_relations: list[AvailableRelation] | None = define_optional_field(
        "If an exact retrieval has no result: the edges that `head` does have, of any origin."
    )

    @override
    def list_warnings(self) -> list[str]:
        if self.omitted and not self.results:
            hint = f"Results of low confidence, omitted: {self.omitted:,}. To list them, lower the minimum confidence."
            return [hint, *super().list_warnings()]
        if self.available_relations is None:
            return super().list_warnings()
        counts = [f"{group.relation} ({group.edges:,} {group.direction})" for group in self.available_relations]
        return [f"The head's edges: {', '.join(counts) or 'none'}.", *super().list_warnings()]


class Eventualities(RetrievalResponse[Reached]):
    """The eventualities reached from `head` along `relations`."""

    relations: list[RelationType] = Field(examples=[["Result"]])

    @override
    def title(self) -> str:
        arrows = " ".join(f"-{relation}->" for relation in self.relations)
        return f"{self.head} {arrows} ?{STALE_SUFFIX if self.stale else ''}"

    @override
    def rows(self) -> list[TableRow]:
        return [self._build_row(result) for result in self.results]

    def _build_row(self, result: Reached) -> TableRow:
        row = _build_score_columns(result) | ({"weight": result.weight} if len(self.relations) == 1 else {})
        if result.support:
            return row | {"eventuality": result.answer or result.eventuality.name} | _build_support_columns(result)
        return row | _build_node_columns(result.eventuality)


class Relations(RetrievalResponse[Linked], WithHeadAndTail):
    """The relations that lead from `head` to `tail`."""

    tail_matches: list[Matched] | None = define_optional_field("With `generalize`: the tail's matches.")

    @override
    def title(self) -> str:
        return f"{self.head} -?-> {self.tail}{STALE_SUFFIX if self.stale else ''}"

    @override
    def rows(self) -> list[TableRow]:
        return [
            _build_score_columns(result)
            | ({"normalized": result.normalized} if result.weight is None else {"weight": result.weight})
            | {"relations": ", ".join(result.relations)}
            | _build_support_columns(result)
            for result in self.results
        ]


class SearchHit(Match):
    """A node that was found."""

    passage: Passage | None = define_optional_field(
        "In `/search`: a sentence that has the node. Omitted if it was only imported, or `/evidence` is not permitted."
    )


class Matches(PagedResponse[SearchHit]):
    """A page of nodes."""

    @override
    def redact_private_fields(self) -> Self:
        return self.model_copy(update={"results": [SearchHit(eventuality=hit.eventuality) for hit in self.results]})

    @override
    def title(self) -> str:
        return "Eventualities found"

    @override
    def rows(self) -> list[TableRow]:
        has_passages = any(hit.passage for hit in self.results)
        return [
            {"frequency": hit.eventuality.frequency}
            | _build_node_columns(hit.eventuality)
            | (_build_passage_columns(hit.passage) if has_passages else {})
            for hit in self.results
        ]


class Word(ResultModel):
    """A word of an eventuality."""

    lemma: str = Field(examples=["hungry"])
    upos: str = Field(examples=["ADJ"])


class Dependency(ResultModel):
    """A dependency arc between two words of an eventuality."""

    head: int = Field(description="An index into `words`.", examples=[2])
    label: str = Field(examples=["nsubj"])
    dependent: int = Field(examples=[0])


class Detail(GraphResponse, Eventuality):
    """A node with its parse and its edge totals."""

    words: list[Word] = Field(description="Empty where an import gave no parse.")
    dependencies: list[Dependency]
    roles: dict[str, list[str]] = Field(examples=[{"subject": ["i"], "predicate": ["hungry"]}])
    outgoing: dict[RelationType, Total] = Field(examples=[{"Result": {"edges": 6, "weight": 15}}])
    incoming: dict[RelationType, Total] = Field(examples=[{"Reason": {"edges": 3, "weight": 3}}])

    @override
    def title(self) -> str:
        return f"{self.name} ({self.text}; {self.pattern}; frequency {self.frequency:g})"

    @override
    def rows(self) -> list[TableRow]:
        return [
            {"direction": direction, "relation": relation.value, "edges": total.edges, "weight": total.weight}
            for direction, totals in (("out", self.outgoing), ("in", self.incoming))
            for relation, total in totals.items()
        ]


class Neighbourhood(GraphResponse, WithHead):
    """The edges of `head`, grouped by relation type and direction."""

    groups: list[Group] = Field(description="In descending order of weight, but Co_Occurrence last.")

    def edges(self) -> Iterator[tuple[Eventuality, RelationType, Eventuality, Neighbour]]:
        """Yield each edge's head, type and tail, and the `Neighbour` that has its weights."""
        for group in self.groups:
            for neighbor in group.neighbours:
                nodes = (self.head, neighbor.eventuality)
                head, tail = nodes if group.direction == "out" else nodes[::-1]
                yield head, group.relation, tail, neighbor

    @override
    def title(self) -> str:
        return f"Around: {self.head}"

    @override
    def rows(self) -> list[TableRow]:
        return [
            {"head": head.name, "relation": relation.value, "tail": tail.name}
            | {"probability": neighbor.probability, "weight": neighbor.weight}
            for head, relation, tail, neighbor in self.edges()
        ]

    def to_networkx(self) -> networkx.MultiDiGraph:
        """Return a graph whose nodes are ids, with an eventuality's fields, and whose edge keys are relation types."""
        import networkx

        graph = networkx.MultiDiGraph()
        graph.add_node(self.head.id, **self.head.model_dump(exclude={"id"}))
        for head, relation, tail, neighbor in self.edges():
            graph.add_node(neighbor.eventuality.id, **neighbor.eventuality.model_dump(exclude={"id"}))
            graph.add_edge(head.id, tail.id, relation.value, relation=relation.value, weight=neighbor.weight)
        return graph


def _build_score_columns(result: ScoredResult) -> TableRow:
    score = {"probability": result.probability} if result.confidence is None else {"confidence": result.confidence}
    return score | ({"lift": result.lift} if result.lift else {})


def _build_support_columns(result: ScoredResult) -> TableRow:
    return {"matched": result.support[0].how, "from": str(result.support[0])} if result.support else {}


def _build_node_columns(node: Eventuality) -> TableRow:
    return {"eventuality": node.name, "id": node.id}


def _build_passage_columns(passage: Passage | None) -> TableRow:
    values = (passage.text, passage.source, passage.document or "") if passage else ("", "", "")
    return dict(zip(("passage", "source", "document"), values, strict=True))
