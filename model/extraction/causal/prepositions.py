"""Matches causal prepositions: "due to", "because of", and the ambiguous "from", "after", "for" and "over"."""

from collections.abc import Iterator

from ....core.sentence import ROOT
from ..analysis import SentenceAnalysis
from ..clauses import find_enclosing_clause
from ..lexicon import HEDGING_MODIFIERS
from ..token_selection import is_comparison
from ..tree import NOMINAL_UPOS, SUBJECT_LABELS, DependencyTree
from .constructions import MOTIVE_VERBS, PREPOSITION_CUES, PREPOSITION_FRAMES, VERB_FRAMES, CausalRole, PrepositionFrame
from .lexicon import is_effect_noun
from .matches import ArgumentReference, ConstructionMatch, ReferenceType, build_reference, satisfies_condition
from .subjects import find_surface_subject

_PHRASES = sorted((phrase.split() for phrase in PREPOSITION_FRAMES), key=len, reverse=True)
_MULTIWORD_PHRASES = {  # by their first two words, longest first
    tuple(phrase[:2]): [other for other in _PHRASES if other[:2] == phrase[:2]] for phrase in _PHRASES if phrase[1:]
}
PREPOSITION_FIRST_WORDS = frozenset(phrase[0] for phrase in _PHRASES)

# Their "from" phrase is a source or a goal of their own: "protects the skin from damage".
_SEPARATION_VERBS = frozenset("protect remove separate distinguish take keep shield save hide divert move".split())
_GRATITUDE_CUES = ("no", "many", "special", "my", "our", "give", "say", "big")  # "many thanks to the team"


def match_causal_preposition(analysis: SentenceAnalysis, first: int) -> ConstructionMatch | None:
    """Return the match of the causal preposition that starts at the word `first`, if there is one."""
    tree = analysis.tree
    if not (phrase := _match_phrase(tree, first)):
        return None
    trigger = tuple(range(first, first + len(phrase)))
    cause_word = _find_object(tree, trigger)
    if cause_word is None:
        return None
    governor = tree.heads[cause_word]
    while governor in trigger and tree.find_child(governor, "cop") is None:
        governor = tree.heads[governor]
    frames = PREPOSITION_FRAMES[" ".join(phrase)]
    predicate = next((word for word in (cause_word, governor) if _is_copular_trigger(tree, word, trigger)), None)
    if (
        governor != ROOT
        and (tree.words[governor] in HEDGING_MODIFIERS or tree.words[governor] == "part")
        and tree.find_child(governor, "cop") is not None
    ):
        predicate = governor  # "was likely due to"
    if predicate is not None:  # "the delay was due to fog"
        effect = find_surface_subject(analysis, predicate)
        cause = ArgumentReference(ReferenceType.NOUN_PHRASE, cause_word)
        if effect and _accepts_copula(tree, frames, cause, effect):
            return ConstructionMatch(effect, CausalRole.EFFECT, cause, trigger, predicate)
        return None
    if governor == ROOT:
        return None
    cause = build_reference(tree, cause_word)
    if tree.labels[cause_word] == "conj":
        return None
    for frame in frames:
        for effect in _find_effects(analysis, frame, governor, first):
            if not frame.condition or satisfies_condition(tree, frame.condition, cause, effect):
                return ConstructionMatch(effect, CausalRole.EFFECT, cause, trigger, effect.word, not frame.condition)
    return None


def _match_phrase(tree: DependencyTree, first: int) -> list[str] | None:
    """Return the longest causal preposition that starts at the word `first`, or None."""
    words = tree.words
    for phrase in _MULTIWORD_PHRASES.get(tuple(words[first : first + 2]), ()):
        is_gratitude = words[first] == "thanks" and first > 0 and tree.lemmas[first - 1] in _GRATITUDE_CUES
        if words[first : first + len(phrase)] == phrase and not is_gratitude:
            return phrase
    if words[first] not in PREPOSITION_FRAMES:
        return None
    cues = PREPOSITION_CUES.get(words[first])
    return None if cues and cues.isdisjoint(tree.lemmas) else [words[first]]


