"""Batches of input that one task has read and left in the inbox for another, so that no text passes the coordinator."""

import hashlib
import pickle
from dataclasses import dataclass
from secrets import token_hex
from typing import Any, NamedTuple

from ..core.document import Document, Skip
from ..core.errors import AsergraphError
from .ledger.shards import ShardInbox


@dataclass(frozen=True, slots=True)
class InboxObject:
    """A pickled value in the file `name` of an inbox. Only the bytes that have `digest` are ever unpickled."""

    name: str
    digest: bytes

    @classmethod
    def write(cls, inbox: ShardInbox, value: object) -> InboxObject:
        """Store `value` in `inbox`, and return its reference."""
        data = pickle.dumps(value)
        reference = cls(f"{token_hex(16)}.batch", hashlib.sha256(data).digest())
        with inbox.filesystem.open_output_stream(reference._get_path(inbox)) as file:
            file.write(data)
        return reference

    def read(self, inbox: ShardInbox) -> Any:
        """Return the value from `inbox`. Raise `AsergraphError` if its file has changed."""
        with inbox.filesystem.open_input_stream(self._get_path(inbox)) as file:
            data = file.read()
        if hashlib.sha256(data).digest() != self.digest:
            raise AsergraphError(f"{self._get_path(inbox)} changed during the ingest. Run the command again.")
        return pickle.loads(data)

    def delete(self, inbox: ShardInbox) -> None:
        """Delete the value's file from `inbox`."""
        inbox.filesystem.delete_file(self._get_path(inbox))

    def _get_path(self, inbox: ShardInbox) -> str:
        return f"{inbox.directory}/{self.name}"


class StoredBatch(NamedTuple):
    """What the coordinator needs to know of a batch."""

    items: list[Document | Skip]  # a part has its text only if that identifies its document
    keys: list[str | None]  # of each item that is a part
    complete_items: InboxObject


class StoredTask(NamedTuple):
    """Parts of a stored batch that are to be extracted."""

    complete_items: InboxObject
    indexes: dict[str, int]  # by key
