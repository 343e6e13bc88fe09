"""Selects the reader for a file, and detects files that are empty or truncated."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from io import TextIOWrapper
from pathlib import Path

from ...core.conllu import read_conllu
from ...core.delimited import MissingFieldError
from ...core.document import Document, Skip
from ...core.errors import InputError
from ...core.streams import (
    IncompleteFile,
    TruncatedInputError,
    get_display_name,
    get_format_suffix,
    open_text,
    peek_text,
    read_chunks,
    read_lines,
)
from .chunking import MAX_PART_CHARACTERS, join_paragraphs, split_into_parts
from .gutenberg import mask_gutenberg_boilerplate
from .json_records import read_json, read_jsonl
from .lines import has_sentence_per_line, read_line_documents, read_wikiextractor
from .options import FORMAT_BY_SUFFIX, FORMATS, ReadOptions
from .records import read_csv
from .sentence_boundaries import may_refer_back
from .subtitles import read_subtitle_paragraphs

_DEFAULT_OPTIONS = ReadOptions()
_BINARY_FORMATS = ("docx", "eml", "epub", "mbox", "parquet", "pdf", "xlsx", "zip")

log = logging.getLogger(__name__)

# Input without a suffix is plain text unless it starts with one of these.
_FORMAT_SIGNATURES = {
    "jsonl": re.compile(r'\s*(\{\s*"|\[\s*[{"])'),
    "conllu": re.compile(r"\s*(#.*\n)*\d+(-\d+)?(\t[^\t\n]+){9}\n"),
    "html": re.compile(r"\s*<(!doctype html|html)", re.IGNORECASE),
    "srt": re.compile(r"\s*\d+\s*\n[\d:,.]+ --> "),
    "vtt": re.compile(r"WEBVTT\b"),
    "wikiextractor": re.compile(r'\s*<doc id="'),
}
_BINARY_SIGNATURE = re.compile(r"(?P<PDF>%PDF-\d)|(?P<ZIP>PK\x03\x04)")
# The suffixes .json and .jsonl are often interchanged, so the content decides between them.
_JSONL_SIGNATURE = re.compile(r"\s*\{.*\}[ \t]*\n\s*\{")
_JSON_SIGNATURE = re.compile(r'\s*(\[\s*[{\]]|\[\s*\n\s*"|\{[ \t]*\n[ \t]+")')


def read_documents(path: Path | None, options: ReadOptions = _DEFAULT_OPTIONS) -> Iterator[Document | Skip]:
    """Yield the items of `stream_documents(path, options)`, ending with an IncompleteFile if it is empty or truncated.

    The document before an IncompleteFile may lack its last part. Raise InputError if the file is otherwise unreadable.
    """
    is_empty, blank_document = True, None
    try:
        for item in stream_documents(path, options):
            if is_empty:
                if blank_document:
                    yield blank_document
                is_empty = isinstance(item, Document) and item.id is None and not item.text.strip()
                blank_document = item if is_empty else None
            if not is_empty:
                yield item
    except TruncatedInputError as error:
        yield error.skip
    else:
        if is_empty:
            yield IncompleteFile(get_display_name(path), 1, "the file is empty, or contains no text")


def stream_documents(path: Path | None, options: ReadOptions = _DEFAULT_OPTIONS) -> Iterator[Document | Skip]:
    """Yield the document parts in `path` (None is standard input), and a Skip for each malformed record.

    `options` select the format, the fields and the encoding. Raise InputError if the file cannot be read to its end.
    """
    suffix = get_format_suffix(path) if path else ""
    format = options.format or FORMAT_BY_SUFFIX.get(suffix)
    if suffix == ".zip" and format not in ("docx", "epub", "xlsx"):  # options.format is then that of the members
        format = "zip"
    if format is None and suffix[1:2].isalpha():
        raise InputError(f"{path}: unknown format {suffix}. Name one with --format: {', '.join(FORMATS)}.")
    try:
        for item in _read_file(path, format, options):
            if options.metadata_fields == () and isinstance(item, Document):
                item.metadata = None
            yield item
    except MissingFieldError as error:
        flags = ", --id-field and --metadata-fields" if options.metadata_fields else " and --id-field"
        raise InputError(f"{error}\nChoose among them with --text-field{flags}.") from None


def _read_file(path: Path | None, format: str | None, options: ReadOptions) -> Iterator[Document | Skip]:
    if format in _BINARY_FORMATS:
        yield from _read_binary_format(path, format, options)
        return
    with open_text(path, options.encoding) as text:
        file, prefix = get_display_name(path), peek_text(text)
        if not options.format and (signature := _BINARY_SIGNATURE.match(prefix)):
            raise InputError(f"{file}: a {signature.lastgroup} file, not text. Name its format with --format.")
        format = _detect_format(format, prefix)
        if format == "txt" and not options.format and has_sentence_per_line(prefix):
            log.warning("%s: every line is a sentence. If the lines are unrelated, add --format lines.", file)
        yield from _read_text_format(text, file, format, options)


def _read_binary_format(path: Path | None, format: str, options: ReadOptions) -> Iterator[Document | Skip]:
    match format:  # each reader's library is imported on demand, as it slows start-up
        case "parquet":
            from .parquet import read_parquet_documents

            return read_parquet_documents(path, options)
        case "xlsx":
            from .xlsx import read_xlsx

            return read_xlsx(path, options)
        case "pdf":
            from .pdf import read_pdf

            return read_pdf(path)
        case "docx":
            from .docx import read_docx

            return read_docx(path)
        case "epub":
            from .epub import read_epub

            return read_epub(path)
        case "zip":
            from .zip_members import read_zip

            member_format = None if options.format == "zip" else options.format
            return read_zip(path, partial(stream_documents, options=replace(options, format=member_format)))
        case _:
            from .mail import read_mail

            return read_mail(path, options, is_mailbox=format == "mbox")


def _detect_format(declared_format: str | None, prefix: str) -> str:
    prefix = prefix.replace("\r\n", "\n")
    format = declared_format or next((name for name, regex in _FORMAT_SIGNATURES.items() if regex.match(prefix)), "txt")
    if format == "json" and _JSONL_SIGNATURE.match(prefix):
        return "jsonl"
    return "json" if format == "jsonl" and _JSON_SIGNATURE.match(prefix) else format


def _read_text_format(text: TextIOWrapper, file: str, format: str, options: ReadOptions) -> Iterator[Document | Skip]:
    match format:
        case "jsonl":
            text.reconfigure(errors="surrogateescape")  # an invalid byte skips one record, not the file
            return read_jsonl(text, file, options)
        case "json":
            return read_json(text, file, options)
        case "csv" | "tsv":
            return read_csv(text, file, options)
        case "conllu":
            # "?" is a malformed row, so the sentence that contains an oversized line is skipped.
            lines = (line or "?" for line in read_lines(text))
            return read_conllu(lines, file, MAX_PART_CHARACTERS, may_refer_back)
        case "srt" | "vtt":
            return join_paragraphs(read_subtitle_paragraphs(text, file))
        case "lines":
            return read_line_documents(text, file)
        case "wikiextractor":
            return read_wikiextractor(text, file)
        case "html":
            from .html import read_html

            return read_html(text, file)
        case "md":
            from .markdown import read_markdown

            return read_markdown(text, file)
        case _:
            return mask_gutenberg_boilerplate(split_into_parts(None, read_chunks(text), spans_lines=True))
