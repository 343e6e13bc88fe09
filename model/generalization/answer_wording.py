"""Words a generalized result for its query: with the query's people and tense in place of the corpus's."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import lemminflect

from ...core.eventuality import get_subtree_indexes
from ...core.lexicon import ARTICLES, CLIPPED_AUXILIARIES, MODALS, PRONOUN_FORMS, parse_word_set
from .concepts import AnalyzedEventuality
from .person_slots import PRONOUNS, SLOT_LETTERS, SLOT_PATTERN, UNKNOWN_GENDER

type Tense = Literal["past", "present"]

_TOKEN_PATTERN = re.compile(
    r"\b(?:mrs?|ms|dr)\.|\w+(?=n't\b)|n't\b|'(?:s|m|re|ve|d|ll)\b|\w+(?:-\w+)*|\S", re.IGNORECASE
)
_CONTRACTIONS = CLIPPED_AUXILIARIES | {"'m": "am", "'re": "are", "n't": "not"}
_MODAL_TENSES: dict[str, Tense] = {"can": "present", "could": "past"}
_PAST_MODALS = {"can": "could", "will": "would"}
_REFLEXIVES = {"i": "myself", "you": "yourself", "we": "ourselves", "he": "himself", "she": "herself"}
_CAPITALIZED_UPOS = ("PROPN", "ADJ", "X")
_VERB_UPOS = ("VERB", "AUX", "X")  # an import without a parse has only X
# They relate a clause to the text around it.
_DISCOURSE_ADVERBS = parse_word_set("first also again then too either anyway instead finally actually")


class NamedEventuality(NamedTuple):
    """An eventuality's analysis and its display name."""

    analysis: AnalyzedEventuality
    name: str


class _Referent(NamedTuple):
    phrase: str | None  # "Maria" or "the teacher"; None for a pronoun
    pronoun: str | None  # nominative; None if the gender is unknown


_SOMEONE = _Referent("someone", None)


