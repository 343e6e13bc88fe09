"""Each rule's output, on model-written text. In expected values, "|" is a sentence break."""

import re

import pytest

from asergraph.model.normalization import normalize_text
from asergraph.model.normalization.edits import SENTENCE_BREAK


def render_text(text):
    """Return the normalized `text` with single spaces, "|" for sentence breaks and "¶" for paragraph breaks."""
    marked = re.sub(r"\n\s*\n", " ¶ ", normalize_text(text).text).replace(SENTENCE_BREAK, " | ")
    return re.sub(r"(?:\| )+", "| ", " ".join(marked.split())).strip("|¶ ")


CHARACTERS = [
    ("The oﬃce ﬂoor is ﬁlthy.", "The office floor is filthy."),
    ("The gov\xadern\xadment re\u200bsigned.", "The government resigned."),
    ("The ﬁ rst oﬃ ce staﬀ may bene ﬁ t from a ﬁ re.", "The first office staff may benefit from a fire."),
    ("The gov\xad\nernment resigned.", "The government resigned."),
    ("It does not\u200bwork.", "It does not work."),
    ("A well\u2011known ｃａｆe\u0301 𝐜𝐥𝐨𝐬𝐞𝐝.", "A well-known café closed."),
    ("We donâ€™t like the cafÃ©.", "We don’t like the café."),
    ("We don\x92t agree.", "We don’t agree."),
    ("\x1b[31mThe build\x1b[0m failed.\r\n", "The build failed."),
    ("We won 🎉🎉 the cup 👨‍👩‍👧 today👍🏽!", "We won the cup today!"),
    ("The cat left 😿 We cried 🇳🇿", "The cat left | We cried"),
    ("We ❤️ this park", "We love this park"),
    ("so bored🥱i went home", "so bored | i went home"),
    ("We flew to ✈️ Lima with Acme® Air.", "We flew to Lima with Acme Air."),
]
MARKUP = [
    ("She won&#x27;t sell &quot;fish&quot;&nbsp;&amp; chips.", 'She won\'t sell "fish" & chips.'),
    ("He can&amp;#39;t swim and doesn #39;t row.", "He can't swim and doesn't row."),
    ('It is <a href="/x">not</a> <EM>safe</EM>.', "It is not safe."),
    ("It leaked<br>We left<BR/><br/>They paid", "It leaked | We left ¶ | They paid"),
    ("It rained.&lt;br /&gt;We left.", "It rained. | We left."),
    ("<ul><li>It broke</li><li>We left</li></ul>", "It broke | We left"),
    ("It <!-- draft --> works<sup>2</sup> <del>badly</del> well.<script>x()</script>", "It works well."),
    ("It is [b]not[/b] **very** *safe*.", "It is not very safe."),
    ("We read [the memo](https://example.org/a_(b)) ![chart](/c.png) twice.", "We read the memo twice."),
    (r"It broke.\n\nWe didn\'t pay.", "It broke. ¶ We didn't pay."),
]
HYPHENATION = [
    ("The engi-\nneers re-\n  paired the tur-\nbine.", "The engineers repaired the turbine."),
    ("We made a short-\nterm plan for a self-\nservice shop.", "We made a short-term plan for a self-service shop."),
    ("The photo-\nreceptors of Anglo-\nSaxon mice", "The photoreceptors of Anglo-Saxon mice"),
    ("The ground-\nwater rose some-\nwhere.", "The groundwater rose somewhere."),
    ("We re-sign now, and they re-\nsign later.", "We re-sign now, and they re-sign later."),
    ("Zorbi-\nfaxine works.", "Zorbifaxine works."),
    ("It fell be- cause the foun- dation sank.", "It fell because the foundation sank."),
]
CONTRACTIONS = [
    ("They weren ’ t home and I ' m sure he ’ ll call .", "They weren't home and I'm sure he'll call ."),
    ("She doesn' t know, we can 't go, it isn t fair.", "She doesn't know, we can't go, it isn't fair."),
    ("We don?t know and won\ufffdt ask.", "We don't know and won't ask."),
    ("Ann ' s dog did n ' t bark.", "Ann's dog did n't bark."),
    ("theyll say we shouldve left", "they'll say we should've left"),
    ("its a scam and its not cheap", "it's a scam and it's not cheap"),
    ("we stayed in because its raining", "we stayed in because it's raining"),
    ("Its really flimsy. i think its broken", "It's really flimsy. i think it's broken"),
    ("its hard to open but its getting better", "it's hard to open but it's getting better"),
    ("ok ill mow the lawn and then ill call", "ok I'll mow the lawn and then I'll call"),
    ("if it rains ill take the bus", "if it rains I'll take the bus"),
    ("i guess ill resign because its futile", "i guess I'll resign because it's futile"),
    ("id rather walk", "I'd rather walk"),
]
CITATIONS = [
    ("Bees dance (Abara & Voss 1998a, p. 4; see also de Wit et al., 2003).", "Bees dance."),
    ("Bees dance (e.g., World Bee Council, 2011) and sting (Fig. 2B).", "Bees dance and sting."),
    ("Yields rose (see Tables 1 and 2) sharply (p < 0.01, n = 40).", "Yields rose sharply."),
    ("Abara et al. (2019) trained bees.", "Abara trained bees."),
    ("Bees dance (Abara,\n2004) at noon (3, 4).", "Bees dance at noon."),
    ("Bees dance[1][2] and sting [3], [5–7].[citation needed]", "Bees dance and sting."),
    ("Bees dance [see @abara04, p. 3; @voss] daily[^a] \\citep{voss}.", "Bees dance daily."),
    ("Bees dance,¹ and wasps²˒³ sting.⁴⁻⁶ Ants dig.", "Bees dance, and wasps sting. Ants dig."),
    ("Bees left in 1998.2 Ants stayed.^3", "Bees left in 1998. Ants stayed."),
    ("Bees dance,4 but wasps sting.5,6 Ants dig.7-9", "Bees dance, but wasps sting. Ants dig."),
]
LAYOUT = [
    ("Speaker 1: We lost.\nSpeaker 2: We tried.", "We lost. | We tried."),
    ("[00:14:05] Dr. Voss (chair): We lost.", "We lost."),
    ("AIMS: We fed rats. METHODS AND RESULTS: They grew.", "We fed rats. | They grew."),
    ("user: it broke\nassistant: we know", "it broke | we know"),
    ("Q: Who left?\nA: Ann left.\nTHE COURT:\nWe adjourn.", "Who left? | Ann left. | We adjourn."),
    ("Main findings: Rats grew.", "Main findings: | Rats grew."),
    (
        "Faults:\n* the fan rattles\n* the door sticks\nWe want a refund.",
        "the fan rattles | the door sticks | We want a refund.",
    ),
    ("(a) It rained\n(b) We left", "It rained | We left"),
    ("• It rained • We left", "It rained | We left"),
    ("Log: 1) It rained 2) We left", "It rained | We left"),
    ("- [x] We paid the\n  deposit\n- [ ] They ship it", "We paid the deposit | They ship it"),
    (
        "Local economy\nMiners dig coal.\nClimate\nRain falls daily.",
        "Local economy | Miners dig coal. Climate | Rain falls daily.",
    ),
    ("Life in Buenos Aires\nPoets rent attics.", "Life in Buenos Aires | Poets rent attics."),
    ("Steps completed: We paid.", "Steps completed: | We paid."),
    ("2.1 Study Design\nNurses weighed the infants.", "Study Design | Nurses weighed the infants."),
    (
        "## What we learned\nOwls hunt.\n== Diet ==\nThey eat mice.",
        "What we learned | Owls hunt. | Diet | They eat mice.",
    ),
    ("The train was late\nWe missed the show", "The train was late | We missed the show"),
    (">> We sold the\n>> old van\n> Ann bought\n> it\nI know", "We sold the old van ¶ Ann bought it ¶ I know"),
    ("&gt; It rained.\n&gt;\n&gt; We left.", "It rained. ¶ We left."),
]


