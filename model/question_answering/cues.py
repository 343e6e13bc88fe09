"""Finds the words that signal a cause, an effect, an order or a condition, and says what they mean for an intent."""

import re
from bisect import bisect_left
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from ...core.relation import RelationType
from ..extraction.causal.lexicon import is_event_noun
from ..extraction.tree import DependencyTree
from .question import Intent


class CueType(StrEnum):
    """What the text after a cue is."""

    CAUSE = "cause"
    EFFECT = "effect"
    PURPOSE = "purpose"
    EARLIER = "earlier"
    LATER = "later"
    SIMULTANEOUS = "simultaneous"
    CONDITION = "condition"
    SEQUEL = "sequel"
    CONTRAST = "contrast"
    CIRCUMSTANCE = "circumstance"
    RELATIVE = "relative"
    DENIAL = "denial"


class Cue(NamedTuple):
    """The words from `start` up to `stop`. `is_denied` is true of "not because of"."""

    type: CueType
    start: int
    stop: int
    is_denied: bool


class IntentRoles(NamedTuple):
    """How cues and edges lead from a topic to the answer. A sign of 1 means that the answer follows, or is the tail."""

    cue_signs: dict[CueType, float]
    edge_signs: dict[RelationType, float]


def _reverse_roles(roles: IntentRoles) -> IntentRoles:
    cue_signs = {cue: -sign for cue, sign in roles.cue_signs.items()}
    return IntentRoles(cue_signs, {relation: -sign for relation, sign in roles.edge_signs.items()})


_CAUSE_ROLES = IntentRoles(
    {CueType.CAUSE: 1, CueType.PURPOSE: 1, CueType.EFFECT: -1, CueType.SEQUEL: -0.5, CueType.LATER: -0.5}
    | dict.fromkeys((CueType.EARLIER, CueType.SIMULTANEOUS, CueType.CONDITION, CueType.CIRCUMSTANCE), 0.5),
    {RelationType.REASON: 1, RelationType.RESULT: -1, RelationType.PRECEDENCE: -0.5}
    | dict.fromkeys((RelationType.SUCCESSION, RelationType.SYNCHRONOUS, RelationType.CONDITION), 0.5),
)
_BEFORE_ROLES = IntentRoles(
    {CueType.EARLIER: 1, CueType.LATER: -1, CueType.SEQUEL: -0.5, CueType.EFFECT: -0.5}
    | dict.fromkeys((CueType.CAUSE, CueType.SIMULTANEOUS), 0.5),
    {RelationType.SUCCESSION: 1, RelationType.PRECEDENCE: -1, RelationType.RESULT: -0.5}
    | dict.fromkeys((RelationType.REASON, RelationType.SYNCHRONOUS), 0.5),
)
ROLES_BY_INTENT = {
    Intent.CAUSES: _CAUSE_ROLES,
    Intent.WHETHER: _CAUSE_ROLES,
    Intent.EFFECTS: _reverse_roles(_CAUSE_ROLES._replace(cue_signs=_CAUSE_ROLES.cue_signs | {CueType.PURPOSE: -0.5})),
    Intent.BEFORE: _BEFORE_ROLES,
    Intent.AFTER: _reverse_roles(_BEFORE_ROLES),
    Intent.CONDITIONS: IntentRoles(
        {CueType.CONDITION: 1, CueType.SIMULTANEOUS: 1, CueType.EFFECT: -0.5, CueType.PURPOSE: -0.5}
        | dict.fromkeys((CueType.CAUSE, CueType.EARLIER), 0.5),
        {RelationType.CONDITION: 1, RelationType.SYNCHRONOUS: 1, RelationType.RESULT: -0.5}
        | dict.fromkeys((RelationType.REASON, RelationType.SUCCESSION), 0.5),
    ),
    Intent.OTHER: IntentRoles({}, {}),
}

