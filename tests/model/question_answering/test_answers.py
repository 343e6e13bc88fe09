"""Answers from real parses and extractions, without a database or a reader model."""

import random

import pytest

from asergraph.model.extraction.extractor import get_shared_extractor
from asergraph.model.question_answering.answers import find_answers
from asergraph.model.question_answering.passages import list_document_sentences
from asergraph.model.question_answering.question import parse_question
from asergraph.model.question_answering.restatement import restate_topic


def ask_documents(question, *texts, **options):
    extractor = get_shared_extractor("builtin")
    sentences = [
        sentence for text in texts for sentence in list_document_sentences(text, text, extractor.extract_text(text))
    ]
    return find_answers(parse_question(question), sentences, **options)


def list_answer_texts(question, *texts):
    return [answer.text for answer in ask_documents(question, *texts).answers]


@pytest.mark.parametrize(
    ("question", "text", "expected"),
    [
        ("Why did the site go down?", "The site went down due to an expired certificate.", "an expired certificate"),
        ("Why did the job stop?", "The disk was full, so the job stopped.", "The disk was full"),
        ("Why didn't the job run?", "The job did not run because the queue was paused.", "the queue was paused"),
        ("What causes timeouts?", "Lock contention causes timeouts.", "Lock contention"),
        ("What does lock contention cause?", "Lock contention causes timeouts.", "timeouts"),
        ("What happened after we rebooted?", "After we rebooted, the alarm stopped.", "the alarm stopped"),
        ("What happened before the pump failed?", "The pump failed after the valve closed.", "the valve closed"),
        ("When does the fan start?", "The fan starts if the case gets warm.", "the case gets warm"),
        ("the job stopped", "The job stopped because the disk was full.", "the disk was full"),
        ("lock contention", "Lock contention causes timeouts.", "timeouts"),
    ],
)
def test_an_edge_answers_each_intent(question, text, expected):
    best = ask_documents(question, text).answers[0]
    assert (best.text, best.method) == (expected, "edge")
    assert 0.5 < best.confidence < 1


def test_a_pronoun_is_found_through_the_sentence_before():
    texts = [
        "We upgraded the scheduler on Monday. It crashed because a plugin was missing.",
        "We moved the mailer on Friday. It crashed because the port was closed.",
    ]
    best = ask_documents("Why did the mailer crash?", *texts).answers[0]
    assert best.text == "the port was closed"
    assert " ".join(sentence.text for sentence in best.passages[0]) == texts[1]


def test_a_clause_answers_where_no_edge_does():
    best = ask_documents("Why was the page slow?", "The page was slow. A nightly job had dropped the index.").answers[0]
    assert (best.text, best.method) == ("A nightly job had dropped the index", "passage")


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Why did the site go down?", "The site did not go down because the cache absorbed the load."),
        ("Why did the site not go down?", "The site went down because the cache was cold."),
        ("Why did the job start?", "The job failed to start because the queue was paused."),
        ("Why did prices rise?", "Prices fell because demand was weak."),
        ("Why did house prices in Leeds rise?", "House prices in Leeds fell because demand was weak."),
        ("What caused the outage?", "The outage was not caused by the deploy."),
        ("What caused the outage?", "The deploy did not cause the outage."),
        ("What did the deploy cause?", "The deploy did not cause the outage."),
        ("Why did the certificate expire?", "The site went down because the certificate expired."),
        ("Why did Mia laugh?", "Mia laughed so much that her ribs hurt."),
        ("Why did the database explode?", "The database restarted because memory was low."),
        ("Why?", "The site went down because the cache was cold."),
    ],
)
def test_no_answer_crosses_negation_direction_or_topic(question, text):
    search = ask_documents(question, text)
    assert search.answers == []
    assert search.reason


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Why did the tower fall?", "After the fall of the tower, tourists went to the harbor instead."),
        ("What causes asthma?", "The survey of asthma was cut short because its grant ended."),
        ("Why did Rosa quit the choir?", "I quit the choir because rehearsals ran late."),
        ("Why did the trawler capsize?", "The trawler capsized in March. It was an old boat."),
    ],
)
def test_a_passage_that_only_mentions_the_topic_gives_no_confident_answer(question, text):
    assert max((answer.confidence for answer in ask_documents(question, text).answers), default=0) < 0.5


