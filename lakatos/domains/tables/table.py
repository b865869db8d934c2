"""A table whose cells have been read. An integer or a fraction is exact, and a decimal stands for an interval."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import Undefined
from lakatos.domains.arrays import Floats
from lakatos.domains.tables.cells import BOOLEAN, FULL_LENGTH, NUMBER, TEXT, last_digit
from lakatos.domains.texts import code
from lakatos.language.normal_form import digest

NOISE = Fraction(1, 10**12)
"""Arithmetic in floating point may have moved a decimal by this share of its size."""
_AT_LEAST_ONE = re.compile(r"^[+-]?[1-9][0-9.]*\n", re.MULTILINE)


def _approximately(cell: str) -> float:
    top, _, bottom = cell.partition("/")
    return float(top) / float(bottom) if bottom else float(cell or "nan")


@dataclass(eq=False)
class Column:
    name: str
    kind: str
    load: Callable[[], str] = field(repr=False)
    """Gives the cells, a line each."""
    has_gaps: bool
    is_whole: bool
    remark: str = ""
    """Why a column that looks like numbers is text."""
    known_scale: float | None = None

    @staticmethod
    def of(name: str, kind: str, text: str, remark: str = "") -> Column:
        is_whole = kind == NUMBER and not any(sign in text for sign in ".eE/")
        return Column(name, kind, lambda: text, "\n\n" in f"\n{text}\n", is_whole, remark)

    @property
    def cells(self) -> list[str]:
        return self.load().split("\n")

    @cached_property
    def _packed(self) -> tuple[bytes, NDArray[np.intp]]:
        """Far less memory than a string for each cell would take."""
        data = f"\n{self.load()}\n".encode(errors="surrogatepass")
        return data, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))

    def cell(self, row: int) -> str:
        data, breaks = self._packed
        return data[breaks[row] + 1 : breaks[row + 1]].decode(errors="surrogatepass")

    @cached_property
    def values(self) -> Floats:
        """NaN at a gap. A truth value is 0 or 1, and text is the number that `texts.code` gives it."""
        text = self.load()
        cells = text.split("\n")
        if self.kind == TEXT:
            return np.array([code(cell) if cell else math.nan for cell in cells], dtype=float)
        found = np.fromiter(map(_approximately if self.has_gaps or "/" in text else float, cells), float, len(cells))
        return np.where(np.isinf(found), math.nan, found)

    @property
    def is_rounded(self) -> bool:
        return self.kind == NUMBER and not self.is_whole

    @cached_property
    def scale(self) -> float:
        """A zero that was computed from the column's other numbers is off by `NOISE` times this."""
        if self.known_scale is not None or not self.is_rounded:
            return self.known_scale or 0.0
        if _AT_LEAST_ONE.search(self.load()[:2000]):
            return 1.0
        return min(float(np.nanmax(np.abs(self.values), initial=0)), 1.0)

    @cached_property
    def radii(self) -> Floats:
        """How far each true value may lie from `values`."""
        if not self.is_rounded:
            return np.zeros(len(self.values))
        data, breaks = self._packed
        characters, powers = np.frombuffer(data, np.uint8), np.full(len(self.values), math.nan)
        points = np.flatnonzero(characters == ord("."))
        rows = np.searchsorted(breaks, points) - 1
        powers[rows], is_long = points + 1 - breaks[rows + 1], np.diff(breaks) > FULL_LENGTH
        for row in (np.searchsorted(breaks, np.flatnonzero(characters | 32 == ord("e"))) - 1).tolist():
            powers[row], is_long[row] = last_digit(self.cell(row)) or (math.nan, False)
        sizes = np.maximum(np.abs(self.values), np.where(is_long, 1, self.scale))
        found: Floats = np.nan_to_num(np.maximum(10.0 ** np.clip(powers, -300, 300), float(NOISE) * sizes))
        return found

    def exact(self, row: int, place: object) -> Any:
        """Cells in different places are different unknowns, even if they are written alike."""
        cell = self.cell(row)
        if not cell:
            raise Undefined
        if self.kind != NUMBER:
            return cell == "1" if self.kind == BOOLEAN else cell
        if (digit := last_digit(cell)) is None:
            value = Fraction(cell)
            return value if value.denominator > 1 else value.numerator
        power, is_long = digit
        centre = Fraction(cell)
        radius = max(Fraction(10) ** power, NOISE * max(abs(centre), Fraction(1 if is_long else self.scale)))
        return reals.atom(("cell", place), (centre - radius, centre + radius), lambda low, high: low.union(high))

    def shown(self, row: int) -> str:
        cell = self.cell(row)
        return {"0": "false", "1": "true"}.get(cell, cell) if self.kind == BOOLEAN else cell

    @property
    def description(self) -> list[Any]:
        return [self.name, self.kind, self.has_gaps, self.is_whole, self.remark, self.scale]


@dataclass(eq=False)
class Table:
    name: str
    columns: dict[str, Column]
    lines: list[int]
    """The line of the file on which each row starts."""
    digest: str
    notes: Sequence[str] = ()

    @staticmethod
    def of(name: str, columns: Sequence[Column], lines: list[int], notes: Sequence[str] = ()) -> Table:
        content = [digest(str(lines)), *([c.name, c.kind, digest(c.load())] for c in columns)]
        return Table(name, {column.name: column for column in columns}, lines, digest(json.dumps(content)), notes)

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def description(self) -> dict[str, Any]:
        """All but the rows."""
        return {"name": self.name, "digest": self.digest, "columns": [c.description for c in self.columns.values()]}

    @staticmethod
    def described(description: dict[str, Any], lines: list[int], load: Callable[[int], str]) -> Table:
        columns = [
            Column(name, kind, partial(load, place), *rest)
            for place, (name, kind, *rest) in enumerate(description["columns"])
        ]
        return Table(description["name"], {column.name: column for column in columns}, lines, description["digest"])

    def kept(self, row: int) -> dict[str, Any]:
        return {"line": self.lines[row], "cells": {name: c.cell(row) for name, c in self.columns.items()}}

    @staticmethod
    def recalled(description: dict[str, Any], kept: Sequence[dict[str, Any]]) -> Table:
        """The table with only the rows that were kept."""
        rows = sorted({row["line"]: row["cells"] for row in kept}.items())
        names = [column[0] for column in description["columns"]]
        return Table.described(
            description, [line for line, _ in rows], lambda place: "\n".join(cells[names[place]] for _, cells in rows)
        )

    def save(self, folder: Path) -> None:
        np.save(folder / "lines.npy", self.lines)
        for place, column in enumerate(self.columns.values()):
            (folder / f"column {place}").write_bytes(column.load().encode(errors="surrogatepass"))

    @staticmethod
    def saved(description: dict[str, Any], folder: Path) -> Table:
        """A column is read when it is first used."""
        return Table.described(
            description,
            np.load(folder / "lines.npy").tolist(),
            lambda place: (folder / f"column {place}").read_bytes().decode(errors="surrogatepass"),
        )
