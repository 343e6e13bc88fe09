"""Reads PDTB-3 style relations, and compares extracted relations with them.

Each line of a file is a relation, with the fields text, type, sense, connective, and the lists of character spans
arg1, arg2 and sentences.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from scipy.stats import binomtest

from asergraph.core.document import Document
from asergraph.core.eventuality import ExtractionResult
from asergraph.core.relation import INVERSE_TYPES, Relation, RelationType
from asergraph.model.extraction.extractor import Extractor

_R = RelationType
GoldRelation = dict[str, Any]
DirectedSense = tuple[RelationType, bool]  # and whether it runs from Arg1 to Arg2

ALLOWED_SENSES: dict[str, list[DirectedSense]] = {
    relation_type.value: [(relation_type, True)] for relation_type in _R
} | {
    "Equivalence": [(_R.RESTATEMENT, True)],
    "Arg2-as-instance": [(_R.INSTANTIATION, True)],
    "Arg2-as-excpt": [(_R.EXCEPTION, True)],
    "Arg1-as-denier": [(_R.CONCESSION, True)],
    "Arg2-as-denier": [(_R.CONCESSION, False), (_R.CONTRAST, True)],
    **{f"Arg{n}-as-cond": [(_R.CONDITION, n == 2)] for n in (1, 2)},
    **{f"Arg{n}-as-subst": [(_R.CHOSEN_ALTERNATIVE, n == 2)] for n in (1, 2)},
    **{sense: [(_R.ALTERNATIVE, True)] for sense in ("Disjunction", "Arg1-as-negCond", "Arg2-as-negCond")},
}


class GoldPassage(NamedTuple):
    """A text with its gold relations and its extraction."""

    text: str
    gold: list[GoldRelation]
    extraction: ExtractionResult


def read_passages(path: Path, parser: str) -> list[GoldPassage]:
    """Return the passages of at most two sentences in `path`, extracted with `parser`."""
    by_text = defaultdict(list)
    for gold in map(json.loads, path.read_bytes().splitlines()):
        if len(gold["sentences"]) <= 2:
            by_text[gold["text"]].append(gold)
    extractions = Extractor(parser).extract([Document(None, text) for text in by_text])
    return list(map(GoldPassage, by_text, by_text.values(), extractions, strict=False))


def get_allowed_senses(gold: GoldRelation) -> list[DirectedSense]:
    """Return the relation types and directions that express the sense of `gold`."""
    direct = ALLOWED_SENSES.get(gold["sense"].rpartition(".")[2].partition("+")[0], [])
    return direct + [
        (INVERSE_TYPES[relation_type], not forward)
        for relation_type, forward in direct
        if relation_type in INVERSE_TYPES
    ]


def is_center_in_spans(passage: GoldPassage, eventuality: int, spans: Iterable[list[int]]) -> bool:
    """Return True if the center of the eventuality with index `eventuality` is in one of `spans`."""
    return any(start <= passage.extraction.eventualities[eventuality].center[0] < end for start, end in spans)


def matches_gold(passage: GoldPassage, gold: GoldRelation, relation: Relation) -> bool:
    """Return True if `relation` has the sense, direction and arguments of `gold`."""
    allowed = get_allowed_senses(gold) + [(_R.CONJUNCTION, True)] * (
        gold["type"] == "explicit" and gold["connective"] == "and"
    )
    return any(
        relation_type is relation.type
        and is_center_in_spans(passage, relation.head, gold["arg1" if forward else "arg2"])
        and is_center_in_spans(passage, relation.tail, gold["arg2" if forward else "arg1"])
        for relation_type, forward in allowed
    )


def format_proportion(part: int, whole: int) -> str:
    """Return `part` / `whole` with its 95% Wilson interval."""
    if not whole:
        return ""
    low, high = binomtest(part, whole).proportion_ci(method="wilson")
    return f"{part / whole:.3f} ({low:.3f} to {high:.3f})"
