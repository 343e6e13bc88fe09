"""The built-in parser: rule-based tokenization and segmentation, then one network for tags, sentences and trees."""

import hashlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...core.sentence import ROOT, Sentence
from .lemmas import Lemmatizer
from .network import ParseArrays, ParserNetwork
from .placeholder import LONG_SENTENCE_ERROR, LONG_TOKEN_ERROR, build_placeholder_sentence
from .segmentation import (
    MAX_SENTENCE_WORDS,
    WordArrays,
    find_oversized_words,
    find_passages,
    remove_hidden_words,
    tokenize_text,
)
from .tokenizer import HIDDEN_FORM

WEIGHTS_DIRECTORY = Path(__file__).with_name("weights")
CODE_VERSION = 1  # increment when the same weights would produce different parses
MAX_BATCH_CHARACTERS = 500_000
TEXT_SEPARATOR = "\n\n"


class BuiltinParser:
    """A CPU parser loaded from the weights in `directory`. `name` identifies the code version and the weights."""

    def __init__(self, directory: Path = WEIGHTS_DIRECTORY) -> None:
        digest = hashlib.sha256((directory / "encoder.onnx").read_bytes() + (directory / "lemmas.json").read_bytes())
        self.name = f"builtin-{CODE_VERSION}-{digest.hexdigest()[:8]}"
        self._network = ParserNetwork(directory)
        upos, xpos = zip(*self._network.tags, strict=True)
        self._upos, self._xpos = np.array(upos, object), np.array(xpos, object)
        self._labels = np.array(self._network.labels, object)
        lemmatizer = Lemmatizer.load(directory)
        self._lemmas = [lemmatizer.create_tag_cache(*tag) for tag in self._network.tags]

    def parse(self, texts: Sequence[str]) -> list[list[Sentence]]:
        """Return the sentences of each of `texts`. A text's result does not depend on the other texts."""
        parsed, batch_start, character_count = [], 0, 0
        for end, text in enumerate(texts, 1):
            character_count += len(text)
            if character_count > MAX_BATCH_CHARACTERS or end == len(texts):
                parsed += self._parse_batch(texts[batch_start:end])
                batch_start, character_count = end, 0
        return parsed

    def _parse_batch(self, texts: Sequence[str]) -> list[list[Sentence]]:
        parsed: list[list[Sentence]] = [[] for _ in texts]
        forms, words = tokenize_text(TEXT_SEPARATOR.join(texts))
        if not forms:
            return parsed
        is_hidden = words.match_normalized_form(HIDDEN_FORM)
        visible_words, host_indexes = remove_hidden_words(words, is_hidden)
        analysis, errors = self._analyze_passages(visible_words)
        analysis = self._restore_hidden_words(analysis, is_hidden, host_indexes)

        offsets = np.cumsum([0] + [len(text) + len(TEXT_SEPARATOR) for text in texts])
        text_indexes = np.searchsorted(offsets, words.starts, "right") - 1
        starts, ends = (words.starts - offsets[text_indexes]).tolist(), (words.ends - offsets[text_indexes]).tolist()
        sentence_starts = np.flatnonzero(analysis.starts_sentence)
        is_root = analysis.heads == np.arange(len(forms))
        heads = np.where(
            is_root, ROOT, analysis.heads - sentence_starts[analysis.starts_sentence.cumsum() - 1]
        ).tolist()
        upos, xpos = self._upos[analysis.tags].tolist(), self._xpos[analysis.tags].tolist()
        labels, confidences = self._labels[analysis.labels].tolist(), np.exp(analysis.confidences).round(3).tolist()
        lemmas_by_tag = self._lemmas
        lemmas = [lemmas_by_tag[tag][form] for form, tag in zip(forms, analysis.tags.tolist(), strict=True)]
        for word in self._find_perfect_auxiliaries(words, analysis):
            lemmas[word] = "have"
        spans = pairwise([*sentence_starts.tolist(), len(forms)])
        for (start, end), text_index, host_index in zip(
            spans, text_indexes[sentence_starts].tolist(), host_indexes[sentence_starts].tolist(), strict=True
        ):
            if host_index in errors:
                sentence = build_placeholder_sentence(
                    forms[start:end], starts[start:end], ends[start:end], errors[host_index]
                )
            else:
                columns = (
                    forms[start:end],
                    lemmas[start:end],
                    upos[start:end],
                    xpos[start:end],
                    heads[start:end],
                    labels[start:end],
                )
                sentence = Sentence(*columns, starts[start:end], ends[start:end], confidences[start:end])
            parsed[text_index].append(sentence)
        return parsed

    def _analyze_passages(self, words: WordArrays) -> tuple[ParseArrays, dict[int, str]]:
        """Return the analysis of `words`, and the error of each unparsed passage, keyed by its first word's index."""
        starts_passage, line_break_hints = find_passages(words)
        passage_starts = np.flatnonzero(starts_passage)
        lengths = np.diff(passage_starts, append=len(starts_passage))
        is_too_long, is_oversized = lengths > MAX_SENTENCE_WORDS, find_oversized_words(words)[passage_starts]
        errors = dict.fromkeys(passage_starts[is_too_long].tolist(), LONG_SENTENCE_ERROR) | dict.fromkeys(
            passage_starts[is_oversized].tolist(), LONG_TOKEN_ERROR
        )
        analysis = ParseArrays.create_empty(len(starts_passage))
        analysis.starts_sentence[passage_starts] = True
        is_parsable = ~(is_too_long | is_oversized)
        vectors = self._network.embed(words.normalized_forms)
        for length in np.unique(lengths[is_parsable]):
            word_indexes = passage_starts[is_parsable & (lengths == length), None] + np.arange(length)
            originals = _find_first_occurrences(2 * words.type_ids[word_indexes] + line_break_hints[word_indexes])
            is_new = originals == np.arange(len(word_indexes))
            self._network.predict_into(vectors, words.type_ids, line_break_hints, word_indexes[is_new], analysis)
            if not is_new.all():
                analysis.copy_words(word_indexes[originals[~is_new]], word_indexes[~is_new])
        return analysis, errors

    def _find_perfect_auxiliaries(self, words: WordArrays, analysis: ParseArrays) -> list[int]:
        """Return the indexes of each 's that means "has". Only the tree separates "he's left" from "he's leaving"."""
        indexes = np.flatnonzero(words.match_normalized_form("'s"))
        labels, head_tags = self._labels[analysis.labels[indexes]], self._xpos[analysis.tags[analysis.heads[indexes]]]
        before_been = np.roll(words.match_normalized_form("been"), -1)[indexes] & (analysis.heads[indexes] > indexes)
        return indexes[(labels == "aux") & ((head_tags == "VBN") | before_been)].tolist()

    def _restore_hidden_words(
        self, visible: ParseArrays, is_hidden: np.ndarray, host_indexes: np.ndarray
    ) -> ParseArrays:
        """Insert the hidden words as punctuation, attached to their host word, or to its head if it is punctuation."""
        punct_id, visible_indexes = self._network.labels.index("punct"), np.flatnonzero(~is_hidden)
        heads = np.where(
            is_hidden & (visible.labels[host_indexes] != punct_id), host_indexes, visible.heads[host_indexes]
        )
        return ParseArrays(
            visible.starts_sentence[host_indexes] & (np.diff(host_indexes, prepend=-1) > 0),
            np.where(is_hidden, self._network.tags.index(["PUNCT", "NFP"]), visible.tags[host_indexes]),
            visible_indexes[heads],
            np.where(is_hidden, punct_id, visible.labels[host_indexes]),
            np.where(is_hidden, 0.0, visible.confidences[host_indexes]),
        )


def _find_first_occurrences(rows: np.ndarray) -> np.ndarray:
    first_indexes: dict[bytes, int] = {}
    return np.array([first_indexes.setdefault(row.tobytes(), i) for i, row in enumerate(rows)])
