"""The names of the weight properties of nodes and edges, and the decoding of their values."""

from collections.abc import Iterable, Sequence

from ..core.relation import Origin, RelationType

ALL_ORIGINS = tuple(Origin)


def get_sum_keys(direction: str, types: Iterable[RelationType], origins: Sequence[Origin] = ALL_ORIGINS) -> list[str]:
    """Return the node properties that sum the weights from `origins` of its `types` edges, "out" or "in"."""
    return [f"{direction}_{type}_{origin}" for type in types for origin in origins]


def get_weight_keys(origins: Sequence[Origin] = ALL_ORIGINS) -> list[str]:
    """Return the edge property that holds the weight from each of `origins`."""
    return [f"weight_{origin}" for origin in origins]


def get_share_keys(origins: Sequence[Origin] = ALL_ORIGINS) -> list[str]:
    """Return the weight keys of `origins`, followed by the properties that hold the hedged part of each weight."""
    return get_weight_keys(origins) + [f"hedged_{origin}" for origin in origins]


def sum_weights_by_origin(edges: Iterable[Sequence[float | None]], origins: Sequence[Origin]) -> dict[Origin, float]:
    """Return the nonzero total of each of `origins`. Each of `edges` lists its values of their weight or share keys."""
    columns = zip(origins, zip(*edges, strict=True), strict=False)
    return {origin: total for origin, weights in columns if (total := sum(filter(None, weights)))}


def sum_hedged_weight(edges: Iterable[Sequence[float | None]], origins: Sequence[Origin]) -> float:
    """Return the total hedged weight of `edges`, each of which lists its values of `get_share_keys(origins)`."""
    return sum((share for shares in edges for share in shares[len(origins) :] if share), 0.0)
