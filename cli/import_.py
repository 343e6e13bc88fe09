"""Add a graph from TSV, Parquet or an ASER database. Importing a path again replaces its previous version."""

import argparse
import logging
import math
from itertools import count
from pathlib import Path
from shlex import quote

from .ingest import EXIT_SKIPPED
from .options import add_encoding_option, add_parser_option, add_workers_option

EXAMPLES = """examples:
  asergraph import KG.db --min-frequency 2
  asergraph import out"""

MAX_LOGGED_SKIPS = 100

log = logging.getLogger(__name__)


def _parse_frequency(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of 0 or more")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `import` to `parser`."""
    path_help = "a KG.db, or a directory with eventualities.tsv and relations.tsv (or .csv, .parquet)"
    parser.add_argument("path", metavar="PATH", type=Path, help=path_help)
    frequency_help = "omit less frequent eventualities and their edges; 2 gives ASER's core graph"
    parser.add_argument("--min-frequency", metavar="N", type=_parse_frequency, default=0, help=frequency_help)
    add_encoding_option(parser)
    add_parser_option(parser)
    add_workers_option(parser)


def run(args: argparse.Namespace) -> int:
    """Import the graph that `args` specify. Return EXIT_SKIPPED if input was skipped, and otherwise 0."""
    from tqdm import tqdm
    from tqdm.contrib.logging import logging_redirect_tqdm

    from ..core.settings import Settings
    from ..cypher.database import Neo4jDatabase
    from ..ingest.exchange.importer import find_graph, import_graph

    settings = Settings.from_environment(args.data, args.parser)
    source = find_graph(args.path, args.encoding, settings.parser)
    skip_indexes = count()
    progress = tqdm(desc="Reading", unit=" rows", unit_scale=True, disable=None, leave=False)
    with Neo4jDatabase(settings) as database, progress, logging_redirect_tqdm():
        report = import_graph(
            database,
            source,
            min_frequency=args.min_frequency,
            workers=args.workers,
            on_rows=progress.update,
            on_skip=lambda skip: next(skip_indexes) < MAX_LOGGED_SKIPS and log.warning("Skipped %s", skip),
        )
    if report.is_unchanged:
        log.info(
            f"Kept the previous import of {source.name}. To discard it, run: asergraph remove {quote(source.name)}"
        )
    else:
        counts = f"{report.eventuality_count:,} eventualities and {report.edge_count:,} edges"
        skipped = f"; skipped {report.skip_count:,}" if report.skip_count else ""
        log.info(f"Imported {counts} from {source.name}{skipped}.")
    return EXIT_SKIPPED if report.skip_count else 0
