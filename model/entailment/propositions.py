"""Analysis of an eventuality as a predicate with two arguments, and its rewriting with another predicate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ...core.eventuality import EventualityWord, get_subtree_indexes
from ...core.lexicon import DOWNWARD_ENTAILING, NON_MONOTONE, PARTICLES, PRONOUN_FORMS, UNIVERSAL_QUANTIFIERS
from .phrases import (
    ADPOSITIONS,
    NON_TENSE_MODALS,
    lemmatize_participle,
    normalize_phrase,
    remove_articles,
    remove_negation,
)
from .predicate import MAX_PREDICATE_CHARACTERS, UNTYPED, Predicate

_QUANTIFIERS = DOWNWARD_ENTAILING | UNIVERSAL_QUANTIFIERS
_OBJECTIVE_PRONOUNS = {subjective: objective for subjective, (objective, _) in PRONOUN_FORMS.items()}
_SUBJECTIVE_PRONOUNS = {objective: subjective for subjective, objective in _OBJECTIVE_PRONOUNS.items()}
_NOMINAL_UPOS = ("NOUN", "PROPN", "PRON", "NUM")
_VERB_GROUP_LABELS = ("cop", "aux:pass", "compound:prt", "mark")
_CLAUSAL_LABELS = ("nsubj", "nsubj:pass", "cop", "aux", "advmod", "obl", "mark")
_VACUOUS_PHRASES = ("be", "be of", "be to", "be as", "be about")  # almost any predicate entails these
_MAX_PREDICATE_WORDS = 5


@dataclass(frozen=True, slots=True)
class Proposition:
    """A binary predication in `words`. `predicate`, `subject` and `object` are indexes into `words`.

    The remaining words, such as modals and negations, are the frame, which rewriting preserves.
    """

    words: list[EventualityWord]
    predicate: list[int]
    subject: list[int]
    object: list[int]
    x: EventualityWord  # the heads of the subject and the object
    y: EventualityWord

    def to_predicate(self, types: tuple[str, str] = UNTYPED) -> Predicate:
        """Return the affirmative predicate, with the argument `types`."""
        return Predicate(remove_negation(normalize_phrase(" ".join(self._get_lemmas(self.predicate)))), False, types)

    @property
    def monotonicity(self) -> int:
        """1 if rules apply forward, -1 if a negation reverses them, and 0 if neither direction is valid."""
        lemmas = [word.lemma for word in self.words]
        downward = [
            index
            for index, word in enumerate(lemmas)
            if word in DOWNWARD_ENTAILING and lemmas[index - 1 : index] != ["a"]
        ]
        if not NON_MONOTONE.isdisjoint(lemmas) or len(downward) > 1 or ("not", "just") in pairwise(lemmas):
            return 0
        if not downward:
            return 1
        word = self.words[downward[0]]
        operator = self.words[word.head] if word.lemma == "no" and word.label != "det" and word.head >= 0 else word
        modifies_predicate = operator.label == "advmod" and self.words[operator.head].head < 0
        quantifies_argument = any(
            candidate is head for candidate in (word, self.words[word.head]) for head in (self.x, self.y)
        )
        if self.words[word.head] is self.y and self.y.label != "obj" and self.y.head >= 0:
            return 0  # "leave with no coat" still entails "leave"
        is_in_predicate = word.lemma == "no" and word.head in self.predicate  # "have no time for"
        return -1 if modifies_predicate or quantifies_argument or is_in_predicate else 0

    def rewrite_with(self, predicate: Predicate, lemmas: Sequence[str] | None = None) -> list[str]:
        """Return the possible texts of the eventuality with `predicate` substituted, the most probable first.

        `lemmas`, such as those of a concept form, replace the words' own. Empty ones are omitted.
        """
        if lemmas is not None:
            words = [word._replace(lemma=lemma) for word, lemma in zip(self.words, lemmas, strict=True)]
            return [" ".join(text.split()) for text in replace(self, words=words).rewrite_with(predicate)]
        subject, object_ = self._get_lemmas(self.subject), self._get_lemmas(self.object)
        frame = [
            index for index in range(len(self.words)) if index not in {*self.predicate, *self.subject, *self.object}
        ]
        prefix = self._get_lemmas([index for index in frame if index < self.subject[0]])
        before = self._get_lemmas([index for index in frame if self.subject[0] < index < self.object[0]])
        after = self._get_lemmas([index for index in frame if index > self.object[0]])
        if before[-1:] == ["no"]:
            before[-1] = "not"
        if predicate.reversed:
            # Swapping the arguments would change the scope of a quantifier or a modal.
            if not (_QUANTIFIERS.isdisjoint(subject + object_) and NON_TENSE_MODALS.isdisjoint(before)):
                return []
            subject, object_ = (
                _inflect_pronoun(object_, _SUBJECTIVE_PRONOUNS),
                _inflect_pronoun(subject, _OBJECTIVE_PRONOUNS),
            )
        verb, *rest = remove_articles(predicate.phrase).split()
        verb_phrases = [[*before, verb, *rest, *object_]]
        if verb == "be" and NON_TENSE_MODALS.isdisjoint(before):
            verb_phrases.insert(0, [verb, *before, *rest, *object_])
        if len(rest) == 1 and rest[0] in PARTICLES - {"in", "on", "over", "around"} and verb != "be":
            verb_phrases.append([*before, verb, *object_, *rest])
        return list(dict.fromkeys(" ".join(prefix + subject + verb_phrase + after) for verb_phrase in verb_phrases))

    def _get_lemmas(self, indexes: list[int]) -> list[str]:
        return [self.words[index].lemma for index in indexes]


def _inflect_pronoun(words: list[str], forms: dict[str, str]) -> list[str]:
    return [forms.get(words[0], words[0])] if len(words) == 1 else words


def extract_propositions(words: list[EventualityWord]) -> list[Proposition]:
    """Return the propositions in `words`: "I play chess with Ann" has "X play Y" and "X play chess with Y".

    An eventuality without a subject, such as a noun phrase, has none.
    """
    root = next((index for index, word in enumerate(words) if word.head < 0), None)
    subjects = [] if root is None else _find_children(words, root, "nsubj", "nsubj:pass")
    if root is None or len(subjects) != 1 or _find_children(words, root, "expl"):
        return []
    subject = get_subtree_indexes(words, subjects[0])
    propositions = []
    for predicate, head, object_ in _find_predicates(words, root, []):
        predicate = sorted(predicate)
        lemmas = [words[index].lemma for index in predicate]
        starts_with_verb = words[predicate[0]].upos in ("VERB", "AUX")
        is_simple = len(lemmas) <= _MAX_PREDICATE_WORDS and len(" ".join(lemmas)) <= MAX_PREDICATE_CHARACTERS
        is_simple = is_simple and all(lemma.replace("-", "").isalpha() for lemma in lemmas)
        in_order = bool(object_) and subject[-1] < predicate[0] < object_[0]
        if (
            starts_with_verb
            and is_simple
            and in_order
            and words[head].upos in _NOMINAL_UPOS
            and " ".join(lemmas) not in _VACUOUS_PHRASES
        ):
            propositions.append(Proposition(words, predicate, subject, object_, words[subjects[0]], words[head]))
    return propositions


def _find_predicates(
    words: list[EventualityWord], predicate_head: int, prefix: list[int]
) -> Iterator[tuple[list[int], int, list[int]]]:
    """Yield (predicate indexes, object head, object indexes) for each predicate that includes the word
    `predicate_head`.
    """
    if _find_children(words, predicate_head, "iobj", "ccomp"):
        return
    if (
        words[predicate_head].upos == "VERB"
        and _find_children(words, predicate_head, "cop", "aux:pass")
        and not lemmatize_participle(words[predicate_head].lemma)
    ):
        return  # a progressive misparsed as a passive
    group = prefix + _find_children(words, predicate_head, *_VERB_GROUP_LABELS)
    if cases := _find_children(words, predicate_head, "case"):  # "be in Y"
        outside = {
            index
            for child in _find_children(words, predicate_head, *_CLAUSAL_LABELS, "case")
            for index in get_subtree_indexes(words, child)
        }
        marker = [index for case in cases for index in get_subtree_indexes(words, case)]
        yield (
            group + marker,
            predicate_head,
            [index for index in get_subtree_indexes(words, predicate_head) if index not in outside],
        )
        return
    group += [predicate_head, *_find_children(words, predicate_head, "amod", "compound")]
    objects, complements = _find_children(words, predicate_head, "obj"), _find_children(words, predicate_head, "xcomp")
    if complements:
        if not objects:
            yield from _find_predicates(words, complements[0], group)
        return
    governors = [predicate_head]
    for object_ in objects[:1]:
        object_phrase = get_subtree_indexes(words, object_)
        yield group, object_, object_phrase
        modifiers = _find_children(words, object_, "amod", "compound")
        others = [
            index
            for index in object_phrase
            if index < object_ and index not in modifiers and words[index].lemma != "no"
        ]
        if words[object_].upos != "NOUN" or others or _find_children(words, object_, "conj"):
            return
        group, governors = [*group, *modifiers, object_], [predicate_head, object_]
    if words[predicate_head].upos not in ("VERB", "ADJ", "NOUN") or _find_children(
        words, predicate_head, "nmod:poss", "nummod"
    ):
        return
    following = (
        index for governor in governors for index in _find_children(words, governor, "obl", "nmod", "obl:agent")
    )
    obliques = sorted(index for index in following if index > max(governors))
    for oblique in dict.fromkeys(obliques[:1] + _find_children(words, predicate_head, "obl:agent")):
        marker = [
            index for case in _find_children(words, oblique, "case") for index in get_subtree_indexes(words, case)
        ]
        if marker and words[marker[-1]].lemma in ADPOSITIONS and max(group) < marker[0]:
            between = range(max(group) + 1, marker[0])  # "go back to"
            adverbs = [
                index
                for index in between
                if words[index].lemma in PARTICLES and words[index].head in (predicate_head, oblique)
            ]
            predicate = group + adverbs + marker
            yield predicate, oblique, [index for index in get_subtree_indexes(words, oblique) if index not in predicate]


def _find_children(words: list[EventualityWord], head: int, *labels: str) -> list[int]:
    return [index for index, word in enumerate(words) if word.head == head and word.label in labels]
