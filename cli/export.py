"""Write the graph, or a part of it, to a directory: as tables, as text triples, or for ASER or Neo4j's importer."""

import argparse
import logging
import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import InputError
from ..core.relation import Origin, RelationType
from .options import add_where_option, parse_positive_int

if TYPE_CHECKING:
    from ..ingest.exchange.selection import GraphSelection

EXAMPLES = """examples:
  asergraph export out
  asergraph export out --format aser
  asergraph export out --format parquet --head "I am hungry" --hops 2
  asergraph export out --triples --relation Reason --relation Result --where team=web"""

FORMATS = ("tsv", "parquet", "aser", "aser1", "neo4j")
TRIPLE_FORMATS = ("tsv", "parquet")

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `export` to `parser`."""
    directory_help = "created if missing; only an earlier export's files are replaced"
    parser.add_argument("output_directory", metavar="DIR", type=Path, help=directory_help)
    format_help = "aser is a KG.db of ASER 2.x, aser1 one of 1.0, neo4j the files of neo4j-admin (default: tsv)"
    parser.add_argument("--format", choices=FORMATS, default="tsv", help=format_help)
    triples_help = "write one table with a row for each statement of an edge: its sentence, document and PersonX form"
    parser.add_argument("--triples", action="store_true", help=triples_help)
    relations, origins = [relation.value for relation in RelationType], [origin.value for origin in Origin]
    relation_help = "only edges of this type; may be repeated"
    parser.add_argument("--relation", metavar="R", action="append", default=[], choices=relations, help=relation_help)
    origin_help = "only weight of this origin; may be repeated"
    parser.add_argument("--origin", action="append", default=[], choices=origins, help=origin_help)
    weight_help = "only edges with at least this much selected weight"
    parser.add_argument("--min-weight", metavar="W", type=_parse_weight, default=0, help=weight_help)
    add_where_option(parser)
    head_help = "only the subgraph around this eventuality, as GET /subgraph finds it, of up to 10,000 nodes"
    parser.add_argument("--head", metavar="HEAD", help=head_help)
    parser.add_argument("--hops", metavar="N", type=parse_positive_int, help="with --head: the radius (default: 2)")


def run(args: argparse.Namespace) -> int:
    """Export the graph as `args` specify, and return the exit status."""
    from ..core.settings import Settings
    from ..ingest.exchange.exporter import export_graph, export_triples
    from ..ingest.exchange.selection import SelectedGraph
    from ..ingest.ledger import Ledger
    from ..model.generalization.taxonomy import Taxonomy
    from ..model.wordnet import find_wordnet

    if args.triples and args.format not in TRIPLE_FORMATS:
        raise InputError(f"--triples needs --format {' or '.join(TRIPLE_FORMATS)}, not {args.format}.")
    settings, selection = Settings.from_environment(args.data), _build_selection(args)
    with Ledger.open(settings.data) as ledger:
        if args.triples:
            taxonomy = Taxonomy(find_wordnet(settings))
            files = export_triples(SelectedGraph(ledger, selection), args.output_directory, args.format, taxonomy)
        else:
            files = export_graph(ledger, args.output_directory, args.format, selection)
    log.info("Wrote %s in %s.", ", ".join(file.name for file in files), args.output_directory)
    if args.format == "neo4j":
        log.info(
            "In that directory, with the server stopped, run: neo4j-admin database import full $(cat arguments.txt)"
        )
    return 0


def _build_selection(args: argparse.Namespace) -> GraphSelection:
    from ..core.document_filter import DocumentFilter
    from ..ingest.exchange.selection import GraphSelection

    relations, origins = frozenset(map(RelationType, args.relation)), frozenset(map(Origin, args.origin))
    selection = GraphSelection(relations, origins, args.min_weight, DocumentFilter.parse(args.where))
    if args.head is not None:
        return replace(selection, node_ids=_find_subgraph_ids(args))
    if args.hops:
        raise InputError("--hops needs --head.")
    return selection


def _find_subgraph_ids(args: argparse.Namespace) -> frozenset[str]:
    from ..service.knowledge_graph import open_graph
    from ..service.schemas.subgraph import MAX_SUBGRAPH_NODES, SubgraphRequest
    from .requests import build_request

    args.max_nodes = MAX_SUBGRAPH_NODES
    request = build_request(SubgraphRequest, args)
    with open_graph(args.data) as knowledge_graph:
        subgraph = knowledge_graph.execute_request(request)
    if subgraph.truncated:
        log.warning("The subgraph is truncated at %d nodes. Select fewer hops or relations.", len(subgraph.nodes))
    return frozenset(node.id for node in subgraph.nodes)


def _parse_weight(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a finite number of 0 or more")
    return float(text)
