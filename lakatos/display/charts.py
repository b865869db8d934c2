"""Scatter plots and curves as SVG that takes its colours from the style sheet."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from html import escape
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 440, 270, 52, 16, 10, 42
_TICKS, _LONGEST_LABEL, _SKEW = 5, 60, 300


class Series(NamedTuple):
    label: str
    style: str
    """A class of the style sheet: first, second, third, fourth, tight or broken."""
    points: Floats
    """A row for each."""
    is_curve: bool = False


class _Scale:
    """Linear, unless most values would be crowded into a corner: then logarithmic away from 0."""

    def __init__(self, values: Floats):
        low, high = float(values.min()), float(values.max())
        margin = 0 if high - low > 1e-9 * abs(high) + 1e-200 else abs(high) / 2 + 1
        self.low, self.high = low - margin, high + margin
        sizes = np.unique(np.abs(values[np.abs(values) > 1e-100]))
        self.is_logarithmic = bool(len(sizes) and sizes[-1] > _SKEW * sizes[len(sizes) // 3])
        self.unit = 10.0 ** math.floor(math.log10(sizes[len(sizes) // 20])) if self.is_logarithmic else 1

    def pixels(self, first: int, last: int, values: ArrayLike) -> list[int]:
        every = np.concatenate([[self.low, self.high], np.asarray(values)])
        warped = np.arcsinh(every / self.unit) if self.is_logarithmic else every
        shares = 0.03 + 0.94 * (warped[2:] - warped[0]) / (warped[1] - warped[0])
        pixels: list[int] = np.rint(first + shares * (last - first)).astype(int).tolist()
        return pixels

    def ticks(self) -> list[float]:
        if self.is_logarithmic:
            first, last = round(math.log10(self.unit)) + 1, math.floor(math.log10(max(-self.low, self.high)))
            stride = max(math.ceil((last - first + 1) * (1 + (self.low < 0)) / _TICKS), 1)
            powers = [10.0**power for power in range(last, first - 1, -stride)]
            return [tick for tick in (*(-power for power in powers), 0, *powers) if self.low <= tick <= self.high]
        rough = (self.high - self.low) / _TICKS
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
        return [k * step for k in range(math.ceil(self.low / step), math.floor(self.high / step + 1e-9) + 1)]


def _shortened(label: str, most: int = _LONGEST_LABEL) -> str:
    return escape(label if len(label) <= most else f"{label[: most - 1]}…")


def _tick(value: float) -> str:
    return f"{value:.6g}".replace("e+0", "e").replace("e+", "e").replace("-", "−")


def chart(series: Sequence[Series], across: str, up: str, caption: str = "", diagonal: bool = False) -> str:
    """With `diagonal` the axes share a scale, and the line where they are equal is drawn."""
    series = [one for one in series if len(one.points)]
    every = np.concatenate([one.points for one in series])
    x_scale, y_scale = (_Scale(every.ravel()),) * 2 if diagonal else (_Scale(every[:, 0]), _Scale(every[:, 1]))
    right, bottom = _WIDTH - _RIGHT, _HEIGHT - _BOTTOM

    columns, rows = partial(x_scale.pixels, _LEFT, right), partial(y_scale.pixels, bottom, _TOP)
    grid, shapes = "", []
    for tick, x in zip(ticks := x_scale.ticks(), columns(ticks)):
        grid += f"M{x} {_TOP}V{bottom}"
        shapes.append(f'<text x="{x}" y="{bottom + 15}">{_tick(tick)}</text>')
    for tick, y in zip(ticks := y_scale.ticks(), rows(ticks)):
        grid += f"M{_LEFT} {y}H{right}"
        shapes.append(f'<text class="left" x="{_LEFT - 5}" y="{y + 4}">{_tick(tick)}</text>')
    shapes.append(f'<path class="grid" d="{grid}"/>')
    shapes += [f'<path class="diagonal" d="M{_LEFT} {bottom}L{right} {_TOP}"/>'] * diagonal
    for one in series:
        places = dict.fromkeys(zip(columns(one.points[:, 0]), rows(one.points[:, 1])))
        written = [f"{x} {y}" for x, y in places]
        line, dots = "L".join(written), "h0M".join(written)
        shapes += [f'<path class="curve {one.style}" d="M{line}"/>'] * one.is_curve
        shapes.append(f'<path class="dots {one.style}" d="M{dots}h0"/>')
    shapes.append(f'<text x="{(_LEFT + right) // 2}" y="{_HEIGHT - 6}">{_shortened(across)}</text>')
    shapes.append(f'<text transform="translate(10 {(_TOP + bottom) // 2}) rotate(-90)">{_shortened(up, 38)}</text>')
    legend = "".join(f'<span class="key {one.style}">{_shortened(one.label)}</span>' for one in series)
    caption += " The scale is logarithmic." * (x_scale.is_logarithmic or y_scale.is_logarithmic)
    return (
        f'<figure class="chart"><svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{escape(caption)}">'
        f"{''.join(shapes)}</svg><figcaption><div>{legend}</div>{escape(caption)}</figcaption></figure>"
    )
