"""Executes requests against Neo4j. The REST server, the command line and the library all use this class."""

import threading
from pathlib import Path
from typing import Any, Literal, Unpack, override

from pydantic import BaseModel

from ..core.errors import AsergraphError, NotFoundError
from ..core.settings import Settings
from ..cypher.checkpoint import GRAPH_FORMAT, LoadMonitor, LoadStatus
from ..cypher.database import Neo4jDatabase, require_data_directory
from ..cypher.provenance import read_stats
from ..ingest.jobs.queue import JobOutcome
from ..ingest.jobs.worker import ingest_texts
from ..ingest.ledger.catalog import LEDGER_DIRECTORY, Ledger
from ..ingest.outdated import count_outdated_documents, format_reextract_hint
from .errors import GraphLookupError, UnknownEventualityError
from .graph_api import ENDPOINTS, GraphApi
from .handlers.context import HandlerContext
from .schemas.documents import DocumentRemoval, DocumentsArgument, NewDocuments
from .schemas.requests import FilteredRequest, GraphRequest
from .schemas.responses import LOADING_WARNING, GraphResponse
from .schemas.uploads import FileArguments, FileOptions, FileOutcome

LoadState = Literal["complete", "running", "abandoned"]


class KnowledgeGraph(GraphApi):
    """The graph that `settings` locates. Threads may share it.

    With `wait=False`, calls raise `DatabaseUnavailableError` while the local Neo4j restarts, instead of blocking.
    """

    def __init__(self, settings: Settings, wait: bool = True) -> None:
        self.settings = settings
        self.database = Neo4jDatabase(settings, wait=wait)
        self.context = HandlerContext(settings, self.database)
        self.unfinished_load_seen = threading.Event()  # set whenever a call finds one, for `load_recovery`
        self._load_monitor = LoadMonitor(self.database)

    def __repr__(self) -> str:
        return f"KnowledgeGraph({str(self.settings.data)!r})"

    @override
    def close(self) -> None:
        self.database.close()

    @override
    def execute_request[ResponseT: BaseModel](self, request: GraphRequest[ResponseT]) -> ResponseT:
        endpoint = ENDPOINTS[type(request)]
        if not issubclass(endpoint.response_type, GraphResponse):
            return endpoint.handler(request, self.context)
        status = self._get_load_status()
        if status.format < GRAPH_FORMAT and isinstance(request, FilteredRequest) and request.reads_documents:
            status = self._migrate_graph()
        try:
            response = endpoint.handler(request, self.context)
        except NotFoundError as error:
            raise self._add_lookup_hints(error, status) from None
        return response.model_copy(update={"loading": True}) if self._load_monitor.has_load_since(status) else response

    def add(self, source: str, documents: DocumentsArgument) -> JobOutcome:
        """Ingest `documents` under `source`: a text, a mapping from id to text, or a list of texts or of records.

        A record is a mapping with `text`, and optionally `id` and `metadata`. The call returns once they can be
        queried. Raise `InputError` for an invalid `source` or record, or a repeated id.
        """
        return ingest_texts(self.database, source, NewDocuments.from_argument(source, documents).to_tuples())

    def add_file(self, path: str | Path, **options: Unpack[FileArguments]) -> FileOutcome:
        """Ingest the file `path` as `add` does, under the source `options["source"]`, by default the file's name.

        The other `options` are those of `asergraph ingest`. Raise `InputError` if the file is unreadable or too large.
        """
        from .uploads import read_file, summarize_skips  # imports the readers, which is slow

        file_options = FileOptions.create(name=Path(path).name, **options)
        file = read_file(Path(path), file_options)
        outcome = ingest_texts(self.database, file_options.source or file_options.name, file.documents)
        return FileOutcome(**dict(outcome), **dict(summarize_skips(file)))

    def delete_document(self, source: str, id: str) -> DocumentRemoval:
        """Delete the document `id` of `source`, a name or a path. Raise `NotFoundError` if there is none."""
        from ..ingest.removal import remove_document  # imports the pipelines, which is slow

        return DocumentRemoval(removed=remove_document(self.database, source, id))

    def check_load_state(self) -> LoadState:
        """Return the state of the last load. Raise `DatabaseUnavailableError` if Neo4j does not respond."""
        self.database.ping()
        if not self._get_load_status().loading:
            return "complete"
        # Without the ledger, as in a reader on another machine, running and abandoned loads look alike.
        if not (self.settings.data / LEDGER_DIRECTORY).is_dir() or Ledger.is_locked(self.settings.data):
            return "running"
        return "abandoned" if self._get_load_status().loading else "complete"  # it may have finished just now

    def healthy(self) -> bool:
        """Return whether Neo4j responds and no load has been abandoned."""
        try:
            return self.check_load_state() != "abandoned"
        except AsergraphError:
            return False

    def _get_load_status(self) -> LoadStatus:
        status = self._load_monitor.get_status()
        if status.loading:
            self.unfinished_load_seen.set()
        return status

    def _migrate_graph(self) -> LoadStatus:
        """Migrate the graph unless the ledger is elsewhere or locked, and return the status afterwards."""
        from ..ingest.derived import maintain_derived  # imports the pipelines, which is slow
        from ..ingest.sync import finish_abandoned_load

        if (self.settings.data / LEDGER_DIRECTORY).is_dir() and not Ledger.is_locked(self.settings.data):
            with maintain_derived(self.database):
                finish_abandoned_load(self.database)
        return self._get_load_status()

    def _add_lookup_hints(self, error: NotFoundError, earlier_status: LoadStatus) -> GraphLookupError:
        """Add the reasons why the graph may lack what the corpus has: an unfinished load, or changed rules."""
        lookup_error = error if isinstance(error, GraphLookupError) else GraphLookupError(str(error))
        if self._load_monitor.has_load_since(earlier_status):
            lookup_error.loading = True
            lookup_error.add_hint(LOADING_WARNING)
        if isinstance(error, UnknownEventualityError):
            error.outdated_documents = count_outdated_documents(read_stats(self.database)["made_by"])
            if error.outdated_documents:
                error.add_hint(format_reextract_hint(error.outdated_documents))
        return lookup_error


def open_graph(
    data: str | Path | None = None, *, create: bool = False, parser: str | None = None, **settings: Any
) -> KnowledgeGraph:
    """Open the graph of the data directory `data`. Its local Neo4j starts on first use.

    `data`, `parser` and any other of `settings`, such as `query_timeout`, override their ASERGRAPH_* variables.
    Raise `InputError` for an invalid setting, or if the directory does not exist and `create` is false.
    """
    resolved_settings = Settings.from_environment(data, parser, **settings)
    if not create:
        require_data_directory(resolved_settings)
    return KnowledgeGraph(resolved_settings)
