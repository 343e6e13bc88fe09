"""One interface to tokenizers 1.x, which a plain install gets, and 0.23, which transformers requires."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import tokenizers

type EncoderInput = str | tuple[str, str]


def load_tokenizer(path: Path, max_tokens: int) -> Callable[[EncoderInput], tokenizers.Encoding]:
    """Return a function that encodes a text or a pair of texts, unpadded and truncated to `max_tokens`.

    `path` is a tokenizer.json, whose own padding and truncation settings are overridden.
    """
    library: Any = tokenizers  # its type stubs describe only the installed version
    tokenizer = library.Tokenizer.from_file(str(path))
    if tokenizers.__version__.startswith("0."):
        tokenizer.no_padding()
        tokenizer.enable_truncation(max_tokens)
        return lambda text: tokenizer.encode(text) if isinstance(text, str) else tokenizer.encode(*text)
    tokenizer.padding = None
    tokenizer.truncation = library.Truncation(max_tokens)
    return tokenizer.compile().encode
