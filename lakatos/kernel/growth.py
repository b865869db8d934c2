"""Interval arithmetic on a box that is unbounded in some variables.

A value is an interval times a monomial in those variables and their logarithms. In a sum the largest monomial is
kept, and the others are bounded relative to it. Functions such as `primepi` are replaced by their explicit bounds.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from lakatos.arithmetic import elementary
from lakatos.arithmetic.intervals import POSITIVE, End, Interval, enclosing, hull, image, point
from lakatos.domains.estimates import ESTIMATES, Bound, X
from lakatos.kernel.canonical import canonical
from lakatos.kernel.ranges import Ranges
from lakatos.language import operators as ops
from lakatos.language.terms import App, Rational, Term, Var, substitute

LEAST_LARGE = 3
"""An unbounded variable starts here or later, so that its logarithm is above 1."""
_Monomial = tuple[Rational, ...]
"""The exponents of x1, log x1, x2, log x2 and so on, where x1 >= x2 >= ...; then of log(x1*x2), log(x1*x2*x3), ..."""


class _Value(NamedTuple):
    monomial: _Monomial
    factor: Interval


@lru_cache(maxsize=2**14)
def _peak(start: Rational, e: Rational, f: Rational) -> End:
    """An upper bound on x^e (log x)^f for x >= start."""
    if (e, f) > (0, 0):
        return math.inf
    if f <= 0 or _falls(start, e, f):
        return enclosing(lambda: elementary.power(start, e) * elementary.power(elementary.log(start), f)).high
    return enclosing(lambda: elementary.exp(-f) * elementary.power(Fraction(f) / -e, f)).high


@lru_cache(maxsize=2**14)
def _falls(start: Rational, e: Rational, f: Rational) -> bool:
    return e <= 0 and (f <= 0 or -e * enclosing(elementary.log, start).low >= f)


@lru_cache(maxsize=2**14)
def _supremum(starts: tuple[Rational, ...], monomial: _Monomial) -> End:
    """An upper bound on the monomial, where each variable is at least its start and at least the next variable."""
    if not starts:
        return 1
    (e, f), rest = monomial[:2], monomial[2:]
    apart = point(_peak(starts[0], e, f)).times(point(_supremum(starts[1:], rest))).high
    if rest and _falls(starts[1], e, f):
        return min(apart, _supremum(starts[1:], (rest[0] + e, rest[1] + f, *rest[2:])))
    return apart


class Growth(Ranges):
    """Ranges on the part of a box where `large` are in decreasing order. `used` collects the bounds relied on."""

    def __init__(self, box: Mapping[Term, Interval], large: Sequence[Var], used: set[Bound]):
        super().__init__(box)
        self.large, self.used = tuple(large), used
        lows = [Fraction(box[variable].low) for variable in large]
        self.starts: tuple[Rational, ...] = tuple(max(lows[i:]) for i in range(len(lows)))
        assert all(start >= LEAST_LARGE for start in self.starts)
        self.unit: _Monomial = (0,) * max(3 * len(large) - 1, 0)
        self._values: dict[Term, _Value] = {}

    def gap(self, left: Term, right: Term) -> Interval:
        """Only its signs are meaningful."""
        direct = super().gap(left, right)
        if len(direct.signs) < 2:
            return direct
        signs = direct.signs & self._value(ops.SUB(left, right)).factor.signs
        return Interval(min(signs), max(signs), nonzero=0 not in signs) if signs else direct

    def _folded(self, value: _Value) -> _Value:
        """Without logarithms of products: log(x1*...*xk) is between log x1 and k times that."""
        plain_part, products = value.monomial[: 2 * len(self.large)], value.monomial[2 * len(self.large) :]
        factor = value.factor
        for k, e in enumerate(products, 2):
            factor = factor.times(hull([point(1), enclosing(elementary.power, k, e)])) if e else factor
        return _Value((plain_part[0], plain_part[1] + sum(products), *plain_part[2:], *(0 for _ in products)), factor)

    def _size(self, monomial: _Monomial) -> Interval:
        monomial = monomial[: 2 * len(self.large)]
        inverse = _supremum(self.starts, tuple(-e for e in monomial))
        least = 0 if isinstance(inverse, float) else 1 / Fraction(inverse)
        return Interval(least, _supremum(self.starts, monomial)).meet(POSITIVE)

    def _relative(self, value: _Value, monomial: _Monomial) -> Interval:
        if value.monomial == monomial:
            return value.factor
        ratio = self._folded(_Value(tuple(a - b for a, b in zip(value.monomial, monomial)), value.factor))
        return ratio.factor.times(self._size(ratio.monomial))

    def _value(self, term: Term) -> _Value:
        if term not in self._values:
            is_bounded = term.free.isdisjoint(self.large) and self.of(term).is_bounded
            found = None if is_bounded else self._compute(term)
            self._values[term] = found or _Value(self.unit, self.of(term))
        return self._values[term]

    def _compute(self, term: Term) -> _Value | None:
        match term:
            case Var() if term in self.large:
                return _Value(self._single(2 * self.large.index(term)), point(1))
            case App("neg", (inner,)):
                return self._value(inner)._replace(factor=self._value(inner).factor.negated())
            case App("+" | "-" as op, (left, right)):
                a, b = self._value(left), self._value(right if op == "+" else ops.NEG(right))
                is_b_larger = b.factor.signs != {0} and self._folded(b).monomial > self._folded(a).monomial
                largest = b.monomial if is_b_larger else a.monomial
                return _Value(largest, self._relative(a, largest).plus(self._relative(b, largest)))
            case App("*" | "/" as op, (left, right)):
                a, b = self._value(left), self._value(right if op == "*" else ops.power(right, -1))
                return _Value(tuple(x + y for x, y in zip(a.monomial, b.monomial)), a.factor.times(b.factor))
            case App("^", (base, exponent)) if (n := exponent.constant) is not None:
                monomial, factor = self._value(base)
                if isinstance(n, int) or factor.signs == {1}:
                    return _Value(tuple(e * n for e in monomial), Ranges({X: factor}).of(canonical(ops.power(X, n))))
            case App("log", (inner,)):
                return self._log(self._value(inner))
            case App(op, (argument,)) if self.has_estimate(term):
                return self._between_bounds(op, argument)
        return None

    def _single(self, place: int, exponent: int = 1) -> _Monomial:
        return tuple(exponent * (i == place) for i in range(len(self.unit)))

    def _log(self, value: _Value) -> _Value | None:
        if value.factor.signs != {1}:
            return None
        value = self._folded(value)
        constant = _Value(self.unit, image(elementary.log, value.factor))
        if not any(value.monomial):
            return constant
        leading = self._single(next(i for i, e in enumerate(value.monomial) if e) | 1)
        powers = value.monomial[: 2 * len(self.large) : 2]
        if (k := powers.count(powers[0])) > 1 and powers[0] and powers[k - 1] == powers[0] and not any(powers[k:]):
            # A power of a product keeps its logarithm whole, so that it can cancel.
            leading = self._single(2 * len(self.large) + k - 2)
            rest = tuple(0 if place % 2 == 0 else e for place, e in enumerate(value.monomial))
            value, total = _Value(rest, value.factor), self._relative(constant, leading).plus(point(powers[0]))
        else:
            total = self._relative(constant, leading)
        for place, e in enumerate(value.monomial):
            share = self._relative(_Value(self._single(place | 1), point(e)), leading) if e else point(0)
            if place % 2 and e:
                # log log x over log x, which is log t over t for some t above 1.
                least = enclosing(elementary.log, self.starts[place // 2]).low
                share = share.times(Interval(0, _peak(Fraction(least), -1, 1)))
            total = total.plus(share)
        return _Value(leading, total)

    def _between_bounds(self, function: str, argument: Term) -> _Value | None:
        least = max(self._relative(self._value(argument), self.unit).low, self.of(argument).low)
        lower, upper = ESTIMATES[function].bounds_from(least)
        if not (lower and upper):
            return None
        self.used |= {lower, upper}
        below, above = (self._value(substitute(bound.term, {X: argument})) for bound in (lower, upper))
        return _Value(above.monomial, Interval(self._relative(below, above.monomial).low, above.factor.high))
