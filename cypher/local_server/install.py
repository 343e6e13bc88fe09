"""Downloads Neo4j's jars into the cache directory, and locates a Java runtime."""

import hashlib
import logging
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from filelock import FileLock
from jgo.constants import MAVEN_CENTRAL_URL
from jgo.util import http
from jgo.util.java import JavaLocator
from tqdm import tqdm

from ...core.atomic_files import write_atomically
from ...core.errors import DatabaseUnavailableError
from ...core.settings import Settings

NEO4J_VERSION = "2026.10.2"
MIN_JAVA_VERSION = 25
MAX_CONCURRENT_DOWNLOADS = 8
DOWNLOAD_TIMEOUT_SECONDS = 30

# The runtime class path of org.neo4j:neo4j and org.neo4j.client:neo4j-browser.
# It excludes parquet-floor: asergraph gives the importer only CSV files.
CHECKSUM_FILE = Path(__file__).with_name("jars.sha256")

log = logging.getLogger(__name__)


class PinnedJar(NamedTuple):
    """A jar's SHA-256 checksum and its path in a Maven repository."""

    sha256: str
    repository_path: str

    @property
    def name(self) -> str:
        """The jar's file name."""
        return PurePosixPath(self.repository_path).name


def get_jar_directory(settings: Settings) -> Path:
    """Return the directory in `settings.cache` that holds this Neo4j version's jars."""
    return settings.cache / f"neo4j-{NEO4J_VERSION}"


def find_missing_jars(settings: Settings) -> list[PinnedJar]:
    """Return the jars that are not in `settings.cache`, or have the wrong checksum there."""
    return [jar for jar in _read_pinned_jars() if not _is_intact(get_jar_directory(settings), jar)]


def install_jars(settings: Settings) -> list[Path]:
    """Download missing or corrupt jars from `settings.maven_url`, and return the class path.

    Raises:
        DatabaseUnavailableError: A download failed or has the wrong checksum.
    """
    directory = get_jar_directory(settings)
    if find_missing_jars(settings):
        directory.mkdir(parents=True, exist_ok=True)
        with FileLock(directory / "download.lock"):
            if missing_jars := find_missing_jars(settings):
                _download_jars(settings.maven_url or MAVEN_CENTRAL_URL, directory, missing_jars)
    return [directory / jar.name for jar in _read_pinned_jars()]


def find_java() -> Path:
    """Return the system's `java` if it is at least `MIN_JAVA_VERSION`, or else download a runtime.

    Raises:
        DatabaseUnavailableError: There is no such runtime, and the download failed.
    """
    try:
        return JavaLocator().locate(MIN_JAVA_VERSION).resolve()
    except Exception as error:  # the download raises the exceptions of several libraries
        raise DatabaseUnavailableError(
            f"Neo4j needs Java {MIN_JAVA_VERSION} or later, and none was found or could be downloaded: install "
            f"OpenJDK {MIN_JAVA_VERSION} and put it on PATH or in JAVA_HOME, or set ASERGRAPH_NEO4J_URI to use "
            "another server."
        ) from error


def _read_pinned_jars() -> list[PinnedJar]:
    return [PinnedJar(*line.split()) for line in CHECKSUM_FILE.read_text().splitlines()]


def _is_intact(directory: Path, jar: PinnedJar) -> bool:
    file = directory / jar.name
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == jar.sha256


def _download_jars(repository_url: str, directory: Path, jars: list[PinnedJar]) -> None:
    log.info("Downloading Neo4j Community %s and Neo4j Browser into %s. This happens once.", NEO4J_VERSION, directory)
    executor = ThreadPoolExecutor(MAX_CONCURRENT_DOWNLOADS)
    try:
        downloads = executor.map(partial(_download_jar, repository_url, directory), jars)
        for _ in tqdm(downloads, total=len(jars), unit="jar", disable=None):
            pass
    finally:
        executor.shutdown(cancel_futures=True)


def _download_jar(repository_url: str, directory: Path, jar: PinnedJar) -> None:
    advice = "Run the command again, or set ASERGRAPH_MAVEN_URL to a mirror or ASERGRAPH_NEO4J_URI to another server."
    try:
        response = http.get(f"{repository_url.rstrip('/')}/{jar.repository_path}", timeout=DOWNLOAD_TIMEOUT_SECONDS)
        response.raise_for_status()
    except OSError as error:  # its message would reveal a password in the mirror's URL
        raise DatabaseUnavailableError(f"Could not download {jar.name} ({type(error).__name__}).\n{advice}") from error
    if hashlib.sha256(response.content).hexdigest() != jar.sha256:
        raise DatabaseUnavailableError(f"The download of {jar.name} has the wrong checksum.\n{advice}")
    with write_atomically(directory / jar.name) as file:
        file.write(response.content)
