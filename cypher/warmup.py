"""Warms up a new Neo4j process: fills its query plan cache, and triggers JIT compilation of the common queries."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import cycle, islice
from time import monotonic
from typing import get_args

from ..core.errors import AsergraphError
from ..core.eventuality import compute_eventuality_id
from ..core.relation import INVERSE_TYPES, RelationType
from . import lookup, provenance, retrieval
from .database import Neo4jDatabase
from .retrieval import ALL_TYPES

UNUSED_ID = compute_eventuality_id("")
INVERSE_OPTIONS = retrieval.PathOptions(inverse=True)
MIN_EDGES_FOR_FULL_WARMUP = 500_000
MAX_HEADS = 200
MAX_ONE_HOP_QUERIES = 3000
MAX_PHASE_SECONDS = 10  # for the one-hop queries, and again for the two-hop queries

type QueryCall = Callable[[], object]


@contextmanager
def warm_up_in_background(database: Neo4jDatabase, is_idle: Callable[[], bool]) -> Iterator[None]:
    """Run the calls of `generate_warmup_calls(database, is_idle)` in a thread, until an error or the block's end."""
    stop_requested = threading.Event()

    def run_calls() -> None:
        with suppress(AsergraphError):
            for call in generate_warmup_calls(database, is_idle):
                if stop_requested.is_set():
                    return
                call()

    threading.Thread(target=run_calls, name="warmup", daemon=True).start()
    try:
        yield
    finally:
        stop_requested.set()


def generate_warmup_calls(
    database: Neo4jDatabase, is_idle: Callable[[], bool], types: Sequence[RelationType] = ALL_TYPES
) -> Iterator[QueryCall]:
    """Yield calls that plan the one-hop queries of `types`, and if `database` is large, plan and run all common ones.

    Planning costs far more than execution, and a request would wait for it. Queries are run only while `is_idle()`,
    since requests compete with them and warm up the same code.
    """
    yield from _generate_one_hop_planning_calls(database, types)
    if provenance.read_stats(database)["edges"] < MIN_EDGES_FOR_FULL_WARMUP:
        return
    yield from _generate_other_planning_calls(database, types)
    head_ids = [node.id for node in lookup.list_frequent_nodes(database, MAX_HEADS, 0)]
    for calls in (
        _generate_one_hop_calls(database, types, head_ids),
        _generate_two_hop_calls(database, types, head_ids),
    ):
        deadline = monotonic() + MAX_PHASE_SECONDS
        for call in calls:
            if monotonic() > deadline or not is_idle():
                break
            yield call


def _generate_one_hop_planning_calls(database: Neo4jDatabase, types: Sequence[RelationType]) -> Iterator[QueryCall]:
    for relation_type in types:
        yield partial(retrieval.retrieve_eventualities, database, UNUSED_ID, [relation_type])
    yield partial(retrieval.retrieve_relations, database, UNUSED_ID, UNUSED_ID)
    yield partial(lookup.read_node_detail, database, UNUSED_ID)


def _generate_other_planning_calls(database: Neo4jDatabase, types: Sequence[RelationType]) -> Iterator[QueryCall]:
    for relation_type in types:
        yield partial(retrieval.retrieve_eventualities, database, UNUSED_ID, [RelationType.RESULT, relation_type])
    for relation_type in types:
        yield partial(retrieval.read_heaviest_edges, database, UNUSED_ID, relation_type, "in", 1, 0)
    for relation_type in INVERSE_TYPES.keys() & types:
        yield partial(retrieval.retrieve_eventualities, database, UNUSED_ID, [relation_type], INVERSE_OPTIONS)
    retrieve_paths = partial(retrieval.retrieve_relations_with_endpoints, database, UNUSED_ID, UNUSED_ID)
    for strategy in get_args(retrieval.JoinStrategy):
        yield partial(retrieve_paths, 2, retrieval.DEFAULT_PATH_OPTIONS, 1, 0, strategy)
    yield partial(lookup.find_node, database, UNUSED_ID)
    yield partial(provenance.resolve_alias, database, "alias", UNUSED_ID)


def _generate_two_hop_calls(
    database: Neo4jDatabase, types: Sequence[RelationType], head_ids: list[str]
) -> Iterator[QueryCall]:
    """These also load the hubs' edges, which most two-hop queries read, into the page cache."""
    for relation_type, head_id in zip(types, cycle(head_ids)):
        yield partial(retrieval.retrieve_eventualities, database, head_ids[0], [relation_type, relation_type])
        yield partial(retrieval.retrieve_relations, database, head_id, head_ids[0], 2)


def _generate_one_hop_calls(
    database: Neo4jDatabase, types: Sequence[RelationType], head_ids: list[str]
) -> Iterator[QueryCall]:
    for head_id, relation_type in islice(zip(cycle(head_ids), cycle(types)), MAX_ONE_HOP_QUERIES):
        yield partial(retrieval.retrieve_eventualities, database, head_id, [relation_type])
        if relation_type is RelationType.RESULT:
            yield partial(retrieval.retrieve_eventualities, database, head_id, [relation_type], INVERSE_OPTIONS)
            yield partial(lookup.read_node_detail, database, head_id)
            yield partial(retrieval.retrieve_relations, database, head_id, head_ids[0])
