"""The causal constructions, as data: each trigger with its argument positions and its conditions."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from ....core.lexicon import parse_word_set
from ..tree import DependencyTree
from . import conditions
from .lexicon import DEATH_VERBS, EMOTION_PREDICATES, INCIDENT_NOUNS, STATE_PREDICATES

type Condition = Callable[[DependencyTree, int, int], bool]  # takes the head words of the cause and the effect


class CausalRole(Enum):
    """One of the two arguments of a causal relation."""

    CAUSE = auto()
    EFFECT = auto()


OBJECT = "obj"  # the position of a direct object, or of a passive subject
COMPLEMENT = "ccomp"  # the position of a complement clause: "meant that writes failed"
PREDICATION = "xcomp"  # the position of an object with its predicate: "made him dizzy"


class VerbFrame(NamedTuple):
    """A use of a causal verb. `first` has the role `first_role`, and `second` the other.

    A position is `OBJECT`, `COMPLEMENT`, `PREDICATION` or a preposition. `first` is None for the logical subject.
    """

    first_role: CausalRole
    second: str
    condition: Condition | None = None
    particle: str = ""
    first: str | None = None


class PrepositionFrame(NamedTuple):
    """A use of a preposition whose object is the cause. The effect is the clause or the noun that it modifies."""

    modifies_noun: bool
    condition: Condition | None = None


def _index_frames[Frame](*groups: tuple[Frame, str]) -> dict[str, list[Frame]]:
    """Return the frames of each comma-separated trigger in `groups`, in the order of their priority."""
    frames: dict[str, list[Frame]] = {}
    for frame, triggers in groups:
        for trigger in triggers.split(","):
            frames.setdefault(trigger.strip(), []).append(frame)
    return frames


_CAUSE, _EFFECT = CausalRole.CAUSE, CausalRole.EFFECT

VERB_FRAMES = _index_frames(
    # "The surge caused the server to restart", "the heat made him dizzy".
    (VerbFrame(_CAUSE, PREDICATION), "cause, prompt, provoke, trigger, induce, spur, render"),
    (
        VerbFrame(_CAUSE, PREDICATION, conditions.has_impersonal_cause),
        "make, force, lead, compel, oblige, drive, leave, keep, inspire, motivate",
    ),
    (VerbFrame(_CAUSE, PREDICATION, conditions.has_event_cause), "allow, enable, encourage, push"),
    (VerbFrame(_CAUSE, COMPLEMENT, conditions.is_past_implication), "mean"),
    # "Frost causes cracks".
    (
        VerbFrame(_CAUSE, OBJECT),
        "cause, trigger, spark, provoke, induce, precipitate, instigate, incite, engender, elicit, beget, necessitate,"
        " wreak, inflict, occasion",
    ),
    (VerbFrame(_CAUSE, OBJECT, particle="about"), "bring"),
    (VerbFrame(_CAUSE, OBJECT, conditions.has_event_effect, particle="on"), "bring"),
    (VerbFrame(_CAUSE, OBJECT, conditions.has_event_effect, particle="off"), "set, touch, spark, trigger"),
    (VerbFrame(_CAUSE, OBJECT, conditions.has_event_effect, particle="up"), "stir"),
    (VerbFrame(_CAUSE, "to", particle="rise"), "give"),
    (
        VerbFrame(_CAUSE, OBJECT, conditions.has_event_effect),
        "prompt, fuel, stoke, ignite, unleash, spur, arouse, evoke, exacerbate, aggravate, worsen, compound",
    ),
    (
        VerbFrame(_CAUSE, OBJECT, conditions.is_production),
        "produce, generate, create, emit, radiate, breed, spawn, yield, inspire",
    ),
    (VerbFrame(_CAUSE, OBJECT, conditions.is_production, particle="off"), "give"),
    (
        VerbFrame(_CAUSE, OBJECT, conditions.is_light_verb_production),
        "make, give, bring, drive, raise, force, introduce",
    ),
    (VerbFrame(_CAUSE, "in"), "result"),
    (VerbFrame(_CAUSE, "in", conditions.is_escalation), "culminate, end"),
    (VerbFrame(_CAUSE, "to", conditions.is_not_path), "lead"),
    (VerbFrame(_CAUSE, "to", conditions.is_contribution), "contribute"),
    (VerbFrame(_CAUSE, "for", conditions.is_responsibility), "responsible"),
    # "The loss resulted from a leak".
    (VerbFrame(_EFFECT, "from"), "result, stem, ensue"),
    (VerbFrame(_EFFECT, "from", conditions.has_event_effect), "arise"),
    (VerbFrame(_EFFECT, "from", conditions.is_source), "come, originate, emanate, radiate, spring, follow"),
    (VerbFrame(_EFFECT, "to"), "attributable"),
    # "They attributed the loss to a leak".
    (VerbFrame(_EFFECT, "to", conditions.is_attribution, first=OBJECT), "attribute, ascribe, trace"),
    (VerbFrame(_EFFECT, "on", first=OBJECT), "blame"),
    (VerbFrame(_CAUSE, "for", first=OBJECT), "blame"),
)

# They describe a change of state only with an effect noun: ", putting lives at risk".
LIGHT_CAUSATIVE_VERBS = parse_word_set("put bring leave send throw")
# The verb's own clause is the effect, and its subject is the cause: "a blast that killed ten", ", killing ten".
CHANGE_OF_STATE_VERBS = LIGHT_CAUSATIVE_VERBS | parse_word_set(
    """
    affect block boost break corrupt crash cripple damage decrease degrade delay destroy devastate displace disrupt
    exhaust flatten flood halt harm hurt impact improve increase injure kill lower overload overwhelm paralyse paralyze
    raise reduce ruin saturate slow strand strengthen trap weaken worsen wound wreck
    """
)
# As participles they give the motive of the main clause: "they marched, demanding higher pay".
MOTIVE_VERBS = parse_word_set(
    """
    accuse aim allege believe blame cite claim complain condemn criticise criticize decry demand denounce fear hope
    intend mourn object oppose protest realise realize resent seek suspect urge want wish worry
    """
)

# The role of the noun's referent. Its "of" or "for" phrase has the other role.
NOUN_ROLES = dict.fromkeys(parse_word_set("cause reason trigger source culprit catalyst factor contributor"), _CAUSE)
NOUN_ROLES |= dict.fromkeys(parse_word_set("result consequence effect outcome byproduct by-product"), _EFFECT)

_UNAMBIGUOUS_PREPOSITIONS = (
    "because of, due to, owing to, thanks to, on account of, as a result of, as the result of, as a direct result of,"
    " as a consequence of, by virtue of, by reason of, in response to, in reaction to, in retaliation for,"
    " in retaliation to, in revenge for, in protest against, in protest at, in protest of, in protest over,"
    " in the wake of, in wake of, in view of, in light of, in the light of, on charges of, on suspicion of,"
    " on the grounds of, in anticipation of, for fear of, for lack of,"
    " in solidarity with, in opposition to"
)
PREPOSITION_FRAMES = _index_frames(
    (PrepositionFrame(modifies_noun=False), _UNAMBIGUOUS_PREPOSITIONS),
    (PrepositionFrame(modifies_noun=True), _UNAMBIGUOUS_PREPOSITIONS),
    (PrepositionFrame(False, conditions.is_state_with_cause), "from"),
    (PrepositionFrame(False, conditions.is_death), "of, from"),
    (PrepositionFrame(False, conditions.is_emotional_reaction), "with"),
    (PrepositionFrame(False, conditions.has_emotion_cause), "out of"),
    (PrepositionFrame(True, conditions.is_source), "from"),
    (PrepositionFrame(True, conditions.is_instrument), "by, through"),
    (PrepositionFrame(True, conditions.is_aftermath), "after, following"),
    (PrepositionFrame(False, conditions.is_response_to_incident), "after"),
    (PrepositionFrame(False, conditions.has_event_cause), "following"),
    (PrepositionFrame(False, conditions.is_harm_in_incident), "in, by"),
    (PrepositionFrame(False, conditions.is_stimulus), "by, at, over"),
    (PrepositionFrame(False, conditions.is_sanction), "for, in connection with"),
    (PrepositionFrame(False, conditions.is_protest), "against, for"),
    (PrepositionFrame(False, conditions.is_grievance), "over"),
    (PrepositionFrame(True, conditions.has_emotion_effect), "over"),
)

# The conditions of these frequent prepositions need one of these lemmas, so other sentences skip them.
PREPOSITION_CUES = {"of": DEATH_VERBS, "in": INCIDENT_NOUNS, "with": STATE_PREDICATES, "at": EMOTION_PREDICATES}

# A following infinitive is their complement or their outcome, and not a purpose: "it took a year to finish".
NON_PURPOSE_GOVERNORS = parse_word_set(
    """
    agree allow appear ask be begin believe belong cause cease choose claim combine consider continue cost decide
    decrease deserve determine die dispose exist expect fail fall feel find force get give grow happen hate have hear
    help hope incline increase intend know lead learn leave like live look love make manage mean need occur offer plan
    prefer pretend promise prove range refuse remain require rise say see seem sound stand start suck suffice suppose
    take tell tend think threaten try turn vary vow wake want wish
    """
)
# As infinitives these comment on the utterance: "to be honest", "to sum up".
NON_PURPOSE_INFINITIVES = parse_word_set(
    "say sum summarize conclude begin start name quote paraphrase reveal become find discover realize realise"
)
# Their "by" gerund is a part of the action, and not its cause: "he began by thanking us".
NON_MEANS_GOVERNORS = parse_word_set(
    """
    answer begin celebrate close conclude end finish follow greet mark mean oblige open point protest react reply
    respond start
    """
)
# A following infinitive is the content of the request: "she urged him to rest".
DIRECTIVE_VERBS = parse_word_set(
    """
    advise appeal ask authorise authorize beckon beg challenge command compel convince dare direct empower enable
    encourage entreat exhort impel implore inspire instruct invite motivate oblige order pay permit persuade plead press
    pressure prompt provoke remind represent request signal teach tell tempt trust urge warn
    """
)
