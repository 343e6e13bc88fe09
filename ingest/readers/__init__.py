"""Reads documents from files of every supported format, in parts of bounded size."""

from ...core.streams import IncompleteFile, get_display_name
from .chunking import get_extraction_skips
from .dispatch import read_documents, stream_documents
from .files import find_files
from .options import FORMATS, ReadOptions
from .records import split_document

__all__ = [
    "FORMATS",
    "IncompleteFile",
    "ReadOptions",
    "find_files",
    "get_display_name",
    "get_extraction_skips",
    "read_documents",
    "split_document",
    "stream_documents",
]
