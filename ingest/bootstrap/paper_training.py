"""Trains the paper's classifier on the ledger, with a checkpoint after each iteration."""

import logging
from pathlib import Path

import numpy as np

from ...core.atomic_files import TEMPORARY_SUFFIX, delete_path, rename_atomically, write_atomically
from ...core.settings import Settings
from ...model.bootstrap.bilstm.classifier import BiLstmClassifier
from ...model.bootstrap.bilstm.inputs import EmbeddingEncoder, InputEncoder, WordIdEncoder
from ...model.bootstrap.bilstm.options import BiLstmOptions
from ...model.bootstrap.bilstm.report import IterationResult
from ...model.bootstrap.bilstm.training import BiLstmTrainer
from ...model.bootstrap.bilstm.vectors import load_initial_vectors
from ...model.bootstrap.classifier import CLASSIFIER_FORMAT
from ..ledger import Ledger
from ..ledger.bootstrap_relations import read_parts
from ..ledger.identifiers import create_hasher, hash_files
from .artifact import BootstrapArtifact
from .paper_sampling import sample_pairs, write_training_set

_TRAINING_SET_NAME = "core.npy"

log = logging.getLogger(__name__)


def train_paper_classifier(
    artifact: BootstrapArtifact, options: BiLstmOptions
) -> tuple[BiLstmClassifier, list[IterationResult]]:
    """Return a classifier trained with `options` and its history. A checkpoint in `artifact` is resumed if it fits.

    Raise `InputError` if the ledger has no seeds or no unlabeled pairs.
    """
    encoder, initial_vectors = _create_encoder(options, artifact.database.settings)
    run_directory = _prepare_training_set(artifact, encoder, options)
    trainer = BiLstmTrainer(np.load(run_directory / _TRAINING_SET_NAME, mmap_mode="r"), initial_vectors, options)
    seed_count = int(trainer.is_seed.sum())
    counts = f"{seed_count:,} seeds and {len(trainer.training_set) - seed_count:,} unlabeled pairs"
    log.info("Training on %s, on the %s.", counts, "GPU" if trainer.device.type == "cuda" else "CPU")
    if (checkpoint_path := run_directory / "checkpoint.pt").exists():
        trainer.load_checkpoint(checkpoint_path)
        log.info("Resuming after iteration %d.", len(trainer.history))
    while len(trainer.history) < options.iterations:
        iteration = trainer.run_iteration()
        with write_atomically(checkpoint_path) as file:
            trainer.save_checkpoint(file)
        log.info(
            "Iteration %d of %d: about %s edges.", iteration.number, options.iterations, f"{iteration.edge_count:,}"
        )
    return BiLstmClassifier(options, encoder, trainer.export_weights()), trainer.history


def _create_encoder(options: BiLstmOptions, settings: Settings) -> tuple[InputEncoder, np.ndarray | int]:
    """Return the input encoder, and the initial word vectors or else the dimension of the sentence embeddings."""
    if options.encoder == "pretrained":
        encoder = EmbeddingEncoder(settings.embedding_model)
        return encoder, encoder.embedder.dimension
    glove_path = Path(options.glove) if options.glove else None
    words, vectors = load_initial_vectors(glove_path, options.vocabulary, options.word_width)
    return WordIdEncoder(words), vectors


def _prepare_training_set(artifact: BootstrapArtifact, encoder: InputEncoder, options: BiLstmOptions) -> Path:
    """Return a directory with the training set. Its name hashes all inputs, so only an identical run resumes it."""
    vocabulary = encoder.words if isinstance(encoder, WordIdEncoder) else encoder.embedder.model_id
    # Hashes the GloVe file, since the last bits of the vectors computed from it vary with the thread count.
    glove_hash = hash_files([Path(options.glove)]) if options.glove and isinstance(encoder, WordIdEncoder) else None
    hasher = create_hasher(CLASSIFIER_FORMAT, options, vocabulary, glove_hash)
    with Ledger.open(artifact.data_directory) as ledger:
        for part_count in ledger.get_part_counts():
            hasher.update(ascii(part_count).encode())
        run_directory = artifact.checkpoint_directory / hasher.hexdigest()
        if not (run_directory / _TRAINING_SET_NAME).exists():
            log.info("Collecting pairs from the ledger.")
            sample = sample_pairs(read_parts(ledger), options)
            delete_path(artifact.checkpoint_directory)
            artifact.record_purge(ledger, ledger.get_revision())
            run_directory.mkdir(parents=True)
            temporary_path = run_directory / f"{_TRAINING_SET_NAME}.{TEMPORARY_SUFFIX}"
            write_training_set(temporary_path, read_parts(ledger), sample, encoder, options)
            rename_atomically(temporary_path, run_directory / _TRAINING_SET_NAME)
    return run_directory
