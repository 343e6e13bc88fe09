"""Extraction from a string, which needs no database."""

from typing import TYPE_CHECKING

from ...core.settings import Settings
from ...ingest.readers import split_document
from ...model.extraction.extractor import get_shared_extractor, serialize_document
from ..schemas.reports import Extraction

if TYPE_CHECKING:  # `asergraph.extract` should not import the Neo4j driver
    from ..schemas.requests import ExtractQuestion
    from .context import HandlerContext


def extract(text: str, parser: str | None = None) -> Extraction:
    """Return the eventualities and relations of `text`. `parser` defaults to ASERGRAPH_PARSER, or else `builtin`."""
    return _extract_with_settings(text, Settings.from_environment(parser=parser))


def extract_text(request: ExtractQuestion, context: HandlerContext) -> Extraction:
    """Return the extraction of `request.text` with the settings of `context`."""
    return _extract_with_settings(request.text, context.settings)


def _extract_with_settings(text: str, settings: Settings) -> Extraction:
    extractor = get_shared_extractor(settings.parser, settings.language_check)
    parts = ((part.offset, extractor.extract([part])[0]) for part in split_document(None, text))
    return Extraction.model_validate(serialize_document(None, parts))
