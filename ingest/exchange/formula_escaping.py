"""Reversibly escapes text that a spreadsheet would evaluate as a formula."""

import re

# Text that already starts with the escaping apostrophe gets another, so that unescaping restores it.
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


def escape_formula(text: str) -> str:
    """Return `text` with a leading apostrophe if it could be evaluated as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unescape_formula(cell: str) -> str:
    """Return the text that `escape_formula` converted to `cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
