"""Build or update the concepts and embeddings that generalized answers need. Run it again after an ingest.

Only changes are written, and an interrupted run resumes. Nouns are lifted to hypernyms with WordNet if it is installed
(sudo apt-get install wordnet-base). A small embedding model is downloaded once.
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from .options import add_encoding_option, add_workers_option, parse_positive_int

EXAMPLES = """examples:
  asergraph index
  asergraph index --probase data-concept-instance-relations.txt
  asergraph index --max-vectors 0"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `index` to `parser`."""
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--probase", type=Path, metavar="FILE", help="from now on, lift nouns with this Probase file")
    modes.add_argument("--no-probase", action="store_true", help="from now on, lift nouns with WordNet again")
    modes.add_argument("--remove", action="store_true", help="delete the index and its settings instead")
    add_encoding_option(parser)
    parser.add_argument(
        "--max-vectors",
        type=_parse_count,
        metavar="N",
        help="from now on, embed at most the N best connected meanings; 0 needs no model (initially: 2000000)",
    )
    add_workers_option(parser)
    parser.add_argument("--json", action="store_true", help="print the counts and times as JSON")


def run(args: argparse.Namespace) -> int:
    """Update or remove the index as `args` say, and print the result."""
    from ..core.settings import Settings
    from ..cypher.database import Neo4jDatabase
    from ..ingest.generalization.artifact import IndexArtifact
    from ..ingest.generalization.pipeline import IndexOptions, update_index

    options = IndexOptions(args.probase, args.no_probase, args.encoding, args.max_vectors, workers=args.workers)
    with Neo4jDatabase(Settings.from_environment(args.data)) as database:
        if args.remove:
            IndexArtifact(database).remove()
            print(json.dumps({"changed": True}) if args.json else "Removed the index.")
            return 0
        summary = update_index(database, options)
    if args.json:
        print(json.dumps({"changed": bool(summary)} | (asdict(summary) if summary else {})))
    elif summary:
        print(
            f"{summary.eventualities:,} eventualities ({summary.new_eventualities:,} new) have "
            f"{summary.concepts:,} concepts and {summary.concept_edges:,} concept edges, "
            f"in {summary.concept_seconds:.1f} s.\n"
            f"{summary.vectors:,} meanings have vectors ({summary.new_vectors:,} new), "
            f"in {summary.vector_seconds:.1f} s."
        )
        if summary.held_out_answers is None:
            print("Confidence is not calibrated: that needs vectors and more causal or temporal edges.")
        else:
            print(f"Confidence is calibrated on {summary.held_out_answers:,} answers for held-out edges.")
    else:
        print("The index is up to date.")
    return 0


def _parse_count(text: str) -> int:
    return 0 if text == "0" else parse_positive_int(text)
