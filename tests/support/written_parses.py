"""Inline parse annotations, so that rule tests need no model.

A word is `form[=lemma]/PennTag/label[/head]`. Its head is named by its form, or by `form#2` for the second such word.
A bare punctuation mark depends on the root. `|` ends a sentence, and `||` a paragraph.
"""

import re

from asergraph.core.sentence import ROOT, Sentence
from asergraph.model.extraction import extract_from_parses

UPOS = {"NNP": "PROPN", "NN": "NOUN", "PRP": "PRON", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "DT": "DET"}
UPOS |= {"IN": "ADP", "CC": "CCONJ", "TO": "PART", "POS": "PART", "RP": "ADP", "WP": "PRON", "WDT": "PRON"}
UPOS |= {"WRB": "ADV", "EX": "PRON", "CD": "NUM", "UH": "INTJ", ".": "PUNCT"}


def infer_upos(form, tag, label):
    """Return the universal tag of a word with `form`, the Penn `tag` and the dependency `label`."""
    if label in ("aux", "aux:pass", "cop"):
        return "AUX"
    return "PART" if form in ("not", "n't") else next(upos for start, upos in UPOS.items() if tag.startswith(start))


def parse_sentence(annotated, offset):
    """Return the sentence that `annotated` describes, starting at the character `offset`."""
    rows = [(word.split("/") + [None])[:4] if "/" in word else [word, ".", "punct", None] for word in annotated.split()]
    forms = [row[0].partition("=")[0] for row in rows]
    tags, labels = [row[1] for row in rows], [row[2] for row in rows]

    def resolve_head(label, name):
        if name is None:
            return ROOT if label == "root" else labels.index("root")
        form, _, nth = name.partition("#")
        return [index for index, other in enumerate(forms) if other == form][int(nth or 1) - 1]

    starts = [offset + sum(len(form) + 1 for form in forms[:index]) for index in range(len(forms))]
    return Sentence(
        forms=forms,
        lemmas=[row[0].rpartition("=")[2] for row in rows],
        upos=list(map(infer_upos, forms, tags, labels, strict=False)),
        xpos=tags,
        heads=[resolve_head(row[2], row[3]) for row in rows],
        labels=labels,
        starts=starts,
        ends=[start + len(form) for start, form in zip(starts, forms, strict=True)],
    )


def parse_text(annotated):
    """Return the text and the sentences that `annotated` describes."""
    text, sentences = "", []
    for part in re.split(r"(\|+)", annotated):
        if part.startswith("|"):
            text += " " if part == "|" else "\n\n"
        else:
            sentences.append(parse_sentence(part, len(text)))
            text += " ".join(sentences[-1].forms)
    return text, sentences


def extract_annotated(annotated):
    """Return the extraction of the parses that `annotated` describes."""
    return extract_from_parses(*parse_text(annotated))


def extract_texts(annotated):
    """Return the text of each eventuality in `annotated`."""
    return [eventuality.text for eventuality in extract_annotated(annotated).eventualities]


def extract_edges(annotated):
    """Return `list_edges` of the extraction of `annotated`."""
    return list_edges(extract_annotated(annotated))


def list_edges(result):
    """Return the head text, type and tail text of each relation in `result`, except Co_Occurrence."""
    texts = [eventuality.text for eventuality in result.eventualities]
    relations = (relation for relation in result.relations if relation.type != "Co_Occurrence")
    return [(texts[relation.head], str(relation.type), texts[relation.tail]) for relation in relations]
