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
from lakatos.language import operators as ops
from lakatos.language.normal_form import normal_form
from lakatos.language.statements import Goal
from lakatos.language.terms import Term, Var

Box = dict[Term, Interval]
_MOST_POINTS = 10**8
BY_INTERVALS, BY_POINTS = "intervals", "points"


def formulas_in(context: Context, variables: Sequence[Var]) -> list[Term]:
    """The context's formulas about these variables alone, the latest first."""
    return [f for f in reversed([*context.clauses, *context.literals]) if f.free and f.free <= set(variables)]


def halves(box: Box, variable: Var, at: Fraction) -> list[Box]:
    parts = (box[variable].meet(side) for side in (Interval(high=at), Interval(at, low_open=True)))
    return [box | {variable: part.whole() if variable.sort.is_whole else part} for part in parts]


def count(box: Box) -> float:
    """How many points it has."""
    if not all(variable.sort.is_whole and found.is_bounded for variable, found in box.items()):
        return math.inf
    return math.prod(max(int(found.high) - int(found.low) + 1, 0) for found in box.values())


def points(box: Box) -> Iterator[dict[Any, int]]:
    if count(box) > _MOST_POINTS:
        raise Rejected("a box has too many points to list")
    axes = [range(int(found.low), int(found.high) + 1) for found in box.values()]
    return (dict(zip(box, values)) for values in itertools.product(*axes))


def is_refuted_at(formulas: Sequence[Term], point: dict[Any, Any]) -> bool:
    check_time()
    return any(truth(formula, point) is False for formula in formulas)


def is_symmetric(formulas: Sequence[Term], box: Box) -> bool:
    """Whether permuting the variables changes nothing. A conclusion that tells them apart pins each renaming."""
    variables = tuple(variable for variable in box if isinstance(variable, Var))
    if len(set(box.values())) > 1 or not 1 < len(variables) < 5:
        return False
    # A rotation and a swap generate every permutation.
    orders = variables, variables[1:] + variables[:1], variables[1::-1] + variables[2:]
    marks = (ops.compare(ops.combination(enumerate(order, 1)), "<=", ops.ONE) for order in orders)
    return len({normal_form(Goal(variables, tuple(formulas), mark)).key for mark in marks}) == 1


def refuting_bounds(formulas: Sequence[Term], box: Box, is_ordered: bool) -> set[Bound] | None:
    """The explicit bounds with which intervals show a formula false at each point of the box; None if they do not.

    With `is_ordered`, only the points at which the variables are in decreasing order count.
    """
    used: set[Bound] = set()
    ranges = Ranges(box)
    is_out_of_order = is_ordered and any(a.high < b.low for a, b in itertools.combinations(box.values(), 2))
    if (
        is_out_of_order
        or any(not found.signs for found in box.values())
        or any(ranges.decide(f) is False for f in formulas)
    ):
        return used
    large = [
        v for v, found in box.items() if isinstance(v, Var) and found.high == math.inf and found.low >= LEAST_LARGE
    ]
    for order in [large] if is_ordered else itertools.permutations(large):
        growth = Growth(box, order, used)
        if not (large and any(growth.decide(formula) is False for formula in formulas)):
            return None
    return used


def cover(context: Context, step: dict[str, Any]) -> None:
    """A node of the tree is [the variable's place, where to cut, below, above]; a leaf says how its box is refuted."""
    variables = [context.variables[name] for name in step["variables"]]
    formulas = formulas_in(context, variables)
    whole: Box = {variable: context.ranges.of(variable) for variable in variables}
    if (is_ordered := bool(step.get("ordered"))) and not is_symmetric(formulas, whole):
        raise Rejected("the variables cannot be put in order")
    pending = [(step["tree"], whole)]
    while pending:
        tree, box = pending.pop()
        if tree == BY_POINTS:
            if not all(is_refuted_at(formulas, point) for point in points(box)):
                raise Rejected("a point of a box is not refuted")
        elif tree == BY_INTERVALS:
            if (used := refuting_bounds(formulas, box, is_ordered)) is None:
                raise Rejected("intervals do not refute a box")
            for bound in used:
                if bound.source:
                    cite(bound.name)
        else:
            place, at, below, above = tree
            pending += zip((below, above), halves(box, variables[place], Fraction(at)))
    context.is_closed = True
