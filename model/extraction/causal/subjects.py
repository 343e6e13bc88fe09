"""Finds what a causal trigger is predicated of: a subject, an antecedent noun or a whole clause."""

from ....core.lexicon import parse_word_set
from ....core.sentence import ROOT
from ..analysis import SentenceAnalysis
from ..clauses import find_enclosing_clause
from ..lexicon import STATIVE_VERBS
from ..tree import NOMINAL_UPOS, RELATIVE_LABELS, SUBJECT_LABELS, DependencyTree
from .constructions import (
    VERB_FRAMES,
)
from .lexicon import INCIDENT_NOUNS, is_effect_noun, is_event_noun, is_person
from .matches import ArgumentReference, ReferenceType, build_reference, is_demonstrative

# The subject of these is the subject of their complement, whose claim they assert or hedge: "is known to cause".
_RAISING_PREDICATES = parse_word_set(
    """
    seem appear tend likely know believe think say report show find prove suspect expect consider begin start continue
    go help combine able end keep bound sure threaten turn
    """
)


def find_surface_subject(analysis: SentenceAnalysis, predicate: int) -> ArgumentReference | None:
    """Return what `predicate` is predicated of: its subject, the noun that it modifies, or a whole clause."""
    tree = analysis.tree
    label, head = tree.labels[predicate], tree.heads[predicate]
    subject = next(iter(tree.find_children(predicate, SUBJECT_LABELS | {"nsubj:outer"})), None)
    if subject is not None:
        if tree.words[subject] in ("which", "that", "who") and (relative := _find_relative(tree, predicate)):
            return _find_antecedent(analysis, relative)
        if is_demonstrative(tree, subject) or tree.words[subject] == "which":
            return ArgumentReference(ReferenceType.ANAPHOR, subject)
        return build_reference(tree, subject)
    if label == "xcomp":
        is_raised = tree.lemmas[head] in _RAISING_PREDICATES and tree.find_child(head, "obj") is None
        return find_surface_subject(analysis, head) if is_raised else None
    if label == "conj":
        return _find_shared_subject(analysis, predicate)
    if head == ROOT or tree.get_preposition(predicate) or tree.xpos[predicate] not in ("VBG", "VBN", "VBD", "JJ"):
        return None
    if tree.words[head] == "what" and tree.labels[head] == "nsubj" and tree.upos[tree.heads[head]] == "NOUN":
        return ArgumentReference(ReferenceType.NOUN_PHRASE, tree.heads[head])  # "what caused it was a typo"
    if label in ("acl", "amod", "acl:relcl"):
        return _find_antecedent(analysis, predicate)
    if label in ("advcl", "parataxis") and tree.words[tree.find_first_word(predicate)] != "having":
        if predicate > head:
            return _build_clause_reference(analysis, head, predicate)
        return find_surface_subject(analysis, head)
    return None


def _find_relative(tree: DependencyTree, predicate: int) -> int | None:
    first = tree.heads[predicate] if tree.labels[predicate] == "conj" else predicate
    return first if tree.labels[first] in RELATIVE_LABELS else None


def _find_shared_subject(analysis: SentenceAnalysis, conjunct: int) -> ArgumentReference | None:
    """Return the first clause of "the pipe burst and caused a flood", or else the subject of the first conjunct."""
    tree = analysis.tree
    first = tree.heads[conjunct]
    if tree.labels[first] == "xcomp" and tree.xpos[conjunct] == tree.xpos[tree.heads[first]]:
        first = tree.heads[first]
    subject = find_surface_subject(analysis, first)
    is_event = (
        tree.upos[first] == "VERB" and tree.lemmas[first] not in STATIVE_VERBS and tree.lemmas[first] not in VERB_FRAMES
    )
    if (
        not is_event
        or first not in analysis.clauses
        or tree.xpos[conjunct] == "VBG"
        or is_passive_trigger(tree, conjunct)
    ):
        return subject
    if subject is None or (subject.type is ReferenceType.NOUN_PHRASE and is_event_noun(tree, subject.word)):
        return subject
    if is_person(tree, subject.word) and tree.lemmas[conjunct] not in ("cause", "trigger"):
        return subject  # "she took him in and made him comfortable" lists two actions
    return _build_clause_reference(analysis, first, conjunct)


def _find_antecedent(analysis: SentenceAnalysis, modifier: int) -> ArgumentReference | None:
    """Return the noun or the clause that the relative clause or participle `modifier` refers to."""
    tree = analysis.tree
    noun = tree.heads[modifier]
    is_sentential = tree.labels[modifier] == "advcl:relcl" and tree.follows_punctuation(modifier)
    if is_sentential or tree.upos[noun] not in NOMINAL_UPOS:
        return (
            None
            if tree.find_modifiers(modifier, ("that", "who"))
            else _build_clause_reference(analysis, noun, modifier)
        )
    clause = find_enclosing_clause(tree, analysis.clauses, noun)
    is_passive = is_passive_trigger(tree, modifier)
    is_detached = tree.follows_punctuation(modifier) or (
        tree.words[modifier] == "resulting" and not is_event_noun(tree, noun)
    )
    if clause and clause.head < noun and is_detached:
        is_nominal = is_effect_noun(tree, noun) or tree.lemmas[noun] in INCIDENT_NOUNS
        is_argument = tree.lemmas[clause.head] in VERB_FRAMES or tree.lemmas[clause.head] in STATIVE_VERBS
        has_participle = any(word < modifier for word in tree.find_children(noun, ("acl",)))
        is_sentential = tree.xpos[modifier] == "VBG" or has_participle or not (is_nominal or is_argument)
        if is_sentential and not tree.find_modifiers(modifier, ("who", "that")):
            return _build_clause_reference(analysis, noun, modifier)
    # Parsers attach the modifier of "swelling of the knee caused by a fall" to the nearest noun.
    nouns = [noun]
    while is_passive and tree.labels[nouns[-1]] == "nmod":
        nouns.append(tree.heads[nouns[-1]])
    effects = (word for predicate in (is_effect_noun, is_event_noun) for word in nouns if predicate(tree, word))
    return ArgumentReference(ReferenceType.NOUN_PHRASE, next(effects, noun))


def _build_clause_reference(analysis: SentenceAnalysis, word: int, modifier: int) -> ArgumentReference | None:
    """Return the clause that contains `word`, or its last conjunct before `modifier`."""
    tree = analysis.tree
    clause = find_enclosing_clause(tree, analysis.clauses, word)
    if clause is None:
        return None
    conjuncts = [
        other for other in tree.find_children(clause.head, ("conj",)) if other < modifier and other in analysis.clauses
    ]
    return ArgumentReference(ReferenceType.CLAUSE, conjuncts[-1] if conjuncts else clause.head)


def is_passive_trigger(tree: DependencyTree, verb: int) -> bool:
    """Return True if `verb` is passive, allowing for the tagging errors that are common in participles."""
    if tree.xpos[verb] not in ("VBN", "VBD"):
        return False
    if tree.words[verb + 1 : verb + 2] == ["by"]:
        return True
    if tree.labels[verb] == "conj" and tree.find_child(verb, "aux:pass") is None:
        return tree.is_passive(verb) and tree.is_passive(tree.heads[verb])
    has_active_subject = tree.find_child(verb, "nsubj") is not None and tree.find_child(verb, "aux:pass") is None
    return tree.is_passive(verb) and not has_active_subject
