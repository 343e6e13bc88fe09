"""The layout and the permissions of a data directory."""

import logging
import stat
from pathlib import Path

LEDGER_DIRECTORY = "ledger"
CATALOG_FILE = "catalog.sqlite"
QUEUE_FILE = "jobs.sqlite"
WORKER_LOCK_FILE = "worker.lock"

# Every top-level entry that asergraph creates in a data directory.
DATA_ENTRIES = frozenset(
    {LEDGER_DIRECTORY, QUEUE_FILE, f"{QUEUE_FILE}-journal", WORKER_LOCK_FILE, "bootstrap", "index", "neo4j", "resolver"}
)

log = logging.getLogger(__name__)


def create_data_directory(data: Path) -> None:
    """Create the directory `data` if necessary, and make its contents accessible to the owner alone.

    A directory that also holds other files, such as a home directory, keeps its mode: only `DATA_ENTRIES` change.
    """
    data.mkdir(0o700, parents=True, exist_ok=True)
    names = {path.name for path in data.iterdir()}
    if names <= DATA_ENTRIES:
        restrict_to_owner(data)
    for name in names & DATA_ENTRIES:
        restrict_to_owner(data / name)


def restrict_to_owner(path: Path) -> None:
    """Clear the group and other permission bits of `path`, if it exists. Log a warning if that is not permitted."""
    try:
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & 0o077:
            path.chmod(mode & ~0o077)
    except FileNotFoundError:
        pass
    except OSError as error:
        log.warning("Cannot restrict %s to its owner: %s.", path, error.strerror)


def is_ledger_directory(directory: Path) -> bool:
    """Return True if `directory` is a ledger or a copy of one, under any name."""
    return (directory / CATALOG_FILE).is_file() and any((directory / name).exists() for name in ("lock", "shards"))


def is_data_directory(directory: Path) -> bool:
    """Return True if `directory` is a data directory or a restored backup of one."""
    return (directory / LEDGER_DIRECTORY / CATALOG_FILE).is_file()
