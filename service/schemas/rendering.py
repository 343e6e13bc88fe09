"""Renders results as tables: plain text for a terminal, HTML for a notebook, Arrow for a data frame."""

from html import escape
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from ...core.results import Passage

if TYPE_CHECKING:
    import pyarrow

TableRow = dict[str, Any]


class TabularResult(BaseModel):
    """A model that prints as a title, a table and any warnings."""

    def title(self) -> str:
        """Return the table's caption."""
        raise NotImplementedError

    def rows(self) -> list[TableRow]:
        """Return flat rows, as `pandas.DataFrame` and `csv.DictWriter` accept them."""
        raise NotImplementedError

    def list_warnings(self) -> list[str]:
        """Return the reasons why the rows may be incomplete or out of date."""
        return []

    def to_arrow(self) -> pyarrow.Table:
        """Return `rows()` as an Arrow table."""
        import pyarrow

        return pyarrow.Table.from_pylist(self.rows())

    def __repr__(self) -> str:
        return "\n".join([replace_unprintable(self.title()), format_text_table(self.rows()), *self.list_warnings()])

    __str__ = __repr__

    def _repr_html_(self) -> str:
        rows = self.rows()
        header = "".join(f"<th>{escape(column)}</th>" for column in rows[0]) if rows else "<td>(none)</td>"
        body = ["".join(f"<td>{escape(_format_cell(value))}</td>" for value in row.values()) for row in rows]
        table = "".join(f"<tr>{cells}</tr>" for cells in [header, *body])
        warnings = "".join(f"<p>{escape(warning)}</p>" for warning in self.list_warnings())
        return f"<table><caption>{escape(self.title())}</caption>{table}</table>{warnings}"


def replace_unprintable(text: str) -> str:
    """Replace unprintable characters with spaces, so that corpus text cannot send escape sequences to a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def format_passage(passage: Passage) -> str:
    """Return `passage` on one line: its quoted text, and its source and document in brackets."""
    location = ", ".join(filter(None, (passage.source, passage.document)))
    return replace_unprintable(f'"{" ".join(passage.text.split())}" [{location}]')


def format_text_table(rows: list[TableRow]) -> str:
    """Format `rows` as aligned columns, named by the keys of the first row."""
    if not rows:
        return "  (none)"
    columns = []
    for name in rows[0]:
        cells = [name, *(_format_cell(row[name]) for row in rows)]
        align = str.rjust if any(type(row[name]) in (int, float) for row in rows) else str.ljust
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    return "\n".join(("  " + "  ".join(line)).rstrip() for line in zip(*columns, strict=True))


def _format_cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.0f}" if value >= 1000 else f"{value:.3g}"
    return replace_unprintable(str(value))
