"""Makes a counterexample as simple as it will go."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import Undecided, time_left
from lakatos.language.terms import Rational, Term, Var
from lakatos.verifiers.numeric.pointwise import rational
from lakatos.verifiers.numeric.sampling import Axis, ladder
from lakatos.verifiers.numeric.vectorised import FALSE, UNKNOWN, Frame

Values = dict[Var, Any]
_OBJECTS_AT_ONCE = 48


def _height(x: Rational) -> tuple[int, bool]:
    return max(abs(x.numerator), x.denominator) + (x.denominator > 1), x < 0


def _simpler(x: Rational, axis: Axis) -> Iterator[Rational]:
    sort = axis.variable.sort
    simplest = [rational(value, sort) for value in ladder(axis, 8)]
    yield from simplest
    yield -x
    if x.denominator > 1:
        yield from (round(x), int(x), int(x) + (1 if x > 0 else -1))
        yield from (Fraction(x).limit_denominator(2**bits) for bits in range(1, x.denominator.bit_length() + 1))
        yield Fraction(x.numerator, x.denominator // 2 + 1)
        yield Fraction(x.numerator, x.denominator - 1)
        return
    distance = int(x - (simplest[0] if simplest else 0))
    direction, length = (1 if distance > 0 else -1), abs(distance).bit_length()
    yield from (x - distance + direction * 2 ** (length * k // 4) for k in (1, 2, 3))
    yield from (x - direction * (abs(distance) >> shift) for shift in range(1, length))
    yield from (x - direction * step for step in (2, 3, 4, 6))


def _likely(body: Term, point: Values, axis: Axis, axes: Sequence[Axis]) -> Iterator[Any]:
    """The smaller objects, without those at which floats already find the formula true."""
    assert axis.domain is not None
    candidates = iter(axis.domain.smaller(point[axis.variable]))
    while time_left() > 0 and (batch := list(islice(candidates, _OBJECTS_AT_ONCE))):
        columns = {}
        for variable, _, _, domain in axes:
            values = batch if variable is axis.variable else [point[variable]] * len(batch)
            columns[variable] = domain.column(values) if domain else np.array(list(map(reals.approximate, values)))
        try:
            truths = Frame(columns, len(batch))(body)
        except Undecided:
            return
        yield from (batch[row] for verdict in (FALSE, UNKNOWN) for row in np.flatnonzero(truths == verdict)[:4])


def _moves(body: Term, point: Values, axes: Sequence[Axis]) -> Iterator[Mapping[Var, Any]]:
    numbers = {v: x for v, x in point.items() if isinstance(x, int | Fraction)}
    large = {v: x for v, x in numbers.items() if not -8 <= x <= 8}
    for top, bottom in ((1, 1000), (1, 10), (1, 2), (9, 10)) if len(large) > 1 else ():
        yield {v: x * top // bottom for v, x in large.items()}
    for axis in axes:
        variable = axis.variable
        if axis.domain:
            yield from ({variable: value} for value in _likely(body, point, axis, axes))
        elif variable in numbers:
            height = _height(point[variable])
            yield from ({variable: x} for x in _simpler(point[variable], axis) if _height(x) < height)


def shrink(body: Term, point: Values, axes: Sequence[Axis], refutes: Callable[[Values], bool]) -> Values:
    """Takes simplifying moves while the point still refutes and time remains."""
    improved = True
    while improved:
        improved = False
        for move in _moves(body, point, axes):
            if time_left() <= 0:
                return point
            if refutes(candidate := {**point, **move}):
                point, improved = candidate, True
                break
    return point
