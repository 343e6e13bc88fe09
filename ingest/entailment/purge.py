"""Deletes from a stored entailment run what only removed documents contributed."""

from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from ...core.arrow_rows import iterate_rows
from ...core.eventuality import parse_structure
from ...model.entailment.predicate import Predicate
from ...model.entailment.propositions import extract_propositions
from ..ledger import Ledger, aggregation
from ..ledger.identifiers import ENTAILMENT_SOURCE
from .storage import RunTables, build_supplied_table, index_predicates, read_run_tables, read_scorer_settings

type TupleKey = tuple[str, str, str]  # a canonical phrase and its two arguments


def purge_run(ledger: Ledger) -> None:
    """Replace the run in `ledger` by one without the instances, argument tuples and predicates of removed text.

    A predicate stays, with its rules, if the user supplied it or an eventuality of `ledger` still has it. Removing
    nodes from a transitive graph leaves it transitive, so nothing is solved again.
    """
    tables = read_run_tables(ledger.sources.get_run_directory(ENTAILMENT_SOURCE))
    imported_from = ledger.get_state(f"{ENTAILMENT_SOURCE} imported from")
    predicates = index_predicates(tables)
    if "supplied" in tables:
        supplied_phrases = set(tables["supplied"]["phrase"].to_pylist())
    else:
        supplied_phrases = _infer_supplied_phrases(tables, predicates, is_imported=bool(imported_from))

    ids = pa.chunked_array((batch["id"] for batch in aggregation.stream_eventualities(ledger)), pa.string())
    instances = tables["instances"].filter(pc.field("eventuality").isin(ids))
    phrases = {predicate.phrase for predicate in predicates.values()}
    orphaned_phrases = phrases - supplied_phrases - _collect_phrases(instances, predicates)
    removed_phrases = orphaned_phrases - _scan_phrases(ledger) if orphaned_phrases else set()
    if len(instances) == len(tables["instances"]) and not removed_phrases:
        return

    texts = pa.array([text for text, one in predicates.items() if one.phrase not in removed_phrases], pa.string())
    purged_tables = {
        "predicates": tables["predicates"].filter(pc.field("text").isin(texts)),
        "rules": tables["rules"].filter(pc.field("premise").isin(texts) & pc.field("hypothesis").isin(texts)),
        "instances": instances,
        "supplied": build_supplied_table(supplied_phrases),
    }
    if not read_scorer_settings(tables).get("has_supplied_tuples"):
        removed_keys = _collect_tuple_keys(tables["instances"], predicates) - _collect_tuple_keys(instances, predicates)
        is_kept = [key not in removed_keys for key in _list_stored_tuple_keys(tables)]
        purged_tables["tuples"] = tables["tuples"].filter(pa.array(is_kept, pa.bool_()))
    ledger.sources.replace_run(ENTAILMENT_SOURCE, tables | purged_tables, imported_from)


def _infer_supplied_phrases(tables: RunTables, predicates: Mapping[str, Predicate], is_imported: bool) -> set[str]:
    """Return the phrases of a format 1 run that its instances cannot account for. It did not record the supplied."""
    instance_phrases = set() if is_imported else _collect_phrases(tables["instances"], predicates)
    supplied_keys = set(_list_stored_tuple_keys(tables)) - _collect_tuple_keys(tables["instances"], predicates)
    tuple_phrases = {phrase for phrase, _, _ in supplied_keys}
    return {
        predicate.phrase
        for predicate in predicates.values()
        if predicate.phrase not in instance_phrases or predicate.to_canonical().phrase in tuple_phrases
    }


def _collect_phrases(instances: pa.Table, predicates: Mapping[str, Predicate]) -> set[str]:
    return {predicates[text].phrase for text in instances["predicate"].unique().to_pylist()}


def _scan_phrases(ledger: Ledger) -> set[str]:
    """Return the predicate phrases of all eventualities, including those ingested after the run."""
    return {
        proposition.to_predicate().phrase
        for batch in aggregation.stream_eventualities(ledger)
        for text, structure in iterate_rows(batch.select(["text", "structure"]))
        for proposition in extract_propositions(parse_structure(text, structure))
    }


def _collect_tuple_keys(instances: pa.Table, predicates: Mapping[str, Predicate]) -> set[TupleKey]:
    canonical_predicates = {text: predicate.to_canonical() for text, predicate in predicates.items()}
    return {
        (canonical.phrase, y, x) if canonical.reversed else (canonical.phrase, x, y)
        for text, x, y in iterate_rows(instances.select(["predicate", "x", "y"]))
        for canonical in [canonical_predicates[text]]
    }


def _list_stored_tuple_keys(tables: RunTables) -> list[TupleKey]:
    return list(iterate_rows(tables["tuples"].select(["phrase", "x", "y"])))
