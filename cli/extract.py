"""Print the eventualities and relations of each document as one line of JSON. Needs no database."""

import argparse
import sys
from functools import partial

from .options import (
    add_extractor_options,
    add_input_options,
    add_workers_option,
    build_extractor_settings,
    build_read_options,
)

EXAMPLES = """examples:
  echo "I was hungry, so I had lunch." | asergraph extract -
  asergraph extract novel.txt
  asergraph extract reviews.csv.gz --text-field review --workers 4"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `extract` to `parser`."""
    parser.add_argument("paths", metavar="FILE", nargs="+", help="a file, a directory, or - for standard input")
    add_input_options(parser)
    add_extractor_options(parser)
    add_workers_option(parser)
    bootstrapped_help = "add unmarked relations, by the classifier that `asergraph bootstrap` saved or the bundled one"
    parser.add_argument("--bootstrapped", action="store_true", help=bootstrapped_help)


def run(args: argparse.Namespace) -> int:
    """Extract from the files in `args`. Return 1 if one could not be read, and otherwise 0."""
    from ..ingest.jsonl_writer import write_json_lines
    from ..ingest.readers import find_files
    from ..model.extraction.extractor import extract_documents

    settings = build_extractor_settings(args)
    files = find_files(args.paths, excluded_directory=settings.data)
    extract = partial(extract_documents, settings.parser, check_language=settings.language_check)
    if args.bootstrapped:
        from ..ingest.bootstrap.labeling import extract_bootstrapped, get_shared_classifier

        get_shared_classifier(settings.data)  # raises before any input is read if the classifier is unreadable
        extract = partial(extract_bootstrapped, settings.parser, settings.data, check_language=settings.language_check)
    return 0 if write_json_lines(files, build_read_options(args), extract, args.workers, sys.stdout.buffer) else 1
