"""Parses a question into an intent and a topic."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from ...core.search_term import SearchTerm
from .terms import list_search_terms, list_terms


class Intent(StrEnum):
    """What a question asks about its topic."""

    CAUSES = "causes"
    EFFECTS = "effects"
    BEFORE = "before"
    AFTER = "after"
    CONDITIONS = "conditions"
    WHETHER = "whether"  # whether one thing causes another
    OTHER = "other"  # who, where, how many


# Intents of one group share the weights of the answer ranker.
FEATURE_GROUPS = dict.fromkeys(Intent, "cause") | {
    Intent.EFFECTS: "effect",
    Intent.AFTER: "effect",
    Intent.OTHER: "other",
}


@dataclass(frozen=True, slots=True)
class Question:
    """A parsed question. `topic` is its text without the words that express `intent`."""

    text: str
    intent: Intent
    topic: str
    proposed_cause: str = ""  # for WHETHER, whose topic is the effect
    is_bare: bool = False  # a noun phrase or a statement, whose intent is only a default

    @property
    def terms(self) -> list[str]:
        """The distinct stems of the topic's content words, in order."""
        return list(dict.fromkeys(list_terms(self.topic)))

    def list_search_terms(self) -> list[SearchTerm]:
        """Return the terms that retrieve passages about the topic, and prefer those that state a cause."""
        is_causal = self.intent in (Intent.CAUSES, Intent.EFFECTS, Intent.WHETHER)
        return list_search_terms(f"{self.topic} {self.proposed_cause}") + [_CAUSAL_CUE_TERM] * is_causal


_CAUSAL_CUE_TERM = SearchTerm(("because", "cause", "due", "result", "reason"), weight=0.3, is_sufficient=False)

_AUXILIARY = r"(?:do|does|did|is|are|was|were|am|has|have|had|can|could|will|would|may|might|must|shall|should)"
_BE = r"(?:is|are|was|were|be|been|'s)"
_ADVERBS = r"(?:(?:usually|often|typically|commonly|mainly|really|actually|most|likely|likely to|ever|be|have) )*"
_WHAT = rf"(?:what|which|who)(?:'s)?(?: (?!{_AUXILIARY} )[\w-]+){{0,3}}? (?:{_AUXILIARY} )?{_ADVERBS}"
_CAUSAL_VERB = (
    r"(?:caus(?:e|es|ed|ing)|trigger(?:s|ed|ing)?|prompt(?:s|ed)?|spark(?:s|ed)?|provoke[sd]?|induce[sd]?"
    r"|(?:lead|leads|led|leading|contribut(?:e|es|ed|ing)) to|result(?:s|ed|ing)? in|(?:brings?|brought) about)"
)
_CAUSATIVE_VERB = (
    r"(?:ma(?:de|kes?|king)|leads?|led|dr(?:ove|ives?|iven)|force[sd]?|motivate[sd]?|inspire[sd]?|explains?"
    r"|allow(?:s|ed)?|enable[sd]?|help(?:s|ed)?|behind|responsible for|to blame for)"
)
_CAUSED_BY = r"(?:(?:caused|triggered) by|due to|because of|(?:the|a) result of|results? from|resulted from)"
_HAPPEN = r"(?:happen(?:s|ed|ing)?|occur(?:s|red)?|comes?|came|went wrong|goes wrong|breaks?|broke|changed?)"
_NOUN_FRAME = rf"(?:(?:what|which) ?{_BE} |(?:list|show|find|give|name)(?: me)? )?(?:(?:the|an?|some|all) )?"
_MODIFIERS = r"(?:(?:main|root|most|common|likely|possible|top|usual|underlying|primary|side) )*"
_CAUSE_NOUN = r"(?:cause|reason|trigger|purpose|explanation|motive|motivation)s?"
_EFFECT_NOUN = r"(?:effect|result|consequence|impact|outcome)s?"
_TOPIC = r"(?P<topic>.+)"

