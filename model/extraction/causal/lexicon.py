"""Semantic word classes that disambiguate causal triggers such as "from", "after" and "produce". Entries are lemmas."""

from ....core.lexicon import parse_word_set
from ..lexicon import TIME_UNITS
from ..tree import DependencyTree

_SYMPTOMS = """
    abscess ache aching acne addiction allergy amnesia anemia arthritis asphyxiation asthma atrophy bite bleeding
    blindness blister bloating breakout bruise bump burn cancer casualty chill clot cold coma complication concussion
    confusion congestion constipation convulsion cough coughing cramp dandruff deafness death deficiency dehydration
    dementia diabetes diarrhea discoloration discomfort disease disorder dizziness dysfunction eczema edema exhaustion
    fatality fatigue fever flu fracture hangover hemorrhage hive hunger hypertension hypothermia illness impairment
    indigestion infection infestation inflammation injury insomnia irritation itch itching lesion lump malaria
    malnutrition migraine miscarriage mortality mutation nausea nightmare nosebleed numbness obesity overdose pain
    paralysis pimple pneumonia poisoning rash scar seizure shock sickness sneezing sore spasm sprain starvation sting
    strain stroke suffering suffocation sunburn sweat swelling symptom syndrome tear thirst tingling toxicity trauma
    tremor tumor ulcer vomiting wheezing wound wrinkle
"""
_EMOTIONS = """
    admiration agony alarm amusement anger anguish annoyance anxiety awe bliss boredom calm comfort concern confusion
    contentment curiosity debate delight depression despair desperation disappointment discontent disgust dismay
    distress doubt ecstasy elation embarrassment enjoyment enthusiasm envy excitement exhilaration fear fright
    frustration fulfillment fury grief guilt happiness hatred hope horror humiliation impression indignation inspiration
    interest irritability jealousy joy laugh laughter melancholy misery nostalgia opposition optimism outrage panic pity
    pleasure pride rage regret relief remorse resentment satisfaction scream screaming shame smile sorrow stress
    surprise suspicion sympathy tension terror thrill unease worry wrath
"""
_HARMS = """
    abrasion accident aftershock backlash backlog bankruptcy blackout blockage bottleneck breakage breakdown bug burden
    carnage chaos collapse conflict contamination contention controversy corrosion corruption cost crack crash crisis
    damage danger deadlock debris debt decay decline defect deficit deformation degradation delay demise dent depletion
    destruction deterioration devastation difficulty disaster disorientation displacement disruption distortion
    disturbance downtime drag drought emergency erosion error evacuation explosion extinction failure fallout famine
    fault fire flood flooding friction glitch hardship harm havoc hazard hole imbalance impurity inconsistency inflation
    instability interference interruption issue jam lag landslide latency leak leakage loss malfunction meltdown mess
    mistake outage outcry overflow overload oxidation panic pollution poverty pressure problem puncture recession
    regression riot risk rupture rust setback shortage shrinkage slowdown spike spoilage stain swell threat timeout toll
    tragedy trouble tsunami turbulence turmoil uncertainty unemployment unrest uproar violence vulnerability waste wear
    wreckage
"""
_EMISSIONS = """
    aroma ash beam blast buzz current dust echo electricity emission energy exhaust flash fragrance fume gas glare glow
    heat hum illumination light noise odor odour power radiation ray ripple roar runoff scent shadow shine signal smell
    smog smoke sound spark steam stench taste tone vapor vibration warmth wave
"""
_GAINS = """
    advantage benefit boost change drop earning effect fortune gain growth impact improvement income increase proceeds
    profit progress prosperity reaction recovery reduction revenue reward rise saving strength success surge wealth
"""
# States and events that are typically caused by something.
_EFFECT_NOUNS = parse_word_set(_SYMPTOMS + _EMOTIONS + _HARMS + _EMISSIONS + _GAINS)
_EFFECT_SUFFIXES = ("ache", "itis", "osis", "ness")
_NON_EFFECT_NOUNS = parse_word_set("business witness harness wilderness highness mustache moustache cache diagnosis")

