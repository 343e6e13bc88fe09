"""Answer a question in plain English, with the sentences that say so, as GET /ask does.

Ask for causes, effects, what comes before or after, conditions, or whether one thing causes another.
The first use downloads a 330 MB reader model, unless ASERGRAPH_READER_MODEL is none; it also works without one.
"""

import argparse
import sys

from .options import add_json_option, add_where_option, parse_positive_int

EXAMPLES = """examples:
  asergraph ask "Why did the site go down?"
  asergraph ask "What causes data loss?" --where team=storage --limit 3
  asergraph ask "Did the ranking model cause the slowdown?"
  asergraph ask - --json < questions.txt"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `ask` to `parser`."""
    question_help = "a question, a statement or a noun phrase; - reads one from each line of standard input"
    parser.add_argument("question", metavar="QUESTION", nargs="+", help=question_help)
    limit_help = "the maximum number of answers to a question (default: 5)"
    parser.add_argument("--limit", metavar="N", type=parse_positive_int, default=5, help=limit_help)
    add_where_option(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    """Print the answers to each question, and return the exit status: 2 for invalid options."""
    from ..service.errors import InvalidFieldsError
    from ..service.knowledge_graph import open_graph
    from ..service.schemas.question_answering import AnswerOptions, AskRequest

    options = {"where": args.where, "limit": args.limit}
    try:
        AnswerOptions.create(**options)
        request = None if args.question == ["-"] else AskRequest.create(q=" ".join(args.question), **options)
    except InvalidFieldsError as error:
        print(f"asergraph ask: {error}", file=sys.stderr)
        return 2
    with open_graph(args.data) as graph:
        if request:
            responses = [graph.execute_request(request)]
        else:
            lines = (line.decode("utf-8-sig", "replace").strip() for line in sys.stdin.buffer)
            responses = (graph.answer_questions([line], **options).results[0] for line in lines if line)
        for answers in responses:
            print(answers.model_dump_json() if args.json else answers, flush=True)
    return 0