# The first pattern that matches the whole question decides. `rest` is appended to the topic.
_FRAMES = [
    (intent, re.compile(pattern, re.IGNORECASE))
    for intent, pattern in (
        (Intent.CAUSES, rf"(?:why|how come|for what (?:reason|purpose))(?: is it that| {_AUXILIARY}(?= ))? {_TOPIC}"),
        (Intent.CAUSES, rf"{_NOUN_FRAME}{_MODIFIERS}{_CAUSE_NOUN} (?:of|for|behind|that|why) {_TOPIC}"),
        (Intent.EFFECTS, rf"{_NOUN_FRAME}{_MODIFIERS}{_EFFECT_NOUN} (?:of|from|when|after|if) {_TOPIC}"),
        (
            Intent.CONDITIONS,
            rf"(?:under|in|on) (?:what|which) (?:conditions?|circumstances|cases?|situations?) {_TOPIC}",
        ),
        (Intent.CONDITIONS, rf"{_NOUN_FRAME}(?:condition|precondition|requirement|prerequisite)s? (?:of|for) {_TOPIC}"),
        (Intent.CONDITIONS, rf"{_WHAT}(?:needed|required|necessary|(?:needs?|has) to happen) (?:for|to) {_TOPIC}"),
        (Intent.CONDITIONS, rf"what (?:does it take|must happen) (?:for|to) {_TOPIC}"),
        (Intent.CONDITIONS, rf"when (?:do|does|is|are|will|would|can|should|must|may) {_TOPIC}"),
        (Intent.EFFECTS, rf"{_WHAT}{_CAUSED_BY} {_TOPIC}"),
        (Intent.BEFORE, rf"{_WHAT}(?:{_HAPPEN} (?:just |right )?(?:before|prior to)|precede[sd]?|led up to) {_TOPIC}"),
        (Intent.AFTER, rf"{_WHAT}(?:{_HAPPEN} (?:next |just |right )?(?:after|following)|follow(?:s|ed)?) {_TOPIC}"),
        (Intent.CAUSES, rf"what (?:went|goes|is|was) wrong (?:with|in|during) {_TOPIC}"),
        (Intent.EFFECTS, rf"{_WHAT}{_HAPPEN} (?:as a result of|because of|due to|from|of) {_TOPIC}"),
        (Intent.EFFECTS, rf"{_WHAT}{_HAPPEN} (?:when|whenever|if|because|once|as|since) {_TOPIC}"),
        (Intent.CAUSES, rf"{_WHAT}(?:{_CAUSAL_VERB}|{_CAUSATIVE_VERB}) {_TOPIC}"),
        (Intent.CAUSES, rf"what .+ (?:that|which|to) (?:{_AUXILIARY} )?{_CAUSAL_VERB} {_TOPIC}"),
        (Intent.CAUSES, rf"what {_BE} {_TOPIC} (?:{_CAUSED_BY}|for)"),
        (Intent.CAUSES, rf"what .*\b(?:{_CAUSE_NOUN} (?:of|for|behind)|factors? (?:in|behind)) {_TOPIC}"),
        (Intent.EFFECTS, rf"what (?:\w+ ){{0,3}}?{_AUXILIARY} (?P<topic>.+?) {_CAUSAL_VERB}(?P<rest>(?: .*)?)"),
        (Intent.EFFECTS, rf"what {_EFFECT_NOUN} {_AUXILIARY} {_TOPIC}"),
        (Intent.EFFECTS, rf"how {_AUXILIARY} {_TOPIC} (?:affect|impact|influence)(?P<rest>(?: .*)?)"),
        (Intent.BEFORE, rf"what (?P<rest>.+? )before {_TOPIC}"),
        (Intent.AFTER, rf"what (?P<rest>.+? )after {_TOPIC}"),
        (Intent.EFFECTS, rf"what (?P<rest>.+? )(?:when|because|if|as a result of) {_TOPIC}"),
        (Intent.EFFECTS, rf"what {_AUXILIARY} {_TOPIC} (?:do|accomplish|achieve)|what if (?P<rest>.+)"),
        (Intent.EFFECTS, rf"{_WHAT}{_HAPPEN} to {_TOPIC}"),
        (Intent.BEFORE, rf"before {_TOPIC}, what\b.*"),
        (Intent.AFTER, rf"after {_TOPIC}, what\b.*"),
        (Intent.EFFECTS, rf"(?:when|if|because|once|since) {_TOPIC},? (?:then )?what\b.*"),
        (Intent.WHETHER, rf"{_AUXILIARY} (?P<topic>.+?) (?:{_CAUSED_BY}|because) (?P<cause>.+)"),
        (Intent.WHETHER, rf"{_AUXILIARY} (?P<cause>.+?) (?:the|an?) {_MODIFIERS}{_CAUSE_NOUN} (?:of|for|why) {_TOPIC}"),
        (Intent.WHETHER, rf"{_AUXILIARY} (?P<cause>.+?) {_ADVERBS}(?:{_CAUSAL_VERB}|make|responsible for) {_TOPIC}"),
        (Intent.CAUSES, rf"how {_AUXILIARY} {_TOPIC}"),
        (Intent.CAUSES, rf"(?P<rest>.+?)[,.:;]? why(?: {_AUXILIARY}(?= ))?(?P<topic>(?: .+)?)"),
        (Intent.CAUSES, rf"what (?P<topic>(?!{_AUXILIARY} )(?:\w+ed|broke|took|brought|kills|breaks) .+)"),
        (Intent.OTHER, rf"(?:what|which|who|whom|whose|where|when|how(?: many| much| long)?|{_AUXILIARY})\b{_TOPIC}?"),
    )
]
_PREAMBLE_PATTERN = re.compile(
    r"^(?:(?:please|so|and|but),? |according to [^,]+, |(?:can|could) you |do you know |tell me |explain "
    r"|i (?:want|would like) to know |i wonder )+",
    re.IGNORECASE,
)


def parse_question(text: str) -> Question:
    """Return the intent and topic of `text`. A noun phrase or a statement asks for its causes."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    body = _PREAMBLE_PATTERN.sub("", text.replace("’", "'")).strip(" ?!.")
    for intent, pattern in _FRAMES:
        if match := pattern.fullmatch(body):
            groups = match.groupdict("")
            topic = " ".join(f"{groups['topic']} {groups.get('rest', '')}".split())
            return Question(text, intent, topic, groups.get("cause", ""))
    return Question(text, Intent.CAUSES, body, is_bare=True)
