"""Train the built-in parser: a teacher is trained on treebanks, and labels raw text for a faster student.

A GPU is used if one is available. Select the result with --parser builtin:DIRECTORY.
"""

import argparse
import logging
from collections.abc import Iterator
from pathlib import Path

from ..core.document import Document, Skip
from ..core.errors import InputError, require_extra
from .options import parse_positive_int

EXAMPLES = """examples:
  asergraph train-parser my-parser --treebank ewt-train.conllu --corpus novels/ chat.jsonl --dev ewt-dev.conllu"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add = parser.add_argument
    add("directory", type=Path, help="the output directory for the trained parser")
    add("--treebank", metavar="PATH", nargs="+", required=True, help="CoNLL-U training files")
    add("--corpus", metavar="PATH", nargs="+", default=[], help="raw text for the student; one path per genre")
    add("--dev", metavar="PATH", nargs="+", default=[], help="CoNLL-U development files, used only to report scores")
    add("--wordnet", metavar="DIR", type=Path, help="WordNet's dict directory, for lemmas that the treebanks lack")
    encoder_help = "the teacher's BERT-like encoder: a Hugging Face model name or a directory (default: %(default)s)"
    add("--encoder", metavar="MODEL", default="sentence-transformers/all-MiniLM-L12-v2", help=encoder_help)
    add("--teacher-minutes", metavar="M", type=float, default=5, help="teacher training time (default: %(default)s)")
    words_help = "corpus words that the teacher labels, split equally among the genres (default: %(default)s)"
    add("--labelled-words", metavar="N", type=parse_positive_int, default=1_200_000, help=words_help)
    add("--student-minutes", metavar="M", type=float, default=25, help="student training time (default: %(default)s)")


def run(args: argparse.Namespace) -> int:
    """Train the parser that `args` specifies, and return the exit status. Raises InputError for invalid input."""
    require_extra("train", "torch", "transformers", "onnx")
    if not (args.teacher_minutes > 0 and args.student_minutes > 0):
        raise InputError("--teacher-minutes and --student-minutes must be greater than 0.")
    treebanks = [document for path in args.treebank for document in _read_treebank(path)]
    dev = {Path(path).name: _read_treebank(path) for path in args.dev}
    corpora = [[document.text for document in read_path_documents(path)] for path in args.corpus]

    from ..model.parser.training.pipeline import ParserTrainingConfig, train_parser

    budgets = args.teacher_minutes, args.labelled_words, args.student_minutes
    config = ParserTrainingConfig(treebanks, corpora, dev, args.wordnet, args.encoder, *budgets)
    train_parser(config, args.directory)
    print(f"Parse with it: asergraph parse FILE --parser builtin:{args.directory}")
    return 0


def read_path_documents(path: str) -> Iterator[Document]:
    """Yield the documents of the file or directory `path`, and log what is skipped."""
    from ..ingest.readers import find_files, stream_documents

    for file in find_files([path]):
        for item in stream_documents(file):
            if isinstance(item, Skip):
                logging.getLogger(__name__).warning("Skipped %s", item)
            else:
                yield item


def _read_treebank(path: str) -> list[Document]:
    documents = list(read_path_documents(path))
    if not documents or not all(document.sentences for document in documents):
        raise InputError(f"{path} contains no dependency trees. Pass a treebank in a .conllu file.")
    return documents
