"""The REST endpoints, on a small graph."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.service import get_json, parse_problem

from asergraph.core.eventuality import compute_eventuality_id

HUNGRY, LUNCH = compute_eventuality_id("i be hungry"), compute_eventuality_id("i have lunch")


def get_ranking(response):
    return [(item["eventuality"]["text"], pytest.approx(item["probability"])) for item in response["results"]]


def test_one_hop_gives_probabilities_and_weights(http):
    response = get_json(http, "/eventualities", head="I am hungry", relation="Result")
    assert set(response["head"]) == {"id", "text", "name", "pattern", "frequency", "negated"}
    assert get_ranking(response) == [("i have lunch", 3 / 4), ("i make sandwich", 1 / 4)]
    assert response["results"][0]["weights"]["connective"] == 3


def test_hops_and_options_reach_the_query(http):
    parameters = {"head": HUNGRY, "relation": "Result"}
    assert get_ranking(get_json(http, "/eventualities", head=HUNGRY, relation=["Result"] * 2)) == [
        ("i be sleepy", 3 / 4)
    ]
    assert get_ranking(get_json(http, "/eventualities", **parameters, inverse=True))[1] == ("i make sandwich", 2 / 5)
    assert get_json(http, "/eventualities", **parameters, origin="import")["results"] == []
    assert get_json(http, "/eventualities", **parameters, origin="all") == get_json(
        http, "/eventualities", **parameters
    )


def test_relations_over_one_and_two_hops(http):
    def get_relations(**parameters):
        response = get_json(http, "/relations", head=HUNGRY, **parameters)
        return [(item["relations"], pytest.approx(item["probability"])) for item in response["results"]]

    assert get_relations(tail=LUNCH) == [(["Result"], 3 / 4), (["Precedence"], 1 / 4)]
    assert get_relations(tail=LUNCH, co_occurrence=True)[0] == (["Co_Occurrence"], 1 / 2)
    assert get_relations(tail="I am sleepy", hops=2) == [
        (["Result", "Result"], 3 / 5),
        (["Precedence", "Result"], 1 / 5),
    ]
    assert get_relations(tail="I am sleepy") == []


def test_next_offset_gives_the_next_page(http):
    first = get_json(http, "/eventualities", head=HUNGRY, relation="Result", limit=1)
    second = get_json(http, "/eventualities", head=HUNGRY, relation="Result", limit=1, offset=first["next_offset"])
    assert get_ranking(first) + get_ranking(second) == [("i have lunch", 3 / 4), ("i make sandwich", 1 / 4)]
    assert second["next_offset"] is None


@pytest.mark.parametrize(
    "head",
    [HUNGRY, "i be hungry", "I be hungry.", "I am hungry", "I'm hungry!", "i was hungry", " I  am hungry. "],
)
def test_ids_texts_and_english_resolve_to_the_same_node(http, head):
    assert get_json(http, "/eventualities", head=head, relation="Result")["head"]["id"] == HUNGRY


@pytest.mark.parametrize("head", ["I am not hungry", "i not be hungry", "I wasnt hungry", "I am never hungry"])
def test_a_negation_never_resolves_to_its_affirmative(http, head):
    problem = parse_problem(http.get("/eventualities", params={"head": head, "relation": "Result"}), 404)
    assert problem["field"] == "head"


def test_polarity_and_roles_distinguish_nodes(http):
    assert get_json(http, "/eventualities/I wasn't tired")["negated"]
    parse_problem(http.get("/eventualities/I am tired"), 404)
    assert get_json(http, "/eventualities/A dog follows the man")["text"] == "dog follow man"
    parse_problem(http.get("/eventualities/The man followed the dog"), 404)


@pytest.mark.parametrize("tail", ["I have a big lunch", "lunch"])
def test_an_unknown_tail_gets_suggestions(http, tail):
    problem = parse_problem(http.get("/relations", params={"head": HUNGRY, "tail": tail}), 404)
    assert problem["field"] == "tail"
    assert problem["suggestions"][0]["id"] == LUNCH


def test_several_eventualities_are_listed(http):
    problem = parse_problem(http.get("/neighbourhood", params={"head": "I was hungry, so I had lunch"}), 422)
    assert [item["id"] for item in problem["eventualities"]] == [HUNGRY, LUNCH]


def test_detail_has_the_parse_and_edge_totals(http):
    node = get_json(http, f"/eventualities/{LUNCH}")
    assert [word["lemma"] for word in node["words"]] == ["i", "have", "lunch"]
    assert {"head": 1, "label": "obj", "dependent": 2} in node["dependencies"]
    assert node["roles"] == {"subject": ["i"], "predicate": ["have"], "object": ["lunch"]}
    assert node["incoming"]["Result"] == {"edges": 1, "weight": 3}


def test_neighborhood_can_be_filtered_and_paged(http):
    groups = get_json(http, "/neighbourhood", head=HUNGRY)["groups"]
    assert {("Result", "out"), ("Reason", "in")} < {(group["relation"], group["direction"]) for group in groups}
    (group,) = get_json(http, "/neighbourhood", head=HUNGRY, relation="Result", direction="out", offset=1)["groups"]
    assert [(item["eventuality"]["text"], item["probability"]) for item in group["neighbours"]] == [
        ("i make sandwich", 1 / 4)
    ]


def test_search_ignores_lucene_syntax(http):
    assert [item["eventuality"]["id"] for item in get_json(http, "/search", q="lunch")["results"]] == [LUNCH]
    assert get_json(http, "/search", q="sandw", prefix=True)["results"][0]["eventuality"]["text"] == "i make sandwich"
    assert get_json(http, "/search", q='zebra OR (" *')["results"] == []


def test_evidence_shows_sentence_source_and_connective(http):
    response = get_json(http, "/evidence", head=HUNGRY, relation="Result", tail=LUNCH)
    assert {item["document"] for item in response["results"]} == {"monday", "tuesday", "wednesday"}
    for item in response["results"]:
        assert (item["source"], item["sentence"][slice(*item["connective_span"])]) == ("diary", "so")


def test_extract_stores_nothing(http):
    initial_stats = get_json(http, "/stats")
    extraction = http.post("/extract", json={"text": "We left because it snowed."}).json()
    assert [item["text"] for item in extraction["eventualities"]] == ["we leave", "it snow"]
    assert {"head": 0, "type": "Reason", "tail": 1, "origin": "connective", "connective": "because"} in extraction[
        "relations"
    ]
    assert get_json(http, "/stats") == initial_stats
    assert (initial_stats["documents"], initial_stats["sources"][0]["name"]) == (8, "diary")


@pytest.mark.parametrize(
    ("url", "field", "expected_message"),
    [
        ("/eventualities?head=x&relation=Cause", "relation", "'ChosenAlternative'"),
        ("/eventualities?head=x", "relation", "'Result'"),
        ("/eventualities?head=x" + "&relation=Result" * 4, "relation", "at most 3"),
        ("/eventualities?relation=Result", "head", "required"),
        ("/eventualities?head=+&relation=Result", "head", "at least 1"),
        ("/eventualities?head=x&head=y&relation=Result", "head", "only once"),
        ("/eventualities?head=x&relation=Result&limit=1001", "limit", "1000"),
        ("/eventualities?head=x&relation=Result&offset=-1", "offset", "0"),
        ("/eventualities?head=x&relation=Result&origin=web", "origin", "'bootstrap'"),
        ("/eventualities?head=x&relation=Result&inverse=perhaps", "inverse", "true or false"),
        ("/eventualities?head=x&relations=Result", "relations", "limit, offset"),
        ("/relations?head=x&tail=y&hops=3", "hops", "2"),
        ("/search?q=" + "a" * 1001, "q", "1000"),
        ("/search?q=" + "+".join(f"w{index}" for index in range(65)), "q", "65 distinct words; the limit is 64"),
        ("/stats?verbose=1", "verbose", "none"),
    ],
    ids=lambda value: value[:60],
)
def test_a_bad_parameter_is_named_with_what_is_allowed(http, url, field, expected_message):
    (field_error,) = parse_problem(http.get(url), 422)["errors"]
    assert field_error["field"] == field
    assert expected_message in field_error["message"]


@pytest.mark.parametrize(
    ("path", "body", "expected_detail"),
    [
        ("/extract", {"text": "a" * 100_001}, "text: String should have at most 100000"),
        ("/extract", {"txt": "It rains."}, "text: Field required"),
        ("/documents", {"source": "a", "documents": []}, "documents: "),
        ("/documents", {"source": "a", "documents": [{"text": 5}]}, "documents.0.text: "),
        ("/documents", {"source": "/a/file.txt", "documents": [{"text": "It rains."}]}, "source: "),
        ("/documents", {"source": "a", "documents": [{"id": 1, "text": "a"}, {"id": "1", "text": "b"}]}, "twice"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_is_refused(http, path, body, expected_detail):
    assert expected_detail in parse_problem(http.post(path, json=body), 422)["detail"]


def test_other_errors_are_problem_details_too(http):
    json_headers = {"Content-Type": "application/json"}
    assert "JSON" in parse_problem(http.post("/extract", content="{", headers=json_headers), 422)["detail"]
    assert "Content-Type" in parse_problem(http.post("/extract", data={"text": "It rains."}), 422)["detail"]
    parse_problem(http.get("/nothing"), 404)
    parse_problem(http.get("/jobs/nothing"), 404)
    parse_problem(http.delete("/stats"), 405)


def test_head_requests_work(http):
    assert [http.head(url).status_code for url in ("/health", "/search?q=lunch", "/search?x=1")] == [200, 200, 422]


def test_a_large_body_is_refused_with_or_without_a_length(http):
    assert "2 MiB" in parse_problem(http.post("/extract", content=b" " * (2**21 + 1)), 413)["detail"]
    parse_problem(http.post("/extract", content=iter([b" " * 2**20, b" " * 2**20, b" "])), 413)


def test_metrics_count_routes_and_hold_no_parameters(http):
    get_json(http, f"/eventualities/{LUNCH}")
    text = http.get("/metrics").text
    assert 'asergraph_requests_total{method="GET",route="/eventualities/{id}",status="200"}' in text
    assert "asergraph_database_up 1.0" in text
    assert LUNCH not in text


def test_the_docs_page_loads_only_our_own_files(http):
    page = http.get("/docs").text
    files = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(files) == 3
    assert "://" not in page
    assert all(http.get(file).status_code == 200 for file in files)


def test_the_examples_in_the_openapi_document_work_and_every_path_is_documented(http):
    documentation = (Path(__file__).parents[2] / "docs" / "reference" / "rest.md").read_text()
    paths = get_json(http, "/openapi.json")["paths"]
    assert [path for path in paths if f" {path}" not in documentation] == []
    for path in ("/eventualities", "/relations", "/search", "/evidence"):
        examples = {item["name"]: item["example"] for item in paths[path]["get"]["parameters"] if "example" in item}
        assert get_json(http, path, **examples)["results"]


def test_schemathesis_finds_no_server_error(http, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = ["--checks", checks, "--phases", "examples,fuzzing", "--max-examples", "10", "--seed", "1"]
    options += ["--exclude-method", "DELETE"]  # it would change the graph that this module's tests share
    command = [sys.executable, "-m", "schemathesis.cli", "run", str(http.base_url.join("/openapi.json")), *options]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
