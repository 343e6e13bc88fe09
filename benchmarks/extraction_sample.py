"""Prints a seeded random sample of eventualities or causal edges with their sentences, for labeling.

python benchmarks/extraction_sample.py books.jsonl.xz dialogue.jsonl.xz --each 40 --seed 1 [--causal]
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

from asergraph.core.document import Document
from asergraph.core.eventuality import ExtractionResult
from asergraph.core.relation import RelationType
from asergraph.ingest.readers import ReadOptions, read_documents
from asergraph.model.extraction import extract_from_parses
from asergraph.model.extraction.rules import BLANK_LINE
from asergraph.model.parser import load_parser

type Row = tuple[str, int, int]  # a description, and the indexes of its first and last sentence


def list_eventualities(result: ExtractionResult) -> Iterator[Row]:
    """Yield a row for each eventuality of `result`."""
    return ((each.text, each.sentence, each.sentence) for each in result.eventualities)


def list_causal_edges(result: ExtractionResult) -> Iterator[Row]:
    """Yield a row for each Reason and Result relation of `result`."""
    for relation in result.relations:
        if relation.type in (RelationType.REASON, RelationType.RESULT):
            head, tail = result.eventualities[relation.head], result.eventualities[relation.tail]
            description = f"{head.text} -{relation.type} ({relation.origin}: {relation.connective})-> {tail.text}"
            yield description, min(head.sentence, tail.sentence), max(head.sentence, tail.sentence)


def main() -> None:
    """Print the sample of each file on the command line."""
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("files", nargs="+", type=Path)
    arguments.add_argument("--each", type=int, default=40, help="rows to print for each file")
    arguments.add_argument("--paragraphs", type=int, default=300, help="paragraphs to parse from each file")
    arguments.add_argument("--causal", action="store_true", help="sample Reason and Result edges")
    arguments.add_argument("--seed", type=int, default=0)
    args = arguments.parse_args()
    parser, rng = load_parser("builtin"), random.Random(args.seed)
    list_rows = list_causal_edges if args.causal else list_eventualities
    for file in args.files:
        documents = (item for item in read_documents(file, ReadOptions()) if isinstance(item, Document))
        paragraphs = [paragraph for document in documents for paragraph in BLANK_LINE.split(document.text)]
        texts = rng.sample(paragraphs, min(args.paragraphs, len(paragraphs)))
        rows = []
        for text, sentences in zip(texts, parser.parse(texts), strict=True):
            result = extract_from_parses(text, sentences)
            for description, first, last in list_rows(result):
                rows.append(
                    (description, " ".join(text[result.sentences[first][0] : result.sentences[last][1]].split()))
                )
        print(f"# {file.name}")
        for number, row in enumerate(rng.sample(rows, min(args.each, len(rows))), 1):
            print(number, *row, sep="\t")


if __name__ == "__main__":
    main()
