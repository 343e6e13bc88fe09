"""Word classes that only the extraction rules use. All entries are lowercase."""

from ...core.lexicon import UNIVERSAL_QUANTIFIERS, parse_word_set

TENSE_AUXILIARIES = parse_word_set("do have will")

WH_WORDS = parse_word_set(
    "who whom whose what which where when why how whoever whatever whichever wherever whither whence"
)

# Their complement is doubted, denied or questioned.
NON_FACTIVE_PREDICATES = parse_word_set(
    """
    doubt doubtful dubious deny dispute disbelieve refute disprove contest question ask inquire enquire wonder pretend
    feign lie false untrue wrong impossible unlikely improbable inconceivable uncertain unsure unclear unconvinced
    skeptical sceptical disagree reject refuse forbid prevent myth nonsense wish misconception
    """
)
NON_FACTIVE_ADVERBS = parse_word_set("falsely wrongly mistakenly erroneously incorrectly")
# An infinitive under these is not realized: "failed to show that".
UNREALIZED_INFINITIVE_GOVERNORS = parse_word_set(
    "fail unable incapable powerless struggle decline hesitate reluctant unwilling"
)
# Under "try to", "hard to" or "remains to be", these have not established their complement.
PROOF_VERBS = parse_word_set("show prove confirm demonstrate establish verify determine see find convince conclude")
# Their complement clause is false or unsupported: "the myth that".
NON_FACTIVE_NOUNS = parse_word_set(
    "myth misconception lie illusion fallacy denial rumor rumour pretense pretence doubt"
)

# They mark a claim as uncertain.
HEDGING_MODALS = parse_word_set("may might can could would should must")
HEDGING_MODIFIERS = parse_word_set(
    """
    possibly probably likely perhaps maybe potentially presumably apparently allegedly reportedly supposedly seemingly
    arguably conceivably possible probable potential presumed suspected apparent alleged plausible
    """
)
HEDGING_PREDICATES = parse_word_set(
    """
    think believe suspect suggest claim allege assume suppose guess speculate hypothesize hypothesise fear worry seem
    appear likely possible probable expect predict estimate presume threaten tend hope
    """
)

# They only attribute their complement to a source, so the complement is the argument of a connective.
ATTRIBUTION_VERBS = parse_word_set(
    "think know guess mean believe suppose feel say realize realise find figure reckon sure seem"
)

# They introduce a claim. The claim is the argument of an additive or contrastive connective.
CLAIM_VERBS = parse_word_set(
    """
    show suggest indicate demonstrate reveal prove confirm establish imply claim argue note observe report propose state
    explain conclude notice discover learn admit agree acknowledge write add predict estimate expect assume hold assert
    maintain insist warn announce declare recall remember understand see hear tell hope
    """
)
# With the subject "it" or "this", the complement is the main assertion: "it is clear that", "this means that".
EXTRAPOSITION_PREDICATES = parse_word_set(
    "mean seem appear look sound turn happen follow clear obvious evident apparent true likely possible certain"
)

# Without an object they form parenthetical reporting clauses: "It is late, I think."
REPORTING_VERBS = ATTRIBUTION_VERBS | parse_word_set(
    """
    see hope fear expect admit remember understand imagine hear tell ask answer reply cry exclaim add continue remark
    observe whisper shout call mutter murmur explain declare repeat return respond inquire demand suggest write insist
    """
)
PARENTHETICAL_VERBS = REPORTING_VERBS | parse_word_set("report note state claim argue announce warn")

# After "so" and one of these, a "that" clause is a complement and not a result: "so glad that you came".
EMOTIVE_ADJECTIVES = parse_word_set("glad happy sorry sure pleased afraid grateful thankful proud sad excited lucky")

# They require a complement: "I liked when he sang" does not reduce to "I liked".
OBLIGATORY_TRANSITIVE_VERBS = parse_word_set("like love hate want need enjoy make take put bring find use get")

# In "when asked" and "though tired" the subject is the main clause's, but not in "if needed".
IMPERSONAL_PREDICATES = parse_word_set(
    "possible necessary applicable appropriate available true so needed desired required compared given"
)

# A relative clause restricts the domain of these quantifiers: "everyone who came".
GENERIC_QUANTIFIERS = UNIVERSAL_QUANTIFIERS | parse_word_set(
    "no most few only both either neither whatever first last same nobody nothing none those"
)
# They have no content without their relative clause: "the way she smiled".
LIGHT_NOUNS = parse_word_set("something thing one way kind sort reason fact time moment that much part point")
SPECIFIC_DETERMINERS = parse_word_set("the this that these some several many another")
ATTITUDE_VERBS = parse_word_set(
    "like love hate dislike prefer admire respect despise enjoy trust fear avoid want need punish ban"
)

# Predicates that hold of a group and not of its members.
COLLECTIVE_PREDICATES = parse_word_set(
    """
    meet marry married wed divorce divorced engaged collide clash gather assemble unite united merge combine mix
    separate part differ different similar alike same equal identical opposite related compatible incompatible agree
    disagree quarrel argue fight kiss hug embrace shake share exchange swap cooperate collaborate compete correspond
    converse chat date overlap intersect match coincide interact reconcile split form constitute comprise total friend
    enemy rival brother sister twin sibling cousin neighbor neighbour partner couple pair team lover classmate colleague
    roommate husband synonym two three
    """
)
COLLECTIVE_INTRANSITIVE_VERBS = parse_word_set(
    "meet marry wed divorce gather fight kiss hug embrace date match split separate mix"
)
COLLECTIVE_OBJECT_VERBS = parse_word_set(
    "mix combine compare contrast connect link join unite merge separate distinguish confuse blend swap consist compose"
)
COLLECTIVE_MODIFIERS = parse_word_set("together between among amongst respectively apart jointly alternately")
BINOMIALS = frozenset(
    tuple(pair.split("+"))
    for pair in """
    bread+butter fish+chip salt+pepper rock+roll macaroni+cheese mac+cheese black+white hide+seek trial+error law+order
    husband+wife man+wife day+night night+day hand+knee up+down pro+con odd+end safe+sound sick+tired flesh+blood
    bit+piece
    """.split()
)

STATIVE_VERBS = parse_word_set(
    """
    be have know want need like love hate believe think seem mean belong contain require depend lack own exist prefer
    understand consist remain feel wish appear involve include allow provide tend
    """
)

TIME_UNITS = parse_word_set("millisecond ms second sec minute min hour hr day week fortnight month year decade century")
# "3 days and 4 hours" is one quantity.
MEASURE_UNITS = TIME_UNITS | parse_word_set(
    """
    foot inch yard mile meter metre centimeter centimetre kilometer kilometre pound ounce stone kilogram gram ton dollar
    cent euro shilling penny pence degree gallon pint quart liter litre
    """
)

# Directly before a connective or a causal preposition, they modify it and not the main clause: "only if".
FOCUS_ADVERBS = parse_word_set(
    "only just simply merely solely mainly mostly largely partly partially primarily chiefly precisely entirely"
)
