"""The checks of `asergraph doctor`. Each loads and exercises the component on which it reports."""

import os
import platform
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module, metadata
from typing import Literal, NamedTuple

from ..core.data_directory import is_data_directory
from ..core.errors import AsergraphError, InputError, MissingExtraError, require_extra
from ..core.settings import Settings

# The checks import the rest themselves, so that a broken library fails one check and not the command.

LIBRARIES = """duckdb fastapi ftfy highspy huggingface_hub lemminflect mcp neo4j networkx numba onnx onnxruntime
    openpyxl orjson pyarrow pypdfium2 rapidfuzz regex safetensors scipy sklearn tokenizers turbohtml uvicorn""".split()
EXTRA_LIBRARIES = {"train": ("torch", "transformers", "matplotlib"), "stanza": ("stanza",), "ray": ("ray", "grpc")}
ARTIFACT_COMMANDS = {"bootstrap": "bootstrap", "entailment": "entail learn", "index": "index"}
MIN_FREE_DISK_BYTES = 2**30

# "absent" is an optional component that is not installed; "warning" needs a command, but is no failure.
type CheckStatus = Literal["ok", "absent", "warning", "failed"]
type CheckResult = tuple[CheckStatus, str]


class Finding(NamedTuple):
    """The result of one check."""

    status: CheckStatus
    check: str
    detail: str


def run_checks(settings: Settings) -> Iterator[Finding]:
    """Yield the result of each check of the installation and of the graph that `settings` names. Downloads no model."""
    checks: dict[str, Callable[[], CheckResult]] = {
        "asergraph": _check_version,
        "libraries": _check_libraries,
        "parser": partial(_check_parser, settings),
        "embedding model": partial(_check_embedding_model, settings),
        "NLI model": partial(_check_nli_model, settings),
        "wordnet": partial(_check_wordnet, settings),
        **{f"extra {extra}": partial(_check_extra, extra) for extra in EXTRA_LIBRARIES},
        "data directory": partial(_check_data_directory, settings),
        "java": partial(_check_java, settings),
        "database": partial(_check_database, settings),
        "derived data": partial(_check_derived_data, settings),
        "jobs": partial(_check_jobs, settings),
    }
    for name, check in checks.items():
        try:
            status, detail = check()
        except Exception as error:  # a broken installation can raise anything, and the other checks must still run
            status = "failed"
            detail = str(error) if isinstance(error, AsergraphError) else f"{type(error).__name__}: {error}"
        yield Finding(status, name, " ".join(detail.split()))


def _check_version() -> CheckResult:
    return "ok", f"{metadata.version('asergraph')} on Python {platform.python_version()}"


def _check_libraries() -> CheckResult:
    for name in LIBRARIES:
        import_module(name)
    return "ok", f"imported {len(LIBRARIES)} required libraries"


def _check_parser(settings: Settings) -> CheckResult:
    from ..model.extraction.extractor import get_shared_extractor

    extractor = get_shared_extractor(settings.parser)
    actual = [eventuality.text for eventuality in extractor.extract_text("I was hungry, so I had lunch.").eventualities]
    if actual != (expected := ["i be hungry", "i have lunch"]):
        return "failed", f"Extracted {actual} instead of {expected}. Reinstall asergraph or the parser's models."
    return "ok", extractor.name


def _check_embedding_model(settings: Settings) -> CheckResult:
    from ..model.encoders.model_reference import is_model_available
    from ..model.encoders.pretrained import Embedder

    if not is_model_available(name := settings.embedding_model):
        return "absent", f"{name} is not on this machine; `asergraph index` downloads it"
    return "ok", f"{name}, {Embedder(name).embed(['I was hungry.']).shape[1]} dimensions"


def _check_nli_model(settings: Settings) -> CheckResult:
    from ..model.encoders.model_reference import is_model_available
    from ..model.encoders.pretrained import CrossEncoder

    if not is_model_available(name := settings.nli_model):
        return "absent", f"{name} is not on this machine; `asergraph entail learn` downloads it"
    scores = CrossEncoder(name).predict_log_probabilities([("I had lunch.", "I ate.")])
    return "ok", f"{name}, {scores.shape[1]} labels"


