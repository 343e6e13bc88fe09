"""Rules for contractions whose apostrophe is detached, garbled or missing."""

import re

from ...core.lexicon import PARTICLES, PREPOSITIONS, PRONOUN_FORMS, parse_word_set
from .edits import Edit, replace_matches
from .lexicon import AUXILIARIES, CONJUNCTIONS, DETERMINERS, FUNCTION_WORDS, SUBJECT_PRONOUNS

_NEGATED_STEMS = parse_word_set(
    "don doesn didn isn aren wasn weren hasn haven hadn can couldn won wouldn shouldn mustn needn shan ain"
)
# A separator other than a plain apostrophe, before a clitic that is not itself quoted.
_DETACHED_CLITIC = (
    r"(?:[ '’‘´`\"”?\ufffd](?<=[A-Za-z].)(?:(?<= )['’‘´`] ?|(?<=['’‘´`]) |(?<![’'])))"
    r"(?=(?i:(t|s|m|d|ll|re|ve))(?![\w'’/-]|\.\w| ['’] (?!(?:t|s|m|d|ll|re|ve)\b)))"
)
_SPACED_CLITIC_HINT = r" (?:[tsmdTSMD]\b|ll|re\b|ve\b|LL|RE\b|VE\b|['’‘´`](?i:[tsmd]|ll|re|ve)\b)"
_GARBLED_CLITIC_HINT = r"[\"”?\ufffd](?<=[A-Za-z].)[A-Za-z]"
_STEM = r"[A-Za-z]+\Z"
_CLITIC_HOSTS = SUBJECT_PRONOUNS | parse_word_set("that there here what who let could would should")

# The tokenizer splits the frequent ones, such as "dont" and "im". These are the others that are not also words.
_BARE_CONTRACTIONS = {
    contraction.replace("'", ""): contraction.index("'")
    for contraction in parse_word_set(
        """
        it'll you'll they'll that'll you'd they'd he'd it'd we've would've should've could've must've mustn't needn't
        shan't who's here's
        """
    )
}

_AMBIGUOUS_WORD = r"[Ii](?<![\w'’/.-].)(?:ts|ll|d|TS|LL)(?= [A-Za-z])"
_CLAUSE_START = r"(?:\A|[.!?:;,(\"“\u2029…]|\n\s*\n|\s[-–—]|—)\s*\Z"
_CLAUSE_OPENERS = CONJUNCTIONS | parse_word_set(
    """
    then that think thought guess hope know say said says mean bet sure maybe probably now today tomorrow tonight ok
    okay yes yeah yep no well oh lol cause cuz coz bc why how where promise swear honestly also anyway sorry thanks
    """
)
_FINITE_CLAUSE_OPENERS = parse_word_set("because cause cuz coz bc if when unless although though think guess hope") | {
    ""
}
_ADVERBS = parse_word_set(
    """
    very really pretty quite so too just still also never always already almost only even super rather kinda much
    more most less all now definitely probably actually totally completely absolutely usually simply extremely finally
    """
)
# A possessive "its" never precedes these.
_NON_NOMINAL_WORDS = (DETERMINERS - {"no"}) | parse_word_set(
    """
    not been because gonna got me him us them you mine yours ours theirs something nothing everything what where how why
    when at from with for of about
    """
)
_PREDICATES = parse_word_set(
    """
    good bad great fine ok okay nice cool cold hot warm hard easy true false wrong right late early small big cheap slow
    fast free fun funny sad weird strange dark loud quiet heavy light broken gone done over better worse best perfect
    awesome worth time safe clear dead empty full dirty clean old new long short ready real rare tough fair hers his
    important different difficult interesting crazy stupid normal simple soft tight loose thin wet dry open here there
    """
)
_PREDICATE_SUFFIXES = ("ed", "ing", "ful", "less", "ous", "ive", "able", "ible")
_PHRASE_BOUNDARIES = (
    CONJUNCTIONS
    | DETERMINERS
    | parse_word_set("i we they he she it me him us them you now today again outside here there enough anyway lol")
)
_OBJECTS = DETERMINERS | {form for form, _ in PRONOUN_FORMS.values()} | PARTICLES | {"everything", "something"}
_NOUNS_AFTER_ILL = parse_word_set(
    """
    health luck fortune temper humor humour nature usage treatment wind omen repute fame intent effect people person
    children child men man women woman patient weather
    """
)
_BASE_VERBS = parse_word_set(
    """
    be have do go get give take make see try buy pay call come keep let look check tell ask send bring wait stay leave
    need use put find start stop watch play read write talk think help miss order return eat drink cook sleep work
    meet pass say show add fix run walk drive finish like love hate want prefer recommend rather better not admit bet
    """
)


