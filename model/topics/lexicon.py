"""The word lists that normalize eventualities for grouping. All entries are lowercase."""

from ...core.lexicon import parse_word_set

QUANTITY_NOUNS = parse_word_set(
    """
    traffic load latency price cost demand supply usage utilization rate temperature pressure volume sale revenue profit
    income wage rent tax inflation unemployment level throughput count number consumption production stock share value
    """
)
_ARTIFACT_NOUNS = parse_word_set(
    """
    config configuration setting parameter query input script code migration rule route label address calculation data
    deploy deployment release password credential design
    """
)
_SYSTEM_NOUNS = parse_word_set(
    "api site website service server database db network system app application cluster node host gateway internet"
)
_HARDWARE_NOUNS = parse_word_set(
    "disk drive hardware switch router sensor pump valve motor engine fan cable bearing brake compressor generator"
)
_SUPPLY_NOUNS = parse_word_set("power electricity network internet dns")
_WEATHER_NOUNS = parse_word_set("rain rainfall snow snowfall wind fog")
_RATED_NOUNS = parse_word_set(
    "weather quality service support performance life signal reception visibility management communication review"
)
_SCHEDULED_NOUNS = parse_word_set("delivery shipment shipping parcel package order payment flight train bus arrival")
_ANY_CONTEXT = frozenset[str]()

# The replacement, the words that it replaces, and the nouns of which the eventuality must have one. The first
# applicable entry wins. Unlike the synonyms that widen a search, each entry must preserve the meaning.
EQUIVALENCES: tuple[tuple[str, str, frozenset[str]], ...] = (
    ("high", "rise grow growth jump climb soar heavy up raise hike excessive burst", QUANTITY_NOUNS),
    ("low", "drop fall down dip plunge shrink decline cut weak", QUANTITY_NOUNS),
    ("bad", "error mistake typo broken malformed wrong incorrect erroneous invalid poor improper", _ARTIFACT_NOUNS),
    ("bad", "botched buggy", _ARTIFACT_NOUNS),
    ("bad", "poor terrible awful dreadful horrible lousy inclement", _RATED_NOUNS),
    ("outage", "down", _SYSTEM_NOUNS),
    ("outage", "fail", _SUPPLY_NOUNS),
    ("fail", "broken faulty defective die dead malfunction", _HARDWARE_NOUNS),
    ("die", "flat drained depleted", parse_word_set("battery")),
    ("heavy", "torrential strong high powerful intense thick dense", _WEATHER_NOUNS),
    ("late", "delay", _SCHEDULED_NOUNS),
    ("late", "slow", parse_word_set("delivery shipping")),
    ("expire", "outdated", parse_word_set("certificate cert license licence token password")),
    ("staff", "employee", parse_word_set("rude impolite friendly helpful unhelpful shortage lack")),
    ("bug", "defect", parse_word_set("software firmware")),
    ("high", "higher increase spike surge elevated", _ANY_CONTEXT),
    ("low", "lower decrease reduce reduction", _ANY_CONTEXT),
    ("bad", "defective flawed faulty", _ANY_CONTEXT),
    ("wrong", "incorrect erroneous", _ANY_CONTEXT),
    ("bad config", "misconfiguration misconfigure misconfig", _ANY_CONTEXT),
    ("config", "configuration", _ANY_CONTEXT),
    ("error", "mistake blunder", _ANY_CONTEXT),
    ("problem", "trouble glitch", _ANY_CONTEXT),
    ("problem", "issue", _SYSTEM_NOUNS | _HARDWARE_NOUNS | _ARTIFACT_NOUNS | _RATED_NOUNS),
    ("power outage", "blackout", _ANY_CONTEXT),
    ("heavy rain", "downpour", _ANY_CONTEXT),
    ("lack staff", "understaffed", _ANY_CONTEXT),
    ("high price", "expensive overpriced pricey costly", _ANY_CONTEXT),
    ("outage", "downtime unavailable unavailability offline unreachable", _ANY_CONTEXT),
    ("lack", "shortage insufficient scarcity absence", _ANY_CONTEXT),
    ("lack memory", "oom", _ANY_CONTEXT),
    ("slow", "slowdown sluggish", _ANY_CONTEXT),
    ("lose", "loss", _ANY_CONTEXT),
    ("data", "datum", _ANY_CONTEXT),
    ("database", "db", _ANY_CONTEXT),
    ("certificate", "cert", _ANY_CONTEXT),
    ("application", "app", _ANY_CONTEXT),
    ("site", "website", _ANY_CONTEXT),
    ("expire", "expiry lapse", _ANY_CONTEXT),
    ("restart", "reboot", _ANY_CONTEXT),
    ("complain", "complaint", _ANY_CONTEXT),
    ("deliver", "delivery", _ANY_CONTEXT),
    ("rain", "rainfall", _ANY_CONTEXT),
    ("snow", "snowfall", _ANY_CONTEXT),
    ("die", "death dead", _ANY_CONTEXT),
    ("sick", "ill illness", _ANY_CONTEXT),
    ("hungry", "hunger", _ANY_CONTEXT),
    ("angry", "anger", _ANY_CONTEXT),
    ("afraid", "scared frightened terrified fear", _ANY_CONTEXT),
    ("tired", "tiredness weary fatigue", _ANY_CONTEXT),
    ("thirsty", "thirst", _ANY_CONTEXT),
    ("sad", "unhappy", _ANY_CONTEXT),
    ("happy", "glad", _ANY_CONTEXT),
    ("rude", "impolite", _ANY_CONTEXT),
    ("noise", "noisy", _ANY_CONTEXT),
    ("dirty", "filthy", _ANY_CONTEXT),
    ("fast", "quick rapid", _ANY_CONTEXT),
    ("difficult", "difficulty", _ANY_CONTEXT),
    ("buy", "purchase", _ANY_CONTEXT),
    ("start", "begin", _ANY_CONTEXT),
    ("big", "large", _ANY_CONTEXT),
)

# They add nothing to the identity of an event: "a severe outage occurred yesterday" is an outage.
FILLER_WORDS = parse_word_set(
    """
    get become feel occur experience suffer encounter sudden suddenly unexpected unexpectedly severe severely major
    massive huge sharp sharply brief briefly completely extremely repeatedly eventually finally immediately already
    simply resulting subsequent ensuing
    """
)
TIME_NOUNS = parse_word_set(
    """
    second minute hour day week month year morning afternoon evening night weekend today yesterday overnight monday
    tuesday wednesday thursday friday saturday sunday
    """
)
# Stop words for search that nevertheless distinguish two events.
CONTRASTIVE_WORDS = parse_word_set("without above below over under before after against inside outside more")
# Their objects are the setting of an event, and no participant in it.
BACKGROUND_PREPOSITIONS = parse_word_set("about after before despite during since until")

# An eventuality with one of these says that its other words did not happen, so it matches only a topic that has it too.
REVERSING_WORDS = parse_word_set(
    "prevent prevention avoid without lack almost nearly refuse quit cease deny pretend forget few fewer less"
)
# Likewise, but only if the topic has one of PROBLEM_WORDS: "the outage ended", but not "the meeting ended".
REMEDY_WORDS = parse_word_set("low fix resolve recover recovery mitigate eliminate end stop repair restore improve")
PROBLEM_WORDS = parse_word_set(
    "outage crash fail error lose leak bug delay late latency timeout corruption pain complain problem incident bad"
)
# Each pair is a function word and its opposite. Content words are in the question answering lexicon.
OPPOSITE_PARTICLES = (("on", "off"), ("in", "out"), ("before", "after"), ("above", "below"), ("over", "under"))
