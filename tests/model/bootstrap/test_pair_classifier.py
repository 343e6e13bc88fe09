"""The bundled classifier, on model-written sentences."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from asergraph.core.document import Document
from asergraph.core.errors import InputError
from asergraph.model.bootstrap.classifier import read_classifier_state
from asergraph.model.bootstrap.pair_classifier import ENCODER_DIGEST_KEY, WEIGHTS_DIRECTORY, PairClassifier
from asergraph.model.bootstrap.reference_set import ReferenceSet
from asergraph.model.bootstrap.sentence_pairs import SentencePair
from asergraph.model.extraction.extractor import extract_documents

RELATED_PAIRS = [
    ("She unlocked the door.", "She walked into the kitchen.", "Precedence"),
    ("In 1921 Varga joined the orchestra.", "In 1930 he became its conductor.", "Precedence"),
    ("The museum has a large garden.", "It has a small library of maps.", "Conjunction"),
    ("You should not swim in the bay.", "The currents are very strong.", "Reason"),
    ("Ticket prices vary by season.", "A day pass costs 12 euros in winter and 20 in summer.", "Instantiation"),
]
UNRELATED_SENTENCES = [
    "She unlocked the door.",
    "In 1921 Varga joined the orchestra.",
    "The museum has a large garden.",
    "Enzymes lower the activation energy of a reaction.",
    "The senate rejected the budget on Tuesday.",
    "The goat ate all the cabbages.",
    "The driver supports two network cards.",
]


@pytest.fixture(scope="module")
def classifier():
    return PairClassifier.load_pretrained()


def predict_texts(classifier, texts):
    extractions = extract_documents("builtin", [Document(None, text) for text in texts], check_language=False)
    return classifier.predict_relations(list(zip(texts, extractions, strict=True)))


def test_clear_pairs_get_their_type_whatever_their_batch(classifier):
    texts = [f"{first} {second}" for first, second, _ in RELATED_PAIRS]
    predictions = predict_texts(classifier, texts)
    assert [[relation.type for relation in relations] for relations in predictions] == [
        [row[2]] for row in RELATED_PAIRS
    ]
    for text, (expected,) in zip(texts, predictions, strict=True):
        assert predict_texts(classifier, [text])[0][0].confidence == pytest.approx(expected.confidence, abs=0.002)


def test_most_unrelated_sentences_get_no_edge(classifier):
    texts = list(map(" ".join, permutations(UNRELATED_SENTENCES, 2)))
    assert sum(map(len, predict_texts(classifier, texts))) < 0.15 * len(texts)


def test_casual_speech_and_text_without_a_pair_get_no_edge(classifier):
    texts = ["Yeah I just like really got it, you know. I mean I just got that thing.", "She left.", ""]
    assert predict_texts(replace(classifier, threshold=0.0), texts) == [[], [], []]


def test_a_long_sentence_is_truncated(classifier):
    pairs = [SentencePair("old " * count + "maps.", "new " * count) for count in (60, 120)]
    np.testing.assert_array_equal(*classifier.encoder.encode(pairs))


def test_the_reference_set_measures_the_precision_of_the_default_threshold(classifier):
    reference = ReferenceSet.load(WEIGHTS_DIRECTORY)
    default, lenient = (reference.score_head(classifier.head, value) for value in (classifier.threshold, 0.1))
    assert default.correct_counts.sum() > 0.62 * default.edge_counts.sum() > 100
    assert lenient.correct_counts.sum() < 0.62 * lenient.edge_counts.sum()
    assert default.shuffled_rate < lenient.shuffled_rate / 2


def test_a_saved_classifier_is_restored_only_with_its_encoder(classifier, tmp_path):
    with (path := tmp_path / "classifier.npz").open("wb") as file:
        replace(classifier, threshold=0.7).save(file)
    metadata, arrays = read_classifier_state(path)
    restored = PairClassifier.from_state((metadata, arrays))
    assert restored.threshold == 0.7 and (restored.head.weights == classifier.head.weights).all()
    with pytest.raises(InputError, match="another release"):
        PairClassifier.from_state((metadata | {ENCODER_DIGEST_KEY: "0"}, arrays))