def join_split_contractions(text: str) -> list[Edit]:
    """Restore the apostrophe of "didn ’ t", "didn t" and "didn?t" in `text`."""
    if not re.search(_SPACED_CLITIC_HINT, text) and not re.search(_GARBLED_CLITIC_HINT, text):
        return []
    edits = []
    for match in re.finditer(_DETACHED_CLITIC, text):
        start, separator, clitic = match.start(), match[0], match[1].lower()
        (stem,) = re.findall(_STEM, text[max(start - 10, 0) : start].lower())
        has_apostrophe = separator.strip() in ("'", "’", "‘", "´", "`")
        if clitic == "t":
            is_contraction = stem in _NEGATED_STEMS or stem == "n" and has_apostrophe
            is_contraction &= has_apostrophe or stem not in ("can", "won", "don") or match[1] == "t"
        elif has_apostrophe:
            is_contraction = clitic == "s" and separator.endswith(" ") or stem in _CLITIC_HOSTS
        else:
            is_contraction = stem in _CLITIC_HOSTS and match[1].islower() and (separator != " " or clitic != "re")
        if is_contraction and (len(separator) > 1 or not has_apostrophe):
            edits.append(Edit(start, match.end(), "'"))
    return edits


def restore_apostrophes(text: str) -> list[Edit]:
    """Insert the apostrophe of the contractions in `text` that spell no other word, such as "theyll"."""
    if _BARE_CONTRACTIONS.keys().isdisjoint(text.lower().split()):
        return []
    return replace_matches(r"\b[A-Za-z]{3,8}\b", text, lambda match: _insert_apostrophe(match[0]))


def restore_ambiguous_apostrophes(text: str) -> list[Edit]:
    """Insert an apostrophe into "its", "ill" and "id" in `text` where the adjacent words rule out the plain word."""
    edits = []
    for match in re.finditer(_AMBIGUOUS_WORD, text):
        start, end = match.span()
        before = text[max(start - 20, 0) : start].lower()
        following = [*re.findall(r"\w+(?:[-'’]\w+)*|\n(?=\s*\n|[A-Z])|\S", text[end : end + 80]), *"...."]
        following = [word.lower() for word in following]
        previous = "".join(before.split()[-1:])
        starts_clause = previous in _CLAUSE_OPENERS or bool(re.search(_CLAUSE_START, before))
        if match[0].lower() == "its":
            if _is_copula_context(previous, following, starts_clause):
                edits.append(Edit(start + 2, start + 2, "'"))
        elif _is_modal_context(match[0].lower(), previous, following, starts_clause):
            edits.append(Edit(start, start + 1, "I'"))
    return edits


def _insert_apostrophe(word: str) -> str:
    index = _BARE_CONTRACTIONS.get(word.lower())
    return word if index is None or word.isupper() else f"{word[:index]}'{word[index:]}"


def _skip_adverbs(words: list[str]) -> list[str]:
    """Return `words` without the leading adverbs. The last words are punctuation."""
    return words[next(index for index, word in enumerate(words) if word not in _ADVERBS) :]


