"""Learn entailment rules between the corpus's predicates, and replace those of the last run.

WordNet is used if it is installed (sudo apt-get install wordnet-base). Two small models are downloaded once.
NLI scores are cached, so a repeated or interrupted run scores only new pairs.
"""

import argparse
import math
from pathlib import Path

from ..model.entailment.options import EntailmentOptions
from ..model.entailment.solvers import ALGORITHMS
from .options import add_encoding_option, parse_positive_int

EXAMPLES = """examples:
  asergraph entail learn
  asergraph entail learn --typed --max-predicates 2000
  asergraph entail learn --predicates more.txt --train pairs.tsv"""

# The metavar and help text of each flag that names a file.
_FILE_OPTIONS = {
    "--predicates": ("FILE", 'up to 100,000 more predicates, one per line: "be part of", "X eat Y" or "Y eat X"'),
    "--tuples": ("TUPLES.tsv", "columns arg1, pred, arg2 and optionally count, to learn from instead of the corpus"),
    "--train": (
        "PAIRS.tsv",
        "columns as for check, and label; at least 10 pairs of each label, and 8,000 are sampled "
        "(default: pairs generated from WordNet)",
    ),
    "--verbocean": ("FILE", "VerbOcean, as released or as a table, for its stronger-than features"),
    "--catvar": ("FILE", "CatVar, as released or as a table, for its derivation feature"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `entail learn` to `parser`."""
    for flag, (metavar, description) in _FILE_OPTIONS.items():
        parser.add_argument(flag, type=Path, metavar=metavar, help=description)
    add_encoding_option(parser)
    parser.add_argument("--typed", action="store_true", help="split predicates by their arguments' WordNet types")
    defaults = EntailmentOptions()
    numeric_options = {
        "--max-predicates": (
            parse_positive_int,
            defaults.max_predicates,
            "N",
            "keep the N predicates of the corpus or tuples with the most distinct argument pairs",
        ),
        "--neighbours": (
            parse_positive_int,
            defaults.neighbor_count,
            "N",
            "candidates per predicate; the running time grows with it",
        ),
        "--precision": (
            _parse_precision,
            defaults.precision,
            "P",
            "the precision on held-out training pairs for which lambda is chosen",
        ),
    }
    for flag, (parse, default, metavar, description) in numeric_options.items():
        parser.add_argument(
            flag, type=parse, default=default, metavar=metavar, help=f"{description} (default: {default})"
        )
    parser.add_argument(
        "--lambda",
        dest="lambda_",
        type=_parse_finite_float,
        metavar="L",
        help="the penalty per rule, in log odds; a higher one gives fewer rules",
    )
    parser.add_argument(
        "--algorithm",
        type=str.lower,
        choices=ALGORITHMS,
        default=defaults.algorithm,
        metavar="A",
        help="one of %(choices)s (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    """Learn and load the rules as `args` say, and print their number."""
    from ..core.settings import Settings
    from ..cypher.database import Neo4jDatabase
    from ..ingest.entailment.pipeline import EntailmentInputs, learn_rules

    inputs = EntailmentInputs(
        args.predicates, args.tuples, args.train, args.verbocean, args.catvar, args.typed, args.encoding
    )
    options = EntailmentOptions(args.algorithm, args.precision, args.lambda_, args.neighbours, args.max_predicates)
    with Neo4jDatabase(Settings.from_environment(args.data)) as database:
        summary = learn_rules(database, inputs, options)
    print(
        f"Learned {summary.rule_count:,} rules among {summary.predicate_count:,} predicates, "
        f"at lambda {summary.lambda_:.2f}."
    )
    return 0


def _parse_finite_float(text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a finite number")


def _parse_precision(text: str) -> float:
    if not 0 < (number := _parse_finite_float(text)) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not between 0 and 1")
    return number
