"""Extract the ledger's stored text again with the current parser and rules.

The input files are not needed. Documents that are up to date, and imports, do not change. After an interruption, run
the same command again. The exit status is 3 if CoNLL-U input was skipped because the ledger does not have its trees.
"""

import argparse
import logging

from .ingest import EXIT_SKIPPED, format_graph_size
from .options import add_extractor_options, add_workers_option, build_extractor_settings

EXAMPLES = """examples:
  asergraph reextract
  asergraph reextract --parser stanza"""

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `asergraph reextract` to `parser`."""
    add_extractor_options(parser)
    add_workers_option(parser)
    conllu_help = "parse the text of CoNLL-U input whose trees the ledger does not have (default: skip it)"
    parser.add_argument("--parse-conllu", action="store_true", help=conllu_help)


def run(args: argparse.Namespace) -> int:
    """Re-extract with the options `args` and return the exit status. Raise `InputError` if there is no ledger."""
    from tqdm import tqdm

    from ..cypher.database import Neo4jDatabase
    from ..cypher.provenance import read_stats
    from ..ingest.reextraction import reextract_documents

    with Neo4jDatabase(build_extractor_settings(args)) as database:
        with tqdm(desc="Extracting", unit=" words", unit_scale=True, delay=1, disable=None) as progress_bar:
            report = reextract_documents(
                database,
                parse_conllu=args.parse_conllu,
                workers=args.workers,
                on_progress=lambda report: progress_bar.update(report.word_count - progress_bar.n),
            )
        log.info(
            f"Re-extracted {report.document_count:,} documents and {report.word_count:,} words, "
            f"{report.parsed_word_count:,} of them in this run."
        )
        log.info(format_graph_size(read_stats(database)))
    if report.kept_bootstrap_count or report.dropped_bootstrap_count:
        log.info(
            f"Bootstrapped relations: {report.kept_bootstrap_count:,} kept, {report.dropped_bootstrap_count:,} dropped "
            "because an eventuality is gone or the rules now relate the pair. `asergraph bootstrap` predicts them anew."
        )
    if report.treeless_part_count:
        log.warning(
            f"Skipped {report.treeless_part_count:,} parts of CoNLL-U input, because ledger format 1 did not store "
            "their trees.\nIngest those files again, or pass --parse-conllu to parse their text instead."
        )
    return EXIT_SKIPPED if report.treeless_part_count else 0
