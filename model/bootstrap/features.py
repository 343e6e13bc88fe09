"""Features of a pair of eventualities: tense, aspect, subjects, dates and lexical overlap.

They supplement the encoded words and transfer better between genres. Stored classifiers depend on their order and on
the word lists.
"""

import math
import re
from typing import NamedTuple

from ...core.eventuality import EventualityOccurrence, EventualityWord, parse_structure
from ..extraction.lexicon import REPORTING_VERBS, STATIVE_VERBS
from .instance import PairContext

_YEAR = re.compile(r"(1[0-9]{3}|20[0-9]{2})s?")
_LATER_TIME_EXPRESSION = re.compile(r"\b(later|afterwards?|the (next|following) (day|morning|night|week|month|year))\b")
_CALENDAR_WORDS = frozenset(
    """january february march april june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday""".split()
)
_TIME_WORDS = frozenset(
    """minute minutes hour hours day days week weeks month months year years morning evening night moment soon next
    following last again once suddenly immediately presently""".split()
)
_ADDITIVE_WORDS = frozenset({"other", "others", "another", "too", "well", "second", "third", "more", "both"})
_TEMPORAL_PREPOSITIONS = frozenset({"in", "on", "at", "by", "during", "after", "from"})
_FUNCTION_WORDS = frozenset(
    """the a an of to in on at by for with as from and or but is are was were be have has had do not n't 's it its
    this that i you he she we they his her their""".split()
)
_PAST_AUXILIARIES = frozenset({"was", "were", "did", "had"})
_PRESENT_AUXILIARIES = frozenset({"is", "are", "am", "be", "been", "has", "have", "'ve", "'s", "'re", "'m"})
_SUBJECT_PRONOUN_GROUPS = (("i",), ("we",), ("you",), ("he", "she"), ("they",), ("it",), ("this", "that"))


class ArgumentFeatures(NamedTuple):
    """The features of one eventuality of a pair, in its clause or sentence."""

    features: list[float]
    is_past: bool
    is_event: bool  # an asserted past event: not a state, a modal or a negation
    subject: str
    predicate: str
    roles: list[str]
    years: list[int]
    words: list[str]
    content_words: set[str]


