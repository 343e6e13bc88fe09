"""The local server's home directory, and the process that runs on it."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple

import psutil
from filelock import FileLock

from ...core.atomic_files import write_atomically

DATABASE_NAMES = ("system", "neo4j")  # the user accounts and the graph
STOP_TIMEOUT_SECONDS = 60  # a clean shutdown writes a checkpoint

_LAUNCH_RECORD_KEYS = ("pid", "bolt_port", "http_port", "folder")  # in launch.json, in the order of the fields


class LaunchRecord(NamedTuple):
    """The process and ports of the latest start."""

    pid: int
    bolt_port: int
    http_port: int
    directory: str  # differs from the home directory's path after the data directory is moved or copied


class HomeDirectory:
    """Neo4j's home directory at `path`, normally DATA/neo4j."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.store = path / "data"
        self.password_file = path / "password"
        self.log_directory = path / "logs"
        self.console_log = self.log_directory / "console.log"
        self.last_use_file = path / "last-use"
        self._launch_file = path / "launch.json"

    def create_start_lock(self) -> FileLock:
        """Return the lock that is held while the server is launched or stopped, or its store is replaced."""
        return FileLock(self.path / "start.lock")

    def create_supervisor_lock(self) -> FileLock:
        """Return the lock that a supervisor holds for as long as it monitors the server."""
        return FileLock(self.path / "supervisor.lock")

    def drop_database(self, name: str) -> None:
        """Delete the store files and transaction logs of the database `name`."""
        for subdirectory in ("transactions", "databases"):
            shutil.rmtree(self.store / subdirectory / name, ignore_errors=True)

    def drop_incomplete_databases(self) -> None:
        """Before a launch, delete each database whose creation was interrupted, and mark those yet to be created.

        Neo4j may be unable to open such a database, and no client has written to it.
        """
        for name in DATABASE_NAMES:
            marker = self.store / f"{name}.unfinished"
            if marker.exists() or not (self.store / "databases" / name).exists():
                marker.touch()
                self.drop_database(name)

    def mark_databases_complete(self) -> None:
        """Remove the markers of `drop_incomplete_databases`."""
        for name in DATABASE_NAMES:
            (self.store / f"{name}.unfinished").unlink(missing_ok=True)

    def write_launch_record(self, record: LaunchRecord) -> None:
        """Replace the launch record with `record`, atomically."""
        with write_atomically(self._launch_file) as file:
            file.write(json.dumps(dict(zip(_LAUNCH_RECORD_KEYS, record, strict=True))).encode())

    def read_launch_record(self) -> LaunchRecord | None:
        """Return the launch record, or None if it is missing or truncated."""
        try:
            values = json.loads(self._launch_file.read_text())
        except FileNotFoundError, ValueError:
            return None
        return LaunchRecord(*(values[key] for key in _LAUNCH_RECORD_KEYS))

    def find_process(self) -> psutil.Process | None:
        """Return the running server. Its working directory rules out a reused pid and a copied directory's server."""
        if record := self.read_launch_record():
            with suppress(psutil.Error, FileNotFoundError):
                process = psutil.Process(record.pid)
                arguments = process.cmdline()  # briefly empty while the Java launcher re-executes itself
                if (not arguments or "--console-mode" in arguments) and self.path.samefile(process.cwd()):
                    return process
        return None

    def read_console_log(self) -> str:
        """Return the output of the latest start, or "" if there is none."""
        try:
            return self.console_log.read_text(errors="replace")
        except FileNotFoundError:
            return ""


def is_alive(process: psutil.Process) -> bool:
    """Return True if `process` is running and not a zombie."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def terminate_process(process: psutil.Process, timeout: float = STOP_TIMEOUT_SECONDS) -> None:
    """Send `process` SIGTERM, then SIGKILL after `timeout` seconds. Neo4j recovers from its transaction log."""
    deadline = monotonic() + timeout
    with suppress(psutil.NoSuchProcess):
        if timeout:
            process.terminate()
            process.resume()  # a suspended process would not handle SIGTERM
        while is_alive(process):
            if monotonic() >= deadline:
                process.kill()
            sleep(0.05)
