"""Adapts or trains a classifier on the ledger, then stores it, its relations and its report: `asergraph bootstrap`."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...core.atomic_files import delete_path, write_atomically
from ...core.relation import RelationType
from ...cypher.database import Neo4jDatabase
from ...model.bootstrap.adaptation import UNLABELED, adapt_head, select_step
from ...model.bootstrap.bilstm.options import BiLstmOptions
from ...model.bootstrap.bilstm.report import plot_history, render_paper_report
from ...model.bootstrap.classifier import RelationClassifier
from ...model.bootstrap.options import LoopOptions
from ...model.bootstrap.pair_classifier import PairClassifier
from ...model.bootstrap.reference_set import ReferenceSet
from ...model.bootstrap.report import describe_selection, render_report
from ..ledger.catalog import LedgerRevision
from ..sync import modify_ledger
from .artifact import BootstrapArtifact
from .labeling import label_ledger, load_classifier
from .prediction_cache import PredictionCache
from .sampling import sample_adaptation_set

_REPORT_NAME, _PLOT_NAME = "report.md", "report.png"

log = logging.getLogger(__name__)


def run_bootstrap(database: Neo4jDatabase, options: LoopOptions) -> None:
    """Adapt the bundled classifier with `options`, and replace the bootstrapped edges of `database` by its own.

    The ledger is locked only to read a shard and to store the result, and interrupted labeling resumes. Raise
    `InputError` if there is no ledger, and `BootstrapRunningError` if a run is active.
    """
    with _start_run(database) as (artifact, revision):
        pretrained = PairClassifier.load_pretrained()
        log.info("Collecting pairs from the ledger.")
        sample = sample_adaptation_set(artifact.data_directory, pretrained, options)
        seed_count = int((sample.seed_types != UNLABELED).sum())
        log.info("Sampled %s seeds and %s unlabeled pairs.", f"{seed_count:,}", f"{len(sample.inputs) - seed_count:,}")
        steps = list(adapt_head(pretrained.head, sample, ReferenceSet.load(pretrained.directory), options))
        log.info(describe_selection(steps))
        classifier = replace(pretrained, head=select_step(steps).head, threshold=options.threshold)
        edge_counts = _store_relations(artifact, classifier, revision)
        delete_path(artifact.directory / _PLOT_NAME)
        _write_report(artifact, render_report(steps, edge_counts, options))


def run_paper_bootstrap(database: Neo4jDatabase, options: BiLstmOptions) -> None:
    """Like `run_bootstrap` on `database`, but train the paper's classifier with `options`. This requires torch.

    An interrupted run resumes after its last complete iteration. Also raise `InputError` if the ledger has no seeds or
    no unlabeled pairs.
    """
    from .paper_training import train_paper_classifier

    with _start_run(database) as (artifact, revision):
        classifier, history = train_paper_classifier(artifact, options)
        _store_relations(artifact, classifier, revision)
        with write_atomically(artifact.directory / _PLOT_NAME) as file:
            plot_history(history, file)
        _write_report(artifact, render_paper_report(history, options, _PLOT_NAME))


def apply_classifier(database: Neo4jDatabase) -> None:
    """Replace the bootstrapped edges of `database` by those of its saved classifier, or else of the bundled one.

    Raise as `run_bootstrap` does, and `InputError` if the saved classifier is unreadable.
    """
    with _start_run(database) as (artifact, _):
        _store_relations(artifact, load_classifier(artifact.data_directory), trained_revision=None)


@contextmanager
def _start_run(database: Neo4jDatabase) -> Iterator[tuple[BootstrapArtifact, LedgerRevision]]:
    """Yield the locked artifact and the ledger's revision. If the block succeeds, delete the checkpoints."""
    artifact = BootstrapArtifact(database)
    with modify_ledger(database, create=False) as ledger:  # refuses another ledger's database before the work
        revision = ledger.get_revision()
    with artifact.lock():
        yield artifact, revision
        delete_path(artifact.checkpoint_directory)


def _store_relations(
    artifact: BootstrapArtifact, classifier: RelationClassifier, trained_revision: LedgerRevision | None
) -> Counter[RelationType]:
    """Label the ledger with `classifier`, and save that if it was newly trained, on `trained_revision`."""
    log.info("Labeling the whole ledger.")
    cache = PredictionCache(classifier, artifact.checkpoint_directory)
    cache.predict_shards(artifact.data_directory)
    with modify_ledger(artifact.database, create=False) as ledger:
        edge_counts = label_ledger(classifier, ledger, read_predictions=cache.read_predictions)
        if trained_revision:
            with write_atomically(artifact.classifier_path) as file:
                classifier.save(file)
            artifact.record_build(ledger, trained_revision)
    log.info("Found %s relations without a connective.", f"{edge_counts.total():,}")
    return edge_counts


def _write_report(artifact: BootstrapArtifact, lines: Iterable[str]) -> None:
    with write_atomically(artifact.directory / _REPORT_NAME) as file:
        file.writelines(f"{line}\n".encode() for line in lines)
    log.info("The report is %s.", artifact.directory / _REPORT_NAME)
