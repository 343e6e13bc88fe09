"""Fine-tune a masked language model on Winograd schemas, and save it for POST /resolve. Needs the [train] extra.

FILE is JSON Lines with text, pronoun, pronoun_start, candidates and label, which counts from 0. A tenth of it is held
out and scored after each epoch. A GPU is used if one is available.

The model replaces the one in DATA/resolver, or in the directory ASERGRAPH_RESOLVER_MODEL.
"""

import argparse
from pathlib import Path

from ..core.errors import require_extra
from .options import add_encoding_option, parse_positive_int

EXAMPLES = """examples:
  asergraph train-resolver wscr-train.jsonl
  asergraph train-resolver wscr-train.jsonl --model FacebookAI/roberta-base --epochs 5"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    parser.add_argument("file", metavar="FILE", type=Path)
    model_help = "a BERT or RoBERTa model: a Hugging Face model name or a directory (default: %(default)s)"
    parser.add_argument("--model", metavar="NAME", default="FacebookAI/roberta-large", help=model_help)
    epochs_help = "the number of passes over FILE (default: %(default)s)"
    parser.add_argument("--epochs", metavar="N", type=parse_positive_int, default=3, help=epochs_help)
    add_encoding_option(parser)


def run(args: argparse.Namespace) -> int:
    """Train and save the model that `args` specifies, and return the exit status. Raises InputError for bad input."""
    require_extra("train", "torch", "transformers")
    from ..core.data_directory import create_data_directory
    from ..core.settings import Settings
    from ..evaluation.datasets import WinogradItem, read_items

    settings = Settings.from_environment(args.data)
    examples = [item.to_example() for item in read_items(args.file, WinogradItem, args.encoding)]
    if not settings.resolver_model:
        create_data_directory(settings.data)

    from ..evaluation.resolver_training import build_clozes, train_resolver  # imports torch, which is slow

    train_resolver(build_clozes(examples, settings.parser), args.model, args.epochs, settings.resolver_directory)
    print(f"Saved the model in {settings.resolver_directory}. POST /resolve uses it from the next request on.")
    return 0
