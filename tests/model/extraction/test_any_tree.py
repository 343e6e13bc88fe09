"""Extraction accepts any tree, so that one malformed parse cannot abort an ingest."""

import random

import pytest

from asergraph.core.eventuality import compute_eventuality_id, parse_structure
from asergraph.core.sentence import ROOT, Sentence
from asergraph.model.extraction import extract_from_parses

WORDS = [
    word.split("/")
    for word in """
    he/PRON/PRP who/PRON/WP that/PRON/WDT there/PRON/EX it/PRON/PRP cat/NOUN/NN cats/NOUN/NNS run/VERB/VB ran/VERB/VBD
    going/VERB/VBG got/VERB/VBN say/VERB/VBP know/VERB/VBP be/AUX/VBZ have/AUX/VBP do/AUX/VBD can/AUX/MD calm/ADJ/JJ
    not/PART/RB no/DET/DT a/DET/DT little/ADJ/JJ so/ADV/RB then/ADV/RB instead/ADV/RB only/ADV/RB when/ADV/WRB
    and/CCONJ/CC or/CCONJ/CC nor/CCONJ/CC but/CCONJ/CC neither/CCONJ/CC as/SCONJ/IN if/SCONJ/IN that/SCONJ/IN
    except/ADP/IN after/SCONJ/IN of/ADP/IN than/SCONJ/IN to/PART/TO ,/PUNCT/, ?/PUNCT/.
    cause/VERB/VBD cause/VERB/VBG cause/VERB/VBN cause/NOUN/NN reason/NOUN/NN lead/VERB/VBD make/VERB/VBD kill/VERB/VBG
    due/ADJ/JJ to/ADP/IN by/ADP/IN from/ADP/IN for/ADP/IN because/SCONJ/IN this/PRON/DT which/PRON/WDT fire/NOUN/NN
    """.split()
]
LABELS_BY_UPOS = {
    "PRON": "nsubj nsubj expl obj nsubj:pass",
    "NOUN": "nsubj obj obl conj nmod",
    "VERB": "conj advcl xcomp ccomp acl acl:relcl parataxis csubj",
    "AUX": "aux cop aux:pass",
    "CCONJ": "cc cc:preconj",
    "SCONJ": "mark",
    "ADP": "case mark",
    "PUNCT": "punct",
    "DET": "det",
}
ALL_LABELS = (
    " ".join(LABELS_BY_UPOS.values()) + " obl:agent compound advmod amod fixed appos iobj nsubj:outer advcl:relcl"
)


def generate_sentence(rng):
    forms, upos, xpos = map(list, zip(*rng.choices(WORDS, k=rng.randint(1, 10)), strict=True))
    order = sorted(range(len(forms)), key=lambda word: rng.random() - (upos[word] == "VERB"))
    heads, labels = [ROOT] * len(forms), ["root"] * len(forms)
    for position, word in enumerate(order[1:], 1):
        heads[word] = rng.choice(order[: min(position, rng.choice((1, 3, 10)))])
        labels[word] = rng.choice(
            (LABELS_BY_UPOS.get(upos[word], "advmod") if rng.random() < 0.85 else ALL_LABELS).split()
        )
    starts = [sum(len(form) + 1 for form in forms[:word]) for word in range(len(forms))]
    ends = [start + len(form) for start, form in zip(starts, forms, strict=True)]
    return Sentence(forms, forms, upos, xpos, heads, labels, starts, ends)


@pytest.mark.slow
def test_any_tree_gives_well_formed_eventualities():
    rng, eventuality_count, construction_count = random.Random(0), 0, 0
    for _ in range(30_000):
        sentence = generate_sentence(rng)
        result = extract_from_parses(" ".join(sentence.forms), [sentence, sentence])
        eventuality_count += len(result.eventualities)
        construction_count += sum(relation.origin == "construction" for relation in result.relations)
        for eventuality in result.eventualities:
            assert eventuality.id == compute_eventuality_id(eventuality.text)
            assert [word.head for word in parse_structure(eventuality.text, eventuality.structure)].count(ROOT) == 1
        assert all(relation.head != relation.tail for relation in result.relations)
    assert eventuality_count > 1000
    assert construction_count > 100
