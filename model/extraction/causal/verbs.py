"""Matches causal verbs in any voice."""

from ..analysis import SentenceAnalysis
from ..tree import NOMINAL_UPOS, DependencyTree
from .constructions import (
    CHANGE_OF_STATE_VERBS,
    COMPLEMENT,
    LIGHT_CAUSATIVE_VERBS,
    OBJECT,
    PREDICATION,
    VERB_FRAMES,
    CausalRole,
    VerbFrame,
)
from .lexicon import INCIDENT_NOUNS, is_effect_noun
from .matches import ArgumentReference, ConstructionMatch, ReferenceType, build_reference, satisfies_condition
from .subjects import find_surface_subject, is_passive_trigger

_PHRASE_LABELS = ("obl", "obl:agent", "advcl", "nmod", "obj", "xcomp")

type _Position = tuple[ArgumentReference, tuple[int, ...]]  # an argument, and the trigger words that mark it


def match_causal_verb(analysis: SentenceAnalysis, verb: int) -> ConstructionMatch | None:
    """Return the match of the first frame of `verb` that applies, if any."""
    tree = analysis.tree
    if tree.upos[verb] not in ("VERB", "ADJ") or (tree.labels[verb] == "amod" and verb < tree.heads[verb]):
        return None
    if tree.upos[verb] == "VERB" and tree.find_child(verb, "cop") is not None and tree.get_preposition(verb):
        return None  # "the job is about keeping people safe"
    for frame in VERB_FRAMES.get(tree.lemmas[verb], ()):
        if match := _match_frame(analysis, verb, frame):
            return match
    return _match_change_of_state(analysis, verb) if tree.lemmas[verb] in CHANGE_OF_STATE_VERBS else None


def _match_frame(analysis: SentenceAnalysis, verb: int, frame: VerbFrame) -> ConstructionMatch | None:
    tree = analysis.tree
    particles = (
        tree.find_modifiers(verb, (frame.particle,)) if frame.particle else tree.find_children(verb, ("compound:prt",))
    )
    if bool(particles) != bool(frame.particle):
        return None
    is_passive = is_passive_trigger(tree, verb)
    if is_passive and frame.first is None and frame.second not in (OBJECT, PREDICATION, COMPLEMENT):
        return None
    if not (second := _find_argument(analysis, verb, frame.second, is_passive)):
        return None
    is_intransitive = (
        frame.first is None and frame.second not in (OBJECT, PREDICATION, COMPLEMENT) and not frame.particle
    )
    if is_intransitive and any(word != second[0].word for word in tree.find_children(verb, ("obj",))):
        return None  # "she led the team to victory"
    if not (first := _find_argument(analysis, verb, frame.first, is_passive)):
        return None
    cause, effect = (first[0], second[0]) if frame.first_role is CausalRole.CAUSE else (second[0], first[0])
    if frame.condition and not satisfies_condition(tree, frame.condition, cause, effect):
        return None
    trigger = tuple(sorted({verb, *particles, *first[1], *second[1]}))
    if (is_passive and frame.first is None) or (frame.first_role is CausalRole.CAUSE and frame.first):
        return ConstructionMatch(effect, CausalRole.EFFECT, cause, trigger, verb)
    return ConstructionMatch(first[0], frame.first_role, second[0], trigger, verb)


def _find_argument(analysis: SentenceAnalysis, verb: int, position: str | None, is_passive: bool) -> _Position | None:
    """Return the argument of `verb` at `position`, which is None for the logical subject."""
    tree = analysis.tree
    if position == PREDICATION:
        reference = _find_predication(analysis, verb, is_passive)
    elif position == (OBJECT if is_passive else None):
        reference = find_surface_subject(analysis, verb)
    elif position == COMPLEMENT:
        word = tree.find_child(verb, "ccomp")
        reference = None if word is None else ArgumentReference(ReferenceType.CLAUSE, word)
    elif position == OBJECT:
        word = tree.find_child(verb, "obj")
        complements = tree.find_children(verb, ("xcomp",))
        if word is None and complements and tree.xpos[complements[0]] == "VBG" and tree.lemmas[verb] == "cause":
            return ArgumentReference(ReferenceType.NOUN_PHRASE, complements[0]), ()  # "causes itching"
        has_predicate = any(tree.upos[other] != "NOUN" for other in complements)
        reference = None if word is None or has_predicate else build_reference(tree, word)
    elif position is None:
        return _find_prepositional_argument(tree, verb, "by") or _find_clausal_agent(tree, verb)
    else:
        return _find_prepositional_argument(tree, verb, position)
    return reference and (reference, ())


