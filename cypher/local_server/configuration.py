"""The local server's ports, memory, password, configuration file and JVM options."""

import hashlib
import os
import re
import secrets
import shlex
import socket
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import psutil

from ...core.atomic_files import write_atomically
from ...core.errors import InputError
from ...core.settings import ENVIRONMENT_PREFIX, Settings
from .home_directory import HomeDirectory

HOST = "127.0.0.1"
USER = "neo4j"
DATABASE_NAME = "neo4j"

MIB, GIB = 2**20, 2**30
MIN_MEMORY_BYTES = 512 * MIB
MIN_HEAP_BYTES = 384 * MIB
MIN_IMPORTER_HEAP_BYTES = 768 * MIB  # its read buffers can exhaust a heap of 400 MiB
MAX_HEAP_BYTES = 8 * GIB
CGROUP_LIMIT_FILES = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
PASSWORD_HASH_ITERATIONS = 1024
MAX_INDEX_WORKERS = 8  # each has a buffer for each index that is being populated

JAVA_OPTIONS = (
    "-Djava.net.preferIPv4Stack=true",
    "-XX:+UseParallelGC",  # G1's concurrent threads would compete with the parser on a machine with few cores
    "-XX:+ExitOnOutOfMemoryError",  # the next command restarts the server
    "-XX:-UsePerfData",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:MetaspaceSize=256m",  # otherwise class loading triggers full collections
    f"-XX:CompilerDirectivesFile={Path(__file__).with_name('compiler.conf')}",
    "-XX:-BytecodeVerificationRemote",  # every jar's checksum is pinned
    "--enable-native-access=ALL-UNNAMED",
    "--sun-misc-unsafe-memory-access=allow",
    *(
        f"--add-opens=java.base/{package}=ALL-UNNAMED"
        for package in ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
    ),
)


class MemoryAllocation(NamedTuple):
    """The sizes of the JVM's heap and of Neo4j's page cache, in bytes."""

    heap_size: int
    page_cache_size: int


def allocate_memory(settings: Settings) -> MemoryAllocation:
    """Divide `settings.neo4j_memory`, by default a third of the machine's or container's memory.

    Raises:
        InputError: The setting is malformed, below `MIN_MEMORY_BYTES` or above the available memory.
    """
    limits = [file.read_text().strip() for file in CGROUP_LIMIT_FILES if file.is_file()]
    available = min([psutil.virtual_memory().total, *(int(limit) for limit in limits if limit.isdigit())])
    total = max(available // 3, MIN_MEMORY_BYTES)
    if requested := settings.neo4j_memory:
        match = re.fullmatch(r"(\d+(?:\.\d+)?) *([mg])(?:i?b)?", requested.strip().lower())
        total = int(float(match[1]) * (GIB if match[2] == "g" else MIB)) if match else 0
        if not MIN_MEMORY_BYTES <= total <= available:
            raise InputError(
                f"ASERGRAPH_NEO4J_MEMORY is {requested!r}. Expected a size from {MIN_MEMORY_BYTES // MIB}m "
                f"to {available // MIB}m, such as 2g."
            )
    heap_size = min(max(total * 2 // 5, MIN_HEAP_BYTES), MAX_HEAP_BYTES)
    return MemoryAllocation(heap_size, total - heap_size)


def build_java_options(settings: Settings, min_heap_bytes: int = 0) -> list[str]:
    """Return the JVM options for `settings` and a heap of at least `min_heap_bytes`, with the user's options last."""
    heap_mib = max(allocate_memory(settings).heap_size, min_heap_bytes) // MIB
    return [*JAVA_OPTIONS, f"-Xms{heap_mib // 2}m", f"-Xmx{heap_mib}m", *shlex.split(settings.neo4j_java_options or "")]


def build_java_environment(home: HomeDirectory) -> dict[str, str]:
    """Return the environment for a JVM on `home`: no secrets, no other Neo4j's variables, and a UTF-8 locale."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.upper().startswith(("NEO4J_", ENVIRONMENT_PREFIX))
    }
    return inherited | {"NEO4J_HOME": str(home.path), "LC_ALL": "C.UTF-8"}


def find_free_ports(home: HomeDirectory) -> tuple[int, int]:
    """Return ports for Bolt and HTTP: those last used on `home` if they are free, so that Browser's URL stays valid."""
    record = home.read_launch_record()
    preferred_ports = (record.bolt_port, record.http_port) if record and record.directory == str(home.path) else (0, 0)
    with ExitStack() as listeners:
        bolt_port, http_port = (listeners.enter_context(_bind_port(port)).getsockname()[1] for port in preferred_ports)
    return bolt_port, http_port


def _bind_port(preferred_port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, preferred_port))
    except OSError:
        return socket.create_server((HOST, 0))


def write_configuration(home: HomeDirectory, settings: Settings, bolt_port: int, http_port: int) -> None:
    """Write conf/neo4j.conf in `home` for `settings` and the two ports, and restrict `home` to its owner."""
    home.path.chmod(0o700)
    for name in ("conf", "logs"):
        (home.path / name).mkdir(exist_ok=True)
    template = Path(__file__).with_name("neo4j.conf").read_text()
    page_cache_size = allocate_memory(settings).page_cache_size
    index_workers = min(os.process_cpu_count() or 1, MAX_INDEX_WORKERS)
    configuration = template.format(
        bolt_port=bolt_port, http_port=http_port, page_cache_size=page_cache_size, index_workers=index_workers
    )
    (home.path / "conf" / "neo4j.conf").write_text(configuration)


def ensure_password(home: HomeDirectory) -> None:
    """Generate a password if `home` has none. Replacing a lost password resets the accounts but keeps the graph."""
    if not home.password_file.exists():
        home.drop_database("system")
        with write_atomically(home.password_file, private=True) as file:
            file.write(secrets.token_hex(16).encode())
    home.password_file.chmod(0o600)  # an archive or a copy may not have preserved the mode
    (home.store / "dbms").mkdir(parents=True, exist_ok=True)
    (home.store / "dbms" / "auth.ini").write_text(_format_credentials(read_password(home)))


def read_password(home: HomeDirectory) -> str:
    """Return the password of the server on `home`."""
    return home.password_file.read_text().strip()


def _format_credentials(password: str) -> str:
    """Return what `neo4j-admin dbms set-initial-password` writes, without a JVM start or a password in `ps`."""
    salt = secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(PASSWORD_HASH_ITERATIONS):
        digest = hashlib.sha256(digest).digest()
    return f"{USER}:SHA-256,{digest.hex()},{salt.hex()},{PASSWORD_HASH_ITERATIONS}:\n"
