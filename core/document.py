"""The items that readers yield."""

from dataclasses import dataclass

from .metadata import Metadata
from .sentence import Sentence


@dataclass(slots=True)
class Document:
    """A document, or one part of a long one. Parts come in order and are split at blank lines where possible."""

    id: str | None  # None if the input has no id
    text: str
    line: int = 1  # the input line on which this part starts
    offset: int = 0  # the number of characters of the document before this part
    last: bool = True  # False while more parts follow
    sentences: list[Sentence] | None = None  # the trees of CoNLL-U input, with offsets into `text`
    spans_lines: bool = False  # True if each line break in `text` is also one in the input
    is_record: bool = False  # True for a row or a JSON value, False for the prose of a whole file
    metadata: Metadata | None = None  # the same for every part
    archive_member: str | None = None  # the path of its file inside a ZIP archive


@dataclass(frozen=True, slots=True)
class Skip:
    """Input that was not ingested, with its location and the reason."""

    file: str
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.reason}"
