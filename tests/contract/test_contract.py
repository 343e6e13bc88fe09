"""What programs depend on: the OpenAPI document, the keys of `--json` and the extraction."""

import json
from importlib.resources import files

from support.cli import run_cli
from support.service import serve_in_thread

SNAPSHOTS = "tests/contract/snapshots"
SAMPLE_PARAGRAPH_COUNT = 120
EVALUATION_SETS = {
    "wsc": {"text": "Tom paid Bob because he worked.", "pronoun": "he", "candidates": ["Tom", "Bob"], "label": 1},
    "copa": {"premise": "I was hungry.", "asks_for": "effect", "choices": ["I had lunch.", "I sang."], "label": 0},
}
JSON_COMMANDS = [
    ["index"],
    ["stats"],
    ["doctor"],
    ["db", "status"],
    ["query", "I am hungry"],
    ["query", "I am hungry", "--relation", "Result"],
    ["query", "I am hungry", "--relation", "Result", "--generalize", "--rank", "lift"],
    ["query", "I am hungry", "--tail", "I have lunch"],
    ["query", "I am hungry", "--tail", "I have lunch", "--relation", "Result"],
    ["evaluate", "wsc", "wsc.jsonl"],
    ["evaluate", "copa", "copa.jsonl"],
    ["evaluate", "conceptnet", "conceptnet.csv"],
]


def format_json(value):
    return json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def iterate_key_paths(value, prefix=""):
    if isinstance(value, dict):
        for key, member in value.items():
            yield prefix + key
            yield from iterate_key_paths(member, f"{prefix}{key}.")
    elif isinstance(value, list):
        for item in value:
            yield from iterate_key_paths(item, prefix)


def test_openapi_document(settings, assert_snapshot):
    with serve_in_thread(settings) as http:
        assert_snapshot(f"{SNAPSHOTS}/openapi.json", format_json(http.get("/openapi.json").json()))


def test_keys_of_every_json_output(cli, tmp_path, assert_snapshot):
    for name, item in EVALUATION_SETS.items():
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(item))
    (tmp_path / "conceptnet.csv").write_text("relation,head,tail\nCauses,be hungry,have lunch\n")
    assert cli("ingest", "-", "--source", "diary", input="I was hungry, so I had lunch.").returncode == 0
    key_paths = {}
    for arguments in JSON_COMMANDS:
        result = cli(*arguments, "--json", cwd=tmp_path)
        assert result.returncode == 0, result.stdout + result.stderr
        key_paths[" ".join(arguments)] = sorted(set(iterate_key_paths(json.loads(result.stdout))))
    assert_snapshot(f"{SNAPSHOTS}/json-keys.json", format_json(key_paths))


def test_extract_output(assert_snapshot):
    paragraphs = (files("asergraph.service") / "sample" / "everyday.txt").read_text("utf-8").split("\n\n")
    step = len(paragraphs) // SAMPLE_PARAGRAPH_COUNT
    records = "".join(json.dumps({"text": paragraph}) + "\n" for paragraph in paragraphs[::step])
    result = run_cli("extract", "-", "--format", "jsonl", "--workers", "1", input=records)
    assert result.returncode == 0, result.stderr
    assert_snapshot(f"{SNAPSHOTS}/extract.jsonl", result.stdout)
