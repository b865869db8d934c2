"""Screens a table whose decimals stand for intervals, so that rows which fail only by rounding hide no real fault."""

from __future__ import annotations

import numpy as np

from lakatos.domains.declarations import Function
from lakatos.language import operators as ops
from lakatos.language.terms import App, Term, per_term, subterms
from lakatos.verifiers.numeric.vectorised import FALSE, UNKNOWN, Array, Frame

_MARGIN = 1 + 1e-4


@per_term
def _cells(term: Term) -> list[App]:
    return [part for part in subterms(term) if isinstance(part, App) and part.op == "column" and part.free <= term.free]


def _is_rounded(cell: App) -> bool:
    return isinstance(cell.symbol, Function) and cell.symbol.radius is not None


class _Rounded(Frame):
    """A comparison is unknown where moving each cell within its interval could close the gap between its sides."""

    def _compare(self, op: str, left: Term, right: Term) -> Array:
        truths, difference = super()._compare(op, left, right), ops.SUB(left, right)
        gap, slack = self._value(difference), np.zeros(self.size)
        cells = {cell: self._value(cell) for cell in _cells(difference)}
        for cell in cells:
            if isinstance(cell.symbol, Function) and cell.symbol.radius:
                radius, changes = cell.symbol.radius(self._value(cell.parts[0])), []
                for side in (radius, -radius):
                    moved = Frame(self.columns, self.size)
                    moved.measures = cells | {cell: cells[cell] + side}
                    changes.append(np.abs(moved(difference) - gap))
                slack += np.maximum(*changes)
        return np.where((slack == 0) | (np.abs(gap) > slack * _MARGIN), truths, np.int8(UNKNOWN))


def firmly_false(frame: Frame, formula: Term) -> Array:
    """The rows at which the formula is false by more than the rounding of its cells."""
    rows = np.flatnonzero(frame(formula) == FALSE)
    if not len(rows) or not any(map(_is_rounded, _cells(formula))):
        return rows
    suspects = _Rounded({variable: column[rows] for variable, column in frame.columns.items()}, len(rows))
    firm: Array = rows[suspects(formula) == FALSE]
    return firm


def without_gaps(frame: Frame, formula: Term, rows: Array) -> Array:
    """Those of the rows that have every cell that the formula mentions."""
    for cell in _cells(formula) if len(rows) else ():
        if cell.symbol.opaque:
            rows = rows[frame(ops.DEFINED(cell))[rows] != FALSE]
    return rows
