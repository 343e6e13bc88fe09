"""PDTB's explicit connectives and the relation type of each. They include those of the ASER paper's Table 5."""

from ...core.relation import RelationType

_Type = RelationType

Phrase = tuple[str, ...]


def _parse_phrases(entries: str) -> frozenset[Phrase]:
    return frozenset(tuple(phrase.split()) for phrase in entries.split(","))


def _build_table(entries: dict[RelationType | None, str]) -> dict[Phrase, RelationType | None]:
    return {phrase: relation_type for relation_type, phrases in entries.items() for phrase in _parse_phrases(phrases)}


TIME_NOUNS = _build_table(
    {
        _Type.PRECEDENCE: "by the time",
        _Type.SUCCESSION: "the moment, the minute, the instant, the second",
        _Type.SYNCHRONOUS: "next time, the next time, last time, the last time, the first time, all the time",
        _Type.CONDITION: "every time, each time, any time",
    }
)

# They introduce the tail clause, which depends on the head clause. None: the phrase signals no ASER relation.
SUBORDINATORS = TIME_NOUNS | _build_table(
    {
        _Type.PRECEDENCE: "before, until, till, til, 'til, ere",
        _Type.SUCCESSION: "after, once, as soon as, ever since, upon",
        _Type.SYNCHRONOUS: "when, while, whilst, as, just as, now that",
        _Type.REASON: "because, cause, 'cause, cuz, 'cuz, coz, cos, since, for, given that, seeing that, inasmuch as",
        _Type.RESULT: "so, so that, in order that",
        _Type.CONDITION: "if, as long as, so long as, provided, provided that, providing, whenever, on condition that,"
        " assuming, supposing",
        _Type.CONTRAST: "whereas",
        _Type.CONCESSION: "although, altho, though, tho, even though, even if, even when, despite, albeit",
        _Type.ALTERNATIVE: "unless, lest",
        _Type.CHOSEN_ALTERNATIVE: "instead of, rather than",
        _Type.EXCEPTION: "except, except that, save that",
        None: "as if, as though, as to, as far as, so far as, as well as, such as, what if, in case, like, whether,"
        " where, wherever, whether or not",
    }
)

COORDINATORS = _build_table(
    {
        _Type.CONJUNCTION: "and, &, nor, plus, as well as",
        _Type.CONTRAST: "but, yet",
        _Type.ALTERNATIVE: "or",
        _Type.REASON: "for",
        _Type.RESULT: "so",
        _Type.CHOSEN_ALTERNATIVE: "rather than",
    }
)

# They occur in the tail clause. The head is the preceding clause or sentence.
ADVERBIALS = _build_table(
    {
        _Type.PRECEDENCE: "then, later, later on, afterwards, afterward, subsequently, thereafter, next, after that,"
        " finally, eventually, thereupon",
        _Type.SUCCESSION: "previously, earlier, before that, beforehand",
        _Type.SYNCHRONOUS: "meanwhile, meantime, in the meantime, in the meanwhile, at the same time, simultaneously",
        _Type.RESULT: "so, thus, therefore, hence, consequently, as a result, as a consequence, accordingly, thereby,"
        " for this reason, for that reason, because of this, because of that, that is why, that 's why, that was why,"
        " this is why, which is why, which was why",
        _Type.CONTRAST: "however, by contrast, in contrast, on the other hand, on the contrary, conversely, yet, still,"
        " though, nevertheless, nonetheless, even so, by comparison, in comparison, then again",
        _Type.CONJUNCTION: "also, moreover, furthermore, in addition, additionally, besides, likewise, similarly, plus,"
        " further",
        _Type.INSTANTIATION: "for example, for instance, e.g., in particular, specifically",
        _Type.RESTATEMENT: "in other words, that is, i.e., in short, that is to say, in sum",
        _Type.ALTERNATIVE: "otherwise, alternatively, as an alternative, else",
        _Type.CHOSEN_ALTERNATIVE: "instead, rather",
    }
)

# Elsewhere in a clause these are ordinary adverbs: "so helpful", "I still smoke", "she came later".
PRE_SUBJECT_ADVERBIALS = _parse_phrases(
    "so, yet, still, later, later on, next, finally, eventually, earlier, previously, before that, after that, else,"
    " rather, otherwise, besides, similarly, specifically, in particular, accordingly, at the same time, plus,"
    " further, simultaneously, beforehand, for this reason, for that reason, because of this, because of that"
)
PRE_VERBAL_ADVERBIALS = _parse_phrases("then, thus, hence, likewise")
