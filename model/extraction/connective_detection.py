"""Finds the discourse connectives of a clause in the parse."""

from enum import Enum, auto
from typing import NamedTuple

from ...core.relation import RelationType
from .clauses import Clause, find_enclosing_clause
from .connective_senses import resolve_subordinator_sense
from .connectives import ADVERBIALS, COORDINATORS, PRE_SUBJECT_ADVERBIALS, PRE_VERBAL_ADVERBIALS, SUBORDINATORS, Phrase
from .factuality import is_denied_reason, is_insufficient_reason
from .lexicon import FOCUS_ADVERBS
from .result_clauses import find_degree_word, is_degree_negated
from .token_selection import is_comparison
from .tree import DependencyTree

_ADVERBIAL_LABELS = frozenset({"advmod", "obl", "obl:unmarked", "discourse", "cc", "parataxis", "mark"})
_ADVERBIAL_HEADS = frozenset(word for phrase in ADVERBIALS for word in phrase)
_SUBORDINATOR_WORDS = frozenset(word for phrase in SUBORDINATORS for word in phrase)
_FOCUSABLE_CONNECTIVES = (("when",), ("if",), ("because",), ("after",), ("once",))
_MAX_ADVERBIAL_WORDS = max(map(len, ADVERBIALS))


class ConnectiveClass(Enum):
    """Syntactic class of a connective."""

    SUBORDINATOR = auto()
    COORDINATOR = auto()
    ADVERBIAL = auto()
    CONSTRUCTION = auto()  # the trigger of a causal construction


class Connective(NamedTuple):
    """One occurrence of a connective, from word `first` to word `last`. `type` is None if it signals no relation."""

    syntactic_class: ConnectiveClass
    type: RelationType | None
    phrase: Phrase
    first: int
    last: int


def find_connectives(tree: DependencyTree, clauses: dict[int, Clause], clause: Clause) -> list[Connective]:
    """Return the connectives of `clause`, and add their words to `tree.connective_words`."""
    connectives = []
    subordinator = _match_subordinator(tree, clauses, clause)
    if subordinator:
        connectives.append(subordinator)
        tree.connective_words.update(range(subordinator.first, subordinator.last + 1))
    dependents = tree.children[clause.head]
    if clause.predicate != clause.head:
        dependents = dependents + tree.children[clause.predicate]
    for word in dependents + _find_final_instead(tree, clause):
        if tree.labels[word] in _ADVERBIAL_LABELS and word not in tree.connective_words:
            connective = match_coordinator(tree, word) or _match_adverbial(tree, clause, word)
            if connective:
                connectives.append(connective)
                tree.connective_words.update(range(connective.first, connective.last + 1))
    return connectives


def _find_final_instead(tree: DependencyTree, clause: Clause) -> list[int]:
    """Return the "instead" of "I chose to walk instead", which depends on the infinitive but modifies the clause."""
    if "instead" not in tree.words:
        return []
    infinitives = [word for word in tree.find_children(clause.head, ("xcomp", "advcl")) if not tree.is_finite(word)]
    return [
        word for verb in infinitives for word in tree.children[verb] if word > verb and tree.words[word] == "instead"
    ]


def mark_correlatives(tree: DependencyTree) -> None:
    """Add the "not only" of "not only A but also B" to `tree.connective_words`, since it does not negate."""
    words = tree.words
    if "not" not in words:
        return
    for index in range(len(words) - 1):
        if words[index] == "not" and words[index + 1] in ("only", "just", "merely", "simply"):
            remaining = words[index + 2 :]
            if words[index + 1] == "only" or "but" in remaining:
                tree.connective_words.update((index, index + 1))
                if "also" in remaining:
                    tree.connective_words.add(index + 2 + remaining.index("also"))


def match_coordinator(tree: DependencyTree, word: int) -> Connective | None:
    """Return the coordinator that starts at `word`, or None."""
    if tree.labels[word] != "cc":
        return None
    last = max(tree.find_children(word, ("fixed",)), default=word) if tree.children[word] else word
    phrase = tuple(tree.words[word : last + 1])
    return (
        Connective(ConnectiveClass.COORDINATOR, COORDINATORS[phrase], phrase, word, last)
        if phrase in COORDINATORS
        else None
    )


