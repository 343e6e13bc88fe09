"""Extracts eventualities and relations from documents: normalization, language detection, parsing and rules."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

from ...core.document import Document
from ...core.eventuality import EventualityOccurrence, ExtractionResult
from ...core.relation import Origin, Relation
from ...core.sentence import Parser
from ...core.text import mask_spans
from ..normalization import NormalizedText, normalize_text
from ..parser import load_parser
from . import RULES_VERSION, extract_from_parses
from .language_detection import find_foreign_passages


class ExtractorOptions(NamedTuple):
    """The arguments of `Extractor`, as one picklable value."""

    parser_name: str
    check_language: bool

    def format_name(self, parser_id: str) -> str:
        """Return the identifier of these options and the rules version, for the parser `parser_id`."""
        return f"{parser_id}{'' if self.check_language else ', no language check'}, rules {RULES_VERSION}"


class Extractor:
    """Extraction pipeline that uses the parser `parser_name`. `check_language` skips text that is not English."""

    def __init__(self, parser_name: str = "builtin", check_language: bool = True) -> None:
        self.parser_name, self.check_language = parser_name, check_language

    @cached_property
    def parser(self) -> Parser:
        """The parser. It is loaded on first use, since CoNLL-U input needs none."""
        return load_parser(self.parser_name)

    @property
    def name(self) -> str:
        """Identifier of the parser, options and rules version. It changes whenever the output would."""
        return ExtractorOptions(self.parser_name, self.check_language).format_name(self.parser.name)

    def extract(self, documents: Sequence[Document]) -> list[ExtractionResult]:
        """Return one result for each of `documents`. Offsets are relative to that document's or part's text."""
        texts = [
            normalize_text(document.text) if document.sentences is None else NormalizedText(document.text)
            for document in documents
        ]
        foreign_spans = [find_foreign_passages(each.text) if self.check_language else [] for each in texts]
        unparsed = [
            mask_spans(normalized.text, spans)
            for document, normalized, spans in zip(documents, texts, foreign_spans, strict=True)
            if document.sentences is None
        ]
        parses = iter(self.parser.parse(unparsed) if unparsed else ())
        extractions = []
        for document, normalized, spans in zip(documents, texts, foreign_spans, strict=True):
            if document.sentences is None:
                sentences = next(parses)
            else:
                sentences = [s for s in document.sentences if not any(a <= s.starts[0] < b for a, b in spans)]
            extraction = extract_from_parses(normalized.text, sentences)
            if spans:
                extraction.skipped = sorted(extraction.skipped + [(start, "not English") for start, _ in spans])
            if normalized.is_edited:
                _map_spans_to_source(extraction, normalized)
            extractions.append(extraction)
        return extractions

    def extract_text(self, text: str) -> ExtractionResult:
        """Return the result for the single string `text`."""
        return self.extract([Document(None, text)])[0]


def _map_spans_to_source(extraction: ExtractionResult, normalized: NormalizedText) -> None:
    """Replace the offsets of `extraction`, which index `normalized.text`, with offsets into the source text."""
    to_source_span = normalized.to_source_span
    extraction.sentences = [to_source_span(*span) for span in extraction.sentences]
    extraction.skipped = [(to_source_span(start, start + 1)[0], reason) for start, reason in extraction.skipped]
    for eventuality in extraction.eventualities:
        eventuality.center = to_source_span(*eventuality.center)
    for relation in extraction.relations:
        if relation.connective_span:
            relation.connective_span = to_source_span(*relation.connective_span)


@cache
def get_shared_extractor(parser_name: str, check_language: bool = True) -> Extractor:
    """Return this process's extractor for `parser_name` and `check_language`."""
    return Extractor(parser_name, check_language)


def extract_documents(
    parser_name: str, documents: Sequence[Document], check_language: bool = True
) -> list[ExtractionResult]:
    """Extract `documents` with the shared extractor for `parser_name`. Picklable, for worker processes."""
    return get_shared_extractor(parser_name, check_language).extract(documents)


def serialize_document(id: str | None, parts: Iterable[tuple[int, ExtractionResult]]) -> dict[str, Any]:
    """Return the `asergraph extract` record of the document `id`, from each part's offset and result in `parts`."""
    eventualities: list[dict[str, Any]] = []
    relations: list[dict[str, Any]] = []
    skipped: list[dict[str, Any]] = []
    for offset, extraction in parts:
        relations += [serialize_relation(relation, len(eventualities)) for relation in extraction.relations]
        eventualities += [serialize_eventuality(eventuality, offset) for eventuality in extraction.eventualities]
        skipped += [{"offset": offset + start, "reason": reason} for start, reason in extraction.skipped]
    return {"id": id, "eventualities": eventualities, "relations": relations} | (
        {"skipped": skipped} if skipped else {}
    )


def serialize_eventuality(eventuality: EventualityOccurrence, offset: int) -> dict[str, Any]:
    """Return the JSON object of `eventuality`, with `offset` added to its character span."""
    start, end = eventuality.center
    return {
        "id": eventuality.id,
        "text": eventuality.text,
        "name": eventuality.name,
        "pattern": eventuality.pattern,
        "negated": eventuality.negated,
        "center": [offset + start, offset + end],
    }


def serialize_relation(relation: Relation, index_offset: int) -> dict[str, Any]:
    """Return the JSON object of `relation`, with `index_offset` added to its eventuality indexes."""
    fields = {
        "head": index_offset + relation.head,
        "type": str(relation.type),
        "tail": index_offset + relation.tail,
        "origin": str(relation.origin),
        "connective": relation.connective,
    }
    if relation.hedged:
        fields["hedged"] = True
    if relation.origin is Origin.BOOTSTRAP:
        fields["confidence"] = relation.confidence
    return fields
