"""Splits a parsed sentence at punctuation, cues and clause boundaries. Each run of segments is a possible answer."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from ...core.lexicon import parse_word_set
from ...core.sentence import ROOT, Parser, Sentence
from ..extraction.tree import SUBJECT_LABELS, DependencyTree
from .cues import Cue, CueType, find_cues
from .passages import RetrievedSentence
from .terms import get_word_terms

MAX_ANSWER_WORDS = 45
MAX_ANSWER_SEGMENTS = 9

SEPARATORS = parse_word_set(", ; : -- — – ( ) . ! ? \" “ ” `` ''")
_CLAUSE_LABELS = frozenset({"advcl", "ccomp", "parataxis", "acl:relcl", "advcl:relcl", "acl", "csubj", "root"})
_COMPLEMENT_LABELS = frozenset({"xcomp", "ccomp", "obj", "acl"})
_FACTIVE_VERBS = parse_word_set("know notice realize realise remember understand mind help")
_NEGATIVE_PREDICATES = parse_word_set("fail refuse unable deny decline")
_RETAINED_CUE_WORDS = frozenset({"to", "unless", "until", "lest"})  # an answer that omits them says something else
_FUNCTION_UPOS = frozenset({"PUNCT", "CCONJ", "SCONJ", "DET"})


class SegmentedSentence:
    """The tree of `source`, whose words the parser returned as `parses`. Spans are word indexes: start and stop."""

    def __init__(self, source: RetrievedSentence, parses: Sequence[Sentence]) -> None:
        self.source = source
        self.tree = DependencyTree(_concatenate_parses(parses))
        self.starts, self.ends = self.tree.sentence.starts, self.tree.sentence.ends
        self.word_count = len(self.starts)
        self.word_terms = list(map(get_word_terms, self.tree.words))
        self.cues = find_cues(self.tree)
        self.span_features: dict[tuple[int, int], dict[str, float] | None] = {}  # the cache of `describe_span`

    def get_text(self, start: int, stop: int) -> str:
        """Return the words from `start` up to `stop` as they are written, on one line."""
        return " ".join(self.source.text[self.starts[start] : self.ends[stop - 1]].split())

    def find_word(self, document_offset: int) -> int | None:
        """Return the index of the word at `document_offset`, or None if that is outside the sentence."""
        offset = document_offset - self.source.start
        return max(bisect_right(self.starts, offset) - 1, 0) if 0 <= offset < len(self.source.text) else None

    @cached_property
    def boundaries(self) -> list[int]:
        """The sorted indexes of the words that start a segment, and `word_count`."""
        tree = self.tree
        boundaries = {0, self.word_count, *(index for cue in self.cues for index in (cue.start, cue.stop))}
        for word, label in enumerate(tree.labels):
            if tree.words[word] in SEPARATORS:
                boundaries.update((word, word + 1))
            elif label in _CLAUSE_LABELS or _is_clause_part(tree, word):
                subtree = tree.get_subtree(word)
                boundaries.update((min(subtree), max(subtree) + 1))
        return sorted(boundaries)

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """The runs of segments that may be an answer."""
        return list(dict.fromkeys(filter(None, self._iter_spans())))

    @cached_property
    def coarse_spans(self) -> list[tuple[int, int]]:
        """Those of `spans` that start at a cue or the first content, and end at a separator or the end."""
        words = self.tree.words
        return [
            (start, stop)
            for start, stop in self.spans
            if (stop == self.word_count or words[stop] in SEPARATORS)
            and (not self._term_counts[start] or self.find_cue_before(start))
        ]

    def _iter_spans(self) -> Iterator[tuple[int, int] | None]:
        for index, start in enumerate(self.boundaries):
            for stop in self.boundaries[index + 1 : index + 1 + MAX_ANSWER_SEGMENTS]:
                yield self.trim_span(start, stop)

    def trim_span(self, start: int, stop: int) -> tuple[int, int] | None:
        """Return the span without the punctuation and cues at its ends, or None if it cannot be an answer."""
        words, upos = self.tree.words, self.tree.upos
        while start < stop and words[start] not in _RETAINED_CUE_WORDS:
            if not (start in self.cue_words or upos[start] in ("PUNCT", "CCONJ")):
                break
            start += 1
        while start < stop and (stop - 1 in self.cue_words or upos[stop - 1] in _FUNCTION_UPOS):
            stop -= 1
        has_content = self._term_counts[stop] > self._term_counts[start]
        return (start, stop) if has_content and stop - start <= MAX_ANSWER_WORDS else None

    def find_cue_before(self, start: int) -> Cue | None:
        """Return the cue that introduces the words from `start`, if there is one."""
        if self.tree.words[start] in _RETAINED_CUE_WORDS and start in self.cue_words:
            return self.cue_words[start]
        while start > 0 and start - 1 not in self.cue_words and self.tree.upos[start - 1] == "PUNCT":
            start -= 1
        return self.cue_words.get(start - 1)

    def find_heads(self, start: int, stop: int) -> list[int]:
        """Return the words of the span that depend on no other word of it, except punctuation."""
        heads, upos = self.tree.heads, self.tree.upos
        return [word for word in range(start, stop) if not start <= heads[word] < stop and upos[word] != "PUNCT"]

    def find_negation(self, word: int) -> int | None:
        """Return the word that negates `word` or a predicate that it completes, or None."""
        return self._negations[word]

    def is_denied(self, start: int, stop: int) -> bool:
        """Return True if the span omits a negation that has scope over it, or is in a denied causal statement."""
        if any(
            (negation := self._negations[head]) is not None and not start <= negation < stop
            for head in self.find_heads(start, stop)
        ):
            return True
        denial = next((cue for cue in self.cues if cue.is_denied), None)
        if denial is None:
            return False
        corrections = (CueType.CONTRAST, CueType.CAUSE)  # "not by A but by B"
        return not any(
            cue.type in corrections and not cue.is_denied and denial.stop <= cue.start < start for cue in self.cues
        )

    @cached_property
    def cue_words(self) -> dict[int, Cue]:
        """The cue of each word that is part of one."""
        return {word: cue for cue in self.cues for word in range(cue.start, cue.stop)}

    @property
    def has_causal_cue(self) -> bool:
        """Whether a cue introduces a cause or an effect."""
        return any(cue.type in (CueType.CAUSE, CueType.EFFECT) for cue in self.cues)

    @cached_property
    def _term_counts(self) -> list[int]:
        return list(accumulate(map(len, self.word_terms), initial=0))

    @cached_property
    def _negations(self) -> list[int | None]:
        negations: list[int | None] = [None] * self.word_count
        tree = self.tree
        for root in (word for word, head in enumerate(tree.heads) if head == ROOT):
            for word in tree.get_subtree(root):
                head, label = tree.heads[word], tree.labels[word]
                negations[word] = _find_own_negation(tree, word)
                if negations[word] is None and label in _COMPLEMENT_LABELS and tree.lemmas[head] not in _FACTIVE_VERBS:
                    is_implicit = tree.lemmas[head] in _NEGATIVE_PREDICATES and label in ("xcomp", "ccomp")
                    negations[word] = head if is_implicit else negations[head]
        return negations


def segment_sentences(sentences: Sequence[RetrievedSentence], parser: Parser) -> list[SegmentedSentence]:
    """Parse and segment `sentences`. One that has no words is left out."""
    parses = parser.parse([" ".join(sentence.text.split("\n")).replace("\r", " ") for sentence in sentences])
    return [SegmentedSentence(sentence, parts) for sentence, parts in zip(sentences, parses, strict=True) if parts]


def _is_clause_part(tree: DependencyTree, word: int) -> bool:
    """Return True if `word` heads a finite conjunct, or a subject that is no pronoun."""
    label = tree.labels[word]
    return tree.is_finite(word) if label == "conj" else label in SUBJECT_LABELS and tree.upos[word] != "PRON"


def _find_own_negation(tree: DependencyTree, word: int) -> int | None:
    for child in tree.children[word]:
        label = tree.labels[child]
        if label in ("advmod", "det", "aux") and tree.is_negation(child):
            if tree.words[child + 1 : child + 2] not in (["only"], ["just"], ["because"], ["due"]):
                return child
        elif tree.words[child] == "without":
            return child
        elif label in SUBJECT_LABELS or label == "obj":
            quantifiers = (child, *tree.find_children(child, ("det",)))
            if (negation := next(filter(tree.is_negation, quantifiers), None)) is not None:
                return negation
    return None


def _concatenate_parses(parses: Sequence[Sentence]) -> Sentence:
    """Return one forest for `parses`: out of context, the parser may split a stored sentence."""
    merged = Sentence([], [], [], [], [], [], [], [])
    for parse in parses:
        offset = len(merged.heads)
        merged.heads += [head if head == ROOT else head + offset for head in parse.heads]
        for column in ("forms", "lemmas", "upos", "xpos", "labels", "starts", "ends"):
            getattr(merged, column).extend(getattr(parse, column))
    return merged
