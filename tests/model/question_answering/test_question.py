"""Intents, topics and search terms."""

import pytest

from asergraph.model.question_answering.question import parse_question
from asergraph.model.question_answering.terms import MAX_QUERY_WORDS, list_search_terms, stem_word


@pytest.mark.parametrize(
    ("text", "intent", "topic"),
    [
        ("Why did the API go down?", "causes", "the API go down"),
        ("why didn’t the job run", "causes", "didn't the job run"),
        ("What causes data loss?", "causes", "data loss"),
        ("What was the root cause of the outage?", "causes", "the outage"),
        ("Which factors contributed to the delay?", "causes", "the delay"),
        ("What is data loss caused by?", "causes", "data loss"),
        ("What did the team do that led to the outage?", "causes", "the outage"),
        ("Can you tell me how come the build failed?", "causes", "the build failed"),
        ("The site went down. Why?", "causes", "The site went down"),
        ("reasons for churn", "causes", "churn"),
        ("What does a full disk cause?", "effects", "a full disk"),
        ("What is caused by a full disk?", "effects", "a full disk"),
        ("What happens if the disk fills up?", "effects", "the disk fills up"),
        ("What if the disk fills up?", "effects", "the disk fills up"),
        ("What were the consequences of the strike?", "effects", "the strike"),
        ("When the cache is cold, what happens?", "effects", "the cache is cold,"),
        ("What happened before the failover?", "before", "the failover"),
        ("What happened after we rolled back?", "after", "we rolled back"),
        ("Under what conditions does the import fail?", "conditions", "does the import fail"),
        ("When does the handle get hot?", "conditions", "the handle get hot"),
        ("Who restarted the broker?", "other", "restarted the broker"),
    ],
)
def test_a_question_has_an_intent_and_a_topic(text, intent, topic):
    question = parse_question(text)
    assert (question.intent, question.topic, question.is_bare) == (intent, topic, False)


@pytest.mark.parametrize(
    "text",
    [
        "Did the deploy cause the outage?",
        "Was the outage caused by the deploy?",
        "Is the deploy the reason for the outage?",
        "Could the deploy have led to the outage?",
    ],
)
def test_a_polar_question_has_a_proposed_cause(text):
    question = parse_question(text)
    assert (question.intent, question.proposed_cause, question.topic) == ("whether", "the deploy", "the outage")


@pytest.mark.parametrize("text", ["data loss", "The API went down", "whatever broke"])
def test_a_noun_phrase_or_statement_asks_for_causes(text):
    question = parse_question(text)
    assert (question.intent, question.topic, question.is_bare) == ("causes", text, True)


@pytest.mark.parametrize(
    "words",
    ["go went gone goes", "expire expired expiration", "carry carried carries", "class classes", "agree agreed"],
)
def test_forms_of_a_word_share_a_stem(words):
    assert len(set(map(stem_word, words.split()))) == 1


def list_query_words(text):
    return [word for term in list_search_terms(text) for word in term.words]


def test_query_words_have_irregular_forms_and_no_stop_words():
    assert {"api", "went", "down", "outage"} <= set(list_query_words("the API go down")) - {"the"}
    assert "max_connections" in list_query_words("max_connections was too low")
    assert list_query_words("why was it?") == []
    assert len(list_query_words(" ".join(f"word{index}" for index in range(100)))) == MAX_QUERY_WORDS
