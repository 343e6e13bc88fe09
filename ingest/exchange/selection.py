"""Selects the part of the ledger's graph that an export writes."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from ...core.document_filter import NO_FILTER, DocumentFilter
from ...core.relation import Origin, RelationType
from ..ledger import Ledger, aggregation

_EDGE_KEY = ("head", "type", "tail")


@dataclass(frozen=True)
class GraphSelection:
    """Conditions on edges. An empty one selects everything.

    `min_weight` applies to an edge's total from `origins` and `document_filter`. If `node_ids` is given, both ends must
    be among them.
    """

    relations: frozenset[RelationType] = frozenset()
    origins: frozenset[Origin] = frozenset()
    min_weight: float = 0
    document_filter: DocumentFilter = NO_FILTER
    node_ids: frozenset[str] = frozenset()


WHOLE_GRAPH = GraphSelection()


@dataclass(frozen=True)
class SelectedGraph:
    """The nodes, edges and aliases of `ledger` within `selection`, in the schemas and the order of `aggregation`."""

    ledger: Ledger
    selection: GraphSelection

    def stream_edges(self) -> Iterator[pa.RecordBatch]:
        """Yield one row for each origin of each selected edge."""
        selection = self.selection
        batches = aggregation.stream_edges(self.ledger, selection.document_filter)
        conditions = {"type": selection.relations, "origin": selection.origins}
        for column, values in (conditions | dict.fromkeys(("head", "tail"), selection.node_ids)).items():
            if values:
                batches = _filter_by_value(batches, column, values)
        return _filter_by_weight(batches, selection.min_weight) if selection.min_weight else batches

    def stream_nodes(self) -> Iterator[pa.RecordBatch]:
        """Yield the nodes. A condition on edges leaves out those that have no selected edge."""
        return self._filter_by_node(aggregation.stream_eventualities(self.ledger, self.selection.document_filter))

    def stream_aliases(self) -> Iterator[pa.RecordBatch]:
        """Yield the aliases of the selected nodes. A document filter excludes imports, and so all aliases."""
        return self._filter_by_node(
            iter(()) if self.selection.document_filter else aggregation.stream_aliases(self.ledger)
        )

    def _filter_by_node(self, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return batches if self._node_ids is None else _filter_by_value(batches, "id", self._node_ids)

    @cached_property
    def _node_ids(self) -> Collection[str] | None:
        selection = self.selection
        if selection.node_ids:
            return selection.node_ids
        if not (selection.relations or selection.origins or selection.min_weight):
            return None
        return {id for batch in self.stream_edges() for column in ("head", "tail") for id in batch[column].to_pylist()}


def _filter_by_value(
    batches: Iterable[pa.RecordBatch], column: str, values: Collection[str]
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        yield batch.filter(pa.array([value in values for value in batch[column].to_pylist()], pa.bool_()))


def _filter_by_weight(batches: Iterable[pa.RecordBatch], min_weight: float) -> Iterator[pa.RecordBatch]:
    """Keep the edges of `batches` whose rows, which are adjacent but may span two batches, sum to `min_weight`."""
    pending: list[pa.RecordBatch] = []  # the rows of the last edge so far
    for next_batch in filter(len, batches):
        batch = pa.concat_batches([*pending, next_batch])
        keys = [batch[column].to_numpy(zero_copy_only=False) for column in _EDGE_KEY]
        edge_indexes = np.cumsum([False, *np.any([key[1:] != key[:-1] for key in keys], axis=0)])
        is_last = edge_indexes == edge_indexes[-1]
        is_selected = np.bincount(edge_indexes, batch["weight"].to_numpy())[edge_indexes] >= min_weight
        yield batch.filter(is_selected & ~is_last)
        pending = [batch.filter(is_last)]
    yield from (batch for batch in pending if batch["weight"].to_numpy().sum() >= min_weight)
