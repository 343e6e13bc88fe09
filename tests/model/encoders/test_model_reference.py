import os
import subprocess
import sys

import pytest

from asergraph.core.errors import InputError
from asergraph.model.encoders.model_reference import (
    PINNED_REVISIONS,
    is_model_available,
    resolve_embedding_model,
    resolve_model,
    resolve_nli_model,
)


def test_default_models_are_pinned():
    for model in (resolve_embedding_model(), resolve_nli_model()):
        assert model.id == f"{model.name}@{PINNED_REVISIONS[model.name]}"
        assert resolve_model(model.id) == model


@pytest.mark.parametrize("filename", ["model.safetensors", "tokenizer.json", "1_Pooling/config.json"])
def test_directory_id_is_rejected_after_model_file_changes(tmp_path, monkeypatch, filename):
    directory = tmp_path / "model@home"
    (directory / "1_Pooling").mkdir(parents=True)
    (directory / filename).write_text("first")
    monkeypatch.chdir(tmp_path)
    model = resolve_model("model@home")
    assert model.name == str(directory)
    (directory / "README.md").write_text("not a model file")
    assert resolve_model(model.id) == model
    (directory / filename).write_text("the second")
    assert resolve_model(model.name).revision != model.revision
    with pytest.raises(InputError, match=f"have changed: expected digest {model.revision}"):
        resolve_model(model.id)


def test_missing_directory_is_reported(tmp_path):
    assert is_model_available(str(tmp_path)) and not is_model_available(str(tmp_path / "absent"))
    with pytest.raises(InputError, match="absent does not exist"):
        resolve_model(str(tmp_path / "absent"))


@pytest.mark.slow
def test_recorded_commit_is_loaded_after_main_branch_moves(tmp_path):
    old_commit, new_commit = "a" * 40, "b" * 40
    repository = tmp_path / "models--team--encoder"
    for commit in (old_commit, new_commit):
        (repository / "snapshots" / commit).mkdir(parents=True)
        (repository / "snapshots" / commit / "config.json").write_text(commit[0])
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(new_commit)
    program = f"""
from asergraph.model.encoders.model_reference import resolve_model
for name in ("team/encoder", "team/encoder@{old_commit}"):
    model = resolve_model(name)
    print(model.revision, model.get_file("config.json").read_text())
"""
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    output = subprocess.check_output([sys.executable, "-P", "-c", program], env=environment, text=True)
    assert output.split() == [new_commit, "b", old_commit, "a"]
