import json

from support.cli import run_cli

SENTENCE = "I closed the window because I was cold."


def parse_output(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_standard_input_needs_no_data_directory(tmp_path):
    result = run_cli("extract", "-", input=f"\x1b[32m{SENTENCE}\x1b[0m\0", cwd=tmp_path)
    [line] = parse_output(result)
    assert [(eventuality["text"], eventuality["center"]) for eventuality in line["eventualities"]] == [
        ("i close window", [7, 13]),
        ("i be cold", [39, 43]),
    ]
    assert {"head": 0, "type": "Reason", "tail": 1, "origin": "connective", "connective": "because"} in line[
        "relations"
    ]
    assert (result.returncode, result.stderr, list(tmp_path.iterdir())) == (0, "", [])


def test_every_record_gets_a_line_and_every_skip_a_location(tmp_path):
    texts = [SENTENCE, "Nous avons fermé la fenêtre.", "and on " * 3000, "x" * 40_000 + f".\n\n{SENTENCE}", ""]
    records = [json.dumps({"id": f"r{number}", "text": text}) for number, text in enumerate(texts)]
    (tmp_path / "in.jsonl").write_text("\n".join([*records, "{broken", json.dumps({"text": SENTENCE})]))
    result = run_cli("extract", "in.jsonl", cwd=tmp_path)
    lines = parse_output(result)
    assert [line["id"] for line in lines] == ["r0", "r1", "r2", "r3", "r4", "in.jsonl#6", "in.jsonl#7"]
    assert [len(line["eventualities"]) for line in lines] == [2, 0, 0, 2, 0, 0, 2]
    assert [number for number, line in enumerate(lines, 1) if "skipped" in line] == [2, 3, 4, 6]
    assert [message.split(":")[1] for message in result.stderr.splitlines()] == ["2", "3", "4", "6"]


def test_a_document_in_parts_is_one_line_whatever_the_workers(tmp_path):
    text = f"{SENTENCE}{' ' * 30_000}\n\n" * 8
    (tmp_path / "long.txt").write_text(text)
    single_worker, two_workers = (run_cli("extract", tmp_path / "long.txt", "--workers", workers) for workers in (1, 2))
    assert single_worker.stdout == two_workers.stdout
    [line] = parse_output(two_workers)
    assert [text[slice(*eventuality["center"])] for eventuality in line["eventualities"]] == ["closed", "cold"] * 8
    reasons = [(relation["head"], relation["tail"]) for relation in line["relations"] if relation["type"] == "Reason"]
    assert reasons == [(head, head + 1) for head in range(0, 16, 2)]


def test_an_unreadable_file_fails_the_command_but_not_the_other_files(tmp_path):
    (tmp_path / "a.txt").write_bytes("The café closed.".encode("cp1252"))
    (tmp_path / "b.txt").write_text(SENTENCE)
    result = run_cli("extract", ".", cwd=tmp_path)
    assert (result.returncode, [line["id"] for line in parse_output(result)]) == (1, ["b.txt#1"])
    assert "a.txt" in result.stderr and "--encoding" in result.stderr
