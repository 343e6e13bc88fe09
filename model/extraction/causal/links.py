"""Builds the arguments of matched causal constructions, and links them."""

from collections.abc import Iterator
from copy import replace

from ....core.relation import Origin, RelationType
from ....core.sentence import ROOT
from ..analysis import Argument, RelationLink, SentenceAnalysis
from ..clauses import Clause, find_enclosing_clause
from ..connective_detection import Connective, ConnectiveClass
from ..discourse_arguments import find_last_statement, find_preceding_clause, resolve_argument
from ..factuality import is_hedged
from ..lexicon import HEDGING_MODIFIERS
from ..tree import SUBJECT_LABELS, VERB_GROUP_LABELS, DependencyTree
from .constructions import CausalRole
from .matches import ArgumentReference, ConstructionMatch, ReferenceType
from .noun_phrases import build_noun_phrase, find_semantic_heads


def link_constructions(
    analysis: SentenceAnalysis, previous: SentenceAnalysis | None, matches: list[ConstructionMatch]
) -> Iterator[RelationLink]:
    """Yield the link of each of `matches` in `analysis`. Anaphors may refer to the sentence `previous`."""
    tree = analysis.tree
    # A link of a chain is not part of the noun phrase that it modifies: "damage" in "damage from the storm".
    linked_words = {word for match in matches for word in (match.trigger[0], match.tail.word)}
    builder = _ArgumentBuilder(analysis, previous, linked_words)
    for match in matches:
        is_result = match.head_role is CausalRole.CAUSE
        heads = builder.build_argument(match.head, follows_chain=is_result)
        tails = builder.build_argument(match.tail, follows_chain=False)
        clause = None if match.is_adverbial else find_enclosing_clause(tree, analysis.clauses, match.predicate)
        if clause and heads and tails and _is_link_only(tree, match, clause):
            clause.is_suppressed, clause.eventualities = True, []
        if clause and (clause.is_suppressed or clause.head == match.predicate):
            analysis.effects[clause.head] = tails if is_result else heads
        relation_type = RelationType.RESULT if is_result else RelationType.REASON
        phrase = tuple(tree.words[word] for word in match.trigger)
        trigger = Connective(ConnectiveClass.CONSTRUCTION, relation_type, phrase, match.trigger[0], match.trigger[-1])
        yield RelationLink(heads, relation_type, tails, trigger, Origin.CONSTRUCTION, _is_match_hedged(analysis, match))


def _is_link_only(tree: DependencyTree, match: ConstructionMatch, clause: Clause) -> bool:
    """Return True if `clause` only links another clause to an argument: "this caused a flood", ", causing a flood"."""
    head = match.head
    if any(each.type is ReferenceType.CLAUSE and each.word == clause.head for each in (head, match.tail)):
        return False
    if head.type is ReferenceType.ANAPHOR:
        return tree.upos[head.word] != "NOUN"
    has_shared_subject = clause.first_conjunct is not None and tree.is_finite(clause.head)
    return head.type is ReferenceType.CLAUSE and tree.labels[head.word] != "csubj" and not has_shared_subject


def _is_match_hedged(analysis: SentenceAnalysis, match: ConstructionMatch) -> bool:
    tree, first = analysis.tree, match.trigger[0]
    if (first > 0 and tree.words[first - 1] in HEDGING_MODIFIERS) or tree.find_modifiers(first, HEDGING_MODIFIERS):
        return True
    # The modal of "we could not start due to a fault" belongs to the effect.
    return not match.is_adverbial and is_hedged(tree, analysis.clauses, match.predicate)


class _ArgumentBuilder:
    """Builds eventualities for the sentence of `analysis`. Noun phrases omit the subtrees of `excluded`."""

    def __init__(self, analysis: SentenceAnalysis, previous: SentenceAnalysis | None, excluded: set[int]) -> None:
        self.analysis, self.previous, self.excluded = analysis, previous, excluded

    def build_argument(self, reference: ArgumentReference, follows_chain: bool) -> Argument:
        """Return the eventualities of `reference`.

        With `follows_chain`, a causal clause stands for its effect, so "A caused B, which led to C" links B to C.
        """
        match reference.type:
            case ReferenceType.NOUN_PHRASE:
                return self._build_noun_phrases(reference.word)
            case ReferenceType.PREDICATION:
                return self._build_predication(reference)
            case ReferenceType.ANAPHOR:
                return self._resolve_anaphor(reference.word)
            case ReferenceType.CLAUSE:
                return self._resolve_clause(self.analysis.clauses.get(reference.word), follows_chain)
            case ReferenceType.RESULT_CLAUSE:
                clause = self.analysis.clauses[reference.word]
                return self.analysis.build_argument(replace(clause, subject=None, is_controlled=False))

    def _resolve_clause(self, clause: Clause | None, follows_chain: bool) -> Argument:
        if clause is None:
            return []
        effects = self.analysis.effects.get(clause.head) if follows_chain else None
        return effects or resolve_argument(self.analysis, clause, RelationType.REASON)

    def _build_noun_phrases(self, noun: int) -> Argument:
        tree = self.analysis.tree
        if _is_denied_phrase(tree, noun):
            return []
        heads = (word for word in find_semantic_heads(tree, noun) if not _is_denied_phrase(tree, word))
        phrases = (build_noun_phrase(tree, word, self.excluded, self.analysis.index) for word in heads)
        return [phrase for phrase in phrases if phrase]

    def _build_predication(self, reference: ArgumentReference) -> Argument:
        tree, head = self.analysis.tree, reference.word
        clause = Clause(head, head, reference.subject, tree.find_children(head, VERB_GROUP_LABELS))
        clause.is_controlled = not tree.is_finite(head)
        clause.has_antecedent_subject = reference.subject == tree.heads[head]
        predicates = [head] + [
            word
            for word in tree.find_children(head, ("conj",))
            if tree.xpos[word] == tree.xpos[head] and not tree.find_children(word, SUBJECT_LABELS)
        ]
        clauses = (replace(clause, head=word, predicate=word) for word in predicates)
        return [eventuality for each in clauses for eventuality in self.analysis.build_argument(each)]

    def _resolve_anaphor(self, word: int) -> Argument:
        """Return the eventualities of the clause before the one that contains `word`."""
        analysis, tree = self.analysis, self.analysis.tree
        clause = find_enclosing_clause(tree, analysis.clauses, word)
        while clause and tree.labels[clause.head] == "ccomp":  # "we think that this caused it"
            clause = find_enclosing_clause(tree, analysis.clauses, tree.heads[clause.head])
        if clause is None:
            return []
        if tree.heads[clause.head] != ROOT:
            preceding = find_preceding_clause(analysis, clause) if tree.heads[clause.head] < clause.head else None
            return self._resolve_clause(preceding, follows_chain=True)
        if self.previous is None:
            return []
        effects = [effects for effects in self.previous.effects.values() if effects]
        return effects[-1] if effects else find_last_statement(self.previous, RelationType.RESULT)


def _is_denied_phrase(tree: DependencyTree, noun: int) -> bool:
    """Return True for "no damage", "little damage" and the second conjunct of "rain, not snow"."""
    if tree.is_negative_phrase(noun) or tree.find_modifiers(noun, ("rather",)):
        return True
    return bool(tree.find_modifiers(noun, ("little",))) and not tree.find_modifiers(noun, ("a", "the"))
