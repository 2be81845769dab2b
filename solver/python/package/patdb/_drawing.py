"""HTML for notebooks."""

from __future__ import annotations

from html import escape
from typing import Any
from urllib.parse import quote

SIDE = 32


def state(text: str, squares: list[dict[str, Any]]) -> str:
    """A state's diagram as SVG, or its picture as text if it has no diagram."""
    if not squares:
        return f"<pre>{escape(text)}</pre>"
    width, height = (SIDE * (1 + max(square[axis] for square in squares)) for axis in "xy")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'font-family="sans-serif" font-size="14" text-anchor="middle">'
        f"{''.join(map(square, squares))}</svg>"
    )


def square(square: dict[str, Any]) -> str:
    """One square. A move's handle is only its letter."""
    x, y, fill = SIDE * square["x"], SIDE * square["y"], square["fill"]
    box = (
        f'<rect x="{x + 2}" y="{y + 2}" width="{SIDE - 4}" height="{SIDE - 4}" rx="4" '
        f'fill="{fill}" stroke="#444" stroke-width="{2 if square["marked"] else 0.5}"/>'
    )
    label = (
        f'<text x="{x + SIDE // 2}" y="{y + SIDE // 2 + 5}" '
        f'fill="{"#111" if fill else "currentColor"}">{escape(square["label"])}</text>'
    )
    return box + label if fill else label


def comparison(tables: list[list[list[str]]], plots: dict[str, str]) -> str:
    """The tables, each with its header as its first row, and then the plots."""

    def row(cells: list[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    parts = [
        f"<table>{row(header, 'th')}{''.join(row(cells, 'td') for cells in rows)}</table>"
        for header, *rows in tables
    ]
    parts += [
        f'<img alt="{escape(name)}" style="width:26em" src="data:image/svg+xml,{quote(svg)}">'
        for name, svg in plots.items()
    ]
    return "".join(parts)
