"""The rows that each import reader passes to the ledger, and their validation."""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, Protocol

import pyarrow as pa

from ...core.conllu import find_tree_error
from ...core.delimited import normalize_field_name
from ...core.document import Skip
from ...core.eventuality import compute_eventuality_id, parse_structure
from ...core.lexicon import NEGATIONS
from ...core.relation import Origin, RelationType

MAX_TEXT_CHARACTERS = 2000
UNKNOWN_PATTERN = "unknown"

type LedgerRow = dict[str, object]  # the values of one row by column name


class NormalizedEventuality(NamedTuple):
    """An imported eventuality in our canonical form. `structure` is empty if its tree is unknown."""

    text: str
    name: str
    pattern: str
    negated: bool
    structure: str


class ImportBatch(NamedTuple):
    """Valid rows in one of the ledger's import schemas, and a Skip for each invalid row."""

    rows: pa.RecordBatch
    skips: list[Skip]


class GraphReader(Protocol):
    """Reads a graph in one format. `workers` is the number of processes that it may use."""

    def read_nodes(self, workers: int) -> Iterator[ImportBatch]:
        """Yield batches in the ledger's NODE_SCHEMA."""
        ...

    def read_edges(self, workers: int) -> Iterator[ImportBatch]:
        """Yield batches in the ledger's EDGE_SCHEMA."""
        ...

    def read_aliases(self) -> Iterator[ImportBatch]:
        """Yield batches in the ledger's ALIAS_SCHEMA."""
        ...


def build_verbatim_eventuality(text: str, name: str, pattern: str, structure: str) -> NormalizedEventuality:
    """Return the eventuality whose canonical form is `text`. `structure` is dropped unless it is a tree over it."""
    try:
        is_tree = not find_tree_error([word.head for word in parse_structure(text, structure)])
    except ValueError:
        is_tree = False
    negated = not NEGATIONS.isdisjoint(text.lower().split())
    return NormalizedEventuality(text, name, pattern or UNKNOWN_PATTERN, negated, structure if is_tree else "")


def build_node_row(alias: str, eventuality: NormalizedEventuality, frequency: float) -> LedgerRow:
    """Return the row for `eventuality`, whose id in the input is `alias`. Raise ValueError if a value is invalid."""
    text, name, pattern, negated, structure = eventuality
    if not alias or not text:
        raise ValueError("an eventuality with no id or no words")
    if len(text) > MAX_TEXT_CHARACTERS or len(name) > 2 * MAX_TEXT_CHARACTERS:
        raise ValueError(f"an eventuality of more than {MAX_TEXT_CHARACTERS:,} characters")
    if not 0 <= frequency < math.inf:
        raise ValueError(f"a frequency of {frequency}")
    return {
        "alias": alias,
        "id": compute_eventuality_id(text),
        "text": text,
        "name": name,
        "pattern": pattern,
        "negated": negated,
        "structure": structure,
        "frequency": frequency,
    }


def build_edge_row(
    head: str, tail: str, relation_type: str, origin: str, weight: float, hedged_weight: float, line: int
) -> LedgerRow:
    """Return the row for an edge between the aliases `head` and `tail`, which the input has at `line`.

    `relation_type` and `origin` may have any letter case. Raise ValueError if a value is invalid.
    """
    if not 0 <= weight < math.inf:
        raise ValueError(f"a weight of {weight}")
    if not 0 <= hedged_weight <= weight:
        raise ValueError(f"a hedged_weight of {hedged_weight}, which is not between 0 and the weight, {weight}")
    return {
        "head": head,
        "tail": tail,
        "type": _parse_enum_value(RelationType, relation_type),
        "origin": _parse_enum_value(Origin, origin),
        "weight": weight,
        "hedged_weight": hedged_weight,
        "line": line,
    }


def build_batch(rows: list[LedgerRow], skips: list[Skip], schema: pa.Schema) -> ImportBatch:
    """Return `rows` in `schema`, together with `skips`."""
    return ImportBatch(pa.RecordBatch.from_pylist(rows, schema), skips)


@cache
def _parse_enum_value(enumeration: type[RelationType | Origin], name: str) -> str:
    for member in enumeration:
        if normalize_field_name(member) == normalize_field_name(name):
            return member.value
    raise ValueError(f"{name[:40]!r} is none of {', '.join(enumeration)}")