def compute_argument_features(
    eventuality: EventualityOccurrence,
    predicate_form: str,
    name_words: list[str],
    context_words: list[str],
    is_quoted: bool,
) -> ArgumentFeatures:
    """Return the features of `eventuality`.

    `predicate_form` is its predicate's surface form, `name_words` the words of its display name, `context_words` those
    of its clause or sentence, and `is_quoted` whether that has a quotation mark.
    """
    tree = parse_structure(eventuality.text, eventuality.structure)
    root_index = next(index for index, word in enumerate(tree) if word.head < 0)
    predicate, roles = tree[root_index], [word.label for word in tree if word.head == root_index]
    subject_index = next(
        (i for i, word in enumerate(tree) if word.head == root_index and word.label.startswith("nsubj")), None
    )
    subject = EventualityWord("", "", root_index, "") if subject_index is None else tree[subject_index]
    determiners = {word.lemma for word in tree if word.head == subject_index}

    auxiliaries = set(name_words).difference(word.lemma for word in tree)  # also includes inflected forms
    is_verb = predicate.upos == "VERB" and predicate.lemma != "be"
    is_inflected = is_verb and predicate_form != predicate.lemma and not predicate_form.endswith(("s", "ing"))
    is_past = not _PAST_AUXILIARIES.isdisjoint(auxiliaries) or (
        is_inflected and _PRESENT_AUXILIARIES.isdisjoint(auxiliaries)
    )
    is_perfect = predicate.lemma != "have" and not auxiliaries.isdisjoint(("has", "have", "'ve", "had"))
    is_progressive = is_verb and predicate_form != predicate.lemma and predicate_form.endswith("ing")
    is_state = not is_verb or predicate.lemma in STATIVE_VERBS
    has_modal = "aux" in roles
    is_event = is_past and not (is_state or is_progressive or is_perfect or has_modal or eventuality.negated)

    years = [int(year[1]) for word in context_words if word[0] in "12" and (year := _YEAR.fullmatch(word))]
    word_set, first_word = set(context_words), context_words[0] if context_words else ""
    features = [
        *(
            is_past,
            is_perfect,
            is_perfect and is_past,
            is_progressive,
            is_state,
            has_modal,
            is_event,
            eventuality.negated,
        ),
        not auxiliaries.isdisjoint(("will", "'ll")),
        *(eventuality.pattern.startswith(prefix) for prefix in ("spass", "there")),
        *(is_verb, predicate.upos == "ADJ", predicate.upos in ("NOUN", "PROPN"), predicate.lemma in REPORTING_VERBS),
        *(subject.lemma in pronouns for pronouns in _SUBJECT_PRONOUN_GROUPS),
        *(subject.upos == "PROPN", subject.upos == "NOUN"),
        not determiners.isdisjoint(("this", "that", "such")),
        not determiners.isdisjoint(("other", "another", "some", "many")),
        any(word.head == subject_index and word.label == "nmod:poss" for word in tree),
        *(bool(years), any(word[0].isdigit() for word in context_words), is_quoted),
        *(not word_set.isdisjoint(word_list) for word_list in (_CALENDAR_WORDS, _TIME_WORDS, _ADDITIVE_WORDS)),
        *(first_word in _TEMPORAL_PREPOSITIONS, first_word == "the", first_word in ("a", "an")),
        *(math.log((len(context_words) + 1) / 15), math.log(len(tree) / 5)),
        min(sum(word.upos == "PROPN" for word in tree), 4) / 4,
    ]
    return ArgumentFeatures(
        features,
        is_past,
        is_event,
        subject.lemma,
        predicate.lemma,
        roles,
        years,
        context_words,
        word_set - _FUNCTION_WORDS,
    )


def compute_pair_features(first: ArgumentFeatures, second: ArgumentFeatures, is_inter_sentential: bool) -> list[float]:
    """Return the features of `first` and `second`, then `is_inter_sentential` and the features that compare them."""
    shared_count = len(first.content_words & second.content_words)
    year_difference = _compute_year_difference(first, second)
    return [
        *first.features,
        *second.features,
        *(
            is_inter_sentential,
            first.is_past == second.is_past,
            first.is_event and second.is_event,
            year_difference > 0,
            year_difference == 0,
            year_difference < 0,
        ),
        *(first.subject == second.subject, first.predicate == second.predicate, first.roles == second.roles),
        first.subject != second.subject and second.subject in first.content_words,
        *(first.words[:1] == second.words[:1], first.words[:2] == second.words[:2]),
        *(min(shared_count, 4) / 4, 3 * shared_count / max(len(first.content_words | second.content_words), 1)),
        abs(math.log((len(first.words) + 1) / (len(second.words) + 1))),
    ]


def classify_context(first: ArgumentFeatures, second: ArgumentFeatures) -> PairContext:
    """Return the context of `first` and `second`, which are in adjacent sentences.

    A repeated predicate indicates a list, and a reporting verb an attribution, so neither is a narrative sequence.
    """
    year_difference = _compute_year_difference(first, second)
    if first.predicate == second.predicate or not (first.is_past and second.is_past) or year_difference < 0:
        return PairContext.ACROSS
    if year_difference > 0 or _LATER_TIME_EXPRESSION.search(" ".join(second.words)):
        return PairContext.DATED
    has_same_subject = second.subject in (first.subject, "he", "she")
    if (
        first.is_event
        and second.is_event
        and has_same_subject
        and REPORTING_VERBS.isdisjoint((first.predicate, second.predicate))
    ):
        return PairContext.STORY
    return PairContext.ACROSS


def _compute_year_difference(first: ArgumentFeatures, second: ArgumentFeatures) -> float:
    return second.years[0] - first.years[-1] if first.years and second.years else math.nan
