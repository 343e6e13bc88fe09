"""Read files, directories or standard input into the graph.

A file that is read again replaces its documents, and only new text is parsed. A moved or compressed file is
recognized by its content. After an interruption, run the same command again. The exit status is 3 if input was
skipped.
"""

import argparse
import logging
from collections.abc import Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from .options import (
    add_extractor_options,
    add_input_options,
    add_workers_option,
    build_extractor_settings,
    build_read_options,
)

if TYPE_CHECKING:
    from ..ingest.transaction import IngestReport

EXAMPLES = """examples:
  asergraph ingest novel.txt reviews/
  asergraph ingest posts.jsonl.gz --text-field body
  cat notes.txt | asergraph ingest - --source notes
  asergraph ingest corpus/ --prune
  asergraph ingest corpus/ --ray auto"""

EXIT_SKIPPED = 3

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `asergraph ingest` to `parser`."""
    parser.add_argument("paths", metavar="PATH", nargs="+", help="a file, a directory, or - for standard input")
    source_help = "add the documents to the source NAME, keyed by id (default: each file is a source)"
    parser.add_argument("--source", metavar="NAME", help=source_help)
    replace_help = "overwrite documents whose ids another input supplied with different text (default: refuse the file)"
    parser.add_argument("--replace", action="store_true", help=replace_help)
    prune_help = "remove what was ingested from files under a PATH directory that no longer exist (default: list them)"
    parser.add_argument("--prune", action="store_true", help=prune_help)
    add_input_options(parser)
    add_extractor_options(parser)
    add_workers_option(parser)
    bootstrapped_help = "add unmarked relations, by the classifier that `asergraph bootstrap` saved or the bundled one"
    parser.add_argument("--bootstrapped", action="store_true", help=bootstrapped_help)
    parser.add_argument("--ray", metavar="ADDRESS", help="extract on Ray: HOST:PORT, ray://HOST:PORT, auto or local")
    storage_help = "where Ray's workers write shards, such as s3://bucket/shards (default: DATA/ledger/inbox)"
    parser.add_argument("--ray-storage", metavar="URI", help=storage_help)


def run(args: argparse.Namespace) -> int:
    """Ingest `args.paths` and return the exit status. Raise `InputError` if no input can be ingested."""
    from tqdm import tqdm
    from tqdm.contrib.logging import logging_redirect_tqdm

    from ..cypher.database import Neo4jDatabase
    from ..cypher.provenance import read_stats
    from ..ingest.executors.ray_cluster import open_ray_mapper
    from ..ingest.pipeline import ingest_paths

    settings = build_extractor_settings(args)
    labeler = None
    if args.bootstrapped:
        from ..ingest.bootstrap.labeling import create_labeler

        labeler = create_labeler(settings.data)
    with ExitStack() as stack:
        database = stack.enter_context(Neo4jDatabase(settings))
        mapper = stack.enter_context(open_ray_mapper(args.ray, args.workers)) if args.ray else None
        stack.enter_context(logging_redirect_tqdm())
        progress_bar = stack.enter_context(tqdm(desc="Reading", unit=" words", unit_scale=True, delay=1, disable=None))

        def log_commit(report: IngestReport) -> None:
            progress_bar.close()
            _log_changes(report, args.prune)

        report = ingest_paths(
            database,
            args.paths,
            build_read_options(args),
            source=args.source,
            replace=args.replace,
            prune=args.prune,
            workers=args.workers,
            mapper=mapper,
            inbox_uri=args.ray_storage,
            labeler=labeler,
            on_progress=lambda report: progress_bar.update(report.word_count - progress_bar.n),
            on_skip=lambda skip: log.warning("Skipped %s", skip),
            on_commit=log_commit,
        )
        log.info(format_graph_size(read_stats(database)))
    if report.skip_count:
        log.warning("Skipped: %s.", f"{report.skip_count:,}")
    if report.failed_input_count:
        log.warning("Files not ingested: %s. Their earlier documents are kept.", f"{report.failed_input_count:,}")
    return EXIT_SKIPPED if report.skip_count or report.failed_input_count else 0


def format_graph_size(stats: Mapping[str, Any]) -> str:
    """Return a sentence with the eventuality, edge and document counts in `stats`."""
    template = "The graph has {eventualities:,} eventualities and {edges:,} edges from {documents:,} documents."
    return template.format_map(stats)


def _log_changes(report: IngestReport, is_pruned: bool) -> None:
    changes = report.changes
    log.info(
        f"Read {report.document_count:,} documents and {report.word_count:,} words, "
        f"{report.parsed_word_count:,} of them new, at {report.word_count / report.elapsed_seconds:,.0f} words/s."
    )
    log.info(
        f"Documents: {changes.added:,} added, {changes.replaced:,} replaced, {changes.unchanged:,} unchanged, "
        f"{changes.removed:,} removed."
    )
    if report.moved_file_count:
        log.info("Moved files: %s.", f"{report.moved_file_count:,}")
    for name in report.missing_sources:
        log.warning("%s: %s", "Pruned" if is_pruned else "Missing file", name)
    if report.missing_sources and not is_pruned:
        log.warning("The documents of missing files stay in the graph. Pass --prune to remove them.")
