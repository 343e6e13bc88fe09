"""Precision and recall of the relations that connectives give, against PDTB-3 style ones.

python benchmarks/relation_quality.py gum-dev.jsonl

discourse_gold.py describes the file. Intervals are Wilson's, at 95%.
"""

import argparse
from pathlib import Path

from discourse_gold import (
    GoldPassage,
    format_proportion,
    get_allowed_senses,
    is_center_in_spans,
    matches_gold,
    read_passages,
)

from asergraph.core.relation import Origin, Relation, RelationType

# Senses outside ASER's fourteen types, and the types that are accepted for them.
TOLERATED_TYPES = {"Arg2-as-goal": ("Result", "Reason"), "Arg2-as-detail": ("Instantiation", "Restatement")}


def is_correct(passage: GoldPassage, relation: Relation) -> bool:
    """Return True if `relation` agrees with a gold relation of `passage`."""
    for gold in passage.gold:
        tolerated = TOLERATED_TYPES.get(gold["sense"].rpartition(".")[2], ())
        forward = is_center_in_spans(passage, relation.head, gold["arg1"]) and is_center_in_spans(
            passage, relation.tail, gold["arg2"]
        )
        if matches_gold(passage, gold, relation) or (forward and relation.type in tolerated):
            return True
    return False


def main() -> None:
    """Print precision and recall on the gold relations."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("relations", type=Path)
    parser.add_argument("--parser", default="builtin")
    args = parser.parse_args()
    is_correct_by_edge, recalled = {}, []
    for passage in read_passages(args.relations, args.parser):
        result, sentences = passage.extraction, passage.gold[0]["sentences"]
        for relation in result.relations:
            earlier, later = sorted((relation.head, relation.tail))
            spans_passage = is_center_in_spans(passage, earlier, sentences[:1]) and is_center_in_spans(
                passage, later, sentences[-1:]
            )
            if (
                spans_passage
                and relation.origin is Origin.CONNECTIVE
                and relation.type is not RelationType.CO_OCCURRENCE
            ):
                # The conjuncts of one coordinated clause share a predicate, and count once.
                head, tail = (result.eventualities[index].center for index in (relation.head, relation.tail))
                is_correct_by_edge[passage.text, head, relation.type, tail] = is_correct(passage, relation)
        for gold in passage.gold:
            if gold["type"] == "explicit" and get_allowed_senses(gold):
                recalled.append(any(matches_gold(passage, gold, relation) for relation in result.relations))
    edge_count = len(is_correct_by_edge)
    print(f"Precision {format_proportion(sum(is_correct_by_edge.values()), edge_count)} of {edge_count} edges")
    print(f"Recall {format_proportion(sum(recalled), len(recalled))} of {len(recalled)} explicit relations")


if __name__ == "__main__":
    main()
