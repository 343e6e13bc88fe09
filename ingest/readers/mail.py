"""Reads e-mail messages, without the text that they quote from earlier ones."""

import email
import email.policy
import logging
import re
from collections.abc import Iterable, Iterator
from email.errors import CloseBoundaryNotFoundDefect, StartBoundaryNotFoundDefect
from email.message import EmailMessage
from pathlib import Path
from typing import TextIO, cast

from ...core.document import Document, Skip
from ...core.errors import InputError
from ...core.metadata import Metadata, select_metadata
from ...core.streams import format_encoding_error, get_display_name, open_text
from .html import HtmlProse
from .options import ReadOptions
from .records import SkippedRecord, TruncatedRecord, split_document

MAX_MESSAGE_BYTES = 64 << 20

_SEPARATOR = re.compile(rb"From (?:\S+ +\w{3},? .*\d:\d\d|\S*@\S*\s*$|- )")
_ESCAPED_FROM = re.compile(rb"^>(?=>*From )")
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]+\n")  # valid in RFC 2045, but left in place by `quopri`
_ENCRYPTED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_FORWARD_SUBJECT = re.compile(r"\s*fwd?:", re.IGNORECASE)
_ATTRIBUTION = r"(?:On .{0,200}(?:\n.{0,200})?\b|.{0,200}[>)] |.{0,80}\b(?=wrote:\s*\n>))wrote:[ \t]*$"
_QUOTATION = re.compile(rf"^(?:{_ATTRIBUTION}(?=\s*\n>|\s*\Z)|[ \t]{{0,3}}>.*)", re.MULTILINE)
# Introduces an earlier message whose lines have no prefix.
_EMBEDDED_HEADER = re.compile(
    r"""^[ \t]*(?: -{2,}\ ?(?:Original|Forwarded)\ Message\ ?-{2,} | Begin\ forwarded\ message:
                 | (?=From:\ .*\n(?:Sent|Date|To):\ ) )
        (?:\s*^(?:From|Sent|Date|To|Cc|Subject):.*)*""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_SIGNATURE = re.compile(r"^-- \n(?:.*\n?){0,10}\Z", re.MULTILINE)
_HTML_QUOTATIONS = "blockquote[type=cite], .gmail_quote, .yahoo_quoted, .moz-cite-prefix, .gmail_signature"

log = logging.getLogger(__name__)


def read_mail(path: Path | None, options: ReadOptions, is_mailbox: bool) -> Iterator[Document | Skip]:
    """Yield a document or a Skip for the message at `path`, or with `is_mailbox` for each message of the mbox file.

    `options.encoding` applies to a body that declares no charset. Raise InputError if the file is not e-mail.
    """
    file, attachment_count = get_display_name(path), 0
    with open_text(path, "latin-1") as text:  # translates line endings, and preserves all other bytes
        for line, data, is_last in _split_messages(text, is_mailbox):
            if data is None:
                yield SkippedRecord(file, line, f"a message of more than {MAX_MESSAGE_BYTES >> 20} MiB")
                continue
            try:
                message = email.message_from_bytes(data, policy=email.policy.default)
                attachment_count += sum(part.is_attachment() for part in message.walk())
                if not message.keys() and line == 1:
                    raise InputError(f"{file}: not an e-mail message: it has no header. Try --format txt.")
                items = list(_convert_message(message, file, line, options.encoding, is_last))
            except RecursionError:
                items = [SkippedRecord(file, line, "the MIME parts of the message are nested too deeply")]
            yield from items
    if attachment_count:
        log.warning("%s: attachments are not read (%d).", file, attachment_count)


def _split_messages(text: TextIO, is_mailbox: bool) -> Iterator[tuple[int, bytes | None, bool]]:
    """Yield each message's first line number, its content (None over MAX_MESSAGE_BYTES), and whether it is the last."""
    data, start_line = bytearray(), 1
    for number, characters in enumerate(iter(lambda: text.readline(MAX_MESSAGE_BYTES), ""), 1):
        line = characters.encode("latin-1").removeprefix(b"\xef\xbb\xbf")
        if is_mailbox and _SEPARATOR.match(line):
            if data:
                yield start_line, bytes(data) if len(data) <= MAX_MESSAGE_BYTES else None, False
            data, start_line = bytearray(), number
        elif len(data) <= MAX_MESSAGE_BYTES and (data or line.strip()):
            data += _ESCAPED_FROM.sub(b"", line) if is_mailbox else line
    if data:
        yield start_line, bytes(data) if len(data) <= MAX_MESSAGE_BYTES else None, True


def _convert_message(
    message: EmailMessage, file: str, line: int, encoding: str, is_last: bool
) -> Iterable[Document | Skip]:
    id = _get_header(message, "message-id").strip("<> ") or None
    defect_types = set(map(type, message.defects))
    if is_last and defect_types & {CloseBoundaryNotFoundDefect, StartBoundaryNotFoundDefect}:
        return [TruncatedRecord(file, line, "the message is truncated: its last MIME boundary is missing", id)]
    if StartBoundaryNotFoundDefect in defect_types:
        return [SkippedRecord(file, line, "the message is corrupt: it has no MIME boundary", id)]
    if message.get_content_type() in _ENCRYPTED_TYPES:
        return [SkippedRecord(file, line, "the message is encrypted", id)]
    is_forward = _FORWARD_SUBJECT.match(_get_header(message, "subject")) is not None
    try:
        text = "\n\n".join(_decode_body(body, file, encoding, is_forward) for body in _find_bodies(message))
    except ValueError as error:
        return [SkippedRecord(file, line, str(error), id)]
    if text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
        return [SkippedRecord(file, line, "the message is encrypted", id)]
    return split_document(id, text, line, metadata=_build_metadata(message))


def _find_bodies(message: EmailMessage) -> Iterator[EmailMessage]:
    """Yield the inline text parts of `message`, with one of each set of alternatives. Plain text is preferred."""
    if message.get_content_type() == "multipart/mixed":
        for part in message.iter_parts():
            yield from _find_bodies(part)  # type: ignore[arg-type]
    else:
        bodies = filter(None, (message.get_body((subtype,)) for subtype in ("plain", "html")))
        if body := next((body for body in bodies if str(body.get_payload()).strip()), None):
            yield body  # type: ignore[misc]


def _decode_body(body: EmailMessage, file: str, default_encoding: str, is_forward: bool) -> str:
    """Return the text of `body`, with quotations only if `is_forward`. Raise ValueError if it cannot be decoded."""
    charset = body.get_content_charset("us-ascii")
    # As in the WHATWG Encoding standard, Latin-1 means cp1252.
    encoding = {"us-ascii": default_encoding, "iso-8859-1": "cp1252"}.get(charset, charset)
    content = cast(bytes, body.get_payload(decode=True))
    if _get_header(body, "content-transfer-encoding").strip().lower() == "quoted-printable":
        content = _PADDED_SOFT_BREAK.sub(b"", content)
    try:
        text = content.decode(encoding).replace("\r\n", "\n")
    except LookupError, UnicodeError:
        is_declared = charset != "us-ascii"
        raise ValueError(f"not valid {charset} text" if is_declared else format_encoding_error(encoding)) from None
    if body.get_content_subtype() == "html":
        prose = HtmlProse(text, file, excluded=None if is_forward else _HTML_QUOTATIONS)
        text = "\n\n".join(paragraph for _, paragraph in prose.paragraphs)
    elif str(body.get_param("format")).lower() == "flowed" and str(body.get_param("delsp")).lower() == "yes":
        text = re.sub(r"(?<!^--) \n(?!>)", "", text, flags=re.MULTILINE)
    if is_forward:
        return _EMBEDDED_HEADER.sub("", re.sub(r"(?m)^>+ ?", "", text)).strip()
    text = _QUOTATION.sub("", text)
    if (header := _EMBEDDED_HEADER.search(text)) and "forwarded" not in header[0][:40].lower():
        text = text[: header.start()]
    return _SIGNATURE.sub("", _EMBEDDED_HEADER.sub("", text).rstrip()).strip()


def _get_header(message: EmailMessage, name: str) -> str:
    try:
        return str(message.get(name, ""))
    except ValueError, IndexError, AttributeError:  # the header parser raises these for some malformed values
        return ""


def _build_metadata(message: EmailMessage) -> Metadata:
    fields: dict[str, object] = {name: _get_header(message, name) for name in ("from", "to", "subject")}
    if _get_header(message, "date"):
        fields["date"] = message["date"].datetime
    return select_metadata(fields.items())
