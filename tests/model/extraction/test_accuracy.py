"""Accuracy gate for the relations, from raw text, on a model-written and model-labelled sample.

A line of the sample is a text, a tab and its relation types. Brackets mark the centers of the two arguments. A relation
runs from the first to the second, or the other way after "<". A text without types has no relation.
"""

import re
from pathlib import Path

SAMPLE_PATH = Path(__file__).with_name("relations_sample.txt")
MIN_PRECISION = 0.95
MIN_RECALL = 0.9


def parse_line(line):
    """Return the text of `line`, and its relations as (head offset, type, tail offset)."""
    marked, _, labels = line.partition("\t")
    offsets = [match.start() - 2 * index for index, match in enumerate(re.finditer(r"\[", marked))]
    relations = set()
    for label in labels.split():
        head, tail = reversed(offsets) if label.startswith("<") else offsets
        relations.add((head, label.removeprefix("<"), tail))
    return re.sub(r"[][]", "", marked), relations


def test_precision_and_recall_of_relations(extract_text):
    expected, actual = set(), set()
    for text, relations in map(parse_line, SAMPLE_PATH.read_text(encoding="utf-8").splitlines()):
        result = extract_text(text)
        centers = [eventuality.center[0] for eventuality in result.eventualities]
        expected |= {(text, *relation) for relation in relations}
        actual |= {
            (text, centers[relation.head], relation.type, centers[relation.tail])
            for relation in result.relations
            if relation.type != "Co_Occurrence"
        }
    assert len(expected & actual) / len(actual) >= MIN_PRECISION, sorted(actual - expected)
    assert len(expected & actual) / len(expected) >= MIN_RECALL, sorted(expected - actual)
