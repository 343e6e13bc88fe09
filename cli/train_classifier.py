"""Train the classifier that `asergraph bootstrap` starts from: a teacher labels raw text for a faster student.

Each stage is cached in the work directory, so the same command resumes an interrupted run.
"""

import argparse
from pathlib import Path

from ..core.errors import InputError, require_extra
from .options import parse_positive_int
from .train_parser import read_path_documents

EXAMPLES = """examples:
  asergraph train-classifier weights --work work --relations gum-train.jsonl --corpus wiki.jsonl 5000"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add = parser.add_argument
    add("directory", type=Path, help="the output directory; the bundled one is model/bootstrap/weights")
    add("--work", metavar="DIR", type=Path, required=True, help="the directory for the teacher and its labels")
    add("--relations", metavar="FILE", type=Path, required=True, help="GDTB relations; only open genres are used")
    corpus_help = "raw text, and the number of its sentence pairs that the teacher labels; repeatable"
    add("--corpus", metavar=("PATH", "PAIRS"), nargs=2, action="append", required=True, help=corpus_help)
    add("--teacher", metavar="MODEL", default="FacebookAI/roberta-base", help="a RoBERTa model (default: %(default)s)")
    student_help = "a BERT model (default: %(default)s)"
    add("--student", metavar="MODEL", default="sentence-transformers/all-MiniLM-L12-v2", help=student_help)
    layers_help = "how many of the student's lowest layers are kept (default: %(default)s)"
    add("--layers", metavar="N", type=parse_positive_int, default=5, help=layers_help)
    add("--epochs", metavar="N", type=parse_positive_int, default=2, help="of the student (default: %(default)s)")


def run(args: argparse.Namespace) -> int:
    """Train the classifier that `args` specifies, and return the exit status. Raise InputError for invalid input."""
    require_extra("train", "torch", "transformers")
    try:
        corpora = [(path, parse_positive_int(pair_count)) for path, pair_count in args.corpus]
    except argparse.ArgumentTypeError as error:
        raise InputError(f"--corpus: {error}.") from error

    from ..model.bootstrap.distillation.pipeline import DistillationConfig, train_classifier

    config = DistillationConfig(args.relations, corpora, args.teacher, args.student, args.layers, args.epochs)
    train_classifier(config, _read_texts, args.work, args.directory)
    return 0


def _read_texts(path: str) -> list[str]:
    return [document.text for document in read_path_documents(path)]
