"""The `asergraph` command. Only the chosen command's module is imported, so that it starts quickly."""

import argparse
import importlib
import io
import keyword
import logging
import os
import sys
from collections.abc import Sequence

from ..core.errors import AsergraphError

COMMANDS = {
    "demo": "build a graph from the bundled sample, and serve it",
    "ingest": "read files, directories or standard input into the graph",
    "serve": "serve the REST API and the explorer",
    "ask": "answer a question in plain English, with the sentences that say so",
    "causes": "list what causes a topic, grouped and counted by document",
    "effects": "list what a topic causes, grouped and counted by document",
    "paths": "list chains of causes and effects",
    "search": "find eventualities by their words",
    "mcp": "serve read-only tools to a language model",
    "query": "ask what follows from an eventuality, or how two are related",
    "extract": "print the eventualities and relations of each document as JSON",
    "parse": "print dependency trees as CoNLL-U",
    "stats": "count what the graph holds",
    "worker": "run the jobs that POST /documents queued",
    "remove": "remove sources from the graph",
    "reextract": "extract the stored text again with the current parser and rules",
    "rebuild": "reload Neo4j from the ledger",
    "export": "write the graph as TSV, Parquet or an ASER database",
    "import": "add a graph from TSV, Parquet or an ASER database",
    "bootstrap": "learn the relations that no connective marks",
    "entail": "learn, solve and check entailment graphs",
    "index": "update the concepts and embeddings that generalized answers need",
    "evaluate": "score the graph on Winograd schemas, COPA or ConceptNet",
    "db": "show or stop the local Neo4j",
    "doctor": "check the parser, the extras, Java and the database",
    "train-parser": "train the built-in parser",
    "train-resolver": "fine-tune the language model that resolves pronouns",
    "train-classifier": "train the classifier that `bootstrap` starts from",
}

EXAMPLES = """examples:
  asergraph demo
  asergraph ingest novel.txt
  asergraph query "I am hungry" --relation Result
  asergraph serve"""

EXIT_INTERRUPTED = 130


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    """Add `--data` and `--debug` to `parser`, without defaults, since they can precede or follow the command."""
    group = parser.add_argument_group("shared options")
    data_help = "the data directory (default: ASERGRAPH_DATA or ./asergraph-data)"
    group.add_argument("--data", metavar="DIR", default=argparse.SUPPRESS, help=data_help)
    group.add_argument("--debug", action="store_true", default=argparse.SUPPRESS, help="show tracebacks")


def build_parser(selected_command: str | None) -> argparse.ArgumentParser:
    """Return the argument parser. Only `selected_command` gets its arguments, so only its module is imported."""
    formatter_class = argparse.RawDescriptionHelpFormatter
    description = "Turn English text into a knowledge graph of what happens and why."
    parser = argparse.ArgumentParser(
        "asergraph", description=description, epilog=EXAMPLES, formatter_class=formatter_class
    )
    add_shared_options(parser)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True, title="commands")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, formatter_class=formatter_class, add_help=name == selected_command
        )
        if name == selected_command:
            module_name = name.replace("-", "_") + "_" * keyword.iskeyword(name)
            module = importlib.import_module(f".{module_name}", __package__)
            command.description, command.epilog = module.__doc__, module.EXAMPLES
            module.add_arguments(command)
            add_shared_options(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line `argv`, and return the exit status."""
    selected_command = build_parser(None).parse_known_args(argv)[0].command
    args = build_parser(selected_command).parse_args(argv, argparse.Namespace(data=None, debug=False))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results are UTF-8 in every locale
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    logging.getLogger("asergraph").setLevel(logging.DEBUG if args.debug else logging.INFO)
    try:
        status = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        # The consumer, such as `head`, closed the pipe. The flush at exit would raise the error again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if args.debug:
            raise
        is_expected = isinstance(error, AsergraphError | OSError)
        message = (
            str(error) if is_expected else f"{type(error).__name__}: {error}\nRun it with --debug for the traceback."
        )
        print(f"asergraph: {message}", file=sys.stderr)
        return 1
    return status
