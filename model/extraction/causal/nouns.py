"""Matches causal nouns: "the cause of A was B", "A is a result of B", "the root cause was B"."""

from ....core.sentence import ROOT
from ..analysis import SentenceAnalysis
from ..tree import DependencyTree
from .constructions import NOUN_ROLES, CausalRole
from .lexicon import is_effect_noun, is_event_noun
from .matches import ArgumentReference, ConstructionMatch, ReferenceType, build_reference
from .subjects import find_surface_subject

# They equate their subject with their complement: "was identified as", "turned out to be".
_EQUATIVE_VERBS = frozenset(
    "identify determine find trace confirm believe think suspect consider seem appear prove turn remain include".split()
)
_MEASUREMENT_NOUNS = frozenset("election vote poll survey test study match game race query search analysis".split())


def match_causal_noun(analysis: SentenceAnalysis, noun: int) -> ConstructionMatch | None:
    """Return the match of the causal noun `noun`, if the sentence equates it with a phrase or a clause."""
    tree = analysis.tree
    if tree.upos[noun] != "NOUN":
        return None
    phrase = noun
    if tree.labels[noun] == "nmod" and tree.lemmas[tree.heads[noun]] in ("one", "some", "part"):
        phrase = tree.heads[noun]
    if not (equation := _find_equated_phrase(analysis, phrase)):
        return None
    referent, predicate = equation
    role, is_subject = NOUN_ROLES[tree.lemmas[noun]], predicate != phrase and tree.labels[phrase] != "appos"
    other, trigger = _find_complement(tree, noun)
    if other is None:
        if not (is_subject or tree.labels[phrase] == "obl") or not _can_be_anaphoric(tree, noun):
            return None
        other = ArgumentReference(ReferenceType.ANAPHOR, noun)
    elif not _is_causal_use(tree, noun, other.word):
        return None
    cause, effect = (referent, other) if role is CausalRole.CAUSE else (other, referent)
    is_cause_subject = role is CausalRole.CAUSE and not is_subject and other.type is not ReferenceType.ANAPHOR
    if is_cause_subject or cause.type is ReferenceType.ANAPHOR:
        return ConstructionMatch(cause, CausalRole.CAUSE, effect, trigger, predicate)
    return ConstructionMatch(effect, CausalRole.EFFECT, cause, trigger, predicate)


def match_copular_because(analysis: SentenceAnalysis, mark: int) -> ConstructionMatch | None:
    """Return the match of "this is because A", where the "because" at `mark` has no main clause of its own."""
    tree = analysis.tree
    clause = tree.heads[mark]
    outer = tree.find_child(clause, "nsubj:outer") if clause != ROOT else None
    if outer is not None and tree.words[outer] in ("this", "that", "it") and tree.labels[clause] != "root":
        effect, cause = ArgumentReference(ReferenceType.ANAPHOR, outer), ArgumentReference(ReferenceType.CLAUSE, clause)
        return ConstructionMatch(effect, CausalRole.EFFECT, cause, (mark,), clause)
    return None


def _find_equated_phrase(analysis: SentenceAnalysis, phrase: int) -> tuple[ArgumentReference, int] | None:
    """Return what the sentence equates with `phrase`, and the predicate that does so."""
    tree = analysis.tree
    label, head = tree.labels[phrase], tree.heads[phrase]
    if tree.find_child(phrase, "cop") is not None and tree.get_preposition(phrase) in ("", "to"):
        subject = find_surface_subject(analysis, phrase)
        return subject and (subject, phrase)
    if label == "appos":
        return build_reference(tree, head), phrase
    if label == "nsubj:outer":
        return ArgumentReference(ReferenceType.CLAUSE, head), head
    if (
        label in ("obl", "xcomp")
        and tree.lemmas[head] in _EQUATIVE_VERBS
        and tree.get_preposition(phrase) in ("as", "")
    ):
        identified = tree.find_child(head, "obj")  # "we identified A as the cause"
        subject = find_surface_subject(analysis, head) if identified is None else build_reference(tree, identified)
        return subject and (subject, phrase)
    if label not in ("nsubj", "nsubj:pass", "obj"):
        return None
    if label != "obj" and tree.find_child(head, "cop") is not None and tree.upos[head] != "ADJ":
        is_equative = tree.get_preposition(head) in ("", "due", "because")
        return (ArgumentReference(ReferenceType.NOUN_PHRASE, head), head) if is_equative else None
    if tree.lemmas[head] == "be":
        complement = tree.find_child(head, "ccomp")
        return None if complement is None else (ArgumentReference(ReferenceType.CLAUSE, complement), head)
    if tree.lemmas[head] in _EQUATIVE_VERBS:
        for word in tree.find_children(head, ("obl", "xcomp", "obj")):
            is_complement = tree.get_preposition(word) in ("as", "to") or tree.lemmas[head] == "include"
            if word > head and word != phrase and is_complement and tree.upos[word] in ("NOUN", "PROPN"):
                predicate = word if tree.labels[word] == "xcomp" else head
                return ArgumentReference(ReferenceType.NOUN_PHRASE, word), predicate
    return None


def _find_complement(tree: DependencyTree, noun: int) -> tuple[ArgumentReference | None, tuple[int, ...]]:
    """Return the "of" or "for" phrase of `noun`, or its clause ("the reason we left"), and the trigger's words."""
    prepositions = ("of", "for", "behind", *(("to", "in") if tree.lemmas[noun] in ("factor", "contributor") else ()))
    for word in tree.find_children(noun, ("nmod", "acl", "acl:relcl")):
        markers = tree.find_modifiers(word, prepositions)
        if markers and markers[0] == noun + 1:
            if tree.words[word] in ("this", "that"):
                return ArgumentReference(ReferenceType.ANAPHOR, word), (noun, markers[0])
            return build_reference(tree, word), (noun, markers[0])
        if tree.lemmas[noun] == "reason" and tree.labels[word] != "nmod" and tree.is_finite(word):
            subject = next(iter(tree.find_children(word, ("nsubj", "nsubj:pass"))), None)
            return ArgumentReference(ReferenceType.PREDICATION, word, subject), (noun,)
    return None, (noun,)


def _can_be_anaphoric(tree: DependencyTree, noun: int) -> bool:
    """Return True if `noun` without a complement refers to the previous statement: "the root cause was"."""
    if tree.find_children(noun, ("nmod", "nmod:poss", "acl", "acl:relcl")):
        return False
    if tree.find_modifiers(noun, ("contributing",)):
        return True
    return tree.lemmas[noun] in ("cause", "reason", "trigger", "culprit", "consequence") or tree.words[noun] == "result"


def _is_causal_use(tree: DependencyTree, noun: int, complement: int) -> bool:
    """Return False in "the source of the river" and "the result of the election"."""
    lemma = tree.lemmas[noun]
    if lemma == "source":
        return is_effect_noun(tree, complement)
    if lemma in ("factor", "contributor"):
        return is_event_noun(tree, complement)
    return lemma not in ("result", "outcome") or tree.lemmas[complement] not in _MEASUREMENT_NOUNS