@pytest.mark.parametrize(("text", "expected"), CHARACTERS + MARKUP + HYPHENATION + CONTRACTIONS + CITATIONS + LAYOUT)
def test_text_is_normalized(text, expected):
    assert render_text(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "The naïve château owner in São Paulo paid ½ of €20.",
        "AT&T sells R&D; x < y and y > z; use a <select> or a <b> tag.",
        r"Open C:\new\notes and compute 2*3*4.",
        "Both short- and long-term plans failed - badly.",
        "The pre-\nand post-war years differ.",
        "She typed the letter ' s ' and bought a T-shirt in size M.",
        "We won T shirts, and Don T. Voss can t-test them.",
        "The dog wagged its tail. Its very existence is at its best.",
        "Its opening was delayed. Its ability to fly and its meaning, too, are unclear.",
        "He fell ill and left. Ill health ended it. The ill have rights. Show your id please.",
        "The ill pay more, and the user id is 7.",
        "The law (passed in 2004) took effect (March 2005) for adults (18 or older).",
        "We (1) washed and (2) dried it, as described in [3], and read items[0].",
        "The 40 m² room holds 10³ cells, ¹⁴C and Ca²⁺, so E = mc².",
        "See Fig.3 Then pay 3.50 for No.5 Main Street, or run setup.py.2",
        "Myth: Sugar causes colds.",
        "She said: we lost. For example: Ann left at 10:30.",
        "You must not:\n- smoke\n- shout",
        "A. Voss wrote it.",
        "It has grown since its opening. We know its name. It made its way from Rome and gave its all for us.",
        "21.6 million people voted.",
        "We liked the inn and its simple and cheap rooms. Its very smallness we loved.",
        "The long report that the auditors sent us last week ends on page\n12. Nobody read it.",
        "After a long night on the road the two sisters finally reached\nBoston and slept.",
        "Yesterday we met\nAnn at the station.",
        "The president of\nPeru resigned.",
        "The cold wind\nWas blowing hard.",
        "Doses were\n> 5 mg.",
    ],
)
def test_clean_text_is_unchanged(text):
    normalized = normalize_text(text)
    assert (normalized.text, normalized.is_edited) == (text, False)
