"""Shards: Parquet files with one row for each part of a document, which holds the part's text and extraction."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow.fs import FileSelector, FileSystem

from ...core.atomic_files import TEMPORARY_SUFFIX, rename_atomically
from ...core.eventuality import EventualityOccurrence, ExtractionResult
from ...core.relation import Origin, Relation, RelationType
from .catalog import Ledger
from .identifiers import create_hasher

CONFIDENCE_DECIMALS = 6

type ShardRow = dict[str, Any]


def _build_list_type(**fields: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(fields))


SHARD_SCHEMA = pa.schema(
    {
        "shard": pa.string(),
        "part": pa.string(),
        "extractor": pa.string(),
        "text": pa.string(),
        "words": pa.int32(),
        "sentences": _build_list_type(start=pa.int32(), stop=pa.int32()),
        "skipped": _build_list_type(start=pa.int32(), reason=pa.string()),
        "eventualities": _build_list_type(
            id=pa.string(),
            text=pa.string(),
            name=pa.string(),
            pattern=pa.string(),
            negated=pa.bool_(),
            structure=pa.string(),
            start=pa.int32(),
            stop=pa.int32(),
            sentence=pa.int32(),
        ),
        "relations": _build_list_type(
            head=pa.string(),
            type=pa.string(),
            tail=pa.string(),
            confidence=pa.float64(),
            passage=pa.int32(),
            head_index=pa.int32(),
            tail_index=pa.int32(),
            connective=pa.string(),
            start=pa.int32(),
            stop=pa.int32(),
            origin=pa.string(),  # since format 2
            hedged=pa.bool_(),  # since format 2
        ),
        "passages": _build_list_type(start=pa.int32(), stop=pa.int32(), text=pa.string()),
        "parse": pa.binary(),  # since format 2; only for input that was already parsed
    }
)


def build_shard_row(part: str, extractor: str, text: str, extraction: ExtractionResult) -> ShardRow:
    """Return the row for the part with the key `part`, whose `text` gave `extraction` under `extractor`."""
    return build_relation_columns(part, text, extraction, extraction.relations) | {
        "extractor": extractor,
        "text": text,
        "words": extraction.word_count,
        "sentences": extraction.sentences,
        "skipped": extraction.skipped,
        "eventualities": [
            (node.id, node.text, node.name, node.pattern, node.negated, node.structure, *node.center, node.sentence)
            for node in extraction.eventualities
        ],
    }


def build_relation_columns(
    part: str, text: str, extraction: ExtractionResult, relations: Iterable[Relation]
) -> ShardRow:
    """Return the `part`, `relations` and `passages` columns for `relations` among the eventualities of `extraction`.

    A relation's passage is the span of `text` that covers the sentences of its endpoints, and its connective.
    """
    passage_indexes: dict[tuple[int, int], int] = {}
    entries = []
    for relation in relations:
        head, tail = extraction.eventualities[relation.head], extraction.eventualities[relation.tail]
        span = relation.connective_span
        offsets = (*extraction.sentences[head.sentence], *extraction.sentences[tail.sentence], *(span or ()))
        passage_index = passage_indexes.setdefault((min(offsets), max(offsets)), len(passage_indexes))
        edge = (head.id, relation.type.value, tail.id, round(relation.confidence, CONFIDENCE_DECIMALS))
        location = (passage_index, relation.head, relation.tail, relation.connective, *(span or (None, None)))
        entries.append((*edge, *location, relation.origin.value, relation.hedged))
    passages = [(start, stop, text[start:stop]) for start, stop in passage_indexes]
    return {"part": part, "relations": entries, "passages": passages}


def decode_extraction(row: ShardRow) -> ExtractionResult:
    """Return the extraction that `build_shard_row` stored in `row`, which may be of either format."""
    eventualities = [
        EventualityOccurrence(
            *(entry[field] for field in ("id", "text", "name", "pattern", "negated", "structure")),
            center=_get_span(entry),
            sentence=entry["sentence"],
        )
        for entry in row["eventualities"]
    ]
    relations = [
        Relation(
            entry["head_index"],
            RelationType(entry["type"]),
            entry["tail_index"],
            origin=Origin(entry.get("origin") or Origin.CONNECTIVE),
            connective=entry["connective"],
            connective_span=None if entry["start"] is None else _get_span(entry),
            confidence=entry["confidence"],
            hedged=bool(entry.get("hedged")),
        )
        for entry in row["relations"]
    ]
    skipped = [(entry["start"], entry["reason"]) for entry in row["skipped"]]
    return ExtractionResult(eventualities, relations, list(map(_get_span, row["sentences"])), row["words"], skipped)


def _get_span(entry: dict[str, Any]) -> tuple[int, int]:
    return entry["start"], entry["stop"]


def build_shard_table(shard: str, rows: Sequence[ShardRow]) -> pa.Table:
    """Return `rows` as the table of the shard named `shard`. A missing column is null."""
    return pa.Table.from_pylist([row | {"shard": shard} for row in rows], SHARD_SCHEMA)


def encode_shard(table: pa.Table) -> pa.Buffer:
    """Return the Parquet bytes of a shard's `table`."""
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", use_dictionary=False, write_statistics=False)
    return sink.getvalue()


