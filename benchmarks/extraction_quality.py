"""Eventualities from a treebank's gold trees, and how well extraction from its raw text finds the same ones.

python benchmarks/extraction_quality.py en_ewt-ud-dev.conllu
"""

import argparse
from collections import Counter
from pathlib import Path

from asergraph.core.document import Document
from asergraph.core.eventuality import ExtractionResult
from asergraph.ingest.readers import ReadOptions, read_documents
from asergraph.model.extraction import extract_from_parses
from asergraph.model.parser import load_parser


def count_texts(extractions: list[ExtractionResult]) -> Counter[tuple[int, str]]:
    """Count the eventualities of `extractions` by document index and text."""
    return Counter(
        (index, eventuality.text) for index, result in enumerate(extractions) for eventuality in result.eventualities
    )


def main() -> None:
    """Compare extraction from the raw text of the treebank with extraction from its gold trees."""
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("treebank", type=Path)
    arguments.add_argument("--parser", default="builtin")
    args = arguments.parse_args()
    documents = [item for item in read_documents(args.treebank, ReadOptions()) if isinstance(item, Document)]
    texts = [document.text for document in documents]
    from_gold = [extract_from_parses(document.text, document.sentences or []) for document in documents]
    gold, raw = (
        count_texts(from_gold),
        count_texts(list(map(extract_from_parses, texts, load_parser(args.parser).parse(texts), strict=False))),
    )

    sentence_count = sum(len(extraction.sentences) for extraction in from_gold)
    print(f"Gold trees: {1000 * gold.total() / sentence_count:.0f} eventualities in 1,000 sentences")
    shared_count = (gold & raw).total()
    f1 = 2 * shared_count / (gold.total() + raw.total())
    print(
        f"Raw text: precision {shared_count / raw.total():.3f}, recall {shared_count / gold.total():.3f}, F1 {f1:.3f}"
    )


if __name__ == "__main__":
    main()
