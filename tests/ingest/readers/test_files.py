"""A directory search omits what asergraph itself wrote."""

import shutil

import pytest
from support.files import write_file

from asergraph.core.errors import InputError
from asergraph.ingest.exchange.exporter import export_graph
from asergraph.ingest.ledger import Ledger
from asergraph.ingest.readers import find_files


def test_exports_backups_and_data_directories_are_not_input(tmp_path):
    data = tmp_path / "data"
    with Ledger.open(data, create=True) as ledger:
        for export_format in ("tsv", "parquet", "neo4j"):
            export_graph(ledger, tmp_path / export_format, export_format)
    shard = write_file(data / "ledger" / "shards" / "0.parquet", "")
    write_file(data / "bootstrap" / "report.md", "A report.")
    shutil.copytree(data, tmp_path / "restored")
    shutil.copytree(data / "ledger", tmp_path / "copy of the ledger")
    (tmp_path / "link.parquet").symlink_to(shard)
    names = ("index/a.txt", "ledger/b.txt", "restored/c.txt", "tsv/d.txt")
    expected_files = [write_file(tmp_path / name, "It rains.") for name in names]
    assert find_files([tmp_path]) == expected_files
    with pytest.raises(InputError, match="no input file"):
        find_files([shard.parent])
