"""An accuracy gate for the built-in parser, on model-written sentences and UD v2 trees."""

from pathlib import Path

import pytest

from asergraph.model.parser import load_parser

TREEBANK_PATH = Path(__file__).with_name("gold_trees.txt")

# The sentences are short and simple, so these minimums detect regressions and do not estimate accuracy on a corpus.
MIN_ACCURACY = {"upos": 0.98, "lemma": 0.98, "uas": 0.97, "las": 0.96}


def read_gold_sentences():
    """Return (text, words) per sentence, where each word is (form, lemma, upos, head index, label)."""
    blocks = TREEBANK_PATH.read_text(encoding="utf-8").strip().split("\n\n")[1:]
    sentences = []
    for text, annotation in map(str.splitlines, blocks):
        rows = [word.split("/") for word in annotation.split()]
        words = [
            (spelling.partition("=")[0], spelling.rpartition("=")[2], upos, int(head) - 1, label)
            for spelling, upos, head, label in rows
        ]
        sentences.append((text, words))
    return sentences


@pytest.fixture(scope="module")
def word_pairs():
    """The (gold, predicted) analysis of every word, from parsing the raw text of each sentence."""
    pairs = []
    for text, gold_words in read_gold_sentences():
        (sentence,) = load_parser().parse([text])[0]
        assert sentence.forms == [word[0] for word in gold_words]
        predicted = zip(sentence.forms, sentence.lemmas, sentence.upos, sentence.heads, sentence.labels, strict=True)
        pairs += zip(gold_words, predicted, strict=True)
    return pairs


@pytest.mark.parametrize(
    ("metric", "columns"), [("lemma", slice(1, 2)), ("upos", slice(2, 3)), ("uas", slice(3, 4)), ("las", slice(3, 5))]
)
def test_accuracy_reaches_the_minimum(word_pairs, metric, columns):
    errors = [(gold, predicted) for gold, predicted in word_pairs if gold[columns] != predicted[columns]]
    assert 1 - len(errors) / len(word_pairs) >= MIN_ACCURACY[metric], errors
