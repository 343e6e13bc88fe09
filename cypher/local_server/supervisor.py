"""The background process that launches the local server, and stops it after the idle timeout.

It reads its configuration as JSON from standard input, and closes standard output once the launch record is written.
"""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep
from typing import NotRequired, TypedDict

import psutil
from filelock import Timeout

from .home_directory import HomeDirectory, LaunchRecord, is_alive, terminate_process

POLL_INTERVAL_SECONDS = 0.5
CHECKS_PER_IDLE_TIMEOUT = 100  # listing connections is too slow for every poll

# Starts the command in its arguments and exits, which takes that command out of the caller's process tree.
_DETACH_PROGRAM = "import subprocess, sys; subprocess.Popen(sys.argv[1:], stdin=0, stdout=1, stderr=2)"


class LaunchConfig(TypedDict):
    """The command that starts the server, and the ports on which it will listen."""

    command: list[str]
    bolt_port: int
    http_port: int


class SupervisorConfig(TypedDict):
    """Without `launch`, the supervisor only adopts a running server."""

    idle_timeout_seconds: float
    launch: NotRequired[LaunchConfig]


def start_supervisor(home: HomeDirectory, config: SupervisorConfig, environment: dict[str, str]) -> None:
    """Start a detached supervisor of `home` with `config` and `environment`, and wait for its launch record."""
    home.log_directory.mkdir(exist_ok=True)
    with (home.log_directory / "supervisor.log").open("ab") as error_log:
        subprocess.run(
            [sys.executable, "-I", "-c", _DETACH_PROGRAM, sys.executable, "-P", "-m", __name__, home.path],
            env=environment,
            input=json.dumps(config).encode(),
            stdout=subprocess.PIPE,
            stderr=error_log,
            start_new_session=True,  # Ctrl-C must not reach the shared server
        )


def _supervise_server(home: HomeDirectory, config: SupervisorConfig) -> None:
    """Monitor the running server, which a killed supervisor may have left, or else launch one."""
    server = home.find_process()
    if server is None and "launch" in config:
        server = _launch_server(home, config["launch"])
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if server:
        with suppress(psutil.NoSuchProcess):
            _monitor_server(home, server, config["idle_timeout_seconds"])
        server.wait()


def _launch_server(home: HomeDirectory, config: LaunchConfig) -> psutil.Process:
    with home.console_log.open("wb") as output:
        server = psutil.Popen(config["command"], cwd=home.path, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        home.write_launch_record(LaunchRecord(server.pid, config["bolt_port"], config["http_port"], str(home.path)))
    except OSError:
        server.kill()  # without the record, no command could find or stop it
        raise
    return server


def _monitor_server(home: HomeDirectory, server: psutil.Process, idle_timeout: float) -> None:
    record, last_use = home.read_launch_record(), None
    idle_since = last_check = monotonic()
    while is_alive(server):
        if home.read_launch_record() != record:
            # The directory was deleted or moved. A clean shutdown would write to whatever is now at its path.
            terminate_process(server, timeout=0)
        elif monotonic() - last_check > idle_timeout / CHECKS_PER_IDLE_TIMEOUT:
            last_check = monotonic()
            if (latest_use := _get_last_use_time(home)) != last_use or _has_client(server):
                last_use, idle_since = latest_use, monotonic()
            elif monotonic() - idle_since > idle_timeout:
                with suppress(Timeout), home.create_start_lock().acquire(blocking=False):
                    if _get_last_use_time(home) == last_use:
                        terminate_process(server)
        sleep(POLL_INTERVAL_SECONDS)


def _get_last_use_time(home: HomeDirectory) -> int | None:
    """Commands touch the file, since a short one can connect and disconnect between two checks."""
    with suppress(FileNotFoundError):
        return home.last_use_file.stat().st_mtime_ns


def _has_client(server: psutil.Process) -> bool:
    return any(connection.status == psutil.CONN_ESTABLISHED for connection in server.net_connections("tcp"))


if __name__ == "__main__":
    _home, _config = HomeDirectory(Path(sys.argv[1])), json.load(sys.stdin)
    with suppress(Timeout), _home.create_supervisor_lock().acquire(timeout=4 * POLL_INTERVAL_SECONDS):
        _supervise_server(_home, _config)
