"""Finds the noun phrases that may be a pronoun's antecedent, for requests that list no candidates."""

from collections.abc import Iterator

from ...core.sentence import Sentence
from .winograd_schema import Span, find_head_word

_MODIFIER_LABELS = ("compound", "flat", "fixed", "amod", "nummod", "det", "nmod:poss", "nmod:desc")
_NON_REFERRING_LABELS = ("compound", "flat", "fixed", "appos", "nmod:desc", "obl:unmarked", "obl:tmod", "obl:npmod")
_PLURAL_PRONOUNS = ("they", "them", "their", "theirs", "themselves")


def find_candidates(text: str, pronoun: Span, sentences: list[Sentence], limit: int) -> list[str]:
    """Return the `limit` noun phrases of `text` that most closely precede the span `pronoun`, in text order.

    If none precedes it, as in "When he left, Tom waved", they follow it. `sentences` is the parse of `text`. The
    result is empty for an expletive, as in "it is raining".
    """
    if not (location := find_head_word(pronoun, sentences)):
        return []
    sentence, index = sentences[location[0]], location[1]
    if sentence.labels[index] == "expl":
        return []
    word = sentence.forms[index].lower()
    # In "Tom thanked him", only a reflexive could be the subject.
    is_disjoint = sentence.labels[index] in ("obj", "iobj") and not word.endswith(("self", "selves"))
    subjects = _find_children(sentence, sentence.heads[index], "nsubj") if is_disjoint else []
    spans = sorted(
        span
        for other in sentences
        for head, span in _find_noun_phrases(other, word in _PLURAL_PRONOUNS)
        if not (other is sentence and head in subjects)
    )
    preceding = [span for span in reversed(spans) if span[1] <= pronoun[0]]
    spans_by_phrase: dict[str, Span] = {}
    for span in preceding or [span for span in spans if span[0] >= pronoun[1]]:
        words = text[slice(*span)].lower().split()
        spans_by_phrase.setdefault(" ".join(words[words[0] in ("a", "an", "the") :]), span)
    return [" ".join(text[slice(*span)].split()) for span in sorted(list(spans_by_phrase.values())[:limit])]


def _find_noun_phrases(sentence: Sentence, includes_coordinations: bool) -> Iterator[tuple[int, Span]]:
    """Yield the head and the span of each noun with its modifiers, but without prepositional phrases or clauses."""
    for head, (upos, label) in enumerate(zip(sentence.upos, sentence.labels, strict=True)):
        if upos in ("NOUN", "PROPN") and label not in _NON_REFERRING_LABELS:
            start, end = _find_phrase_span(sentence, head)
            yield head, (start, end)
            conjuncts = [child for child in _find_children(sentence, head, "conj") if sentence.upos[child] != "VERB"]
            if includes_coordinations and conjuncts:
                yield head, (start, max(end, _find_phrase_span(sentence, conjuncts[-1])[1]))


def _find_phrase_span(sentence: Sentence, head: int) -> Span:
    spans = [_find_phrase_span(sentence, child) for child in _find_children(sentence, head, *_MODIFIER_LABELS)]
    starts, ends = zip((sentence.starts[head], sentence.ends[head]), *spans, strict=True)
    return min(starts), max(ends)


def _find_children(sentence: Sentence, head: int, *labels: str) -> list[int]:
    return [index for index, label in enumerate(sentence.labels) if sentence.heads[index] == head and label in labels]
