"""Finds the causal constructions that a sentence asserts."""

from collections.abc import Iterator
from itertools import compress, count

from ..analysis import SentenceAnalysis
from ..clauses import find_enclosing_clause, is_negated
from ..factuality import find_corrected_reason, is_denied_reason, is_in_non_factive_context
from ..lexicon import FOCUS_ADVERBS, HEDGING_MODIFIERS
from ..mood import is_question
from .adverbial_clauses import match_adverbial_clause
from .constructions import CHANGE_OF_STATE_VERBS, NOUN_ROLES, VERB_FRAMES
from .matches import ConstructionMatch, ReferenceType
from .nouns import match_causal_noun, match_copular_because
from .prepositions import PREPOSITION_FIRST_WORDS, match_causal_preposition
from .verbs import match_causal_verb

_TRIGGER_VERBS = CHANGE_OF_STATE_VERBS.union(VERB_FRAMES)
_TRIGGER_LEMMAS = _TRIGGER_VERBS.union(NOUN_ROLES, PREPOSITION_FIRST_WORDS, ("owe", "thank", "follow"))
_TRIGGER_MODIFIERS = FOCUS_ADVERBS | HEDGING_MODIFIERS


def find_constructions(analysis: SentenceAnalysis) -> list[ConstructionMatch]:
    """Return the causal constructions that the sentence of `analysis` asserts.

    Call this before the statements are built: it excludes each cause's phrase from the clause of its effect.
    """
    matches = [asserted for match in _match_triggers(analysis) if (asserted := _resolve_polarity(analysis, match))]
    for match in matches:
        if match.is_adverbial:
            _exclude_cause(analysis, match)
    return matches


def _match_triggers(analysis: SentenceAnalysis) -> Iterator[ConstructionMatch]:
    tree = analysis.tree
    claimed: set[int] = set()
    for word in compress(count(), map(_TRIGGER_LEMMAS.__contains__, tree.lemmas)):
        lemma = tree.lemmas[word]
        if tree.words[word] in PREPOSITION_FIRST_WORDS and word not in tree.connective_words:
            matcher = match_causal_preposition
        elif lemma in NOUN_ROLES and tree.upos[word] == "NOUN":
            matcher = match_causal_noun
        elif lemma in _TRIGGER_VERBS:
            matcher = match_causal_verb
        elif lemma == "because":
            matcher = match_copular_because
        else:
            continue
        if word not in claimed and (match := matcher(analysis, word)):
            claimed.update(match.trigger)
            yield match
    for head, clause in analysis.clauses.items():
        is_candidate = tree.labels[head] in ("advcl", "acl") and claimed.isdisjoint((head, *tree.children[head][:1]))
        if is_candidate and (match := match_adverbial_clause(analysis, clause)):
            yield match


def _resolve_polarity(analysis: SentenceAnalysis, match: ConstructionMatch) -> ConstructionMatch | None:
    """Return `match` if it is asserted, its correction in "not by A but by B", and None if it is denied or asked."""
    tree, clauses = analysis.tree, analysis.clauses
    clause = find_enclosing_clause(tree, clauses, match.predicate)
    if is_in_non_factive_context(tree, clauses, match.predicate) or (clause and is_question(tree, clauses, clause)):
        return None
    is_trigger_negated = match.trigger[0] > 0 and tree.words[match.trigger[0] - 1] in ("not", "n't", "than")
    if not is_trigger_negated and not _is_predicate_negated(analysis, match.predicate):
        return match
    corrected = find_corrected_reason(tree, match.predicate, match.tail.word)
    if corrected is None:
        return match if match.explains_negation and not is_trigger_negated else None
    if match.is_adverbial and clause:
        is_denied_reason(tree, clause, match.tail.word)
        tree.connective_words.add(match.tail.word)
    return match._replace(tail=match.tail._replace(word=corrected))


def _is_predicate_negated(analysis: SentenceAnalysis, predicate: int) -> bool:
    tree = analysis.tree
    while True:
        clause = analysis.clauses.get(predicate)
        if tree.find_negations(predicate) or (clause and (is_negated(tree, clause) or clause.has_ambiguous_scope)):
            return True
        if tree.find_modifiers(predicate, ("almost", "nearly")) and tree.upos[predicate] == "VERB":
            return True
        if tree.upos[predicate] == "NOUN" and tree.is_negative_phrase(predicate):
            return True
        if tree.labels[predicate] != "xcomp":
            return False
        predicate = tree.heads[predicate]


def _exclude_cause(analysis: SentenceAnalysis, match: ConstructionMatch) -> None:
    """Exclude the cause of `match`, with its trigger, from the clause of the effect."""
    tree, cause = analysis.tree, match.tail
    head = cause.word if cause.subject is None else cause.subject
    is_pronoun = cause.type is ReferenceType.NOUN_PHRASE and tree.upos[head] not in ("NOUN", "PROPN")
    if is_pronoun or tree.labels[head] == "obl:agent":
        return
    if tree.lemmas[tree.heads[head]] == "fact":
        head = tree.heads[head]
    tree.connective_words.update((head, *match.trigger))
    if match.trigger[0] > 0 and tree.words[match.trigger[0] - 1] in _TRIGGER_MODIFIERS:
        tree.connective_words.add(match.trigger[0] - 1)
