"""The rule that covers the variables' ranges with boxes, in each of which some formula is false."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from lakatos.arithmetic.intervals import Interval
from lakatos.arithmetic.limits import check_time, cite
from lakatos.domains.estimates import Bound
from lakatos.kernel.context import Context, Rejected
from lakatos.kernel.evaluation import truth
from lakatos.kernel.growth import LEAST_LARGE, Growth
from lakatos.kernel.ranges import Ranges
from lakatos.language.terms import Term, Var

Box = dict[Term, Interval]
BY_INTERVALS, BY_POINTS = "intervals", "points"


def formulas_in(context: Context, variables: Sequence[Var]) -> list[Term]:
    """The context's formulas about these variables alone, the latest first."""
    return [f for f in reversed([*context.clauses, *context.literals]) if f.free and f.free <= set(variables)]


def halves(box: Box, variable: Var, at: Fraction) -> list[Box]:
    parts = (box[variable].meet(side) for side in (Interval(high=at), Interval(at, low_open=True)))
    return [box | {variable: part.whole() if variable.sort.is_whole else part} for part in parts]


def points(box: Box) -> Iterator[dict[Any, int]]:
    if not all(variable.sort.is_whole and found.is_bounded for variable, found in box.items()):
        raise Rejected("only a finite box of integers can be listed")
    axes = [range(math.ceil(found.low), math.floor(found.high) + 1) for found in box.values()]
    if math.prod(axis.stop - axis.start for axis in axes) > 10**9:
        raise Rejected("a box has too many points to list")
    return (dict(zip(box, values)) for values in itertools.product(*axes))


def is_refuted_at(formulas: Sequence[Term], point: dict[Any, Any]) -> bool:
    check_time()
    return any(truth(formula, point) is False for formula in formulas)


def refuting_bounds(formulas: Sequence[Term], box: Box) -> set[Bound] | None:
    """The explicit bounds with which intervals show a formula false at each point of the box; None if they do not."""
    used: set[Bound] = set()
    ranges = Ranges(box)
    if any(not found.signs for found in box.values()) or any(ranges.decide(formula) is False for formula in formulas):
        return used
    large = [
        v for v, found in box.items() if isinstance(v, Var) and found.high == math.inf and found.low >= LEAST_LARGE
    ]
    for order in itertools.permutations(large):
        growth = Growth(box, order, used)
        if not (large and any(growth.decide(formula) is False for formula in formulas)):
            return None
    return used


def cover(context: Context, step: dict[str, Any]) -> None:
    """A node of the tree is [the variable's place, where to cut, below, above]; a leaf says how its box is refuted."""
    variables = [context.variables[name] for name in step["variables"]]
    formulas = formulas_in(context, variables)
    pending: list[tuple[Any, Box]] = [(step["tree"], {variable: context.ranges.of(variable) for variable in variables})]
    while pending:
        tree, box = pending.pop()
        if tree == BY_POINTS:
            if not all(is_refuted_at(formulas, point) for point in points(box)):
                raise Rejected("a point of a box is not refuted")
        elif tree == BY_INTERVALS:
            if (used := refuting_bounds(formulas, box)) is None:
                raise Rejected("intervals do not refute a box")
            for bound in used:
                if bound.source:
                    cite(bound.name)
        else:
            place, at, below, above = tree
            pending += zip((below, above), halves(box, variables[place], Fraction(at)))
    context.is_closed = True
