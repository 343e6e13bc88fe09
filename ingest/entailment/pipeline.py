"""Learns entailment rules from the ledger, and scores pairs against them: `entail learn` and `entail check`."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...core.errors import InputError
from ...core.settings import Settings
from ...cypher.database import Neo4jDatabase
from ...model.entailment.argument_types import ArgumentTyper
from ...model.entailment.features import PairFeaturizer
from ...model.entailment.learning import learn_entailment_graph
from ...model.entailment.lexical_resources import LexicalResources, read_catvar, read_verbocean
from ...model.entailment.options import EntailmentOptions
from ...model.entailment.pairs import EntailmentExample, read_examples
from ...model.entailment.predicate import UNTYPED, PredicatePair, canonicalize_pair
from ...model.entailment.predicate_inventory import PredicateInventory, read_predicates
from ...model.wordnet import find_wordnet
from ..ledger import Ledger, aggregation
from ..ledger.identifiers import ENTAILMENT_SOURCE
from ..lifecycle import synchronize_artifacts
from ..sync import modify_ledger
from .artifact import EntailmentArtifact
from .storage import build_graph_tables, build_scorer_tables, load_rule_graph, load_scorer, read_run_tables

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class EntailmentInputs:
    """The optional files of `learn_rules`, named as the flags of `entail learn` are."""

    predicates: Path | None = None
    tuples: Path | None = None  # replaces the ledger's eventualities as the source of predicates and arguments
    train: Path | None = None
    verbocean: Path | None = None
    catvar: Path | None = None
    typed: bool = False
    encoding: str = "utf-8"


@dataclass(frozen=True)
class EntailmentSummary:
    """The result of `learn_rules`."""

    predicate_count: int
    rule_count: int  # of rules whose premise has X as its subject; each also exists with both sides reversed
    lambda_: float


class PairVerdict(NamedTuple):
    """The result of `check_pairs` for one pair."""

    score: float  # the local log odds, which also uses the pair's own arguments
    is_rule: bool


def learn_rules(database: Neo4jDatabase, inputs: EntailmentInputs, options: EntailmentOptions) -> EntailmentSummary:
    """Learn rules from the ledger and `inputs`, and replace those of the last run once the new ones are complete.

    Raise `InputError` if an input file is invalid, a model cannot be loaded, or there are no predicates.
    """
    settings = database.settings
    wordnet = find_wordnet(settings)
    typer = ArgumentTyper(wordnet) if inputs.typed else None
    stronger_pairs = read_verbocean(inputs.verbocean) if inputs.verbocean else ()
    resources = LexicalResources(wordnet, stronger_pairs, read_catvar(inputs.catvar) if inputs.catvar else ())
    listed_predicates = read_predicates(inputs.predicates, inputs.encoding) if inputs.predicates else []
    examples = read_examples(inputs.train, True, inputs.encoding) if inputs.train else None
    if examples and typer:
        examples = [EntailmentExample(_assign_types(example, typer), example.label) for example in examples]

    inventory = PredicateInventory(typer)
    if inputs.tuples:
        inventory.add_tuples(inputs.tuples, inputs.encoding)
    with Ledger.open(settings.data, create=bool(inputs.tuples or listed_predicates)) as ledger:
        revision = ledger.get_revision()
        inventory.add_eventualities(aggregation.stream_eventualities(ledger), count_arguments=not inputs.tuples)
    frequencies = inventory.select_predicates(options.max_predicates, listed_predicates)
    if not frequencies:
        raise InputError(
            "There are no predicates to learn from: no eventuality has both a subject and an object.\n"
            "Ingest more text, or pass --predicates or --tuples."
        )
    database.connect()  # reports an unreachable database before learning, not after it

    tuples = inventory.count_tuples(frequencies)
    featurizer = PairFeaturizer(tuples, resources, settings.nli_model, settings.embedding_model, settings.cache)
    learned = learn_entailment_graph(frequencies, featurizer, examples, options, listed_predicates)
    rules = list(learned.graph.iter_rules())
    tables = build_graph_tables(
        frequencies, rules, inventory.instances, supplied=frequencies if inputs.tuples else listed_predicates
    )
    artifact = EntailmentArtifact(database)
    with modify_ledger(database) as ledger, ledger.transaction():
        ledger.sources.replace_run(artifact.name, tables | build_scorer_tables(learned, bool(inputs.tuples)))
        artifact.record_build(ledger, revision)
    synchronize_artifacts([artifact])  # first purges text that was removed during learning
    return EntailmentSummary(len(frequencies), sum(not premise.reversed for premise, _, _ in rules), learned.lambda_)


def check_pairs(settings: Settings, examples: Sequence[EntailmentExample]) -> list[PairVerdict]:
    """Score each of `examples` with the run in `settings.data`. Raise `InputError` if its models are unavailable."""
    with Ledger.open(settings.data) as ledger:
        tables = read_run_tables(ledger.sources.get_run_directory(ENTAILMENT_SOURCE))
    if not tables["scorer"]:
        log.warning("`asergraph entail learn` has trained no classifier here, so the scores are the NLI model's own.")
    graph, scorer = load_rule_graph(tables), load_scorer(tables, settings)
    pairs = [example.pair for example in examples]
    is_rule = graph.contains_pairs(pairs)
    wordnet = scorer.featurizer.lexicon.wordnet
    if wordnet and any(predicate.types != UNTYPED for predicate in graph.predicates):
        typer = ArgumentTyper(wordnet)
        pairs = [_assign_types(example, typer) for example in examples]
        is_rule = [untyped or typed for untyped, typed in zip(is_rule, graph.contains_pairs(pairs), strict=True)]
    canonical_pairs = [canonicalize_pair(*pair) for pair in pairs]
    scores = scorer.score_pairs(canonical_pairs, [example.sentences for example in examples])
    return list(map(PairVerdict, scores.tolist(), is_rule, strict=True))


def _assign_types(example: EntailmentExample, typer: ArgumentTyper) -> PredicatePair:
    return typer.assign_types(example.pair, *example.arguments) if example.arguments else example.pair
