"""Location of a pronoun and its candidate antecedents in the parse and the eventualities of a text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...core.errors import InputError
from ...core.eventuality import ExtractionResult
from ...core.relation import RelationType
from ...core.sentence import Sentence
from ..generalization.concepts import AnalyzedEventuality
from ..generalization.taxonomy import Taxonomy
from .features import Participant, build_participant
from .mentions import Mention

Span = tuple[int, int]


class MentionPair(NamedTuple):
    """A mention of a candidate, a mention of the pronoun, and the relation between their eventualities."""

    candidate: Mention
    pronoun: Mention
    candidate_roles: set[str]  # the roles of all candidates in the candidate's eventuality
    type: RelationType
    backwards: bool  # True if the pronoun's eventuality is the relation's head


@dataclass(frozen=True)
class WinogradSchema:
    """A `text`, the character span of a `pronoun` in it, and the phrases that are its `candidates`."""

    text: str
    pronoun: Span
    candidates: Sequence[str]

    def find_mention_pairs(
        self, sentences: list[Sentence], extraction: ExtractionResult, taxonomy: Taxonomy
    ) -> list[list[MentionPair]]:
        """Return, for each candidate, its mention pairs in the `extraction` of `sentences`, analyzed with `taxonomy`.

        The list is empty if the candidate or the pronoun occurs in no eventuality.
        """
        eventualities = [
            AnalyzedEventuality(eventuality.text, eventuality.structure, taxonomy)
            for eventuality in extraction.eventualities
        ]

        def find_mentions(span: Span | None) -> dict[int, Mention]:
            return _find_mentions(span, sentences, extraction, eventualities) if span else {}

        candidates = [find_mentions(find_phrase(self.text, candidate, self.pronoun)) for candidate in self.candidates]
        pronouns = find_mentions(self.pronoun)
        return [
            [
                MentionPair(
                    mention,
                    pronoun,
                    {other[candidate_index].role for other in candidates if candidate_index in other},
                    *_find_relation(extraction, candidate_index, pronoun_index),
                )
                for candidate_index, mention in candidate_mentions.items()
                for pronoun_index, pronoun in pronouns.items()
                if candidate_index != pronoun_index
            ]
            for candidate_mentions in candidates
        ]

    def build_participants(
        self, sentences: list[Sentence], taxonomy: Taxonomy
    ) -> tuple[Participant, list[Participant]]:
        """Return the participants of the pronoun and of the candidates, analyzed with `taxonomy`.

        They are taken from the parse `sentences` alone, because many clauses match no eventuality pattern.
        """
        spans = [find_phrase(self.text, candidate, self.pronoun) for candidate in self.candidates]
        pronoun, *candidates = (_analyze_span(span, sentences, taxonomy) for span in (self.pronoun, *spans))
        return pronoun, candidates


def find_occurrences(text: str, phrase: str) -> list[Span]:
    """Return the spans of `phrase` in `text`, as whole words and ignoring case."""
    pattern = r"\s+".join(map(re.escape, phrase.split()))
    return [match.span() for match in re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE)] if pattern else []


def find_pronoun(text: str, pronoun: str, start: int | None) -> Span:
    """Return the span of `pronoun` in `text`, at the character offset `start` if given.

    Raises InputError if it does not occur there, or occurs several times and `start` is None.
    """
    spans = find_occurrences(text, pronoun)
    matching = [span for span in spans if start in (None, span[0])]
    if len(matching) == 1:
        return matching[0]
    if not spans:
        raise InputError(f"The pronoun {pronoun[:40]!r} is not a word of the sentence.")
    offsets = " or ".join(str(span[0]) for span in spans[:10])
    raise InputError(f"The pronoun {pronoun[:40]!r} starts at character {offsets}. Give that as pronoun_start.")


def find_phrase(text: str, phrase: str, pronoun: Span) -> Span | None:
    """Return the span of the longest suffix of `phrase` in `text`, other than the span `pronoun`, or None.

    Data sets list "the delivery truck" for a text that has "a slow delivery truck".
    """
    words = phrase.split()
    for start in range(len(words)):
        if spans := [span for span in find_occurrences(text, " ".join(words[start:])) if span != pronoun]:
            return spans[0]
    return None


def find_words_in_span(span: Span, sentence: Sentence) -> list[int]:
    """Return the indexes of the words of `sentence` that start in `span`."""
    return [index for index, start in enumerate(sentence.starts) if span[0] <= start < span[1]]


def find_head_word(span: Span, sentences: list[Sentence]) -> tuple[int, int] | None:
    """Return the sentence index and the word index of the head of `span` in `sentences`, or None."""
    for sentence_index, sentence in enumerate(sentences):
        indexes = find_words_in_span(span, sentence)
        if heads := [index for index in indexes if sentence.heads[index] not in indexes]:
            return sentence_index, heads[-1]
    return None


def _analyze_span(span: Span | None, sentences: list[Sentence], taxonomy: Taxonomy) -> Participant:
    if not span or not (location := find_head_word(span, sentences)):
        return Participant(None, [])
    sentence, index = sentences[location[0]], location[1]
    rows = list(zip(sentence.forms, sentence.lemmas, sentence.upos, sentence.xpos, sentence.labels, strict=True))
    text = " ".join("_".join(_get_canonical_spelling(*row).lower().split()) for row in rows)
    structure = " ".join(f"{row[2]}/{head}/{row[4]}" for row, head in zip(rows, sentence.heads, strict=True))
    return build_participant(AnalyzedEventuality(text, structure, taxonomy), index)


def _get_canonical_spelling(form: str, lemma: str, upos: str, tag: str, label: str) -> str:
    """Return the word as it appears in eventuality text."""
    keeps_form = upos == "PRON" or tag in ("JJR", "JJS", "RBR", "RBS") or (tag, label) == ("VBN", "xcomp")
    return form if keeps_form else lemma


def _find_mentions(
    span: Span, sentences: list[Sentence], extraction: ExtractionResult, eventualities: list[AnalyzedEventuality]
) -> dict[int, Mention]:
    """Map the index of each clause eventuality that contains the head word of `span` to that mention."""
    if not (location := find_head_word(span, sentences)):
        return {}
    sentence_index, head = location
    sentence = sentences[sentence_index]
    spellings = {sentence.lemmas[head].lower(), sentence.forms[head].lower()}
    mentions = {
        index: Mention(eventualities[index], word_index)
        for index, item in enumerate(extraction.eventualities)
        if item.sentence == sentence_index and not eventualities[index].is_noun_phrase
        for word_index, lemma in reversed(list(enumerate(eventualities[index].lemmas)))
        if lemma in spellings
    }
    if sum(form.lower() == sentence.forms[head].lower() for form in sentence.forms) == 1:
        return mentions
    # The word is repeated, so select the eventuality whose predicate is its nearest ancestor.
    while (head := sentence.heads[head]) >= 0:
        center = sentence.starts[head]
        if governed := {
            index: item for index, item in mentions.items() if extraction.eventualities[index].center[0] == center
        }:
            return governed
    return {}


def _find_relation(extraction: ExtractionResult, candidate: int, pronoun: int) -> tuple[RelationType, bool]:
    for relation in extraction.relations:
        if {relation.head, relation.tail} == {candidate, pronoun} and relation.type is not RelationType.CO_OCCURRENCE:
            return relation.type, relation.head == pronoun
    return RelationType.CO_OCCURRENCE, pronoun < candidate
