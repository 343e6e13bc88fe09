"""Operations on text that preserve character offsets."""

from collections.abc import Iterable


def mask_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Return `text` with the sorted `spans` replaced by spaces. Line breaks and offsets are preserved."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], "\n".join(" " * len(line) for line in text[start:end].split("\n"))]
        position = end
    return "".join([*pieces, text[position:]])
