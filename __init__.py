"""Turns English text into a knowledge graph of what happens and why.

    asergraph.extract("I was hungry, so I had lunch.")
    asergraph.open_graph("asergraph-data").eventualities("I am hungry", "Result")
    asergraph.Client("http://127.0.0.1:8000").relations("I am hungry", "I have lunch")

Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .core.errors import AsergraphError, DatabaseUnavailableError, InputError, NotFoundError, QueryTimeoutError
    from .core.relation import Origin, RelationType
    from .service.client import Client
    from .service.entailment_solver import solve_entailment
    from .service.errors import ServiceError, SeveralEventualitiesError, UnknownEventualityError
    from .service.handlers.extraction import extract
    from .service.knowledge_graph import KnowledgeGraph, open_graph

_EXPORTS_BY_MODULE = {
    "core.errors": ("AsergraphError", "DatabaseUnavailableError", "InputError", "NotFoundError", "QueryTimeoutError"),
    "core.relation": ("Origin", "RelationType"),
    "service.client": ("Client",),
    "service.entailment_solver": ("solve_entailment",),
    "service.errors": ("ServiceError", "SeveralEventualitiesError", "UnknownEventualityError"),
    "service.handlers.extraction": ("extract",),
    "service.knowledge_graph": ("KnowledgeGraph", "open_graph"),
}

__all__ = [
    "AsergraphError",
    "Client",
    "DatabaseUnavailableError",
    "InputError",
    "KnowledgeGraph",
    "NotFoundError",
    "Origin",
    "QueryTimeoutError",
    "RelationType",
    "ServiceError",
    "SeveralEventualitiesError",
    "UnknownEventualityError",
    "extract",
    "open_graph",
    "solve_entailment",
]


def __getattr__(name: str) -> Any:
    for module, names in _EXPORTS_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
