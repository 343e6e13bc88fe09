"""Builds analyzed eventualities from compact notations, so that tests of concepts need no parser."""

from support.wordnet import WORDNET

from asergraph.model.generalization.concepts import AnalyzedEventuality
from asergraph.model.generalization.taxonomy import Taxonomy

TAXONOMY = Taxonomy(WORDNET)
PRONOUNS = "i me you he him she her it we they them".split()


def build_statement(notation, taxonomy=TAXONOMY):
    """Parse `notation`, whose words are `lemma/UPOS/label[/head lemma]`. A word's default head is the root."""
    words = [word.split("/") for word in notation.split()]
    lemmas, root_index = [word[0] for word in words], [word[2] for word in words].index("root")
    heads = [
        lemmas.index(word[3]) if len(word) > 3 else -1 if index == root_index else root_index
        for index, word in enumerate(words)
    ]
    structure = " ".join(f"{word[1]}/{head}/{word[2]}" for word, head in zip(words, heads, strict=True))
    return AnalyzedEventuality(" ".join(lemmas), structure, taxonomy)


def build_clause(text):
    """Parse `text`: a subject, an optional "not", a verb and an optional object. A capitalized word is a name."""
    labels = iter(["nsubj", "root", "obj"])

    def annotate_word(word):
        if word == "not":
            return "not/PART/advmod"
        label = next(labels)
        upos = "VERB" if label == "root" else "PRON" if word in PRONOUNS else "PROPN" if word.istitle() else "NOUN"
        return f"{word.lower()}/{upos}/{label}"

    return build_statement(" ".join(map(annotate_word, text.split())))
