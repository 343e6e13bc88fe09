"""The word lists of question answering. All entries are lowercase."""

from ...core.lexicon import ARTICLES, MODALS, NEGATIONS, PARTICLES, PREPOSITIONS, parse_word_set

# They change a verb's meaning ("go down"), so they are matched like content words.
VERB_PARTICLES = parse_word_set("up down out off away back")

STOP_WORDS = (
    ARTICLES
    | MODALS
    | NEGATIONS
    | PARTICLES
    | PREPOSITIONS
    | parse_word_set(
        """
        am is are was were be been being do does did doing done have has had having i me my mine you your yours he him
        his she her hers it its we us our they them their himself herself itself themselves myself ourselves this that
        these those there here and or but so if then because since when while until although though whether who whom
        whose what which why how where very too also just even still quite really such some any all each every other
        more most much many own again once ever yet s t d ll m re ve don doesn didn isn aren wasn weren hasn haven hadn
        couldn wouldn shouldn happen happens happened happening unable
        """
    )
) - VERB_PARTICLES

# They say little about which event is meant.
LIGHT_WORDS = parse_word_set(
    "go get make take give come become put keep let say tell want feel decide try begin need use see one thing people"
)

# Each line or semicolon-separated group is a lemma and its irregular forms.
IRREGULAR_FORMS = """
    arise arose arisen; awake awoke; bear bore born borne; beat beaten; become became; begin began begun; bend bent
    bid bade; bind bound; bite bitten; bleed bled; blow blew blown; break broke broken; bring brought; build built
    burn burnt; buy bought; catch caught; choose chose chosen; cling clung; come came; creep crept; deal dealt; dig dug
    die died dying dies; draw drew drawn; dream dreamt; drink drank drunk; drive drove driven; dwell dwelt
    eat ate eaten; fall fell fallen; feed fed; feel felt; fight fought; find found; flee fled; fling flung
    fly flew flown; forbid forbade forbidden; forget forgot forgotten; forgive forgave forgiven; freeze froze frozen
    get got gotten; give gave given; go went gone goes going; grow grew grown; hang hung; hear heard; hide hid hidden
    hold held; keep kept; kneel knelt; know knew known; lay laid; lead led; leap leapt; learn learnt; leave left
    lend lent; lie lying lain; light lit; lose lost; make made; mean meant; meet met; pay paid; ride rode ridden
    ring rang rung; rise rose risen; run ran; say said; see saw seen; seek sought; sell sold; send sent
    shake shook shaken; shine shone; shoot shot; show shown; shrink shrank shrunk; sing sang sung; sink sank sunk
    sit sat; slay slew slain; sleep slept; slide slid; speak spoke spoken; spend spent; spin spun; spring sprang sprung
    stand stood; steal stole stolen; stick stuck; sting stung; strike struck; swear swore sworn; sweep swept
    swim swam swum; swing swung; take took taken; teach taught; tear tore torn; tell told; think thought
    throw threw thrown; understand understood; use used using; wake woke woken; wear wore worn; weep wept; win won
    withdraw withdrew withdrawn; write wrote written; child children; foot feet; knife knives; man men; mouse mice
    thief thieves; tooth teeth; wife wives; wolf wolves; woman women
"""

# Words that name the same kind of event or state. A word may be in several groups.
SYNONYM_GROUPS = """
    down outage downtime unavailable offline unreachable unresponsive; crash down; fail failure error
    slow slowdown latency sluggish; lose loss; delay late postpone; increase rise grow growth climb spike surge jump
    decrease decline drop fall reduce reduction; die death dead kill; angry anger furious rage enraged
    afraid fear scared frightened terrified; happy glad pleased delighted joy; sad unhappy sorrow grieve; cry weep
    surprised astonished amazed; tired weary exhausted; hungry hunger starving; sick ill illness; stop halt cease
    start begin; leave depart; buy purchase; cancel cancellation; restart reboot; config configuration; db database
    cert certificate; app application; customer client buyer; return refund; complain complaint; choose choice
    decide decision; marry marriage wed; succeed success; expire expiry; corrupt corruption; kid child
    arrest detain; resign quit; injure injury wound hurt; close shut closure; big large; small little tiny
"""

# Each group lists words, a slash, and their opposites.
ANTONYM_GROUPS = """
    up / down; increase rise grow climb / decrease decline drop fall shrink; succeed / fail; win / lose
    open / close shut; enable / disable; accept approve / reject; fast quick / slow; high / low; love / hate
    happy glad / sad; hot / cold; early / late; strong / weak; improve / worsen; online / offline; connect / disconnect
    like / dislike; agree / disagree; appear / disappear; valid / invalid; cheap / expensive; buy / sell
"""
