"""Reads the edges that a generalized request counts: those of its origins and, with `where`, of its documents."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from ...core.document_filter import DocumentFilter
from ...core.relation import RelationType
from ...cypher import filtered_graph, generalization
from ...cypher.database import Neo4jDatabase
from ...cypher.filtered_graph import FilteredEdge
from ...cypher.generalization import ParsedNode, TraversedEdge
from ...cypher.retrieval import PathOptions


@dataclass(frozen=True)
class EdgeReader:
    """The edges of `database` under `options` and `document_filter`."""

    database: Neo4jDatabase
    options: PathOptions
    document_filter: DocumentFilter

    def read_edges(
        self,
        start_ids: Collection[str],
        types: Sequence[RelationType],
        limit: int,
        end_ids: Collection[str] | None = None,
    ) -> list[TraversedEdge]:
        """Return the edges of `types` from `start_ids` to `end_ids`, if given. Without a filter, `limit` per start.

        Raise `InputError` if a filter meets an edge that does not list all of its citations.
        """
        if not self.document_filter:
            return generalization.read_edges(self.database, start_ids, types, self.options, limit, end_ids)
        origins = self.options.counted_origins
        no_shares: list[float | None] = [None for _ in range(2 * len(origins))]
        shares = defaultdict[tuple[str, RelationType, bool, str], list[float | None]](no_shares.copy)
        for is_reversed, edge in self._read_filtered_edges(start_ids, types):
            start_id, end_id = (edge.tail, edge.head) if is_reversed else (edge.head, edge.tail)
            if edge.origin in origins and (end_ids is None or end_id in end_ids):
                columns = slice(origins.index(edge.origin), None, len(origins))
                shares[start_id, edge.type, is_reversed, end_id][columns] = edge.weight, edge.hedged_weight
        ends = {node.id: node for node in generalization.read_nodes(self.database, {key[-1] for key in shares})}
        return [
            TraversedEdge(start_id, type, is_reversed, sum(filter(None, values[: len(origins)])), values, ends[end_id])
            for (start_id, type, is_reversed, end_id), values in shares.items()
            if end_id in ends
        ]

    def sum_weights(self, nodes: Iterable[ParsedNode], edges: Iterable[TraversedEdge]) -> dict[str, float]:
        """Return the total weight of each of `nodes`, which were read with the sum keys of all their `edges`."""
        if not self.document_filter:
            return {node.id: node.total_weight for node in nodes}
        totals = dict.fromkeys((node.id for node in nodes), 0.0)
        for edge in edges:
            totals[edge.start_id] += edge.weight
        return totals

    def include_inverses(self) -> EdgeReader:
        """Return a reader that also traverses each inverse type backwards."""
        return replace(self, options=replace(self.options, inverse=True))

    def _read_filtered_edges(
        self, start_ids: Collection[str], types: Sequence[RelationType]
    ) -> list[tuple[bool, FilteredEdge]]:
        database, document_filter = self.database, self.document_filter
        outgoing = filtered_graph.read_filtered_edges(database, start_ids, types, "out", document_filter)
        edges = [(False, edge) for edge in outgoing]
        if inverse_types := generalization.get_inverse_types(types, self.options):
            incoming = filtered_graph.read_filtered_edges(database, start_ids, inverse_types, "in", document_filter)
            edges += [(True, edge) for edge in incoming if edge.head != edge.tail or edge not in outgoing]
        return edges
