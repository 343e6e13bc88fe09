"""Section 6.1.2: Table 8's four rows for a masked language model, with and without the graph and a training set."""

import logging
import re
import time
from collections.abc import Sequence
from itertools import islice

from tqdm import tqdm

from ..core.arrow_rows import iterate_rows
from ..core.errors import InputError
from ..core.relation import RelationType
from ..core.settings import Settings
from ..ingest.ledger import Ledger, aggregation
from ..model.coreference.winograd_schema import WinogradSchema
from ..model.generalization.concepts import AnalyzedEventuality
from ..model.generalization.index_directory import IndexDirectory
from ..model.wordnet import find_wordnet
from .datasets import WinogradItem
from .metrics import Scores
from .training_examples import EdgeEndpoint, TrainingExample, build_example

GRAPH_EPOCHS, TRAINING_EPOCHS = 1, 10
MAX_EDGES = 2_000_000  # enough for more examples than the time limit allows
MAX_EVENTUALITY_WORDS = 12  # longer eventualities are more often misparsed

log = logging.getLogger(__name__)


def build_graph_examples(settings: Settings, items: Sequence[WinogradItem]) -> list[TrainingExample]:
    """Return label-balanced examples from the discourse edges in the ledger of `settings`, excluding `items`."""
    taxonomy = IndexDirectory(settings.data).load_taxonomy(find_wordnet(settings))
    with Ledger.open(settings.data) as ledger:
        stored = (
            edge
            for batch in aggregation.stream_edges(ledger)
            for edge in iterate_rows(batch.select(["head", "type", "tail"]))
        )
        edges = list(islice((edge for edge in stored if edge[1] != RelationType.CO_OCCURRENCE), MAX_EDGES))
        ends = {id for head, _, tail in edges for id in (head, tail)}
        nodes = {
            id: node
            for batch in aggregation.stream_eventualities(ledger)
            for id, *node in iterate_rows(batch.select(["id", "name", "text", "structure"]))
            if id in ends and node[1].count(" ") < MAX_EVENTUALITY_WORDS
        }
    examples: dict[str, TrainingExample] = {}
    for first, relation_type, second in tqdm(edges, "Edges", leave=False, disable=None):
        if first in nodes and second in nodes and first != second:
            pair = nodes[first], nodes[second]
            head, tail = (
                EdgeEndpoint(name, AnalyzedEventuality(text, structure, taxonomy)) for name, text, structure in pair
            )
            if example := build_example(head, RelationType(relation_type), tail):
                examples[example.schema.text] = example
    filtered_examples = _exclude_test_sentences(items, list(examples.values()))
    by_label = ([example for example in filtered_examples if example.label == label] for label in (0, 1))
    return [example for pair in zip(*by_label, strict=False) for example in pair]


def evaluate_language_model(
    items: Sequence[WinogradItem],
    graph_examples: Sequence[TrainingExample],
    training: Sequence[WinogradItem],
    model_name: str,
    minutes: float,
    parser_name: str,
) -> Scores:
    """Return the scores of `model_name` on `items`: alone, and fine-tuned on `graph_examples`, `training` and both.

    Each set gets half of `minutes`, so the run on both continues from the run on the graph. The parser `parser_name`
    analyzes the sentences. Raise `InputError` if `graph_examples` is empty or the model cannot be loaded.
    """
    from ..model.coreference.fine_tuning import ClozeTrainer, LabeledCloze  # imports torch
    from .resolver_training import build_clozes, score_trainer

    if not graph_examples:
        raise InputError("The graph's edges give no examples. Ingest more text.")
    test_clozes = build_clozes([item.to_example() for item in items], parser_name)
    training_clozes = build_clozes(
        _exclude_test_sentences(items, [item.to_example() for item in training]), parser_name
    )
    rows: dict[str, Scores] = {}

    def add_row(name: str, trainer: ClozeTrainer, clozes: Sequence[LabeledCloze] = (), epochs: int = 0) -> None:
        start_time = time.process_time()
        cost = {"examples_seen": sum(epoch.example_count for epoch in trainer.train(clozes, epochs, 30 * minutes))}
        cost |= {"cpu_seconds": round(time.process_time() - start_time)}
        rows[name] = score_trainer(trainer, test_clozes) | cost
        log.info("%s: %d right, after %d examples.", name, rows[name]["right"], cost["examples_seen"])

    trainer = ClozeTrainer(model_name)
    add_row("model", trainer)
    add_row("model+graph", trainer, build_clozes(graph_examples, parser_name), GRAPH_EPOCHS)
    if training_clozes:
        add_row("model+graph+training", trainer, training_clozes, TRAINING_EPOCHS)
        add_row("model+training", ClozeTrainer(model_name), training_clozes, TRAINING_EPOCHS)
    return {
        "model": model_name,
        "graph_examples": len(graph_examples),
        "training_examples": len(training_clozes),
        "rows": rows,
    }


def _exclude_test_sentences(items: Sequence[WinogradItem], examples: list[TrainingExample]) -> list[TrainingExample]:
    """Return `examples` without those that equal a sentence of `items`, ignoring the pronoun."""

    def tokenize_schema(schema: WinogradSchema) -> tuple[str, ...]:
        start, end = schema.pronoun
        return tuple(re.findall(r"\w+", f"{schema.text[:start]} {schema.text[end:]}".lower()))

    test_sentences = {tokenize_schema(item.to_schema()) for item in items}
    return [example for example in examples if tokenize_schema(example.schema) not in test_sentences]
