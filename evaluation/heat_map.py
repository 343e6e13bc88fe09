"""Draws the paper's Figure 7 as SVG."""

from collections.abc import Mapping
from html import escape

from ..service.schemas.rendering import replace_unprintable

CELL_SIZE, LEFT_MARGIN, TOP_MARGIN = 46, 150, 120


def render_heat_map(rows: Mapping[str, Mapping[str, float]]) -> str:
    """Return an SVG heat map of `rows`, which maps each row label to the share of each column."""
    columns = list(next(iter(rows.values())))
    max_share = max(share for row in rows.values() for share in row.values()) or 1
    parts = [
        f'<text transform="translate({LEFT_MARGIN + CELL_SIZE * (x + 0.5)} {TOP_MARGIN - 8}) rotate(-45)">{name}</text>'
        for x, name in enumerate(columns)
    ]
    for y, (name, row) in enumerate(rows.items()):
        top = TOP_MARGIN + CELL_SIZE * y
        parts.append(
            f'<text x="{LEFT_MARGIN - 8}" y="{top + 28}" text-anchor="end">{escape(replace_unprintable(name))}</text>'
        )
        for x, share in enumerate(row.values()):
            left, text_color = LEFT_MARGIN + CELL_SIZE * x, "white" if share > 0.6 * max_share else "black"
            parts += [
                f'<rect x="{left}" y="{top}" width="{CELL_SIZE - 1}" height="{CELL_SIZE - 1}" fill="#08306b" '
                f'fill-opacity="{0.04 + 0.96 * share / max_share:.2f}"/>',
                f'<text x="{left + CELL_SIZE / 2}" y="{top + 28}" text-anchor="middle" fill="{text_color}">'
                f"{share:.0%}</text>",
            ]
    width, height = LEFT_MARGIN + CELL_SIZE * (len(columns) + 1), TOP_MARGIN + CELL_SIZE * len(rows) + 10
    size = f'width="{width}" height="{height}"'
    svg_start_tag = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([svg_start_tag, '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])
