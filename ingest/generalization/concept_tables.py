"""Computes the concepts and their edges. Python analyzes only new eventualities, and DuckDB aggregates."""

from collections.abc import Callable
from contextlib import closing
from functools import lru_cache, partial
from math import ceil
from typing import Any

import pyarrow as pa
from tqdm import tqdm

from ...core.arrow_rows import iterate_rows
from ...core.atomic_files import rename_atomically
from ...core.settings import Settings
from ...model.coreference.features import extract_participants
from ...model.generalization.concepts import AnalyzedEventuality, compute_concept_id
from ...model.generalization.index_directory import IndexDirectory, IndexRecipe
from ...model.generalization.person_slots import Person, align_people, renumber_slots
from ...model.wordnet import find_wordnet
from ..executors.process_pool import map_in_processes
from ..ledger.duckdb_session import BATCH_ROWS, DuckDBSession, escape_glob_paths
from .graph_snapshot import SQL_DIRECTORY, count_rows, write_temporary_table

_TASK_SIZE = 20_000

# These column names are stored, in the forms file.
_STRING = pa.string()
_CUES = pa.list_(pa.struct({"word": _STRING, "place": pa.int8(), "negated": pa.bool_()}))
_PARTICIPANT = pa.struct({"noun": _STRING, "cues": _CUES})
_FORM_SCHEMA = pa.schema(
    {"id": _STRING, "shape": pa.uint64(), "concept": _STRING, "text": _STRING, "people": _STRING}
    | {"step": pa.int8(), "core": pa.bool_(), "participants": pa.list_(_PARTICIPANT)}
)


def extend_forms(
    session: DuckDBSession, directory: IndexDirectory, recipe: IndexRecipe, settings: Settings, workers: int
) -> int:
    """Store the forms of exactly the session's eventualities, and return how many had to be analyzed."""
    pending_count = _find_pending_nodes(session, directory, recipe)
    tasks = session.stream_batches("FROM pending_nodes", _TASK_SIZE)
    with closing(map_in_processes(partial(_compute_forms, directory, settings), tasks, workers)) as batches:
        total = ceil(pending_count / _TASK_SIZE)
        progress = tqdm(batches, "Concepts", total, leave=False, unit="batch", disable=None, delay=1)
        new_path = write_temporary_table(directory, _FORM_SCHEMA, progress)
    session.run_script("extended_forms", SQL_DIRECTORY, new_form_files=escape_glob_paths([new_path]))
    _store_updated_forms(session, directory, recipe)
    return pending_count


def filter_forms(session: DuckDBSession, directory: IndexDirectory, recipe: IndexRecipe) -> int:
    """Delete the stored forms of eventualities that the session lacks. Return how many it has that are not analyzed."""
    pending_count = _find_pending_nodes(session, directory, recipe)
    session.run_script("remaining_forms", SQL_DIRECTORY)
    _store_updated_forms(session, directory, recipe)
    return pending_count


def aggregate_concepts(session: DuckDBSession, directory: IndexDirectory, recipe: IndexRecipe) -> None:
    """Create the tables `forms`, `concepts`, `instances`, `variants` and `concept_edges` from the stored forms."""
    session.run_script(
        "concepts",
        SQL_DIRECTORY,
        form_files=escape_glob_paths([directory.get_forms_path(recipe)]),
        max_unpruned_eventualities=recipe.max_unpruned_eventualities,
    )
    _map_table(session, "people_pairs", "alignments", _align_slots)
    session.run_script("concept_edges", SQL_DIRECTORY)
    _map_table(session, "renumbered_tails", "variants", _build_variant)


def _find_pending_nodes(session: DuckDBSession, directory: IndexDirectory, recipe: IndexRecipe) -> int:
    path = directory.get_forms_path(recipe)
    stored_path = path if path.exists() else write_temporary_table(directory, _FORM_SCHEMA, [])
    session.run_script("pending_nodes", SQL_DIRECTORY, stored_form_files=escape_glob_paths([stored_path]))
    return count_rows(session, "pending_nodes")


def _store_updated_forms(session: DuckDBSession, directory: IndexDirectory, recipe: IndexRecipe) -> None:
    temporary_path = directory.get_temporary_path()
    session.connection.sql("FROM updated_forms").write_parquet(str(temporary_path), compression="zstd")
    rename_atomically(temporary_path, directory.get_forms_path(recipe))


def _compute_forms(directory: IndexDirectory, settings: Settings, nodes: pa.RecordBatch) -> pa.RecordBatch:
    taxonomy, rows = directory.load_taxonomy(find_wordnet(settings)), []
    for id, shape, text, structure in iterate_rows(nodes):
        eventuality = AnalyzedEventuality(text, structure or "", taxonomy)
        core_form = eventuality.core_form
        for form in eventuality.forms:
            concept_id, people = compute_concept_id(form.text), " ".join(map("/".join, form.people))
            participants = extract_participants(eventuality) if form is eventuality.slotted_form else None
            rows.append((id, shape, concept_id, form.text, people, form.level, form is core_form, participants))
    return pa.record_batch(list(zip(*rows, strict=True)), schema=_FORM_SCHEMA)


@lru_cache(100_000)
def _parse_people(people: str) -> tuple[Person, ...]:
    return tuple(Person(*person.split("/", 2)) for person in people.split(" ") if person)


def _align_slots(head_people: str, tail_people: str, tail_may_lead: bool) -> tuple[list[int]]:
    slots = list(align_people(_parse_people(head_people), _parse_people(tail_people), tail_may_lead))
    return ([] if slots == list(range(len(slots))) else slots,)


def _build_variant(_key: int, slots: list[int], text: str) -> tuple[str, str]:
    variant_text = renumber_slots(text, slots)
    return compute_concept_id(variant_text), variant_text


def _map_table(session: DuckDBSession, source: str, target: str, function: Callable[..., tuple[Any, ...]]) -> None:
    """Insert each row of the table `source` into `target`, followed by the columns that `function(*row)` returns."""
    for batch in session.stream_batches(f"FROM {source}", BATCH_ROWS):
        added_columns = zip(*(function(*row) for row in iterate_rows(batch)), strict=True)
        columns = [*batch.columns, *map(pa.array, added_columns)]
        session.insert_rows(target, pa.table(columns, names=[f"column{index}" for index in range(len(columns))]))