def _check_wordnet(settings: Settings) -> CheckResult:
    from ..model.wordnet import find_wordnet

    if not (wordnet := find_wordnet(settings)):
        return "absent", "install it (Debian: wordnet-base) or set ASERGRAPH_WORDNET, for `index` and `entail learn`"
    return "ok", f"{len(wordnet.get_synsets('eat', 'v'))} senses of the verb 'eat'"


def _check_extra(extra: str) -> CheckResult:
    names = EXTRA_LIBRARIES[extra]
    try:
        require_extra(extra, *names)
    except MissingExtraError as error:
        return "absent", str(error)
    return "ok", ", ".join(f"{name} {import_module(name).__version__}" for name in names)


def _check_data_directory(settings: Settings) -> CheckResult:
    nearest_path = next(path for path in (settings.data, *settings.data.parents) if path.exists())
    if not nearest_path.is_dir() or not os.access(nearest_path, os.W_OK):
        raise InputError(f"{nearest_path} is not a writable directory. Choose another with --data.")
    free_bytes = shutil.disk_usage(nearest_path).free
    if free_bytes < MIN_FREE_DISK_BYTES:
        return "failed", f"The disk of {settings.data} has only {free_bytes >> 20} MiB free. Free some, or use --data."
    state = "" if nearest_path == settings.data else " does not exist yet"
    return "ok", f"{settings.data}{state}; {free_bytes / 2**30:.0f} GiB free"


def _check_java(settings: Settings) -> CheckResult:
    from ..cypher.local_server.install import find_java

    return "ok", "not needed with ASERGRAPH_NEO4J_URI" if settings.neo4j_uri else str(find_java())


def _check_database(settings: Settings) -> CheckResult:
    from ..cypher.local_server.install import NEO4J_VERSION, find_missing_jars
    from ..cypher.provenance import read_stats
    from ..ingest.outdated import count_outdated_documents, format_reextract_hint
    from ..service.knowledge_graph import KnowledgeGraph

    with KnowledgeGraph(settings) as graph:
        local_server = graph.database.local_server
        if local_server and not local_server.home.path.exists():
            if is_data_directory(settings.data):
                return "warning", "The data directory has a ledger but no database. Run `asergraph rebuild`."
            jar_state = "will be downloaded" if find_missing_jars(settings) else "is in the cache"
            return "ok", f"none yet: `asergraph ingest` creates one. Neo4j {NEO4J_VERSION} {jar_state}"
        agent = graph.database.connect().get_server_info().agent
        summary = f"{'local' if local_server else 'your'} {agent}: {graph.stats().title()}"
        if graph.check_load_state() == "abandoned":
            return "warning", f"{summary}. A load was interrupted. Run the command again, or `asergraph rebuild`."
        if outdated_count := count_outdated_documents(read_stats(graph.database)["made_by"]):
            return "warning", f"{summary}. {format_reextract_hint(outdated_count)}"
        return "ok", summary


def _check_derived_data(settings: Settings) -> CheckResult:
    from ..cypher.database import Neo4jDatabase
    from ..cypher.local_server.server import LocalServer
    from ..ingest.derived import list_stale_artifacts
    from ..ingest.ledger.catalog import Ledger, LedgerBusyError

    if not is_data_directory(settings.data):
        return "ok", "none"
    if not settings.neo4j_uri and not LocalServer(settings).home.path.exists():
        return "warning", "not checked, because there is no database"
    try:
        with Neo4jDatabase(settings) as database, Ledger.open(settings.data, wait=False) as ledger:
            commands = [ARTIFACT_COMMANDS[artifact.name] for artifact in list_stale_artifacts(database, ledger)]
    except LedgerBusyError:
        return "warning", "not checked, because another command is using the ledger"
    if commands:
        return "warning", f"older than the ledger; run {' and '.join(f'`asergraph {name}`' for name in commands)}"
    return "ok", "none is older than the ledger"


def _check_jobs(settings: Settings) -> CheckResult:
    from ..ingest.jobs.queue import JobQueue, JobState

    counts = JobQueue(settings.data).count_jobs_by_state()
    summary = ", ".join(f"{count} {state}" for state, count in counts.items() if count) or "none"
    if counts[JobState.FAILED]:
        return "warning", f"{summary}; `asergraph worker --retry-failed` requeues the failed jobs"
    return "ok", summary
