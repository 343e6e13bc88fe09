"""Conditions under which an ambiguous trigger is causal. Each takes the head words of the cause and the effect."""

from ..tree import DependencyTree
from .lexicon import (
    ADVERSE_PREDICATES,
    DEATH_VERBS,
    EMOTION_NOUNS,
    EMOTION_PREDICATES,
    FOR_COMPLEMENT_VERBS,
    INCIDENT_NOUNS,
    PATH_NOUNS,
    PERSON_NOUNS,
    PLACE_NOUNS,
    PROVOCATION_VERBS,
    REACTION_PREDICATES,
    SANCTION_VERBS,
    STATE_PREDICATES,
    is_effect_noun,
    is_event_noun,
    is_person,
    is_time_expression,
)

_PROTEST_VERBS = ("protest", "demonstrate", "agitate", "rally", "march", "strike")
_GOAL_NOUNS = ("exposure", "reaction", "damage", "injury", "change", "access", "addiction")  # they take their own "to"


def has_impersonal_cause(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True unless `cause` is a person: "the storm forced us to leave", but not "Tom forced us to leave"."""
    return not is_person(tree, cause)


def has_event_cause(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True if `cause` is an event, a clause or a pronoun that refers to one."""
    return tree.upos[cause] == "VERB" or tree.words[cause] in ("this", "that", "which") or is_event_noun(tree, cause)


def has_event_effect(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True if `effect` is an event: "the verdict set off riots", but not "the frame sets off the picture"."""
    return is_event_noun(tree, effect)


def has_emotion_effect(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "anger over the verdict"."""
    return tree.lemmas[effect] in EMOTION_NOUNS and not is_time_expression(tree, cause)


def has_emotion_cause(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True if `cause` is a motive: "he lied out of fear", but not "he ran out of patience"."""
    return tree.lemmas[cause] in EMOTION_NOUNS and tree.lemmas[effect] not in ("run", "get", "come", "snap", "be")


def is_production(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True if `effect` is a state or an emission, and not an artifact: "friction produces heat"."""
    if is_effect_noun(tree, effect):
        return not is_person(tree, cause)
    return has_event_cause(tree, cause, effect) and is_event_noun(tree, effect)


def is_light_verb_production(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "the wine gave me a headache", and False in "the team made progress"."""
    is_idiom = tree.lemmas[effect] in ("progress", "change", "rise", "issue", "error", "improvement", "power", "effect")
    is_specific = tree.find_child(effect, "nmod:poss") is not None
    return is_effect_noun(tree, effect) and not (is_person(tree, cause) or is_idiom or is_specific)


def is_not_path(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True unless "lead to" is spatial: `cause` is a path or `effect` is a place."""
    if tree.lemmas[cause] in PATH_NOUNS:
        return tree.lemmas[cause] in ("step", "way") and is_event_noun(tree, effect)
    is_place = tree.lemmas[effect] in PLACE_NOUNS or tree.upos[effect] == "PROPN"
    return not is_place or (has_event_cause(tree, cause, effect) and tree.upos[cause] != "VERB")


def is_contribution(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "salt contributes to corrosion", and False in "she contributes to the journal"."""
    return not is_person(tree, cause) and (is_event_noun(tree, effect) or has_event_cause(tree, cause, effect))


def is_responsibility(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True if "responsible for" assigns blame and not a duty."""
    return is_effect_noun(tree, effect) or tree.lemmas[effect] in INCIDENT_NOUNS


def is_source(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "damage from the storm", and False in "a letter from home" and "a rise from 5%"."""
    if tree.lemmas[cause] in PLACE_NOUNS or tree.lemmas[cause] in PERSON_NOUNS:
        return False
    if not is_effect_noun(tree, effect) or is_time_expression(tree, cause) or tree.upos[cause] in ("PROPN", "SYM"):
        return False
    if tree.lemmas[effect] in ("relief", "change", "drop", "rise", "increase", "reduction", "decline", "evacuation"):
        return False
    return not _is_range(tree, cause)


def _is_range(tree: DependencyTree, cause: int) -> bool:
    """Return True if the "from" phrase of `cause` is the start of "from A to B"."""
    goals = (word for word in (*tree.children[cause], *tree.children[tree.heads[cause]]) if word > cause)
    return any(
        tree.get_preposition(word) in ("to", "till")
        and tree.labels[word] in ("nmod", "obl")
        and tree.lemmas[cause] not in _GOAL_NOUNS
        for word in goals
    )


def is_attribution(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "they attribute the loss to a leak", and False in "they attribute the plan to Wren"."""
    return is_effect_noun(tree, effect) or (is_event_noun(tree, effect) and has_event_cause(tree, cause, effect))


def is_aftermath(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "floods after the storm", and False in "pain after lunch"."""
    return is_effect_noun(tree, effect) and has_event_cause(tree, cause, effect) and not is_time_expression(tree, cause)


def is_death(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "he died of cancer"."""
    return tree.lemmas[effect] in DEATH_VERBS and not is_time_expression(tree, cause)


def is_state_with_cause(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "she was tired from the effort"."""
    return (
        tree.lemmas[effect] in STATE_PREDICATES and has_event_cause(tree, cause, effect) and not _is_range(tree, cause)
    )


def is_emotional_reaction(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "she trembled with fear"."""
    return tree.lemmas[effect] in STATE_PREDICATES and tree.lemmas[cause] in EMOTION_NOUNS


def is_response_to_incident(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "the road was closed after the crash"."""
    return tree.lemmas[cause] in INCIDENT_NOUNS and is_consequence(tree, effect)


def is_harm_in_incident(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "two people died in the fire" and "the roof was damaged by the storm"."""
    if (
        tree.words[cause - 1 : cause + 1] == ["by", "accident"]
        or tree.heads[cause] != effect
        or not tree.is_finite(effect)
    ):
        return False
    return tree.lemmas[effect] in ADVERSE_PREDICATES and tree.lemmas[cause] in INCIDENT_NOUNS - {
        "incident",
        "encounter",
    }


def is_sanction(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "he was fined for speeding", and False in "he was jailed for a year"."""
    if tree.xpos[cause] == "VBG" and tree.labels[cause] == "advcl" and tree.upos[effect] == "VERB":
        patients = tree.find_children(effect, ("obj", "nsubj:pass"))
        if any(is_person(tree, word) for word in patients) and tree.lemmas[effect] not in FOR_COMPLEMENT_VERBS:
            return True
    is_deed = (
        has_event_cause(tree, cause, effect) or tree.labels[cause] == "advcl" or tree.lemmas[cause] in ("role", "crime")
    )
    return tree.lemmas[effect] in SANCTION_VERBS and is_deed and not is_time_expression(tree, cause)


def is_protest(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "they protested against the tax", and False in "they marched against Rome"."""
    is_protest_action = tree.lemmas[effect] in _PROTEST_VERBS and tree.find_child(effect, "obj") is None
    return is_protest_action and not is_person(tree, cause) and not is_time_expression(tree, cause)


def is_stimulus(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "we were shocked by the verdict"."""
    is_experience = tree.lemmas[effect] in EMOTION_PREDICATES and tree.find_child(effect, "obj") is None
    return is_experience and tree.heads[cause] == effect and has_event_cause(tree, cause, effect)


def is_grievance(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "he resigned over the scandal"."""
    lemma = tree.lemmas[effect]
    if is_time_expression(tree, cause) or tree.lemmas[cause] in PLACE_NOUNS:
        return False
    return lemma in REACTION_PREDICATES or (lemma in SANCTION_VERBS and is_event_noun(tree, cause))


def is_consequence(tree: DependencyTree, predicate: int) -> bool:
    """Return True if the clause of `predicate` reports a harm or a reaction, which an earlier event explains."""
    lemma = tree.lemmas[predicate]
    if tree.upos[predicate] != "VERB" and lemma in ("close", "fine", "blind"):
        return False
    if lemma in ADVERSE_PREDICATES or lemma in REACTION_PREDICATES or lemma in SANCTION_VERBS:
        return True
    arguments = tree.find_children(predicate, ("nsubj", "nsubj:pass", "obj"))
    if lemma in ("occur", "happen", "begin", "start", "sustain", "suffer", "experience"):
        return any(is_effect_noun(tree, word) or tree.lemmas[word] in INCIDENT_NOUNS for word in arguments)
    return any(tree.lemmas[word] in REACTION_PREDICATES for word in arguments)


def is_provocation(tree: DependencyTree, predicate: int) -> bool:
    """Return True if the clause of `predicate` reports an attack, a failure or another event that has consequences."""
    return tree.lemmas[predicate] in PROVOCATION_VERBS


def is_past_implication(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "the failure meant that writes were lost", and False where "mean" defines or infers."""
    return tree.words[tree.heads[effect]] in ("meant", "meaning") and has_event_cause(tree, cause, effect)


def is_escalation(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "the march ended in clashes"."""
    return has_event_cause(tree, cause, effect) and (
        is_effect_noun(tree, effect) or tree.lemmas[effect] in INCIDENT_NOUNS
    )


def is_instrument(tree: DependencyTree, cause: int, effect: int) -> bool:
    """Return True in "death by drowning" and "relief through exercise"."""
    is_adjacent = tree.find_first_word(cause) == effect + 1 and tree.upos[cause] == "NOUN"
    return is_adjacent and is_effect_noun(tree, effect) and has_event_cause(tree, cause, effect)
