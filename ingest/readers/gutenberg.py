"""Masks the header, production credits and license that Project Gutenberg adds to a book."""

import re
from collections.abc import Iterable, Iterator

from ...core.document import Document
from ...core.text import mask_spans

_MAX_HEADER_CHARACTERS = 20_000  # early editions have the whole license in the header

_MARKER = re.compile(
    r"""^[^\S\n]*(?:
        (?P<book_start> \*{3}\s?START\ OF\ TH(?:E|IS)\ (?:COPYRIGHTED\ )?PROJECT\ GUTENBERG[^*]{0,300}\*{3}
                      | \*\s?END\s?\*?\s?THE\ SMALL\ PRINT.* )
        | (?P<book_end> \*{3}\s?END\ OF\ TH(?:E|IS)\ (?:COPYRIGHTED\ )?PROJECT\ GUTENBERG(?:[^*]{0,300}\*{3}|.*)
                      | End\ of\ (?:the\ |this\ )?Project\ Gutenberg(?:['’]s|,?\ E-?(?:book|text)).*(?:\n.*\S.*)? )
        | (?P<license_start> (?:\*{3}\s?)?START:\ FULL\ LICEN[SC]E | Updated\ editions\ will\ replace\ the\ previous )
    )
    | (?P<license_end> newsletter\s+to\s+hear\s+about\s+new\s+eBooks\.
                       (?:\s*Each\ eBook\ is\ in\ a\ subdirectory(?s:.{0,3000})GUTINDEX\.ALL)?
                     | \*{3}\s?END:\ FULL\ LICEN[SC]E\s?\*{3} )""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_HEADER_START = re.compile(
    r"""^[^\w\n]*(?: (?:The\ |This\ is\ an?\ (?:COPYRIGHTED\ )?)?Project\ Gutenberg(?:['’]s\ |.?\ E-?(?:book|text)\b)
                   | This\ eBook\ is\ for\ the\ use\ of\ anyone )""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_CREDITS = re.compile(
    r"""(?:\s*(?: (?:This\ )?(?:e-?text|e-?book|file)\ (?:was\ )?(?:prepared|produced|created)
               | (?:Produced|Prepared|Scanned|Transcribed)\ (?:by|from|and)
               | Note:\ Project\ Gutenberg )
        .*(?:\n.*\S.*){0,12})*""",
    re.IGNORECASE | re.VERBOSE,
)
# The paragraphs between the end of the book and the license.
_TRAILER = re.compile(
    r"""(?:\s*+(?: \*+\ ?This\ file\ should\ be\ named | This\ and\ all\ associated\ files | (?:Produced|Prepared)\ by
                | (?!\*{3}|End\ of|The\ Project|Project\ Gutenberg['’]s|Updated).{0,100}Gutenberg )
        .*(?:\n.*\S.*){0,12})*""",
    re.IGNORECASE | re.VERBOSE,
)


def mask_gutenberg_boilerplate(parts: Iterable[Document]) -> Iterator[Document]:
    """Yield the `parts` of one document with spaces in place of the boilerplate. Text around a book is kept."""
    is_in_license = has_book = False
    for part in parts:
        if is_in_license or has_book or "GUTENBERG" in part.text or "Gutenberg" in part.text:
            spans, is_in_license = _find_boilerplate_spans(part.text, is_in_license)
            has_book = bool(spans)  # its license may start in the next part
            part.text = mask_spans(part.text, spans)
        yield part


def _find_boilerplate_spans(text: str, is_in_license: bool) -> tuple[list[tuple[int, int]], bool]:
    """Return the spans to mask in `text`, and whether it ends inside a license."""
    spans: list[tuple[int, int]] = []
    license_start, position = 0 if is_in_license else None, 0
    while marker := _MARKER.search(text, position):
        start, position = marker.span()
        if marker["book_start"]:
            header_limit = max(spans[-1][1] if spans else 0, start - _MAX_HEADER_CHARACTERS)
            start = (_HEADER_START.search(text, header_limit, start) or marker).start()
            position = (_CREDITS.match(text, position) or marker).end()
        elif marker["book_end"] and license_start is None:
            position = (_TRAILER.match(text, position) or marker).end()
        elif not marker["license_end"] or license_start is None:
            if marker["license_start"] and license_start is None:
                license_start = start
            continue
        spans.append((start if license_start is None else license_start, position))
        license_start = None
    if license_start is not None:
        spans.append((license_start, len(text)))
    return spans, license_start is not None
