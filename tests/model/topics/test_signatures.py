"""Which eventualities are grouped, and which match a topic, on the real extractor's output."""

import pytest

from asergraph.model.extraction.extractor import get_shared_extractor
from asergraph.model.topics.grouping import assign_groups
from asergraph.model.topics.matching import score_word_match
from asergraph.model.topics.signature import build_signature


def parse_cause(phrase):
    """Return the signature of `phrase`: a clause if it is capitalized, and otherwise a noun phrase."""
    sentence = f"{phrase}, so we met." if phrase[0].isupper() else f"We met because of {phrase}."
    extraction = get_shared_extractor("builtin").extract_text(sentence)
    [cause] = [node for node in extraction.eventualities if node.text != "we meet"]
    return build_signature(cause.text, cause.structure)


def count_groups(phrases):
    return len(set(assign_groups({phrase: parse_cause(phrase) for phrase in phrases}).values()))


@pytest.mark.parametrize(
    "phrases",
    [
        ["a bad config", "a configuration error", "The configuration was wrong", "a misconfiguration"],
        ["a full disk", "The disk filled up", "The disk was full"],
        ["a bad config", "a faulty configuration change"],
        ["an expired certificate", "The certificate expired", "Our TLS certificate expired yesterday"],
        ["high traffic", "a traffic spike", "Traffic rose sharply", "The traffic was too high"],
        ["the API outage", "The API went down", "The API was down for two hours"],
        ["a power failure", "a power cut", "The power went out", "a blackout", "We lost power"],
        ["a full disk", "a lack of disk space", "The disk ran out of space"],
        ["a failed disk", "a faulty disk", "A hard drive failed", "The disk died"],
        ["an expired certificate", "an expired SSL certificate", "an outdated certificate"],
        ["heavy rain", "torrential rain", "a downpour"],
        ["a staff shortage", "There were too few staff", "a lack of staff"],
        ["It was too expensive", "the high price"],
        ["data loss", "We lost data", "a loss of data"],
        ["a lack of memory", "It ran out of memory", "insufficient memory"],
        ["The service did not start", "The service failed to start"],
        ["The client blocked the server", "The server was blocked by the client"],
    ],
)
def test_paraphrases_form_one_group(phrases):
    assert count_groups(phrases) == 1


@pytest.mark.parametrize(
    "phrases",
    [
        ["high network traffic", "low network traffic", "the network traffic"],
        ["Prices went up", "Prices went down"],
        ["The backup ran", "The backup did not run"],
        ["The client blocked the server", "The server blocked the client"],
        ["The dog bit me", "I bit the dog"],
        ["a memory leak", "We fixed the memory leak", "a water leak"],
        ["a tight credit policy", "a loose credit policy", "the credit policy"],
        ["We turned on the cache", "We turned off the cache"],
        ["We deployed with a test", "We deployed without a test"],
        ["We moved from Paris to Rome", "We moved from Rome to Paris"],
        ["He was poor", "He was wrong", "He was bad"],
        ["There were too few staff", "There were too many staff"],
        ["heavy rain", "light rain"],
        ["a late delivery", "an early delivery", "a fast delivery"],
        ["a dead battery", "a full battery", "a dead horse"],
        ["a valid token", "an invalid token"],
        ["The database crashed", "The browser crashed", "a crash"],
    ],
)
def test_opposites_and_different_events_stay_apart(phrases):
    assert count_groups(phrases) == len(phrases)


@pytest.mark.parametrize(
    ("topic", "phrase", "expected"),
    [
        ("data loss", "Customers lost data", True),
        ("outages", "The site went down", True),
        ("errors", "a configuration error", True),
        ("the backup didn't run", "The backup did not run", True),
        ("sales", "Sales fell", True),
        ("data loss", "We did not lose data", False),
        ("data loss", "We prevented data loss", False),
        ("the backup didn't run", "The backup ran", False),
        ("the service started", "The service failed to start", False),
        ("latency", "Latency decreased", False),
        ("outage", "The outage ended", False),
        ("outage", "Customers complained about the outage", False),
        ("high traffic", "low traffic", False),
        ("turn on the cache", "We turned off the cache", False),
    ],
)
def test_topic_matching(topic, phrase, expected):
    assert bool(score_word_match(build_signature(topic), parse_cause(phrase))) is expected