def _is_copula_context(previous: str, following: list[str], starts_clause: bool) -> bool:
    """Return True if an "its" after the word `previous` and before the words `following` means "it is" or "it has"."""
    word, next_word, *_ = words = _skip_adverbs(following)
    adverbs = following[: len(following) - len(words)]
    if previous in PREPOSITIONS - {"like", "as", "after", "before"} or word == "own":
        return False
    if word == "way" or adverbs == ["all"] and not starts_clause:  # "made its way", "gave its all"
        return next_word in ("too", "more", "better") and starts_clause
    if word in _NON_NOMINAL_WORDS or (word, next_word) == ("going", "to") or following[0] in ("too", "so", "kinda"):
        return word.isalpha() and following[:2] != ["so", "called"]
    if not starts_clause or not word[0].isalpha():
        return False
    if word in PREPOSITIONS - {"past", "inside", "outside", "near"} or word == "no":
        return True
    is_predicate = word in _PREDICATES or word.endswith(_PREDICATE_SUFFIXES)
    if next_word in ("and", "or", ",") and words[2].isalpha() and words[2] not in FUNCTION_WORDS | _ADVERBS:
        # "its cheap and cheerful", but "its cheap and cheerful rooms"
        return (
            is_predicate
            and not word.endswith("ing")
            and (not words[3].isalpha() or words[3] in _PHRASE_BOUNDARIES | {"to"})
        )
    if word.endswith(("ness", "ence", "ance", "ity", "tion")):
        return False
    if not next_word[0].isalnum() or next_word in _PHRASE_BOUNDARIES:
        # A noun phrase can end a list, or be an object: "and its color.", "since its opening."
        may_be_noun = previous not in _FINITE_CLAUSE_OPENERS and not previous.endswith((".", "!", "?"))
        if word.endswith("ing") and word not in _PREDICATES and (may_be_noun or next_word in ("and", "or", ",")):
            return next_word in _OBJECTS or word in ("raining", "snowing", "working", "amazing", "boring", "annoying")
        is_graded = not {"very", "really", "pretty", "quite", "super", "still", "just"}.isdisjoint(adverbs)
        # A possessive would leave the clause with no verb: "because its cute."
        ends_clause = next_word in (".", "!", "?", "but", "so") or next_word == "and" and words[2] in ("i", "we")
        return is_predicate or is_graded or ends_clause and not may_be_noun and not word.endswith("s")
    if next_word in PREPOSITIONS - {"of"} or next_word in PARTICLES:
        return word in _PREDICATES - {"right", "time", "light"} or word.endswith("ed") or word + next_word == "timeto"
    return word in ("getting", "worth", "becoming", "called", "raining", "snowing") and next_word not in AUXILIARIES


def _is_modal_context(word: str, previous: str, following: list[str], starts_clause: bool) -> bool:
    """Return True if `word`, "ill" or "id", is a contraction after `previous` and before the words `following`."""
    if following[0] == "rather":
        return starts_clause and following[1] != "than"
    verb, next_word, *_ = _skip_adverbs(following)
    if not starts_clause:
        is_adjective_or_noun = previous in FUNCTION_WORDS or previous in _ADVERBS
        return (
            not is_adjective_or_noun and verb in _BASE_VERBS - AUXILIARIES - {"like", "not"} and next_word in _OBJECTS
        )
    if verb in _BASE_VERBS:
        return True
    is_inflected = verb.endswith(("ed", "ing", "ly")) or verb.endswith("s") and not verb.endswith("ss")
    if not verb.isalpha() or verb in FUNCTION_WORDS or is_inflected or verb in _NOUNS_AFTER_ILL:
        return False
    may_be_adjective = previous in ("and", "or", "but", "so", "how", "that") or previous.endswith(",")
    return next_word in _OBJECTS - {"that"} or word == "ill" and not may_be_adjective and next_word not in AUXILIARIES
