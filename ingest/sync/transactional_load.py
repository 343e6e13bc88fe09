"""Loads a running Neo4j in transactions, from a plan that is saved to disk so that a later command can resume it."""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from tqdm import tqdm

from ...cypher import writer
from ...cypher.checkpoint import PROGRESS_SEPARATOR, SyncCheckpoint
from ...cypher.database import Neo4jDatabase
from ...cypher.writer import WriteBatch
from .plan import ATTACHMENT_LABELS, LoadPlanner
from .state import SyncState

MAX_TRANSACTION_ROWS = 5_000

# Transactions commit in order, but one may run its queries while the previous one commits and updates the indexes.
# Both must consist of these actions, whose rows lock only their own node and depend on no other such row.
MAX_OPEN_TRANSACTIONS = 2
CONCURRENT_ACTIONS = ("create_attachments", "create_nodes", "update_nodes")

# The steps of a plan, in order, with the writer's action for each. Step names are directories of a saved plan.
# Edges shrink before their nodes' sums and grow after them, so a query during a load sees no probability above 1.
STEP_ACTIONS = {
    "add_attachments": "create_attachments",
    "merge_attachments": "merge_attachments",
    "delete_edges": "delete_edges",
    "shrink_edges": "update_edges",
    "create_nodes": "create_nodes",
    "revive_nodes": "revive_nodes",
    "update_nodes": "update_nodes",
    "grow_edges": "update_edges",
    "create_edges": "create_edges",
    "delete_nodes": "delete_nodes",
}


def write_plan(planner: LoadPlanner, stages: Iterable[tuple[str, int]], directory: Path) -> None:
    """Create `directory` and write under it the rows of each step of `stages`, which `planner` yields."""
    directory.mkdir()
    for stage, range_index in stages:
        variables = {"directory": directory, "pattern": f"{range_index:06}_{{i}}"}
        if stage == "attachments":
            for name, label in ATTACHMENT_LABELS.items():
                planner.run_script("write_attachments_steps", view=f"planned_{name}", label=label, **variables)
        else:
            planner.run_script(f"write_{stage}_steps", **variables)


def apply_plan(database: Neo4jDatabase, directory: Path, checkpoint: SyncCheckpoint, target: SyncState) -> None:
    """Apply the rows of the plan in `directory` that follow `checkpoint`, and advance it to `target`.

    A plan of fewer than `MAX_TRANSACTION_ROWS` rows is one transaction.
    """
    plan_id, _, progress = checkpoint.position.partition(PROGRESS_SEPARATOR)
    applied_count = int(progress) if plan_id == target["position"] else 0
    files = [
        (action, path) for step, action in STEP_ACTIONS.items() for path in sorted(directory.glob(f"step={step}/*/*"))
    ]
    total = sum(pq.read_metadata(path).num_rows for _, path in files)
    in_flight: deque[Future[None]] = deque()
    was_concurrent = False
    with (
        tqdm(
            desc="Loading", total=total, initial=applied_count, unit=" rows", delay=2, leave=False, disable=None
        ) as bar,
        ThreadPoolExecutor(MAX_OPEN_TRANSACTIONS) as executor,
    ):
        for batches, is_last in _group_batches(read_batches(files, skip_count=applied_count)):
            is_concurrent = all(batch.action in CONCURRENT_ACTIONS for batch in batches)
            while len(in_flight) >= (MAX_OPEN_TRANSACTIONS if is_concurrent and was_concurrent else 1):
                in_flight.popleft().result()
            bar.update(applied_count - bar.n)
            applied_count += sum(len(batch.rows) for batch in batches)
            position = target["position"] + ("" if is_last else f"{PROGRESS_SEPARATOR}{applied_count}")
            stats = json.dumps(target["stats"]) if is_last else None
            arguments = (database, checkpoint, position, batches, stats, in_flight[-1].result if in_flight else None)
            in_flight.append(executor.submit(writer.commit_batches, *arguments))
            checkpoint, was_concurrent = checkpoint._replace(position=position), is_concurrent
        for transaction in in_flight:
            transaction.result()


def _group_batches(batches: Iterable[WriteBatch]) -> Iterator[tuple[list[WriteBatch], bool]]:
    """Yield the batches of each transaction, and whether it is the last. The last one may have none."""
    group: list[WriteBatch] = []
    for batch in batches:
        group.append(batch)
        if sum(len(member.rows) for member in group) >= MAX_TRANSACTION_ROWS:
            yield group, False
            group = []
    yield group, True


def read_batches(files: list[tuple[str, Path]], skip_count: int = 0) -> Iterator[WriteBatch]:
    """Yield the rows of `files`, pairs of an action and a file of a plan, after the first `skip_count`."""
    for action, path in files:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(MAX_TRANSACTION_ROWS):
                if skip_count < len(batch):
                    remaining = batch.slice(skip_count)
                    remaining = _drop_null_properties(remaining) if action.startswith("create_") else remaining
                    rows = remaining.to_pylist(maps_as_pydicts="strict")
                    yield WriteBatch(action, path.parent.name.removeprefix("type="), rows)
                skip_count = max(0, skip_count - len(batch))


def _drop_null_properties(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Return `batch` without the properties that no row has. Most of a new edge's are null, and Neo4j tries each."""
    properties = pa.RecordBatch.from_struct_array(batch["properties"])
    names = [name for name in properties.schema.names if properties[name].null_count < len(batch)]
    index = batch.schema.get_field_index("properties")
    return batch.set_column(index, "properties", properties.select(names).to_struct_array())
