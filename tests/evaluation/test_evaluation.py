"""POST /resolve and `asergraph evaluate`, on one small graph that the tests share."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from support.cli import run_cli
from support.knowledge import open_ingested_graph
from support.language_model import save_random_model, set_output_bias
from support.service import serve_in_thread

from asergraph.core.errors import InputError
from asergraph.evaluation.copa import evaluate_copa
from asergraph.evaluation.datasets import CopaItem, WinogradItem, read_items
from asergraph.evaluation.fine_tuning import build_graph_examples, evaluate_language_model
from asergraph.evaluation.metrics import score_choices
from asergraph.evaluation.wsc import evaluate_wsc
from asergraph.ingest.generalization.pipeline import update_index
from asergraph.ingest.sync import modify_ledger
from asergraph.service.handlers import coreference

CORPUS = [
    "He thanked me because he was grateful.",
    "She thanked you because you were helpful.",
    "Tom paid Ann because she worked hard.",
    "I paid you because I was rich.",
    "I was hungry, so I ate bread.",
    "We were tired, so we slept.",
    "I slipped, so I fell.",
    "I did not study, so I failed the exam.",
    "She had a soft pillow.",
    "The knife was sharp.",
]


@pytest.fixture(scope="module")
def knowledge(neo4j, tmp_path_factory):
    with open_ingested_graph(neo4j, tmp_path_factory.mktemp("scored"), "stories", CORPUS) as graph:
        update_index(graph.database)
        yield graph


@pytest.fixture
def reliable_graph(knowledge, monkeypatch):
    """`knowledge`, treated as large enough for similar words to decide."""
    monkeypatch.setattr(coreference, "MIN_PARTICIPANT_COUNT", 0)
    return knowledge


@pytest.fixture
def resolver_directory(knowledge):
    yield save_random_model(knowledge.settings.resolver_directory)
    shutil.rmtree(knowledge.settings.resolver_directory)


def build_schema(text, label):
    return {"text": text, "pronoun": "he", "candidates": ["The farmer", "the baker"], "label": label}


SCHEMAS = [
    build_schema("The farmer thanked the baker because he was grateful.", 0),
    build_schema("The farmer thanked the baker because he was helpful.", 1),
    build_schema("The farmer paid the baker because he worked all night.", 1),
    build_schema("The farmer paid the baker because he was very rich.", 1),
    build_schema("The farmer thanked the baker because he was not helpful.", 0),
]


def write_json_lines(path, items):
    path.write_text("".join(json.dumps(item) + "\n" for item in items))
    return path


def test_resolve_gives_the_choice_and_its_edges(knowledge):
    arguments = {"sentence": SCHEMAS[1]["text"], "pronoun": "he", "candidates": ["the farmer", "the baker"]}
    with serve_in_thread(knowledge.settings) as http:
        answer = http.post("/resolve", json=arguments).json()
        assert (answer["choice"], answer["index"], answer["how"]) == ("the baker", 1, "exact")
        (edge,) = answer["candidates"][1]["support"]
        assert http.get(edge["evidence"]).json()["results"][0]["sentence"] == CORPUS[1]
        invalid_fields = (
            {"pronoun": "she"},
            {"candidates": ["a cow", "the baker"]},
            {"sentence": "He said he is the baker."},
        )
        assert [http.post("/resolve", json=arguments | invalid).status_code for invalid in invalid_fields] == [422] * 3


def test_resolve_uses_the_eventualities_of_a_noun_only_with_generalize(reliable_graph):
    arguments = ("The knife lay on the pillow and it was soft.", "it", ["the knife", "the pillow"])
    answer = reliable_graph.resolve(*arguments)
    assert (answer.choice, answer.how, answer.stale, answer.warning) == ("the pillow", "similar", False, None)
    assert [item.text for item in answer.candidates[1].eventualities] == ["she have soft pillow"]
    assert reliable_graph.resolve(*arguments, generalize=False).choice is None


def test_similar_words_decide_nothing_on_a_small_graph(knowledge):
    answer = knowledge.resolve("The knife lay on the pillow and it was soft.", "it")
    assert answer.choice is None
    assert answer.candidates[1].score - answer.candidates[0].score > coreference.MIN_LOG_LIFT_MARGIN


def test_resolve_finds_its_candidates(reliable_graph):
    answer = reliable_graph.resolve("The knife lay on the pillow and it was soft.", "it")
    assert ([item.text for item in answer.candidates], answer.index) == (["The knife", "the pillow"], 1)
    answer = reliable_graph.resolve("It was raining.", "it")
    assert (answer.choice, answer.candidates, answer.warning) == (None, [], coreference.NO_CANDIDATE_WARNING)


def test_without_a_model_resolve_abstains_and_names_the_command(knowledge):
    answer = knowledge.resolve("The farmer paid the baker because he was wealthy.", "he", ["the farmer", "the baker"])
    assert (answer.choice, answer.how) == (None, None)
    assert "asergraph train-resolver" in str(answer)


def test_the_language_model_answers_where_the_graph_abstains(knowledge, resolver_directory):
    answer = knowledge.resolve("The fox chased the hen because it starved.", "it", ["the fox", "the hen"])
    scores = [candidate.score for candidate in answer.candidates]
    assert (answer.how, answer.warning, answer.index) == ("language_model", None, scores.index(max(scores)))
    assert sum(scores) == pytest.approx(1, abs=0.002)
    assert knowledge.resolve("The fox chased the hen because it starved.", "it", generalize=False).choice is None

    scores = evaluate_wsc(knowledge.context, [WinogradItem(**schema) for schema in SCHEMAS])
    assert (scores["unanswered"], scores["exact"]["right"], scores["baselines"]["graph only"]["unanswered"]) == (
        0,
        2,
        3,
    )
    assert scores["by_level"]["language model"]["unanswered"] == 2


def test_the_language_model_overrules_a_choice_of_the_wrong_gender(reliable_graph, resolver_directory):
    # The model's bias makes "its" the only possessive of every noun.
    set_output_bias(resolver_directory, "its", 20)
    assert reliable_graph.resolve("The knife lay on the pillow and it was soft.", "it").how == "similar"
    assert reliable_graph.resolve(SCHEMAS[0]["text"], "he", ["the farmer", "the baker"]).how == "language_model"
    answer = reliable_graph.resolve(SCHEMAS[0]["text"], "he")
    assert (answer.choice, answer.warning) == (None, coreference.NO_CANDIDATE_WARNING)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_corrupt_model_leaves_the_graphs_answers(knowledge, resolver_directory, name):
    (resolver_directory / name).write_text("corrupt")
    assert knowledge.resolve(SCHEMAS[0]["text"], "he").how == "exact"
    assert knowledge.resolve(SCHEMAS[3]["text"], "he").warning == coreference.INVALID_MODEL_WARNING


def test_a_removed_eventuality_supports_nothing(knowledge):
    arguments = ("The spoon lay on the towel and it was damp.", "it", ["the spoon", "the towel"])
    knowledge.add("more", "She had a damp towel.")
    update_index(knowledge.database)
    assert knowledge.resolve(*arguments).candidates[1].eventualities[0].text == "she have damp towel"
    with modify_ledger(knowledge.database) as ledger:
        ledger.sources.remove_source("more")
    answer = knowledge.resolve(*arguments)
    assert answer.stale and "damp" not in answer.model_dump_json()
    update_index(knowledge.database)


def test_wsc_is_scored_exactly_and_generalized(knowledge, tmp_path):
    path = write_json_lines(tmp_path / "wsc.jsonl", SCHEMAS)
    result = run_cli("evaluate", "wsc", path, "--json", settings=knowledge.settings)
    scores = json.loads(result.stdout)
    counts = [(item["right"], item["wrong"], item["unanswered"]) for item in (scores["exact"], scores)]
    assert counts == [(2, 0, 3)] * 2
    assert "asergraph train-resolver" in result.stderr


def test_table_8_has_a_row_for_each_training_set(knowledge, resolver_directory):
    items, examples = [WinogradItem(**schema) for schema in SCHEMAS], build_graph_examples(knowledge.settings, [])
    scores = evaluate_language_model(items[:2], examples, items[1:], str(resolver_directory), 10, "builtin")
    assert {name: (row["examples_seen"], row["total"]) for name, row in scores["rows"].items()} == {
        "model": (0, 2),
        "model+graph": (2, 2),
        "model+graph+training": (30, 2),
        "model+training": (30, 2),
    }


def test_copa_is_answered_from_edges(knowledge):
    rows = [
        ("I slipped.", "effect", ["I sang.", "I fell."], 1),
        ("The woman slept.", "cause", ["She was tired.", "She was hungry."], 0),
        ("The boy was starving.", "effect", ["He had a sandwich.", "He was thirsty."], 0),
    ]
    items = [CopaItem(**dict(zip(CopaItem.model_fields, row, strict=True))) for row in rows]
    scores = evaluate_copa(knowledge.context, items)
    assert (scores["exact"]["right"], scores["right"], scores["unanswered"]) == (1, 3, 0)
    assert scores["baselines"]["embeddings only"]["right"] < 3 > scores["baselines"]["shuffled edges"]["right"]


def test_conceptnet_phrases_match_any_subject(knowledge, tmp_path):
    rows = ["relation,head,tail", "Causes,slip,fall", "Causes,study,fail exam", "Causes,swim,be wet", "Goal,eat,hungry"]
    (path := tmp_path / "pairs.csv").write_text("\n".join(rows))
    svg_path = tmp_path / "heat.svg"
    result = run_cli("evaluate", "conceptnet", path, "--json", "--heat-map", svg_path, settings=knowledge.settings)
    scores = json.loads(result.stdout)
    assert (scores["exact"]["covered"], scores["covered"], scores["total"]) == (1, 2, 4)
    assert scores["heat_map"]["Causes"]["Result"] == scores["heat_map"]["Goal"]["Reason"] == 1
    assert "Goal" in "".join(ElementTree.parse(svg_path).getroot().itertext())


def test_examples_for_a_language_model_are_balanced_and_exclude_test_sentences(knowledge):
    examples = build_graph_examples(knowledge.settings, [])
    assert [example.label for example in examples] == [0, 1]
    schema = examples[0].schema
    item = WinogradItem(text=schema.text, pronoun="it", candidates=list(schema.candidates), label=0)
    assert examples[0] not in build_graph_examples(knowledge.settings, [item])


def test_score_choices_gives_the_papers_figures():
    row = score_choices([0] * 63 + [1] * 27 + [None] * 183, [0] * 273)
    assert (row["Ap"], round(row["Ao"], 3)) == (0.7, 0.566)
    assert row["Ap_interval"] == pytest.approx([0.599, 0.785], abs=0.001)


@pytest.mark.parametrize("invalid", [{"label": 2}, {"pronoun": "it"}, {"pronoun_start": 3}, {"candidates": "a"}])
def test_an_invalid_line_is_reported_with_its_number(tmp_path, invalid):
    with pytest.raises(InputError, match=r"set\.jsonl:2: "):
        read_items(write_json_lines(tmp_path / "set.jsonl", [SCHEMAS[0], SCHEMAS[0] | invalid]), WinogradItem)
