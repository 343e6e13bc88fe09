"""Runs an endpoint as a command: options named like the request's fields become the request."""

import argparse
import sys
from typing import TYPE_CHECKING, Any

from .options import add_json_option, add_where_option

if TYPE_CHECKING:
    from ..service.schemas.requests import GraphRequest

EXIT_USAGE = 2


def add_list_options(parser: argparse.ArgumentParser) -> None:
    """Add --limit, --offset, --where and --json to `parser`. None stands for the request model's default."""
    parser.add_argument("--limit", metavar="N", type=int, help="the maximum number of results (default: 10)")
    parser.add_argument("--offset", metavar="N", type=int, help="the number of results to skip (default: 0)")
    add_where_option(parser)
    add_json_option(parser)


def build_request[RequestT: GraphRequest[Any]](request_type: type[RequestT], args: argparse.Namespace) -> RequestT:
    """Return a `request_type` of the values in `args` that are not None. Raise `InvalidFieldsError` if invalid."""
    fields = {name: value for name in request_type.model_fields if (value := getattr(args, name, None)) is not None}
    return request_type.create(**fields)


def run_request(request_type: type[GraphRequest[Any]], args: argparse.Namespace) -> int:
    """Print the response to the `request_type` in `args`, and return the exit status: 2 for invalid options."""
    from ..service.errors import InvalidFieldsError
    from ..service.knowledge_graph import open_graph

    try:
        request = build_request(request_type, args)
    except InvalidFieldsError as error:
        print(f"asergraph {args.command}: {error}", file=sys.stderr)
        return EXIT_USAGE
    with open_graph(args.data) as knowledge_graph:
        response = knowledge_graph.execute_request(request)
    print(response.model_dump_json() if args.json else response)
    return 0
