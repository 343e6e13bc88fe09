"""Dependency parsers that convert text to UD v2 sentences with character offsets."""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.errors import InputError
from ...core.sentence import Parser

if TYPE_CHECKING:
    import numpy as np

PARSER_NAMES = ("builtin", "stanza")


@cache
def load_parser(name: str = "builtin") -> Parser:
    """Return the cached parser for `name`: one of PARSER_NAMES, optionally with a model path ("stanza:DIRECTORY").

    Raises InputError if the parser is unknown, or if its directory or models cannot be loaded.
    """
    backend, _, path = name.partition(":")
    if backend not in PARSER_NAMES:
        raise InputError(f"Unknown parser {name!r}. Choose from: {', '.join(PARSER_NAMES)}.")
    directory = Path(path).expanduser() if path else None
    if directory and not directory.is_dir():
        raise InputError(f"Parser directory {directory} does not exist.")
    if backend == "stanza":
        from .stanza_parser import StanzaParser

        return StanzaParser(directory)
    from .builtin import WEIGHTS_DIRECTORY, BuiltinParser

    return BuiltinParser(directory or WEIGHTS_DIRECTORY)


def load_word_embeddings() -> tuple[list[str], np.ndarray]:
    """Return the built-in parser's lowercase vocabulary, by descending frequency, and a float32 vector per word."""
    from .builtin import WEIGHTS_DIRECTORY
    from .network import ParserNetwork

    network = ParserNetwork(WEIGHTS_DIRECTORY)
    return network.vocabulary, network.embed(network.vocabulary)


def load_vocabulary() -> list[str]:
    """Return the built-in parser's lowercase vocabulary, by descending frequency, without loading its network."""
    from .builtin import WEIGHTS_DIRECTORY

    return json.loads((WEIGHTS_DIRECTORY / "names.json").read_bytes())["vocabulary"]