def _find_object(tree: DependencyTree, trigger: tuple[int, ...]) -> int | None:
    """Return the head of the noun phrase or gerund that follows the words `trigger`."""
    word = trigger[-1]
    if tree.labels[word] not in ("case", "mark", "fixed"):
        return None
    while word in trigger:
        word = tree.heads[word]
    if word < trigger[0] or tree.xpos[word] == "VB":  # "it is due to open"
        return None
    if tree.labels[trigger[-1]] == "mark" and tree.is_finite(word):
        return None
    while tree.labels[word] == "compound" and tree.heads[word] > word:
        word = tree.heads[word]
    return word


def _is_copular_trigger(tree: DependencyTree, word: int, trigger: tuple[int, ...]) -> bool:
    if word < trigger[0] or (word not in trigger and trigger[0] not in tree.children[word]):
        return False
    return any(copula < trigger[0] for copula in tree.find_children(word, ("cop",)))


def _accepts_copula(
    tree: DependencyTree, frames: list[PrepositionFrame], cause: ArgumentReference, effect: ArgumentReference
) -> bool:
    return any(
        frame.modifies_noun and (not frame.condition or satisfies_condition(tree, frame.condition, cause, effect))
        for frame in frames
    )


def _find_effects(
    analysis: SentenceAnalysis, frame: PrepositionFrame, governor: int, first: int
) -> Iterator[ArgumentReference]:
    """Yield the nouns or the clause that the phrase at `first` can modify, since parsers often misattach it."""
    tree = analysis.tree
    if frame.modifies_noun:
        if tree.upos[governor] == "VERB" and frame.condition and tree.lemmas[governor] not in _SEPARATION_VERBS:
            # "He got a rash from the plant", "heat is generated from friction".
            label = "nsubj:pass" if tree.lemmas[governor] in VERB_FRAMES and tree.is_passive(governor) else "obj"
            nouns = [word for word in tree.find_children(governor, (label,)) if word < first]
        else:
            nouns = [governor] if tree.upos[governor] in NOMINAL_UPOS and governor < first else []
        if nouns and tree.labels[nouns[0]] == "nmod" and frame.condition:
            nouns.append(tree.heads[nouns[0]])
        if first > 0 and tree.upos[first - 1] == "NOUN" and tree.lemmas[governor] not in _SEPARATION_VERBS:
            nouns.insert(0 if is_effect_noun(tree, first - 1) else len(nouns), first - 1)
        yield from (ArgumentReference(ReferenceType.NOUN_PHRASE, noun) for noun in nouns)
        return
    clause = find_enclosing_clause(tree, analysis.clauses, governor)
    if clause and is_comparison(tree, clause.head):  # "it took longer than expected due to the load"
        clause = find_enclosing_clause(tree, analysis.clauses, tree.heads[clause.head])
        governor = clause.head if clause else governor
    if clause is None or (governor != clause.head and not _is_verb_phrase_modifier(tree, governor, clause.head, frame)):
        return
    # In "they marched to protest against the tax", the whole infinitive is the cause of the marching.
    is_purpose = tree.is_infinitive(clause.head) or (
        tree.xpos[clause.head] == "VBG" and not tree.is_finite(clause.head)
    )
    if not (frame.condition and is_purpose and tree.lemmas[clause.head] in MOTIVE_VERBS):
        yield ArgumentReference(ReferenceType.CLAUSE, clause.head)


def _is_verb_phrase_modifier(tree: DependencyTree, governor: int, predicate: int, frame: PrepositionFrame) -> bool:
    """Return True if a phrase that the parser attached to `governor` can modify the clause of `predicate`."""
    if governor < predicate:
        return False
    if frame.condition:
        is_of_phrase = tree.words[governor + 1 : governor + 2] == ["of"]
        return tree.upos[governor] in NOMINAL_UPOS and not is_effect_noun(tree, governor) and not is_of_phrase
    word = governor
    while tree.heads[word] != predicate:
        word = tree.heads[word]
    is_chained = tree.lemmas[predicate] in VERB_FRAMES and is_effect_noun(tree, governor)  # "caused delays due to"
    return tree.labels[word] not in SUBJECT_LABELS and not is_chained
