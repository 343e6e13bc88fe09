"""Converts an entailment run to and from the Parquet tables that the ledger stores."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...core.arrow_rows import iterate_rows
from ...core.errors import InputError
from ...core.settings import Settings
from ...model.entailment.classifier import LocalClassifier
from ...model.entailment.features import PairFeaturizer
from ...model.entailment.learning import LearnedGraph
from ...model.entailment.lexical_resources import LexicalResources
from ...model.entailment.predicate import Predicate, canonicalize_pair
from ...model.entailment.predicate_inventory import PredicateInstance
from ...model.entailment.rules import RuleGraph
from ...model.entailment.scoring import LocalScorer
from ...model.wordnet import WORDNET_INSTALL_HINT, find_wordnet

RUN_FORMAT = 2  # format 1 recorded neither the models' revisions nor what the user supplied

type RunTables = dict[str, pa.Table]


def _build_schema(string_columns: str, **other_columns: pa.DataType) -> pa.Schema:
    return pa.schema(dict.fromkeys(string_columns.split(), pa.string()) | other_columns)


_SCHEMAS = {
    "predicates": _build_schema(
        "text core phrase subject_type object_type", reversed=pa.bool_(), frequency=pa.float64()
    ),
    "rules": _build_schema("premise hypothesis", score=pa.float64()),
    "instances": _build_schema("predicate eventuality x y"),
    "supplied": _build_schema("phrase"),  # of the predicates that came from the user's files, not from the corpus
    "tuples": _build_schema("phrase subject_type object_type x y", count=pa.float64()),
    "stronger": _build_schema("stronger weaker"),
    "variants": _build_schema("word cluster"),
    "scorer": _build_schema("json"),
}


def build_graph_tables(
    frequencies: Mapping[Predicate, float],
    rules: Iterable[tuple[Predicate, Predicate, float]],
    instances: Mapping[Predicate, Sequence[PredicateInstance]],
    supplied: Iterable[Predicate],
) -> RunTables:
    """Return the tables of the predicates in `frequencies`, their `rules` and `instances`, and those `supplied`."""
    nodes = (
        (node.text, node.key, node.phrase, *node.types, node.reversed, frequency)
        for predicate, frequency in frequencies.items()
        for node in (predicate, predicate.swap_arguments())
    )
    tables = _build_tables(
        predicates=nodes,
        rules=sorted((premise.text, hypothesis.text, round(score, 3)) for premise, hypothesis, score in rules),
        instances=(
            (text, *instance)
            for predicate in frequencies
            for text in [predicate.text]
            for instance in instances.get(predicate, ())
        ),
    )
    return tables | {"supplied": build_supplied_table({predicate.to_affirmative().phrase for predicate in supplied})}


def build_supplied_table(phrases: Iterable[str]) -> pa.Table:
    """Return the table of the `phrases` that no removal of documents deletes."""
    return pa.table([sorted(phrases)], schema=_SCHEMAS["supplied"])


def build_scorer_tables(learned: LearnedGraph, has_supplied_tuples: bool) -> RunTables:
    """Return the tables from which `load_scorer` restores the scorer of `learned`."""
    featurizer = learned.scorer.featurizer
    scorer_settings = {
        "format": RUN_FORMAT,
        "lambda": learned.lambda_,
        "nli_model": featurizer.nli_scorer.model_id,
        "embedding_model": featurizer.embedder.model_id,
        "wordnet": featurizer.lexicon.wordnet is not None,
        "has_supplied_tuples": has_supplied_tuples,
        "classifier": asdict(learned.scorer.classifier),
    }
    return _build_tables(
        tuples=(
            (predicate.phrase, *predicate.types, x, y, count) for (predicate, x, y), count in featurizer.tuples.items()
        ),
        stronger=sorted(featurizer.lexicon.stronger),
        variants=sorted(featurizer.lexicon.variants),
        scorer=[(json.dumps(scorer_settings, default=np.ndarray.tolist),)],
    )


def read_run_tables(directory: Path | None) -> RunTables:
    """Return the tables in `directory`. A missing one is empty, except `supplied`, which format 1 lacks."""
    stored_tables = {path.stem: pq.read_table(path) for path in directory.glob("*.parquet")} if directory else {}
    return {name: schema.empty_table() for name, schema in _SCHEMAS.items() if name != "supplied"} | stored_tables


def read_scorer_settings(tables: RunTables) -> dict[str, Any]:
    """Return the scorer's settings, which are empty for imported rules. Raise `InputError` for a later format."""
    if not tables["scorer"]:
        return {}
    scorer_settings = json.loads(tables["scorer"]["json"][0].as_py())
    if scorer_settings["format"] > RUN_FORMAT:
        raise InputError(
            f"The entailment rules have format {scorer_settings['format']}. "
            "Upgrade asergraph, or run `asergraph entail learn` again."
        )
    return scorer_settings


def index_predicates(tables: RunTables) -> dict[str, Predicate]:
    """Return the predicates of `tables`, by text."""
    return {
        text: Predicate(phrase, is_reversed, (subject_type, object_type))
        for text, _, phrase, subject_type, object_type, is_reversed, _ in iterate_rows(tables["predicates"])
    }


def load_rule_graph(tables: RunTables) -> RuleGraph:
    """Return the rule graph of `tables`."""
    predicates = index_predicates(tables)
    frequencies = {
        predicates[text].to_unreversed(): frequency
        for text, frequency in iterate_rows(tables["predicates"].select(["text", "frequency"]))
    }
    edges = {
        canonicalize_pair(predicates[premise], predicates[hypothesis]): score
        for premise, hypothesis, score in iterate_rows(tables["rules"])
    }
    return RuleGraph(frequencies, {pair: score for pair, score in edges.items() if pair[0] != pair[1]})


def load_scorer(tables: RunTables, settings: Settings) -> LocalScorer:
    """Return the scorer of `tables`, with the weights that it was trained with, or else the untrained one.

    Raise `InputError` if those weights, or the WordNet that it used, are not available.
    """
    scorer_settings = read_scorer_settings(tables)
    if not scorer_settings:
        resources = LexicalResources(find_wordnet(settings))
        featurizer = PairFeaturizer({}, resources, settings.nli_model, settings.embedding_model, settings.cache)
        return LocalScorer(featurizer, LocalClassifier.create_untrained())
    wordnet = find_wordnet(settings) if scorer_settings["wordnet"] else None
    if scorer_settings["wordnet"] and wordnet is None:
        raise InputError(f"These rules were learned with WordNet, which is now missing. {WORDNET_INSTALL_HINT}")
    tuples = {
        (Predicate(phrase, False, (subject_type, object_type)), x, y): count
        for phrase, subject_type, object_type, x, y, count in iterate_rows(tables["tuples"])
    }
    resources = LexicalResources(wordnet, iterate_rows(tables["stronger"]), iterate_rows(tables["variants"]))
    model_ids = scorer_settings["nli_model"], scorer_settings["embedding_model"]
    fields = scorer_settings["classifier"]
    classifier = LocalClassifier(**fields | {name: np.array(fields[name]) for name in ("support", "weights")})
    return LocalScorer(PairFeaturizer(tuples, resources, *model_ids, settings.cache), classifier)


def _build_tables(**rows_by_table: Iterable[Sequence[Any]]) -> RunTables:
    return {
        name: pa.table(list(zip(*rows, strict=True)) or [()] * len(_SCHEMAS[name]), schema=_SCHEMAS[name])
        for name, rows in rows_by_table.items()
    }
