import csv
import io
import logging

import pytest

from asergraph.cli.main import main
from asergraph.model.entailment.solvers import ALGORITHMS

HEADER = "premise\thypothesis\tscore\n"
CHAIN = HEADER + "sprint\trun\t0.9\nrun\tmove\t0.8\nsprint\tmove\t0.4\nmove\trun\t0.1\n"


@pytest.fixture
def run_solve(tmp_path, capsys, caplog):
    """A function that runs the command on a table, and returns its status, data rows and messages."""

    def run_solve(table, *options):
        (tmp_path / "scores.tsv").write_bytes(table.encode())
        caplog.set_level(logging.INFO)
        status = main(["entail", "solve", str(tmp_path / "scores.tsv"), "--lambda", "0.5", *options])
        output = capsys.readouterr()
        rows = list(csv.reader(io.StringIO(output.out), delimiter="\t"))
        assert rows[:1] == ([] if status else [["premise", "hypothesis"]])
        return status, rows[1:], output.err + caplog.text

    return run_solve


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_edge_is_printed(run_solve, algorithm):
    status, rows, messages = run_solve(CHAIN, "--algorithm", algorithm)
    implied = [] if algorithm == "no-trans" else [["sprint", "move"]]
    assert (status, rows) == (0, [["run", "move"], *implied, ["sprint", "run"]])
    assert ("proved optimal" in messages) == (algorithm in ("exact-graph", "exact-forest", "lp-relax"))


@pytest.mark.parametrize(("default", "edges"), [("0.4", 3), ("-1e4", 1), ("-inf", 1)])
def test_default_score_determines_implied_edges(run_solve, default, edges):
    assert len(run_solve(HEADER + "a\tb\t0.9\nb\tc\t0.8\n", "--default-score", default)[1]) == edges


def test_timeout_is_reported(run_solve):
    status, rows, messages = run_solve(CHAIN, "--algorithm", "exact-forest", "--time-limit", "0")
    assert (status, len(rows)) == (0, 3)
    assert "not proved optimal" in messages


def test_predicate_names_round_trip(run_solve):
    names = ["007", "7", "7.0", "NA", "nan", "null", "=1+1", "-2", 'say "hi"', '"so" far', '"open', "a,b", "#x", "café"]
    _, rows, _ = run_solve(HEADER + "".join(f"{name}\tX be Y\t1\n" for name in names))
    assert rows == [[name, "X be Y"] for name in sorted(names)]


def test_a_spreadsheet_export_reads_like_a_clean_file(run_solve):
    export = (
        '\ufeffScores\r\n\r\nScore;Hypothesis;PREMISE\r\n0,9;run;"sprint"\r\n0,8;move;run\r\n;;\r\n0,4;move;sprint\r\n'
    )
    assert run_solve(export)[:2] == run_solve(CHAIN)[:2]


def test_infinite_scores_are_constraints_and_their_conflicts_are_named(run_solve):
    status, rows, messages = run_solve(HEADER + "a\tb\tinf\nb\tc\tInfinity\na\tc\t-inf\n")
    assert (status, rows) == (0, [["a", "b"]])
    assert "'b' -> 'c' is required but left out" in messages


def test_a_table_without_rows_gives_a_header(run_solve):
    assert run_solve(HEADER)[:2] == (0, [])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (HEADER + "a\tb\t1\nb\tc\tNaN\n", "scores.tsv:3: the score 'NaN' is not a number"),
        (HEADER + "a\tb\t\n", "scores.tsv:2: the score '' is not a number"),
        (HEADER + "a\t\t1\n", "scores.tsv:2: the hypothesis is empty"),
        (HEADER + "a\tb\n", "scores.tsv:2: a row of 2 cells"),
        (HEADER + "a\tb\t1\na\tb\t0\n", "'a' -> 'b' is listed with two scores"),
        ("premise\thypothesis\tlabel\na\tb\t1\n", "no field 'score'"),
    ],
)
def test_invalid_table_is_rejected_with_its_cause(run_solve, table, message):
    status, _, messages = run_solve(table)
    assert status == 1
    assert message in messages
