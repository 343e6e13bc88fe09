"""A filtered response equals that of a graph built from only the selected documents."""

from itertools import product
from random import Random

import pytest
from support.ledgers import REASON_SENTENCE, RUN_ID, SLEEP_ID, add_documents

from asergraph import InputError, KnowledgeGraph
from asergraph.ingest.ledger import aggregation
from asergraph.ingest.removal import remove_sources

CLAUSES = ["we slept", "they ran", "we sang", "they waited"]
TEMPLATES = ["{} because {}.", "{}, so {}.", "{}, but {}.", "{} before {}.", "{} because {}."]
OPTIONS = [{}, {"inverse": True, "co_occurrence": True}, {"origin": "construction"}]
PATHS = [["Result"], ["Contrast", "Co_Occurrence", "Reason"]]


def build_random_records(rng):
    def draw_text():
        sentences = [rng.choice(TEMPLATES).format(*rng.choices(CLAUSES, k=2)).capitalize() for _ in range(5)]
        return " ".join([*sentences, rng.choice(["The storm caused a flood.", "The storm may cause a flood."])])

    return [
        {"id": index, "text": draw_text(), "metadata": {"rating": rng.randint(8, 11), "day": f"2024-03-{index + 1:02}"}}
        for index in range(16)
    ]


def collect_responses(knowledge, where):
    """Return the normalized JSON of many calls."""
    pairs = [("we slept", "they ran"), ("they ran", "they ran"), ("storm", "flood")]
    responses = []
    for (head, tail), options in product(pairs, OPTIONS):
        responses += [knowledge.eventualities(head, path, where=where, **options) for path in PATHS]
        responses += [knowledge.relations(head, tail, hops, where=where, limit=100, **options) for hops in (1, 2)]
    for head, tail in pairs:
        responses.append(knowledge.eventualities(head, "Reason", where=where, limit=1, offset=1))
        responses += [
            knowledge.evidence(head, type, tail, where=where, limit=2, offset=1) for type in ("Result", "Reason")
        ]
    responses += [knowledge.search(words, where=where) for words in ("we slept", "floods")]
    responses.append(knowledge.list_documents(where=where, limit=100))
    return [normalize_json(response.model_dump(mode="json")) for response in responses]


def normalize_json(value):
    """Round floats, whose sums depend on the order of addition, and drop names, which come from the whole graph."""
    match value:
        case dict():
            return {key: normalize_json(item) for key, item in value.items() if key != "name"}
        case list():
            return list(map(normalize_json, value))
    return round(value, 9) if isinstance(value, float) else value


@pytest.mark.parametrize("seed", [0, 1])
def test_a_filtered_response_equals_that_of_a_graph_of_only_those_documents(settings, seed):
    rng = Random(seed)
    records, min_rating, last_day = build_random_records(rng), rng.choice([9, 10]), rng.randint(12, 15)
    where = ["source=reviews", f"rating>={min_rating}", f"day<=2024-03-{last_day}"]
    selected = [record for record in records if record["metadata"]["rating"] >= min_rating and record["id"] < last_day]
    with KnowledgeGraph(settings) as knowledge:
        knowledge.add("reviews", records)
        knowledge.add("others", build_random_records(rng))
        filtered = collect_responses(knowledge, where)
        remove_sources(knowledge.database, ["reviews", "others"])
        knowledge.add("reviews", selected)
        expected = collect_responses(knowledge, [])
    for response, expected_response in zip(filtered, expected, strict=True):
        assert response == expected_response
    assert 0 < len(selected) < len(records)
    assert sum(bool(response["results"]) for response in expected) > len(expected) / 3


def test_a_filter_that_cannot_be_exact_is_refused(settings, monkeypatch):
    monkeypatch.setattr(aggregation, "MAX_CITATIONS", 3)
    with KnowledgeGraph(settings) as knowledge:
        add_documents(knowledge.database, "notes", ("1", REASON_SENTENCE * 4))
        with pytest.raises(InputError, match="more passages"):
            knowledge.eventualities(SLEEP_ID, "Reason", where="source=notes")
        with pytest.raises(InputError, match="more passages"):
            knowledge.evidence(SLEEP_ID, "Reason", RUN_ID, where="source=notes")
        with pytest.raises(InputError, match="cannot be combined"):
            knowledge.eventualities(SLEEP_ID, "Reason", where="source=notes", rank="lift")
