"""`asergraph doctor` reports on what it has loaded. tests/ingest/test_stored.py covers its warnings."""

import json
import os
import sys
from copy import replace

import pytest
from support.cli import run_cli

from asergraph.cli.diagnostics import run_checks
from asergraph.core.settings import Settings
from asergraph.ingest.ledger.catalog import Ledger


def test_a_working_installation_passes(settings):
    result = run_cli("doctor", settings=settings)
    assert result.returncode == 0, result.stdout
    assert "Neo4j/2026." in result.stdout and "warning" not in result.stdout


def test_components_that_are_installed_but_do_not_load_fail(settings, tmp_path):
    for name in ("highspy", "torch"):
        (tmp_path / f"{name}.py").write_text(f"raise ImportError('{name} was built for another platform')")
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text("{}")
    env = {
        "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path]),
        "ASERGRAPH_EMBEDDING_MODEL": tmp_path / "model",
        "HF_HOME": tmp_path / "empty cache",
    }
    result = run_cli("doctor", "--json", settings=replace(settings, neo4j_password="not-the-password"), env=env)
    assert result.returncode == 1
    findings = {finding["check"]: finding for finding in json.loads(result.stdout)}
    for check, expected_text in {
        "libraries": "highspy was built for another platform",
        "embedding model": str(tmp_path / "model"),
        "database": "ASERGRAPH_NEO4J_PASSWORD",
        "extra train": "torch was built for another platform",
    }.items():
        assert findings[check]["status"] == "failed" and expected_text in findings[check]["detail"]
    assert [findings[check]["status"] for check in ("parser", "NLI model")] == ["ok", "absent"]
    assert "not-the-password" not in result.stdout + result.stderr


@pytest.mark.slow
def test_a_restored_backup_is_told_to_rebuild_and_no_server_is_created(tmp_path):
    settings = Settings(data=tmp_path / "restored")
    with Ledger.open(settings.data, create=True):
        pass
    findings = {finding.check: finding for finding in run_checks(settings)}
    assert findings["database"].status == "warning" and "asergraph rebuild" in findings["database"].detail
    assert not (settings.data / "neo4j").exists()
