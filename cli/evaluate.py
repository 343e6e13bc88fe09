"""Score the graph on a test set, exact and generalized side by side, with 95% confidence intervals.

wsc         JSON Lines with text, pronoun, pronoun_start, candidates and label
copa        JSON Lines with premise, asks_for (cause or effect), choices and label
conceptnet  a table with the columns relation, head and tail

A label counts from 0. Nothing of the set is stored.
"""

import argparse
import json
import logging
import sys
from pathlib import Path
from typing import Any

from .options import add_encoding_option, parse_positive_int

EXAMPLES = """examples:
  asergraph evaluate wsc wsc273.jsonl
  asergraph evaluate copa copa-dev.jsonl --json
  asergraph evaluate conceptnet conceptnet-omcs.tsv --heat-map relations.svg
  asergraph evaluate wsc wsc273.jsonl --language-model google-bert/bert-base-uncased --train wscr-train.jsonl"""

DEFAULT_MINUTES = 20

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    parser.add_argument("dataset", metavar="SET", choices=("wsc", "copa", "conceptnet"), help="one of %(choices)s")
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument("--heat-map", type=Path, metavar="FILE.svg", help="for conceptnet: draw the paper's Figure 7")
    add_encoding_option(parser)
    fine_tuning = parser.add_argument_group(
        "for wsc: fine-tune a masked language model instead, with the [train] extra"
    )
    fine_tuning.add_argument("--language-model", metavar="NAME", help="a BERT or RoBERTa model's name or directory")
    fine_tuning.add_argument("--train", type=Path, metavar="FILE", help="more schemas to train on, shaped like the set")
    fine_tuning.add_argument(
        "--minutes", type=parse_positive_int, metavar="N", help=f"to train each row (default: {DEFAULT_MINUTES})"
    )


def run(args: argparse.Namespace) -> int:
    """Print the scores of the evaluation that `args` selects, and return the exit status."""
    usage_errors = {
        "--heat-map is for conceptnet": args.heat_map and args.dataset != "conceptnet",
        "--language-model is for wsc": args.language_model and args.dataset != "wsc",
        "--train and --minutes need --language-model": (args.train or args.minutes) and not args.language_model,
    }
    for message in filter(usage_errors.get, usage_errors):
        print(f"asergraph evaluate: {message}", file=sys.stderr)
        return 2
    evaluate = (
        _evaluate_language_model
        if args.language_model
        else _evaluate_conceptnet
        if args.dataset == "conceptnet"
        else _evaluate_questions
    )
    scores, table = evaluate(args)
    print(json.dumps(scores) if args.json else table)
    if args.heat_map:
        from ..evaluation.heat_map import render_heat_map

        args.heat_map.write_text(render_heat_map(scores["heat_map"]), "utf-8")
    return 0


def _evaluate_questions(args: argparse.Namespace) -> tuple[dict[str, Any], str]:
    from ..evaluation import copa, datasets, wsc
    from ..evaluation.metrics import build_score_rows
    from ..service.knowledge_graph import open_graph
    from ..service.schemas.rendering import format_text_table

    with open_graph(args.data) as knowledge:
        context = knowledge.context
        if args.dataset == "wsc":
            scores = wsc.evaluate_wsc(context, datasets.read_items(args.file, datasets.WinogradItem, args.encoding))
        else:
            scores = copa.evaluate_copa(context, datasets.read_items(args.file, datasets.CopaItem, args.encoding))
        scores["stale"] = context.index_cache.read_view(context.database).is_stale
    if scores["stale"]:
        log.warning("The index is missing or stale. Run `asergraph index`.")
    levels = {f"  by {name}": level for name, level in scores.get("by_level", {}).items()}
    scores_by_method = {"exact": scores["exact"], "generalized": scores} | levels | scores["baselines"]
    return scores, format_text_table(build_score_rows(scores_by_method))


def _evaluate_language_model(args: argparse.Namespace) -> tuple[dict[str, Any], str]:
    from ..core.errors import require_extra
    from ..core.settings import Settings
    from ..evaluation.datasets import WinogradItem, read_items
    from ..evaluation.fine_tuning import build_graph_examples, evaluate_language_model
    from ..evaluation.metrics import build_score_rows
    from ..service.schemas.rendering import format_text_table

    require_extra("train", "torch", "transformers")
    items = read_items(args.file, WinogradItem, args.encoding)
    training = read_items(args.train, WinogradItem, args.encoding) if args.train else []
    settings, minutes = Settings.from_environment(args.data), args.minutes or DEFAULT_MINUTES
    examples = build_graph_examples(settings, items)
    log.info(f"The graph's edges gave {len(examples):,} examples.")
    scores = evaluate_language_model(items, examples, training, args.language_model, minutes, settings.parser)
    return scores, format_text_table(build_score_rows(scores["rows"]))


def _evaluate_conceptnet(args: argparse.Namespace) -> tuple[dict[str, Any], str]:
    from ..evaluation.conceptnet import evaluate_conceptnet
    from ..evaluation.datasets import read_tuples
    from ..evaluation.metrics import format_percentage
    from ..service.knowledge_graph import open_graph
    from ..service.schemas.rendering import format_text_table

    tuples = read_tuples(args.file, args.encoding)
    with open_graph(args.data) as knowledge:
        scores = evaluate_conceptnet(knowledge.context, tuples)
    exact, generalized = (
        item["by_relation"] | {"Overall": item, "Shuffled": item["shuffled"]} for item in (scores["exact"], scores)
    )
    coverage = [
        {"relation": name, "pairs": row["total"]}
        | {"exact": exact[name]["covered"], "exact share": format_percentage(exact[name], "coverage")}
        | {"generalized": row["covered"], "generalized share": format_percentage(row, "coverage")}
        for name, row in generalized.items()
    ]
    heat_map = scores["heat_map"]
    types = [
        {"edge": relation_type} | {name: f"{heat_map[name][relation_type]:4.0%}" for name in heat_map}
        for relation_type in next(iter(heat_map.values()))
    ]
    return scores, f"{format_text_table(coverage)}\n\n{format_text_table(types)}"
