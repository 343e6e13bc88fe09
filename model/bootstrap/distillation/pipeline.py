"""The stages from annotated pairs and raw text to a classifier directory. Each is cached in a work directory."""

import json
import logging
import random
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import batched
from pathlib import Path

import numpy as np
import torch

from ....core.atomic_files import TEMPORARY_SUFFIX, rename_atomically, write_atomically
from ....core.errors import InputError
from ..pair_classifier import HEAD_NAME
from ..pair_encoder import PairEncoder
from ..pair_inputs import encode_examples
from ..reference_set import REFERENCE_NAME
from ..senses import Sense
from ..sentence_pairs import SentencePair
from .gold_pairs import read_gold_examples, read_gold_pairs
from .head_fitting import fit_head
from .student import StudentNetwork, train_student
from .teacher import Teacher, train_teacher
from .transfer_set import TransferPair, sample_transfer_pairs

_CHUNK_PAIRS = 1000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DistillationConfig:
    """The inputs and sizes of a training run. A model is a Hugging Face name or a directory."""

    relations_path: Path  # GDTB's training split
    corpora: list[tuple[str, int]]  # the path of each corpus, and the maximum number of pairs to sample from it
    teacher_model: str
    student_model: str
    layer_count: int
    epoch_count: int


def train_classifier(
    config: DistillationConfig, read_texts: Callable[[str], list[str]], work_directory: Path, output_directory: Path
) -> None:
    """Run the stages of `config` that `work_directory` lacks, and write the classifier to `output_directory`.

    `read_texts` returns the texts of a corpus path. Raise InputError if an input is invalid, or if `work_directory`
    belongs to another `config`.
    """
    read_gold_pairs(config.relations_path)  # rejects a bad file before the work directory is bound to it
    _check_work_directory(config, work_directory)
    if not (student_directory := work_directory / "student").exists():
        pairs, logits, states = _label_transfer_set(config, read_texts, work_directory)
        log.info("Training the student.")
        torch.manual_seed(0)
        network = StudentNetwork(config.student_model, config.layer_count)
        train_student(network, pairs, logits, states, config.epoch_count)
        with _write_directory(student_directory) as directory:
            network.export(directory)
    log.info("Fitting the head.")
    shutil.copytree(student_directory, output_directory, dirs_exist_ok=True)
    _write_head(config.relations_path, output_directory)


def _label_transfer_set(
    config: DistillationConfig, read_texts: Callable[[str], list[str]], work_directory: Path
) -> tuple[list[TransferPair], np.ndarray, np.ndarray]:
    """Return the transfer pairs of `config`, and the teacher's logits and states. `work_directory` caches them."""
    teacher_directory, pairs_path = work_directory / "teacher", work_directory / "pairs.json"
    if not pairs_path.exists():
        log.info("Sampling unlabeled pairs.")
        pairs = sample_transfer_pairs([(read_texts(path), pair_count) for path, pair_count in config.corpora])
        if not pairs:
            raise InputError("The corpora have no pair of adjacent sentences without a connective.")
        random.Random(0).shuffle(pairs)
        with write_atomically(pairs_path) as file:
            file.write(json.dumps(pairs).encode())
    if not teacher_directory.exists():
        log.info("Fine-tuning the teacher.")
        with _write_directory(teacher_directory) as directory:
            train_teacher(config.teacher_model, read_gold_pairs(config.relations_path), directory)
    pairs = [TransferPair(*fields) for fields in json.loads(pairs_path.read_bytes())]
    teacher, chunks = Teacher(teacher_directory), []
    for index, chunk in enumerate(batched(pairs, _CHUNK_PAIRS, strict=False)):
        if not (path := work_directory / f"labels-{index}.npy").exists():
            log.info("Labeling from pair %d of %d.", index * _CHUNK_PAIRS, len(pairs))
            with write_atomically(path) as file:
                np.save(file, np.hstack(teacher.label_pairs([SentencePair(*pair[:2]) for pair in chunk])))
        chunks.append(np.load(path))
    logits, states = np.hsplit(np.vstack(chunks), [len(Sense)])
    return pairs, logits, states


def _write_head(relations_path: Path, directory: Path) -> None:
    examples, senses, is_shuffled, documents = zip(*read_gold_examples(relations_path), strict=True)
    inputs = encode_examples(PairEncoder(directory), examples)
    head, reference = fit_head(inputs, np.array(senses), np.array(is_shuffled), documents)
    for name, arrays in ((HEAD_NAME, vars(head)), (REFERENCE_NAME, vars(reference))):
        np.savez_compressed(directory / name, allow_pickle=False, **arrays)


def _check_work_directory(config: DistillationConfig, work_directory: Path) -> None:
    """Record `config` in a new `work_directory`. Raise InputError if it holds the stages of another one."""
    path, description = work_directory / "config.json", json.dumps(asdict(config), default=str)
    if path.exists() and path.read_text() != description:
        raise InputError(f"{work_directory} holds a run with other arguments. Delete it, or use another directory.")
    work_directory.mkdir(parents=True, exist_ok=True)
    path.write_text(description)


@contextmanager
def _write_directory(directory: Path) -> Iterator[Path]:
    """Yield a temporary directory, which is renamed to `directory` if the block succeeds."""
    temporary_directory = directory.with_suffix(f".{TEMPORARY_SUFFIX}")
    yield temporary_directory
    rename_atomically(temporary_directory, directory)
