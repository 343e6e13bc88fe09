"""Kills `asergraph ingest`, one of its workers or Neo4j at seeded random times, and checks the resulting graph.

    python benchmarks/kills.py first.jsonl second.jsonl --kills 30

A round ingests the files in order into a new data directory. Each ingest is killed up to `--burst` times, and then
runs to completion. All nodes, edges and properties must then equal those of a round without kills.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil

from asergraph.core.settings import Settings
from asergraph.cypher.database import Neo4jDatabase
from asergraph.cypher.local_server.server import LocalServer
from asergraph.cypher.provenance import read_stats
from asergraph.ingest.executors import process_pool

ALL_ELEMENTS_QUERY = """
MATCH (n) WHERE NOT n:AsergraphLedger RETURN labels(n) AS key, properties(n) AS properties
UNION ALL MATCH (head)-[edge]->(tail) RETURN [head.id + type(edge) + tail.id] AS key, properties(edge) AS properties
"""


def start_ingest(settings: Settings, file: Path) -> psutil.Popen:
    """Start an ingest of `file` into `settings.data` and its local Neo4j."""
    command = [Path(sys.executable).with_name("asergraph"), "--data", settings.data, "ingest", file, "--workers", "2"]
    environment = os.environ | {"ASERGRAPH_NEO4J_URI": ""}
    return psutil.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)


def run_ingest(settings: Settings, file: Path) -> float:
    """Ingest `file` into `settings.data`, and return the duration in seconds. Exits if the ingest fails."""
    start_time, ingest = time.monotonic(), start_ingest(settings, file)
    stderr = ingest.communicate()[1]
    if ingest.returncode not in (0, 3):
        sys.exit(f"An ingest failed without being killed:\n{stderr}")
    return time.monotonic() - start_time


def kill_during_ingest(settings: Settings, file: Path, delay: float, target: str) -> str | None:
    """Kill `target` after `delay` seconds of an ingest of `file`. Return what was killed, or None if it finished."""
    ingest = start_ingest(settings, file)
    with suppress(subprocess.TimeoutExpired):
        ingest.communicate(timeout=delay)
        return None
    try:
        workers = [child for child in ingest.children() if child.cmdline()[-1:] == [process_pool.__name__]]
        if target == "neo4j" and (server := LocalServer(settings).home.find_process()):
            server.kill()
        elif target == "worker" and workers:
            workers[0].kill()
        else:
            target = "ingest"
            ingest.kill()
    except psutil.NoSuchProcess:
        return None
    finally:
        ingest.communicate()
    return target


def hash_graph(settings: Settings) -> str:
    """Return a hash of all nodes, edges, properties and statistics in the graph of `settings`."""
    with Neo4jDatabase(settings) as database:
        rows = database.read(ALL_ELEMENTS_QUERY, timeout=3600)
        lines = sorted(json.dumps([sorted(key), properties], sort_keys=True) for key, properties in rows)
        return hashlib.sha256(json.dumps([lines, read_stats(database) | {"version": ""}]).encode()).hexdigest()


class FaultInjector:
    """Performs `max_kills` kills, at most `burst` for each ingest, within the clean `durations` of the ingests."""

    def __init__(self, seed: int, max_kills: int, burst: int, durations: list[float]) -> None:
        self._rng, self._max_kills, self._burst, self._durations = Random(seed), max_kills, burst, durations
        self.kill_counts: Counter[str] = Counter()

    def inject_faults(self, settings: Settings, file: Path, file_index: int) -> None:
        """Start and disrupt ingests of `file`, the round's input at `file_index`, into `settings.data`."""
        for _ in range(min(self._burst, self._max_kills - self.kill_counts.total())):
            delay = self._rng.uniform(0, self._durations[file_index])
            target = self._rng.choice(["ingest", "ingest", "worker", "neo4j"])
            if not (killed_target := kill_during_ingest(settings, file, delay, target)):
                return
            self.kill_counts[killed_target] += 1
            print(f"Killed {killed_target} {delay:.1f} s into {file.name}.", file=sys.stderr)


def run_round(files: list[Path], injector: FaultInjector | None) -> tuple[str, list[float]]:
    """Ingest `files` with the faults of `injector`. Return the graph's hash, and each final ingest's duration."""
    with TemporaryDirectory() as directory:
        settings, durations = Settings(data=Path(directory), neo4j_uri=None), []
        try:
            for file_index, file in enumerate(files):
                if injector:
                    injector.inject_faults(settings, file, file_index)
                durations.append(run_ingest(settings, file))
            return hash_graph(settings), durations
        finally:
            LocalServer(settings).stop()


def main() -> None:
    """Run rounds until the requested number of kills is reached, and print the counts as JSON."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--kills", type=int, default=30)
    parser.add_argument("--burst", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    expected_hash, durations = run_round(args.files, None)
    injector, round_count = FaultInjector(args.seed, args.kills, args.burst, durations), 0
    while injector.kill_counts.total() < args.kills:
        round_count += 1
        if run_round(args.files, injector)[0] != expected_hash:
            sys.exit(f"The graph of round {round_count} differs from the graph without kills.")
    print(json.dumps({"rounds": round_count, "kills": injector.kill_counts, "same_graph": True}))


if __name__ == "__main__":
    main()
