"""Check the libraries, the parser, the models, the extras, Java, the database and the data directory.

The exit status is 1 if a check failed. An absent optional component is no failure, and neither is a warning, which
names a command that is due, such as `asergraph reextract`.
"""

import argparse
import json

from .options import add_parser_option

EXAMPLES = """examples:
  asergraph doctor
  asergraph doctor --parser stanza"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `doctor` to `parser`."""
    add_parser_option(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    """Print the findings for the settings in `args`, and return 1 if a check failed."""
    from ..core.settings import Settings
    from .diagnostics import run_checks

    findings = []
    for finding in run_checks(Settings.from_environment(args.data, args.parser)):
        findings.append(finding)
        if not args.json:
            print(f"{finding.status:<9}{finding.check:<17}{finding.detail}", flush=True)
    if args.json:
        print(json.dumps([finding._asdict() for finding in findings]))
    return int(any(finding.status == "failed" for finding in findings))
