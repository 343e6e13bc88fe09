"""Precision and recall of the Reason and Result edges against gold cause and effect spans.

python benchmarks/extraction_causality.py semeval-train.jsonl

Each line of the file has `text`, and `pairs` of `cause` and `effect` character spans. If it has `candidates`, only the
edges between those two spans are scored. An edge is correct if the centers of its arguments lie in a pair's spans.
"""

import argparse
import json
from itertools import batched
from pathlib import Path

from discourse_gold import format_proportion

from asergraph.core.document import Document
from asergraph.core.eventuality import ExtractionResult
from asergraph.core.relation import RelationType
from asergraph.model.extraction.extractor import Extractor

BATCH_SIZE = 500


def find_causal_edges(result: ExtractionResult) -> set[tuple[int, int]]:
    """Return the character offsets of the cause and the effect of each causal relation in `result`."""
    centers = [eventuality.center[0] for eventuality in result.eventualities]
    edges = {(centers[each.head], centers[each.tail]) for each in result.relations if each.type is RelationType.RESULT}
    return edges | {
        (centers[each.tail], centers[each.head]) for each in result.relations if each.type is RelationType.REASON
    }


def main() -> None:
    """Print precision and recall on the gold cause and effect spans."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--parser", default="builtin")
    args = parser.parse_args()
    extractor = Extractor(args.parser)
    is_correct: list[bool] = []
    is_recalled: list[bool] = []
    for rows in batched(map(json.loads, args.pairs.read_bytes().splitlines()), BATCH_SIZE, strict=False):
        for row, result in zip(rows, extractor.extract([Document(None, row["text"]) for row in rows]), strict=True):
            edges = find_causal_edges(result)
            if "candidates" in row:
                first, second = (range(*span) for span in row["candidates"])
                edges = {edge for edge in edges if min(edge) in first and max(edge) in second}
            spans = [(range(*pair["cause"]), range(*pair["effect"])) for pair in row["pairs"]]
            is_correct += [
                any(cause in causes and effect in effects for causes, effects in spans) for cause, effect in edges
            ]
            is_recalled += [
                any(cause in causes and effect in effects for cause, effect in edges) for causes, effects in spans
            ]
    print(f"Precision {format_proportion(sum(is_correct), len(is_correct))} of {len(is_correct)} edges")
    print(f"Recall {format_proportion(sum(is_recalled), len(is_recalled))} of {len(is_recalled)} pairs")


if __name__ == "__main__":
    main()
