"""Score pairs of predicates, whether or not the graph has them.

Requires the columns premise_pred and hypothesis_pred. Optional ones are id (default: the row number); premise_rev,
hypothesis_rev or args_swapped (1 for "Y pred X"); and premise_arg1 to hypothesis_arg2, with which the NLI model also
reads the pair and which give a typed graph's types. Prints id, score (the local log odds) and rule (1 if the learned
graph has it, in any voice or as a contrapositive).
"""

import argparse
import csv
import sys
from pathlib import Path

from .options import add_encoding_option

EXAMPLES = """examples:
  asergraph entail check pairs.tsv
  printf 'premise_pred\\thypothesis_pred\\ndevour\\teat\\n' | asergraph entail check -"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `entail check` to `parser`."""
    parser.add_argument("pairs", metavar="PAIRS.tsv", help="the table, or - for standard input")
    add_encoding_option(parser)


def run(args: argparse.Namespace) -> int:
    """Print a TSV row for each pair in the table that `args` name."""
    from ..core.settings import Settings
    from ..ingest.entailment.pipeline import check_pairs
    from ..model.entailment.pairs import read_examples

    examples = read_examples(None if args.pairs == "-" else Path(args.pairs), False, args.encoding)
    verdicts = check_pairs(Settings.from_environment(args.data), examples)
    writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    writer.writerow(["id", "score", "rule"])
    for example, verdict in zip(examples, verdicts, strict=True):
        writer.writerow([example.id, f"{verdict.score:.4f}", int(verdict.is_rule)])
    return 0
