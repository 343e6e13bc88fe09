"""A built wheel holds the whole product, and runs outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from support.cli import build_command

ROOT = Path(__file__).parent.parent
PACKAGES = ("cli", "core", "cypher", "evaluation", "ingest", "model", "service")
BUILD_SCRIPT = "import sys, setuptools.build_meta as backend; backend.build_wheel(sys.argv[1])"


def test_the_wheel_is_complete(tmp_path):
    source, site_directory = tmp_path / "source", tmp_path / "site"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, source / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "__init__.py", source)
    expected_names = {
        f"asergraph/{path.relative_to(source).as_posix()}" for path in source.rglob("*") if path.is_file()
    }
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)

    subprocess.run([sys.executable, "-P", "-c", BUILD_SCRIPT, tmp_path], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected_names
        wheel.extractall(site_directory)

    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site_directory)}, "text": True}
    module_path = subprocess.check_output(
        [sys.executable, "-c", "import asergraph; print(asergraph.__file__)"], **options
    )
    assert Path(module_path.strip()).is_relative_to(site_directory)
    output = subprocess.check_output(build_command("extract", "-"), input="I was cold, so I lit a fire.", **options)
    assert json.loads(output)["relations"][0]["type"] == "Result"
