"""The examples in docs/reference/python.md."""

import re
from pathlib import Path

from support.service import serve_in_thread

from asergraph.ingest.jobs.worker import run_worker_process


def test_the_examples_in_the_python_reference_run(settings, monkeypatch):
    monkeypatch.setenv("ASERGRAPH_NEO4J_URI", settings.neo4j_uri)
    monkeypatch.setenv("ASERGRAPH_NEO4J_PASSWORD", settings.neo4j_password)
    page = (Path(__file__).parents[2] / "docs" / "reference" / "python.md").read_text()
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    namespace = {}
    with serve_in_thread(settings) as http, run_worker_process(settings):
        code = code.replace("http://127.0.0.1:8000", str(http.base_url)).replace("asergraph-data", str(settings.data))
        exec(code, namespace)
    assert namespace["job"].state == "done"
    assert f"```text\n{namespace['extraction']}\n```" in page