# They match the lowercase words of a sentence, joined by spaces. An earlier alternative takes precedence.
_CUE_PATTERNS = {
    CueType.DENIAL: r"unrelated to|nothing to do with|ruled out|played no (?:part|role)|prevent(?:s|ed)? by",
    CueType.CAUSE: r"because(?: of)?|(?:due|owing|thanks) to|on account of|(?:as )?"
    r"(?:an? |the )(?:result|consequence) of"
    r"|(?:caused|triggered|prompted|sparked|driven|fuell?ed|brought (?:on|about)|explained|motivated) (?:\w+ly )?by"
    r"|(?:result|stem|ar[io]s)\w* from|(?:attribut|trac)\w+ (?:\w+ ){0,3}?to|blam\w+ (?:\w+ ){0,3}?on|citing"
    r"|(?:root )?(?:cause|reason|culprit|trigger)s? (?:(?:of|for) (?:\S+ ){1,6}?)?"
    r"(?:was|is|were|are|:|turned out to be)"
    r"(?: that)?|in (?:response|reaction) to|in (?:retaliation|return|revenge) for|on (?:the )?grounds (?:that|of)",
    CueType.PURPOSE: r"in order(?: that)?|so that|so as|lest|in (?:an? (?:bid|effort|attempt)|(?:the )?hopes?(?: of)?)"
    r"|aim(?:ed|ing) at|to",
    CueType.EFFECT: r"(?:(?:which|that|this|and) )?(?:in turn )?"
    r"(?:(?:has|have|had|can|could|may|might|will|would|often) )*"
    r"(?:caus(?:e|es|ed|ing)|(?:lead|leads|led|leading|contribut\w+) to|result(?:s|ed|ing)? in|(?:trigger|prompt|spark)"
    r"(?:s|ed|ing)|forc(?:ed|ing)|mean[st](?: that)?)|(?:and )?(?:so|therefore|thus|hence|consequently|accordingly"
    r"|as a (?:result|consequence)|(?:that|this|which) (?:is|was|'s) (?:why|the reason(?: why)?)"
    r"|for (?:this|that) reason)",
    CueType.EARLIER: r"after|following|as soon as|no sooner|in the wake of|once",
    CueType.LATER: r"before|until|till|prior to|ahead of",
    CueType.SIMULTANEOUS: r"when|whenever|while|as",
    CueType.CONDITION: r"(?:only )?if|unless|provided(?: that)?|as long as|in case",
    CueType.SEQUEL: r"(?:and )?(?:then|whereupon|thereupon|afterwards?)|and",
    CueType.CONTRAST: r"but|yet|although|though|however|despite|whereas",
    CueType.CIRCUMSTANCE: r"for|since|by|with|from|over|amid|through|against|out of|in|of|during",
    CueType.RELATIVE: r"which|who|where|that",
}
_CUE_PATTERN = re.compile(
    "(?<= )(?:" + "|".join(f"(?P<{cue_type}>{pattern})" for cue_type, pattern in _CUE_PATTERNS.items()) + ")(?= )"
)
_DENIAL_PATTERN = re.compile(
    r" (?:not|n't|never|neither|nor|no longer|rather than|unlikely to) (?!only |just )"
    r"(?:(?:be|been|have|the|an?|root|main|\w+ly|seem to|appear to) )*$"
)
_DEGREE_WORDS = frozenset({"so", "such"})


def find_cues(tree: DependencyTree) -> list[Cue]:
    """Return the cues of `tree`, in order."""
    text = f" {' '.join(tree.words)} "
    offsets = list(accumulate((len(word) + 1 for word in tree.words), initial=1))
    cues = []
    for match in _CUE_PATTERN.finditer(text):
        start, stop = bisect_left(offsets, match.start()), bisect_left(offsets, match.end())
        if cue_type := _disambiguate_cue(tree, match[0], str(match.lastgroup), stop - 1):
            is_causal = cue_type in (CueType.CAUSE, CueType.EFFECT)
            is_denied = is_causal and bool(_DENIAL_PATTERN.search(text, 0, match.start()))
            cues.append(Cue(cue_type, start, stop, is_denied or cue_type is CueType.DENIAL))
    return cues


def _disambiguate_cue(tree: DependencyTree, phrase: str, group: str, word: int) -> CueType | None:
    """Return the type of the cue `phrase`, which ends at `word`, or None if it is no cue there."""
    head, label = tree.heads[word], tree.labels[word]
    opens_clause = label in ("mark", "cc") and tree.is_finite(head)
    match phrase:
        case "for":
            is_conjunction = opens_clause or (label != "case" and word > 0 and tree.upos[word - 1] == "PUNCT")
            return CueType.CAUSE if is_conjunction else CueType.CIRCUMSTANCE
        case "since" | "as":
            return CueType.CAUSE if opens_clause else None
        case "to" if word > 0 and tree.words[word - 1] in ("except", "than"):
            return None
        case "to":
            return CueType.PURPOSE if label == "mark" and tree.labels[head] in ("advcl", "acl") else None
        case "so" | "and so":
            return None if head == word + 1 and tree.upos[head] in ("ADJ", "ADV") else CueType.EFFECT
        case "that" if label == "mark" and not _DEGREE_WORDS.isdisjoint(tree.words[max(word - 10, 0) : word]):
            return CueType.EFFECT
        case "that":
            return None if label == "det" else CueType.RELATIVE
        case "and":
            return CueType.SEQUEL if tree.upos[head] == "VERB" or tree.is_finite(head) else None
        case "cause" | "causes" | "means" | "triggers" | "prompts" | "sparks" if tree.upos[word] == "NOUN":
            return None
        case "in" | "of" | "during":
            return CueType.CIRCUMSTANCE if tree.labels[head] == "obl" and is_event_noun(tree, head) else None
        case "over" | "through" | "by" if label not in ("case", "mark"):
            return None
        case "once" | "provided":
            return CueType(group) if label == "mark" else None
    return CueType(group)
