"""Deletes unreferenced shard rows and datasets. Run it only after a sync, which needs the rows that it subtracts."""

import logging

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...core.atomic_files import delete_path
from .catalog import Ledger
from .shards import ShardInbox, encode_shard, store_shard

_FULL_COLLECTION_KEY = "full collection requested"
_INBOX_URIS_KEY = "inbox uris"

log = logging.getLogger(__name__)


def request_full_collection(ledger: Ledger) -> None:
    """Make the next `collect_garbage` on `ledger` also delete the output of failed and interrupted ingests."""
    ledger.set_state(_FULL_COLLECTION_KEY, True)


def record_inbox_use(ledger: Ledger, uri: str, is_in_use: bool) -> None:
    """Record whether the external inbox at `uri` may hold shards of `ledger`, so that a full collection empties it."""
    other_uris = [other for other in ledger.get_state(_INBOX_URIS_KEY) or () if other != uri]
    ledger.set_state(_INBOX_URIS_KEY, [*other_uris, uri] if is_in_use else other_uris)


def collect_garbage(ledger: Ledger) -> None:
    """Delete what was removed from `ledger`, in time proportional to its size unless a full collection is due."""
    if ledger.get_state(_FULL_COLLECTION_KEY):
        collect_abandoned_parts(ledger)
    else:
        _collect_candidates(ledger)


def collect_abandoned_parts(ledger: Ledger) -> None:
    """Delete all text in `ledger` that no source references, including what failed ingests extracted."""
    ledger.catalog.execute(
        """INSERT OR IGNORE INTO garbage_candidates
           SELECT part, shard FROM part_shards WHERE part NOT IN (SELECT part FROM document_parts)"""
    )
    _collect_candidates(ledger)
    for path in list(ledger.directory.glob("shards/*")):
        _compact_shard(ledger, path.stem)  # a resumed ingest can store one part in two shards
    delete_path(ledger.directory / "inbox")
    for uri in ledger.get_state(_INBOX_URIS_KEY) or ():
        try:
            inbox = ShardInbox.for_ledger(ledger, uri)
            inbox.filesystem.delete_dir_contents(inbox.directory)
        except (OSError, pa.ArrowException) as error:
            log.warning("Cannot delete the shards that an interrupted ingest left in --ray-storage: %s", error)
        else:
            record_inbox_use(ledger, uri, is_in_use=False)
    ledger.set_state(_FULL_COLLECTION_KEY, False)


def _collect_candidates(ledger: Ledger) -> None:
    if shards := ledger.query_column("SELECT DISTINCT shard FROM garbage_candidates"):
        unused_parts = """SELECT part FROM garbage_candidates
                          WHERE NOT EXISTS (SELECT 1 FROM document_parts WHERE part = garbage_candidates.part)"""
        with ledger.transaction() as catalog:
            catalog.execute(f"DELETE FROM part_shards WHERE part IN ({unused_parts})")
            catalog.execute(f"DELETE FROM parts WHERE part IN ({unused_parts})")
        for shard in shards:
            _compact_shard(ledger, shard)
        catalog.execute("DELETE FROM garbage_candidates")
    used_keys = {*ledger.sources.get_content_keys("import").values(), *ledger.sources.get_content_keys("run").values()}
    for directory in list(ledger.directory.glob("datasets/*")):
        if directory.name not in used_keys:
            delete_path(directory.rename(ledger.get_temporary_path()))  # so that no dataset is ever incomplete


def _compact_shard(ledger: Ledger, shard: str) -> None:
    path = ledger.get_shard_path(shard)
    used_parts = ledger.query_column("SELECT part FROM part_shards WHERE shard = ?", shard)
    if not used_parts:
        delete_path(path)
    elif len(used_parts) < pq.read_metadata(path).num_rows:
        table = pq.ParquetFile(path).read()
        store_shard(ledger, shard, encode_shard(table.filter(pc.field("part").isin(pa.array(used_parts)))))
