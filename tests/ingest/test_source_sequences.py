"""Seeded random sequences of file operations and commands leave exactly the documents that a plain model predicts.

`--sequence-count N` runs more sequences.
"""

import random
import shutil
import signal
import subprocess
import sys
from collections import Counter
from copy import replace
from pathlib import Path

import pytest
import support.files
from support.cli import build_environment
from support.derived import rebuild_with_derived
from support.files import find_files_containing, write_file, write_records
from support.source_model import SourceModel

from asergraph.core.errors import InputError, NotFoundError
from asergraph.cypher.database import Neo4jDatabase
from asergraph.cypher.provenance import read_stats
from asergraph.ingest.jobs.worker import ingest_texts
from asergraph.ingest.pipeline import ingest_paths
from asergraph.ingest.reextraction import reextract_documents
from asergraph.ingest.removal import remove_sources
from asergraph.model.parser.builtin import WEIGHTS_DIRECTORY

ANIMALS = ("rabbit", "donkey", "turtle", "monkey", "kitten", "lizard", "parrot")
TEXTS = {f"The {animal} slept because it rained.": animal for animal in ANIMALS}
COMMAND_COUNT = 7
KILL_PROBABILITY = 0.2
MAX_KILL_INDEX = {"ingest": 200, "remove": 150, "reextract": 170, "rebuild": 130}  # about the functions that each calls
WEIGHTS_QUERY = "MATCH (n:Eventuality)-[r:Reason]->() RETURN n.text, n.frequency, r.weight, size(r.evidence)"


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("--sequence-count")))


@pytest.fixture(scope="module")
def other_parser(tmp_path_factory):
    """A parser with the built-in one's output and another name, so that `reextract` has work to do."""
    weights = shutil.copytree(WEIGHTS_DIRECTORY, tmp_path_factory.mktemp("parser") / "weights")
    with (weights / "lemmas.json").open("a") as file:
        file.write("\n")
    return f"builtin:{weights}"


