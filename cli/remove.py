"""Remove sources or single documents from the graph, the ledger, the job queue and all derived data.

A source is the path of a file or an import, a name given to --source or POST /documents, `bootstrap` or `entailment`.
A directory selects all sources under it: they are listed, and at a terminal must be confirmed. The files themselves
are not touched, and need not exist. After an interruption, run the same command again.
Neo4j's own files keep the text until `asergraph rebuild --purge`.
"""

import argparse
import logging
import sys
from functools import partial
from pathlib import Path

from .ingest import format_graph_size

EXAMPLES = """examples:
  asergraph remove novel.txt
  asergraph remove notes
  asergraph remove tickets.jsonl --id 1042
  asergraph remove corpus/ --yes
  asergraph remove --list"""

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `asergraph remove` to `parser`."""
    group = parser.add_mutually_exclusive_group(required=True)
    group.add_argument("sources", metavar="SOURCE", nargs="*", default=[], help="a path, a directory or a name")
    group.add_argument("--list", action="store_true", help="only print each source's kind, document count and name")
    parser.add_argument("--id", metavar="ID", help="remove only this document of the one SOURCE")
    parser.add_argument("--yes", action="store_true", help="remove a directory's sources without confirmation")


def run(args: argparse.Namespace) -> int:
    """Remove `args.sources`, or list all sources. Raise `NotFoundError` if an argument selects no source."""
    from ..core.settings import Settings
    from ..cypher.database import Neo4jDatabase
    from ..cypher.provenance import read_stats
    from ..ingest.ledger import Ledger
    from ..ingest.removal import remove_document, remove_sources

    if args.id is not None and len(args.sources) != 1:
        print("asergraph remove: --id takes exactly one SOURCE.", file=sys.stderr)
        return 2
    settings = Settings.from_environment(args.data)
    if args.list:
        with Ledger.open(settings.data) as ledger:
            sources = ledger.sources.list_sources()
        for source in sources:
            print(source.kind, source.documents, source.name, sep="\t")
        return 0
    with Neo4jDatabase(settings) as database:
        if args.id is not None:
            document_count = remove_document(database, args.sources[0], args.id)
            subject = f"{args.id} from {args.sources[0]}"
        else:
            sources, document_count = remove_sources(database, args.sources, partial(_confirm_removal, args.yes))
            subject = sources[0] if len(sources) == 1 else f"{len(sources):,} sources"
        log.info("Removed %s. Documents: %s removed.", subject, f"{document_count:,}")
        log.info(format_graph_size(read_stats(database)))
    return 0


def _confirm_removal(assume_yes: bool, names: list[str]) -> bool:
    from ..ingest.ledger.identifiers import is_missing_source

    log.info("Sources to remove:")
    for name in names:
        is_only_copy = Path(name).is_absolute() and is_missing_source(name)
        log.info("  %s%s", name, " (the file is missing: the ledger may have the only copy)" if is_only_copy else "")
    if assume_yes or not sys.stdin.isatty():
        return True
    print(f"Remove {len(names):,} source{'' if len(names) == 1 else 's'}? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
