"""Query the graph, as the REST API does.

With --relation: the eventualities that HEAD leads to. With --tail: how HEAD leads to it.
With both: the sentences behind that edge. With neither: the edges around HEAD.
A HEAD of - reads one from each line of standard input, and prints one result or error for each. It needs --relation.
"""

import argparse
import sys
from typing import TYPE_CHECKING, Any

from ..core.relation import Origin, RelationType
from .requests import EXIT_USAGE, add_list_options

if TYPE_CHECKING:
    from ..service.graph_api import GraphApi
    from ..service.schemas.requests import GraphRequest

EXAMPLES = """examples:
  asergraph query "I am hungry" --relation Result
  asergraph query "It rains" --relation Result --relation Result
  asergraph query "I am hungry" --tail "I have lunch" --json
  asergraph query "I am hungry" --relation Result --tail "I have lunch"
  asergraph query "Bob is hungry" --relation Result --generalize --min-confidence 0.4
  asergraph query "I am tired" --limit 3
  asergraph query - --relation Result --json < heads.txt"""

_REQUIREMENTS = {"hops": "--tail alone", "where": "--relation, --tail or both"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`. They default to None, so the request model's defaults apply."""
    relations, origins = [relation.value for relation in RelationType], [origin.value for origin in Origin]
    parser.add_argument("head", metavar="HEAD", help="plain English, a node's text or an id")
    relation_help = f"one for each hop, up to three: {', '.join(relations)}"
    parser.add_argument("--relation", metavar="R", action="append", choices=relations, help=relation_help)
    parser.add_argument("--tail", metavar="T", help="a second eventuality")
    parser.add_argument("--hops", type=int, choices=(1, 2), help="with --tail: the path length (default: 1)")
    origin_help = "count only weight of this origin; may be repeated (default: all)"
    parser.add_argument("--origin", action="append", choices=[*origins, "all"], help=origin_help)
    flag = {"action": "store_const", "const": True}
    parser.add_argument("--inverse", **flag, help="also count Reason(b, a) as Result(a, b), and the like")
    parser.add_argument("--co-occurrence", **flag, help="with --tail: include Co_Occurrence with the discourse types")
    parser.add_argument("--generalize", **flag, help="pool the edges of similar eventualities; needs `asergraph index`")
    confidence_help = "with --generalize: omit results of lower confidence; 0 omits none (default: 0.6)"
    parser.add_argument("--min-confidence", type=float, metavar="C", help=confidence_help)
    rank_help = "the sort key (default: confidence with --generalize, otherwise probability)"
    parser.add_argument("--rank", choices=("probability", "lift"), help=rank_help)
    add_list_options(parser)


def run(args: argparse.Namespace) -> int:
    """Print the response to the request in `args`, and return the exit status: 2 for invalid options."""
    from ..service.errors import InvalidFieldsError
    from ..service.knowledge_graph import open_graph

    try:
        request = _build_request(args)
    except InvalidFieldsError as error:
        print(f"asergraph query: {error}", file=sys.stderr)
        return EXIT_USAGE
    with open_graph(args.data) as knowledge_graph:
        if args.head == "-":
            _print_outcomes(knowledge_graph, request.model_dump(exclude={"head"}), args.json)
        else:
            response = knowledge_graph.execute_request(request)
            print(response.model_dump_json() if args.json else response)
    return 0


def _print_outcomes(graph: GraphApi, options: dict[str, Any], as_json: bool) -> None:
    for line in sys.stdin.buffer:
        batch = graph.find_eventualities_batch([line.decode("utf-8-sig", "replace")], **options)
        if batch.loading:
            print(*batch.list_warnings(), file=sys.stderr)
        outcome = batch[0]
        print(outcome.model_dump_json() if as_json else outcome.error or outcome.result, flush=True)


def _build_request(args: argparse.Namespace) -> GraphRequest[Any]:
    from ..service.errors import InvalidFieldsError
    from ..service.schemas.requests import EventualitiesRequest, EvidenceRequest, NeighborhoodRequest, RelationsRequest

    field_names = EventualitiesRequest.model_fields | RelationsRequest.model_fields
    fields = {name: value for name, value in vars(args).items() if name in field_names and value not in (None, [])}
    if args.head == "-" and (args.tail is not None or not args.relation):
        raise InvalidFieldsError([("HEAD", "- needs --relation and no --tail")])
    if args.tail is None:
        request_type = EventualitiesRequest if args.relation else NeighborhoodRequest
    elif not args.relation:
        request_type = RelationsRequest
    elif len(args.relation) == 1:
        request_type = EvidenceRequest
        fields["relation"] = args.relation[0]
    else:
        raise InvalidFieldsError([("--relation", "with --tail give one, or none and --hops 2")])
    for name in fields:
        if name not in request_type.model_fields:
            requirement = _REQUIREMENTS.get(name, "one of --relation and --tail")
            raise InvalidFieldsError([(f"--{name.replace('_', '-')}", f"it needs {requirement}")])
    return request_type.create(**fields)
