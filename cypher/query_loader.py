"""Loads the .cypher files under queries/."""

import re
from functools import cache
from pathlib import Path
from typing import LiteralString, cast

QUERY_DIRECTORY = Path(__file__).with_name("queries")


@cache
def load_query(name: str, /, **identifiers: str | tuple[str, ...]) -> str:
    """Return queries/`name`.cypher, with each `<<key>>` replaced by `identifiers[key]`.

    A replacement is an identifier, a tuple of them (joined as `A|B`) or an arrow. Values are always parameters.
    Relationship types cannot be: Neo4j would then read a node's relationships of every type.

    Raises:
        ValueError: A replacement is neither an identifier nor an arrow.
    """

    def get_replacement(placeholder: re.Match[str]) -> str:
        value = identifiers[placeholder[1]]
        alternatives = (value,) if isinstance(value, str) else value
        if not all(re.fullmatch(r"\w+|->?", alternative) for alternative in alternatives):
            raise ValueError(f"{value!r} is not a valid identifier for {placeholder[0]} in {name}.cypher")
        return "|".join(alternatives)

    return re.sub(r"<<(\w+)>>", get_replacement, (QUERY_DIRECTORY / f"{name}.cypher").read_text(encoding="utf-8"))


def pin_cypher_version(query: str) -> LiteralString:
    """Return `query` as Cypher 5, which all supported servers have, whatever the database's default language.

    The driver's signatures accept only literals, to keep user input out of queries. Ours come from `load_query`.
    """
    return cast(LiteralString, f"CYPHER 5 {query}")
