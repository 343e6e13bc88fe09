"""The original ids of imported eventualities, as references."""

import pytest

from asergraph import KnowledgeGraph, SeveralEventualitiesError


def test_an_imports_own_ids_name_its_eventualities_until_two_imports_share_one(cli, settings, tmp_path):
    def add_import(name, nodes, edges=""):
        (tmp_path / name).mkdir()
        (tmp_path / name / "eventualities.tsv").write_text(f"id\ttext\n{nodes}")
        (tmp_path / name / "relations.tsv").write_text(f"head\ttype\ttail\tweight\n{edges}")
        assert cli("import", tmp_path / name).returncode == 0

    add_import("first", "E1\tit rain\nNode 2\twe leave\nrun\tthey walk\ne4\trun\n", "E1\tResult\tNode 2\t0.25\n")
    with KnowledgeGraph(settings) as graph:
        assert graph.relations("E1", "Node 2") == graph.relations("It rained", "we left")
        assert graph.eventualities("E1", "Result")[0].weights == {"import": 0.25}
        assert graph.eventuality("e4") == graph.eventuality("run") != graph.eventuality("they walk")
        add_import("second", "E1\tit snow\n")
        with pytest.raises(SeveralEventualitiesError) as error_info:
            graph.eventuality("E1")
    assert {node.text for node in error_info.value.eventualities} == {"it rain", "it snow"}
