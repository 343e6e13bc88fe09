"""Penn tags and spellings of closed-class words, for ASER rows that have no tags."""

from ....core.lexicon import (
    ARTICLES,
    CLIPPED_AUXILIARIES,
    GERUND_PREPOSITIONS,
    MODALS,
    NEGATIONS,
    PREPOSITIONS,
    PRONOUN_FORMS,
    parse_word_set,
)

# Contractions that CoreNLP does not lemmatize.
EXPANDED_CONTRACTIONS = {"n't": "not", "n’t": "not", "nt": "not", "'d": "would", "'": "'s", "’s": "'s"} | {
    clipped: lemma for clipped, lemma in CLIPPED_AUXILIARIES.items() if clipped.startswith("'") or clipped == "wo"
}
ASER_MODALS = MODALS | {"ca"}  # from "can't"
AUXILIARY_VERBS = parse_word_set("be do have get")

# ASER sometimes keeps one of these before the subject. In our graph they are relations, not words of a node.
INITIAL_CONNECTIVES = parse_word_set(
    """and but or so then when while because if although though however therefore thus meanwhile instead also
    afterwards consequently nevertheless otherwise unless until"""
)

_WORDS_BY_TAG = {
    "DT": "this that these those some any no every each all both another either neither",
    "PRP": """myself yourself himself herself itself ourselves themselves something anything nothing everything someone
    anyone everyone somebody anybody everybody nobody none""",
    "IN": "beside since until despite",
    "CC": "and but or nor",
    "RP": "up down out off away back",
    "RB": """not never always often sometimes already still just also even ever only very too so quite rather almost
    again now then here there soon today yesterday tomorrow tonight once twice together well much more most less
    enough anymore anyway alone home early later first maybe perhaps instead longer otherwise""",
    "POS": "'s",
    "TO": "to",
}
# Later entries take precedence.
CLOSED_CLASS_TAGS = (
    dict.fromkeys(NEGATIONS, "RB")
    | dict.fromkeys(PREPOSITIONS | GERUND_PREPOSITIONS, "IN")
    | dict.fromkeys(ARTICLES, "DT")
    | {possessive: "PRP$" for _, possessive in PRONOUN_FORMS.values()}
    | {form: "PRP" for subject, (object_form, _) in PRONOUN_FORMS.items() for form in (subject, object_form)}
    | {word: tag for tag, words in _WORDS_BY_TAG.items() for word in words.split()}
)
