"""Winograd schema evaluation (the ASER paper's section 6.1), by the methods of POST /resolve."""

import logging
from collections.abc import Sequence

from tqdm import tqdm

from ..model.extraction.extractor import get_shared_extractor
from ..service.handlers.context import HandlerContext
from ..service.handlers.coreference import decide_by_graph, decide_by_model, load_resolver_model
from .datasets import WinogradItem
from .metrics import Scores, score_choices

METHOD_NAMES = {"similar": "like words", "language_model": "language model"}

log = logging.getLogger(__name__)


def evaluate_wsc(context: HandlerContext, items: Sequence[WinogradItem]) -> Scores:
    """Return the scores of `items` on the graph and the language model of `context`, and those of each method."""
    labels, index = [item.label for item in items], context.index_cache.read_view(context.database)
    model, warning = load_resolver_model(context.settings)
    if warning:
        log.warning(warning)
    graph_decisions, decisions = [], []
    for item in tqdm(items, leave=False, disable=None):
        schema, (sentences,) = item.to_schema(), get_shared_extractor(context.settings.parser).parser.parse([item.text])
        graph_decisions.append(decision := decide_by_graph(context.database, index, schema, sentences, generalize=True))
        decisions.append(decide_by_model(model, schema, sentences, decision) if model else decision)
    return score_choices((decision.choice for decision in decisions), labels) | {
        "exact": score_choices((item.choice if item.how == "exact" else None for item in graph_decisions), labels),
        "by_level": {
            name: score_choices((decision.choice if decision.how == how else None for decision in decisions), labels)
            for how, name in METHOD_NAMES.items()
        },
        "baselines": {
            "graph only": score_choices((decision.choice for decision in graph_decisions), labels),
            "first candidate": score_choices([0] * len(items), labels),
        },
    }
