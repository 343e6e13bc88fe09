"""Applies a relation classifier to extractions, for `extract`, for `ingest` and for the whole ledger."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from ...core.document import Document
from ...core.eventuality import ExtractionResult
from ...core.relation import Relation, RelationType
from ...model.bootstrap.bilstm.classifier import BiLstmClassifier
from ...model.bootstrap.classifier import RelationClassifier, read_classifier_state
from ...model.bootstrap.pair_classifier import ENCODER_DIGEST_KEY, PairClassifier
from ...model.extraction.extractor import extract_documents
from ..ledger import Ledger
from ..ledger.bootstrap_relations import ExtractedPart, add_bootstrap_relations, list_shards, read_shard_parts
from .paths import get_classifier_path

type RelationsByPart = Mapping[str, list[Relation]]


def load_classifier(data: Path) -> RelationClassifier:
    """Return the classifier saved in the data directory `data`, or the bundled one if it has none.

    Raise `InputError` if the saved one is unreadable.
    """
    if not (path := get_classifier_path(data)).exists():
        return PairClassifier.load_pretrained()
    state = read_classifier_state(path)
    return PairClassifier.from_state(state) if ENCODER_DIGEST_KEY in state[0] else BiLstmClassifier.from_state(state)


@cache
def get_shared_classifier(data: Path) -> RelationClassifier:
    """Return `load_classifier(data)`, loaded once per process."""
    return load_classifier(data)


def predict_parts(classifier: RelationClassifier, parts: Sequence[ExtractedPart]) -> dict[str, list[Relation]]:
    """Return the relations that `classifier` finds in each of `parts`, by the part's key."""
    predictions = classifier.predict_relations([(part.text, part.extraction) for part in parts])
    return {part.key: relations for part, relations in zip(parts, predictions, strict=True)}


def label_ledger(
    classifier: RelationClassifier,
    ledger: Ledger,
    only_new: bool = False,
    read_predictions: Callable[[str], RelationsByPart] = lambda shard: {},
) -> Counter[RelationType]:
    """Replace the bootstrapped relations of `ledger` by those that `classifier` finds, and return their counts.

    With `only_new`, only the parts just ingested are labeled, and the other relations stay. `read_predictions` returns
    the results of `predict_parts` that are already known for a shard.
    """
    counts: Counter[RelationType] = Counter()

    def label_parts() -> Iterator[tuple[ExtractedPart, list[Relation]]]:
        for shard in list_shards(ledger, only_new):
            parts, known = read_shard_parts(ledger, shard, only_new), read_predictions(shard)
            predictions = {**known, **predict_parts(classifier, [part for part in parts if part.key not in known])}
            for part in parts:
                for relation in predictions[part.key]:
                    counts[relation.type] += part.copy_count
                yield part, predictions[part.key]

    add_bootstrap_relations(ledger, label_parts(), replace=not only_new)
    return counts


def create_labeler(data: Path) -> Callable[[Ledger], object]:
    """Return the callback of `ingest --bootstrapped`. Raise `InputError` if the classifier in `data` is unreadable."""
    return partial(label_ledger, load_classifier(data), only_new=True)


def extract_bootstrapped(
    parser_name: str, data: Path, documents: Sequence[Document], check_language: bool
) -> list[ExtractionResult]:
    """Return the result of `extract_documents`, plus the relations that the classifier of `data` finds."""
    extractions = extract_documents(parser_name, documents, check_language)
    extracted_texts = [(document.text, extraction) for document, extraction in zip(documents, extractions, strict=True)]
    predictions = get_shared_classifier(data).predict_relations(extracted_texts)
    for extraction, relations in zip(extractions, predictions, strict=True):
        extraction.relations += relations
    return extractions
