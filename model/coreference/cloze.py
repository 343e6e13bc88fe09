"""Rewrites a Winograd schema as a cloze test: its candidates compete for the pronoun's position."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...core.sentence import Sentence
from .winograd_schema import WinogradSchema, find_head_word, find_phrase, find_words_in_span

# With the two special tokens, these fit the 512 positions of BERT and RoBERTa.
MAX_PREFIX_TOKENS, MAX_FILLER_TOKENS, MAX_SUFFIX_TOKENS = 350, 32, 128

_POSSESSIVES = frozenset("his hers its their theirs my mine your yours our ours".split())
_LOWERCASE_TAGS = frozenset("DT PDT PRP$ NNS JJ JJR JJS CD".split())  # not NN, the usual error for a name
_LEADING_DETERMINER = re.compile(r"(?:the|an?|this|that|these|those|his|her|its|my|your|our|their)\s", re.IGNORECASE)


class Cloze(NamedTuple):
    """The text before and after the pronoun, and the phrase that replaces it for each candidate."""

    prefix: str
    fillers: list[str]
    suffix: str


class MaskedInput(NamedTuple):
    """The token `ids` of a cloze with mask tokens from the index `start`. Fillers of one length share it."""

    ids: tuple[int, ...]
    start: int


class EncodedFiller(NamedTuple):
    """A filler's `target_ids`, and the input that has as many mask tokens."""

    masked_input: MaskedInput
    target_ids: list[int]


def build_cloze(schema: WinogradSchema, sentences: list[Sentence]) -> Cloze:
    """Return the cloze test of `schema`, whose text has the parse `sentences`."""
    start, end = schema.pronoun
    pronoun = schema.text[start:end]
    fillers = [_build_filler(schema, candidate, sentences) for candidate in schema.candidates]
    if pronoun[0].isupper() and pronoun != "I":
        fillers = [filler[0].upper() + filler[1:] for filler in fillers]
    location = find_head_word(schema.pronoun, sentences)
    is_possessive = pronoun.lower() in _POSSESSIVES or (
        pronoun.lower() == "her" and location is not None and sentences[location[0]].xpos[location[1]] == "PRP$"
    )
    # One clitic serves all fillers, because a bare apostrophe would reveal that the masked word is plural.
    clitic = "'" if pronoun.lower().startswith("their") and all(item.endswith("s") for item in fillers) else "'s"
    return Cloze(schema.text[:start], fillers, clitic * is_possessive + schema.text[end:])


def encode_cloze(cloze: Cloze, tokenize: Callable[[str], Sequence[int]], mask_id: int) -> list[EncodedFiller]:
    """Return each filler of `cloze` with its input, in which `mask_id` replaces its tokens.

    `tokenize` returns the token ids of a text between two special tokens. Context beyond the token limits is dropped.
    """
    first_id, *prefix_ids, last_id = tokenize(" ".join(cloze.prefix.split()))
    prefix_ids = [first_id, *prefix_ids[-MAX_PREFIX_TOKENS:]]
    suffix_ids = [*tokenize(re.sub(r"\s+", " ", cloze.suffix.rstrip()))[1:-1][:MAX_SUFFIX_TOKENS], last_id]
    separator = " " * (cloze.prefix != cloze.prefix.rstrip() and not cloze.prefix.isspace())
    targets = (list(tokenize(separator + filler)[1:-1][-MAX_FILLER_TOKENS:]) or [last_id] for filler in cloze.fillers)
    return [
        EncodedFiller(MaskedInput((*prefix_ids, *[mask_id] * len(ids), *suffix_ids), len(prefix_ids)), ids)
        for ids in targets
    ]


def _build_filler(schema: WinogradSchema, candidate: str, sentences: list[Sentence]) -> str:
    """Return `candidate` as a repeated mention within a sentence: "A cat", "The cat" and "cat" give "the cat"."""
    filler = " ".join(candidate.split())
    span = find_phrase(schema.text, candidate, schema.pronoun)
    if span and (location := find_head_word(span, sentences)):
        sentence, head = sentences[location[0]], location[1]
        mention, first = schema.text[slice(*span)].split(), find_words_in_span(span, sentence)[0]
        if sentence.xpos[first] in _LOWERCASE_TAGS and not any(form.isalnum() for form in sentence.forms[:first]):
            mention[0] = mention[0].lower() if mention[0].istitle() else mention[0]
        extra_words = filler.split()[: -len(mention)]
        has_determiner = any(
            sentence.heads[index] == head and sentence.labels[index] in ("det", "nmod:poss") for index in range(first)
        )
        filler = " ".join([*(extra_words or ["the"] * has_determiner), *mention])
    if _LEADING_DETERMINER.match(filler):
        filler = re.sub(r"^an? ", "the ", filler[0].lower() + filler[1:])
    return filler
