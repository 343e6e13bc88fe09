"""The benchmark command runs, on inputs too small to measure anything."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from asergraph.core.settings import Settings
from asergraph.cypher.local_server.server import LocalServer

BENCHMARK_SCRIPT = Path(__file__).parents[1] / "benchmarks" / "run.py"


@pytest.mark.jvm
def test_results_cover_each_interface_and_name_skipped_peers(tmp_path):
    sizes = "--words 100 --graph 200 600 --requests 10".split()
    result = subprocess.run(
        [sys.executable, BENCHMARK_SCRIPT, tmp_path, "--only", "extract", "query", *sizes],
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    rows = json.loads((tmp_path / "results.json").read_text())
    assert all(row["feature"] in result.stdout for row in rows)
    assert {row["interface"] for row in rows if row["feature"].endswith("one hop")} == {"CLI", "REST", "Python"}
    assert [row["note"] for row in rows if row["interface"] == "peer"] == [
        "not run: give --spacy",
        "not run: give --stanza",
        "DuckDB in memory; answers that agree: 1 of 1",
    ]
    (imported,) = (row["metrics"] for row in rows if row["feature"].startswith("import"))
    assert (imported["eventualities"], imported["edges"]) == (200, 600)
    assert not LocalServer(Settings(data=tmp_path / "generated-200-600-data")).get_address()