def _find_prepositional_argument(tree: DependencyTree, verb: int, preposition: str) -> _Position | None:
    """Return the object of `preposition`, which directly follows `verb` or depends on it or on its complement."""
    following = verb + 1 + (tree.upos[verb + 1 : verb + 2] == ["ADV"] or tree.words[verb + 1 : verb + 2] == ["rise"])
    if tree.words[following : following + 1] == [preposition] and (head := tree.heads[following]) > following:
        if tree.xpos[head] == "VB":
            return None
        while tree.labels[head] in ("compound", "amod", "nmod:poss") or (
            tree.labels[head] == "acl" and tree.heads[head] > following
        ):
            head = tree.heads[head]
        return _find_detached_gerund(tree, verb, following) or build_reference(tree, head), (following,)
    for governor in (verb, *tree.find_children(verb, ("xcomp", "obj") if preposition != "by" else ("xcomp",))):
        for word in tree.find_children(governor, _PHRASE_LABELS):
            markers = tree.find_modifiers(word, (preposition,))
            if markers and markers[0] < word and tree.xpos[word] != "VB":
                return build_reference(tree, word), (markers[0],)
    return None


def _find_detached_gerund(tree: DependencyTree, verb: int, preposition: int) -> ArgumentReference | None:
    """Return the predication of "led to the disk filling up", if the parser attached its two parts to `verb`."""
    phrases = [word for word in tree.children[verb] if word > preposition]
    if len(phrases) < 2 or tree.upos[phrases[0]] not in NOMINAL_UPOS or tree.xpos[phrases[1]] != "VBG":
        return None
    is_adjacent = phrases[1] == max(tree.get_subtree(phrases[0])) + 1
    return ArgumentReference(ReferenceType.PREDICATION, phrases[1], phrases[0]) if is_adjacent else None


def _find_clausal_agent(tree: DependencyTree, verb: int) -> _Position | None:
    """Return the clause of "the outage was caused when a cable was cut"."""
    if tree.words[verb + 1 : verb + 2] != ["when"] or tree.heads[verb + 1] not in tree.children[verb]:
        return None
    return ArgumentReference(ReferenceType.CLAUSE, tree.heads[verb + 1]), (verb + 1,)


def _find_predication(analysis: SentenceAnalysis, verb: int, is_passive: bool) -> ArgumentReference | None:
    tree = analysis.tree
    predicate = next(iter(tree.find_children(verb, ("xcomp", "ccomp"))), None)
    if predicate is None or predicate < verb or tree.lemmas[predicate] in ("sure", "certain", "clear", "available"):
        return None
    if tree.lemmas[verb] in ("leave", "keep", "make") and tree.is_infinitive(predicate):
        return None  # "he left her to finish the job"
    if tree.upos[predicate] in NOMINAL_UPOS and tree.find_child(predicate, "cop") is None:
        return None
    if tree.labels[predicate] == "ccomp":
        subject = None if tree.find_complementizer(predicate) is not None else tree.find_child(predicate, "nsubj")
    elif is_passive:
        reference = find_surface_subject(analysis, verb)
        subject = reference.word if reference and reference.type is ReferenceType.NOUN_PHRASE else None
    else:
        subject = next(iter(tree.find_children(verb, ("obj", "iobj", "expl"))), None)
    return None if subject is None else ArgumentReference(ReferenceType.PREDICATION, predicate, subject)


def _match_change_of_state(analysis: SentenceAnalysis, verb: int) -> ConstructionMatch | None:
    """Match a verb that states the effect of a clause or an incident: ", killing ten", "a blast that killed ten"."""
    tree = analysis.tree
    if (
        verb not in analysis.clauses
        or tree.find_child(verb, "obj") is None
        or tree.find_child(verb, "xcomp") is not None
    ):
        return None
    if not (cause := find_surface_subject(analysis, verb)):
        return None
    is_light = tree.lemmas[verb] in LIGHT_CAUSATIVE_VERBS
    if cause.type is ReferenceType.NOUN_PHRASE:
        if is_light or not tree.labels[verb].startswith("acl") or tree.lemmas[cause.word] not in INCIDENT_NOUNS:
            return None
    elif tree.labels[verb] == "conj" and tree.xpos[verb] != "VBG":
        return None
    phrases = tree.find_children(verb, ("obj", "obl"))
    if is_light and not any(is_effect_noun(tree, word) or tree.get_preposition(word) == "without" for word in phrases):
        return None
    effect_type = ReferenceType.CLAUSE if cause.type is ReferenceType.NOUN_PHRASE else ReferenceType.RESULT_CLAUSE
    return ConstructionMatch(cause, CausalRole.CAUSE, ArgumentReference(effect_type, verb), (verb,), verb)