# Violent or sudden events. What follows one of them is usually its consequence.
INCIDENT_NOUNS = parse_word_set(
    """
    abuse accident agitation allegation altercation ambush argument arrest assassination assault attack battle blast
    blaze bomb bombing breach clash collapse collision complaint crackdown crash crisis criticism cyclone death defeat
    demonstration disaster dispute drought earthquake encounter epidemic eruption explosion failure fall fight fire
    firing flood gunfight hurricane incident injury invasion killing landslide leak loss massacre murder outage outbreak
    outcry overdose pressure protest quake quarrel raid rain rape remark report riot scandal scuffle shooting shootout
    spill stampede storm strike surge threat tornado tsunami violence
    """
)
_EVENT_NOUNS = INCIDENT_NOUNS | parse_word_set(
    """
    absence act action activity attempt ban bug call choice cooling cut decision demand deploy discovery dose effort
    exercise experience exposure hike lack law load mistake move news order patch plan policy push query reboot refusal
    release removal request restart rollback rollout sale script shift sight snow therapy thought traffic update upgrade
    use war weather wind work
    """
)
_EVENT_SUFFIXES = ("tion", "sion", "ment", "ing", "ure", "ance", "ence")
_NON_EVENT_NOUNS = parse_word_set(
    """
    administration anything apartment association audience building ceiling collection commission conference corporation
    creature culture department direction document edition element equipment establishment evening everything federation
    figure foundation furniture future generation government institution instrument king literature location mansion
    moment morning nation nature nothing organisation organization parliament picture population portion position
    province question region ring science section segment something spring station string structure thing version wing
    """
)

# They take an infinitive as their complement: "an attempt to escape".
INFINITIVE_NOUNS = parse_word_set(
    """
    ability age agreement anything attempt bid call chance courage deal decision demand desire duty effort failure
    freedom intention invitation length need nothing opportunity option order permission plan power pressure promise
    proposal reason refusal request right something tendency thing time trouble urge way willingness wish
    """
)
# Deliberate activities. An infinitive that follows one gives its purpose.
PURPOSEFUL_NOUNS = parse_word_set(
    """
    action boycott campaign ceremony change conference demonstration experiment fix hotfix initiative inquiry
    investigation march measure meeting mission operation patch probe program programme project protest raid rally
    release restart rollback scheme script search step strategy strike update vigil
    """
)
MESSAGE_NOUNS = parse_word_set(
    "letter petition complaint resolution statement report message call note notice memorandum slogan suit lawsuit"
)

CALENDAR_NOUNS = parse_word_set(
    """
    a.m. afternoon am apr april aug august cet date dec december edt est evening feb february friday gmt jan january jul
    july jun june mar march may midnight moment monday morning night noon nov november oct october p.m. pdt pm pst
    saturday sep sept september sunday thursday time today tomorrow tonight tuesday utc wednesday weekend while
    yesterday
    """
)
# A following "for" gerund is their complement, and not their reason: "used for cutting".
FOR_COMPLEMENT_VERBS = parse_word_set(
    """
    account adapt allow apply ask be build call care choose come consider create design develop equip find fit get give
    go have intend keep know leave look make mean mistake need note offer opt plan prepare provide recommend remember
    require reserve save search select serve set stand substitute suit take use vote wait work
    """
)
PERSON_NOUNS = parse_word_set(
    """
    army artist aunt author baby boy brother captain child community company dad daughter doctor engineer expert family
    father friend gentleman girl government group guy husband kid king lady leader man master member mom mother officer
    owner parent people person player police protester queen scientist sister soldier son student teacher team uncle who
    wife woman worker writer
    """
)
# "The stairs lead to the cellar" states no cause.
PATH_NOUNS = parse_word_set(
    """
    alley avenue bridge canal channel clue corridor door doorway drive driveway entrance footprint gate gateway hall
    hallway highway ladder lane line link opening passage path pipe road route stair staircase stairs stairway step
    street track trail tunnel walk way wire
    """
)
PLACE_NOUNS = PATH_NOUNS | parse_word_set(
    """
    angle area beach bottom building chamber city corner country desert direction distance east end field forest garden
    hill home house inside kitchen lake mountain north outside perspective place point region river room sea shore side
    south standpoint top town valley viewpoint village west
    """
)
# They only quantify or classify their "of" phrase, which is the real argument: "a series of errors".
TRANSPARENT_NOUNS = parse_word_set(
    """
    % all amount any bit both bout build-up buildup case chain combination couple deal degree dose dozen each feeling
    form group half host hour hundred kind lot lots majority many million mix most much number one part percent period
    plenty portion proportion quarter range sense sequence series several some sort spate species state string third
    thousand type variety wave
    """
)

