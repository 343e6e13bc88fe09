"""Bootstrapping on a corpus with a planted rule: tidying verbs follow "Then", and mishap verbs follow "But"."""

import json
import random
import re

import pytest
from support.cli import build_environment
from support.ledgers import take_snapshot
from support.written_parses import parse_text

from asergraph.cli.main import main
from asergraph.core.conllu import format_document
from asergraph.core.document import Document
from asergraph.ingest.bootstrap import pipeline
from asergraph.ingest.bootstrap.artifact import BootstrapArtifact
from asergraph.ingest.bootstrap.paper_training import train_paper_classifier
from asergraph.ingest.ledger import Ledger
from asergraph.model.bootstrap.bilstm.options import BiLstmOptions
from asergraph.model.bootstrap.bilstm.training import BiLstmTrainer
from asergraph.model.bootstrap.pair_classifier import PairClassifier

OPENING_VERBS = ["opened=open", "lifted=lift", "carried=carry", "filled=fill"]
TIDYING_VERBS = ["closed=close", "washed=wash", "cleaned=clean"]
MISHAP_VERBS = ["dropped=drop", "broke=break", "lost=lose"]
OBJECTS = ["box", "bottle", "cup", "bag", "pot", "basket", "glass", "case", "bowl", "plate"]
SMALL_PAPER_OPTIONS = ["--paper", "--min-frequency", "1", "--lstm-width", "8", "--hidden-width", "16"]


def build_clause(subject, verb, noun):
    form = verb.partition("=")[0]
    return f"{subject}/PRP/nsubj/{form} {verb}/VBD/root the/DT/det/{noun} {noun}/NN/obj/{form} ."


def write_stories(path, count, seed=0, marked_fraction=0.6):
    """Write `count` stories of two sentences to `path` as CoNLL-U, of which `marked_fraction` have a connective."""
    rng, paragraphs = random.Random(seed), []
    for _ in range(count):
        connective, verbs = rng.choice([("Then/RB/advmod", TIDYING_VERBS), ("But/CC/cc", MISHAP_VERBS)])
        subject, verb = rng.choice(["she", "he", "we"]), rng.choice(verbs)
        prefix = f"{connective}/{verb.partition('=')[0]} " if rng.random() < marked_fraction else ""
        first_clause = build_clause(subject, rng.choice(OPENING_VERBS), rng.choice(OBJECTS))
        paragraphs.append(f"{first_clause} | {prefix}{build_clause(subject, verb, rng.choice(OBJECTS))}")
    text, sentences = parse_text(" || ".join(paragraphs))
    path.write_text(format_document(Document(None, text), sentences))
    return path


@pytest.fixture
def run_command(settings, monkeypatch, caplog):
    """A function that runs a command in this process, which has already imported torch, and returns its status."""
    for name, value in build_environment(settings).items():
        monkeypatch.setenv(name, value)

    def run_command(*args):
        caplog.clear()
        return main(list(map(str, args)))

    return run_command


def read_bootstrap_edges(database):
    query = "MATCH (a)-[r]->(b) WHERE r.weight_bootstrap > 0 RETURN a.text, type(r), b.text, r.weight_bootstrap"
    return sorted(map(tuple, database.read(query)))


def has_tidying_verb(text):
    return any(verb.partition("=")[2] in text.split() for verb in TIDYING_VERBS)


def test_edges_are_added_applied_replaced_and_removed(run_command, graph, cli, tmp_path, caplog):
    assert run_command("ingest", write_stories(tmp_path / "stories.conllu", 200)) == 0
    initial_snapshot = take_snapshot(graph)
    assert run_command("bootstrap", "--iterations", "2", "--lstm-width", "8") == 0
    assert "--lstm-width is ignored without --paper" in caplog.text
    edges = read_bootstrap_edges(graph)
    assert len(edges) > 20 and all(weight > 0.45 for *_, weight in edges)
    report = (graph.settings.data / "bootstrap" / "report.md").read_text()
    occurrence_count = re.search(r"Found (\d+) relations", caplog.text)[1]
    assert f"| All | {occurrence_count} |" in report and "\n| 2 |" in report

    new_path = write_stories(tmp_path / "more.conllu", 40, seed=1, marked_fraction=0.5)
    result = cli("extract", "--bootstrapped", new_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert " numpy\n" in result.stderr and " torch\n" not in result.stderr
    relations = json.loads(result.stdout)["relations"]
    confidences = [relation["confidence"] for relation in relations if relation["origin"] == "bootstrap"]
    assert len(confidences) > 5
    assert len({(relation["head"], relation["tail"]) for relation in relations}) == len(relations)
    assert run_command("ingest", new_path, "--bootstrapped") == 0
    added_weight = sum(edge[3] for edge in read_bootstrap_edges(graph)) - sum(edge[3] for edge in edges)
    assert added_weight == pytest.approx(sum(confidences), abs=0.005)
    assert run_command("remove", new_path) == 0
    assert read_bootstrap_edges(graph) == edges

    assert run_command("remove", "bootstrap") == 0
    assert take_snapshot(graph) == initial_snapshot
    assert run_command("bootstrap", "--apply") == 0
    assert read_bootstrap_edges(graph) == edges
    assert run_command("bootstrap", "--iterations", "1", "--core-size", "2", "--threshold", "0.99") == 0
    assert read_bootstrap_edges(graph) == []


def interrupt(*args, **kwargs):
    raise KeyboardInterrupt


def test_the_bundled_classifier_needs_no_training_and_labeling_resumes(
    run_command, graph, tmp_path, monkeypatch, caplog
):
    assert run_command("ingest", write_stories(tmp_path / "a.conllu", 10, marked_fraction=0), "--bootstrapped") == 0
    edges, artifact = read_bootstrap_edges(graph), BootstrapArtifact(graph)
    assert edges
    assert run_command("bootstrap") == 0
    assert "unchanged: adaptation needs 100 seeds" in caplog.text
    assert read_bootstrap_edges(graph) == edges

    artifact.classifier_path.unlink()
    assert run_command("remove", "bootstrap") == 0
    predict_relations, calls = PairClassifier.predict_relations, []

    def record_call(classifier, extracted_texts):
        calls.extend(Ledger.is_locked(graph.settings.data) for _ in extracted_texts)
        return predict_relations(classifier, extracted_texts)

    monkeypatch.setattr(PairClassifier, "predict_relations", record_call)
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "label_ledger", interrupt)
        assert run_command("bootstrap", "--apply") == 130
    assert read_bootstrap_edges(graph) == []
    assert run_command("bootstrap", "--apply") == 0
    assert read_bootstrap_edges(graph) == edges
    assert calls == [False]  # the only part was labeled once, without the lock
    assert not artifact.checkpoint_directory.exists() and not artifact.classifier_path.exists()


