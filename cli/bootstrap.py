"""Add the relations that no connective marks, with the bundled classifier adapted to your text.

The new edges have the origin `bootstrap` and replace those of the last run; `asergraph remove bootstrap` deletes them.
After an interruption, run the same command again. The classifier and a report are stored in DATA/bootstrap/.
"""

import argparse
import logging
from dataclasses import fields
from functools import partial
from pathlib import Path

from ..core.errors import require_extra
from ..model.bootstrap.bilstm.options import ENCODERS, BiLstmOptions
from ..model.bootstrap.options import LoopOptions
from .options import parse_positive_int

EXAMPLES = """examples:
  asergraph bootstrap
  asergraph bootstrap --apply
  asergraph bootstrap --paper --glove glove.6B.100d.txt --seed 7
  asergraph ingest more.txt --bootstrapped
  asergraph remove bootstrap"""

log = logging.getLogger(__name__)


def _parse_fraction(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")


def _parse_seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**63:
        raise argparse.ArgumentTypeError(f"{text!r} is not an integer from 0 to 2^63 - 1")
    return int(text)


# The type, metavar and help text of each numeric field of BiLstmOptions that has a flag.
_NUMERIC_OPTIONS = {
    "iterations": (parse_positive_int, "N", "rounds of training and self-labelling"),
    "threshold": (_parse_fraction, "P", "the confidence that an edge must exceed; self-labelling's rises from it"),
    "seed": (_parse_seed, "N", "the random seed; the same seed, ledger and machine give the same edges"),
    "hide": (_parse_fraction, "P", "the fraction of training instances whose connective is hidden"),
    "min_frequency": (parse_positive_int, "N", "train only on pairs of eventualities that occur N times or more"),
    "core_size": (parse_positive_int, "N", "the maximum size of the training set"),
    "examples": (parse_positive_int, "N", "the maximum number of training instances per iteration"),
    "lstm_width": (parse_positive_int, "N", "the size of each LSTM's state"),
    "hidden_width": (parse_positive_int, "N", "the size of the hidden layer"),
    "batch_size": (parse_positive_int, "N", "instances per training step"),
    "dropout": (_parse_fraction, "P", "the dropout rate"),
    "learning_rate": (_parse_fraction, "R", "Adam's learning rate"),
}


_LOOP_FIELDS = {field.name for field in fields(LoopOptions)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `bootstrap` to `parser`."""
    modes = parser.add_mutually_exclusive_group()
    paper_help = "train the paper's BiLSTMs on seeds alone; needs the `train` extra, and is far less precise"
    modes.add_argument("--paper", action="store_true", help=paper_help)
    apply_help = "train nothing: label the ledger with the saved classifier, or else the bundled one"
    modes.add_argument("--apply", action="store_true", help=apply_help)
    paper_group = parser.add_argument_group("options of --paper")
    encoder_help = "BiLSTMs, or the frozen sentence encoder ASERGRAPH_EMBEDDING_MODEL (default: lstm)"
    paper_group.add_argument("--encoder", choices=ENCODERS, help=encoder_help)
    glove_help = "word vectors for the BiLSTMs, maybe compressed (default: ASERGRAPH_GLOVE, or the parser's embeddings)"
    paper_group.add_argument("--glove", metavar="FILE", help=glove_help)
    for name, (parse, metavar, description) in _NUMERIC_OPTIONS.items():
        paper_default = getattr(BiLstmOptions, name)
        default = getattr(LoopOptions, name, paper_default)
        defaults = f"{default:,}" if default == paper_default else f"{default:,}; with --paper, {paper_default:,}"
        (parser if name in _LOOP_FIELDS else paper_group).add_argument(
            f"--{name.replace('_', '-')}", type=parse, metavar=metavar, help=f"{description} (default: {defaults})"
        )


def run(args: argparse.Namespace) -> int:
    """Adapt, train or apply a classifier, as `args` say. Return the exit status."""
    from ..core.settings import Settings
    from ..cypher.database import Neo4jDatabase
    from ..ingest.bootstrap.pipeline import apply_classifier, run_bootstrap, run_paper_bootstrap
    from ..ingest.derived import maintain_derived

    settings = Settings.from_environment(args.data)
    overrides = {
        field.name: value for field in fields(BiLstmOptions) if (value := getattr(args, field.name, None)) is not None
    }
    if args.apply:
        if overrides:
            log.error("asergraph: --apply uses the classifier's own settings, so it takes no other options.")
            return 2
        run_mode = apply_classifier
    elif args.paper:
        require_extra("train", "torch", "matplotlib")
        if glove_path := args.glove or settings.glove:
            overrides["glove"] = str(Path(glove_path).expanduser().absolute())
        run_mode = partial(run_paper_bootstrap, options=BiLstmOptions(**overrides))
    else:
        for name in sorted(overrides.keys() - _LOOP_FIELDS):
            log.warning("asergraph: --%s is ignored without --paper.", name.replace("_", "-"))
            del overrides[name]
        run_mode = partial(run_bootstrap, options=LoopOptions(**overrides))
    with Neo4jDatabase(settings) as database, maintain_derived(database):
        run_mode(database)
    return 0
