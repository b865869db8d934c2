"""Branch and bound: cuts the variables' ranges into boxes until intervals, growth or enumeration refute each one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from lakatos.arithmetic.intervals import Interval
from lakatos.arithmetic.limits import check_time
from lakatos.domains.estimates import ESTIMATES
from lakatos.kernel.context import Rejected
from lakatos.kernel.growth import LEAST_LARGE
from lakatos.kernel.rules.boxes import (
    BY_INTERVALS,
    BY_POINTS,
    Box,
    count,
    formulas_in,
    halves,
    is_refuted_at,
    is_symmetric,
    points,
    refuting_bounds,
)
from lakatos.language.terms import App, Bind, Term, Var, subterms
from lakatos.provers.draft import Draft

_FEW_POINTS, _MANY_POINTS = 16, 1024
_MAX_DEPTH = 250
_NEAR, _FAR = 10**7, 10**60
_MOST_UNBOUNDED = 4


def _is_bound(formula: Term) -> bool:
    return isinstance(formula, App) and formula.op in ("<", "<=", ">", ">=") and isinstance(formula.parts[0], Var)


def _is_smooth(term: Term) -> bool:
    """Whether narrower intervals tell more about it."""
    if isinstance(term, App) and (term.symbol.variables or term.op == "%"):
        return term.op in ESTIMATES and ESTIMATES[term.op].increases
    return not isinstance(term, Bind)


def _spread(found: Interval) -> float:
    """How much a smooth function may vary over a bounded interval, roughly."""
    low, high = Fraction(found.low), Fraction(found.high)
    return math.log1p(min((high - low) / (1 + min(abs(low), abs(high))), Fraction(10**100)))


def _middle(variable: Term, found: Interval) -> Fraction:
    low, high = Fraction(found.low), Fraction(found.high)
    if low < 0 < high:
        return Fraction(0)
    if low >= 1 and high > 4 * low:
        return Fraction(math.isqrt(math.floor(low * high)))
    if variable.sort.is_whole:
        return Fraction((low + high) // 2)
    step = Fraction(2) ** math.floor(math.log2((high - low) / 4))
    return round((low + high) / 2 / step) * step


class _Cover:
    def __init__(self, variables: Sequence[Var], formulas: Sequence[Term], is_ordered: bool):
        self.variables, self.is_ordered = list(variables), is_ordered
        # Every box keeps to the variables' own bounds, so those never refute one.
        self.formulas = [f for f in formulas if f.size > 3 or len(f.free) > 1 or not _is_bound(f)]
        self.listed = _FEW_POINTS if all(map(_is_smooth, subterms(*formulas))) else _MANY_POINTS

    def is_refuted(self, box: Box) -> bool:
        return refuting_bounds(self.formulas, box, self.is_ordered) is not None

    def tree(self, box: Box, depth: int = 0) -> Any:
        check_time()
        if self.is_refuted(box):
            return BY_INTERVALS
        if count(box) <= self.listed:
            if not all(is_refuted_at(self.formulas, point) for point in points(box)):
                raise Rejected("a point is not refuted")
            return BY_POINTS
        if depth > _MAX_DEPTH:
            raise Rejected("the boxes do not close")
        variable, at = self._cut(box)
        return [
            self.variables.index(variable),
            str(at),
            *(self.tree(half, depth + 1) for half in halves(box, variable, at)),
        ]

    def _cut(self, box: Box) -> tuple[Var, Fraction]:
        wide = [v for v in self.variables if box[v].is_bounded and box[v].low < box[v].high]
        unbounded = [v for v in self.variables if not box[v].is_bounded]
        for variable in unbounded:
            low, high = box[variable][:2]
            if isinstance(low, float):
                if high < -_NEAR:
                    raise Rejected("intervals do not decide large negative values")
                return variable, Fraction(0 if high > 0 else 4 * math.floor(high) - 1)
            if low < LEAST_LARGE:
                return variable, Fraction(LEAST_LARGE + 1)

        def far_out(start: int) -> bool:
            return self.is_refuted(box | {v: Interval(max(start, box[v].low)) for v in unbounded})

        widest = max(wide, key=lambda v: _spread(box[v]), default=None)
        is_narrow = widest is None or _spread(box[widest]) < 1e-3
        if unbounded and (far_out(_NEAR) or (is_narrow and far_out(_FAR))):
            first = min(unbounded, key=lambda v: box[v].low)
            if not (widest and _spread(box[widest]) > 0.7 and box[first].low > 100 * box[widest].high):
                return first, Fraction(3 * math.ceil(box[first].low))
        if widest is None or (unbounded and is_narrow) or _spread(box[widest]) < 1e-12:
            raise Rejected("intervals do not decide the tail" if unbounded else "intervals do not decide a small box")
        return widest, _middle(widest, box[widest])


def by_boxes(draft: Draft) -> None:
    context = draft.context
    about = draft.supposed.free or frozenset(context.variables.values())
    variables = [v for v in context.variables.values() if v in about]
    box: Box = {variable: context.ranges.of(variable) for variable in variables}
    if (
        not all(v.sort.is_number for v in variables)
        or sum(not found.is_bounded for found in box.values()) > _MOST_UNBOUNDED
    ):
        raise Rejected("too many unbounded variables")
    formulas = formulas_in(context, variables)
    is_ordered = is_symmetric(formulas, box)
    tree = _Cover(variables, formulas, is_ordered).tree(box)
    draft.step("boxes", variables=[v.name for v in variables], ordered=is_ordered, tree=tree)
