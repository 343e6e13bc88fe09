"""Penn Treebank tags, and their derivation for trees that have only universal tags and features."""

from .lexicon import MODALS, PRONOUN_FORMS

_WORD_TAGS = "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH"
_OTHER_TAGS = "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ADD AFX GW HYPH NFP XX $ , . : `` '' -LRB- -RRB-"
PENN_TAGS = frozenset(f"{_WORD_TAGS} {_OTHER_TAGS}".split())

_POSSESSIVES = {possessive for _, possessive in PRONOUN_FORMS.values()} - {"her"}  # which is also an object
_WH_PRONOUN_TAGS = {"who": "WP", "whom": "WP", "what": "WP", "whoever": "WP", "whatever": "WP", "which": "WDT"}
_WH_ADVERBS = {"when", "where", "why", "how", "whenever", "wherever"}
_DEGREE_SUFFIXES = {"Cmp": "R", "Sup": "S"}
_PUNCTUATION_TAGS = {
    ".": ".",
    "?": ".",
    "!": ".",
    ",": ",",
    "(": "-LRB-",
    ")": "-RRB-",
    "“": "``",
    "”": "''",
    '"': "''",
}
_TAG_BY_UPOS = {"ADP": "IN", "SCONJ": "IN", "CCONJ": "CC", "NUM": "CD", "INTJ": "UH", "SYM": "SYM"}


def get_penn_tag(form: str, lemma: str, upos: str, xpos: str, feats: str, label: str) -> str:
    """Return `xpos` if it is a Penn tag, and otherwise `derive_penn_tag` of the other CoNLL-U columns."""
    return xpos if xpos in PENN_TAGS else derive_penn_tag(form, lemma, upos, feats, label)


def derive_penn_tag(form: str, lemma: str, upos: str, feats: str, label: str) -> str:
    """Return the most probable Penn tag for these CoNLL-U columns. `form` substitutes for missing `feats`."""
    features = {name: value for name, _, value in (feature.partition("=") for feature in feats.split("|"))}
    word, lemma = form.lower(), lemma.lower()
    is_wh_word = features.get("PronType") in ("Int", "Rel")
    if label == "compound:prt":
        return "RP"
    match upos:
        case "AUX" if lemma in MODALS:
            return "MD"
        case "VERB" | "AUX":
            return _derive_verb_tag(word, lemma, features)
        case "NOUN" | "PROPN":
            is_plural = features["Number"] in ("Plur", "Ptan") if "Number" in features else word != lemma
            return ("NN" if upos == "NOUN" else "NNP") + "S" * is_plural
        case "ADV" if is_wh_word or word in _WH_ADVERBS:
            return "WRB"
        case "ADJ" | "ADV":
            return ("JJ" if upos == "ADJ" else "RB") + _DEGREE_SUFFIXES.get(features.get("Degree", ""), "")
        case "PRON":
            return _derive_pronoun_tag(word, label, is_wh_word)
        case "DET":
            return "WDT" if is_wh_word else "PDT" if label == "det:predet" else "DT"
        case "PART":
            return "POS" if label == "case" else "TO" if lemma == "to" else "RB"
        case "PUNCT":
            return _PUNCTUATION_TAGS.get(word, ":")
    return _TAG_BY_UPOS.get(upos, "FW")


def _derive_verb_tag(word: str, lemma: str, features: dict[str, str]) -> str:
    form, is_past = features.get("VerbForm"), features.get("Tense") == "Past"
    if form in ("Part", "Ger"):
        return "VBN" if is_past else "VBG"
    if form == "Inf" or features.get("Mood") in ("Imp", "Sub") and not is_past:
        return "VB"
    if is_past:
        return "VBD"
    if word == lemma or word in ("am", "are", "'m", "'re", "'ve", "’m", "’re", "’ve"):
        return "VBP"
    if word.endswith("ing"):
        return "VBG"
    return "VBZ" if word.endswith("s") and word != "was" else "VBP" if "Tense" in features else "VBD"


def _derive_pronoun_tag(word: str, label: str, is_wh_word: bool) -> str:
    if word == "whose":
        return "WP$"
    if word in _WH_PRONOUN_TAGS or is_wh_word:
        return _WH_PRONOUN_TAGS.get(word, "WDT")
    if word in _POSSESSIVES or word == "her" and label == "nmod:poss":
        return "PRP$"
    if word.endswith(("thing", "body", "one")) and word != "one":
        return "NN"
    return "EX" if word == "there" else "DT" if word in ("this", "that", "these", "those") else "PRP"
