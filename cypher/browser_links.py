"""Links that open a query in Neo4j Browser. A link cannot carry parameters, so their values are inlined as literals."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from .database import Neo4jDatabase

MAX_LINK_LENGTH = 16_000  # Neo4j refuses a request whose header is over 20 KB
DEFAULT_HTTP_PORT = 7474

# Browser decodes a link before it splits it, so even a percent-encoded & or # would end the query.
_UNSAFE_CHARACTER = re.compile(r'[^\w .,:*~()+"-]')
_COMMENT_LINE = re.compile(r"^ *//.*\n", re.MULTILINE)


def inline_parameters(query: str, parameters: Mapping[str, Any]) -> str:
    """Return `query` without its comments, and with a literal from `parameters` in place of each parameter."""
    return re.sub(r"\$(\w+)", lambda name: format_literal(parameters[name[1]]), _COMMENT_LINE.sub("", query)).strip()


def format_literal(value: Any) -> str:
    """Return `value` as a Cypher literal. Raise `ValueError` if a mapping has a key that is not an identifier."""
    match value:
        case None:
            return "null"
        case bool() | int() | float():
            return str(value).lower()
        case str():
            return f"'{_UNSAFE_CHARACTER.sub(_escape_character, value)}'"
        case Mapping():
            return f"{{{', '.join(f'{_quote_key(key)}: {format_literal(item)}' for key, item in value.items())}}}"
    return f"[{', '.join(map(format_literal, value))}]"


def _escape_character(character: re.Match[str]) -> str:
    if character[0] in "'\\":  # Cypher expands \u escapes before it looks for the end of a string
        return f"\\{character[0]}"
    code_units = character[0].encode("utf-16-be", "surrogatepass").hex(" ", 2)
    return "".join(f"\\u{code_unit}" for code_unit in code_units.split())


def _quote_key(key: str) -> str:
    if not re.fullmatch(r"\w+", key):
        raise ValueError(f"Map key {key!r} is not an identifier")
    return f"`{key}`"


def get_browser_url(database: Neo4jDatabase, trusted: bool) -> str | None:
    """Return Browser's URL for `database`, with the server and user filled in, or None if it is unknown.

    A client that is not `trusted` gets only a URL that the operator configured.
    """
    settings = database.settings
    if settings.neo4j_browser:
        return settings.neo4j_browser
    if not trusted:
        return None
    if database.local_server:
        address = database.local_server.get_address()
        return address and address.browser
    uri = urlsplit(settings.neo4j_uri or "")
    host = re.sub(r":\d+$", "", uri.netloc)
    connection = {"dbms": f"{uri.scheme}://{settings.neo4j_user}@{uri.netloc}", "db": settings.neo4j_database}
    return f"http://{host}:{DEFAULT_HTTP_PORT}/browser/?{urlencode(connection)}"


def build_browser_link(browser_url: str, query: str) -> str | None:
    """Return a link that puts `query` in Browser's editor without running it, or None past `MAX_LINK_LENGTH`."""
    url = f"{browser_url}{'&' if '?' in browser_url else '?'}cmd=edit&arg={quote(query, safe='')}"
    return url if len(url) <= MAX_LINK_LENGTH else None
