"""Text normalization: the one stage between a reader or a query and the parser."""

from .characters import (
    join_split_ligatures,
    normalize_characters,
    remove_control_sequences,
    remove_emoji,
    repair_mojibake,
)
from .citations import remove_bracketed_citations, remove_footnote_numbers, remove_parenthetical_citations
from .contractions import join_split_contractions, restore_ambiguous_apostrophes, restore_apostrophes
from .edits import SENTENCE_BREAK, NormalizedText
from .hyphenation import join_hyphenated_words
from .labels import remove_labels
from .layout import remove_list_markers, remove_quote_markers, separate_headings
from .markup import decode_backslash_escapes, decode_entities, remove_markdown, remove_tags

__all__ = ["SENTENCE_BREAK", "NormalizedText", "normalize_text"]

# Each rule reads the output of the previous one. A change to any rule needs a new RULES_VERSION.
_RULES = (
    remove_control_sequences,
    repair_mojibake,
    decode_entities,
    decode_backslash_escapes,
    remove_tags,
    join_split_ligatures,
    normalize_characters,
    remove_quote_markers,
    remove_markdown,
    join_hyphenated_words,
    join_split_contractions,
    remove_parenthetical_citations,
    remove_bracketed_citations,
    remove_footnote_numbers,
    remove_emoji,
    remove_list_markers,
    remove_labels,
    separate_headings,
    restore_apostrophes,
    restore_ambiguous_apostrophes,
)


def normalize_text(text: str) -> NormalizedText:
    """Return the parser's input for `text`, with the map from its offsets to those of `text`."""
    normalized = NormalizedText(text)
    for find_edits in _RULES:
        if edits := find_edits(normalized.text):
            normalized.apply_edits(edits)
    return normalized
