import tempfile
from pathlib import Path

import pytest

from asergraph.core.errors import InputError
from asergraph.core.eventuality import compute_eventuality_id
from asergraph.ingest.exchange import manifest
from asergraph.ingest.exchange.manifest import ExportManifest

FORMAT_1_FILES = {
    "eventualities.tsv": "id\ttext\tname\tpattern\tfrequency\tnegated\tstructure\n"
    f"{compute_eventuality_id('ice melt')}\tice melt\tice melts\ts-v\t1\tfalse\t\n",
    "relations.tsv": "head\ttype\ttail\tweight\torigin\n",
}
NEW_FILES = {"eventualities.tsv": "new nodes", "relations.tsv": "new edges"}
USER_ALIASES = {"aliases.tsv": "alias\tid\nthaw\t1\n"}


def write_files(directory, files):
    for name, content in files.items():
        (directory / name).write_text(content, newline="")


def read_files(directory):
    return {path.name: path.read_text() for path in directory.iterdir() if not path.name.startswith(".")}


def install_export(directory, files):
    with tempfile.TemporaryDirectory(prefix=".", dir=directory) as staging_directory:
        write_files(Path(staging_directory), files)
        ExportManifest(directory).install_files(Path(staging_directory), r"(aliases|entailments)\.tsv")


def test_only_unmodified_files_of_earlier_export_are_deleted(tmp_path):
    install_export(tmp_path, dict.fromkeys([*NEW_FILES, "aliases.tsv", "entailments.tsv", "KG.db"], "old"))
    write_files(tmp_path, {"entailments.tsv": "edited"})
    install_export(tmp_path, NEW_FILES)
    assert read_files(tmp_path) == NEW_FILES | {"entailments.tsv": "edited", "KG.db": "old"}
    write_files(tmp_path, USER_ALIASES)
    install_export(tmp_path, NEW_FILES)
    assert read_files(tmp_path).items() > USER_ALIASES.items()
    with pytest.raises(InputError, match="aliases.tsv is not an earlier export"):
        install_export(tmp_path, NEW_FILES | {"aliases.tsv": "new aliases"})


def test_edited_export_is_not_replaced(tmp_path):
    install_export(tmp_path, dict.fromkeys(NEW_FILES, "old"))
    write_files(tmp_path, {"relations.tsv": "edited"})
    with pytest.raises(InputError, match="relations.tsv was modified after it was exported"):
        install_export(tmp_path, NEW_FILES)
    assert read_files(tmp_path) == {"eventualities.tsv": "old", "relations.tsv": "edited"}


def test_format_1_export_is_replaced_unless_edited(tmp_path):
    write_files(tmp_path, FORMAT_1_FILES | {"eventualities.tsv": FORMAT_1_FILES["eventualities.tsv"] + "7\tmine\n"})
    with pytest.raises(InputError, match="is not an earlier export"):
        install_export(tmp_path, NEW_FILES)
    write_files(tmp_path, FORMAT_1_FILES | USER_ALIASES)
    install_export(tmp_path, NEW_FILES)
    assert read_files(tmp_path) == NEW_FILES | USER_ALIASES


def test_interrupted_export_can_be_repeated(tmp_path, monkeypatch):
    def rename_until_relations(source, target):
        if target.name == "relations.tsv":
            raise KeyboardInterrupt
        source.replace(target)

    install_export(tmp_path, dict.fromkeys(NEW_FILES, "old"))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(manifest, "rename_atomically", rename_until_relations)
        install_export(tmp_path, dict.fromkeys(NEW_FILES, "interrupted"))
    assert read_files(tmp_path) == {"eventualities.tsv": "interrupted", "relations.tsv": "old"}
    install_export(tmp_path, NEW_FILES)
    assert read_files(tmp_path) == NEW_FILES
