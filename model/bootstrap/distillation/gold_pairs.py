"""Reads the annotated sentence pairs of GDTB, the PDTB-3 style layer of the GUM corpus."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ....core.document import Document
from ....core.errors import InputError
from ...extraction.extractor import extract_documents
from ..candidate_pairs import find_candidate_pairs
from ..pair_inputs import PairExample, build_example
from ..senses import Sense

OPEN_GENRES = frozenset({"academic", "bio", "court", "interview", "news", "voyage"})  # CC BY or CC BY-SA texts

# By the last component of a PDTB-3 sense: the class if Arg1 precedes Arg2, and the class if it follows.
_SENSES = {
    "Conjunction": (Sense.CONJUNCTION, Sense.CONJUNCTION),
    "Arg2-as-detail": (Sense.DETAIL, Sense.NONE),
    "Precedence": (Sense.PRECEDENCE, Sense.SUCCESSION),
    "Succession": (Sense.SUCCESSION, Sense.PRECEDENCE),
    "Reason": (Sense.REASON, Sense.RESULT),
    "Result": (Sense.RESULT, Sense.REASON),
    "Equivalence": (Sense.RESTATEMENT, Sense.RESTATEMENT),
    "Arg2-as-instance": (Sense.INSTANTIATION, Sense.NONE),
    "Contrast": (Sense.CONTRAST, Sense.CONTRAST),
    "Arg2-as-denier": (Sense.CONTRAST, Sense.CONTRAST),
    "Arg2-as-subst": (Sense.CHOSEN_ALTERNATIVE, Sense.NONE),
    "Arg1-as-subst": (Sense.NONE, Sense.CHOSEN_ALTERNATIVE),
}


type _Row = dict[str, Any]


class GoldPair(NamedTuple):
    """Two adjacent sentences that no connective joins."""

    first: str
    second: str
    target: np.ndarray  # the distribution over `Sense`: uniform over the annotated senses


class GoldExample(NamedTuple):
    """A candidate pair that extraction finds in annotated sentences, or in shuffled ones."""

    example: PairExample
    senses: np.ndarray  # for each `Sense`, whether it is annotated between the two eventualities
    is_shuffled: bool
    document: str


def is_open(document: str) -> bool:
    """Return True if the GUM `document`, such as `GUM_news_flag`, is in one of OPEN_GENRES."""
    return document.split("_")[1] in OPEN_GENRES


def read_gold_pairs(path: Path) -> list[GoldPair]:
    """Return the pairs of OPEN_GENRES in the JSON Lines file `path` that have a relation other than an explicit one."""
    pairs = []
    for text, rows in _group_rows(
        row for row in _read_rows(path) if row["type"] != "explicit" and is_open(row["doc"])
    ).items():
        first, second = (text[start:end] for start, end in rows[0]["sentences"])
        target = np.bincount([_get_sense(row) for row in rows], minlength=len(Sense)) / len(rows)
        pairs.append(GoldPair(first, second, target.astype(np.float32)))
    return pairs


def read_gold_examples(path: Path) -> list[GoldExample]:
    """Return the candidate pairs in the JSON Lines file `path`, and those of its shuffled sentences.

    Sentences are shuffled within a document, which is harder to detect than across documents.
    """
    passages = list(_group_rows(_read_rows(path)).items())
    sentences_by_document = defaultdict(list)
    for text, (row, *_) in passages:
        sentences_by_document[row["doc"]].append([text[start:end] for start, end in row["sentences"]])
    texts = [(text, rows, rows[0]["doc"]) for text, rows in passages]
    for document, pairs in sentences_by_document.items():
        distant_pairs = pairs[len(pairs) // 2 :] + pairs[: len(pairs) // 2]
        texts += [
            (f"{own[0]} {other[1]}", [], document)
            for own, other in zip(pairs, distant_pairs, strict=True)
            if own != other
        ]
    extractions = extract_documents("builtin", [Document(None, text) for text, _, _ in texts])
    examples = []
    for (text, rows, document), extraction in zip(texts, extractions, strict=True):
        for pair in find_candidate_pairs(text, extraction):
            if pair.is_inter_sentential and not pair.explicit_relations:
                centers = [extraction.eventualities[index].center[0] for index in (pair.first, pair.second)]
                senses = [_get_sense(row) for row in rows if _covers_centers(row, centers)] or [Sense.NONE]
                is_annotated = np.isin(np.arange(len(Sense)), senses)
                examples.append(GoldExample(build_example(text, extraction, pair), is_annotated, not rows, document))
    return examples


def _read_rows(path: Path) -> list[_Row]:
    """Return the relations between two sentences. Raise InputError if `path` is invalid or lacks OPEN_GENRES."""
    try:
        rows = [json.loads(line) for line in path.read_bytes().splitlines()]
        rows = [row for row in rows if len(row["sentences"]) == 2]
        has_open_genre = any(is_open(row["doc"]) for row in rows)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"Cannot read GDTB relations from {path}: {error!r}.") from error
    if not has_open_genre:
        raise InputError(
            f"{path} has no relation between two sentences in the genres {', '.join(sorted(OPEN_GENRES))}."
        )
    return rows


def _group_rows(rows: Iterable[_Row]) -> dict[str, list[_Row]]:
    rows_by_text = defaultdict(list)
    for row in rows:
        rows_by_text[row["text"]].append(row)
    return rows_by_text


def _covers_centers(row: _Row, centers: list[int]) -> bool:
    arguments = sorted((row["arg1"], row["arg2"]))
    return all(
        any(start <= center < end for start, end in spans) for center, spans in zip(centers, arguments, strict=True)
    )


def _get_sense(row: _Row) -> Sense:
    forward, backward = _SENSES.get(row["sense"].split(".")[-1].split("+")[0], (Sense.NONE, Sense.NONE))
    return forward if row["arg1"] < row["arg2"] else backward
