"""Run the jobs that POST /documents queued in the data directory.

`asergraph serve` runs a worker itself, unless it is given --no-worker. A second worker on one directory waits as a
standby.
"""

import argparse
import logging

from ..core.errors import AsergraphError
from ..core.signals import exit_on_sigterm
from .options import add_extractor_options, add_workers_option, build_extractor_settings

EXAMPLES = """examples:
  asergraph worker
  asergraph worker --retry-failed --drain"""

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `asergraph worker` to `parser`."""
    parser.add_argument("--drain", action="store_true", help="exit when the queue is empty")
    retry_help = "first requeue the failed jobs; they skip the ids that have a newer document"
    parser.add_argument("--retry-failed", action="store_true", help=retry_help)
    parser.add_argument("--check", action="store_true", help="only check for a running worker; exit with 1 if none")
    add_extractor_options(parser)
    add_workers_option(parser)


def run(args: argparse.Namespace) -> int:
    """Run a worker with the options `args`. With --check, raise `AsergraphError` if none is running."""
    from ..ingest.jobs.worker import JobWorker

    settings = build_extractor_settings(args)
    worker = JobWorker(settings, args.workers)
    if args.check:
        if not worker.is_running_elsewhere():
            raise AsergraphError(f"No worker is running on {settings.data}.")
        return 0
    if args.retry_failed:
        log.info("Failed jobs requeued: %d.", worker.retry_failed_jobs())
    exit_on_sigterm()
    log.info("Running jobs from %s.", settings.data)
    worker.run(args.drain)
    return 0
