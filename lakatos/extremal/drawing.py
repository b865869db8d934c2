"""Graphs and sets of points as SVG."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from lakatos.domains.graphs.graph import Graph

MARK = "<!-- Drawn by lakatos search -->"
_WIDTH, _MARGIN, _CAPTION = 640, 20, 30
_INK, _FAINT = "#1f4e9c", "#d8d8d8"
_MOST_LINES = 200


def can_replace(picture: Path) -> bool:
    if not picture.is_file():
        return not picture.exists()
    with picture.open("rb") as file:
        return file.read(len(MARK)) == MARK.encode()


def _picture(shapes: Iterable[str], height: float, caption: str) -> str:
    width, height = _WIDTH + 2 * _MARGIN, math.ceil(height) + 2 * _MARGIN + _CAPTION
    return "\n".join(
        [
            MARK,
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif">',
            '<rect width="100%" height="100%" fill="white"/>',
            f'<text x="{_MARGIN}" y="{_CAPTION}" font-size="18">{escape(caption)}</text>',
            f'<g transform="translate({_MARGIN} {_MARGIN + _CAPTION})" fill="{_INK}">',
            *shapes,
            "</g></svg>\n",
        ]
    )


def _line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" stroke="{colour}"/>'


def _dot(x: float, y: float, radius: float, name: object) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"><title>{name}</title></circle>'


def of_graph(graph: Graph, caption: str) -> str:
    """The vertices go round a circle in their order, which shows a rotation that was imposed."""
    centre, angles = _WIDTH / 2, [2 * math.pi * v / graph.order for v in range(graph.order)]
    places = [(centre + centre * math.sin(angle), centre - centre * math.cos(angle)) for angle in angles]
    lines = [_line(*places[u], *places[v], "#555") for u, v in graph.edges]
    dots = [_dot(*place, min(7, 800 / graph.order), v) for v, place in enumerate(places)]
    return _picture(lines + dots, _WIDTH, caption)


def of_points(points: Sequence[Sequence[int]], axes: Sequence[range], caption: str) -> str:
    """One plane grid for each value of the coordinates after the second."""
    across, up = axes[0], axes[1] if len(axes) > 1 else range(1)
    wide, high = across.stop - across.start, up.stop - up.start
    layers = defaultdict[tuple[int, ...], list[Sequence[int]]](list, {} if points else {(): []})
    for point in points:
        layers[tuple(point[2:])].append(point)
    columns = math.ceil(math.sqrt(len(layers)))
    gap = 24 * (len(axes) > 2)
    cell = (_WIDTH - gap * (columns - 1)) / columns / max(wide, high)
    width, height, shapes = cell * wide, cell * high, []
    for place, (rest, layer) in enumerate(sorted(layers.items())):
        left, top = place % columns * (width + gap), place // columns * (height + gap) + gap
        if rest:
            shapes.append(f'<text x="{left:.1f}" y="{top - 5:.1f}">x, y, {", ".join(map(str, rest))}</text>')
        for i in range(0, wide + 1, 1 if wide <= _MOST_LINES else wide):
            shapes.append(_line(left + i * cell, top, left + i * cell, top + height, _FAINT))
        for i in range(0, high + 1, 1 if high <= _MOST_LINES else high):
            shapes.append(_line(left, top + i * cell, left + width, top + i * cell, _FAINT))
        for point in layer:
            x, y = point[0] - across.start, point[1] - up.start if len(point) > 1 else 0
            centre = left + (x + 0.5) * cell, top + height - (y + 0.5) * cell
            shapes.append(_dot(*centre, max(0.4 * cell, 2), ", ".join(map(str, point))))
    return _picture(shapes, math.ceil(len(layers) / columns) * (height + gap), caption)