class SequenceRunner:
    """Applies each random operation both to the product and to the model."""

    def __init__(self, seed, databases, root):
        self.rng, self.model, self.databases, self.database = (
            random.Random(seed),
            SourceModel(),
            databases,
            databases[0],
        )
        self.corpus, self.feed = root / "corpus", root / "feed"
        self.directories = [self.corpus / "first", self.corpus / "second", self.feed]
        for directory in self.directories:
            directory.mkdir(parents=True)

    def change_file(self):
        operation = self.rng.choice(["write", "write", "edit", "edit", "empty", "copy", "move", "compress", "delete"])
        if operation == "write" or not self.model.disk:
            path = self._choose_new_path(self.rng.choice([".txt", ".jsonl"]))
            return self._write_content(path, self._choose_content(path))
        path = self.rng.choice(sorted(self.model.disk))
        content = self.model.disk[path]
        if operation in ("edit", "empty"):
            return self._write_content(path, self._choose_content(path) if operation == "edit" else ())
        if operation in ("move", "compress", "delete"):
            print("delete", path)
            path.unlink()
            del self.model.disk[path]
        if operation in ("move", "copy"):
            self._write_content(self._choose_new_path(path.suffixes[0]), content)
        elif operation == "compress":
            self._write_content(path.with_suffix("") if path.suffix == ".gz" else Path(f"{path}.gz"), content)
        return None

    def ingest_directory(self):
        directory, prune = self.rng.choice([self.corpus, self.corpus, *self.directories[:2]]), self.rng.random() < 0.3
        self._run_command(
            ["ingest", directory, "--workers", 1, *["--prune"] * prune],
            lambda: self.model.ingest_directory(directory, prune),
            lambda: ingest_paths(self.database, [directory], prune=prune),
            may_fail=not self._has_files(directory),
        )

    def ingest_feed(self):
        prune, replace_ids = self.rng.random() < 0.3, self.rng.random() < 0.3
        print("ingest feed", prune, replace_ids)
        refused_count = self.model.ingest_feed(self.feed, prune, replace_ids)
        try:
            report = ingest_paths(self.database, [self.feed], source="feed", prune=prune, replace=replace_ids)
        except InputError:
            assert refused_count == sum(path.parent == self.feed for path in self.model.disk)
        else:
            assert report.failed_input_count == refused_count

    def post_documents(self):
        documents = [(key, self.rng.choice(list(TEXTS))) for key in self.rng.sample([None, "1", "2"], 2)]
        print("post", documents)
        count_before = self.model.count_texts().total()
        self.model.post_documents(documents)
        outcome = ingest_texts(self.database, "posted", documents)
        assert outcome.added == self.model.count_texts().total() - count_before
        assert outcome.added + outcome.replaced + outcome.unchanged == len(documents)

    def remove_source(self):
        model = self.model
        updates = {path: lambda path=path: model.file_sources.pop(path) for path in sorted(model.file_sources)}
        updates |= {path.parent: lambda path=path: model.remove_directory(path.parent) for path in list(updates)}
        if model.posted:
            updates["posted"] = model.posted.clear
        if model.feed_files:
            updates["feed"] = lambda: (model.feed_files.clear(), model.feed_records.clear())
        if updates:
            name = self.rng.choice(list(updates))
            self._run_command(["remove", name], updates[name], lambda: remove_sources(self.database, [name]))

    def reextract_documents(self):
        self.database = self.rng.choice(self.databases)
        self._run_command(["reextract", "--workers", 1], lambda: None, lambda: reextract_documents(self.database))
        assert len(read_stats(self.database)["made_by"]) <= 1

    def rebuild_graph(self):
        self._run_command(["rebuild"], lambda: None, lambda: rebuild_with_derived(self.database))

    def assert_matches_model(self):
        expected, stats = self.model.count_texts(), read_stats(self.database)
        assert self._read_text_counts() == expected
        assert (stats["documents"], stats["loading"]) == (expected.total(), False)
        assert {text for (text,) in self.database.read("MATCH (p:Passage) RETURN p.text")} == set(expected)

    def assert_no_removed_text(self):
        for text in TEXTS.keys() - self.model.count_texts().keys():
            assert find_files_containing(self.database.settings.data, TEXTS[text]) == []

    def _run_command(self, arguments, update_model, call, may_fail=False):
        """Run `call`, sometimes after the command line `arguments` was killed on its way to the same result."""
        print(*arguments)
        counts_before = self.model.count_texts()
        update_model()
        has_finished = False
        if self.rng.random() < KILL_PROBABILITY:
            result = self._kill_command(arguments)
            assert result.returncode in (-signal.SIGKILL, 0, 3) or may_fail, result.stderr
            if not read_stats(self.database)["loading"]:
                assert self._read_text_counts() in (counts_before, self.model.count_texts())
                has_finished = self._read_text_counts() == self.model.count_texts()
        try:
            call()
        except NotFoundError:
            assert has_finished
        except InputError:
            assert may_fail

    def _kill_command(self, arguments):
        kill_index, settings = self.rng.randint(1, MAX_KILL_INDEX[arguments[0]]), self.database.settings
        result = subprocess.run(
            [sys.executable, "-m", "support.killed_command", str(kill_index), *map(str, arguments)],
            cwd=Path(support.files.__file__).parents[1],
            env=build_environment(settings, {"ASERGRAPH_PARSER": settings.parser}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        print("kill", arguments[0], "at function", kill_index, "status", result.returncode)
        return result

    def _read_text_counts(self):
        texts = {f"{animal} sleep": text for text, animal in TEXTS.items()}
        rows = self.database.read(WEIGHTS_QUERY)
        assert all(frequency == weight == citation_count for _, frequency, weight, citation_count in rows)
        return Counter({texts[row[0]]: row[1] for row in rows})

    def _has_files(self, directory):
        return any(directory in path.parents for path in self.model.disk)

    def _choose_new_path(self, suffix):
        return self.rng.choice(self.directories) / f"{self.rng.choice('abc')}{suffix}"

    def _choose_content(self, path):
        keys = [None] if ".txt" in path.suffixes else self.rng.sample("1234", self.rng.randint(1, 2))
        return tuple((key, self.rng.choice(list(TEXTS))) for key in keys)

    def _write_content(self, path, content):
        print("write", path, content)
        self.model.disk[path] = content
        if ".txt" in path.suffixes:
            write_file(path, "".join(text for _, text in content))
        else:
            write_records(path, *content)


def test_the_graph_follows_the_model(graph, other_parser, tmp_path, seed):
    with Neo4jDatabase(replace(graph.settings, parser=other_parser)) as other_database:
        runner = SequenceRunner(seed, [graph, other_database], tmp_path)
        command_weights = {
            runner.ingest_directory: 7,
            runner.ingest_feed: 4,
            runner.remove_source: 3,
            runner.post_documents: 1,
            runner.reextract_documents: 1,
            runner.rebuild_graph: 1,
        }
        runner.post_documents()
        for _ in range(3):
            runner.change_file()
        for command in runner.rng.choices(list(command_weights), list(command_weights.values()), k=COMMAND_COUNT):
            for _ in range(runner.rng.randint(1, 4)):
                runner.change_file()
            command()
            runner.assert_matches_model()
        ingest_texts(graph, "last", [(None, "It snowed.")])
        remove_sources(graph, ["last"])  # a removal also deletes the text of refused and killed ingests
        runner.assert_no_removed_text()