def test_the_papers_classifier_learns_the_rule_and_resumes(run_command, graph, tmp_path, monkeypatch, caplog):
    assert run_command("ingest", write_stories(tmp_path / "stories.conllu", 200)) == 0
    args = ["bootstrap", *SMALL_PAPER_OPTIONS, "--hide", "1", "--batch-size", "16", "--learning-rate", "0.01"]
    args += ["--iterations", "4", "--threshold", "0.3"]
    assert run_command(*args) == 0
    edges = read_bootstrap_edges(graph)
    assert len(edges) > 20
    assert sum((type == "Precedence") == has_tidying_verb(tail) for _, type, tail, _ in edges) > 0.7 * len(edges)
    assert (graph.settings.data / "bootstrap" / "report.png").read_bytes().startswith(b"\x89PNG")

    run_iteration = BiLstmTrainer.run_iteration
    with monkeypatch.context() as patch:
        patch.setattr(BiLstmTrainer, "run_iteration", lambda self: interrupt() if self.history else run_iteration(self))
        assert run_command(*args) == 130
    assert run_command(*args) == 0
    assert "Resuming after iteration 1" in caplog.text and "Iteration 1 " not in caplog.text
    assert read_bootstrap_edges(graph) == edges


def test_a_checkpoint_resumes_only_on_the_same_ledger_and_is_deleted_by_a_removal(run_command, graph, tmp_path, caplog):
    artifact = BootstrapArtifact(graph)

    def is_resumed():
        caplog.clear()
        train_paper_classifier(artifact, BiLstmOptions(iterations=1, min_frequency=1, lstm_width=4, vocabulary=100))
        return "Resuming" in caplog.text

    assert run_command("ingest", write_stories(tmp_path / "a.conllu", 10)) == 0
    assert not is_resumed()
    assert run_command("ingest", tmp_path / "a.conllu") == 0
    assert is_resumed()
    assert run_command("ingest", write_stories(tmp_path / "b.conllu", 10, seed=1)) == 0
    assert not is_resumed()

    with artifact.lock():  # as a running `bootstrap` holds it
        assert run_command("remove", tmp_path / "b.conllu") == 0
    assert list(artifact.checkpoint_directory.rglob("core.npy"))
    assert run_command("ingest", tmp_path / "a.conllu") == 0
    assert not artifact.checkpoint_directory.exists()


def test_the_papers_classifier_accepts_glove_or_a_pretrained_encoder(run_command, graph, tmp_path):
    assert run_command("ingest", write_stories(tmp_path / "few.conllu", 10)) == 0
    (glove_path := tmp_path / "glove.txt").write_text("she 1 0 0\nclosed 0 1 0\nbroke 0 0 1\n")
    small_options = [*SMALL_PAPER_OPTIONS, "--iterations", "1", "--threshold", "0.01"]
    for encoder_options in (["--glove", glove_path], ["--encoder", "pretrained"]):
        assert run_command("bootstrap", *small_options, *encoder_options) == 0
        assert len({type for _, type, _, _ in read_bootstrap_edges(graph)}) >= 4  # a type from each category


def test_errors_name_the_missing_input(run_command, settings, tmp_path, capsys):
    def get_error_message(*args):
        assert run_command(*args) == 1
        return capsys.readouterr().err

    path = write_stories(tmp_path / "a.conllu", 5, marked_fraction=0)
    assert "no ledger" in get_error_message("bootstrap")
    assert "no ledger" in get_error_message("bootstrap", "--apply")
    assert run_command("extract", path, "--bootstrapped", "--workers", "1") == 0
    assert not settings.data.exists()
    assert run_command("ingest", path) == 0
    assert "no seeds" in get_error_message("bootstrap", *SMALL_PAPER_OPTIONS)
    assert "absent.txt" in get_error_message("bootstrap", "--paper", "--glove", tmp_path / "absent.txt")
    assert run_command("ingest", write_stories(path, 5, marked_fraction=1)) == 0
    assert "nothing to label" in get_error_message("bootstrap", *SMALL_PAPER_OPTIONS)
    assert run_command("bootstrap") == 0
