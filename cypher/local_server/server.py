"""Starts, finds and stops the local server, which all commands on a data directory share."""

import logging
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

import psutil
from filelock import Timeout

from ...core.data_directory import create_data_directory
from ...core.errors import AsergraphError, DatabaseUnavailableError
from ...core.settings import Settings
from . import configuration
from .configuration import DATABASE_NAME, HOST, USER
from .home_directory import HomeDirectory, is_alive, terminate_process
from .supervisor import LaunchConfig, SupervisorConfig, start_supervisor

SERVER_CLASS = "org.neo4j.server.Neo4jCommunity"
ADMIN_CLASS = "org.neo4j.cli.AdminTool"

START_TIMEOUT_SECONDS = 900  # crash recovery replays the transaction log first
PROGRESS_INTERVAL_SECONDS = 60
MAX_START_ATTEMPTS = 3
MIN_FREE_DISK_BYTES = 16 * 2**20  # with less, Neo4j cannot create its databases or log the failure

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ServerAddress:
    """The process id, URLs and credentials of a running local server, as `asergraph db status` prints them."""

    pid: int
    uri: str
    browser: str
    user: str
    password: str = field(repr=False)


class LocalServer:
    """The Neo4j server on the data directory `settings.data`."""

    def __init__(self, settings: Settings) -> None:
        self.home = HomeDirectory(settings.data.resolve() / "neo4j")
        self._settings = settings
        self._start_lock = self.home.create_start_lock()
        self._has_logged_start = False

    def get_address(self) -> ServerAddress | None:
        """Return the server's address if it is running and listening on both ports."""
        process, record = self._find_usable_process(), self.home.read_launch_record()
        if not (process and record and {record.bolt_port, record.http_port} <= _get_listening_ports(process)):
            return None
        self.home.mark_databases_complete()
        browser_url = f"http://{HOST}:{record.http_port}/browser/?dbms=bolt://{USER}@{HOST}:{record.bolt_port}"
        password = configuration.read_password(self.home)
        return ServerAddress(record.pid, f"bolt://{HOST}:{record.bolt_port}", browser_url, USER, password)

    def start(self) -> ServerAddress:
        """Start the server unless it is running, and return its address.

        Raises:
            DatabaseUnavailableError: It failed to start, or was stopped while it started.
        """
        for _ in range(MAX_START_ATTEMPTS):
            with self._acquire_start_lock():
                self.home.last_use_file.touch()
                if self._find_usable_process():
                    self._replace_killed_supervisor()
                else:
                    self._launch_server()
            if address := self._wait_until_listening():  # without the lock, so that `stop` can interrupt
                return address
            if not self.home.last_use_file.exists():
                raise DatabaseUnavailableError("The local Neo4j was stopped while it was starting.")
            cause = _find_root_cause(self.home.read_console_log())
            if cause and "already in use" not in cause:
                break  # a retry helps only if the process was killed, or another program took its port
        self._require_disk_space()
        raise DatabaseUnavailableError(
            f"The local Neo4j did not start: {_find_root_cause(self.home.read_console_log()) or 'it exited at once'}\n"
            f"Its log is {self.home.console_log}"
        )

    def stop(self) -> bool:
        """Stop the server, also one that is still starting. Return False if none was running."""
        if not self.home.path.is_dir():
            return False
        with self._acquire_start_lock():
            self.home.last_use_file.unlink(missing_ok=True)  # tells a waiting `start` not to retry
            return self._terminate_server()

    def kill(self, address: ServerAddress) -> None:
        """Kill the server at `address`, unless another command has already replaced it."""
        with self._acquire_start_lock():
            if (process := self.home.find_process()) and process.pid == address.pid:
                terminate_process(process, timeout=0)

    def import_store(self, *arguments: str, working_directory: Path | None = None) -> None:
        """Replace the store with the output of `neo4j-admin database import full ARGUMENTS`, and stop the server.

        The import runs beside the server, so a crash never leaves a partial store. The old store, its transaction logs
        and the server's logs are deleted. Relative paths in `arguments` start at `working_directory`, by default a
        subdirectory of the home directory, and need a directory part such as `./`.

        Raises:
            AsergraphError: The importer failed. The old store is unchanged.
        """
        java_command = self._build_java_command(configuration.MIN_IMPORTER_HEAP_BYTES)
        with self._acquire_start_lock():
            for abandoned_directory in self.home.path.glob("import-*"):
                shutil.rmtree(abandoned_directory, ignore_errors=True)
        with TemporaryDirectory(prefix="import-", dir=self.home.path) as directory:
            staging = HomeDirectory(Path(directory))
            configuration.write_configuration(staging, self._settings, 0, 0)
            report_option = f"--report-file={staging.path / 'import.report'}"
            result = subprocess.run(
                [*java_command, ADMIN_CLASS, "database", "import", "full", DATABASE_NAME, report_option, *arguments],
                cwd=working_directory or staging.path,
                env=configuration.build_java_environment(staging),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
            if result.returncode:
                log.debug("%s", result.stdout)
                cause = _find_root_cause(result.stdout) or result.stdout.strip()[-300:]
                raise AsergraphError(f"Neo4j's importer failed: {cause}")
            with self._acquire_start_lock():
                self._has_logged_start |= self._terminate_server()  # a restart is not worth a message
                for old_directory in (self.home.log_directory, self.home.store):
                    with suppress(FileNotFoundError):
                        old_directory.rename(staging.path / f"old-{old_directory.name}")
                staging.store.rename(self.home.store)

    @contextmanager
    def _acquire_start_lock(self) -> Iterator[None]:
        create_data_directory(self.home.path.parent)
        self.home.path.mkdir(0o700, exist_ok=True)
        with self._start_lock:
            yield

    def _find_usable_process(self) -> psutil.Process | None:
        """Return the server process, unless its directory has moved or its password is lost."""
        record = self.home.read_launch_record()
        is_usable = record and record.directory == str(self.home.path) and self.home.password_file.exists()
        return self.home.find_process() if is_usable else None

    def _terminate_server(self) -> bool:
        if not (process := self.home.find_process()):
            return False
        if self.get_address() and shutil.disk_usage(self.home.path).free >= MIN_FREE_DISK_BYTES:
            terminate_process(process)
        else:  # a clean shutdown can hang during a start, and does on a full disk
            terminate_process(process, timeout=0)
        return True

    def _build_java_command(self, min_heap_bytes: int = 0) -> list[str]:
        from .install import find_java, install_jars  # slow to import, and not needed to find a running server

        java, options = find_java(), configuration.build_java_options(self._settings, min_heap_bytes)
        return [str(java), *options, "-cp", os.pathsep.join(map(str, install_jars(self._settings)))]

    def _require_disk_space(self) -> None:
        if (free_bytes := shutil.disk_usage(self.home.path).free) < MIN_FREE_DISK_BYTES:
            raise DatabaseUnavailableError(
                f"The local Neo4j cannot start: the disk of {self.home.path} has {free_bytes >> 20} MiB free. "
                "Free some disk space, and run the command again."
            )

    def _launch_server(self) -> None:
        home = self.home
        if unusable_process := home.find_process():
            terminate_process(unusable_process, timeout=0)
        self._require_disk_space()
        java_command = self._build_java_command()
        bolt_port, http_port = configuration.find_free_ports(home)
        configuration.write_configuration(home, self._settings, bolt_port, http_port)
        configuration.ensure_password(home)
        home.drop_incomplete_databases()
        if not self._has_logged_start:
            self._has_logged_start = True
            log.info(
                "Starting a local Neo4j for %s. It stays up for later commands, until %g idle minutes or "
                "`asergraph db stop`.",
                home.path.parent,
                self._settings.neo4j_idle_minutes,
            )
        with suppress(FileNotFoundError):
            home.console_log.replace(home.console_log.with_suffix(".previous.log"))
        arguments = [f"--home-dir={home.path}", f"--config-dir={home.path / 'conf'}", "--console-mode"]
        self._start_supervisor(
            LaunchConfig(command=[*java_command, SERVER_CLASS, *arguments], bolt_port=bolt_port, http_port=http_port)
        )

    def _replace_killed_supervisor(self) -> None:
        with suppress(Timeout):
            self.home.create_supervisor_lock().acquire(blocking=False).lock.release()
            self._start_supervisor()

    def _start_supervisor(self, launch_config: LaunchConfig | None = None) -> None:
        config = SupervisorConfig(idle_timeout_seconds=60 * self._settings.neo4j_idle_minutes)
        if launch_config:
            config["launch"] = launch_config
        start_supervisor(self.home, config, configuration.build_java_environment(self.home))

    def _wait_until_listening(self) -> ServerAddress | None:
        """Return None if the process exits. This probes the ports, since a full disk truncates the log."""
        process, start_time, message_count = self.home.find_process(), monotonic(), 0
        while process and is_alive(process):
            if address := self.get_address():
                return address
            with suppress(FileNotFoundError):
                os.utime(self.home.last_use_file)  # the idle timeout must not end a long recovery
            elapsed = monotonic() - start_time
            if elapsed > START_TIMEOUT_SECONDS:
                raise DatabaseUnavailableError(
                    f"The local Neo4j has not started after {START_TIMEOUT_SECONDS} seconds. Run the command again "
                    f"to keep waiting, or `asergraph db stop`. Its log is {self.home.console_log}"
                )
            if elapsed // PROGRESS_INTERVAL_SECONDS > message_count:
                message_count += 1
                log.info("The local Neo4j is still starting. Its log is %s", self.home.console_log)
            sleep(0.1)
        return None


def _get_listening_ports(process: psutil.Process) -> set[int]:
    with suppress(psutil.Error):
        connections = process.net_connections("tcp")
        return {connection.laddr.port for connection in connections if connection.status == psutil.CONN_LISTEN}
    return set()


def _find_root_cause(output: str) -> str | None:
    """Return the innermost exception's message in the JVM's `output`, or else its first error line."""
    causes = re.findall(r"^Caused by: ?(?:[\w.$]+: )?(.+)", output, re.MULTILINE)
    errors = re.findall(r"(?: ERROR |^Error:? |^(?=Unrecognized ))(.+)", output, re.MULTILINE)
    return causes[-1] if causes else errors[0] if errors else None
