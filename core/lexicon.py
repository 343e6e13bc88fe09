"""Closed word classes of English that several packages use. All entries are lowercase."""


def parse_word_set(text: str) -> frozenset[str]:
    """Return the set of the whitespace-separated words in `text`."""
    return frozenset(text.split())


ARTICLES = parse_word_set("a an the")
MODALS = parse_word_set("can could may might must ought shall should will would")
PARTICLES = parse_word_set("up down out off away back over on in around apart aside")
PREPOSITIONS = parse_word_set(
    """
    about above across after against along among around as at before behind below between beyond by during for from in
    inside into like near of on onto outside over past per than through to toward towards under upon via with within
    without
    """
)
# They head a prepositional phrase even when a verb follows: "tired of waiting".
GERUND_PREPOSITIONS = parse_word_set(
    "of about on upon from at into in to for with without against towards toward over like as than"
)

# The object form and the possessive determiner of each subject pronoun.
PRONOUN_FORMS = {
    "i": ("me", "my"),
    "you": ("you", "your"),
    "he": ("him", "his"),
    "she": ("her", "her"),
    "it": ("it", "its"),
    "we": ("us", "our"),
    "they": ("them", "their"),
}
# Spellings that parsers lemmatize inconsistently, or that would keep their form as pronouns.
STANDARD_SPELLING = {
    "n't": "not",
    "nt": "not",
    "'em": "them",
    "em": "them",
    "u": "you",
    "ya": "you",
    "ur": "your",
    "'t": "it",
}
CLIPPED_AUXILIARIES = {"ca": "can", "wo": "will", "sha": "shall", "'ll": "will", "ll": "will", "'ve": "have"}

# Before these, "a little" is a quantifier: "a little money" does not mean "little money".
MASS_NOUNS = parse_word_set(
    "money time water food milk sugar salt help hope luck patience sleep rest work bread wine experience trouble more"
)

# An eventuality that contains one of these is negated.
NEGATIONS = parse_word_set(
    "not never no none nobody noone no-one nothing nowhere neither nor cannot hardly scarcely barely seldom rarely"
)
# They negate without a negative word: "he almost fell" entails that he did not fall.
IMPLICIT_NEGATIONS = parse_word_set(
    "few without almost nearly fail refuse unable lack stop quit cease avoid forget deny pretend decline"
)

# Monotonicity: in the scope of these words, a statement does not entail its generalizations.
DOWNWARD_ENTAILING = NEGATIONS | {"few"}
NON_MONOTONE = parse_word_set("only exactly almost nearly less fewer least first last most")
UNIVERSAL_QUANTIFIERS = parse_word_set("all every each any everyone everybody everything anyone anybody anything")
PRIVATIVE_MODIFIERS = parse_word_set(
    "fake false former alleged supposed imaginary would-be allegedly supposedly falsely wrongly"
)