class _Clause:
    """The tokens of a display name, with contractions expanded, and the token index of each word that is found."""

    def __init__(self, eventuality: NamedEventuality) -> None:
        self.analysis = analysis = eventuality.analysis
        matches = list(_TOKEN_PATTERN.finditer(name := eventuality.name.replace("’", "'")))
        self.tokens = [_CONTRACTIONS.get(match[0].lower(), match[0]) for match in matches]
        self.is_attached = [
            match.start() > 0 and name[match.start() - 1] != " " and token == match[0]
            for match, token in zip(matches, self.tokens, strict=True)
        ]
        self.positions: dict[int, int] = {}
        start = 0
        for index, lemma in enumerate(analysis.lemmas):
            found = (
                position for position in range(start, len(self.tokens)) if _has_lemma(self.tokens[position], lemma)
            )
            if (position := next(found, None)) is not None:
                self.positions[index], start = position, position + 1
        self.subject = analysis.find_subject()
        if self.positions.get(0, 1) > 0 or analysis.words[0].upos not in _CAPITALIZED_UPOS:
            self.tokens[0] = self.tokens[0].lower() if self.tokens[0].istitle() else self.tokens[0]
        self.tokens = ["I" if token == "i" else token for token in self.tokens]
        self.verb_position = self._find_finite_verb()

    def find_span(self, index: int) -> range | None:
        """Return the token positions of the phrase that the word `index` heads, or None if a word was not found."""
        words = self.analysis.words
        indexes = [member for member in get_subtree_indexes(words, index) if words[member].label != "case"]
        if not self.positions.keys() >= set(indexes):
            return None
        start = self.positions[indexes[0]]
        has_article = start > 0 and self.tokens[start - 1].lower() in ARTICLES and words[index].upos != "PRON"
        return range(start - has_article, self.positions[indexes[-1]] + 1)

    def get_tense(self) -> Tense | None:
        """Return the tense of the finite verb, or None if it is a modal or ambiguous, as in "I put"."""
        if self.verb_position is None:
            return None
        verb = self.tokens[self.verb_position].lower()
        if verb in MODALS:
            return _MODAL_TENSES.get(verb)
        lemma = self.get_verb_lemma()
        if verb not in lemminflect.getInflection(lemma, "VBD"):
            return "present"
        return "past" if verb != lemma or self.get_subject_pronoun() in ("he", "she", "it") else None

    def get_verb_lemma(self) -> str:
        """Return the lemma of the finite verb, which must have been found."""
        assert self.verb_position is not None
        verb = self.tokens[self.verb_position].lower()
        return next(lemma for lemma in ("be", "have", "do", *self.analysis.lemmas, verb) if _has_lemma(verb, lemma))

    def get_subject_pronoun(self) -> str:
        """Return the pronoun that takes the same verb forms as the subject."""
        if self.subject is None or self.subject not in self.positions:
            return "they"
        lemma, token = self.analysis.lemmas[self.subject], self.tokens[self.positions[self.subject]].lower()
        is_plural = token != lemma or lemma == "people" or self.analysis.find_child(self.subject, "conj") is not None
        return PRONOUNS.get(lemma, "they" if is_plural else "it")

    def join_tokens(self, positions: Sequence[int]) -> str:
        """Return the nonempty tokens at `positions` as text."""
        pieces = (" " * (not self.is_attached[i]) + self.tokens[i] for i in positions if self.tokens[i])
        return "".join(pieces).strip()

    def _find_finite_verb(self) -> int | None:
        if (
            self.subject is None
            or self.analysis.lemmas[self.subject] == "there"
            or not (span := self.find_span(self.subject))
        ):
            return None
        verbs = ["be", "have", "do", *(word.lemma for word in self.analysis.words if word.upos in _VERB_UPOS)]
        for position in range(span.stop, len(self.tokens)):
            if self.tokens[position] in ("'s", "'d"):
                self.tokens[position], self.is_attached[position] = self._expand_auxiliary(position), False
            token = self.tokens[position].lower()
            if token in MODALS or any(_has_lemma(token, verb) for verb in verbs):
                return None if token in ("be", "been") or token.endswith("ing") and token not in verbs else position
        return None

    def _expand_auxiliary(self, position: int) -> str:
        lemmas, following = self.analysis.lemmas, [token.lower() for token in self.tokens[position + 1 :]]
        if self.tokens[position] == "'d":
            return "would" if "would" in lemmas else "had"
        is_be = "be" in lemmas or any(token.endswith("ing") for token in following[:2])
        return "is" if is_be and "been" not in following else "has"


def word_answer(
    query: NamedEventuality, match: AnalyzedEventuality, tail: NamedEventuality, slots: Sequence[int]
) -> str:
    """Return the name of `tail`, which an edge joins to `match`, as it applies to `query`.

    `slots` has the slot in `match` of each person of `tail`; one whom `match` lacks becomes "someone". The name is
    returned unchanged if its words cannot be aligned with the parse.
    """
    if not (tail.name.strip() and query.name.strip()):
        return tail.name
    asked, answer = _Clause(query), _Clause(tail)
    mentions = [(index, slots[slot]) for index, slot in _list_mentions(tail.analysis)]
    if any(answer.find_span(index) is None for index, _ in mentions):
        return tail.name
    subject_pronoun, named_slots = answer.get_subject_pronoun(), set[int]()
    tense = asked.get_tense() or answer.get_tense() or "past"
    for index, slot in mentions:
        referent = _find_referent(asked, match, slot)
        if index == answer.subject:
            subject_pronoun = referent.pronoun or "it"
        _replace_mention(answer, index, referent, slot in named_slots)
        named_slots.add(slot)
    if answer.verb_position is not None:
        answer.tokens[answer.verb_position] = _inflect_verb(answer, subject_pronoun, tense, asked.get_tense())
    for index, position in answer.positions.items():
        lemma, _, head, _ = tail.analysis.words[index]
        if lemma in _DISCOURSE_ADVERBS and head == tail.analysis.root and (lemma != "too" or index > head):
            answer.tokens[position] = ""
    return answer.join_tokens(range(len(answer.tokens))).strip(", ").replace("can not", "cannot")


