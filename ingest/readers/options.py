"""The supported input formats, and the options of the readers."""

import re
from dataclasses import dataclass
from pathlib import Path

from ...core.streams import get_format_suffix

_SUFFIX_FORMATS = "txt md html pdf docx epub jsonl json csv tsv xlsx parquet srt vtt eml mbox conllu zip".split()
FORMATS = (*_SUFFIX_FORMATS, "lines", "wikiextractor")

FORMAT_BY_SUFFIX = {f".{name}": name for name in _SUFFIX_FORMATS} | {
    ".text": "txt",
    ".markdown": "md",
    ".htm": "html",
    ".xhtml": "html",
    ".ndjson": "jsonl",
}
HIDDEN_PREFIXES = (".", "~$", "__MACOSX")
DEFAULT_TEXT_FIELD = "text"
CHAT_FIELDS = ("messages.content", "conversations.value")  # read from a record that lacks the default text field

_WIKIEXTRACTOR_NAME = re.compile(r"wiki_\d{2,}(\.bz2)?")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file: its format, the names of its text, id and metadata fields, and its encoding."""

    format: str | None = None  # None selects the format by the file's suffix
    text_field: str = DEFAULT_TEXT_FIELD
    id_field: str | None = None  # None uses "id" if the records have it
    encoding: str = "utf-8"
    metadata_fields: tuple[str, ...] | None = None  # None selects every short scalar field


def has_known_format(path: Path) -> bool:
    """Return True if the name of `path` shows a supported format, so that it is read from a directory or archive."""
    return get_format_suffix(path) in FORMAT_BY_SUFFIX or _WIKIEXTRACTOR_NAME.fullmatch(path.name) is not None
