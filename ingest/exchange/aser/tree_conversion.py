"""Converts between ASER's trees (Penn tags, UD v1 labels) and ours."""

from collections.abc import Sequence
from dataclasses import dataclass

from ....core.conllu import find_tree_error
from ....core.eventuality import EventualityWord
from ....core.penn_tags import derive_penn_tag
from ....core.sentence import ROOT
from ....model.extraction.tree import VERB_GROUP_LABELS

type AserDependency = tuple[int, str, int]  # head, UD v1 label, dependent

_PLURAL_SUBJECTS = frozenset("you we they people these those both many police".split())

_V2_LABELS = {
    "dobj": "obj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "mwe": "fixed",
    "name": "flat",
    "nmod:tmod": "obl:unmarked",
    "nmod:agent": "obl:agent",
}
_V1_LABELS = {new: old for old, new in _V2_LABELS.items()} | {"obl": "nmod", "obl:agent": "nmod", "flat": "compound"}
_RETAINED_SUBTYPES = frozenset("nsubj:pass aux:pass nmod:poss compound:prt det:predet acl:relcl cc:preconj".split())
_UPOS_BY_TAG = {"NNP": "PROPN", "NNPS": "PROPN", "MD": "AUX", "CD": "NUM", "CC": "CCONJ", "UH": "INTJ", "POS": "PART"}
_UPOS_BY_TAG_PREFIX = {"NN": "NOUN", "VB": "VERB", "JJ": "ADJ", "RB": "ADV", "WR": "ADV", "RP": "ADP", "SY": "SYM"}


@dataclass(slots=True)
class AserToken:
    """A word of an imported eventuality, with a UD v2 label."""

    lemma: str
    tag: str
    head: int = ROOT
    label: str = "root"

    @property
    def upos(self) -> str:
        """The universal tag that follows from `tag` and `label`."""
        if self.label in VERB_GROUP_LABELS:
            return "AUX"
        if self.lemma == "not" or (self.lemma == "to" and self.label == "mark"):
            return "PART"
        if self.tag in ("IN", "TO"):
            return "SCONJ" if self.label == "mark" else "ADP"
        if self.tag.endswith("DT"):
            return "DET" if self.label.startswith("det") else "PRON"
        if self.tag.startswith(("PRP", "WP", "EX")):
            return "PRON"
        return _UPOS_BY_TAG.get(self.tag) or _UPOS_BY_TAG_PREFIX.get(self.tag[:2], "X")


def convert_from_aser_tree(
    words: Sequence[str], tags: Sequence[str], dependencies: Sequence[AserDependency]
) -> list[AserToken] | None:
    """Return a token for each of `words` and `tags`, or None unless `dependencies` connect them in one tree."""
    tokens = [AserToken(word, tag) for word, tag in zip(words, tags, strict=True)]
    for head, label, dependent in dependencies:
        if not 0 <= dependent < len(tokens):
            return None
        # Enhanced dependencies give some words a second head.
        if tokens[dependent].head == ROOT and not label.endswith("xsubj"):
            tokens[dependent].head, tokens[dependent].label = head, label
    if find_tree_error([token.head for token in tokens]):
        return None
    for token in tokens:
        token.label = _convert_label_to_v2(token, tokens[token.head])
    return tokens


def _convert_label_to_v2(token: AserToken, head: AserToken) -> str:
    label = _V2_LABELS.get(token.label) or (
        token.label if token.label in _RETAINED_SUBTYPES else token.label.partition(":")[0]
    )
    if label == "neg":
        return "det" if token.tag == "DT" else "advmod"
    if label == "nmod" and head.tag.startswith(("VB", "JJ", "RB")):
        return "obl"
    if label == "aux" and token.tag == "TO":
        return "mark"
    return label if label.replace(":", "").isalpha() else "dep"


def convert_to_aser_dependencies(tokens: Sequence[AserToken]) -> list[AserDependency]:
    """Return the dependencies of `tokens` with UD v1 labels, sorted by head and then by dependent, as in ASER."""
    return sorted(
        ((token.head, _convert_label_to_v1(token), index) for index, token in enumerate(tokens) if token.head != ROOT),
        key=lambda dependency: (dependency[0], dependency[2]),
    )


def _convert_label_to_v1(token: AserToken) -> str:
    if token.lemma in ("not", "never", "no"):
        return "neg"
    return _V1_LABELS.get(token.label) or (
        token.label if token.label in _RETAINED_SUBTYPES else token.label.partition(":")[0]
    )


def tag_canonical_words(words: Sequence[EventualityWord]) -> list[AserToken]:
    """Return `words` as tokens with Penn tags. Verbs are infinitives or, if is_passive or attributive, participles."""
    tokens = [
        AserToken(word.lemma, derive_penn_tag(word.lemma, word.lemma, word.upos, "", word.label), word.head, word.label)
        for word in words
    ]
    for index, token in enumerate(tokens):
        if token.tag.startswith("VB"):
            is_passive = any(other.head == index and other.label == "aux:pass" for other in tokens)
            token.tag = "VBN" if is_passive or token.label == "amod" else "VB"
    return tokens


def mark_finite_verb(tokens: Sequence[AserToken]) -> None:
    """Tag the first verb of `tokens` as simple present, in agreement with the subject."""
    subject = next((token.lemma for token in tokens if token.label.startswith("nsubj")), "")
    verb = next((token for token in tokens if token.tag in ("VB", "MD")), None)
    if verb and verb.tag == "VB":
        verb.tag = "VBP" if subject == "i" or subject in _PLURAL_SUBJECTS else "VBZ"
