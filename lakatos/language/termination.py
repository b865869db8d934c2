"""Shows that a recursive definition ends.

One parameter n, an integer, must be smaller in every recursive call, and must not fall past the base case. Each
argument is bounded by linear functions of n, over the values of n at which the conditions around the call let it run.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from lakatos.language.definitions import Definition
from lakatos.language.operators import COMPARE, negation
from lakatos.language.terms import App, Bind, Rational, Term, Var, stand_in, substitute, subterms


class _Line(NamedTuple):
    slope: Rational
    offset: Rational

    def at(self, n: int) -> Rational:
        return self.slope * n + self.offset

    def plus(self, other: _Line) -> _Line:
        return _Line(self.slope + other.slope, self.offset + other.offset)


_Bounds = tuple[_Line, _Line] | None


class _Call(NamedTuple):
    args: tuple[Term, ...]
    path: tuple[Term, ...]
    """Formulas that are not false when the call is made."""
    ranges: tuple[tuple[Var, Term | None], ...]


def find_decreasing(definition: Definition) -> tuple[Var, int | None] | None:
    """The parameter that falls and the least value at which the function is defined, if one can be found."""
    calls = list(_calls(definition, definition.expanded_body, (), ()))
    marks = {part.constant for call in calls for part in subterms(*call.path) if part.constant is not None}
    # The comparisons that `_truth` decides change their value only beside these.
    points = sorted({math.floor(mark) + step for mark in marks | {0} for step in (-1, 0, 1, 2)})
    for index, n in enumerate(definition.variables):
        reached = [[p for p in points if all(_truth(f, n, p) is not False for f in call.path)] for call in calls]
        stops = sorted(set(points).difference(*reached))
        if not (stops and n.sort.is_number):
            continue
        base = None if stops[0] == points[0] else stops[0]
        firsts = [next((p for p in found if p > stops[0]), None) for found in reached]
        if all(least is not None and _falls(call, index, n, base, least) for call, least in zip(calls, firsts)):
            return n, base
    return None


def _calls(
    symbol: Definition, term: Term, path: tuple[Term, ...], ranges: tuple[tuple[Var, Term | None], ...]
) -> Iterator[_Call]:
    match term:
        case App("if", (condition, chosen, otherwise)):
            branches = [(condition, path), (chosen, (*path, condition)), (otherwise, (*path, negation(condition)))]
        case App("and", parts):
            branches = [(part, (*path, *parts[:i])) for i, part in enumerate(parts)]
        case App("or", parts):
            branches = [(part, (*path, *map(negation, parts[:i]))) for i, part in enumerate(parts)]
        case App("->", (premise, conclusion)):
            branches = [(premise, path), (conclusion, (*path, premise))]
        case Bind(_, variables, domain, _):
            if domain:
                yield from _calls(symbol, domain, path, ranges)
            # Apart from every parameter, even one that they hide.
            apart = {v: stand_in(f"{v.name} {len(ranges)}", v.sort) for v in variables}
            ranges += tuple((v, domain) for v in apart.values())
            branches = [(substitute(part, apart), path) for part in (term.body, term.guard) if part]
        case _:
            branches = [(part, path) for part in term.parts]
    if isinstance(term, App) and term.symbol is symbol:
        yield _Call(term.parts, path, ranges)
    for part, reached in branches:
        yield from _calls(symbol, part, reached, ranges)


def _falls(call: _Call, index: int, n: Var, base: int | None, least: int) -> bool:
    known: dict[Var, _Bounds] = {n: (_Line(1, 0), _Line(1, 0))}
    for variable, domain in call.ranges:
        match domain:
            case App("..", (low, high)):
                lower, upper = _bounds(low, known, least), _bounds(high, known, least)
                known[variable] = (lower[0], upper[1]) if lower and upper else None
    bounds = _bounds(call.args[index], known, least, whole=True)
    if bounds is None or bounds[1].slope > 1 or math.floor(bounds[1].at(least)) >= least:
        return False
    return base is None or (bounds[0].slope >= 0 and math.ceil(bounds[0].at(least)) >= base)


def _truth(formula: Term, n: Var, value: int) -> bool | None:
    match formula:
        case App("not", (inner,)):
            truth = _truth(inner, n, value)
            return None if truth is None else not truth
        case App("and" | "or" as op, parts):
            truths = {_truth(part, n, value) for part in parts}
            return op == "or" if (op == "or") in truths else None if None in truths else op == "and"
        case App(op, (left, right)) if op in COMPARE:
            a, b = (value if side is n else side.constant for side in (left, right))
            return None if a is None or b is None else bool(COMPARE[op](a, b))
    return None


def _scaled(bounds: _Bounds, factor: Rational) -> _Bounds:
    if bounds is None:
        return None
    low, high = (_Line(line.slope * factor, line.offset * factor) for line in bounds)
    return (low, high) if factor >= 0 else (high, low)


def _sum(first: _Bounds, second: _Bounds) -> _Bounds:
    return first and second and (first[0].plus(second[0]), first[1].plus(second[1]))


def _bounds(term: Term, known: Mapping[Var, _Bounds], least: int, whole: bool = False) -> _Bounds:
    """Lines in n between which the term lies for every integer n >= least; with `whole`, where it is an integer."""
    if term.constant is not None:
        return _Line(0, term.constant), _Line(0, term.constant)
    if isinstance(term, Var):
        return known.get(term)
    inner = [_bounds(part, known, least) for part in term.parts] if isinstance(term, App) else []
    match term:
        case App("+"):
            return _sum(inner[0], inner[1])
        case App("-"):
            return _sum(inner[0], _scaled(inner[1], -1))
        case App("neg"):
            return _scaled(inner[0], -1)
        case App("*", (_, factor)) if factor.constant is not None:
            return _scaled(inner[0], factor.constant)
        case App("*", (factor, _)) if factor.constant is not None:
            return _scaled(inner[1], factor.constant)
        case App("/", (_, bottom)) if bottom.constant:
            return _scaled(inner[0], 1 / Fraction(bottom.constant))
        case App("floor" | "ceil" as op) if inner[0]:
            line = inner[0][0 if op == "floor" else 1]
            slack = 1 - Fraction(1, math.lcm(line.slope.denominator, line.offset.denominator))
            return _sum(inner[0], (_Line(0, -slack), _Line(0, 0)) if op == "floor" else (_Line(0, 0), _Line(0, slack)))
        case App("%") if inner[1] == (_Line(1, 0), _Line(1, 0)) and least > 0 and whole:
            return _Line(0, 0), _Line(1, -1)
    return None
