"""Fine-tunes and saves the language model of POST /resolve."""

import json
import logging
import random
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.atomic_files import TEMPORARY_SUFFIX, rename_atomically
from ..core.errors import InputError
from ..model.coreference.cloze import build_cloze
from ..model.coreference.fine_tuning import ClozeTrainer, LabeledCloze, group_twins
from ..model.extraction.extractor import get_shared_extractor
from .metrics import Scores, format_percentage, score_choices
from .training_examples import TrainingExample

HELD_OUT_FRACTION = 0.1
REPORT_FILE = "asergraph-training.json"

log = logging.getLogger(__name__)


def build_clozes(examples: Sequence[TrainingExample], parser_name: str) -> list[LabeledCloze]:
    """Return the cloze test of each of `examples`, whose texts the parser `parser_name` analyzes."""
    parses = get_shared_extractor(parser_name).parser.parse([schema.text for schema, _ in examples])
    return [
        LabeledCloze(build_cloze(schema, sentences), label)
        for (schema, label), sentences in zip(examples, parses, strict=True)
    ]


def split_clozes(clozes: Sequence[LabeledCloze]) -> tuple[list[LabeledCloze], list[LabeledCloze]]:
    """Return a training part of `clozes` and a held-out part. Twins stay together, since one reveals the other."""
    groups = group_twins(clozes)
    random.Random(0).shuffle(groups)
    count = int(HELD_OUT_FRACTION * len(groups))
    return [item for group in groups[count:] for item in group], [item for group in groups[:count] for item in group]


def score_trainer(trainer: ClozeTrainer, clozes: Sequence[LabeledCloze]) -> Scores:
    """Return the scores of the present weights of `trainer` on `clozes`."""
    rows = trainer.score_fillers([cloze for cloze, _ in clozes])
    return score_choices((row.index(max(row)) for row in rows), (label for _, label in clozes))


def train_resolver(clozes: Sequence[LabeledCloze], model_name: str, epochs: int, output_directory: Path) -> None:
    """Fine-tune `model_name` on `clozes` for `epochs`, and save it with a report as `output_directory`.

    An earlier model there is replaced only once the new one is complete. Raise `InputError` if the directory holds
    anything else, or if `model_name` cannot be loaded.
    """
    output_directory = output_directory.resolve()
    if output_directory.exists() and any(output_directory.iterdir()) and not (output_directory / REPORT_FILE).exists():
        raise InputError(
            f"{output_directory} holds files that this command did not write. "
            "Set ASERGRAPH_RESOLVER_MODEL to a new or empty directory."
        )
    output_directory.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(f".{TEMPORARY_SUFFIX}", f"{output_directory.name}.", output_directory.parent) as temporary:
        new_directory, old_directory = Path(temporary, "new"), Path(temporary, "old")
        trainer = ClozeTrainer(model_name)
        report = _run_epochs(trainer, clozes, epochs)
        trainer.save(new_directory)
        (new_directory / REPORT_FILE).write_text(json.dumps(report, indent=1), "utf-8")
        if output_directory.exists():
            output_directory.rename(old_directory)
        rename_atomically(new_directory, output_directory)


def _run_epochs(trainer: ClozeTrainer, clozes: Sequence[LabeledCloze], epochs: int) -> Scores:
    (training, held_out), start_time = split_clozes(clozes), time.process_time()
    log.info(f"Training on {len(training):,} schemas. {len(held_out):,} are held out.")

    def score_held_out(description: str) -> Scores:
        scores = score_trainer(trainer, held_out)
        log.info("%s. Held-out accuracy: %s", description, format_percentage(scores, "Ap"))
        return scores

    history = [score_held_out("Not yet fine-tuned")]
    for epoch, summary in enumerate(trainer.train(training, epochs), 1):
        history.append(score_held_out(f"Epoch {epoch} of {epochs}, loss {summary.loss:.3f}") | summary._asdict())
    cpu_seconds = round(time.process_time() - start_time)
    return {"base_model": trainer.base_model.id, "held_out_by_epoch": history, "cpu_seconds": cpu_seconds}