def store_shard(ledger: Ledger, shard: str, data: pa.Buffer) -> None:
    """Atomically write `data` as the file of `shard` in `ledger`."""
    temporary_path = ledger.get_temporary_path()
    temporary_path.write_bytes(data)
    rename_atomically(temporary_path, ledger.get_shard_path(shard))


@dataclass(frozen=True)
class ShardInbox:
    """A directory, local or in an object store, where workers write shards for the coordinator to commit."""

    filesystem: FileSystem
    directory: str

    @classmethod
    def for_ledger(cls, ledger: Ledger, location: str | None = None) -> Self:
        """Create the inbox of `ledger`: under `location`, a URI or a path, or by default in the ledger's directory."""
        if location:
            filesystem, root = FileSystem.from_uri(location if "://" in location else Path(location).absolute())
            inbox = cls(filesystem, f"{root.rstrip('/')}/{ledger.get_state('id')}")
        else:
            inbox = cls(*FileSystem.from_uri(ledger.directory / "inbox"))
        inbox.filesystem.create_dir(inbox.directory)
        return inbox

    def write_shard(self, rows: Sequence[ShardRow]) -> str:
        """Write `rows` as a shard and return its name. Idempotent, since the name is a hash of their part keys."""
        shard = create_hasher(*(row["part"] for row in rows)).hexdigest()
        temporary_path = f"{self.directory}/{token_hex(8)}.{TEMPORARY_SUFFIX}"
        with self.filesystem.open_output_stream(temporary_path) as file:
            file.write(encode_shard(build_shard_table(shard, rows)))
        self.filesystem.move(temporary_path, self._get_path(shard))
        return shard

    def commit_shard(self, ledger: Ledger, shard: str) -> None:
        """Move `shard` into `ledger` and register its parts. Raise `pyarrow.ArrowInvalid` if its file is truncated."""
        with self.filesystem.open_input_file(self._get_path(shard)) as file:
            data = file.read_buffer()
        pq.read_metadata(pa.BufferReader(data))  # a truncated file must not replace a shard of the same name
        store_shard(ledger, shard, data)
        ledger.register_shard(shard)
        self.filesystem.delete_file(self._get_path(shard))

    def recover_pending_shards(self, ledger: Ledger) -> None:
        """Commit to `ledger` the complete shards of an interrupted run, and delete the other files."""
        for file in self.filesystem.get_file_info(FileSelector(self.directory)):
            if file.extension == "parquet":
                with suppress(pa.ArrowInvalid):  # truncated by a power failure
                    self.commit_shard(ledger, file.base_name.removesuffix(".parquet"))
                    continue
            with suppress(FileNotFoundError):  # a surviving worker may have just renamed it
                self.filesystem.delete_file(file.path)

    def _get_path(self, shard: str) -> str:
        return f"{self.directory}/{shard}.parquet"
