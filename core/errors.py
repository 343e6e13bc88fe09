"""Expected errors. Each message is one or two lines for the user, and says how to proceed."""

import importlib.util


class AsergraphError(Exception):
    """The base class of every expected error."""


class InputError(AsergraphError):
    """A file, text, argument or setting is invalid."""


class NotFoundError(AsergraphError):
    """A well-formed identifier is not in the graph or the ledger."""


class DatabaseUnavailableError(AsergraphError):
    """Neo4j cannot be started or reached."""


class QueryTimeoutError(AsergraphError):
    """A query exceeded its timeout."""


class MissingExtraError(AsergraphError):
    """An optional dependency is not installed."""


def require_extra(extra: str, *modules: str) -> None:
    """Raise `MissingExtraError`, with the command that installs `extra`, unless all of `modules` are installed."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise MissingExtraError(f'This needs {module}. In the asergraph checkout, run: pip install ".[{extra}]"')