def _match_subordinator(tree: DependencyTree, clauses: dict[int, Clause], clause: Clause) -> Connective | None:
    head, label = clause.head, tree.labels[clause.head]
    adverbial = label == "advcl" or (label == "conj" and tree.labels[tree.heads[head]] == "advcl")
    degree = find_degree_word(tree, head)
    if degree is not None and is_degree_negated(tree, clauses, degree):
        return None
    for word in tree.children[head]:
        if word > head or (clause.subject is not None and tree.heads[clause.subject] == head and word > clause.subject):
            break
        form = tree.words[word]
        if tree.labels[word] != "mark" and not (form in ("when", "whenever", "once", "where") and adverbial):
            continue
        if form == "that" and degree is not None:
            return Connective(ConnectiveClass.SUBORDINATOR, RelationType.RESULT, ("so", "that"), word, word)
        if form in ("than", "when", "before") and label == "advcl" and (adverb := _find_immediacy_adverb(tree, head)):
            tree.connective_words.update(adverb)
            return Connective(ConnectiveClass.SUBORDINATOR, RelationType.PRECEDENCE, (form,), word, word)
        if not (span := _find_longest_subordinator(tree, word)):
            continue
        first, last = span
        phrase = tuple(tree.words[first : last + 1])
        if label in ("ccomp", "csubj", "acl") and phrase in (("if",), ("whether",)):
            return None
        if len(phrase) == 1 and is_comparison(tree, head):
            return None
        if phrase in (("for",), ("as",), ("like",), ("as", "to")) and not tree.is_finite(head):
            return None
        if (phrase == ("so",) and label != "advcl") or (phrase == ("upon",) and not _is_detached(tree, head)):
            return None
        main = find_enclosing_clause(tree, clauses, tree.heads[head])
        relation_type = resolve_subordinator_sense(tree, phrase, clause, main)
        if (
            _exclude_modifiers(tree, head, first, main if phrase in _FOCUSABLE_CONNECTIVES else None)
            or relation_type is RelationType.REASON
            and main
            and (is_insufficient_reason(tree, main, first) or is_denied_reason(tree, main, head))
        ):
            relation_type = None
        return Connective(ConnectiveClass.SUBORDINATOR, relation_type, phrase, first, last)
    return (
        None
        if degree is None
        else Connective(ConnectiveClass.SUBORDINATOR, RelationType.RESULT, ("so",), degree, degree)
    )


def _exclude_modifiers(tree: DependencyTree, head: int, first: int, focused_main: Clause | None) -> bool:
    """Exclude from eventualities the modifiers of the subordinator at `first`, as in "long before" and "only if".

    Return True if one of them negates it: "not because".
    """
    modifiers = []
    if tree.labels[head] == "advcl":
        modifiers = [word for word in tree.find_children(head, ("advmod", "obl:unmarked")) if word < first]
    if first > 0 and tree.words[first - 1] == "not" and tree.heads[first - 1] in (head, first):
        modifiers.append(first - 1)
    is_negated = any(map(tree.is_negation, modifiers))
    if focused_main and focused_main.head < head and not is_negated:
        if tree.words[first - 1] in FOCUS_ADVERBS:
            modifiers.append(first - 1)
        if tree.upos[focused_main.head] == "VERB":  # "I only sing when I am alone"
            modifiers += [
                word for word in tree.find_modifiers(focused_main.head, ("only",)) if word < focused_main.head
            ]
    tree.connective_words.update(modifiers)
    return is_negated


def _find_immediacy_adverb(tree: DependencyTree, clause: int) -> list[int]:
    """Return the adverb of "she had hardly sat down when" or "no sooner had she sat down than". It does not negate."""
    main = tree.heads[clause]
    if main < clause and any(tree.words[word] == "had" for word in tree.find_children(main, ("aux",))):
        for word in tree.find_children(main, ("advmod",)):
            if word < main and tree.words[word] in ("hardly", "scarcely", "barely", "sooner"):
                return tree.get_subtree(word)
    return []


def _is_detached(tree: DependencyTree, head: int) -> bool:
    """Return True in "upon arriving, she rang", and False in "she insisted upon paying"."""
    return head < tree.heads[head] or tree.follows_punctuation(head)


def _find_longest_subordinator(tree: DependencyTree, mark: int) -> tuple[int, int] | None:
    if tree.words[mark] not in _SUBORDINATOR_WORDS:
        return None
    for length in (3, 2, 1):
        for first in range(max(mark - length + 1, 0), mark + 1):
            phrase = tuple(tree.words[first : first + length])
            if len(phrase) == length and phrase in SUBORDINATORS:
                last = first + length - 1
                # In "so that man left" "that" is a determiner.
                if phrase[-1] != "that" or tree.labels[last] in ("mark", "fixed"):
                    return first, last
    return None


def _match_adverbial(tree: DependencyTree, clause: Clause, word: int) -> Connective | None:
    if tree.words[word] not in _ADVERBIAL_HEADS:
        return None
    span = [other for other in tree.get_subtree(word) if tree.upos[other] != "PUNCT"]
    if not span or len(span) > _MAX_ADVERBIAL_WORDS:
        return None
    first, last = min(span), max(span)
    phrase = tuple(tree.words[first : last + 1])
    if phrase not in ADVERBIALS:
        return None
    verb = min([clause.head, *(other for other in clause.verb_group if tree.heads[other] == clause.head)])
    own_subject = clause.subject if clause.subject is not None and tree.heads[clause.subject] == clause.head else verb
    if phrase in PRE_SUBJECT_ADVERBIALS and first > min(verb, own_subject):
        return None
    if phrase in PRE_VERBAL_ADVERBIALS and first > clause.head:
        return None
    if phrase in (("so",), ("rather",), ("however",)) and first + 1 == clause.head and tree.upos[clause.head] != "VERB":
        return None
    return Connective(ConnectiveClass.ADVERBIAL, ADVERBIALS[phrase], phrase, first, last)