def test_a_fallback_follows_an_uncertain_answer_and_never_runs_the_wrong_way():
    text = "The vendor renamed a column. The import failed. Our parser expects the old name."
    best, fallback = ask_documents("Why did the import fail?", text).answers
    assert {best.text, fallback.text} == {"The vendor renamed a column", "Our parser expects the old name"}
    assert fallback.confidence < best.confidence
    text = "A full disk caused an outage. The outage caused data loss."
    assert list_answer_texts("What caused the outage?", text) == ["A full disk"]


def test_an_answer_keeps_its_negation_and_omits_a_denied_cause():
    text = "The build failed because the runner did not want to start."
    assert list_answer_texts("Why did the build fail?", text) == ["the runner did not want to start"]
    text = "The build failed not because of the compiler but because of a full disk."
    assert list_answer_texts("Why did the build fail?", text) == ["a full disk"]


def test_equal_answers_are_pooled_by_document_and_opposites_are_not():
    texts = [
        "The site went down because the cache was warm.",
        "On Monday the site went down because the cache was warm.",
        "The site went down because the cache was not warm.",
    ]
    first, second = ask_documents("Why did the site go down?", *texts).answers
    assert (first.text, first.document_count) == ("the cache was warm", 2)
    assert (second.text, second.document_count) == ("the cache was not warm", 1)
    assert first.confidence > second.confidence


def test_stated_causes_in_other_documents_do_not_lower_the_confidence_of_one():
    texts = ["A failed disk caused data loss.", "Data loss occurred in the analytics cluster due to a bug."]
    confidences = {answer.text: answer.confidence for answer in ask_documents("What causes data loss?", *texts).answers}
    assert confidences["a bug"] > 0.8 * ask_documents("What causes data loss?", texts[1]).answers[0].confidence


def test_a_hedged_cause_is_marked():
    assert ask_documents("What causes data loss?", "A power cut may cause data loss.").answers[0].is_hedged
    assert not ask_documents("What causes data loss?", "A power cut caused data loss.").answers[0].is_hedged


def test_a_proposed_cause_is_confirmed_denied_or_unknown():
    texts = ["A failed disk caused the outage.", "The outage was not caused by the deploy."]
    searches = [ask_documents(f"Did {cause} cause the outage?", *texts) for cause in ("a disk", "the deploy", "rain")]
    assert [(len(search.answers), len(search.denials)) for search in searches] == [(1, 0), (0, 1), (0, 0)]
    assert not ask_documents("Did the outage cause a failed disk?", *texts).answers


def test_a_paraphrase_gives_a_generalized_answer():
    question, text = "Why was Ann famished?", "Ann was peckish because she skipped lunch."
    best = ask_documents(question, text, paraphrases=[("Ann was peckish", 0.8)]).answers[0]
    assert (best.text, best.method) == ("she skipped lunch", "generalized")


def test_a_topic_is_restated_without_inversion():
    assert restate_topic(parse_question("Why was the old API slow?")) == "the old API was slow"
    assert restate_topic(parse_question("What causes data loss?")) == "data loss"


def test_an_overlong_sentence_is_not_parsed():
    assert not ask_documents("Why did it crash?", f"It crashed because of {'the overlong, ' * 150}log.").answers


def test_any_answer_is_a_substring_of_its_passage():
    generator = random.Random(0)
    words = "the disk job fails failed not because of so , . \" ( ) to and caused by if \n é 4.2 n't after full".split(
        " "
    )
    for _ in range(60):
        text = " ".join(generator.choices(words, k=generator.randint(1, 30)))
        for answer in ask_documents(
            generator.choice(["Why did the job fail?", "What if the disk is full?"]), text
        ).answers:
            assert any(answer.text in " ".join(sentence.text.split()) for sentence in answer.passages[0])
            assert 0 < answer.confidence < 1
