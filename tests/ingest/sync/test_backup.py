"""The backup commands of the formats page restore everything but Neo4j's own files."""

import re
import shlex
import subprocess
from pathlib import Path

from support.cli import run_cli
from support.ledgers import REASON_SENTENCE, add_documents, take_snapshot

from asergraph.core.data_directory import DATA_ENTRIES

FORMATS_PAGE = Path(__file__).parents[3] / "docs" / "reference" / "formats.md"


def read_files(directory):
    return {path.relative_to(directory): path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_the_documented_backup_is_complete(graph, tmp_path):
    data, restored = graph.settings.data, tmp_path / "restored"
    add_documents(graph, "a", ("1", REASON_SENTENCE))
    expected_graph = take_snapshot(graph)
    for name in DATA_ENTRIES - {"ledger"}:
        path = data / name if "." in name else data / name / "file"
        path.parent.mkdir(exist_ok=True)
        path.write_text(name)
    (block,) = re.findall(r"```sh\n(.*?)\n```", FORMATS_PAGE.read_text("utf-8"), re.DOTALL)
    commands = block.replace("DATA", shlex.quote(str(data))).replace("RESTORED", shlex.quote(str(restored)))
    *archive_commands, rebuild_command = commands.splitlines()

    subprocess.run(["sh", "-ec", "\n".join(archive_commands)], cwd=tmp_path, check=True)
    assert read_files(restored) == {path: value for path, value in read_files(data).items() if path.parts[0] != "neo4j"}

    graph.write("MATCH (n) DETACH DELETE n")
    result = run_cli(*shlex.split(rebuild_command)[1:], settings=graph.settings)
    assert result.returncode == 0, result.stderr
    assert take_snapshot(graph) == expected_graph