def _has_lemma(token: str, lemma: str) -> bool:
    token = token.lower()
    return token == lemma or any(lemma in lemmas for lemmas in lemminflect.getAllLemmas(token).values())


def _list_mentions(eventuality: AnalyzedEventuality) -> Iterator[tuple[int, int]]:
    """Yield the word index and the slot of each mention of a person."""
    for index, lemma in enumerate(eventuality.slotted_form.lemmas):
        if slot := SLOT_PATTERN.match(lemma):
            yield index, SLOT_LETTERS.index(slot[1])


def _find_referent(query: _Clause, match: AnalyzedEventuality, slot: int) -> _Referent:
    """Return who has, in `query`, the role of the person `slot` of `match`."""
    match_subject = match.find_subject()
    indexes = {slot: index for index, slot in reversed(list(_list_mentions(query.analysis)))}
    index = query.subject if (match_subject, slot) in list(_list_mentions(match)) else indexes.get(slot)
    if index is None or (0 < len(match.slotted_form.people) <= slot):
        return _SOMEONE
    if (lemma := query.analysis.lemmas[index]) in PRONOUNS:
        return _Referent(None, PRONOUNS[lemma])
    if not (span := query.find_span(index)):
        return _SOMEONE
    people = query.analysis.slotted_form.people
    genders = [people[slot].gender for mention, slot in _list_mentions(query.analysis) if mention == index]
    pronoun = next((gender for gender in genders if gender != UNKNOWN_GENDER), None)
    is_plural = index == query.subject and query.get_subject_pronoun() == "they"
    return _Referent(query.join_tokens(span), "they" if is_plural else pronoun)


def _replace_mention(clause: _Clause, index: int, referent: _Referent, is_repeated: bool) -> None:
    lemma, _, _, label = clause.analysis.words[index]
    pronoun = referent.pronoun or "they"
    is_possessive = label == "nmod:poss"
    if lemma.endswith(("self", "selves")):
        text = _REFLEXIVES.get(pronoun, "themselves")
    elif referent.phrase and not is_repeated:
        text = referent.phrase + ("'" if referent.phrase.endswith("s") else "'s") * is_possessive
    else:
        text = pronoun if label.startswith("nsubj") else PRONOUN_FORMS[pronoun][is_possessive]
    position = clause.positions[index]
    span = range(position, position + 1) if lemma in PRONOUNS else clause.find_span(index) or [position]
    has_clitic = is_possessive and clause.tokens[span[-1] + 1 : span[-1] + 2] == ["'s"]
    for replaced in range(span[0], span[-1] + 1 + has_clitic):
        clause.tokens[replaced] = ""
    clause.tokens[span[0]] = "I" if text == "i" else text


def _inflect_verb(clause: _Clause, subject_pronoun: str, tense: Tense, query_tense: Tense | None) -> str:
    """Return the finite verb of `clause` in `tense`, in agreement with `subject_pronoun`."""
    assert clause.verb_position is not None
    verb = clause.tokens[clause.verb_position].lower()
    if verb in MODALS:
        if query_tense == "past":
            return _PAST_MODALS.get(verb, verb)
        return "can" if (verb, query_tense) == ("could", "present") and "have" not in clause.tokens else verb
    lemma, is_singular = clause.get_verb_lemma(), subject_pronoun in ("he", "she", "it")
    if tense == "past" and lemma != "be":
        past_forms = lemminflect.getInflection(lemma, "VBD")
        return verb if verb in past_forms else next(iter(past_forms), verb)
    if lemma != "be":
        return next(iter(lemminflect.getInflection(lemma, "VBZ")), verb) if is_singular else lemma
    if tense == "past":
        return "was" if is_singular or subject_pronoun == "i" else "were"
    return "is" if is_singular else "am" if subject_pronoun == "i" else "are"
