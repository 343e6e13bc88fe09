"""Samples the unlabeled sentence pairs that the teacher labels for the student."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import batched, islice
from typing import NamedTuple

from ....core.document import Document
from ...extraction.extractor import extract_documents
from ...extraction.rules import BLANK_LINE
from ..candidate_pairs import find_candidate_pairs
from ..sentence_pairs import SentencePair, build_sentence_pair

_PASSAGE = re.compile(r".{40,1000}(?:[.!?]\s|$)", re.DOTALL)  # a paragraph, or some sentences of a long one
_BATCH_PASSAGES = 64


class TransferPair(NamedTuple):
    """Adjacent sentences, and the indexes of their corpus and of their text in it."""

    first: str
    second: str
    corpus: int
    text: int


def sample_transfer_pairs(corpora: Sequence[tuple[Sequence[str], int]]) -> list[TransferPair]:
    """Return distinct pairs without a connective from `corpora`: each has its texts and its maximum pair count."""
    return [
        pair
        for corpus_index, (texts, pair_count) in enumerate(corpora)
        for pair in islice(_find_pairs(texts, corpus_index), pair_count)
    ]


def _find_pairs(texts: Sequence[str], corpus_index: int) -> Iterator[TransferPair]:
    passages = [
        (text_index, passage)
        for text_index, text in enumerate(texts)
        for paragraph in BLANK_LINE.split(text)
        for passage in _PASSAGE.findall(paragraph)
    ]
    random.Random(0).shuffle(passages)
    seen: set[SentencePair] = set()
    for batch in batched(passages, _BATCH_PASSAGES, strict=False):
        extractions = extract_documents("builtin", [Document(None, passage) for _, passage in batch])
        for (text_index, passage), extraction in zip(batch, extractions, strict=True):
            for pair in find_candidate_pairs(passage, extraction):
                if pair.is_inter_sentential and not pair.explicit_relations:
                    sentences = build_sentence_pair(passage, extraction, pair)
                    if sentences not in seen:
                        seen.add(sentences)
                        yield TransferPair(*sentences, corpus_index, text_index)
