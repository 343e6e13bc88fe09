"""Runs the `asergraph` command, with default settings, on a data directory of the benchmark's own."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple, Self

import psutil
from measurement import Metrics

from asergraph.core.settings import Settings
from asergraph.cypher.local_server.server import LocalServer

COMMAND = Path(sys.executable).with_name("asergraph")
EXIT_SKIPPED = 3  # the exit status of a command that skipped some input
SAMPLING_INTERVAL_SECONDS = 0.25


class RunningService(NamedTuple):
    """A running `asergraph serve` and its Neo4j."""

    url: str
    process: psutil.Process
    neo4j: psutil.Process
    start_seconds: float


class Deployment:
    """The data directory `data` of `command`, emptied first if `fresh`. Its Neo4j stops when the `with` block ends."""

    def __init__(self, data: Path, fresh: bool = False, command: Path = COMMAND) -> None:
        self.data, self.server, self._command = data, LocalServer(Settings(data=data)), command
        if fresh and data.exists():
            self.server.stop()
            shutil.rmtree(data)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.server.stop()

    def measure_command(self, *args: object) -> Metrics:
        """Run `asergraph` with `args`, and return its time and peak memory, including its workers and Neo4j."""
        with TemporaryFile() as stderr_file:
            monitor, start_time = _ResourceMonitor(self.server), time.perf_counter()
            process = self.start_command(*args, stdout=subprocess.DEVNULL, stderr=stderr_file)
            with monitor.sample_during(process):
                _, status, resource_usage = os.wait4(process.pid, 0)
                seconds = time.perf_counter() - start_time
            if os.waitstatus_to_exitcode(status) not in (0, EXIT_SKIPPED):
                stderr_file.seek(0)
                sys.exit(f"asergraph {args[0]} failed:\n{stderr_file.read().decode()[-2000:]}")
        peaks = {f"{kind}_mb": peak >> 20 for kind, peak in monitor.peaks.items() if peak}
        return {
            "seconds": seconds,
            "cpu_seconds": resource_usage.ru_utime + resource_usage.ru_stime + monitor.get_neo4j_cpu_seconds(),
        } | peaks

    def read_stats(self) -> dict[str, Any]:
        """Return the output of `stats --json`."""
        return json.loads(self.start_command("stats", "--json", stdout=subprocess.PIPE).communicate()[0])

    def measure_size(self) -> Metrics:
        """Return the graph's counts, and the disk usage of the ledger and Neo4j."""
        stats = self.read_stats()
        disk_usage = {
            f"{subdirectory}_disk_mb": sum(file.stat().st_size for file in (self.data / subdirectory).rglob("*")) >> 20
            for subdirectory in ("ledger", "neo4j")
        }
        return {name: stats[name] for name in ("words", "eventualities", "edges") if stats[name]} | disk_usage

    @contextmanager
    def start_service(self) -> Iterator[RunningService]:
        """Restart Neo4j, so that its plan cache and JIT are cold, and yield a running `serve`."""
        self.server.stop()
        start_time, log_path = time.perf_counter(), self.data.with_suffix(".log")
        with (
            log_path.open("w") as stderr_file,
            self.start_command("serve", "--port", 0, stderr=stderr_file) as process,
        ):
            try:
                while not (address := re.search(r"Serving on (\S+),", log_path.read_text())):
                    if process.poll() is not None:
                        sys.exit(f"asergraph serve failed:\n{log_path.read_text()}")
                    time.sleep(0.05)
                neo4j = self.server.home.find_process()
                assert neo4j
                yield RunningService(address[1], psutil.Process(process.pid), neo4j, time.perf_counter() - start_time)
            finally:
                with suppress(psutil.NoSuchProcess):
                    process.terminate()

    def start_command(self, *args: object, **streams: Any) -> psutil.Popen:
        """Start `asergraph` with `args` and `streams`. Another version's command does not get PYTHONPATH."""
        environment = os.environ | ({} if self._command == COMMAND else {"PYTHONPATH": ""})
        arguments = [str(argument) for argument in (self._command, "--data", self.data, *args)]
        return psutil.Popen(arguments, env=environment, **streams)


def get_cpu_seconds(process: psutil.Process) -> float:
    """Return the user and system CPU time of `process`."""
    return sum(process.cpu_times()[:2])


class _ResourceMonitor:
    """Samples memory and CPU time, since Neo4j is not a child of the command and a load can restart it."""

    def __init__(self, server: LocalServer) -> None:
        self.peaks = {"python": 0, "java": 0}
        self._server = server
        self._initial_cpu_seconds = get_cpu_seconds(neo4j) if (neo4j := server.home.find_process()) else 0.0
        self._cpu_seconds_by_pid = {neo4j.pid: self._initial_cpu_seconds} if neo4j else {}

    def get_neo4j_cpu_seconds(self) -> float:
        return sum(self._cpu_seconds_by_pid.values()) - self._initial_cpu_seconds

    @contextmanager
    def sample_during(self, command: psutil.Process) -> Iterator[None]:
        done = threading.Event()

        def sample_until_done() -> None:
            while not done.wait(SAMPLING_INTERVAL_SECONDS):
                self._sample(command)
            self._sample(command)

        thread = threading.Thread(target=sample_until_done)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def _sample(self, command: psutil.Process) -> None:
        memory_usage = dict.fromkeys(self.peaks, 0)
        with suppress(psutil.Error):
            if neo4j := self._server.home.find_process():
                self._cpu_seconds_by_pid[neo4j.pid] = get_cpu_seconds(neo4j)
                memory_usage["java"] = neo4j.memory_info().rss
            for member in [command, *command.children(recursive=True)]:
                memory_usage["java" if member.name() == "java" else "python"] += member.memory_info().rss
        self.peaks = {kind: max(peak, memory_usage[kind]) for kind, peak in self.peaks.items()}
