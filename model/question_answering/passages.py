"""The sentences that a question is answered from."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ...core.eventuality import ExtractionResult
from ...core.relation import RelationType
from .terms import list_terms

CONTEXT_SENTENCES = 2
MAX_SENTENCE_LENGTH = 2000  # in characters; a longer one is a table or a log, and is not parsed


class RetrievedEdge(NamedTuple):
    """One occurrence of a relation. `head` and `tail` are the document offsets of its arguments' centers."""

    type: RelationType
    head: int
    tail: int
    confidence: float = 1.0
    is_hedged: bool = False


@dataclass(eq=False)
class RetrievedSentence:
    """A sentence at the offset `start` of `document`, linked to those of its neighbors that were retrieved."""

    document: Hashable
    start: int
    text: str
    edges: Sequence[RetrievedEdge] = ()
    previous: RetrievedSentence | None = field(default=None, repr=False)
    next: RetrievedSentence | None = field(default=None, repr=False)

    @cached_property
    def terms(self) -> list[str]:
        """The stems of the content words."""
        return list_terms(self.text)

    @property
    def sort_key(self) -> tuple[str, str, int]:
        """A value that breaks ties, whatever the order of retrieval."""
        return self.text, str(self.document), self.start

    def has_offset(self, document_offset: int) -> bool:
        """Return True if the character at `document_offset` is in this sentence."""
        return 0 <= document_offset - self.start < len(self.text)

    def get_neighbor(self, distance: int) -> RetrievedSentence | None:
        """Return the sentence `distance` after this one, or before it if `distance` is negative."""
        sentence = self
        for _ in range(abs(distance)):
            sentence = sentence and (sentence.next if distance > 0 else sentence.previous)
        return sentence


def link_sentences(runs: Iterable[Sequence[RetrievedSentence]]) -> list[RetrievedSentence]:
    """Return the distinct sentences of `runs`, each of which lists adjacent ones, with their neighbors linked."""
    distinct: dict[tuple[Hashable, int], RetrievedSentence] = {}
    for run in runs:
        shared = [distinct.setdefault((sentence.document, sentence.start), sentence) for sentence in run]
        for first, second in pairwise(shared):
            if max(len(first.text), len(second.text)) <= MAX_SENTENCE_LENGTH:
                first.next, second.previous = second, first
    return [sentence for sentence in distinct.values() if len(sentence.text) <= MAX_SENTENCE_LENGTH]


def list_document_sentences(document: Hashable, text: str, extraction: ExtractionResult) -> list[RetrievedSentence]:
    """Return every sentence of `text` with the edges of its `extraction`, to answer without a database."""
    edges: list[list[RetrievedEdge]] = [[] for _ in extraction.sentences]
    for relation in extraction.relations:
        head, tail = extraction.eventualities[relation.head], extraction.eventualities[relation.tail]
        edge = RetrievedEdge(relation.type, head.center[0], tail.center[0], relation.confidence, relation.hedged)
        edges[head.sentence].append(edge)
    spans = zip(extraction.sentences, edges, strict=True)
    return link_sentences([[RetrievedSentence(document, span[0], text[slice(*span)], each) for span, each in spans]])
