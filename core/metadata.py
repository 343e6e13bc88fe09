"""A document's metadata: the short scalar fields of its record."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any

MAX_METADATA_FIELDS = 64
MAX_FIELD_NAME_LENGTH = 100
MAX_FIELD_VALUE_LENGTH = 256

type MetadataValue = str | bool | int | float
type Metadata = dict[str, MetadataValue]


def select_metadata(fields: Iterable[tuple[str, Any]]) -> Metadata:
    """Return the first `MAX_METADATA_FIELDS` of `fields`, pairs of a name and a value, that are short scalars."""
    metadata: Metadata = {}
    for name, value in fields:
        if 0 < len(name) <= MAX_FIELD_NAME_LENGTH and (scalar := _convert_scalar(value)) is not None:
            metadata.setdefault(_replace_surrogates(name), scalar)
            if len(metadata) == MAX_METADATA_FIELDS:
                break
    return metadata


def flatten_fields(record: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield the names and values of `record`. The field b of a nested object a has the name "a.b"."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{inner_name}", inner_value) for inner_name, inner_value in value.items())
        else:
            yield name, value


def encode_metadata(metadata: Mapping[str, MetadataValue] | None) -> str | None:
    """Return `metadata` as canonical JSON, or None if it is empty."""
    return json.dumps(metadata, ensure_ascii=False, sort_keys=True, separators=(",", ":")) if metadata else None


def decode_metadata(encoded: str | None) -> Metadata:
    """Return the metadata that `encode_metadata` turned into `encoded`."""
    return json.loads(encoded) if encoded else {}


def _convert_scalar(value: Any) -> MetadataValue | None:
    match value:
        case str():
            return _replace_surrogates(value) if 0 < len(value) <= MAX_FIELD_VALUE_LENGTH else None
        case int():
            return value if abs(value) < 2**63 else _convert_scalar(str(Decimal(value)))
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case date() | time():
            return value.isoformat()
    return None


def _replace_surrogates(text: str) -> str:
    return text if text.isascii() else text.encode(errors="replace").decode()
