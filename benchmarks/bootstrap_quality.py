"""Measures a data directory's classifier against PDTB-3 style relations: by type, by register, and on shuffled text.

python benchmarks/bootstrap_quality.py gum-dev.jsonl --data asergraph-data
python benchmarks/bootstrap_quality.py gum-train.jsonl --unseen-genres --threshold 0.4 0.5 0.6

A data directory without a classifier gives the bundled one. discourse_gold.py describes the file. Instantiation is
also correct for the sense Arg2-as-detail, which recall does not count. Intervals are Wilson's, at 95%.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from copy import replace
from pathlib import Path

from discourse_gold import (
    GoldPassage,
    format_proportion,
    get_allowed_senses,
    is_center_in_spans,
    matches_gold,
    read_passages,
)

from asergraph.core.document import Document
from asergraph.core.eventuality import ExtractionResult
from asergraph.core.relation import Relation, RelationType
from asergraph.core.settings import Settings
from asergraph.ingest.bootstrap.labeling import load_classifier
from asergraph.model.bootstrap.candidate_pairs import find_candidate_pairs
from asergraph.model.bootstrap.classifier import RelationClassifier
from asergraph.model.bootstrap.distillation.gold_pairs import OPEN_GENRES
from asergraph.model.bootstrap.pair_classifier import PairClassifier
from asergraph.model.extraction.extractor import extract_documents

SPOKEN_GENRES = {"conversation", "court", "podcast", "speech", "vlog"}

type LabeledPassage = tuple[GoldPassage, list[Relation]]


def get_genre(passage: GoldPassage) -> str:
    """Return the GUM genre of `passage`."""
    return passage.gold[0]["doc"].split("_")[1]


def is_correct(passage: GoldPassage, relation: Relation) -> bool:
    """Return True if a gold relation of `passage` has the sense and arguments of `relation`."""
    senses = (gold | {"sense": gold["sense"].replace("Arg2-as-detail", "Arg2-as-instance")} for gold in passage.gold)
    return any(matches_gold(passage, gold, relation) for gold in senses)


def print_row(name: str, labeled: Iterable[LabeledPassage], include: Callable[[Relation], bool] = bool) -> None:
    """Print the precision and the recall gain of the relations of `labeled` that `include` accepts, as the row `name`.

    Only an edge from the first to the last sentence of a passage is scored, since other pairs have no gold label.
    """
    edge_count = correct_count = implicit_count = gained_count = 0
    for passage, all_relations in labeled:
        relations = list(filter(include, all_relations))
        sentences = passage.gold[0]["sentences"]
        for relation in relations:
            if is_center_in_spans(passage, relation.head, sentences[:1]) and is_center_in_spans(
                passage, relation.tail, sentences[-1:]
            ):
                edge_count += 1
                correct_count += is_correct(passage, relation)
        for gold in passage.gold:
            if gold["type"] != "explicit" and get_allowed_senses(gold):
                implicit_count += 1
                is_explicit = any(matches_gold(passage, gold, relation) for relation in passage.extraction.relations)
                gained_count += not is_explicit and any(matches_gold(passage, gold, relation) for relation in relations)
    precision, recall = format_proportion(correct_count, edge_count), format_proportion(gained_count, implicit_count)
    print(f"| {name} | {edge_count} | {precision} | {recall} |")


def print_shuffled_rate(name: str, groups: Iterable[list[str]], classifier: RelationClassifier, parser: str) -> None:
    """Print as `name` the fraction of pairs that `classifier` relates, when the sentences of `groups` are shuffled."""
    texts = []
    for group in groups:
        sentences = random.Random(0).sample(group, len(group))
        texts += map(" ".join, zip(sentences[::2], sentences[1::2], strict=False))
    extracted_texts = list(zip(texts, extract_documents(parser, [Document(None, text) for text in texts]), strict=True))
    edge_count = sum(map(bool, classifier.predict_relations(extracted_texts)))
    candidate_count = sum(bool(label_as_conjunction(*extracted_text)) for extracted_text in extracted_texts)
    print(
        f"Shuffled {name}: an edge for {format_proportion(edge_count, len(texts))} of {len(texts)} pairs, "
        f"and for {format_proportion(edge_count, candidate_count)} of those with two main clauses."
    )


def label_as_conjunction(text: str, extraction: ExtractionResult) -> list[Relation]:
    """Return a Conjunction for every unmarked pair of adjacent sentences in the `extraction` of `text`: a baseline."""
    return [
        Relation(pair.first, RelationType.CONJUNCTION, pair.second)
        for pair in find_candidate_pairs(text, extraction)
        if pair.is_inter_sentential and not pair.explicit_relations
    ]


def main() -> None:
    """Print the scores of the classifier and of the baseline on the gold relations."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("relations", type=Path)
    parser.add_argument("--data", help="the data directory that holds the classifier")
    parser.add_argument("--threshold", type=float, nargs="+", default=[], help="further thresholds to report")
    parser.add_argument("--unseen-genres", action="store_true", help="omit the genres that trained the bundled weights")
    args = parser.parse_args()
    settings = Settings.from_environment(args.data)
    classifier = load_classifier(settings.data)
    passages = read_passages(args.relations, settings.parser)
    passages = [passage for passage in passages if not (args.unseen_genres and get_genre(passage) in OPEN_GENRES)]
    extracted_texts = [(passage.text, passage.extraction) for passage in passages]
    labeled = list(zip(passages, classifier.predict_relations(extracted_texts), strict=True))

    print("| | Edges | Precision | Implicit recall gained |\n|---|--:|--:|--:|")
    print_row("All", labeled)
    for relation_type in sorted({relation.type for _, relations in labeled for relation in relations}):
        print_row(relation_type, labeled, lambda relation, expected=relation_type: relation.type is expected)
    for name, is_spoken in (("Written genres", False), ("Spoken genres", True)):
        print_row(name, (entry for entry in labeled if (get_genre(entry[0]) in SPOKEN_GENRES) == is_spoken))
    if args.threshold and isinstance(classifier, PairClassifier):
        predictions = replace(classifier, threshold=min(args.threshold)).predict_relations(extracted_texts)
        for threshold in args.threshold:
            entries = zip(passages, predictions, strict=True)
            print_row(
                f"Above {threshold:g}", entries, lambda relation, minimum=threshold: relation.confidence > minimum
            )
    print_row(
        "Baseline: always Conjunction", ((each, label_as_conjunction(each.text, each.extraction)) for each in passages)
    )

    sentences_by_document = defaultdict(dict)
    for passage in passages:
        gold = passage.gold[0]
        sentences_by_document[gold["doc"]] |= dict.fromkeys(passage.text[start:end] for start, end in gold["sentences"])
    groups = list(map(list, sentences_by_document.values()))
    print_shuffled_rate("across documents", [sum(groups, [])], classifier, settings.parser)
    print_shuffled_rate("within each document", groups, classifier, settings.parser)


if __name__ == "__main__":
    main()
