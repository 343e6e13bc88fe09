"""Parsed sentences, and the interface of parsers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

ROOT = -1


@dataclass(slots=True)
class Sentence:
    """A UD v2 tree as parallel lists with one item per word. "don't" is two words, each with its own span."""

    forms: list[str]
    lemmas: list[str]
    upos: list[str]
    xpos: list[str]  # Penn Treebank tags
    heads: list[int]  # 0-based word indexes, or ROOT
    labels: list[str]  # with subtypes, such as nsubj:pass
    starts: list[int]  # character offsets into the parsed text
    ends: list[int]
    confidences: list[float] | None = None  # of each word's head and label, if the parser provides them
    error: str | None = None  # why the tree is only a placeholder, such as a sentence over the length limit
    multiword_tokens: list[tuple[int, int]] | None = None  # the first and last word index of each CoNLL-U range


class Parser(Protocol):
    """A sentence splitter, tokenizer, tagger, lemmatizer and dependency parser."""

    @property
    def name(self) -> str:
        """An identifier that changes whenever the parses would. The ledger records it."""
        ...

    def parse(self, texts: Sequence[str]) -> list[list[Sentence]]:
        """Return the sentences of each of `texts`. No sentence crosses a blank line."""
        ...
