"""Word lists of the normalization rules, which run before any tagger. All entries are lowercase."""

from functools import cache

from ...core.lexicon import ARTICLES, MODALS, PREPOSITIONS, PRONOUN_FORMS, parse_word_set
from ..parser import load_vocabulary

SUBJECT_PRONOUNS = frozenset(PRONOUN_FORMS)
DETERMINERS = (
    ARTICLES
    | {possessive for _, possessive in PRONOUN_FORMS.values()}
    | parse_word_set("this that these those some any no another")
)
AUXILIARIES = MODALS | parse_word_set("am is are was were be been has have had do does did")
CONJUNCTIONS = parse_word_set("and or but nor because if when while although though since unless until whereas so")
FUNCTION_WORDS = (
    SUBJECT_PRONOUNS
    | DETERMINERS
    | AUXILIARIES
    | CONJUNCTIONS
    | PREPOSITIONS
    | parse_word_set("not which who whom whose where")
)


@cache
def load_word_ranks() -> dict[str, int]:
    """Return the frequency rank of each word of the built-in parser's vocabulary. The most frequent has rank 0."""
    return {word: rank for rank, word in enumerate(load_vocabulary())}


def is_known_word(word: str) -> bool:
    """Return True if the lowercase `word` is in the built-in parser's vocabulary or in LemmInflect's dictionary."""
    if word in load_word_ranks():
        return True
    import lemminflect

    return bool(lemminflect.getAllLemmas(word))
