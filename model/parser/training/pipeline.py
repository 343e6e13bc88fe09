"""The training pipeline, from treebanks and raw text to a directory that the built-in parser can load."""

import json
import logging
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from ....core.document import Document
from ..features import compute_feature_rows, index_vocabulary, to_vocabulary_key
from .augment import augment_corpus
from .data import (
    Corpus,
    LabelInventory,
    WordTypeIndex,
    build_gold_corpus,
    build_raw_corpus,
    collect_sentences,
    concatenate_corpora,
    sample_passages,
)
from .export import export_network, measure_activation_ranges
from .fitting import cycle_batches, fit_network
from .lemma_rules import learn_lemma_rules
from .networks import ParserModel, TransformerConfig
from .prediction import format_scores, predict_corpus
from .teacher_encoder import TeacherEncoder

log = logging.getLogger(__name__)

MAX_VOCABULARY_SIZE = 36_000
TREEBANK_FREQUENCY_WEIGHT = 8  # the weight of a treebank word, relative to raw text, in selecting the vocabulary
CALIBRATION_WORD_COUNT = 20_000
TEACHER_DROPOUT, STUDENT_DROPOUT = 0.2, 0.08


@dataclass(frozen=True)
class ParserTrainingConfig:
    """The inputs and time budgets of a training run. `encoder` is a Hugging Face model name or a directory."""

    treebanks: list[Document]
    corpora: list[list[str]]  # the texts of each genre
    dev: dict[str, list[Document]]  # used only for reporting
    wordnet_directory: Path | None
    encoder: str
    teacher_minutes: float
    labeled_word_count: int
    student_minutes: float


def train_parser(config: ParserTrainingConfig, output_directory: Path) -> None:
    """Train a teacher and a student as `config` specifies, and export the student to `output_directory`."""
    random.seed(0)
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    sentences = collect_sentences(config.treebanks)
    lemma_rules = learn_lemma_rules(sentences, config.wordnet_directory)
    output_directory.mkdir(parents=True, exist_ok=True)
    type_index, inventory = WordTypeIndex(), LabelInventory(sentences)
    gold = build_gold_corpus(config.treebanks, type_index, inventory)
    raw = [build_raw_corpus(texts, type_index) for texts in config.corpora]
    vocabulary = _select_vocabulary(list(type_index.ids), [gold] * TREEBANK_FREQUENCY_WEIGHT + raw)
    raw = [_move_to_device(sample_passages(corpus, config.labeled_word_count // len(raw)), device) for corpus in raw]
    dev = {
        name: _move_to_device(build_gold_corpus(documents, type_index, inventory), device)
        for name, documents in config.dev.items()
    }
    calibration, gold = (
        _move_to_device(sample_passages(gold, CALIBRATION_WORD_COUNT), device),
        _move_to_device(gold, device),
    )

    normalized_forms, lowercase_ids, vocabulary_rows = (
        list(type_index.ids),
        type_index.compute_lowercase_ids().to(device),
        index_vocabulary(vocabulary),
    )
    features = torch.tensor([compute_feature_rows(form, vocabulary_rows) for form in normalized_forms], device=device)
    encoder = TeacherEncoder(config.encoder, normalized_forms).to(device)
    network = ParserModel(
        TransformerConfig(), encoder.embed_words(vocabulary), encoder.width, len(inventory.tags), len(inventory.labels)
    )
    network.to(device)

    def format_dev_scores(corpora: dict[str, Corpus]) -> str:
        return "".join(
            f"; {name}: {format_scores(predict_corpus(network, corpus, features), corpus, inventory)}"
            for name, corpus in corpora.items()
        )

    log.info("Encoding %d treebank words with %s", len(gold["type_ids"]), config.encoder)
    encoded_gold, encoded_dev = (
        encoder.add_context(gold),
        {name: encoder.add_context(corpus) for name, corpus in dev.items()},
    )
    log.info("Training the teacher")
    teacher_batches = cycle_batches(lambda: encoded_gold, features)
    fit_network(
        network,
        lambda _: next(teacher_batches),
        config.teacher_minutes,
        TEACHER_DROPOUT,
        lambda: format_dev_scores(encoded_dev),
    )

    log.info("Labeling %d words of raw text", sum(len(corpus["type_ids"]) for corpus in raw))
    silver = predict_corpus(network, concatenate_corpora(raw), features, encoder) if raw else gold

    log.info("Training the student, initialized from the teacher without its encoder")
    gold_batches = cycle_batches(lambda: augment_corpus(gold, inventory, lowercase_ids), features)
    silver_batches = cycle_batches(lambda: augment_corpus(silver, inventory, lowercase_ids), features)

    def draw_batch(progress: float) -> Corpus:
        """Sample the gold treebanks more often as `progress` approaches 1."""
        return next(gold_batches if random.random() < 0.2 + 0.4 * progress**3 else silver_batches)

    fit_network(network, draw_batch, config.student_minutes, STUDENT_DROPOUT, lambda: format_dev_scores(dev))
    ranges = measure_activation_ranges(network, lambda: predict_corpus(network, calibration, features))
    export_network(
        network,
        ranges,
        {"tags": inventory.tags, "labels": inventory.labels, "vocabulary": vocabulary},
        output_directory,
    )
    (output_directory / "lemmas.json").write_text(json.dumps(lemma_rules, separators=(",", ":")))


def _move_to_device(corpus: Corpus, device: torch.device) -> Corpus:
    return {column: values.to(device) for column, values in corpus.items()}


def _select_vocabulary(normalized_forms: list[str], corpora: list[Corpus]) -> list[str]:
    totals: Tensor = torch.stack(
        [corpus["type_ids"].bincount(minlength=len(normalized_forms)) for corpus in corpora]
    ).sum(0)
    counts: Counter[str] = Counter()
    for form, count in zip(normalized_forms, totals.tolist(), strict=True):
        counts[to_vocabulary_key(form)] += count
    return [word for word, count in counts.most_common(MAX_VOCABULARY_SIZE) if count]
