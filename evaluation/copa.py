"""COPA: chooses a premise's cause or effect by the graph's edges."""

from collections.abc import Sequence

import numpy as np

from ..core.errors import InputError
from ..core.relation import RelationType
from ..cypher import generalization
from ..cypher.retrieval import PathOptions
from ..model.generalization.plausibility import PlausibilityModel
from ..service.generalization.aggregation import MAX_EXACT_EDGES
from ..service.handlers.context import HandlerContext
from ..service.handlers.coreference import select_leader
from .datasets import CopaItem
from .metrics import Scores, score_choices

RELATIONS_BY_QUESTION_TYPE = {
    "effect": (RelationType.RESULT, RelationType.PRECEDENCE),
    "cause": (RelationType.REASON, RelationType.SUCCESSION, RelationType.CONDITION),
}
MIN_MARGIN = 0.015  # chosen on COPA's development set, to leave about one in eight unanswered

_CHOICE_INDEXES = (0, 1)
_EPSILON = 1e-9


def evaluate_copa(context: HandlerContext, items: Sequence[CopaItem]) -> Scores:
    """Return the scores of `items` on the graph of `context`, with baselines.

    Raise `NotFoundError` if there is no index, and `InputError` if it has no vectors.
    """
    index = context.index_cache.read_view(context.database)
    index.require_index()
    if not (edges := index.reader.load_edge_table()):
        raise InputError("The index has no vectors. Run `asergraph index --max-vectors 2000000`.")
    meanings, texts = edges.meanings, [text for item in items for text in (item.premise, *item.choices)]
    embeddings = index.reader.load_embedder().embed(texts).reshape(len(items), 3, -1)
    vectors = meanings.project(embeddings)
    earlier, later = meanings.node_meanings[np.array(edges.stored.list_ordered_pairs()[1:])]
    calibrated = index.reader.load_confidence_model()
    model = calibrated.plausibility if calibrated else PlausibilityModel.fit(meanings.get_vectors, earlier, later)

    def choose_by_plausibility(plausibility: PlausibilityModel) -> list[int | None]:
        return [
            select_leader(
                _CHOICE_INDEXES,
                plausibility.score_tails(
                    item_vectors[0], item_vectors[1:], RELATIONS_BY_QUESTION_TYPE[item.asks_for][0]
                ).tolist(),
                MIN_MARGIN,
            )
            for item, item_vectors in zip(items, vectors, strict=True)
        ]

    exact = [select_leader(_CHOICE_INDEXES, _read_edge_weights(context, item), _EPSILON) for item in items]
    generalized = [
        fallback if choice is None else choice
        for choice, fallback in zip(exact, choose_by_plausibility(model), strict=True)
    ]
    by_embeddings = [
        select_leader(_CHOICE_INDEXES, (item_vectors[1:] @ item_vectors[0]).tolist(), _EPSILON)
        for item_vectors in embeddings
    ]
    shuffled_model = PlausibilityModel.fit(meanings.get_vectors, earlier, np.random.default_rng(0).permutation(later))
    baselines = {
        "shuffled edges": choose_by_plausibility(shuffled_model),
        "embeddings only": by_embeddings,
        "embeddings, same questions": [
            None if choice is None else baseline for choice, baseline in zip(generalized, by_embeddings, strict=True)
        ],
    }
    labels = [item.label for item in items]
    return score_choices(generalized, labels) | {
        "exact": score_choices(exact, labels),
        "baselines": {name: score_choices(choices, labels) for name, choices in baselines.items()},
    }


def _read_edge_weights(context: HandlerContext, item: CopaItem) -> list[float]:
    """Return, for each choice of `item`, the weight of the edges from the premise's eventualities to its own."""
    premise, *choices = (
        {eventuality.id for eventuality in context.resolver.extract_eventualities(text)}
        for text in (item.premise, *item.choices)
    )
    relation_types, options = RELATIONS_BY_QUESTION_TYPE[item.asks_for], PathOptions(inverse=True)
    edges = generalization.read_edges(
        context.database, premise, relation_types, options, MAX_EXACT_EDGES, choices[0] | choices[1]
    )
    return [sum(edge.weight for edge in edges if edge.end.id in ids) for ids in choices]
