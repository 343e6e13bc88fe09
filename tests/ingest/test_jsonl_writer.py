import io
import json
from functools import partial

from asergraph.ingest.jsonl_writer import write_json_lines
from asergraph.ingest.readers import ReadOptions
from asergraph.ingest.readers.chunking import MAX_PART_CHARACTERS
from asergraph.model.extraction.extractor import extract_documents


def extract_file(path, content):
    """Write `content` to `path`, and return whether it was read completely, and the decoded output lines."""
    path.write_text(content)
    output = io.BytesIO()
    is_complete = write_json_lines([path], ReadOptions(), partial(extract_documents, "builtin"), 1, output)
    return is_complete, [json.loads(line) for line in output.getvalue().splitlines()]


def test_constructions_keep_their_fields_across_parts(tmp_path):
    text = "An expired certificate caused the outage." + "\n" * MAX_PART_CHARACTERS + "Stress may cause ulcers."
    _, [document] = extract_file(tmp_path / "a.txt", text)
    nodes = [(node["pattern"], text[slice(*node["center"])]) for node in document["eventualities"]]
    constructions = [
        (nodes[relation["head"]], nodes[relation["tail"]], relation.get("hedged"))
        for relation in document["relations"]
        if relation["origin"] == "construction"
    ]
    assert constructions == [(("n", "certificate"), ("n", "outage"), None), (("n", "Stress"), ("n", "ulcers"), True)]


def test_conllu_sentence_that_ends_with_whitespace_token_is_extracted(tmp_path):
    rows = [
        "1\tOwls\towl\tNOUN\tNNS\t_\t2\tnsubj",
        "2\thoot\thoot\tVERB\tVBP\t_\t0\troot",
        "3\t \t \tSPACE\t_SP\t_\t2\tdep",
    ]
    _, [document] = extract_file(tmp_path / "a.conllu", "".join(f"{row}\t_\t_\n" for row in rows))
    assert [node["text"] for node in document["eventualities"]] == ["owl hoot"]


def test_empty_text_and_truncated_record_get_lines_but_truncated_json_fails(tmp_path):
    empty_line = {"id": f"{tmp_path / 'a.txt'}#1", "eventualities": [], "relations": []}
    assert extract_file(tmp_path / "a.txt", "") == (True, [empty_line])
    is_complete, lines = extract_file(tmp_path / "a.jsonl", '{"text": "Owls hoot."}\n{"text": "Owls')
    assert is_complete and ["skipped" in line for line in lines] == [False, True]
    assert extract_file(tmp_path / "a.json", '[{"text": "Owls') == (False, [])