DEATH_VERBS = parse_word_set("die perish")
# What happens to a victim, or to a system that fails.
ADVERSE_PREDICATES = parse_word_set(
    """
    affect bleed block break burn cancel choke close collapse crash damage dead delay derail destroy die displace
    disrupt drown evacuate fail faint flee halt hospitalise hospitalize hurt injure kill paralyse paralyze perish
    postpone shut sink starve strand succumb suffer suspend trap unavailable unreachable unresponsive wound
    """
)
# Events that usually provoke a response.
PROVOCATION_VERBS = parse_word_set(
    """
    abduct accuse arrest assault attack beat block break clash collapse collide complain crash deny detect die discover
    erupt expire explode fail fire flood hit hurl injure kidnap kill leak lose miss murder overflow overturn pelt
    protest ram refuse reject rob shoot stab storm strike threaten torch
    """
)
# Actions that respond to what someone did, or to an incident.
SANCTION_VERBS = parse_word_set(
    """
    admire apologise apologize arrest assault attack ban beat blame book charge condemn congratulate convict criticise
    criticize detain dismiss execute expel fine fire flay forgive hang hate honor honour imprison indict jail kill lash
    penalize praise prosecute punish rebuke reproach reward sack scold sentence shoot slam sue suspend thank threaten
    try
    """
)
REACTION_PREDICATES = parse_word_set(
    """
    agitate agitation anger angry apologise apologize argue boycott clash complain concern controversy criticism
    demonstrate demonstration dispute erupt fight furious fury gather intervene march outcry outrage panic protest
    quarrel quit rally rampage resign resort retaliate riot row stage strike tension tighten unrest upset violence
    walkout withdraw worry
    """
)
# Bodily and emotional states, whose "from" or "with" phrase is their cause: "tired from the trip", "shook with fear".
STATE_PREDICATES = parse_word_set(
    """
    ache bleed blind breathless collapse cry dead deaf die dizzy exhausted faint hoarse hurt ill numb pale perish red
    reel scream shake shiver sick sore starve stiff sweat tired tremble weak weary weep wet
    """
)
# Their "by" or "at" phrase is the stimulus: "shocked by the news".
EMOTION_PREDICATES = parse_word_set(
    """
    alarm alarmed amaze amazed anger angered angry annoy annoyed astonish astonished buoy delight delighted disappoint
    disappointed embarrass encourage enrage frighten frightened frustrate frustrated furious hearten indignant infuriate
    irk irritate offend outrage please pleased sadden scare shock shocked startle stun surprise surprised terrify upset
    """
)
EMOTION_NOUNS = parse_word_set(_EMOTIONS) | parse_word_set(
    "cold hunger pain fatigue exhaustion love pity spite respect kindness habit necessity desperation gratitude emotion"
)


def is_effect_noun(tree: DependencyTree, word: int) -> bool:
    """Return True if `word` names a symptom, emotion, harm, emission or gain."""
    lemma = tree.lemmas[word]
    if tree.upos[word] not in ("NOUN", "VERB") and word > 0:
        return False
    return (
        lemma in _EFFECT_NOUNS
        or tree.words[word] in _EFFECT_NOUNS
        or (lemma.endswith(_EFFECT_SUFFIXES) and lemma not in _NON_EFFECT_NOUNS)
    )


def is_event_noun(tree: DependencyTree, word: int) -> bool:
    """Return True if `word` names an event or a state, as opposed to an object, a place or a person."""
    lemma = tree.lemmas[word]
    if lemma in _EVENT_NOUNS or is_effect_noun(tree, word):
        return True
    return tree.upos[word] == "NOUN" and lemma.endswith(_EVENT_SUFFIXES) and lemma not in _NON_EVENT_NOUNS


def is_time_expression(tree: DependencyTree, word: int) -> bool:
    """Return True if `word` heads a date, a time of day or a duration."""
    lemma = tree.lemmas[word]
    if lemma in CALENDAR_NOUNS or lemma in TIME_UNITS:
        return lemma not in ("march", "may") or tree.upos[word] == "PROPN"
    return tree.upos[word] == "NUM" and not any(
        tree.labels[other] == "nmod" and tree.get_preposition(other) == "of" for other in tree.children[word]
    )


def is_person(tree: DependencyTree, word: int) -> bool:
    """Return True if `word` is a name, a personal pronoun or a common noun for people."""
    return tree.upos[word] == "PROPN" or tree.xpos[word] == "PRP" or tree.lemmas[word] in PERSON_NOUNS
